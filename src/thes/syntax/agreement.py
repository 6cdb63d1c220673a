"""Agreement between two parses of the same text."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from thes.parse import SENTENCE_START, Parse


class Agreement(NamedTuple):
    """Fractions of reference tokens that match. A missing token is a mismatch in every field."""

    tokens: float
    tags: float
    lemmas: float
    heads: float
    labels: float
    sentences: float
    arcs: float  # (head's lemma, label, lemma)


def _index_annotations(parse: Parse) -> dict[tuple[int, str], tuple[object, ...]]:
    """Map each token's (character offset, form) to its values for the fields of `Agreement`."""
    lengths = np.array([len(form.replace(" ", "")) for form in parse.forms], int)[parse.types]
    character_offsets = (np.cumsum(lengths) - lengths).tolist()
    tokens = [parse.get_token(index) for index in range(len(character_offsets))]
    return {
        (character_offsets[index], token.form): (
            True,
            token.tag,
            token.lemma,
            character_offsets[index + token.head],
            token.label,
            token.flags & SENTENCE_START,
            (tokens[index + token.head].lemma, token.label, token.lemma),
        )
        for index, token in enumerate(tokens)
    }


def compute_agreement(parse: Parse, reference: Parse) -> Agreement:
    actual, expected = _index_annotations(parse), _index_annotations(reference)
    match_counts = Counter(
        field
        for key in actual.keys() & expected.keys()
        for field, actual_value, expected_value in zip(
            Agreement._fields, actual[key], expected[key], strict=True
        )
        if actual_value == expected_value
    )
    return Agreement(*(match_counts[field] / len(expected) for field in Agreement._fields))
