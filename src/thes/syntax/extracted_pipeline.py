"""The parts of a spaCy pipeline that the fast path runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
lazy from spacy.parts_of_speech import NAMES

from thes.syntax.attribute_ruler import normalize_features
from thes.syntax.lemmatizers import Lemmatize, read_lemmatizer
from thes.syntax.lexical_attributes import LexicalAttributes, read_static_vectors
from thes.syntax.tokenizer import Tokenizer
from thes.syntax.weights import Weights, read_components, read_weights


class ExtractedPipeline(NamedTuple):
    """Independent of the CPU and the precision, so that it can be cached."""

    tokenizer: Tokenizer
    attributes: LexicalAttributes
    get_static_vectors: Callable[[list[str]], np.ndarray] | None
    weights: Weights
    labels: tuple[str, ...]
    xpos_tags: list[str]  # the tagger's classes
    morphology: list[tuple[str, str]]  # the morphologizer's classes, as (UPOS tag, features)
    rules: list[dict[str, Any]]  # the attribute ruler's patterns
    lemmatize: Lemmatize


def extract_pipeline(nlp: Any) -> ExtractedPipeline:
    """Raise UnsupportedPipelineError if the fast path cannot run `nlp`."""
    components = read_components(nlp)
    weights = read_weights(components)
    has_vectors = weights.vector_projection is not None
    return ExtractedPipeline(
        tokenizer=Tokenizer(nlp.tokenizer),
        attributes=LexicalAttributes([table.attribute for table in weights.tables], nlp.vocab),
        get_static_vectors=read_static_vectors(nlp.vocab.vectors) if has_vectors else None,
        weights=weights,
        labels=tuple(components["parser"].labels),
        xpos_tags=list(components["tagger"].labels) if "tagger" in components else [""],
        morphology=_read_morphology(components.get("morphologizer")),
        rules=components["attribute_ruler"].patterns if "attribute_ruler" in components else [],
        lemmatize=read_lemmatizer(components),
    )


def _read_morphology(morphologizer: Any) -> list[tuple[str, str]]:
    if morphologizer is None:
        return [("", "")]
    pos_ids, features = morphologizer.cfg["labels_pos"], morphologizer.cfg["labels_morph"]
    return [
        (NAMES[pos_ids[label]], normalize_features(features[label]))
        for label in morphologizer.labels
    ]
