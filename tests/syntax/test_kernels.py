"""The parser's kernels, compared with naive numpy implementations."""

import numpy as np
import pytest
from spacy.strings import get_string_id
from spacy.symbols import IDS
from thinc.api import NumpyOps

from thes.arrays import compute_offsets
from thes.syntax import encoder as encoder_module
from thes.syntax.encoder import Encoder
from thes.syntax.hashing import compute_string_ids, hash_ids
from thes.syntax.matmul import allocate_scaled_rows, apply_linear, pack_weights
from thes.syntax.tables import IntegerIdMap, renumber_by_first_use
from thes.syntax.weights import Maxout

TOLERANCES = {"float32": 2e-5, "int16": 3e-3, "int8": 0.6}


def sample_normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def multiply_matrices(inputs, weights, precision):
    matrix = pack_weights(weights, precision)
    output = allocate_scaled_rows(len(inputs), len(matrix.column_scales), "float32")
    apply_linear(inputs, matrix, output)
    return output.rows * output.scales[:, None]


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("rows", [0, 1, 9, 50])
def test_apply_linear(precision, rows):
    weights, inputs = sample_normal(0, 70, 48), sample_normal(2, rows, 48)
    # Extreme rows: the maximum dot product, the maximum single element, and all zeros.
    inputs[:3] = np.stack([weights[0], np.eye(48)[5], np.zeros(48)])[:rows]
    weights[1] = 9 * np.eye(48)[5]
    actual = multiply_matrices(inputs, weights, precision)
    assert np.allclose(actual[:, :70], inputs @ weights.T, atol=TOLERANCES[precision])
    assert not actual[:, 70:].any()


@pytest.mark.parametrize("input_size", [16, 64, 96, 576])
def test_int8_sums_do_not_overflow(input_size):
    """Each input is parallel to a weight column, which maximizes the sum."""
    rows = sample_normal(0, 64, input_size)
    rows[:32] = np.sign(rows[:32])
    for row in range(input_size // 4)[:16]:
        rows[row] = np.arange(input_size) < 4 * (row + 1)
    inputs = np.concatenate([rows, -rows])
    actual, expected = multiply_matrices(inputs, rows, "int8"), inputs @ rows.T
    norms = np.linalg.norm(inputs, axis=1)
    assert (abs(actual - expected) < 0.1 * np.outer(norms, norms[:64])).all()


def encode_naively(vectors, layers):
    rows = np.pad(vectors, [(len(layers), len(layers)), (0, 0)])
    for weights, bias, (gain, offset) in layers:
        padded_rows = np.pad(rows, [(1, 1), (0, 0)])
        windows = np.hstack([padded_rows[:-2], rows, padded_rows[2:]])
        maxima = (np.einsum("ti,poi->tpo", windows, weights) + bias).max(axis=1)
        maxima -= maxima.mean(axis=1, keepdims=True)
        rows = rows + maxima / maxima.std(axis=1, keepdims=True) * gain + offset
    return rows[len(layers) : -len(layers)]


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_encoder_matches_numpy_and_is_independent_of_batch(precision, depth, monkeypatch):
    monkeypatch.setattr(encoder_module, "_CACHED_WORD_COUNT", 20)
    layers = [
        Maxout(sample_normal(n, 3, 32, 96), sample_normal(n, 3, 32), sample_normal(n, 2, 32))
        for n in range(depth)
    ]
    passage_starts = compute_offsets([1, 2, 3, 4, 5, 130, 1, 17])
    table = sample_normal(9, passage_starts[-1], 32)
    rows = np.arange(len(table))
    encoder = Encoder(layers, precision)
    batched = np.take(*encoder.encode(table, rows, passage_starts), axis=0)
    for start, stop in zip(passage_starts, passage_starts[1:], strict=False):
        expected = encode_naively(table[start:stop], layers)
        assert np.allclose(batched[start:stop], expected, atol=2 * TOLERANCES[precision])
        buffer, indices = encoder.encode(table, rows[start:stop], compute_offsets([stop - start]))
        assert np.array_equal(buffer[indices], batched[start:stop])


def test_string_ids_match_spacy():
    strings = ["", "X", "nsubj", "naïve", "東京🥞", *("abcdefghijklmnopq"[:n] for n in range(18))]
    assert compute_string_ids(strings, IDS) == list(map(get_string_id, strings))


def test_id_hashes_match_thinc():
    ids = np.random.default_rng(0).integers(2**64, size=50, dtype=np.uint64)
    assert np.array_equal(hash_ids(ids, 11), NumpyOps().hash(ids, 11))


def test_integer_id_map_matches_dict():
    rng = np.random.default_rng(0)
    table, expected = IntegerIdMap(), {}
    for size in [0, 1, 5, 3000, 0, 40, 9000]:
        keys = rng.integers(-2000, 2000, size) << rng.choice([0, 20, 40], size)
        known_count = len(expected)
        ids, new_indices = table.assign_ids(keys)
        assert ids.tolist() == [expected.setdefault(key, len(expected)) for key in keys]
        assert new_indices.tolist() == [
            ids.tolist().index(n) for n in range(known_count, len(expected))
        ]


def test_renumber_by_first_use():
    distinct_ids, indices = renumber_by_first_use(np.array([7, 2, 7, 0, 2]))
    assert (distinct_ids.tolist(), indices.tolist()) == ([7, 2, 0], [0, 1, 0, 2, 1])
