import json
import os
import subprocess
import textwrap

import pytest
from corpora import SAMPLE_CORPUS
from filelock import FileLock

import thes

# A test that needs the hybrid measure names an encoder.
os.environ["THES_ENCODER"] = "none"


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    """An index of the sample corpus, built once and shared by all test processes."""
    directory = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        directory = directory.parent
    with FileLock(directory / "sample.lock"):
        thes.build(SAMPLE_CORPUS, index=directory / "sample-index")
    return directory / "sample-index"


@pytest.fixture(scope="session")
def build_text(tmp_path_factory):
    """A function that builds an index of `text`, by default with min_count=1."""

    def build_index(text, name="text.txt", **options):
        directory = tmp_path_factory.mktemp("built")
        (directory / name).write_text(text, encoding="utf-8")
        thes.build(directory / name, index=directory / "index", **{"min_count": 1, **options})
        return directory / "index"

    return build_index


@pytest.fixture(scope="session")
def run_gensim():
    """A function that runs a script under THES_GENSIM_PYTHON and returns its JSON output."""
    interpreter = os.environ.get("THES_GENSIM_PYTHON")
    if not interpreter:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("THES_GENSIM_PYTHON is not set")

    def run_script(source, *arguments):
        command = [interpreter, "-I", "-c", textwrap.dedent(source), *arguments]
        return json.loads(subprocess.check_output(command))

    return run_script
