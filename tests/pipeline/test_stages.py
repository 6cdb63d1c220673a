"""Stages are cached separately, can be added, and run on a selection of stored segments."""

import random
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from corpora import make_conllu, make_random_conllu, read_index_contents

import thes
from thes.pipeline import indexing, rescore
from thes.pipeline.context import BuildContext
from thes.pipeline.lemmas import iterate_lemma_sentences
from thes.pipeline.progress import Progress
from thes.pipeline.segments import SegmentTable, ShardLookup
from thes.pipeline.stage import Stage
from thes.pipeline.stages import counting, load_stages, patterns, scoring, vocabulary
from thes.store.array_file import write_array_file
from thes.store.index import Index
from thes.store.manifest import ComponentName, read_manifest
from thes.store.shards import Shard
from thes.store.writer import open_writer

SCORING_COMPONENTS = {"neighbors-lin", "neighbors-synonym", "pairs"}
COUNTING_COMPONENTS = {"counts", "occurrences", "document-frequencies"}


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    for seed, name in enumerate("abc"):
        text = make_random_conllu(random.Random(seed), 400)  # several segments
        (tmp_path / "corpus" / f"{name}.conllu").write_text(text * 2)
    return tmp_path / "corpus"


@pytest.fixture
def index_directory(corpus, tmp_path):
    thes.build(corpus, tmp_path / "index")
    return tmp_path / "index"


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        (
            vocabulary,
            {"vocabulary", "cues", "terms", "spellings", "hierarchy", *COUNTING_COMPONENTS},
        ),
        (patterns, {"cues"}),
        (counting, COUNTING_COMPONENTS),
        (scoring, set()),
    ],
)
def test_new_version_rewrites_only_stage_and_dependents(
    corpus, index_directory, monkeypatch, module, expected
):
    previous_files = read_manifest(index_directory).component_files
    previous_contents = read_index_contents(index_directory)
    monkeypatch.setattr(module, "STAGE", replace(module.STAGE, version=module.STAGE.version + 1))
    assert thes.build(corpus, index_directory).parsed_words == 0
    files = read_manifest(index_directory).component_files
    rewritten = {name for name in files if files[name] != previous_files[name]}
    assert rewritten == expected | SCORING_COMPONENTS
    assert read_index_contents(index_directory) == previous_contents


def test_added_stage_runs_only_when_inputs_change(corpus, index_directory, monkeypatch):
    observed_sizes = []

    def write_components(state, outdated):
        observed_sizes.append(len(state.open_index().vocabulary))
        path = state.context.writer.make_component_path("extra")
        return {"extra": write_array_file(path, {"values": np.arange(3)})}

    stage = Stage(
        outputs=["extra"],
        version=1,
        write=write_components,
        inputs=[ComponentName.VOCABULARY],
        get_parameters=lambda state: [state.manifest.top],
    )
    for module in (indexing, rescore):
        monkeypatch.setattr(module, "load_stages", lambda: [*load_stages(), stage])
    assert thes.build(corpus, index_directory).changed
    assert not thes.build(corpus, index_directory).changed
    thes.score(index_directory, min_count=4)
    assert len(observed_sizes) == 1
    thes.score(index_directory, top=5)
    assert not thes.build(corpus, index_directory).changed
    (corpus / "d.conllu").write_text(make_conllu("sink/VERB/0/root"))
    thes.build(corpus, index_directory)
    assert observed_sizes == [observed_sizes[0], observed_sizes[0], observed_sizes[0] + 1]


def test_subcorpus_equals_build_of_selected_documents(corpus, index_directory, tmp_path):
    source = Index.open(index_directory)
    source_contents = read_index_contents(index_directory)
    all_segments = SegmentTable(source.catalog.read_files())
    keep_mask = np.zeros(len(all_segments.keys), bool)
    keep_mask[[0, -1]] = True  # one segment each of a.conllu and c.conllu
    segments = all_segments.select_segments(keep_mask)
    with open_writer(tmp_path / "subset") as writer:
        source_shards = ShardLookup(map(Shard, source.tokens.shard_paths))
        shards = source_shards.copy_segments(segments.keys, writer.shard_directory)
        manifest = indexing.index_corpus(
            BuildContext(writer),
            replace(source.manifest, components={}),
            shards.locate_segments(segments),
        )
        writer.commit(manifest, shards.paths)
    assert read_index_contents(index_directory) == source_contents
    (corpus / "b.conllu").unlink()
    thes.build(corpus, tmp_path / "expected")
    assert read_index_contents(tmp_path / "subset") == read_index_contents(tmp_path / "expected")


def test_progress_reaches_each_total(corpus, tmp_path):
    remaining_units = []

    class RecordingProgress(Progress):
        @contextmanager
        def stage(self, name, total, unit):
            increments = []
            yield increments.append
            remaining_units.append((name, total - sum(increments)))

    thes.build(corpus, tmp_path / "index", progress=RecordingProgress())
    assert remaining_units == [("Reading", 0), ("Parsing", 0), ("Counting", 0), ("Scoring", 0)]


def test_lemma_sentences(build_text):
    text = make_conllu("crews=crew/NOUN/2/nsubj wait/VERB/0/root at/ADP/4/case sea/NOUN/2/obl")
    text += make_conllu("row/VERB/0/root !/PUNCT/1/punct")
    assert list(iterate_lemma_sentences(Index.open(build_text(text, "a.conllu")))) == [
        ["crew|noun", "wait|verb", "at|other", "sea|noun"],
        ["row|verb"],
    ]
