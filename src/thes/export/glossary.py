"""The entries of a glossary: the best terms and the accepted ones, with their evidence."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from pathlib import PurePath
from typing import NamedTuple

from thes.export.selection import Selection
from thes.query.definitions import rank_definitions
from thes.query.errors import WordError
from thes.query.examples import find_examples
from thes.query.hierarchy import Hierarchy
from thes.query.snapshot import IndexSnapshot
from thes.query.term_entry import describe_term, find_long_forms, find_spellings
from thes.query.term_graph import TermGraph
from thes.query.term_matching import list_word_sequences
from thes.query.terms import TermFilter, rank_term_texts
from thes.review.decisions import ACCEPT, BROADER, REJECT, TERM
from thes.review.term_decisions import TermDecisions


class Quotation(NamedTuple):
    sentence: str = ""
    source: str = ""  # the file name without its directories, which may be private


class GlossaryEntry(NamedTuple):
    term: str
    pos: str
    is_accepted: bool
    broader_terms: tuple[str, ...]  # accepted
    synonyms: tuple[str, ...] = ()  # accepted
    suggested_broader_term: str = ""  # unreviewed; empty if there is an accepted one
    variants: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    long_forms: tuple[str, ...] = ()
    definition: Quotation = Quotation()
    example: Quotation = Quotation()
    frequency: int = 0
    corpus_spelling: str = ""  # empty if the corpus lacks the term


def build_glossary(selection: Selection) -> list[GlossaryEntry]:
    """Return the entries by descending termhood, followed by the other accepted terms."""
    builder = _GlossaryBuilder(selection)
    entries = list(map(builder.add_evidence, builder.iterate_entries()))
    selection.word_count = len(entries)
    return entries


def count_glossary_entries(selection: Selection) -> int:
    return len(list(_GlossaryBuilder(selection).iterate_entries()))


class _GlossaryBuilder:
    def __init__(self, selection: Selection) -> None:
        self._filters, self._snapshot = selection.filters, IndexSnapshot(selection.index)
        self._graph = TermGraph(self._snapshot)
        self._hierarchy = Hierarchy(self._graph)
        self._decisions = TermDecisions(selection.term_decisions, self._graph)
        self._accepted_pairs = [entry for entry in selection.decisions if entry.decision == ACCEPT]

    @cached_property
    def _synonym_index(self) -> dict[Hashable, list[tuple[int, str, str]]]:
        """Map each of a word's `_list_search_keys` to its pairs: position, word and synonym."""
        index, list_keys = defaultdict(list), cache(self._list_search_keys)
        for position, pair in enumerate(self._accepted_pairs):
            for word, synonym in (pair.word, pair.neighbor), (pair.neighbor, pair.word):
                for key in list_keys(word):
                    index[key].append((position, word, synonym))
        return index

    def _list_search_keys(self, text: str) -> list[Hashable]:
        """Spellings of one term share one of these, which are much cheaper than `get_key`."""
        return [text.casefold(), *list_word_sequences(self._snapshot, text)]

    def _list_synonyms(self, text: str) -> tuple[str, ...]:
        get_key, index = self._decisions.get_key, self._synonym_index
        rows = sorted({row for key in self._list_search_keys(text) for row in index.get(key, ())})
        synonyms = (synonym for _, word, synonym in rows if get_key(word) == get_key(text))
        return tuple(dict.fromkeys(synonyms))

    def iterate_entries(self) -> Iterator[GlossaryEntry]:
        filters, decisions = self._filters, self._decisions
        seen_keys: set[str] = set()
        pending_terms = dict(decisions.accepted_terms)
        term_filter = TermFilter(filters.pos, filters.min_frequency or None)
        texts = rank_term_texts(self._snapshot, term_filter, "termhood")
        count = 0
        for text in () if filters.accepted_only else texts:
            if count == filters.top:
                break
            if decisions.get_key(text) in seen_keys or decisions.get_decision(TERM, text) == REJECT:
                continue
            entry = self._make_entry(text, "noun")
            if filters.max_frequency is None or entry.frequency <= filters.max_frequency:
                forms = (text, *entry.variants, *entry.abbreviations, *entry.long_forms)
                seen_keys.update(map(decisions.get_key, forms))
                count += 1
                pending_terms.pop(decisions.get_key(text), None)
                yield entry
        for accepted in pending_terms.values():
            entry = self._make_entry(accepted.word, accepted.pos)
            if filters.pos in (None, entry.pos):
                yield entry

    def _make_entry(self, text: str, default_pos: str) -> GlossaryEntry:
        decisions = self._decisions
        entry = GlossaryEntry(
            term=text,
            pos=default_pos,
            is_accepted=decisions.get_decision(TERM, text) == ACCEPT,
            broader_terms=tuple(decisions.list_broader_terms(text)),
        )
        # An accepted term need not occur in the corpus.
        if not (match := find_spellings(self._snapshot, text)):
            return entry
        term, spellings = match
        return entry._replace(
            pos=term.pos,
            variants=tuple(spellings),  # `add_evidence` adds the inflections, which take a search
            abbreviations=term.abbreviations,
            long_forms=find_long_forms(self._snapshot, term)[:1],
            frequency=term.frequency,
            corpus_spelling=term.word,
        )

    def add_evidence(self, entry: GlossaryEntry) -> GlossaryEntry:
        """Return `entry` with the fields that a count of the entries does not need."""
        text, decisions = entry.term, self._decisions
        entry = entry._replace(synonyms=self._list_synonyms(text))
        if not entry.corpus_spelling:
            return entry
        forms = (variant.form for variant in describe_term(self._snapshot, text).variants)
        entry = entry._replace(
            variants=tuple(form for form in forms if form.lower() != text.lower()),
            example=self._find_example(entry.corpus_spelling),
        )
        if not (node := self._graph.find_term(text)):
            return entry
        for row in rank_definitions(self._graph, node, 1):
            entry = entry._replace(definition=Quotation(row.sentence, PurePath(row.source).name))
        if entry.broader_terms or self._filters.accepted_only:
            return entry
        suggestions = (
            link.broader.text
            for link in self._hierarchy.rank_broader(node)
            if decisions.get_decision(BROADER, text, link.broader.text) != REJECT
            and decisions.get_decision(TERM, link.broader.text) != REJECT
        )
        return entry._replace(suggested_broader_term=next(suggestions, ""))

    def _find_example(self, text: str) -> Quotation:
        try:
            rows = find_examples(self._snapshot, text, None, None, None, None, top=1)
        except WordError:
            return Quotation()
        quotations = (
            Quotation(row.sentence, f"{PurePath(row.source).name}, {row.unit} {row.place}")
            for row in rows
        )
        return next(quotations, Quotation())
