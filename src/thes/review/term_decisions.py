"""The decisions on terms and broader links, matched to any spelling or inflection of a term."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from thes.review.decision_table import ACCEPT, BROADER, REJECT, TERM, Decision
lazy from thes.query.term_graph import TermGraph
lazy from thes.query.term_matching import find_term_candidates


class TermDecisions:
    """Attributes:
    accepted_terms: By `get_key`, in file order.
    """

    def __init__(self, entries: Iterable[Decision], graph: TermGraph | None) -> None:
        """The later of two `entries` counts. Without `graph`, spellings may differ only in case."""
        self._graph, self.get_key = graph, cache(self._compute_key)
        self._entries = {
            (entry.kind, self.get_key(entry.word), self.get_key(entry.neighbor)): entry
            for entry in entries
        }
        self.accepted_terms = {
            key: entry
            for (kind, key, _), entry in self._entries.items()
            if kind == TERM and entry.decision == ACCEPT
        }
        self._broader_terms = defaultdict(list)
        for entry in self.list_accepted_links():
            self._broader_terms[self.get_key(entry.word)].append(entry.neighbor)

    def get_decision(self, kind: str, word: str, neighbor: str = "") -> str | None:
        entry = self._entries.get((kind, self.get_key(word), self.get_key(neighbor)))
        return entry.decision if entry else None

    def list_accepted_links(self) -> list[Decision]:
        """Return the accepted broader links, except those of a rejected term."""
        return [
            entry
            for entry in self._entries.values()
            if (entry.kind, entry.decision) == (BROADER, ACCEPT)
            and self.get_decision(TERM, entry.word) != REJECT
            and self.get_decision(TERM, entry.neighbor) != REJECT
        ]

    def list_broader_terms(self, word: str) -> list[str]:
        return self._broader_terms.get(self.get_key(word), [])

    def _compute_key(self, text: str) -> str:
        """Return the commonest spelling of the term `text`, case-folded."""
        if self._graph and text:
            candidates = find_term_candidates(self._graph.snapshot, text)
            if len(candidates):
                [text] = self._graph.terms.get_texts(candidates[[candidates["count"].argmax()]])
        return text.casefold()
