"""The WordNet labels that the fitting scripts may use: those of the development half."""

import zlib

from thes.evaluation.synonym_metrics import get_split


def is_development_word(word: str) -> bool:
    return get_split(word) == "dev"


def is_projection_word(word: str) -> bool:
    """Whether the projection is fitted on `word`: true for 70% of the development half.

    The pair model is fitted on pairs with one of the other words, so that it learns how well the
    projection does on a pair that it has not seen.
    """
    return is_development_word(word) and zlib.crc32(word.lower().encode()) % 10 >= 3
