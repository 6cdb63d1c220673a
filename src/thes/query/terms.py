"""The ranked list of terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, takewhile

import numpy as np

from thes.arrays import concatenate_records, count_by_key
from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import POS
from thes.query.abbreviations import find_short_forms, list_abbreviations
from thes.query.lookup import get_pos_codes
from thes.query.results import Term
from thes.query.snapshot import IndexSnapshot
from thes.store.abbreviations import get_long_form_key
from thes.store.index import Index
from thes.store.schema import ComponentName
from thes.store.terms import MAX_TERM_WORDS, TermTable, get_entries
from thes.terminology.ranking import Reference, TermScorer
lazy from thes.languages import get_language_pack
lazy from thes.query.phrase_search import find_phrase
lazy from thes.query.term_matching import find_term_candidates

SORT_KEYS = ("termhood", "frequency", "strength", "spelling")
_READ_BATCH_SIZE = 1 << 18
_TEXT_BATCH_SIZE = 1 << 12


@dataclass(frozen=True)
class TermFilter:
    """The conditions on listed terms; see `Thesaurus.terms`."""

    pos: str | None = None
    min_frequency: int | None = None
    search: str | None = None
    min_words: int = 1
    max_words: int | None = None

    def matches_text(self, text: str) -> bool:
        return not self.search or normalize_text(self.search).casefold() in text.casefold()

    def matches_term(self, term: Term) -> bool:
        word_count = term.word.count(" ") + 1
        return (
            POS.index(term.pos) in get_pos_codes(self.pos)
            and term.frequency >= (self.min_frequency or 0)
            and self.min_words <= word_count <= (self.max_words or word_count)
            and self.matches_text(term.word)
        )


def has_term_table(snapshot: IndexSnapshot) -> bool:
    return ComponentName.TERMS in snapshot.index.manifest.components


def list_terms(
    snapshot: IndexSnapshot,
    term_filter: TermFilter,
    sort: str = "termhood",
    reference: Index | None = None,
    offset: int = 0,
    *,
    top: int | None,
) -> list[Term]:
    if sort not in SORT_KEYS:
        raise UsageError(f"Unknown sort {sort!r}. Use {', '.join(SORT_KEYS)}.")
    if offset < 0:
        raise UsageError(f"offset must be an integer >= 0, got {offset}.")
    page = slice(offset, None if top is None else offset + top)
    if not has_term_table(snapshot) and reference is None:
        rows = list_headword_terms(snapshot, term_filter)
        if sort == "frequency":
            rows.sort(key=lambda row: -row.frequency)
        elif sort == "spelling":
            rows.sort(key=lambda row: row.word.casefold())
        return rows[page]
    candidates, order, scorer = _rank_candidates(snapshot, term_filter, sort, reference)
    rows = make_terms(snapshot, candidates.take(order[page]), scorer)
    if top is None or len(rows) < top:
        rows += _list_long_form_terms(snapshot, term_filter)[max(offset - len(order), 0) :]
    return rows[:top]


def rank_term_texts(snapshot: IndexSnapshot, term_filter: TermFilter, sort: str) -> Iterator[str]:
    """Yield the `word` of each row of `list_terms`. The index must have a term table."""
    candidates, order, _ = _rank_candidates(snapshot, term_filter, sort, None)
    for start in range(0, len(order), _TEXT_BATCH_SIZE):
        batch = candidates.take(order[start : start + _TEXT_BATCH_SIZE])
        yield from snapshot.index.term_table.get_texts(batch)


def _rank_candidates(
    snapshot: IndexSnapshot, term_filter: TermFilter, sort: str, reference: Index | None
) -> tuple[np.ndarray, np.ndarray, TermScorer]:
    """Return the candidates that pass `term_filter`, their order by `sort`, and their scorer."""
    table = snapshot.index.term_table
    candidates, termhood = _select_candidates(table, term_filter)
    baseline = None if reference is None else _read_reference(snapshot, candidates, reference)
    scorer = TermScorer(table.words, baseline)
    if termhood is None or reference is not None:
        termhood = scorer.compute_termhood(candidates)
    order = np.argsort(-termhood, kind="stable")
    if sort == "spelling":
        texts = list(map(str.casefold, table.get_texts(candidates)))
        order = np.array(sorted(order.tolist(), key=texts.__getitem__), np.int64)
    elif sort != "termhood":
        values = candidates["count"] if sort == "frequency" else scorer.compute_strength(candidates)
        order = order[np.argsort(-values[order].astype(float), kind="stable")]
    return candidates, order, scorer


def count_terms(snapshot: IndexSnapshot, term_filter: TermFilter) -> int:
    if not has_term_table(snapshot):
        return len(list_headword_terms(snapshot, term_filter))
    candidates, _ = _select_candidates(snapshot.index.term_table, term_filter)
    return len(candidates) + len(_list_long_form_terms(snapshot, term_filter))


@lru_cache(maxsize=1)  # every page of a listing, and its count, has the same filter
def _list_long_form_terms(snapshot: IndexSnapshot, term_filter: TermFilter) -> list[Term]:
    """Return the long forms that match no term pattern, such as those that contain "and"."""
    index = snapshot.index
    row_count = index.abbreviations.count_frequent_rows(index.term_table.min_frequency)
    long_forms = {
        get_long_form_key(row.long_form): row.long_form
        for row in reversed(list_abbreviations(snapshot, None, top=row_count))
        if term_filter.matches_text(row.long_form)
    }
    terms = (
        make_long_form_term(snapshot, text)
        for text in reversed(long_forms.values())
        if not len(find_term_candidates(snapshot, text))
    )
    rows = [term for term in terms if term and term_filter.matches_term(term)]
    return sorted(rows, key=lambda term: -term.frequency)


def make_long_form_term(snapshot: IndexSnapshot, text: str) -> Term | None:
    """Return an unscored term for `text`, or None if it is not the long form of an abbreviation."""
    [short_forms] = find_short_forms(snapshot, [text])
    if not short_forms:
        return None
    word = list_abbreviations(snapshot, text, top=1)[0].long_form
    positions, words = find_phrase(snapshot.index, word).starts, word.split()
    language = get_language_pack(snapshot.index.manifest.lang)
    # The head precedes the first preposition, if the language puts it last.
    preposition_words = language.abbreviation_function_words - language.conjunctions
    head_phrase = words[:1] + list(takewhile(lambda item: item not in preposition_words, words[1:]))
    return Term(
        word=word,
        pos="name" if words[0].istitle() and words[-1].istitle() else "noun",
        strength=0.0,
        frequency=len(positions),
        head=head_phrase[0 if language.term_head_position == "first" else -1],
        abbreviations=short_forms,
        document_frequency=len(set(snapshot.index.documents.find_documents(positions).tolist())),
        headword=_find_headwords(snapshot, [word])[0],
    )


def make_terms(snapshot: IndexSnapshot, candidates: np.ndarray, scorer: TermScorer) -> list[Term]:
    table = snapshot.index.term_table
    texts = table.get_texts(candidates)
    return [
        Term(*fields)
        for fields in zip(
            texts,
            map(POS.__getitem__, table.words.get_pos(candidates).tolist()),
            scorer.compute_strength(candidates).tolist(),
            candidates["count"].tolist(),
            table.entry_forms.get_strings(table.words.get_heads(candidates)),
            find_short_forms(snapshot, texts),
            scorer.compute_termhood(candidates).tolist(),
            scorer.compute_keyness(candidates).tolist(),
            candidates["document_count"].tolist(),
            _find_headwords(snapshot, texts),
            strict=True,
        )
    ]


def _find_headwords(snapshot: IndexSnapshot, texts: list[str]) -> list[bool]:
    is_headword = np.zeros(len(snapshot.vocabulary), bool)
    is_headword[snapshot.headword_ids] = True
    return [any(map(is_headword.item, snapshot.vocabulary.find_word_ids(text))) for text in texts]


def _select_candidates(
    table: TermTable, term_filter: TermFilter
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the candidates that pass `term_filter`, and their termhood if it is stored."""
    min_frequency = term_filter.min_frequency
    if min_frequency is None or max(min_frequency, 1) >= table.min_frequency:
        keep_mask = _compute_keep_mask(table, table.ranking, term_filter)
        return table.ranking.compress(keep_mask), table.termhood.compress(keep_mask)
    row_ranges = table.candidates.split_into_batches(_READ_BATCH_SIZE)
    batches = (table.candidates.read_rows(*row_range) for row_range in row_ranges)
    selected = [batch.compress(_compute_keep_mask(table, batch, term_filter)) for batch in batches]
    return concatenate_records(selected), None


def _compute_keep_mask(
    table: TermTable, candidates: np.ndarray, term_filter: TermFilter
) -> np.ndarray:
    keep_mask: np.ndarray = candidates["count"] >= (term_filter.min_frequency or 0)
    if term_filter.min_words > 1 or term_filter.max_words is not None:
        lengths = np.count_nonzero(get_entries(candidates), axis=0)
        keep_mask &= lengths >= term_filter.min_words
        keep_mask &= lengths <= (term_filter.max_words or MAX_TERM_WORDS)
    if term_filter.pos is not None:
        keep_mask &= table.words.get_pos(candidates) == get_pos_codes(term_filter.pos)[0]
    if search := normalize_text(term_filter.search or "").casefold():
        texts: Iterator[str]
        if candidates is table.ranking:
            texts = compress(table.ranking_texts, keep_mask.tolist())
        else:
            texts = iter(table.get_texts(candidates.compress(keep_mask)))
        keep_mask[keep_mask] = [search in text.casefold() for text in texts]
    return keep_mask


def _read_reference(snapshot: IndexSnapshot, candidates: np.ndarray, reference: Index) -> Reference:
    """Return the relative frequency in `reference` of each word of `candidates`."""
    lang, reference_lang = snapshot.index.manifest.lang, reference.manifest.lang
    if lang != reference_lang and "und" not in (lang, reference_lang):
        raise UsageError(
            f"The reference at {reference.folder} has the language {reference_lang}, and this "
            f"index has {lang}. Use a reference in the same language."
        )
    table, vocabulary = snapshot.index.term_table, reference.vocabulary
    is_used = np.zeros(len(table.entry_forms), bool)
    is_used[get_entries(candidates)] = True
    entries = np.flatnonzero(is_used)
    # Any spelling of a word may be the one that the reference has.
    entries = np.flatnonzero(
        np.isin(table.words.entry_word_ids, table.words.entry_word_ids[entries])
    )
    indices, reference_ids = vocabulary.match_forms(table.entry_forms.get_strings(entries))
    keys, _ = count_by_key(reference_ids << 32 | table.words.entry_word_ids[entries[indices]])
    reference_ids, word_ids = np.divmod(keys, 1 << 32)
    counts = np.bincount(word_ids, vocabulary.frequency[reference_ids], len(table.words.records))
    corpus_size = max(reference.manifest.word_count, 1)
    return Reference(counts / corpus_size, smoothing=1 / corpus_size)


def list_headword_terms(snapshot: IndexSnapshot, term_filter: TermFilter) -> list[Term]:
    """Return the multi-word headwords by descending strength, for an index with no term table."""
    records = snapshot.vocabulary.terms
    records = records[np.isin(records["word"], snapshot.headword_ids)]
    records = records[np.argsort(-records["strength"], kind="stable")]
    lemmas = snapshot.vocabulary.lemmas
    texts = lemmas.get_strings(records["word"])
    rows = zip(
        texts,
        map(POS.__getitem__, snapshot.vocabulary.pos[records["word"]].tolist()),
        records["strength"].tolist(),
        snapshot.vocabulary.frequency[records["word"]].tolist(),
        lemmas.get_strings(records["head"]),
        find_short_forms(snapshot, texts),
        strict=True,
    )
    return list(filter(term_filter.matches_term, (Term(*row) for row in rows)))
