"""An index remembers its build options until they are changed or reset."""

import random
from dataclasses import fields

import pytest
from click.testing import CliRunner
from corpora import make_random_conllu, read_triple_counts

import thes
from thes.cli import main
from thes.store.manifest import read_manifest
from thes.store.options import BuildOptions
from thes.store.schema import OPTION_KEYS

CUSTOM_OPTIONS = {"min_count": 1, "top": 5, "terms": False, "field": "body"}


@pytest.fixture
def paths(tmp_path):
    """The corpus and the index directory, built with CUSTOM_OPTIONS."""
    (tmp_path / "a.conllu").write_text(make_random_conllu(random.Random(0), 30))
    thes.build(tmp_path / "a.conllu", tmp_path / "index", lang="en", **CUSTOM_OPTIONS)
    return tmp_path / "a.conllu", tmp_path / "index"


def test_every_option_has_stored_key():
    assert {option.name for option in fields(BuildOptions)} == set(OPTION_KEYS)


@pytest.mark.parametrize("replace", [False, True])
def test_update_keeps_options(paths, replace):
    paths[0].write_text(make_random_conllu(random.Random(1), 30))
    assert thes.build(*paths, replace=replace).min_count == 1
    assert read_manifest(paths[1]).options == BuildOptions(lang="en", **CUSTOM_OPTIONS)


@pytest.mark.parametrize("name", CUSTOM_OPTIONS)
def test_reset_restores_one_default(paths, name):
    arguments = ["build", str(paths[0]), "--index", str(paths[1])]
    result = CliRunner().invoke(main, [*arguments, "--reset", name.replace("_", "-")])
    assert result.exit_code == 0, result.output
    remaining = {key: value for key, value in CUSTOM_OPTIONS.items() if key != name}
    assert read_manifest(paths[1]).options == BuildOptions(lang="en", **remaining)


def test_score_options_survive_build_and_reset(paths):
    thes.score(paths[1], min_count=2, top=7)
    assert not thes.build(*paths).changed
    assert thes.score(paths[1], reset=["min_count", "top"]).min_count == 3
    assert not thes.build(*paths).changed
    assert read_manifest(paths[1]).top == 200


@pytest.mark.parametrize(
    ("options", "message"),
    [({"reset": ["jobs"]}, "Cannot reset 'jobs'"), ({"reset": "top", "top": 3}, "given and reset")],
)
def test_invalid_reset_is_refused(paths, options, message):
    with pytest.raises(thes.UsageError, match=message):
        thes.build(*paths, **options)


def test_replace_keeps_field(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text,summary\nThe judge signed the order.,The cook fried an egg.\n")
    thes.build(path, tmp_path / "index", field="summary")
    thes.build(path.rename(tmp_path / "b.csv"), tmp_path / "index", replace=True)
    assert ("fry", "obj", "egg") in read_triple_counts(tmp_path / "index")
