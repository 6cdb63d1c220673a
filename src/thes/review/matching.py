"""Match the spellings in a decision to the words of an index, whose lemmas a rebuild may change."""

from collections import defaultdict
from functools import cache, cached_property, lru_cache
from itertools import product

from thes.pos import HEADWORD_POS
from thes.query.snapshot import IndexSnapshot
from thes.store.index import Index
from thes.store.schema import ComponentName
from thes.store.shards import Shard
lazy from thes.query.phrase_search import open_token_index
lazy from thes.store.token_index import TokenIndex

type WordPair = tuple[str, str, str]  # word, pos, neighbor


class WordMatcher:
    def __init__(self, index: Index) -> None:
        self._index, self._snapshot = index, IndexSnapshot(index)
        self.match_word, self.match_pair = cache(self._match_word), cache(self._match_pair)
        self._find_forms = cache(self._find_parser_forms)
        self._is_headword, self.is_known = cache(self._is_exact_headword), cache(self._is_known)

    def find_word_id(self, lemma: str, pos: str) -> int | None:
        """Return the id of the word with exactly this `lemma` and `pos`, or None."""
        word_ids = self._find_by_spelling(lemma, pos)
        return next((i for i in word_ids if self._snapshot.get_lemma(i) == lemma), None)

    def _is_known(self, spelling: str) -> bool:
        """Return whether `spelling` matches a word in any part of speech."""
        word_ids = self._index.vocabulary.find_word_ids(spelling)
        if any(self._snapshot.get_pos(word_id) in HEADWORD_POS for word_id in word_ids):
            return True
        return any(self.match_word(spelling, pos) for pos in HEADWORD_POS)

    def _is_exact_headword(self, lemma: str, pos: str) -> bool:
        word_id = self.find_word_id(lemma, pos)
        return word_id is not None and self._snapshot.is_headword(word_id)

    def _match_word(self, spelling: str, pos: str, *, is_accepted: bool = False) -> list[int]:
        """Return the ids of the best matches for `spelling`, preferring headwords.

        The exact lemma ranks first, then the lemma in another case, then an attested form,
        then a form to which the parser gave `spelling` as its lemma.
        """
        snapshot, word_ids = self._snapshot, self._find_by_spelling(spelling, pos)
        exact_ids = [i for i in word_ids if snapshot.get_lemma(i) == spelling]
        folded_ids = [i for i in word_ids if snapshot.get_lemma(i).lower() == spelling.lower()]
        # A rare word that was accepted must not be replaced by a word that it is a form of.
        if is_accepted and folded_ids:
            word_ids = folded_ids
        for candidate_ids in (exact_ids, folded_ids, word_ids):
            if headword_ids := list(filter(snapshot.is_headword, candidate_ids)):
                return headword_ids
        relemmatized_ids = (
            [] if is_accepted and word_ids else self._find_by_parser_lemma(spelling, pos)
        )
        headword_ids = list(filter(snapshot.is_headword, relemmatized_ids))
        return headword_ids or exact_ids or folded_ids or word_ids or relemmatized_ids

    def _match_pair(self, word: str, pos: str, neighbor: str, is_accepted: bool) -> list[WordPair]:
        """Return the pairs, in the index's spelling, that a decision on this pair applies to."""
        if self._is_headword(word, pos) and self._is_headword(neighbor, pos):  # nearly every pair
            return [(word, pos, neighbor)]
        spellings, is_headword = (word, neighbor), self._snapshot.is_headword

        def match_sides(side_pos: str) -> list[list[int]]:
            return [self.match_word(text, side_pos, is_accepted=is_accepted) for text in spellings]

        def count_headwords(sides: list[list[int]]) -> int:
            return sum(any(map(is_headword, word_ids)) for word_ids in sides)

        sides = match_sides(pos)
        sides_by_pos = {pos: sides}
        # A wrong acceptance adds a false synonym, so it changes part of speech on more evidence.
        if count_headwords(sides) < (1 if is_accepted else 2):
            for other_pos in HEADWORD_POS:
                if is_accepted and all(sides) and {pos, other_pos} != {"noun", "name"}:
                    continue
                if count_headwords(other_sides := match_sides(other_pos)) == 2:
                    sides_by_pos[other_pos] = other_sides
                    if is_accepted:
                        del sides_by_pos[pos]
                        break
        pairs = []
        for pair_pos, pair_sides in sides_by_pos.items():
            lemmas = [
                [self._snapshot.get_lemma(i) for i in word_ids] or [spelling]
                for word_ids, spelling in zip(pair_sides, spellings, strict=True)
            ]
            pairs += [
                (first, pair_pos, second) for first, second in product(*lemmas) if first != second
            ]
        return (pairs[:1] if is_accepted else pairs) or [(word, pos, neighbor)]

    def _find_by_spelling(self, spelling: str, pos: str) -> list[int]:
        word_ids = self._index.vocabulary.find_word_ids(spelling)
        return [word_id for word_id in word_ids if self._snapshot.get_pos(word_id) == pos]

    def _find_by_parser_lemma(self, spelling: str, pos: str) -> list[int]:
        tokens = spelling.lower().split(" ")
        word_ids: set[int] = set()
        for token_index, token in enumerate(tokens):
            for form in self._find_forms(token):
                phrase = " ".join([*tokens[:token_index], form, *tokens[token_index + 1 :]])
                word_ids.update(self._find_by_spelling(phrase, pos))
        return sorted(word_ids)

    def _find_parser_forms(self, lemma: str) -> set[str]:
        """Return the other forms to which the parser gave the lower-case `lemma`."""
        if ComponentName.TOKEN_INDEX not in self._index.manifest.components:
            return self._forms_by_parser_lemma.get(lemma, set())  # reads every shard
        return self._tokens.get_forms(self._tokens.find_inflected_entries(lemma))

    @cached_property
    def _tokens(self) -> TokenIndex:
        return open_token_index(self._index)

    @cached_property
    def _forms_by_parser_lemma(self) -> dict[str, set[str]]:
        """The shards keep the parser's lemma (datum) after the corpus overrules it (data)."""
        forms_by_lemma = defaultdict(set)
        for shard_path in self._index.tokens.shard_paths if self._index.manifest.file_count else ():
            parse = Shard(shard_path).read_parse()
            for form, lemma in zip(parse.forms, parse.lemmas, strict=True):
                if form != lemma:
                    forms_by_lemma[lemma.lower()].add(form.lower())
        return forms_by_lemma


@lru_cache(maxsize=1)
def get_matcher(index: Index) -> WordMatcher:
    """Return the matcher of `index`, cached because the explorer needs it on every request."""
    return WordMatcher(index)
