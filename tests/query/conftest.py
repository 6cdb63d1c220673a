import pytest
from query_index import make_query_index

from thes import Thesaurus


@pytest.fixture(scope="session")
def thesaurus(tmp_path_factory):
    measures = ("lin", "synonym", "hindle")
    return Thesaurus(make_query_index(tmp_path_factory.mktemp("query"), measures=measures))


@pytest.fixture(scope="session")
def sample_thesaurus(sample_index):
    return Thesaurus.open(sample_index)
