"""The `thes review` command."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    StyledText,
    format_heading,
    format_table,
    get_terminal_width,
    style_text,
    wrap_items,
)
from thes.cli.output import print_note
from thes.errors import ThesError
lazy from thes.cli.term_review import review_candidates
lazy from thes.query.thesaurus import Thesaurus
lazy from thes.review.candidates import Candidate, rank_candidates, resolve_review_measure
lazy from thes.review.decisions import Decisions
lazy from thes.review.session import ReviewSession
lazy from thes.review.term_candidates import iterate_term_candidates

_DECISION_BY_KEY = frozendict(a="accept", r="reject", o="opposite", s=None)
_DECISION_LABELS = frozendict(
    {"accept": "accepted", "reject": "rejected", "opposite": "opposite", None: "skipped"}
)
# The first letter of an action is its key.
_DECISION_ACTIONS = ("accept", "reject", "opposite", "skip")
_SESSION_ACTIONS = ("undo", "quit")
_CONTEXT_COUNT = 6


@click.command("review", epilog="\b\nthes review --pos noun")
@click.argument("word", required=False)
@click.option("--terms", "kind", flag_value="term", help="Review terms instead of pairs.")
@click.option("--broader", "kind", flag_value="broader", help="Review links to broader terms.")
@options.pos
@options.add_measure("hybrid, or else synonym")
@options.decisions
@options.index
def run_review(
    word: str | None,
    kind: str | None,
    pos: str | None,
    measure: str | None,
    decisions: Path | None,
    index_directory: Path,
) -> None:
    """Accept or reject candidate synonyms, terms or broader terms.

    Pairs are shown best first, with their evidence. WORD restricts them to one word. The keys are
    a (accept), r (reject), o (opposite), s (skip), u (undo) and q (quit). Each decision is saved
    immediately to a TSV file, which is stored outside the index and applies to every export.
    """
    thesaurus = Thesaurus.open(index_directory)
    if kind:
        store = Decisions.of(index_directory, decisions)
        candidates = iterate_term_candidates(thesaurus.index, store, kind, word, pos)
        review_candidates(thesaurus, store, candidates, _read_key)
        return
    measure = resolve_review_measure(thesaurus.index, measure, pos)
    ranker = partial(rank_candidates, thesaurus.index, measure=measure, pos=pos, word=word)
    session = ReviewSession(ranker, Decisions.of(index_directory, decisions))
    try:
        with suppress(KeyboardInterrupt, EOFError):
            _run_prompt_loop(session, thesaurus, measure)
    finally:
        _finish_session(session)


def _run_prompt_loop(session: ReviewSession, thesaurus: Thesaurus, measure: str) -> None:
    status = f"Saving to {session.decisions.path}"
    while (pair := session.get_current_candidate()) or (session.answers and sys.stdin.isatty()):
        click.clear()
        lines = _format_candidate(pair, thesaurus, measure) if pair else ["No more pairs."]
        actions = (*_DECISION_ACTIONS, *_SESSION_ACTIONS) if pair else _SESSION_ACTIONS
        prompt = "  ".join(style_text(f"[{name[0]}]", bold=True) + name[1:] for name in actions)
        click.echo("\n".join([*lines, "", style_text(status, dim=True), prompt]))
        key = _read_key("".join(name[0] for name in actions))
        if key == "q":
            return
        try:
            status = _handle_key(key, pair, session)
        except ThesError as error:
            if not sys.stdin.isatty():  # the remaining piped keys would apply to the wrong pairs
                raise
            status = f"NOT SAVED. {error}"
    print_note("No pairs are left to review.")


def _handle_key(key: str, pair: Candidate | None, session: ReviewSession) -> str:
    """Apply the action of `key` and return the status line."""
    if key == "u" or pair is None:
        if not session.answers:
            return "Nothing to undo."
        if session.undo_answer():
            return "Undone."
        return "NOT UNDONE. The pair has changed since, and was left alone."
    decision = _DECISION_BY_KEY[key]
    if other_decision := session.record_answer(decision):
        return (
            f"NOT SAVED. {pair.word}, {pair.neighbor} has been decided elsewhere "
            f"({_DECISION_LABELS[other_decision]}), and was left alone."
        )
    label = _DECISION_LABELS[decision]
    return f"{pair.word}, {pair.neighbor}: {label}. So far {_format_decision_counts(session)}."


def _read_key(allowed_keys: str) -> str:
    while True:
        key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
        if not key:
            raise EOFError
        if len(key) == 1 and key in allowed_keys:  # ignore escape sequences and pasted text
            return key


def _format_candidate(pair: Candidate, thesaurus: Thesaurus, measure: str) -> Iterator[str]:
    yield format_heading(
        f"{pair.word} and {pair.neighbor} ({pair.pos})",
        f"score {pair.score:.3f}",
        f"confidence {pair.confidence:.0%}",
    )
    try:
        evidence = thesaurus.explain(pair.word, pair.neighbor, pair.pos, _CONTEXT_COUNT, measure)
        contexts = [row for row in evidence if row.kind == "context"]
        for row in evidence:
            if row.kind == "opposite":
                yield style_text(f"Likely opposites: {row.note}", color="red")
        yield ""
        yield from format_table(
            ["shared context", "", f">{pair.word}", f">{pair.neighbor}"],
            ([row.relation, row.other, row.count, row.neighbor_count] for row in contexts),
        )
        for row in contexts[:1]:
            for word in (pair.word, pair.neighbor):
                for example in thesaurus.examples(
                    word, pair.pos, 1, relation=row.relation, other=row.other
                ):
                    yield ""
                    yield from _format_excerpt(example.sentence, example.spans)
    except ThesError as error:  # a concurrent rebuild may have removed one of the words
        yield style_text(str(error), dim=True)


def _format_excerpt(sentence: str, spans: tuple[tuple[int, int], ...]) -> list[StyledText]:
    """Return the tokens within one terminal width of the first span, with `spans` in bold."""
    tokens, offset = [], 0
    for token in sentence.split(" "):
        is_highlighted = any(start < offset + len(token) and offset < stop for start, stop in spans)
        if not spans or abs(offset - spans[0][0]) <= get_terminal_width():
            tokens.append(style_text(token, bold=is_highlighted))
        elif not tokens or tokens[-1] != "...":
            tokens.append(StyledText("..."))
        offset += len(token) + 1
    return wrap_items(tokens)


def _format_decision_counts(session: ReviewSession) -> str:
    counts = Counter(decision for _, decision in session.answers)
    return ", ".join(
        f"{counts[decision]:,} {label}"
        for decision, label in _DECISION_LABELS.items()
        if counts[decision]
    )


def _finish_session(session: ReviewSession) -> None:
    if not session.answers:
        return
    if lost_decisions := session.find_lost_decisions():
        print_note(f"Something else has removed these decisions from {session.decisions.path}:")
        for pair, decision in lost_decisions:
            print_note(f"  {pair.word}, {pair.neighbor} ({pair.pos}): {decision}")
        if not sys.stdin.isatty() or click.confirm("Restore them?", default=True, err=True):
            for pair, decision in lost_decisions:
                session.decisions.decide(pair.word, pair.pos, pair.neighbor, decision)
            print_note("Restored.")
    summary = f"{_format_decision_counts(session)}."
    if any(decision for _, decision in session.answers):
        summary += f" Saved in {session.decisions.path}"
    print_note(summary)
