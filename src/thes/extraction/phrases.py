"""Extraction of candidate terms."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from thes.extraction.labels import Role, is_in
from thes.extraction.lexical_flags import LexicalFlag
from thes.extraction.tags import LETTER
from thes.extraction.tree import DependencyTree
from thes.pos import ADJ, NAME, NOUN


class Phrases(NamedTuple):
    """Arrays of shape (phrase_count,): the token indices of each phrase's words and head."""

    start: np.ndarray
    middle: np.ndarray  # -1 in a phrase of two words
    end: np.ndarray
    head: np.ndarray
    is_linked: np.ndarray  # whether a preposition joins the two words: "statute of limitations"


def extract_phrases(tree: DependencyTree) -> Phrases:
    """Return the noun phrases that consist of two or three nouns, names, adjectives and letters."""
    return Phrases(*map(np.concatenate, zip(*_iter_phrase_batches(tree), strict=True)))


def _iter_phrase_batches(tree: DependencyTree) -> Iterator[Phrases]:
    is_stop_word = tree.has_flag(LexicalFlag.TERM_STOP_WORD)
    words = np.flatnonzero(is_in(tree.pos, NOUN, NAME, ADJ, LETTER) & ~is_stop_word)
    distances = tree.first_token[words[1:]] - tree.last_token[words[:-1]]
    is_noun, is_name = is_in(tree.pos, NOUN, NAME), tree.pos == NAME
    is_modifier = tree.has_role(Role.MODIFIER, Role.COMPOUND)
    is_modifier |= tree.has_role(Role.OBLIQUE) & (tree.preposition < 0)
    modifier_counts = np.bincount(tree.head.compress(is_modifier), minlength=tree.token_count)
    is_name_part = tree.has_role(Role.COMPOUND) & is_name & tree.has_head(is_name)
    name_part_counts = np.bincount(tree.head.compress(is_name_part), minlength=tree.token_count)

    bigram_starts = np.flatnonzero(distances == 1)
    trigram_starts = bigram_starts[:-1][np.diff(bigram_starts) == 1]
    for length, starts in ((2, bigram_starts), (3, trigram_starts)):
        spans = words[starts + np.arange(length)[:, None]]  # shape (length, span_count)
        heads = tree.head[spans]
        is_internal = (heads >= spans[0]) & (heads <= spans[-1]) & is_modifier[spans]
        roots = spans[is_internal.argmin(axis=0), np.arange(len(starts))]
        # A span must include the modifiers of its modifiers ("very old") and all parts of a name.
        nested_counts = (modifier_counts[spans] * is_internal).sum(axis=0)
        keep_mask = nested_counts == (is_internal & (heads != roots)).sum(axis=0)
        keep_mask &= name_part_counts[roots] == (is_name_part[spans] & (heads == roots)).sum(axis=0)
        keep_mask &= (is_internal.sum(axis=0) == length - 1) & is_noun[roots] & ~is_name_part[roots]
        spans, roots = spans.compress(keep_mask, axis=1), roots.compress(keep_mask)
        middles = spans[1] if length == 3 else np.full(len(roots), -1)
        yield Phrases(spans[0], middles, spans[-1], roots, np.zeros(len(roots), bool))

    # A letter between two nouns may belong to either: "vitamin D intake", "helper T cell".
    left, right = words[bigram_starts], words[bigram_starts + 1]
    keep_mask = (tree.pos[right] == LETTER) & (tree.head[right] > right) & is_noun[left]
    left, right = left[keep_mask], right[keep_mask]
    yield Phrases(left, np.full(len(left), -1), right, left, np.zeros(len(left), bool))

    starts = np.flatnonzero(distances == 2)
    left, right = words[starts], words[starts + 1]
    links = tree.last_token[left] + 1
    keep_mask = tree.has_flag(LexicalFlag.TERM_PREPOSITION)[links]
    keep_mask &= (tree.preposition[right] == links) & (tree.head[right] == left)
    keep_mask &= is_noun[left] & is_noun[right] & (name_part_counts[left] == 0)
    left, right = left[keep_mask], right[keep_mask]
    yield Phrases(left, np.full(len(left), -1), right, left, np.ones(len(left), bool))
