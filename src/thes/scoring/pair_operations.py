"""The two costliest operations of the pair model, in numpy, so that queries need no numba."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


def multiply_row_pairs(
    rows: np.ndarray, weights: np.ndarray, first_rows: np.ndarray, second_rows: np.ndarray
) -> np.ndarray:
    """Return the exact dot products of pairs of 8-bit `rows`, under each row of int8 `weights`.

    The result is float64, with shape (len(weights), pair count).
    """
    products = rows[first_rows].astype(np.int32) * rows[second_rows]
    return np.asarray(np.einsum("kj,ij->ki", weights.astype(np.int32), products), float)


def apply_network(
    inputs: Sequence[np.ndarray], hidden_weights: np.ndarray, output_weights: np.ndarray
) -> np.ndarray:
    """Return the outputs, (2, pair count), of a network with one hidden layer of rectified units.

    `inputs` has one array per feature. Each row of weights ends with the unit's bias.
    """
    hidden = hidden_weights[:, :-1] @ np.array(inputs, float) + hidden_weights[:, -1:]
    return np.asarray(output_weights[:, :-1] @ hidden.clip(min=0) + output_weights[:, -1:])


class PairOperations(NamedTuple):
    """These functions, or their compiled equivalents in `thes.scoring.pair_kernels`."""

    multiply_row_pairs: Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    apply_network: Callable[[Sequence[np.ndarray], np.ndarray, np.ndarray], np.ndarray]


NUMPY_OPERATIONS = PairOperations(multiply_row_pairs, apply_network)
