"""The abbreviations that the corpus defines."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from thes.normalize import normalize_text
from thes.query.snapshot import IndexSnapshot
from thes.store.abbreviations import get_long_form_key, get_short_form_key
from thes.store.pattern_pairs import ABBREVIATION
from thes.store.schema import ComponentName
lazy from thes.query.term_results import Abbreviation

_MAX_NOTES = 4


def list_abbreviations(
    snapshot: IndexSnapshot, query: str | None, *, top: int | None
) -> list[Abbreviation]:
    """Return all abbreviations, or those with `query` as either form, most often defined first."""
    if query is None:
        if not _has_table(snapshot):
            return _read_word_pairs(snapshot)[:top]
        table = snapshot.index.abbreviations
        return [Abbreviation(*row) for row in table.read_rows(np.arange(len(table))[:top])]
    text = normalize_text(query)
    rows = _read_abbreviations(snapshot, [get_short_form_key(text)], [get_long_form_key(text)])
    if not rows and text.endswith("s"):  # a plural short form in lower case
        rows = _read_abbreviations(snapshot, [get_short_form_key(text[:-1])], [])
    return rows[:top]


def find_short_forms(snapshot: IndexSnapshot, texts: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the short forms of each of `texts`, most often defined first."""
    keys, short_forms = list(map(get_long_form_key, texts)), defaultdict(list)
    for row in _read_abbreviations(snapshot, [], keys):
        short_forms[get_long_form_key(row.long_form)].append(row.short_form)
    return [tuple(short_forms.get(key, ())) for key in keys]


def find_abbreviations(snapshot: IndexSnapshot, text: str) -> list[Abbreviation]:
    """Return the rows with `text` as either form. A short form's case matters: "AS" is not "as"."""
    long_key = get_long_form_key(text)
    return [
        row
        for row in _read_abbreviations(snapshot, [get_short_form_key(text)], [long_key])
        if row.short_form.islower() == text.islower()
        or get_long_form_key(row.long_form) == long_key
    ]


def describe_abbreviations(snapshot: IndexSnapshot, text: str) -> list[str]:
    """Return a note for each of the commonest abbreviations that have `text` as either form."""
    rows = find_abbreviations(snapshot, text)[:_MAX_NOTES]
    return [f"{row.short_form} is short for {row.long_form}." for row in rows]


def _has_table(snapshot: IndexSnapshot) -> bool:
    return ComponentName.ABBREVIATIONS in snapshot.index.manifest.components


def _read_abbreviations(
    snapshot: IndexSnapshot, short_keys: list[str], long_keys: list[str]
) -> list[Abbreviation]:
    """Return the rows that have one of the keys."""
    if _has_table(snapshot):
        table = snapshot.index.abbreviations
        return [
            Abbreviation(*row) for row in table.read_rows(table.find_rows(short_keys, long_keys))
        ]
    short_key_set, long_key_set = set(short_keys), set(long_keys)
    return [
        row
        for row in _read_word_pairs(snapshot, [*short_keys, *long_keys])
        if get_short_form_key(row.short_form) in short_key_set
        or get_long_form_key(row.long_form) in long_key_set
    ]


def _fold_text(text: str) -> str:
    """Remove every character that a short or long form's key can ignore."""
    text = text.casefold()
    for character in "-–.' s":
        text = text.replace(character, "")
    return text


def _read_word_pairs(snapshot: IndexSnapshot, keys: list[str] | None = None) -> list[Abbreviation]:
    """Return the abbreviations of a format-1 index, which stores them as pairs of words.

    `keys` skips most of the rows that have none of them, without computing each row's keys.
    """
    records, lemmas = snapshot.index.pattern_pairs[ABBREVIATION], snapshot.vocabulary.lemmas
    if keys is not None:
        has_key = set(map(_fold_text, keys)).__contains__
        short_mask, long_mask = (
            np.fromiter(map(has_key, lemmas.get_strings(records[field], _fold_text)), bool)
            for field in ("second", "first")
        )
        records = records[short_mask | long_mask]
    counts: dict[tuple[str, str], int] = defaultdict(int)
    for short_form, long_form, count in zip(
        lemmas.get_strings(records["second"]),
        lemmas.get_strings(records["first"]),
        records["count"].tolist(),
        strict=True,
    ):
        counts[short_form, long_form] += count
    ranking = sorted(counts, key=lambda pair: (-counts[pair], pair))
    return [Abbreviation(*pair, counts[pair]) for pair in ranking]
