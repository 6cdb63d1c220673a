"""The public query API."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from thes.errors import DamagedIndexError, UsageError
from thes.notebook import wrap_rows
from thes.query.lookup import complete_prefix, describe_lookup, find_variants
from thes.query.snapshot import IndexSnapshot
from thes.store.index import DEFAULT_INDEX, Index
lazy from thes.query.abbreviations import list_abbreviations

# Imports dominate the running time of a command, so each query loads only its own module.
lazy from thes.query.comparison import compare_indexes, compare_word_uses
lazy from thes.query.comparison_results import UsageDifference, UsageShift
lazy from thes.query.concordance import (
    HitQuery,
    build_concordance,
    count_by_field,
    read_wider_context,
)
lazy from thes.query.concordance_results import Concordance, ConcordanceLine, FieldFrequency
lazy from thes.query.definitions import find_definitions
lazy from thes.query.evidence import compute_similarity, explain_similarity
lazy from thes.query.examples import find_examples
lazy from thes.query.hierarchy import find_broader_terms, find_narrower_terms
lazy from thes.query.hierarchy_results import HierarchyLink, TermDefinition
lazy from thes.query.inventory import describe_index
lazy from thes.query.neighbors import find_neighbors, find_reciprocal_pairs
lazy from thes.query.results import (
    Branch,
    Difference,
    Evidence,
    Example,
    Info,
    Link,
    Lookup,
    Neighbor,
    Partner,
    ReciprocalPair,
    SenseMember,
    Similarity,
    Term,
    Triple,
    Word,
)
lazy from thes.query.senses import find_senses
lazy from thes.query.sketch import build_sketch, compare_sketches
lazy from thes.query.term_entry import describe_term
lazy from thes.query.term_lookup import describe_word_or_term
lazy from thes.query.term_results import Abbreviation, TermEntry
lazy from thes.query.terms import TermFilter, count_terms, list_terms
lazy from thes.query.tree import build_tree, find_links
lazy from thes.query.triples import format_triples, list_triples

_MAX_TOP = 1 << 40  # a larger `top` means no limit, and could overflow an array index


class Thesaurus:
    """An open index. It is thread-safe, and reopens the index after a rebuild.

    The query methods share these arguments and errors.

    Args:
        word, a, b: A word in any case or inflection.
        pos: A part of speech. If None, the rows of each part of speech are concatenated.
        top: The maximum number of rows per part of speech, or None for no limit.
        measure: The name of a similarity measure. None means `lin`.
        relation: A dependency relation, such as `obj-of`, to restrict the contexts to.

    Raises:
        WordError: The word is absent, below `min_count`, or has another part of speech.
        UsageError: An argument is invalid.
        StoreError: The index is damaged, or has no neighbour table for `measure`.
    """

    def __init__(self, index: Index) -> None:
        self._snapshot = IndexSnapshot(index)

    @classmethod
    def open(cls, index: str | os.PathLike[str] = DEFAULT_INDEX) -> Thesaurus:
        """Open the index in the directory `index`. Raise StoreError if it is missing or invalid."""
        return cls(Index.open(Path(index).expanduser()))

    def __repr__(self) -> str:
        return f"Thesaurus.open({str(self._snapshot.index.folder)!r})"

    @property
    def index(self) -> Index:
        """The current version of the index. The returned object does not follow later rebuilds."""
        return self._refresh_snapshot().index

    def lookup(self, word: str, pos: str | None = None, *, rare: bool = False) -> Lookup:
        """Return the words that `word` resolves to. `rare` includes non-headwords."""
        if rare:
            return self._run_query(describe_word_or_term, word, pos)
        return self._run_query(describe_lookup, word, pos, include_rare=False)

    def variants(self, word: str, pos: str | None = None) -> list[Word]:
        """Return the spellings of `word` that differ by hyphens, spaces or region."""
        return self._run_query(find_variants, word, pos)

    def complete(self, prefix: str, pos: str | None = None, top: int | None = 10) -> list[Word]:
        """Return the headwords that start with `prefix`, ignoring case, most frequent first."""
        return self._run_query(complete_prefix, prefix, pos, top=top)

    def neighbors(
        self,
        word: str,
        pos: str | None = None,
        top: int | None = 20,
        measure: str | None = None,
        *,
        contexts: int = 0,
    ) -> list[Neighbor]:
        """Return the most similar words, best first, each with up to `contexts` shared contexts."""
        return self._run_query(find_neighbors, word, pos, measure, contexts, top=top)

    def rnn(
        self,
        pos: str | None = None,
        top: int | None = None,
        measure: str | None = None,
        *,
        min_frequency: int = 0,
        max_frequency: int | None = None,
    ) -> list[ReciprocalPair]:
        """Return the reciprocal nearest neighbours, each pair once, best first.

        Both words have a frequency from `min_frequency` to `max_frequency`, inclusive.
        """
        return self._run_query(
            find_reciprocal_pairs, pos, measure, min_frequency, max_frequency, top=top
        )

    def similarity(
        self, a: str, b: str, pos: str | None = None, measure: str | None = None
    ) -> list[Similarity]:
        """Return the score of the headwords `a` and `b` in each part of speech that they share."""
        return self._run_query(compute_similarity, a, b, pos, measure)

    def explain(
        self,
        a: str,
        b: str,
        pos: str | None = None,
        top: int | None = None,
        measure: str | None = None,
        *,
        sort: str | None = None,
    ) -> list[Evidence]:
        """Return the shared contexts, then the sources, adjustments and antonymy evidence.

        `sort` is `share`, or `attested` (the default under `hybrid`) to put last the contexts that
        either word has fewer than three times.
        """
        return self._run_query(explain_similarity, a, b, pos, measure, sort, top=top)

    def sketch(
        self,
        word: str,
        pos: str | None = None,
        top: int | None = 8,
        measure: str | None = None,
        *,
        relation: str | None = None,
        sort: str = "typical",
    ) -> list[Partner]:
        """Return the `top` collocates per relation, by `sort`: `typical`, `score` or `count`."""
        return self._run_query(build_sketch, word, pos, measure, relation, sort, top=top)

    def diff(
        self,
        a: str,
        b: str,
        pos: str | None = None,
        top: int | None = 5,
        measure: str | None = None,
        *,
        relation: str | None = None,
    ) -> list[Difference]:
        """Return, per relation, the `top` contexts typical of `a`, of both words, and of `b`."""
        return self._run_query(compare_sketches, a, b, pos, measure, relation, top=top)

    def examples(
        self,
        word: str,
        pos: str | None = None,
        top: int | None = 10,
        *,
        relation: str | None = None,
        other: str | None = None,
        other_pos: str | None = None,
    ) -> list[Example]:
        """Return distinct sentences that contain `word`, drawn evenly from the corpus.

        The most readable come first, and a larger `top` only appends rows.

        `other` and `other_pos` restrict the matches to those with that collocate.
        """
        return self._run_query(find_examples, word, pos, relation, other, other_pos, top=top)

    def concordance(
        self,
        query: str,
        pos: str | None = None,
        top: int | None = 20,
        *,
        exact: bool = False,
        relation: str | None = None,
        other: str | None = None,
        other_pos: str | None = None,
        where: str | Iterable[str] = (),
        sort: str | None = None,
        sample: int | None = None,
        seed: int = 0,
        offset: int = 0,
        width: int = 12,
    ) -> Concordance:
        """Return `top` uses of a word, form or phrase from line `offset`, and their total.

        Args:
            exact: Whether to exclude the inflections of the words in `query`.
            other, other_pos: A collocate that the hits must have.
            where: Conditions on the documents' metadata, such as `year>=1990`.
            sort: `left` or `right`, the context to sort by. None keeps the corpus order.
            sample: The number of hits to draw with `seed`, before sorting and paging.
            width: The maximum number of context tokens on each side.
        """
        return self._run_query(
            build_concordance,
            HitQuery(query, pos, exact, relation, other, other_pos, where),
            sort=sort,
            sample=sample,
            seed=seed,
            offset=offset,
            width=width,
            top=top,
        )

    def concordance_by(
        self,
        query: str,
        field: str,
        pos: str | None = None,
        top: int | None = None,
        *,
        exact: bool = False,
        relation: str | None = None,
        other: str | None = None,
        other_pos: str | None = None,
        where: str | Iterable[str] = (),
    ) -> list[FieldFrequency]:
        """Count the hits of `concordance` for each value of `field`, in the order of the values.

        `top` keeps the values with the most hits.
        """
        hit_query = HitQuery(query, pos, exact, relation, other, other_pos, where)
        return self._run_query(count_by_field, hit_query, field, top=top)

    def concordance_context(
        self, position: int, length: int = 1, width: int = 150
    ) -> ConcordanceLine:
        """Return a hit with `width` tokens of its document on each side, a passage per line."""
        return self._run_query(read_wider_context, position, length, width)

    def compare(
        self,
        other: Thesaurus | str | os.PathLike[str],
        pos: str | None = None,
        top: int | None = 50,
        *,
        min_frequency: int = 5,
    ) -> list[UsageShift]:
        """Return the words whose contexts differ most in the index `other`, as one ranking.

        A word must occur `min_frequency` times in each corpus. Names need `pos="name"`.
        """
        return self._run_query(compare_indexes, _open_snapshot(other), pos, min_frequency, top=top)

    def compare_word(
        self,
        other: Thesaurus | str | os.PathLike[str],
        word: str,
        pos: str | None = None,
        top: int | None = 10,
        measure: str | None = None,
    ) -> list[UsageDifference]:
        """Return the `top` neighbours and contexts of this index, of both, and of `other`."""
        other_snapshot = _open_snapshot(other)
        return self._run_query(compare_word_uses, other_snapshot, word, pos, measure, top=top)

    def tree(
        self, word: str, pos: str | None = None, top: int | None = 40, measure: str | None = None
    ) -> list[Branch]:
        """Return Lin's similarity tree of the `top` neighbours, in depth-first order."""
        return self._run_query(build_tree, word, pos, measure, top=top)

    def links(
        self, word: str, pos: str | None = None, top: int | None = 40, measure: str | None = None
    ) -> list[Link]:
        """Return the stored scores between the `top` neighbours, each pair once, best first."""
        return self._run_query(find_links, word, pos, measure, top=top)

    def senses(
        self, word: str, pos: str | None = None, top: int | None = None, measure: str | None = None
    ) -> list[SenseMember]:
        """Return the neighbours grouped by sense, with at most `top` per sense."""
        return self._run_query(find_senses, word, pos, measure, top=top)

    def terms(
        self,
        pos: str | None = None,
        top: int | None = None,
        *,
        sort: str = "termhood",
        min_frequency: int | None = None,
        reference: Thesaurus | str | os.PathLike[str] | None = None,
        search: str | None = None,
        min_words: int = 1,
        max_words: int | None = None,
        offset: int = 0,
    ) -> list[Term]:
        """Return the words and phrases of the corpus's field, best first.

        Args:
            sort: `termhood`, `frequency`, `strength` or `spelling`.
            min_frequency: None means 1, plus 1 per million words of the corpus.
            reference: The index that keyness is measured against. None means the general language.
            search: Text that a term must contain, in any case.
            min_words, max_words: The inclusive range of a term's length.
            offset: The number of rows to skip.
        """
        if reference is not None and not isinstance(reference, Thesaurus):
            reference = Thesaurus.open(reference)
        term_filter = TermFilter(pos, min_frequency, search, min_words, max_words)
        reference_index = None if reference is None else reference.index
        return self._run_query(list_terms, term_filter, sort, reference_index, offset, top=top)

    def count_terms(
        self,
        pos: str | None = None,
        *,
        min_frequency: int | None = None,
        search: str | None = None,
        min_words: int = 1,
        max_words: int | None = None,
    ) -> int:
        """Return the number of rows that `terms` has for these filters."""
        term_filter = TermFilter(pos, min_frequency, search, min_words, max_words)
        return self._run_query(count_terms, term_filter)

    def term(self, text: str) -> TermEntry:
        """Return a term with its variants. It may have any spelling, and need not be a headword."""
        return self._run_query(describe_term, text)

    def abbreviations(self, form: str | None = None, top: int | None = None) -> list[Abbreviation]:
        """Return the defined abbreviations, or those with `form` as the short or the long form."""
        return self._run_query(list_abbreviations, form, top=top)

    def definitions(self, term: str, top: int | None = 5) -> list[TermDefinition]:
        """Return the sentences that define `term`, best first."""
        return self._run_query(find_definitions, term, top=top)

    def broader(
        self, term: str, pos: str | None = None, top: int | None = 10
    ) -> list[HierarchyLink]:
        """Return the terms that `term` is a kind of, best first, with their evidence."""
        return self._run_query(find_broader_terms, term, pos, top=top)

    def narrower(
        self, term: str, pos: str | None = None, top: int | None = 20
    ) -> list[HierarchyLink]:
        """Return the kinds of `term`, best first, with their evidence."""
        return self._run_query(find_narrower_terms, term, pos, top=top)

    def triples(
        self,
        word: str | None = None,
        pos: str | None = None,
        top: int | None = None,
        *,
        relation: str | None = None,
    ) -> list[Triple] | Iterator[Triple]:
        """Return the triples of `word`, most frequent first, or an iterator over all if None."""
        return self._run_query(list_triples, word, pos, relation, top=top)

    def triple_text(
        self,
        field: Callable[[str, str | int], str],
        word: str | None = None,
        pos: str | None = None,
        *,
        relation: str | None = None,
    ) -> Iterator[str]:
        """Yield the rows of `triples` as chunks of text, faster than formatting each row.

        `field(name, value)` must return the text of one field, including any separators.
        """
        return self._run_query(format_triples, field, word, pos, relation)

    def info(self) -> Info:
        """Return the statistics and options of the index, and the inputs that its build skipped."""
        return self._run_query(describe_index)

    def _refresh_snapshot(self) -> IndexSnapshot:
        snapshot = self._snapshot
        if not snapshot.index.is_current():
            snapshot = self._snapshot = IndexSnapshot(Index.open(snapshot.index.folder))
        return snapshot

    def _run_query[Result](self, query: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        top = kwargs.get("top")
        if top is not None and top < 1:
            raise UsageError(f"top must be an integer >= 1 or None, got {top}.")
        if top is not None and top > _MAX_TOP:
            kwargs["top"] = None
        while True:
            snapshot = self._refresh_snapshot()
            try:
                return wrap_rows(query(snapshot, *args, **kwargs))
            except DamagedIndexError, FileNotFoundError:
                if snapshot.index.is_current():  # else retry: a concurrent build deleted a shard
                    raise


def _open_snapshot(index: Thesaurus | str | os.PathLike[str]) -> IndexSnapshot:
    return (index if isinstance(index, Thesaurus) else Thesaurus.open(index))._refresh_snapshot()
