"""The `evaluate_retrieval` function: search quality without and with the exported rules."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import ir_measures
import numpy as np
from scipy.special import stdtrit

from thes.evaluation.bm25 import Bm25Scorer
from thes.evaluation.errors import EvaluationError
from thes.evaluation.judgments import read_judgments, read_queries
from thes.export.search.analysis import Analyzer
from thes.export.search.link_sources import collect_links, make_default_selection
from thes.export.search.links import Link
from thes.export.search.loading import (
    load_decisions,
    make_plain_rules,
    make_weighted_rules,
    validate_rules_name,
)
from thes.export.search.rules import RuleSet
from thes.export.search.term_counts import count_terms, read_words
from thes.export.search.tiers import TierRules, build_tiers
from thes.pipeline.segments import SegmentTable
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decision
from thes.store.index import DEFAULT_INDEX, Index
from thes.store.metadata import ID_FIELD

type StrPath = str | os.PathLike[str]
type Clauses = list[tuple[float, RuleSet]]  # each with its boost
type Grades = dict[str, dict[str, int]]

_NDCG, _RECALL = _MEASURES = ir_measures.nDCG @ 10, ir_measures.R @ 100
_RESULT_COUNT = 100
_CLAUSE_LOADERS = frozendict[str, Callable[[Index, list[Link], list[Decision]], Clauses]](
    weighted=lambda *arguments: [(1, make_weighted_rules(*arguments))],
    plain=lambda *arguments: [(1, make_plain_rules(*arguments))],
    opensearch=lambda *arguments: [
        (tier.boost, tier.rules) for tier in build_tiers(make_weighted_rules(*arguments))
    ],
)


@dataclass(frozen=True)
class RetrievalScore:
    """A metric without and with the rules, for one query or as the mean over all.

    Attributes:
        metric: "nDCG@10" or "R@100".
        baseline, with_rules, gain: The two values and their difference.
        gain_low, gain_high: The 95% confidence interval of a mean gain (paired t), or None.
        query_id, query: Empty for a mean.
    """

    metric: str
    baseline: float
    with_rules: float
    gain: float
    gain_low: float | None = None
    gain_high: float | None = None
    query_id: str = ""
    query: str = ""


@dataclass(frozen=True)
class RetrievalReport:
    """The result of `evaluate_retrieval`.

    Attributes:
        means: nDCG@10 and recall at 100.
        queries: The nDCG@10 of each judged query, by descending gain.
        notes: What was evaluated, and what the inputs lack.
    """

    means: tuple[RetrievalScore, ...]
    queries: tuple[RetrievalScore, ...]
    notes: tuple[str, ...]


def evaluate_retrieval(
    queries: StrPath,
    qrels: StrPath,
    index: StrPath | Thesaurus = DEFAULT_INDEX,
    *,
    rules: str = "weighted",
    decisions: StrPath | None = None,
) -> RetrievalReport:
    """Search the indexed documents with BM25 as Lucene does, without and with the search rules.

    Args:
        queries: A file of BEIR queries, TREC topics, or lines of an id, a tab and a query.
        qrels: A file of BEIR or TREC relevance judgments.
        index: An index directory or an open `Thesaurus`.
        rules: "weighted" (`solr --weighted`), "plain" (`solr`) or "opensearch".
        decisions: The path of the decisions file. By default the index's own.

    Raises:
        EvaluationError: A file is invalid, or its ids match no query or no document.
        UsageError: `rules` is unknown.
    """
    validate_rules_name(rules, _CLAUSE_LOADERS)
    query_texts = read_queries(Path(queries).expanduser())
    all_grades = read_judgments(Path(qrels).expanduser())
    grades = {query_id: all_grades[query_id] for query_id in query_texts if query_id in all_grades}
    if not grades:
        raise EvaluationError(
            f"No query of {queries} has a judgment in {qrels}: their ids are like "
            f"{next(iter(query_texts))!r} and {next(iter(all_grades))!r}. Pass matching files."
        )
    open_index = (index if isinstance(index, Thesaurus) else Thesaurus.open(index)).index
    searcher = _Searcher(open_index)
    notes = [f"{len(grades):,} queries, {len(searcher.document_ids):,} documents, {rules} rules."]
    if missing_count := len(all_grades) - len(grades):
        notes.append(f"Judged queries that {queries} lacks were skipped: {missing_count:,}.")
    notes += _check_document_ids(grades, searcher.document_ids)
    entries = list(load_decisions(open_index, decisions).values())
    links = collect_links(make_default_selection(open_index, entries))
    clauses = _CLAUSE_LOADERS[rules](open_index, links, entries)
    no_rules: Clauses = [(1, TierRules(searcher.analyzer))]
    baseline, with_rules = (
        compute_metrics(grades, {i: searcher.search(query_texts[i], run) for i in grades})
        for run in (no_rules, clauses)
    )
    query_scores = [
        RetrievalScore(str(_NDCG), old, new, new - old, query_id=i, query=query_texts[i])
        for i, old, new in zip(grades, baseline[0].tolist(), with_rules[0].tolist(), strict=True)
    ]
    return RetrievalReport(
        tuple(map(_summarize_metric, map(str, _MEASURES), baseline, with_rules, strict=True)),
        tuple(sorted(query_scores, key=lambda score: -score.gain)),
        tuple(notes),
    )


def compute_metrics(grades: Grades, rankings: dict[str, list[str]]) -> np.ndarray:
    """Return nDCG@10 and recall at 100, with shape (2, query_count), in the order of `grades`."""
    # trec_eval would break ties by document id, so it gets ranks as scores.
    run = {
        query_id: {document_id: -float(rank) for rank, document_id in enumerate(ranking)}
        for query_id, ranking in rankings.items()
        if ranking
    }
    results = ir_measures.iter_calc(_MEASURES, grades, run)
    values = {(result.measure, result.query_id): result.value for result in results}
    return np.array([[values.get((measure, i), 0.0) for i in grades] for measure in _MEASURES])


class _Searcher:
    """Searches all documents, including the duplicates that the index counts once."""

    def __init__(self, index: Index) -> None:
        self.analyzer = Analyzer(index.manifest.lang)
        terms = count_terms(_read_documents(index), self.analyzer)
        segments = SegmentTable(index.catalog.read_files())
        self.document_ids = [dict(row[::-1])[ID_FIELD] for row in segments.iterate_metadata()]
        keys = segments.records["document_key"]
        keys = keys[keys != 0].tolist()
        column_by_key = {key: column for column, key in enumerate(dict.fromkeys(keys))}
        counts = terms.counts[:, [column_by_key[key] for key in keys]]
        self._scorer = Bm25Scorer(terms._replace(counts=counts), self.analyzer)

    def search(self, query: str, clauses: Clauses) -> list[str]:
        """Return the ids of the best documents. Ties are in corpus order."""
        scores = np.sum(
            [boost * self._scorer.score_query(query, r) for boost, r in clauses], axis=0
        )
        matches = np.flatnonzero(scores)
        best = matches[np.argsort(-scores[matches], kind="stable")[:_RESULT_COUNT]]
        return list(dict.fromkeys(self.document_ids[i] for i in best))


def _read_documents(index: Index) -> Iterator[list[str]]:
    documents = index.documents
    for _, group in groupby(read_words(index), lambda item: documents.find_documents([item[0]])[0]):
        yield [word for _, words in group for word in words]


def _check_document_ids(grades: Grades, document_ids: list[str]) -> list[str]:
    relevant_ids = {document_id for judged in grades.values() for document_id in judged}
    missing_ids = relevant_ids.difference(document_ids)
    if missing_ids == relevant_ids:
        raise EvaluationError(
            f"No relevant document is in the index: the judgments have ids like "
            f"{min(relevant_ids)!r}, and the index like {document_ids[0]!r}. "
            "Build it from the collection's records, with an `_id` or `id` field."
        )
    if not missing_ids:
        return []
    count, example = len(missing_ids), min(missing_ids)
    return [f"Relevant documents that the index lacks, such as {example!r}: {count:,}."]


def _summarize_metric(name: str, baseline: np.ndarray, with_rules: np.ndarray) -> RetrievalScore:
    gains = with_rules - baseline
    gain, count = float(gains.mean()), len(gains)
    low = high = None
    if count > 1:
        margin = float(stdtrit(count - 1, 0.975) * gains.std(ddof=1) / count**0.5)
        low, high = gain - margin, gain + margin
    return RetrievalScore(name, float(baseline.mean()), float(with_rules.mean()), gain, low, high)
