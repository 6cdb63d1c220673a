"""The undecided terms and broader links, best first."""

from collections.abc import Iterator

from thes.query.hierarchy import Hierarchy
from thes.query.snapshot import IndexSnapshot
from thes.query.term_graph import TermGraph
from thes.query.terms import TermFilter, rank_term_texts
from thes.review.decisions import BROADER, REJECT, TERM, DecisionChange, Decisions
from thes.review.term_decisions import TermDecisions
from thes.store.index import Index

_LINKS_PER_TERM = 2


def iterate_term_candidates(
    index: Index, decisions: Decisions, kind: str, word: str | None, pos: str | None
) -> Iterator[DecisionChange]:
    """Yield an empty change for each undecided candidate of `kind`, in order of termhood."""
    graph = TermGraph(IndexSnapshot(index))
    decided, hierarchy = TermDecisions(decisions.read_entries(None), graph), Hierarchy(graph)
    if word:
        nodes = iter([graph.require_term(word)])
    else:
        texts = rank_term_texts(graph.snapshot, TermFilter(pos), "termhood")
        nodes = filter(None, map(graph.find_term, texts))
    for node in nodes:
        decision = decided.get_decision(TERM, node.text)
        if kind == TERM and decision is None:
            yield DecisionChange(node.text, node.pos, "", None, kind=TERM)
        elif kind == BROADER and decision != REJECT:
            for link in hierarchy.rank_broader(node)[: None if word else _LINKS_PER_TERM]:
                if decided.get_decision(BROADER, node.text, link.broader.text) is None:
                    yield DecisionChange(node.text, node.pos, link.broader.text, None, kind=BROADER)
