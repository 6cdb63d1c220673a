"""Messages on stderr that describe how the words of a query were resolved."""

from collections.abc import Sequence

from thes.cli.formatting import format_word
from thes.cli.output import print_note
lazy from thes.query.results import Difference, Evidence, Lookup, Similarity


def print_lookup_notes(lookup: Lookup, rows: Sequence[object], row_description: str) -> None:
    """Print the notes of `lookup`, and a message with `row_description` if `rows` is empty."""
    for note in lookup.notes:
        print_note(note)
    if not rows:
        print_note(f"{lookup.words[0].word!r} has no {row_description}.")


def print_pair_notes(a: str, b: str, rows: Sequence[Difference | Evidence | Similarity]) -> None:
    """Print the words that `a` and `b` resolved to, if they differ from the query strings."""
    for query, field in ((a, "word"), (b, "neighbor")):
        if rows and all(getattr(row, field) != query for row in rows):
            words = dict.fromkeys(format_word(getattr(row, field), row.pos) for row in rows)
            print_note(f"Reading {query!r} as {' and '.join(words)}.")
