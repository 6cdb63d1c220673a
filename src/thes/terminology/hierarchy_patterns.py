"""Patterns that give a term's broader term (Hearst, 1992) or its definition."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import find_indices
from thes.extraction.labels import Role
from thes.extraction.tree import DependencyTree
from thes.languages.hierarchy_cues import CuePhrases
from thes.pos import DET, NOUN
from thes.store.schema import HierarchyPattern
from thes.terminology.noun_phrases import NounPhrases

_MAX_LIST_LENGTH = 12
_MAX_CLAUSE_TOKENS = 24  # from a subject to its predicate

# A pattern, the heads of the narrower terms, and the heads of the broader terms or -1.
type _Matches = tuple[HierarchyPattern, np.ndarray, np.ndarray]


def extract_hierarchy_matches(tree: DependencyTree) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Return the pattern of each match, and arrays of token indices with one row per match."""
    matcher = _PatternMatcher(tree)
    phrases, groups = matcher.phrases, list(matcher.iterate_matches())
    patterns = np.concatenate([np.full(len(group[1]), group[0], np.uint8) for group in groups])
    narrower, broader = (np.concatenate([group[i] for group in groups]) for i in (1, 2))
    is_valid = phrases.is_noun(narrower) & (narrower != broader)
    is_valid &= phrases.is_noun(broader) | (patterns >= HierarchyPattern.DEFINING)
    patterns, narrower, broader = patterns[is_valid], narrower[is_valid], broader[is_valid]
    broader = matcher.skip_transparent_heads(broader)
    words = phrases.list_words(narrower, follow_links=True)
    is_head_first = tree.pack.term_head_position == "first"
    broader_words = phrases.list_words(broader, follow_links=is_head_first)
    arrays = {
        # Each side has its head, then its words.
        "tokens": np.column_stack([narrower, words, broader, broader_words]),
        "spans": np.stack([tree.first_token[words[:, 0]], tree.last_token[words.max(axis=1)]], 1),
    }
    return patterns, {f"hierarchy_{name}": array for name, array in arrays.items()}


class _PatternMatcher:
    def __init__(self, tree: DependencyTree) -> None:
        self.tree, self.cues = tree, tree.pack.hierarchy_cues
        self.phrases = NounPhrases(tree, self.cues.list_forms())
        self._known_tokens = np.flatnonzero(self.phrases.token_codes > 0)
        self._appositions = self._find_nouns(Role.APPOSITION)
        self._list_items = np.concatenate([self._find_nouns(Role.CONJUNCT), self._appositions])
        self._list_heads = tree.head[self._list_items]

    def iterate_matches(self) -> Iterator[_Matches]:
        yield self._match_examples(HierarchyPattern.EXAMPLE, self.cues.example_cues)
        yield self._match_examples(HierarchyPattern.INCLUSION, self.cues.inclusion_cues)
        yield self._match_remainders()
        yield from self._match_copulas()
        yield from self._match_appositions()
        yield from self._match_definitions()

    def skip_transparent_heads(self, heads: np.ndarray) -> np.ndarray:
        """Replace "kind" in "a kind of metal" by "metal", or by -1 if it has no complement."""
        phrases, heads = self.phrases, heads.copy()
        indices = np.flatnonzero(phrases.has_lemma(heads, self.cues.transparent_heads))
        words = phrases.get_adjacent_words(heads[indices], 1)
        is_link = phrases.has_form(words, self.tree.pack.term_links)
        complements = phrases.find_adjacent_heads(np.where(is_link, words, heads[indices]), 1)
        is_attached = (complements >= 0) & (self.tree.head[complements] == heads[indices])
        # A compound such as "cell type" is a broader term itself.
        is_compound = phrases.is_noun(phrases.get_adjacent_words(heads[indices], -1))
        heads[indices] = np.select([is_attached, is_compound], [complements, heads[indices]], -1)
        return heads

    def _find_nouns(self, *roles: Role) -> np.ndarray:
        tokens = np.flatnonzero(self.tree.has_role(*roles))
        return tokens.compress(self.phrases.is_noun(tokens))

    def _find_cues(self, cues: CuePhrases) -> tuple[np.ndarray, np.ndarray]:
        """Return the first and the last token of each occurrence. The longest cue is preferred."""
        phrases, spans = self.phrases, dict[int, int]()
        is_last_form = phrases.has_form(self._known_tokens, [cue[-1] for cue in cues])
        candidates = self._known_tokens.compress(is_last_form)
        for cue in sorted(cues, key=len):
            ends = candidates[candidates >= len(cue) - 1]
            for distance, form in enumerate(reversed(cue)):
                ends = ends[phrases.token_codes[ends - distance] == phrases.form_codes[form]]
            spans |= zip(ends.tolist(), (ends - len(cue) + 1).tolist(), strict=True)
        ends = np.array(sorted(spans), np.intp)
        return np.array([spans[end] for end in ends.tolist()], np.intp), ends

    def _match_examples(self, pattern: HierarchyPattern, cues: CuePhrases) -> _Matches:
        tree, phrases = self.tree, self.phrases
        starts, ends = self._find_cues(cues)
        broader = phrases.find_adjacent_heads(starts, -1)
        narrower = phrases.find_adjacent_heads(ends, 1)
        # In "diseases of the brain such as", the class is the plural.
        is_plural, parents = phrases.is_inflected(broader), tree.head[broader]
        is_complement = (broader >= 0) & (tree.role[broader] == Role.OBLIQUE) & ~is_plural
        is_complement &= phrases.is_noun(parents) & phrases.is_inflected(parents)
        broader = np.where(is_complement, parents, broader)
        is_valid = (narrower >= 0) & (broader >= 0)
        if pattern == HierarchyPattern.INCLUSION:
            is_valid &= is_plural | is_complement
        items, classes = [narrower[is_valid]], [broader[is_valid]]
        for _ in range(_MAX_LIST_LENGTH):
            is_item = np.zeros(tree.token_count, bool)
            is_item[items[-1]] = True
            if not len(successors := self._list_items.compress(is_item.take(self._list_heads))):
                break
            order = np.argsort(items[-1], kind="stable")
            indices = order[items[-1][order].searchsorted(tree.head[successors])]
            items.append(successors)
            classes.append(classes[-1][indices])
        return pattern, np.concatenate(items), np.concatenate(classes)

    def _match_remainders(self) -> _Matches:
        tree, phrases = self.tree, self.phrases
        starts, ends = self._find_cues(self.cues.remainder_cues)
        items = [phrases.find_adjacent_heads(starts, -1)]
        for _ in range(_MAX_LIST_LENGTH):
            is_conjunct = (items[-1] >= 0) & (tree.role[items[-1]] == Role.CONJUNCT)
            items.append(np.where(is_conjunct, tree.head[items[-1]], -1))
        broader = np.tile(phrases.find_adjacent_heads(ends, 1), len(items))
        return HierarchyPattern.REMAINDER, np.concatenate(items), broader

    def _match_copulas(self) -> Iterator[_Matches]:
        tree, phrases, cues = self.tree, self.phrases, self.cues
        # The copula heads the clause, except in Universal Dependencies.
        predicates = self._find_nouns(Role.PREDICATE)
        predicates = predicates[phrases.has_lemma(tree.head[predicates], cues.copulas)]
        ud_predicates = tree.head[tree.has_role(Role.COPULA)]
        is_nominal = phrases.is_noun(ud_predicates) & (tree.preposition[ud_predicates] < 0)
        clauses = np.concatenate([tree.head[predicates], ud_predicates[is_nominal]])
        broader = np.concatenate([predicates, ud_predicates[is_nominal]])
        subjects = self._find_nouns(Role.SUBJECT)
        subjects = subjects[np.argsort(tree.head[subjects], kind="stable")]
        narrower = np.append(subjects, -1)[find_indices(tree.head[subjects], clauses)]
        is_valid = (narrower >= 0) & (narrower < broader) & self._is_generic(narrower)
        is_valid &= broader - narrower <= _MAX_CLAUSE_TOKENS
        narrower, broader = narrower[is_valid], broader[is_valid]

        is_indefinite, is_negated = np.zeros((2, len(broader)), bool)
        for distance in range(1, _MAX_CLAUSE_TOKENS // 3):
            tokens = np.where(broader - distance > narrower, broader - distance, -1)
            is_negated |= phrases.has_form(tokens, cues.negations)
            is_indefinite |= phrases.has_form(tokens, cues.indefinite_articles)
        has_determiner = phrases.has_pos(phrases.get_preceding_words(broader), DET)
        is_indefinite |= phrases.is_inflected(broader) & ~has_determiner
        is_indefinite |= not cues.indefinite_articles
        for pattern, mask in (
            (HierarchyPattern.COPULA, is_indefinite & ~is_negated),
            (HierarchyPattern.DEFINITE_COPULA, ~is_indefinite & ~is_negated),
        ):
            yield pattern, narrower[mask], broader[mask]

    def _is_generic(self, heads: np.ndarray) -> np.ndarray:
        """Return False for a phrase that a determiner, a possessor or a preposition restricts."""
        tree, phrases = self.tree, self.phrases
        preceding = phrases.get_preceding_words(heads)
        following = phrases.get_adjacent_words(phrases.find_edges(heads, 1, follow_links=True), 1)
        is_restricted = phrases.has_form(preceding, self.cues.specific_determiners)
        is_restricted |= (preceding >= 0) & (tree.role[preceding] == Role.GENITIVE)
        is_restricted |= (following >= 0) & (tree.role[following] == Role.PREPOSITION)
        return np.asarray(~is_restricted)

    def _match_appositions(self) -> Iterator[_Matches]:
        phrases, appositions = self.phrases, self._appositions
        heads, preceding = self.tree.head[appositions], phrases.get_preceding_words(appositions)
        is_description = phrases.has_form(preceding, self.cues.indefinite_articles)
        yield HierarchyPattern.APPOSITION, heads[is_description], appositions[is_description]
        is_close = (preceding == heads) & phrases.has_pos(heads, NOUN)
        yield HierarchyPattern.CLOSE_APPOSITION, appositions[is_close], heads[is_close]

    def _match_definitions(self) -> Iterator[_Matches]:
        phrases = self.phrases
        starts, ends = self._find_cues(self.cues.defining_cues)
        terms = phrases.find_adjacent_heads(starts, -1)
        is_term = self._is_generic(terms) & (self.tree.role[terms] != Role.OBLIQUE)
        classes = phrases.find_adjacent_heads(ends, 1)
        yield HierarchyPattern.DEFINING, terms[is_term], classes[is_term]

        starts, ends = self._find_cues(self.cues.naming_cues)
        classes = phrases.find_adjacent_heads(starts, -1)
        # Any other noun before the cue is more often a synonym than a class.
        articles = phrases.get_preceding_words(classes)
        is_class = phrases.has_form(articles, self.cues.indefinite_articles)
        is_class |= phrases.is_inflected(classes)
        terms = phrases.find_adjacent_heads(ends, 1)
        yield HierarchyPattern.NAMING, terms, np.where(is_class, classes, -1)
