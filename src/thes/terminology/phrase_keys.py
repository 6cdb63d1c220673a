"""The encoding of a phrase of two or three words as one int64 key.

From the high bits down, a key has three slots (each a variant id plus one, or 0 if empty) and a
3-bit structure code: `head_slot << 1 | is_linked`.
"""

import numpy as np

_SLOT_BITS = 20
_SLOT_MASK = (1 << _SLOT_BITS) - 1


def encode_phrase_keys(
    variant_ids: np.ndarray, head_slots: np.ndarray, is_linked: np.ndarray
) -> np.ndarray:
    """Return the key of each phrase, or -1 if it cannot be encoded.

    `variant_ids` has shape (3, phrase_count), with -1 in the middle row for two words.
    """
    slots = variant_ids.astype(np.int64) + 1
    keys = pack_keys(slots.T, head_slots << 1 | is_linked)
    is_valid = (slots <= _SLOT_MASK).all(axis=0) & (slots[0] > 0) & (slots[2] > 0)
    return np.where(is_valid, keys, -1)


def pack_keys(slots: np.ndarray, structures: np.ndarray | int) -> np.ndarray:
    """Return the keys for int64 `slots` of shape (phrase_count, 3) and their structure codes."""
    slot_bits = (slots[:, 0] << _SLOT_BITS | slots[:, 1]) << _SLOT_BITS | slots[:, 2]
    return np.asarray(slot_bits << 3 | structures)


def unpack_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Invert `pack_keys`."""
    return (keys[:, None] >> (3 + _SLOT_BITS * np.array([2, 1, 0]))) & _SLOT_MASK, keys & 7
