"""Resolution of a query string to term candidates, in any case, inflection and spelling."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from thes.arrays import concatenate_records
from thes.query.snapshot import IndexSnapshot
from thes.query.spelling import find_candidate_ids
from thes.store.terms import MAX_TERM_WORDS, TERM_CANDIDATE_DTYPE

_SEPARATOR = re.compile(r"([- ]|(?<=\b[dl]')(?=\w)|(?<=\bdell')(?=\w))")
_MAX_PARTS = 4 * MAX_TERM_WORDS
_MAX_PARTS_PER_WORD = 11
_MAX_SPELLINGS = 64


def find_term_candidates(snapshot: IndexSnapshot, text: str) -> np.ndarray:
    """Return the candidates that are spellings of `text`, starting with its own if there is one."""
    matches = map(snapshot.index.term_table.find_candidates, list_word_sequences(snapshot, text))
    return concatenate_records([np.empty(0, TERM_CANDIDATE_DTYPE), *matches])


def list_word_sequences(snapshot: IndexSnapshot, text: str) -> list[tuple[int, ...]]:
    """Return the term word ids of each spelling of `text`, without reading any candidate."""
    pieces = _SEPARATOR.split(text.lower())
    parts, separators = pieces[::2], pieces[1::2]

    def iterate_word_ids(start: int) -> Iterator[tuple[int, ...]]:
        """Yield each way to read `parts[start:]` as words."""
        if start == len(parts):
            yield ()
        stops = range(start + 1, min(start + _MAX_PARTS_PER_WORD, len(parts)) + 1)
        # The hyphenation of `text` comes first.
        for stop in sorted(stops, key=lambda stop: separators[stop - 1 : stop] == ["-"]):
            forms = ["".join(pieces[2 * start : 2 * stop - 1])]
            forms += [separator.join(parts[start:stop]) for separator in ("-", "")]
            for word_id in _find_word_ids(snapshot, list(dict.fromkeys(forms))):
                yield from ((word_id, *rest) for rest in iterate_word_ids(stop))

    is_valid = all(parts) and len(parts) <= _MAX_PARTS
    return list(islice(iterate_word_ids(0), _MAX_SPELLINGS if is_valid else 0))


def _find_word_ids(snapshot: IndexSnapshot, forms: list[str]) -> list[int]:
    """Return the term words with one of `forms`, then those of lemmas and regional variants."""
    table = snapshot.index.term_table
    vocabulary_ids = snapshot.vocabulary.find_word_ids(forms[0])
    if len(forms) == 1 and table.find_word_id(forms[0]) is None:
        vocabulary_ids = find_candidate_ids(snapshot, forms[0])
        forms += map(snapshot.get_lemma, vocabulary_ids)
        # The table has only attested forms, which may exclude the lemma: "cells" but not "cell".
        for vocabulary_id in vocabulary_ids:
            if snapshot.get_pos(vocabulary_id) != "verb":
                forms += snapshot.vocabulary.get_forms(vocabulary_id)
    for vocabulary_id in vocabulary_ids:
        forms += map(snapshot.get_lemma, snapshot.get_variant_ids(vocabulary_id))
    word_ids = dict.fromkeys(map(table.find_word_id, forms))
    return [word_id for word_id in word_ids if word_id is not None]
