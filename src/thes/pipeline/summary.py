"""The result of `build` and `score`."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thes.notebook import HtmlRecord
from thes.pos import HEADWORD_POS
from thes.store.catalog import Skipped
from thes.store.index import Index
from thes.store.manifest import Manifest

# In a smaller corpus, few words have enough contexts for a reliable comparison.
SMALL_CORPUS_WORDS = 1_000_000


@dataclass(frozen=True)
class Summary(HtmlRecord):
    """The totals of an index after `build` or `score`."""

    index: Path
    changed: bool  # False if the index was up to date
    files: int
    documents: int
    duplicates: int
    words: int
    parsed_words: int  # the number of `words` parsed in this run
    triples: int
    headwords: dict[str, int]  # by part of speech
    terms: int  # the number of headwords that are multi-word terms
    min_count: int
    measures: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    small: bool  # True if `words` is below SMALL_CORPUS_WORDS
    seconds: float
    removed: tuple[str, ...] = ()  # files and archive members whose text was removed
    coverage: float | None = None  # the share of content words that are in at least one triple


def summarize_index(
    index: Index,
    display_path: Path,
    previous_manifest: Manifest | None,
    start_time: float,
    *,
    parsed_word_count: int = 0,
    removed_sources: Iterable[str] = (),
) -> Summary:
    manifest, vocabulary = index.manifest, index.vocabulary
    frequent_word_count = vocabulary.count_frequent_words(manifest.min_count)
    pos_counts = np.bincount(vocabulary.pos[:frequent_word_count], minlength=len(HEADWORD_POS))
    return Summary(
        index=display_path,
        changed=manifest != previous_manifest or parsed_word_count > 0,
        files=manifest.file_count,
        documents=manifest.document_count,
        duplicates=manifest.duplicate_count,
        words=manifest.word_count,
        parsed_words=min(parsed_word_count, manifest.word_count),
        triples=manifest.triple_count,
        headwords=dict(zip(HEADWORD_POS, pos_counts.tolist(), strict=False)),
        terms=int(np.count_nonzero(vocabulary.terms["word"] < frequent_word_count)),
        min_count=manifest.min_count,
        measures=tuple(index.measures),
        skipped=tuple(index.catalog.read_skipped()),
        small=manifest.word_count < SMALL_CORPUS_WORDS,
        seconds=time.monotonic() - start_time,
        coverage=index.counts.coverage,
        removed=tuple(removed_sources),
    )
