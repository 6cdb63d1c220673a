"""Build a thesaurus from a text corpus."""

from thes.errors import (
    CorpusError,
    DamagedIndexError,
    ModelError,
    StoreError,
    ThesError,
    UsageError,
    WorkerError,
)

# Lazy, so that a query does not import the build's dependencies.
lazy from thes.evaluation.retrieval import evaluate_retrieval
lazy from thes.evaluation.run import evaluate
lazy from thes.export.exporter import export_thesaurus
lazy from thes.export.search.expansion import expand_query
lazy from thes.pipeline.build import build
lazy from thes.pipeline.rescore import score
lazy from thes.pipeline.subset import subset
lazy from thes.query.errors import AbsentWordError, RareWordError, WordError, WrongPosError
lazy from thes.query.thesaurus import Thesaurus
lazy from thes.review.decisions import Decisions

__all__ = [
    "AbsentWordError",
    "CorpusError",
    "DamagedIndexError",
    "Decisions",
    "ModelError",
    "RareWordError",
    "StoreError",
    "ThesError",
    "Thesaurus",
    "UsageError",
    "WordError",
    "WorkerError",
    "WrongPosError",
    "build",
    "evaluate",
    "evaluate_retrieval",
    "expand_query",
    "export_thesaurus",
    "score",
    "subset",
]
