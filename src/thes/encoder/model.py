"""Embedding texts: tokenization, batching, pooling and the modules that follow it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
from tokenizers import Tokenizer, Truncation

from thes.arrays import compute_offsets, expand_ranges
from thes.cache import get_cache_directory
from thes.encoder.config import DenseConfig, find_local_file, read_config, report_invalid_model
from thes.encoder.kernels import FloatArray, apply_tanh
from thes.encoder.linear import QuantizedMatrix, apply_linear, quantize_matrix
from thes.encoder.locate import EncoderDescription
from thes.encoder.tensors import convert_to_float32, get_static_table, map_tensors
from thes.encoder.transformer import Transformer

# Large enough to amortize reading the weights, and small enough that activations stay in cache.
_BATCH_TOKEN_COUNT = 384


def _load_dense_matrix(config: DenseConfig) -> QuantizedMatrix:
    tensors = map_tensors(config.weights_path)
    bias = tensors.get("linear.bias", np.zeros(config.output_size))
    return quantize_matrix(convert_to_float32(tensors["linear.weight"]), convert_to_float32(bias))


def _concatenate_batch(batch: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Return the int64 token ids of all texts, and the offset of each text and of the end."""
    token_ids = np.fromiter(chain.from_iterable(batch), np.int64)
    return token_ids, np.cumsum([0, *map(len, batch)], dtype=np.int64)


def _average_states(states: FloatArray, offsets: np.ndarray) -> FloatArray:
    """Return the mean of the rows between consecutive `offsets`, summed in token order."""
    starts, lengths = offsets[:-1], np.diff(offsets)
    vectors: FloatArray = states[starts]
    for position in range(1, lengths.max()):
        rows = np.flatnonzero(lengths > position)
        vectors[rows] += states[starts[rows] + position]
    vectors /= lengths[:, np.newaxis].astype(np.float32)
    return vectors


class Encoder:
    """A loaded encoder, which runs on the calling thread. Create it with `load_encoder`."""

    def __init__(self, description: EncoderDescription) -> None:
        self.description = description
        self._config = config = read_config(partial(find_local_file, description.directory))
        tensors = map_tensors(config.weights_path)
        try:
            tokenizer = Tokenizer.from_file(config.tokenizer_path)
        except ValueError as error:
            raise ValueError(f"{config.tokenizer_path} is invalid ({error})") from error
        tokenizer.padding = None
        self._transformer = None
        if config.transformer:
            tokenizer.truncation = Truncation(config.transformer.max_length)
            cache_path = get_cache_directory() / "encoders" / f"{description.fingerprint}.npy"
            self._transformer = Transformer(config.transformer, tensors, cache_path)
            self._token_table = self._transformer.token_table
        else:
            self._token_table = get_static_table(tensors)
        self._tokenizer = tokenizer.compile()
        self._dense_matrices = [_load_dense_matrix(layer) for layer in config.dense_layers]

    def embed(self, texts: Sequence[str]) -> FloatArray:
        """Return float32 vectors, (len(texts), dimension), in the order of `texts`.

        A text's vector is bit-identical in every batch and on every CPU. It has unit length only
        if the model has a Normalize module. A text is truncated to the model's maximum length,
        and one without tokens gets the zero vector.
        """
        vectors = np.zeros((len(texts), self.description.dimension), np.float32)
        for batch in self._generate_batches(texts):
            vectors[list(batch)] = self._embed_batch(list(batch.values()))
        return vectors

    def embed_in_template(self, words: Sequence[str], template: str, depth: float) -> FloatArray:
        """Return the mean state of each word's own tokens, (len(words), state_size).

        Each word replaces "{}" in `template`, and the fraction `depth` of the layers is run. A
        static model has no context, so it embeds the word alone.
        """
        if self._transformer is None:
            return self.embed(words)
        prefix = template.partition("{}")[0]
        prefix_length, open_length, full_length = (
            len(self._tokenizer.encode(text.strip()).ids)
            for text in (prefix, prefix + "a", template.format("a"))
        )
        vectors = np.zeros((len(words), self.description.state_size), np.float32)
        for batch in self._generate_batches([template.format(word) for word in words]):
            token_ids, offsets = _concatenate_batch(list(batch.values()))
            # Each length includes one special token at either end.
            starts = offsets[:-1] + prefix_length - 1
            stops = offsets[1:] - 1 - (full_length - open_length)
            lengths = (stops - starts).clip(min=1)
            word_tokens = expand_ranges(starts, lengths)
            states = self._transformer.compute_states(token_ids, offsets, depth, word_tokens)
            vectors[list(batch)] = _average_states(states, compute_offsets(lengths))
        return vectors

    def _generate_batches(self, texts: Sequence[str]) -> Iterator[dict[int, list[int]]]:
        """Yield non-empty lists of token ids, keyed by index in `texts`."""
        batch: dict[int, list[int]] = {}
        token_count = 0
        for index, text in enumerate(texts):
            token_ids = self._tokenizer.encode(
                text.strip().lower() if self._config.lowercase else text.strip(),
                add_special_tokens=self._transformer is not None,
            ).ids
            if batch and token_count + len(token_ids) > _BATCH_TOKEN_COUNT:
                yield batch
                batch, token_count = {}, 0
            if token_ids:
                batch[index] = token_ids
                token_count += len(token_ids)
        if batch:
            yield batch

    def _embed_batch(self, batch: list[list[int]]) -> FloatArray:
        token_ids, offsets = _concatenate_batch(batch)
        if self._transformer:
            states = self._transformer.compute_states(token_ids, offsets)
        else:
            states = convert_to_float32(self._token_table[token_ids])
        if self._config.pooling_mode == "mean":
            vectors = _average_states(states, offsets)
        else:
            vectors = states[offsets[:-1]]
        for layer, matrix in zip(self._config.dense_layers, self._dense_matrices, strict=True):
            vectors = apply_linear(vectors, matrix)
            if layer.has_tanh:
                apply_tanh(vectors.reshape(-1))
        if self._config.normalize:
            vectors /= np.maximum(np.sqrt(np.square(vectors).sum(axis=1, keepdims=True)), 1e-12)
        return vectors


def load_encoder(description: EncoderDescription) -> Encoder:
    """Load the encoder. The first call for a model caches its quantized weights on disk.

    Raises:
        InvalidEncoderError: A file in `description.directory` is missing or damaged.
    """
    with report_invalid_model(description.name):
        return Encoder(description)
