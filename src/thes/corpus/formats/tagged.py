"""Read the words of part-of-speech tagged text: word_TAG, word/TAG or word|TAG."""

import re
from collections.abc import Iterator

from thes.corpus.detokenization import detokenize
from thes.corpus.documents import Document
from thes.corpus.formats.text import split_text_chunks
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document


def read_documents(stream: InputStream) -> Iterator[Document]:
    sample = stream.head.decode(stream.encoding, "replace")
    separator = re.escape(max("_/|", key=sample.count))
    tag = re.compile(rf"(?<=\S){separator}[^\s{separator}]++(?!\S)")
    lines = (detokenize(tag.sub("", line)) + "\n" for line in stream.iter_lines())
    yield create_document(stream, "line", split_text_chunks(lines))
