"""Resolution of query strings to word ids. A lower id means a more frequent word."""

from collections.abc import Iterable
from itertools import islice

from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import HEADWORD_POS, POS, resolve_pos
from thes.query.abbreviations import describe_abbreviations, find_abbreviations
from thes.query.errors import AbsentWordError, RareWordError, WordError, WrongPosError
from thes.query.results import Lookup, Word
from thes.query.snapshot import IndexSnapshot
from thes.query.spelling import (
    find_candidate_ids,
    find_respelled_ids,
    suggest_corrections,
    suggest_spellings,
)
from thes.store.abbreviations import get_long_form_key
from thes.store.schema import ComponentName

_POS_DESCRIPTIONS = frozendict(
    adj="an adjective",
    adv="an adverb",
    pron="a pronoun",
    det="a determiner",
    num="a number",
    other="a function word",
)
_MAX_RELATED_WORDS = 4


def get_pos_codes(pos: str | None) -> range:
    """Return the part-of-speech codes that match `pos`; None matches all."""
    if pos is None:
        return range(len(POS))
    code = POS.index(pos if pos in POS else resolve_pos(pos))
    return range(code, code + 1)


def resolve_word(
    snapshot: IndexSnapshot, query: str, pos: str | None, *, include_rare: bool = False
) -> list[int]:
    """Return the best word id for `query` in each part of speech, or raise WordError.

    A headword takes precedence over a rare word, and then an exact lemma over a case variant or
    an inflection. With `include_rare`, non-headwords are eligible too.
    """
    text = _normalize_query(query)
    candidate_ids = find_candidate_ids(snapshot, text)
    pos_codes = get_pos_codes(pos)
    matching_ids = [word_id for word_id in candidate_ids if snapshot.has_pos(word_id, pos_codes)]
    eligible_ids = list(filter(snapshot.is_headword, matching_ids))
    if include_rare:
        eligible_ids = _add_non_headwords(snapshot, text, matching_ids, eligible_ids)
    elif not eligible_ids:
        variant_ids = _get_variant_ids(snapshot, matching_ids)
        long_form_ids = [
            long_id for word_id in matching_ids for long_id in snapshot.get_long_form_ids(word_id)
        ]
        other_form_ids = variant_ids + long_form_ids
        other_form_ids += _find_other_form_ids(snapshot, text, pos_codes)
        eligible_ids = list(filter(snapshot.is_headword, other_form_ids))[:1]
    if not eligible_ids:
        raise _make_word_error(snapshot, text, pos, candidate_ids, matching_ids)
    return _select_best_matches(snapshot, text, eligible_ids)


def resolve_pair(
    snapshot: IndexSnapshot, a: str, b: str, pos: str | None, *, include_rare: bool = False
) -> list[tuple[int, int]]:
    """Return the word ids of `a` and `b` in each part of speech that both have."""

    def resolve_by_pos(query: str, pos: str | None) -> dict[str, int]:
        word_ids = resolve_word(snapshot, query, pos, include_rare=include_rare)
        return {snapshot.get_pos(word_id): word_id for word_id in word_ids}

    ids_a, ids_b = resolve_by_pos(a, pos), resolve_by_pos(b, pos)
    pairs = [(ids_a[pos_name], ids_b[pos_name]) for pos_name in ids_a if pos_name in ids_b]
    if pairs:
        return [pair for pair in pairs if snapshot.is_headword(pair[0])] or pairs
    for pos_name in ids_a | ids_b:  # "saw" resolves to a noun, but to a verb if paired with "hear"
        try:
            (id_a,), (id_b,) = (resolve_by_pos(query, pos_name).values() for query in (a, b))
        except WordError:
            continue
        return [(id_a, id_b)]
    raise WrongPosError(
        f"Both words must have the same part of speech, but {a!r} is {_format_pos(ids_a)} "
        f"while {b!r} is {_format_pos(ids_b)}.",
        [snapshot.get_word(word_id) for word_id in (*ids_a.values(), *ids_b.values())],
    )


def describe_lookup(
    snapshot: IndexSnapshot, query: str, pos: str | None, *, include_rare: bool
) -> Lookup:
    text = _normalize_query(query)
    word_ids = resolve_word(snapshot, query, pos, include_rare=include_rare)
    alternative_ids = [
        word_id
        for word_id in find_candidate_ids(snapshot, text)
        if word_id not in word_ids and snapshot.has_pos(word_id, get_pos_codes(pos))
    ]
    notes = []
    if not _filter_by_lemma(snapshot, word_ids, text):
        notes.append(f"Reading {text!r} as {_format_words(snapshot, word_ids)}.")
        if exact_ids := _filter_by_lemma(snapshot, alternative_ids, text):
            notes.append(_explain_non_headword(snapshot, exact_ids[0]))
    # Alternatives that are much rarer than the selected words are mostly tagging errors.
    min_frequency = snapshot.get_frequency(min(word_ids)) / 10
    related_ids = [
        word_id
        for word_id in alternative_ids
        if snapshot.is_headword(word_id) and snapshot.get_frequency(word_id) >= min_frequency
    ][:_MAX_RELATED_WORDS]
    if related_ids:
        notes.append(f"See also {_format_words(snapshot, related_ids)}.")
    variant_ids = _get_variant_ids(snapshot, word_ids)
    if shown_ids := variant_ids[:_MAX_RELATED_WORDS]:
        spellings = [
            f"{snapshot.get_lemma(word_id)} (frequency {snapshot.get_frequency(word_id):,})"
            for word_id in shown_ids
        ]
        notes.append(f"Also spelled {_join_items(spellings, 'and')}.")
        related_ids += filter(snapshot.is_headword, shown_ids)
    for word_id in word_ids:
        distinct_pairs: dict[tuple[str, ...], tuple[int, int]] = {}
        for pair in snapshot.get_abbreviation_pairs(word_id):
            distinct_pairs.setdefault(tuple(map(str.lower, map(snapshot.get_lemma, pair))), pair)
        for long_id, short_id in islice(distinct_pairs.values(), _MAX_RELATED_WORDS):
            related_ids.append(short_id if long_id == word_id else long_id)
        notes += describe_abbreviations(snapshot, snapshot.get_lemma(word_id))
    return Lookup(
        query,
        tuple(map(snapshot.get_word, word_ids)),
        tuple(map(snapshot.get_word, dict.fromkeys(related_ids))),
        tuple(dict.fromkeys(notes)),
        tuple(map(snapshot.get_word, variant_ids)),
    )


def find_variants(snapshot: IndexSnapshot, query: str, pos: str | None) -> list[Word]:
    """Return the words in the corpus that spell `query` differently, most frequent first."""
    snapshot.index.get_component(ComponentName.SPELLINGS)  # raises if the index has none
    word_ids = resolve_word(snapshot, query, pos, include_rare=True)
    text = _normalize_query(query).lower()
    respelled_ids = [
        word_id
        for word_id in word_ids
        if word_id not in snapshot.vocabulary.find_word_ids(text)
        and word_id in find_respelled_ids(snapshot, text)
    ]
    variant_ids = {*respelled_ids, *_get_variant_ids(snapshot, word_ids)}
    return list(map(snapshot.get_word, sorted(variant_ids)))


def _get_variant_ids(snapshot: IndexSnapshot, word_ids: list[int]) -> list[int]:
    variant_ids = {other for word_id in word_ids for other in snapshot.get_variant_ids(word_id)}
    return sorted(variant_ids.difference(word_ids))


def complete_prefix(
    snapshot: IndexSnapshot, prefix: str, pos: str | None, *, top: int | None
) -> list[Word]:
    lowercase_prefix, pos_codes = normalize_text(prefix).lower(), get_pos_codes(pos)
    if lowercase_prefix and prefix[-1].isspace():
        lowercase_prefix += " "
    matching_ids = (
        word_id
        for word_id, lemma in snapshot.lowercase_headwords.items()
        if lemma.startswith(lowercase_prefix) and snapshot.has_pos(word_id, pos_codes)
    )
    return [snapshot.get_word(word_id) for word_id in islice(matching_ids, top)]


def _find_other_form_ids(snapshot: IndexSnapshot, text: str, pos_codes: range) -> list[int]:
    """Return the words that are the long form of `text`, or mostly stand for `text`."""
    word_ids: list[int] = []
    for row in find_abbreviations(snapshot, text):
        if get_long_form_key(row.long_form) != get_long_form_key(text):
            word_ids += snapshot.vocabulary.find_word_ids(row.long_form)
        elif find_abbreviations(snapshot, row.short_form)[0] == row:
            short_ids = snapshot.vocabulary.find_word_ids(row.short_form)
            word_ids += _filter_by_lemma(snapshot, short_ids, row.short_form)
    return [word_id for word_id in word_ids if snapshot.has_pos(word_id, pos_codes)]


def _normalize_query(query: str) -> str:
    if text := normalize_text(query):
        return text
    raise UsageError(f"The word must not be empty, got {query!r}.")


def _filter_by_lemma(snapshot: IndexSnapshot, word_ids: list[int], lemma: str) -> list[int]:
    return [word_id for word_id in word_ids if snapshot.get_lemma(word_id) == lemma]


def _add_non_headwords(
    snapshot: IndexSnapshot, text: str, matching_ids: list[int], headword_ids: list[int]
) -> list[int]:
    """Extend `headword_ids` with exact lemma matches and more frequent function words."""
    exact_ids = _filter_by_lemma(snapshot, matching_ids, text)
    if set(exact_ids) & set(headword_ids):  # a headword's rare variants are mostly tagging errors
        exact_ids = []
    function_word_ids = [
        word_id
        for word_id in matching_ids
        if snapshot.get_pos(word_id) not in HEADWORD_POS
        and (not headword_ids or word_id < headword_ids[-1])
    ]
    return sorted({*headword_ids, *exact_ids, *function_word_ids}) or matching_ids


def _select_best_matches(snapshot: IndexSnapshot, text: str, word_ids: list[int]) -> list[int]:
    """Return at most one of `word_ids` per part of speech, preferring the case of `text`."""
    exact_ids = _filter_by_lemma(snapshot, word_ids, text)
    if exact_ids and text == text.lower():
        return exact_ids
    # A capitalised query may be a proper name or a common word, so consider both.
    lowercase_ids = _filter_by_lemma(snapshot, word_ids, text.lower())
    caseless_ids = [
        word_id for word_id in word_ids if snapshot.get_lemma(word_id).lower() == text.lower()
    ]
    non_name_ids = [word_id for word_id in word_ids if snapshot.get_pos(word_id) != "name"]
    if exact_ids:
        common_ids = lowercase_ids or non_name_ids
        best_ids = exact_ids + [word_id for word_id in common_ids if word_id < exact_ids[0]]
    elif caseless_ids:
        best_ids = lowercase_ids or list(dict.fromkeys([word_ids[0], *caseless_ids]))
    else:
        best_ids = non_name_ids if word_ids[0] in non_name_ids else word_ids
    first_id_by_pos = {snapshot.get_pos(word_id): word_id for word_id in reversed(best_ids)}
    return sorted(first_id_by_pos.values(), key=best_ids.index)


def _make_word_error(
    snapshot: IndexSnapshot,
    text: str,
    pos: str | None,
    candidate_ids: list[int],
    matching_ids: list[int],
) -> WordError:
    """Build the error for a failed lookup. `matching_ids` are the candidates that match `pos`."""
    headword_ids = list(filter(snapshot.is_headword, candidate_ids))
    suggestions = list(map(snapshot.get_word, headword_ids))
    if matching_ids:
        word_id = _select_best_matches(snapshot, text, matching_ids)[0]
        if snapshot.get_pos(word_id) == "num":
            message = f"{text!r} is a number. Numbers have no entry; all are counted as <number>."
            return WrongPosError(message, suggestions)
        message = _explain_non_headword(snapshot, word_id)
        if snapshot.get_pos(word_id) not in HEADWORD_POS:
            return WrongPosError(f"{message} `thes sketch` lists its collocates.", suggestions)
        if headword_ids:
            message += f" There is an entry for {_format_words(snapshot, headword_ids)}."
        else:
            suggestions = list(map(snapshot.get_word, suggest_corrections(snapshot, text)))
            message += _format_suggestions(suggestions) + (
                " `thes examples` lists its sentences, and `thes score --min-count N` lowers the"
                " frequency threshold."
            )
        return RareWordError(message, suggestions)
    pos_codes = get_pos_codes(pos)
    if candidate_ids and pos:
        actual = _format_pos(dict.fromkeys(map(snapshot.get_pos, headword_ids or candidate_ids)))
        requested = _format_pos([POS[pos_codes[0]]])
        return WrongPosError(f"{text!r} occurs only as {actual}, not as {requested}.", suggestions)
    suggestions = list(map(snapshot.get_word, suggest_spellings(snapshot, text, pos_codes)))
    if " " in text:  # the vocabulary lacks most of the phrases that do occur
        message = f"The phrase {text!r} has no entry. `thes concordance` lists any lines with it."
    else:
        message = f"{text!r} is not in the corpus."
    return AbsentWordError(message + _format_suggestions(suggestions), suggestions)


def _format_suggestions(suggestions: list[Word]) -> str:
    lemmas = [word.word for word in suggestions]
    return f" Did you mean {_join_items(lemmas, 'or')}?" if lemmas else ""


def _explain_non_headword(snapshot: IndexSnapshot, word_id: int) -> str:
    lemma, pos = snapshot.get_lemma_and_pos(word_id)
    if pos not in HEADWORD_POS:
        return f"{lemma!r} is {_format_pos([pos])}, which can be a context but not a headword."
    return (
        f"{lemma!r} ({pos}) is too rare: its frequency is {snapshot.get_frequency(word_id)} and "
        f"min-count is {snapshot.index.manifest.min_count}."
    )


def _format_words(snapshot: IndexSnapshot, word_ids: Iterable[int]) -> str:
    words = map(snapshot.get_lemma_and_pos, word_ids)
    return _join_items([f"{lemma} ({pos})" for lemma, pos in words], "and")


def _format_pos(pos_names: Iterable[str]) -> str:
    return _join_items([_POS_DESCRIPTIONS.get(pos, f"a {pos}") for pos in pos_names], "or")


def _join_items(items: list[str], conjunction: str) -> str:
    *leading, last = items
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last
