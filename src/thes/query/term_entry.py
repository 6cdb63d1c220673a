"""One term with its variants, whether or not it is a headword."""

from collections import Counter
from operator import itemgetter

import numpy as np

from thes.arrays import concatenate_records, count_by_key
from thes.normalize import normalize_text
from thes.query.abbreviations import find_abbreviations
from thes.query.errors import AbsentWordError
from thes.query.phrase_search import (
    Hits,
    PhraseQuery,
    find_first_hits,
    find_phrase,
    merge_hits,
    open_token_index,
)
from thes.query.results import Term
from thes.query.snapshot import IndexSnapshot
from thes.query.term_matching import find_term_candidates
from thes.query.term_results import TermEntry, TermVariant
from thes.query.terms import make_long_form_term, make_terms
from thes.store.token_index import BUCKET_MASK, TokenIndex
from thes.terminology.ranking import TermScorer


def find_term(snapshot: IndexSnapshot, query: str) -> tuple[Term, Hits] | None:
    """Return the term for `query`, and every occurrence of its spellings and inflections."""
    if not (match := find_spellings(snapshot, query)):
        return None
    return match[0], merge_hits([find_phrase(snapshot.index, spelling) for spelling in match[1]])


def find_spellings(snapshot: IndexSnapshot, query: str) -> tuple[Term, list[str]] | None:
    """Return the term for `query` and its spellings, without searching the corpus."""
    text, table = normalize_text(query), snapshot.index.term_table
    candidates = find_term_candidates(snapshot, text)
    if len(candidates):
        [term] = make_terms(snapshot, candidates[:1], TermScorer(table.words))
        candidates = concatenate_records([candidates, find_term_candidates(snapshot, term.word)])
    elif long_form_term := make_long_form_term(snapshot, text):
        term = long_form_term
    else:
        return None
    return term, list(dict.fromkeys([term.word, *table.get_texts(candidates), text]))


def find_long_forms(snapshot: IndexSnapshot, term: Term) -> tuple[str, ...]:
    rows = find_abbreviations(snapshot, term.word)
    return tuple(row.long_form for row in rows if row.short_form not in term.abbreviations)


def describe_term(snapshot: IndexSnapshot, query: str) -> TermEntry:
    if not (match := find_spellings(snapshot, query)):
        raise AbsentWordError(
            f"{query!r} is not a term of the corpus. `thes concordance` finds any phrase."
        )
    term, spellings = match
    queries = [PhraseQuery(snapshot.index, spelling) for spelling in spellings]
    return TermEntry(
        term, _count_variants(snapshot, term, queries), find_long_forms(snapshot, term)
    )


def _group_hits(tokens: TokenIndex, spellings: list[PhraseQuery]) -> tuple[Hits, list[int]]:
    """Group the hits by their lower-case tokens. Return each group's first hit, and its size."""
    id_arrays = [spelling.entry_ids for spelling in spellings if spelling.entry_ids is not None]
    if len(id_arrays) == len(spellings):  # single tokens are counted without locating them
        entry_groups = tokens.group_by_form(count_by_key(np.concatenate(id_arrays))[0])
        groups = [find_first_hits(tokens, entry_ids, 1) for entry_ids in entry_groups]
        groups = sorted(filter(itemgetter(1), groups), key=lambda group: group[0].starts[0])
        return merge_hits([hits for hits, _ in groups]), [count for _, count in groups]
    hits = merge_hits([spelling.find_hits() for spelling in spellings])
    keys = np.zeros(len(hits.starts), np.uint64)
    for offset in range(hits.lengths.max(initial=0)):
        indices = np.flatnonzero(hits.lengths > offset)
        positions = hits.starts[indices] + offset
        buckets = tokens.codes[positions] & BUCKET_MASK
        keys[indices] *= np.uint64(0x9E3779B97F4A7C15)
        for bucket in set(buckets.tolist()):
            form_ids = tokens.read_form_ids(positions[buckets == bucket], bucket)
            keys[indices[buckets == bucket]] += form_ids.astype(np.uint64) + 1
    _, indices, counts = np.unique(keys, return_index=True, return_counts=True)
    return hits.select(indices), counts.tolist()


def _count_variants(
    snapshot: IndexSnapshot, term: Term, spellings: list[PhraseQuery]
) -> tuple[TermVariant, ...]:
    hits, counts = _group_hits(open_token_index(snapshot.index), spellings)
    excerpts = snapshot.index.tokens.read_excerpts(hits.starts, hits.lengths, 0)
    form_counts: Counter[str] = Counter()
    for excerpt, count in zip(excerpts, counts, strict=True):
        form = excerpt.match.lower() if term.word.islower() else excerpt.match
        form_counts[term.word if form.lower() == term.word.lower() else form] += count
    ranking = sorted(form_counts.items(), key=lambda item: (-item[1], item[0]))
    return tuple(TermVariant(*item) for item in ranking)
