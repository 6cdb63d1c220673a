"""Decisions as they apply to search rules, which have no part of speech and match stems."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from itertools import product

from thes.export.search.analysis import Analyzer, Stems
from thes.export.search.links import Link, Reason, get_all_forms
from thes.review.decisions import ACCEPT, Decision, Decisions, DecisionsError
from thes.review.matching import get_matcher
from thes.store.index import Index


class RuleDecisions:
    """The accepted links, and the pairs of stems that no unreviewed rule may join."""

    def __init__(self, index: Index, entries: Iterable[Decision], pos: str | None = None) -> None:
        """`entries` are spelled as in `index`. `pos` restricts the accepted links."""
        self._index, self._analyzer = index, Analyzer(index.manifest.lang)
        self._find_stems = _get_stem_finder(index)
        self.accepted_links: list[Link] = []
        self._refused_stems: dict[Stems, set[Stems]] = defaultdict(set)
        for entry in entries:
            if entry.decision != ACCEPT:
                for first, second in self._list_stem_pairs(entry):
                    self._refused_stems[first].add(second)
                    self._refused_stems[second].add(first)
            elif pos in (None, entry.pos):
                self.accepted_links += self._make_links(entry)

    def get_refused_stems(self, stems: Stems) -> set[Stems]:
        return self._refused_stems.get(stems, set())

    def apply_to_links(self, links: Iterable[Link]) -> list[Link]:
        """Return the accepted links, then those of `links` that are not refused."""
        return self.accepted_links + [link for link in links if not self._is_refused(link)]

    def _is_refused(self, link: Link) -> bool:
        analyze_text = self._analyzer.analyze_text
        return bool(self._refused_stems) and any(
            not refused.isdisjoint(map(analyze_text, link.neighbor_forms))
            for form in link.forms
            if (refused := self.get_refused_stems(analyze_text(form)))
        )

    def _list_stem_pairs(self, entry: Decision) -> list[tuple[Stems, Stems]]:
        return list(product(self._find_stems(entry.word), self._find_stems(entry.neighbor)))

    def _make_links(self, entry: Decision) -> list[Link]:
        find_word_id = get_matcher(self._index).find_word_id
        word, pos, neighbor = entry.word, entry.pos, entry.neighbor
        forms, neighbor_forms = (
            get_all_forms(self._index, lemma, find_word_id(lemma, pos))
            for lemma in (word, neighbor)
        )
        return [
            Link(word, pos, neighbor, Reason.ACCEPTED, forms, neighbor_forms),
            Link(neighbor, pos, word, Reason.ACCEPTED, neighbor_forms, forms),
        ]


def select_entries(
    index: Index, entries: Collection[Decision], texts: Iterable[str]
) -> list[Decision]:
    """Return the `entries` with a word that has a form with the same stems as one of `texts`."""
    stems = set(map(Analyzer(index.manifest.lang).analyze_text, texts))
    find_stems = _get_stem_finder(index)
    spellings = {entry.word for entry in entries} | {entry.neighbor for entry in entries}
    spellings = {spelling for spelling in spellings if not stems.isdisjoint(find_stems(spelling))}
    return [entry for entry in entries if entry.word in spellings or entry.neighbor in spellings]


@lru_cache(maxsize=1)
def _get_stem_finder(index: Index) -> Callable[[str], set[Stems]]:
    """Return a cached function, because each query looks up the words of all decisions."""
    vocabulary, analyzer = index.vocabulary, Analyzer(index.manifest.lang)

    @cache
    def find_stems(spelling: str) -> set[Stems]:
        """Return the stems of all forms of the words with this lemma, or else with this form."""
        word_ids = vocabulary.find_word_ids(spelling)
        lemma_ids = [i for i in word_ids if vocabulary.lemmas[i].lower() == spelling.lower()]
        forms = [form for i in lemma_ids or word_ids for form in vocabulary.get_forms(i)]
        return set(map(analyzer.analyze_text, [spelling, *forms]))

    return find_stems


def require_decisions_file(decisions: Decisions) -> None:
    if not decisions.path.exists():
        raise DecisionsError(
            f"The decisions file {decisions.path} does not exist. "
            "Create it with `thes review`, or pass another path to --decisions."
        )
