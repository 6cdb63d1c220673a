"""The three access methods of TokenReader agree, on an index with several shards."""

import random
from pathlib import Path

import numpy as np
import pytest

from thes.store.index import Index
from thes.store.tokens import ShardSlice


@pytest.fixture(scope="module")
def reader():
    return Index.open(Path(__file__).parent / "format-1" / "index").tokens


def read_tokens(reader, *bounds):
    """Return the (position, form) of each token in a range."""
    return [
        (span.position + offset, span.forms[type_id])
        for span in reader.read_range(*bounds)
        for offset, type_id in enumerate(span.type_ids)
    ]


def test_range_equals_slice_of_corpus(reader):
    tokens, rng = read_tokens(reader), random.Random(0)
    assert len(reader.shard_paths) > 1
    assert [position for position, _ in tokens] == list(range(reader.token_count))
    boundaries = [span.position for span in reader.read_range()]
    bounds = [*boundaries, len(tokens), len(tokens) + 5, *rng.sample(range(len(tokens)), 5)]
    for start in bounds:
        for stop in bounds:
            assert read_tokens(reader, start, stop) == tokens[start:stop]


def test_sentence_contains_tokens_of_its_range(reader):
    tokens, positions = read_tokens(reader), range(0, reader.token_count, 17)
    for position, sentence in zip(positions, reader.read_sentences(positions), strict=True):
        forms = [sentence.text[start:stop] for start, stop in sentence.spans]
        assert (position, forms[position - sentence.position]) == tokens[position]
        assert (
            list(enumerate(forms, sentence.position)) == tokens[sentence.position :][: len(forms)]
        )


def test_slice_has_tokens_of_its_segment(reader):
    span_forms = [
        [span.forms[type_id] for type_id in span.type_ids] for span in reader.read_range()
    ]
    for path in reader.shard_paths:
        tokens = reader.read_slice(ShardSlice(path, np.array([0]), np.array([0]), 0))
        forms = [tokens.parse.forms[type_id] for type_id in tokens.parse.types]
        assert forms in span_forms
        assert tokens.segment_token_counts.tolist() == [len(forms)]
