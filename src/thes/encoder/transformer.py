"""The forward pass of BERT-style transformers, and the disk cache of their quantized weights."""

from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from thes.encoder.config import TransformerConfig
from thes.encoder.kernels import FloatArray, add_and_normalize, apply_gelu, compute_attention
from thes.encoder.linear import QuantizedMatrix, apply_linear, quantize_matrix
from thes.encoder.tensors import convert_to_float32
from thes.files import write_atomically
from thes.llvm_ir import allocate_aligned

# Tensor names within a layer. The query, key and value matrices are concatenated.
_BERT_NAMES = {
    "projection": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_output": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "intermediate": ("intermediate.dense",),
    "output": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}
_TENSOR_NAMES = {
    "mpnet": _BERT_NAMES
    | {
        "projection": ("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        "attention_output": ("attention.attn.o",),
        "attention_norm": ("attention.LayerNorm",),
    },
    "distilbert": {
        "projection": ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        "attention_output": ("attention.out_lin",),
        "attention_norm": ("sa_layer_norm",),
        "intermediate": ("ffn.lin1",),
        "output": ("ffn.lin2",),
        "output_norm": ("output_layer_norm",),
    },
}
_MATRIX_ROLES = ("projection", "attention_output", "intermediate", "output")


def _compute_position_bucket(distance: int) -> int:
    """Return MPNet's bucket for `key - query`: exact below 8, then two buckets per doubling."""
    magnitude = abs(distance)
    bucket = magnitude if magnitude < 8 else min((magnitude**2).bit_length() + 1, 15)
    return bucket + 16 * (distance > 0)


class Transformer:
    """A transformer whose linear layers are memory-mapped from `cache_path`, written if absent."""

    def __init__(
        self, config: TransformerConfig, tensors: dict[str, NDArray[Any]], cache_path: Path
    ) -> None:
        self._config = config
        self._tensors = tensors
        size, length = config.hidden_size, config.max_length
        self.token_table = tensors["embeddings.word_embeddings.weight"]
        positions = tensors["embeddings.position_embeddings.weight"][config.first_position :]
        self._position_table = convert_to_float32(positions[:length])
        if (type_table := tensors.get("embeddings.token_type_embeddings.weight")) is not None:
            self._position_table += convert_to_float32(type_table[0])
        if self.token_table.shape[1] != size or self._position_table.shape != (length, size):
            raise ValueError("the shapes of the embedding tables do not match config.json")
        self._position_bias = np.zeros((2 * length + 1, config.head_count), np.float32)
        if config.model_type == "mpnet":
            buckets = list(map(_compute_position_bucket, range(-length, length + 1)))
            bias_table = tensors["encoder.relative_attention_bias.weight"]
            self._position_bias[:] = convert_to_float32(bias_table[buckets])
        self._embedding_norm = self._read_parameters(["embeddings.LayerNorm"], (size,))
        self._norms = [
            [self._read_layer(index, role) for role in ("attention_norm", "output_norm")]
            for index in range(config.layer_count)
        ]
        records = self._map_matrices(cache_path)
        self._matrices = [
            [
                QuantizedMatrix(*(records[role][field][index] for field in QuantizedMatrix._fields))
                for role in _MATRIX_ROLES
            ]
            for index in range(config.layer_count)
        ]

    def _read_parameters(
        self, names: list[str], shape: tuple[int, ...]
    ) -> tuple[FloatArray, FloatArray]:
        """Return the concatenated weights, of shape `shape`, and biases of the modules `names`."""
        weights, bias = (
            np.concatenate([convert_to_float32(self._tensors[name + suffix]) for name in names])
            for suffix in (".weight", ".bias")
        )
        if weights.shape != shape or bias.shape != shape[:1]:
            raise ValueError(f"{names[0]} has shape {weights.shape}, expected {shape}")
        return weights, bias

    def _read_layer(self, index: int, role: str) -> tuple[FloatArray, FloatArray]:
        config = self._config
        size = config.hidden_size
        shapes = {
            "projection": (3 * size, size),
            "attention_output": (size, size),
            "intermediate": (config.intermediate_size, size),
            "output": (size, config.intermediate_size),
        }
        stack = "transformer" if config.model_type == "distilbert" else "encoder"
        suffixes = _TENSOR_NAMES.get(config.model_type, _BERT_NAMES)[role]
        names = [f"{stack}.layer.{index}.{suffix}" for suffix in suffixes]
        return self._read_parameters(names, shapes.get(role, (size,)))

    def _quantize_layers(self) -> NDArray[np.void]:
        """Return one record per layer, with a nested `QuantizedMatrix` field for each role."""
        layers = [
            tuple(quantize_matrix(*self._read_layer(index, role)) for role in _MATRIX_ROLES)
            for index in range(self._config.layer_count)
        ]
        dtype = [
            (role, [(field, array.dtype, array.shape) for field, array in matrix._asdict().items()])
            for role, matrix in zip(_MATRIX_ROLES, layers[0], strict=True)
        ]
        return np.array(layers, dtype)

    def _map_matrices(self, path: Path) -> NDArray[np.void]:
        # Copy-on-write makes the arrays writable, so numba needs no read-only specialization.
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                try:
                    return np.asarray(np.load(path, mmap_mode="c"))
                except FileNotFoundError, EOFError, ValueError:
                    with write_atomically(path) as file:
                        np.save(file, self._quantize_layers())
                    return np.asarray(np.load(path, mmap_mode="c"))
        except OSError:  # a full or read-only cache costs only time and memory
            return self._quantize_layers()

    def compute_states(
        self,
        token_ids: NDArray[np.int64],
        offsets: NDArray[np.int64],
        depth: float = 1.0,
        output_tokens: NDArray[np.int64] | None = None,
    ) -> FloatArray:
        """Return the states, (token_count, hidden_size), after the fraction `depth` of the layers.

        Text `i` is `token_ids[offsets[i]:offsets[i + 1]]`, of at most `max_length` tokens.
        `output_tokens` selects the rows to return, which saves most of the last layer's work.
        """
        epsilon = self._config.epsilon
        positions = np.arange(len(token_ids)) - np.repeat(offsets[:-1], np.diff(offsets))
        states = allocate_aligned((len(token_ids), self._config.hidden_size), np.float32)
        states[:] = convert_to_float32(self.token_table[token_ids])
        add_and_normalize(states, self._position_table[positions], *self._embedding_norm, epsilon)
        context = allocate_aligned(states.shape, np.float32)
        scores = np.empty(self._config.max_length * self._config.head_count, np.float32)
        layer_count = max(round(depth * len(self._matrices)), 1)
        for layer in range(layer_count):
            projection, attention_output, intermediate, output = self._matrices[layer]
            attention_norm, output_norm = self._norms[layer]
            context.fill(0)
            compute_attention(
                apply_linear(states, projection), offsets, self._position_bias, scores, context
            )
            if output_tokens is not None and layer == layer_count - 1:
                states, context = states[output_tokens], context[output_tokens]
            add_and_normalize(
                states, apply_linear(context, attention_output), *attention_norm, epsilon
            )
            activations = apply_linear(states, intermediate)
            apply_gelu(activations.reshape(-1))
            add_and_normalize(states, apply_linear(activations, output), *output_norm, epsilon)
        return states
