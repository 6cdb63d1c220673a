"""The encoder's kernels against naive implementations."""

import numpy as np
import pytest
from scipy.linalg import hadamard
from scipy.special import erf, softmax

from thes.encoder.kernels import add_and_normalize, apply_gelu, apply_tanh, compute_attention
from thes.encoder.linear import (
    MAX_HADAMARD_ORDER,
    MAX_INPUT_NORM,
    MAX_WEIGHT_NORM,
    apply_linear,
    quantize_matrix,
)


def generate_normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def rotate_rows(rows):
    order = np.gcd(rows.shape[1], MAX_HADAMARD_ORDER)
    return (rows.reshape(-1, order) @ hadamard(order) / order**0.5).reshape(rows.shape)


@pytest.mark.parametrize("shape", [(1, 64, 64), (7, 192, 128), (25, 3072, 64)])
def test_linear_equals_integer_product_for_representable_values(shape):
    row_count, input_size, output_size = shape
    random = np.random.default_rng(0)
    inputs, weights = (random.integers(-18, 19, (n, input_size)) for n in (row_count, output_size))
    inputs[:, :2] = weights[:, :2] = 127, 0  # makes every scale 1
    # The extreme sums: each half of a run has nearly the highest norm, and in the same direction.
    extreme_input, extreme_weights = np.zeros((2, input_size // 32, 8, 2, 2), int)
    extreme_input[:, :3, :, 0] = np.array([[127], [127], [70]])
    extreme_weights[:, :3, :, 0] = np.array([[127], [92], [54]])
    assert 0 < MAX_INPUT_NORM - np.linalg.norm(extreme_input[0, :, 0]) < 1
    assert 0 < MAX_WEIGHT_NORM - np.linalg.norm(extreme_weights[0, :, 0]) < 1
    inputs[0], weights[0], weights[1] = (
        extreme_input.flat,
        extreme_weights.flat,
        -extreme_weights.ravel(),
    )
    bias = generate_normal(output_size)
    matrix = quantize_matrix(rotate_rows(weights).astype(np.float32), bias)
    actual = apply_linear(rotate_rows(inputs).astype(np.float32), matrix)
    np.testing.assert_array_equal(actual, (inputs @ weights.T).astype(np.float32) + bias)


def test_linear_is_accurate_with_an_outlier_dimension_and_a_zero_row():
    inputs, weights = generate_normal(20, 384), generate_normal(128, 384, seed=1)
    inputs[:, 5], weights[:, 5], inputs[3] = 60, 0, 0
    actual = apply_linear(inputs, quantize_matrix(weights, np.zeros(128, np.float32)))
    expected = inputs @ weights.T
    # Without the rotation, the relative error would be 60 / 127 / sqrt(12) = 0.14.
    assert np.linalg.norm(actual - expected) < 0.05 * np.linalg.norm(expected)
    assert not actual[3].any()


def test_linear_rejects_invalid_shapes():
    with pytest.raises(ValueError, match="multiples of 64"):
        quantize_matrix(generate_normal(64, 100), generate_normal(64))
    matrix = quantize_matrix(generate_normal(64, 64), generate_normal(64))
    with pytest.raises(ValueError, match="128 columns, expected 64"):
        apply_linear(generate_normal(2, 128), matrix)


@pytest.mark.parametrize(
    ("kernel", "reference"),
    [(apply_gelu, lambda x: x * (1 + erf(x / 2**0.5)) / 2), (apply_tanh, np.tanh)],
)
def test_activation_matches_definition(kernel, reference):
    values = np.r_[np.linspace(-12, 12, 1001), -1e6, 1e6].astype(np.float32)
    expected = reference(values.astype(np.float64))
    kernel(values)
    np.testing.assert_allclose(values, expected, atol=5e-6)


def test_layer_normalization_matches_definition():
    states, update = generate_normal(2, 5, 128) + 3
    gain, bias = generate_normal(2, 128, seed=1)
    total = states.astype(np.float64) + update
    centered = total - total.mean(axis=1, keepdims=True)
    expected = centered / np.sqrt(total.var(axis=1, keepdims=True) + 0.1) * gain + bias
    add_and_normalize(states, update, gain, bias, 0.1)
    np.testing.assert_allclose(states, expected, atol=1e-5)


def test_attention_matches_definition():
    offsets, head_count, head_size, max_length = np.array([0, 1, 4, 15]), 3, 32, 11
    projections = 3 * generate_normal(15, 3 * head_count * head_size)
    position_bias = generate_normal(2 * max_length + 1, head_count, seed=1)
    output = np.zeros((15, head_count * head_size), np.float32)
    scores = np.empty(max_length * head_count, np.float32)
    compute_attention(projections, offsets, position_bias, scores, output)
    for rows in np.split(np.arange(15), offsets[1:-1]):
        queries, keys, values = (
            projections[rows].reshape(-1, 3, head_count, head_size).swapaxes(0, 1)
        )
        logits = np.einsum("qhd,khd->qkh", queries, keys) / head_size**0.5
        weights = softmax(logits + position_bias[max_length + rows - rows[:, None]], axis=1)
        expected = np.einsum("qkh,khd->qhd", weights, values).reshape(len(rows), -1)
        np.testing.assert_allclose(output[rows], expected, atol=1e-4)
