"""Navigation between the words of noun phrases. Token index -1 means none, and propagates."""

from collections.abc import Container, Iterable

import numpy as np

from thes.extraction.labels import Role, is_in
from thes.extraction.tags import LETTER
from thes.extraction.tree import DependencyTree
from thes.pos import ADJ, NAME, NOUN
from thes.store.terms import MAX_TERM_WORDS

_PUNCTUATION = frozenset(',(:"“”«»„‘’—–')


class NounPhrases:
    def __init__(self, tree: DependencyTree, known_forms: Iterable[str]) -> None:
        """`known_forms` are in lower case, and are the only ones that `has_form` can test for."""
        self.tree = tree
        forms = sorted({*known_forms, *tree.pack.term_links, *_PUNCTUATION})
        self.form_codes = {form: code for code, form in enumerate(forms, 1)}
        codes = {form.capitalize(): code for form, code in self.form_codes.items()}
        codes |= self.form_codes
        type_codes = np.array([*codes.values(), 0], np.uint16)[
            tree.forms.find_strings(tuple(codes))
        ]
        # By token, 0 for an unknown form. The last element is for token index -1.
        self.token_codes = np.append(type_codes.take(tree.type_id), np.uint16(0))

    def has_form(self, tokens: np.ndarray, forms: Iterable[str]) -> np.ndarray:
        is_match = np.zeros(len(self.form_codes) + 1, bool)
        is_match[[self.form_codes[form] for form in forms]] = True
        return is_match.take(self.token_codes.take(tokens))

    def has_lemma(self, tokens: np.ndarray, lemmas: Container[str]) -> np.ndarray:
        type_ids, type_lemmas = self.tree.type_id[tokens].tolist(), self.tree.parse.lemmas
        return np.asarray(
            (tokens >= 0) & np.array([type_lemmas[i].lower() in lemmas for i in type_ids], bool)
        )

    def has_pos(self, tokens: np.ndarray, *pos: int) -> np.ndarray:
        return np.asarray((tokens >= 0) & is_in(self.tree.pos[tokens], *pos))

    def is_noun(self, tokens: np.ndarray) -> np.ndarray:
        return self.has_pos(tokens, NOUN, NAME)

    def is_inflected(self, tokens: np.ndarray) -> np.ndarray:
        """Return whether each form differs from its lemma; for most nouns that means plural."""
        type_ids, parse = self.tree.type_id[tokens].tolist(), self.tree.parse
        is_different = [parse.forms[i].lower() != parse.lemmas[i].lower() for i in type_ids]
        return np.asarray((tokens >= 0) & np.array(is_different, bool))

    def get_adjacent_words(self, words: np.ndarray, step: int) -> np.ndarray:
        """Return the next (`step` 1) or the previous (`step` -1) word in the same sentence."""
        tree = self.tree
        tokens = (tree.last_token if step > 0 else tree.first_token)[words] + step
        clipped = np.minimum(tokens, tree.token_count - 1)
        is_valid = (words >= 0) & (tokens >= 0) & (tokens == clipped)
        is_valid &= tree.sentence_id[clipped] == tree.sentence_id[words]
        return np.where(is_valid, tree.representative[clipped], -1)

    def find_adjacent_heads(self, words: np.ndarray, step: int) -> np.ndarray:
        """Return the noun that heads the phrase beside each of `words`, across punctuation."""
        tree, tokens = self.tree, self.get_adjacent_words(words, step)
        for _ in range(2):
            is_skipped = self.has_form(tokens, _PUNCTUATION)
            tokens = np.where(is_skipped, self.get_adjacent_words(tokens, step), tokens)
        for _ in range(MAX_TERM_WORDS):
            is_modifier = (tokens >= 0) & is_in(tree.role[tokens], Role.MODIFIER, Role.COMPOUND)
            is_modifier &= (tree.head[tokens] - tokens) * step > 0
            if not is_modifier.any():
                break
            tokens = np.where(is_modifier, tree.head[tokens], tokens)
        return np.where(self.is_noun(tokens), tokens, -1)

    def find_edges(self, heads: np.ndarray, step: int, *, follow_links: bool = False) -> np.ndarray:
        """Return the outermost modifier of each of `heads` in the direction `step`.

        With `follow_links`, the phrase includes a complement such as "of limitations".
        """
        tree, edges, indices = self.tree, heads.copy(), np.arange(len(heads))
        for _ in range(MAX_TERM_WORDS):
            words = self.get_adjacent_words(edges[indices], step)
            is_modifier = self.has_pos(words, NOUN, NAME, ADJ, LETTER)
            is_modifier &= is_in(tree.role[words], Role.MODIFIER, Role.COMPOUND)
            is_modifier &= (tree.head[words] - words) * step < 0
            is_modifier &= (tree.head[words] - heads[indices]) * step >= 0
            if not len(indices := indices[is_modifier]):
                break
            edges[indices] = words[is_modifier]
        if follow_links:
            links = self.get_adjacent_words(edges, 1)
            indices = np.flatnonzero(self.has_form(links, tree.pack.term_links))
            complements = self.find_adjacent_heads(links[indices], 1)
            edges[indices[complements >= 0]] = self.find_edges(complements[complements >= 0], 1)
        return edges

    def get_preceding_words(self, heads: np.ndarray) -> np.ndarray:
        """Return the word before the modifiers of each of `heads`, such as its determiner."""
        return self.get_adjacent_words(self.find_edges(heads, -1), -1)

    def list_words(self, heads: np.ndarray, *, follow_links: bool) -> np.ndarray:
        """Return the words of each phrase, padded with -1 to shape (len(heads), MAX_TERM_WORDS).

        A longer phrase has no words.
        """
        last_words = self.find_edges(heads, 1, follow_links=follow_links)
        columns = [self.find_edges(heads, -1)]
        for _ in range(MAX_TERM_WORDS):
            next_words = self.get_adjacent_words(columns[-1], 1)
            columns.append(np.where(columns[-1] < last_words, next_words, -1))
        return np.where(columns.pop()[:, None] < 0, np.stack(columns, axis=1), -1)
