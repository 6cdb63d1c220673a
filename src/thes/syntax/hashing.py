"""The hash functions of spaCy and thinc, applied to batches without importing either library."""

from collections.abc import Mapping, Sequence

import numpy as np

from thes.syntax.simd import compile_kernel

_MURMUR2_MULTIPLIER, _MURMUR2_SHIFT = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
_STRING_SEED = np.uint64(1)


@compile_kernel
def _hash_byte_strings(data: np.ndarray, lengths: np.ndarray, hashes: np.ndarray) -> None:
    """Write the MurmurHash64A of each string in `data` (uint8) to `hashes` (uint64)."""
    start = 0
    for index in range(len(lengths)):
        length = lengths[index]
        value, block = _STRING_SEED ^ np.uint64(length) * _MURMUR2_MULTIPLIER, np.uint64(0)
        for offset in range(length):
            block |= np.uint64(data[start + offset]) << np.uint64(8 * (offset & 7))
            if offset & 7 == 7:
                block *= _MURMUR2_MULTIPLIER
                block = (block ^ block >> _MURMUR2_SHIFT) * _MURMUR2_MULTIPLIER
                value, block = (value ^ block) * _MURMUR2_MULTIPLIER, np.uint64(0)
        if length & 7:
            value = (value ^ block) * _MURMUR2_MULTIPLIER
        value = (value ^ value >> _MURMUR2_SHIFT) * _MURMUR2_MULTIPLIER
        hashes[index] = value ^ value >> _MURMUR2_SHIFT
        start += length


def compute_string_ids(strings: Sequence[str], symbols: Mapping[str, int]) -> list[int]:
    """Return spaCy's `get_string_id` of each of `strings`. `symbols` has the reserved ids."""
    encoded = list(map(str.encode, strings))
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    hashes = np.empty(len(encoded), np.uint64)
    _hash_byte_strings(np.frombuffer(b"".join(encoded), np.uint8), lengths, hashes)
    return list(map(symbols.get, strings, hashes.tolist(), strict=True))


def hash_ids(ids: np.ndarray, seed: int) -> np.ndarray:
    """Return uint32 (id, 4): the 128-bit MurmurHash3 of each of `ids`, as thinc's `Ops.hash`."""
    blocks = ids.astype(np.uint64) * 0x87C37B91114253D5
    blocks = (blocks << 31 | blocks >> 33) * 0x4CF5AD432745937F
    initial_state = seed ^ 8  # 8 is the length of an id in bytes
    first = (blocks ^ initial_state) + initial_state
    states = np.stack([first, first + initial_state], axis=1)
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        states = (states ^ states >> 33) * multiplier
    states ^= states >> 33
    states[:, 0] += states[:, 1]
    states[:, 1] += states[:, 0]
    return states.astype("<u8", copy=False).view("<u4")
