"""Index statistics."""

import numpy as np

from thes.pos import HEADWORD_POS
from thes.query.results import Field, Info, SkippedFile
from thes.query.snapshot import IndexSnapshot
from thes.store.documents import DocumentTable

_TOP_VALUE_COUNT = 5


def describe_index(snapshot: IndexSnapshot) -> Info:
    index, manifest = snapshot.index, snapshot.index.manifest
    headword_pos = snapshot.vocabulary.pos[snapshot.headword_ids]
    pos_counts = np.bincount(headword_pos, minlength=len(HEADWORD_POS))
    noun_count, verb_count, adjective_count, adverb_count, name_count = pos_counts.tolist()
    return Info(
        index=str(index.folder),
        paths=tuple(manifest.paths),
        lang=manifest.lang,
        parser=manifest.parser,
        files=manifest.file_count,
        documents=manifest.document_count,
        duplicates=manifest.duplicate_count,
        words=manifest.word_count,
        triples=manifest.triple_count,
        distinct_triples=int(index.counts.row_starts[-1]),
        clauses=index.counts.clause_count,
        headwords=len(snapshot.headword_ids),
        nouns=noun_count,
        verbs=verb_count,
        adjectives=adjective_count,
        adverbs=adverb_count,
        names=name_count,
        terms=len(_read_headword_terms(snapshot)),
        min_count=manifest.min_count,
        top=manifest.top,
        measures=tuple(index.measures),
        bytes=index.compute_size(),
        skipped=tuple(SkippedFile(*skipped) for skipped in index.catalog.read_skipped()),
        fields=_describe_fields(index.documents) if index.has_documents else (),
        where=manifest.options.where,
        metadata=manifest.options.metadata,
    )


def _describe_fields(documents: DocumentTable) -> tuple[Field, ...]:
    fields = []
    for name in documents.field_names:
        document_count, value_count, top_values = documents.count_top_values(name, _TOP_VALUE_COUNT)
        fields.append(Field(name, document_count, value_count, tuple(top_values)))
    return tuple(fields)


def _read_headword_terms(snapshot: IndexSnapshot) -> np.ndarray:
    records = snapshot.vocabulary.terms
    return records[np.isin(records["word"], snapshot.headword_ids)]
