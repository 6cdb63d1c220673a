"""Word vectors from a pretrained encoder.

A word is embedded inside a short template that fixes its part of speech, and its vector is the
mean state of its own tokens in a middle layer. A fitted projection then separates synonyms from
opposites and from other related words.
"""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from thes import encoder
from thes.languages import get_language_pack
from thes.pos import POS
from thes.scoring.pair_model import GENERIC_MODEL, get_model_directory

NO_ENCODER = "none"
ENGLISH_ENCODER = "sentence-transformers/paraphrase-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_GENERIC_DEPTH = 0.75


class EncoderProfile(NamedTuple):
    """How to derive word vectors from one encoder. scripts/fit_projection.py fits it."""

    name: str  # also the name of its pair model
    depth: float  # the fraction of the encoder's layers to run
    projection: np.ndarray | None  # (encoder dimension, output dimension)
    polarity_weights: np.ndarray  # as in WordVectors


def resolve_encoder_name(option: str | None, lang: str) -> str | None:
    """Return the encoder that the `encoder` option selects, or None if it is disabled."""
    default_name = ENGLISH_ENCODER if lang == "en" else MULTILINGUAL_ENCODER
    name = option or os.environ.get("THES_ENCODER") or default_name
    return None if name.lower() == NO_ENCODER else name


def find_profile(description: encoder.EncoderDescription) -> EncoderProfile:
    """Return the profile fitted to the encoder's weights, or one that has no projection."""
    for path in sorted(get_model_directory().glob("*.npz")):
        with np.load(path) as arrays:
            if arrays["signature"] == description.signature:
                depth, projection = float(arrays["depth"]), arrays["projection"]
                return EncoderProfile(path.stem, depth, projection, arrays["polarity_weights"])
    weights = np.zeros(description.state_size, np.int8)
    return EncoderProfile(GENERIC_MODEL, _GENERIC_DEPTH, None, weights)


def get_template(lang: str, pos_code: int) -> str:
    return get_language_pack(lang).encoder_templates.get(POS[pos_code], "{}")


@lru_cache(1)
def _load_encoder(description: encoder.EncoderDescription) -> encoder.Encoder:
    if not description.directory.is_dir():  # a worker on another machine
        description = encoder.locate_encoder(description.name, lambda message: None)
    return encoder.load_encoder(description)


def unload_encoder() -> None:
    """Free the encoder that `embed_words` keeps in this process."""
    _load_encoder.cache_clear()


def embed_words(
    description: encoder.EncoderDescription,
    profile: EncoderProfile,
    template: str,
    lemmas: Sequence[str],
) -> np.ndarray:
    """Return float16 vectors, (len(lemmas), output dimension), that do not depend on the corpus."""
    vectors = _load_encoder(description).embed_in_template(lemmas, template, profile.depth)
    if profile.projection is not None:
        vectors = vectors @ profile.projection.astype(float)
    return vectors.astype(np.float16)
