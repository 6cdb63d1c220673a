from dataclasses import dataclass

import pytest

from thes.corpus.discovery import discover_files
from thes.corpus.reader import read_documents


@dataclass
class ReadResult:
    documents: list
    skips: list

    @property
    def passages(self):
        return [passage for document in self.documents for passage in document.passages]

    @property
    def texts(self):
        return [passage.text for passage in self.passages]

    @property
    def reasons(self):
        return [skip.reason for skip in self.skips]


@pytest.fixture
def read_file(tmp_path):
    """Return a function that writes `data` to a file called `name` and reads all its documents."""

    def write_and_read(name, data, text_field=None):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        (source,) = discover_files([path], tmp_path / "index")
        skips = []
        documents = read_documents(source, text_field, skips.append)
        return ReadResult(
            [document._replace(passages=list(document.passages)) for document in documents], skips
        )

    return write_and_read
