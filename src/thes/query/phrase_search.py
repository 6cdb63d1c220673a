"""The corpus positions of any word, form or phrase."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import POS
from thes.query.lookup import get_pos_codes
from thes.store.index import Index
from thes.store.manifest import ComponentName
from thes.store.token_index import PASSAGE_START, TokenIndex

_MAX_QUERY_LENGTH = 1000  # characters
_MAX_TOKENIZATIONS = 64  # per word
# Where a tokenizer may split a word: at punctuation, between a digit and a letter, and in the
# contractions "do|n't", "can|not", "gon|na" and "got|ta".
_SPLIT_POINT = re.compile(
    r"(?<=[\W_])|(?=[\W_])|(?<=\d)(?=\D)|(?=n't\b)"
    r"|(?<=\bcan)(?=not\b)|(?<=\bgon)(?=na\b)|(?<=\bgot)(?=ta\b)"
)

type Tokenization = tuple[np.ndarray, ...]  # for each token, the entry ids that it accepts


class Hits(NamedTuple):
    """Token ranges, sorted by their unique `starts`."""

    starts: np.ndarray  # int64
    lengths: np.ndarray  # int16

    def select(self, indices: np.ndarray | slice) -> Hits:
        return Hits(self.starts[indices], self.lengths[indices])


def open_token_index(index: Index) -> TokenIndex:
    return TokenIndex(index.get_component(ComponentName.TOKEN_INDEX))


def find_phrase(index: Index, query: str, *, exact: bool = False, pos: str | None = None) -> Hits:
    """Return every occurrence of `query` within a passage, ignoring case.

    Each token of `query` matches that form and, unless `exact`, every form of that lemma. With
    `pos`, at least one token of a hit has that part of speech.
    """
    return PhraseQuery(index, query, exact, pos).find_hits()


class PhraseQuery:
    """The arguments of `find_phrase`, resolved to lexicon entries."""

    def __init__(
        self, index: Index, query: str, exact: bool = False, pos: str | None = None
    ) -> None:
        text = normalize_text(query).lower()
        if not 0 < len(text) <= _MAX_QUERY_LENGTH:
            raise UsageError(
                f"query must have 1 to {_MAX_QUERY_LENGTH} characters, got {len(text)}."
            )
        self._tokens = tokens = open_token_index(index)
        self._pos = None if pos is None else get_pos_codes(pos)[0]
        self._words = list(map(_QueryLexicon(index, tokens, exact).tokenize_word, text.split()))
        self._word_hits = merge_hits(
            [] if exact else list(_read_multi_token_words(index, text, self._pos))
        )
        self._is_one_token = [list(map(len, word)) for word in self._words] == [[1]]
        if self._is_one_token and self._pos is not None:  # faster than filtering the hits
            self._words = [[(tokens.filter_entries(self._words[0][0][0], self._pos),)]]

    def find_hits(self) -> Hits:
        tokens, words = self._tokens, self._words
        hits = _match_words(tokens, words) if all(words) else merge_hits([])
        if self._pos is not None and not self._is_one_token and len(hits.starts):
            id_arrays = [ids for word in words for option in word for ids in option]
            hits = _filter_by_pos(tokens, hits, _sort_unique(np.concatenate(id_arrays)), self._pos)
        return merge_hits([hits, self._word_hits])

    @property
    def entry_ids(self) -> np.ndarray | None:
        """The entries that the query matches, or None if a hit may have several tokens."""
        is_simple = self._is_one_token and not len(self._word_hits.starts)
        return self._words[0][0][0] if is_simple else None


def find_first_hits(tokens: TokenIndex, entry_ids: np.ndarray, limit: int) -> tuple[Hits, int]:
    """Return the first `limit` tokens that have one of `entry_ids`, and the number of all."""
    starts, total = tokens.find_first_positions(entry_ids, limit)
    return Hits(starts, np.ones(len(starts), np.int16)), total


def _sort_unique(ids: np.ndarray) -> np.ndarray:
    ids = np.sort(ids)  # np.unique would import numpy.ma
    return ids.compress(np.diff(ids, prepend=-1) != 0)


def _find_lemma_word_ids(index: Index, lemma: str) -> list[int]:
    vocabulary = index.vocabulary
    return [i for i in vocabulary.find_word_ids(lemma) if vocabulary.lemmas[i].lower() == lemma]


class _QueryLexicon:
    def __init__(self, index: Index, tokens: TokenIndex, exact: bool) -> None:
        self._index, self._tokens, self._exact = index, tokens, exact

    def tokenize_word(self, word: str) -> list[Tokenization]:
        """Return the ways to split `word` into corpus tokens, without loading a tokenizer."""
        bounds = sorted({0, len(word), *(match.start() for match in _SPLIT_POINT.finditer(word))})
        options_by_stop: dict[int, list[Tokenization]] = {0: [()]}
        for stop in bounds[1:]:
            options = [
                (*prefix, entry_ids)
                for start, prefixes in options_by_stop.items()
                if len(entry_ids := self._find_entries(word[start:stop], stop == len(word)))
                for prefix in prefixes
            ]
            if options:
                options_by_stop[stop] = sorted(options, key=len)[:_MAX_TOKENIZATIONS]
        return options_by_stop.get(len(word), [])

    def _find_entries(self, text: str, is_word_final: bool) -> np.ndarray:
        tokens = self._tokens
        if self._exact or not is_word_final or not any(map(str.isalpha, text)):
            return tokens.find_form_entries(text)
        lemma_entry_ids = tokens.find_lemma_entries(text)
        id_arrays = [tokens.find_form_entries(text), lemma_entry_ids]
        # The vocabulary adds the forms whose lemma the build corrected.
        vocabulary = self._index.vocabulary
        for word_id in _find_lemma_word_ids(self._index, text):
            for form in vocabulary.get_forms(word_id):
                entry_ids = tokens.find_form_entries(form.lower())
                entry_ids = tokens.filter_entries(entry_ids, int(vocabulary.pos[word_id]))
                if set(entry_ids.tolist()).isdisjoint(lemma_entry_ids.tolist()):
                    id_arrays.append(entry_ids)
        return _sort_unique(np.concatenate(id_arrays))


def _match_words(tokens: TokenIndex, words: list[list[Tokenization]]) -> Hits:
    """Scan for the rarest token, then extend each hit to the right and to the left."""
    costs = [sum(min(map(tokens.estimate_count, option)) for option in word) for word in words]
    anchor = costs.index(min(costs))
    hits = merge_hits([_match_tokenization(tokens, option) for option in words[anchor]])
    for word in words[anchor + 1 :]:
        hits = merge_hits([_extend_hits(tokens, hits, option, 1) for option in word])
    for word in reversed(words[:anchor]):
        hits = merge_hits([_extend_hits(tokens, hits, option, -1) for option in word])
    return hits


def _match_tokenization(tokens: TokenIndex, option: Tokenization) -> Hits:
    anchor = int(np.argmin(list(map(tokens.estimate_count, option))))
    starts = tokens.find_positions(option[anchor])
    hits = Hits(starts, np.ones(len(starts), np.int16))
    hits = _extend_hits(tokens, hits, option[anchor + 1 :], 1)
    return _extend_hits(tokens, hits, option[:anchor], -1)


def _extend_hits(tokens: TokenIndex, hits: Hits, option: Tokenization, direction: int) -> Hits:
    """Return the `hits` that `option` follows (`direction` 1) or precedes (-1), extended by it."""
    for entry_ids in option[::direction]:
        positions = hits.starts + (hits.lengths if direction > 0 else -1)
        indices = tokens.find_matches(positions, entry_ids)
        starts, positions = hits.starts[indices], positions[indices]
        is_inside = tokens.codes.take(np.maximum(starts, positions)) < PASSAGE_START
        hits = Hits(np.minimum(starts, positions), hits.lengths[indices] + 1).select(is_inside)
    return hits


def merge_hits(parts: Sequence[Hits]) -> Hits:
    """Return the union of `parts`. Of hits with the same start, the earliest part's is kept."""
    parts = [part for part in parts if len(part.starts)]
    if len(parts) <= 1:
        return parts[0] if parts else Hits(np.empty(0, np.int64), np.empty(0, np.int16))
    hits = Hits(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(hits.starts, kind="stable")
    return hits.select(order[np.diff(hits.starts[order], prepend=-1) != 0])


def _filter_by_pos(tokens: TokenIndex, hits: Hits, entry_ids: np.ndarray, pos: int) -> Hits:
    entry_ids, has_pos = tokens.filter_entries(entry_ids, pos), np.zeros(len(hits.starts), bool)
    for offset in range(int(hits.lengths.max())):
        positions = hits.starts + np.minimum(offset, hits.lengths - 1)
        has_pos[tokens.find_matches(positions, entry_ids)] = True
    return hits.select(has_pos)


def _read_multi_token_words(index: Index, lemma: str, pos: int | None) -> Iterator[Hits]:
    """Yield the uses of terms, hyphenated words and particle verbs, which may be discontinuous."""
    vocabulary = index.vocabulary
    for word_id in _find_lemma_word_ids(index, lemma):
        word_pos = int(vocabulary.pos[word_id])
        is_separable = POS[word_pos] == "verb" and " " in "".join(vocabulary.get_forms(word_id))
        if pos in (None, word_pos) and (is_separable or re.search("[ -]", lemma)):
            records = index.occurrences.read_row(word_id)
            first = np.minimum(records["first_offset"], records["particle_offset"])
            last = np.maximum(records["last_offset"], records["particle_offset"])
            hits = Hits(records["position"] + first, last.astype(np.int16) - first + 1)
            order = np.argsort(hits.starts, kind="stable")
            is_first = np.diff(hits.starts[order], prepend=-1) != 0  # one record per arc
            yield hits.select(order[is_first & (hits.lengths[order] > 1)])
