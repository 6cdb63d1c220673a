"""The corpus as sentences of vocabulary words, to train other models on the same input."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from thes.parse import SENTENCE_START
from thes.pos import POS
from thes.store.index import Index

_BATCH_SIZE = 2_000_000
_OUT_OF_VOCABULARY, _PART_OF_WORD = -1, -2


def iterate_lemma_sentences(index: Index) -> Iterator[list[str]]:
    """Yield each sentence as `lemma|pos` strings, without multi-word terms or punctuation.

    Tokens that the vocabulary lacks, such as prepositions and auxiliaries, are `form|other`.
    """
    vocabulary = index.vocabulary
    lemmas = vocabulary.lemmas.get_first(len(vocabulary))
    labels = [f"{lemma}|{POS[pos]}" for lemma, pos in zip(lemmas, vocabulary.pos, strict=True)]
    token_word_ids = _read_token_word_ids(index)
    forms = None
    for span in index.tokens.read_range():
        if span.forms is not forms:
            forms = span.forms
            form_labels = [f"{form.lower()}|other" if form.isalpha() else "" for form in forms]
        word_ids = token_word_ids[span.position : span.position + len(span.type_ids)].tolist()
        tokens = [
            labels[word_id] if word_id >= 0 else form_labels[type_id] * (word_id != _PART_OF_WORD)
            for word_id, type_id in zip(word_ids, span.type_ids.tolist(), strict=True)
        ]
        for start, stop in pairwise([*np.flatnonzero(span.flags & SENTENCE_START), len(tokens)]):
            if sentence := list(filter(None, tokens[start:stop])):
                yield sentence


def _read_token_word_ids(index: Index) -> np.ndarray:
    """Return the word id at each token position, ignoring multi-word terms."""
    occurrences = index.occurrences
    is_term = np.zeros(len(index.vocabulary), bool)
    is_term[index.vocabulary.terms["word"]] = True
    token_word_ids = np.full(index.tokens.token_count, _OUT_OF_VOCABULARY, np.int32)
    for start, stop in occurrences.split_into_batches(_BATCH_SIZE):
        row_lengths = np.diff(occurrences.row_starts[start : stop + 1])
        word_ids = np.repeat(np.arange(start, stop), row_lengths)
        keep_mask = ~is_term[word_ids]
        records = occurrences.read_rows(start, stop)[keep_mask]
        for offset_field in ("first_offset", "last_offset", "particle_offset"):
            token_word_ids[records["position"] + records[offset_field]] = _PART_OF_WORD
        token_word_ids[records["position"]] = word_ids[keep_mask]
    return token_word_ids
