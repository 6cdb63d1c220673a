"""The sentences that define a term, ranked by their pattern and by how well they stand alone."""

import math
import re
from collections import Counter

import numpy as np

from thes.query.hierarchy_results import TermDefinition
from thes.query.snapshot import IndexSnapshot
from thes.query.term_graph import TermGraph, TermNode
from thes.store.schema import HierarchyPattern
from thes.store.tokens import Sentence

_PATTERN_SCORES = frozendict(
    {
        HierarchyPattern.COPULA: 3.0,
        HierarchyPattern.DEFINING: 2.5,
        HierarchyPattern.NAMING: 2.0,
        HierarchyPattern.DEFINITE_COPULA: 2.0,
        HierarchyPattern.APPOSITION: 2.0,
    }
)
_SUBJECT_PATTERNS = (
    HierarchyPattern.COPULA,
    HierarchyPattern.DEFINING,
    HierarchyPattern.DEFINITE_COPULA,
)
_MIN_CANDIDATES = 15  # sentences to read; each may decompress a shard
_MIN_PREFERRED_TOKENS, _MAX_PREFERRED_TOKENS = 10, 35
_SYMBOL_OR_NUMBER = re.compile(r"""[^\w\s,.'’()-]|\d+""")


def find_definitions(
    snapshot: IndexSnapshot, query: str, *, top: int | None
) -> list[TermDefinition]:
    graph = TermGraph(snapshot)
    return rank_definitions(graph, graph.require_term(query), top)


def rank_definitions(graph: TermGraph, node: TermNode, top: int | None) -> list[TermDefinition]:
    matches = graph.select_matches(node)
    heads = graph.table.heads[matches["broader"]].tolist()
    # A definition names the class that the term's other matches also name.
    head_counts = Counter(filter(None, heads))
    candidates = [
        (_PATTERN_SCORES[pattern] + math.log1p(head_counts[head]) / 2, index)
        for index, (pattern, head) in enumerate(
            zip(matches["pattern"].tolist(), heads, strict=True)
        )
        if pattern in _PATTERN_SCORES
    ]
    candidates.sort(key=lambda item: -item[0])
    candidates = candidates[: top and max(2 * top, _MIN_CANDIDATES)]
    candidates.sort(key=lambda item: matches["position"][item[1]])
    matches = matches.take(np.array([index for _, index in candidates], np.intp))
    sentences = graph.snapshot.index.tokens.read_sentences(matches["position"])
    rows = [
        _make_definition(node, match, sentence, score)
        for match, sentence, (score, _) in zip(matches, sentences, candidates, strict=True)
        if not sentence.text.endswith("?")
    ]
    distinct_rows: dict[str, TermDefinition] = {}
    for row in sorted(rows, key=lambda row: -row.score):
        distinct_rows.setdefault(row.sentence, row)
    return list(distinct_rows.values())[:top]


def _make_definition(
    node: TermNode, match: np.void, sentence: Sentence, score: float
) -> TermDefinition:
    pattern, token_count = HierarchyPattern(match["pattern"]), len(sentence.spans)
    offset = int(match["position"]) - sentence.position
    spans = sentence.spans[offset : offset + int(match["length"])]
    if pattern in _SUBJECT_PATTERNS:  # the term is the topic if at most an article precedes it
        score += 1 if offset <= 1 else -min(offset / 8, 1)
    score -= max(_MIN_PREFERRED_TOKENS - token_count, 0) / 5
    score -= max(token_count - _MAX_PREFERRED_TOKENS, 0) / 15
    score -= min(len(_SYMBOL_OR_NUMBER.findall(sentence.text)), 8) / 10
    return TermDefinition(
        node.text,
        sentence.text,
        sentence.source,
        spans[0][0],
        spans[-1][1],
        pattern.name.lower().replace("_", " "),
        score,
    )
