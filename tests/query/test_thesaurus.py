import dataclasses
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from query_index import TRIPLES, make_query_index

import thes
from thes.query import results
from thes.query import thesaurus as thesaurus_module
from thes.query.escaping import get_field_names
from thes.store.tokens import TokenReader

API_PAGE = next((Path(__file__).parents[2] / "docs").rglob("api.md"))
RESULT_TYPES = [getattr(results, name) for name in results.__all__]


@pytest.mark.parametrize("result_type", RESULT_TYPES)
def test_results_are_frozen(result_type):
    field_names = get_field_names(result_type)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result_type(*field_names), field_names[0], None)


def test_every_public_name_resolves():
    assert all(callable(getattr(thes, name)) for name in thes.__all__)
    assert not hasattr(thes, "nothing")


def test_missing_index_raises_store_error(tmp_path):
    with pytest.raises(thes.StoreError, match="no index"):
        thes.Thesaurus.open(tmp_path / "none")


def test_concurrent_queries_survive_rebuild(tmp_path):
    make_query_index(tmp_path, measures=["lin"])
    thesaurus = thes.Thesaurus.open(tmp_path)

    def run_queries(_):
        return [(thesaurus.neighbors("tea"), thesaurus.sketch("wine")) for _ in range(15)]

    with ThreadPoolExecutor(3) as executor:
        batches = executor.map(run_queries, range(3))
        make_query_index(tmp_path, TRIPLES | {("sip/verb", "obj", "cider"): 3}, measures=["lin"])
        assert all(neighbors and sketch for batch in batches for neighbors, sketch in batch)
    assert "cider" in [row.neighbor for row in thesaurus.neighbors("tea")]


def test_query_retries_after_unmapped_shard_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(TokenReader, "map_shards", lambda self: None)  # as if mapping had failed
    corpus, index = tmp_path / "corpus.txt", tmp_path / "index"
    corpus.write_text("The farmer sold a goat.")
    thes.build(corpus, index, jobs=1)
    thesaurus, find_examples = thes.Thesaurus.open(index), thesaurus_module.find_examples

    def rebuild_and_query(*arguments, **options):
        monkeypatch.undo()
        corpus.write_text("The child fed the small goat.")
        thes.build(corpus, index, jobs=1)
        return find_examples(*arguments, **options)

    monkeypatch.setattr(thesaurus_module, "find_examples", rebuild_and_query)
    assert [row.sentence for row in thesaurus.examples("goat")] == [corpus.read_text()]


def test_queries_do_not_import_build_dependencies(sample_index):
    script = """
import sys
from thes.cli import main
for command in ("neighbors war", "senses war", "tree war --measure synonym", "explain war peace",
             "diff war peace", "sketch war", "examples war", "rnn", "terms", "info"):
    main([*command.split(), "--index", sys.argv[1]], standalone_mode=False)
sys.exit(", ".join({"spacy", "numba", "scipy", "dask", "rich", "tqdm"} & set(sys.modules)) or 0)
"""
    process = subprocess.run([sys.executable, "-c", script, sample_index], capture_output=True)
    assert process.returncode == 0, process.stderr


def test_api_page_documents_every_method_class_and_field():
    page = API_PAGE.read_text()
    for name in vars(thes.Thesaurus):
        assert name.startswith("_") or re.search(rf"[`.]{name}[`(]", page), name
    for result_type in set(RESULT_TYPES) - {results.Context, results.SkippedFile}:
        name = result_type.__name__
        assert f"`{name}`" in page
        if result_type not in (results.Info, results.Lookup):
            table_row = re.search(rf"^\| `{name}` \|.*", page, re.MULTILINE)
            assert table_row, name
            common_fields = {"word", "pos", *get_field_names(results.Context)}
            for field in set(get_field_names(result_type)) - common_fields:
                assert f"`{field}`" in table_row[0], (name, field)


def test_api_page_example_runs(sample_index, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(thes, "build", lambda _, index: shutil.copytree(sample_index, index))
    exec(API_PAGE.read_text().split("```")[1].removeprefix("python"), {})
    assert "obligation" in capsys.readouterr().out
