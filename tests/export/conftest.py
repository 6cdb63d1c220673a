import os
from itertools import count

import pytest
from search_corpus import build_documents, make_documents
from search_engines import find_postgres_directory, start_postgres
from synonym_pairs import make_synonym_pair_index

from thes.export.exporter import export_thesaurus
from thes.review.decisions import Decisions


@pytest.fixture(scope="session")
def synonym_pair_index(tmp_path_factory):
    return make_synonym_pair_index(tmp_path_factory.mktemp("synonym-pairs") / "index").folder


@pytest.fixture
def decisions(tmp_path):
    return Decisions(tmp_path / "decisions.tsv")


@pytest.fixture
def run_export(synonym_pair_index, decisions, tmp_path):
    """Export an index with the test's decisions, and return the output path and the report."""
    export_numbers = count()

    def export_index(format_name, index=synonym_pair_index, **options):
        path = tmp_path / f"{next(export_numbers)}.{format_name}"
        decisions_path = decisions.path if decisions.path.exists() else None
        return path, export_thesaurus(format_name, path, index, decisions=decisions_path, **options)

    return export_index


@pytest.fixture(scope="session")
def require_dependency():
    """Return `dependency` if it is truthy; otherwise skip the test, or fail it in CI."""

    def check_dependency(dependency, name):
        if not dependency:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"requires {name}")
        return dependency

    return check_dependency


@pytest.fixture(scope="module")
def postgres(require_dependency):
    with start_postgres(require_dependency(find_postgres_directory(), "PostgreSQL")) as server:
        yield server


@pytest.fixture(scope="session")
def topic_index(tmp_path_factory):
    return build_documents(tmp_path_factory.mktemp("topics"), make_documents())
