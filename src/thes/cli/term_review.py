"""The prompts of `thes review --terms` and `thes review --broader`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import click

from thes.cli.formatting import format_heading, format_word, style_text, wrap_items
from thes.cli.output import print_note
from thes.query.errors import WordError
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import ACCEPT, REJECT, TERM, DecisionChange, Decisions

_DECISION_BY_KEY = frozendict(a=ACCEPT, r=REJECT, s=None)
_PROMPT = "[a]ccept  [r]eject  [s]kip  [u]ndo  [q]uit"


def review_candidates(
    thesaurus: Thesaurus,
    decisions: Decisions,
    candidates: Iterator[DecisionChange],
    read_key: Callable[[str], str],
) -> None:
    answers: list[DecisionChange] = []
    undone: list[DecisionChange] = []
    status = f"Saving to {decisions.path}"
    with suppress(KeyboardInterrupt, EOFError):
        while candidate := undone.pop() if undone else next(candidates, None):
            click.clear()
            lines = _format_candidate(thesaurus, candidate)
            click.echo("\n".join([*lines, "", style_text(status, dim=True), _PROMPT]))
            if (key := read_key("arsuq")) == "q":
                break
            change = replace(candidate, decision=_DECISION_BY_KEY.get(key))
            if key == "u":
                undone.append(candidate)
                if not answers:
                    status = "Nothing to undo."
                    continue
                change = answers.pop().invert()
                undone.append(replace(change, previous=None))
            if change.decision != change.previous and decisions.apply_changes([change]).conflicts:
                status = f"NOT SAVED. {change.word} has been decided elsewhere, and was left alone."
            elif key == "u":
                status = "Undone."
            else:
                answers.append(change)
                status = f"{change.word}: {change.decision or 'skip'}."
        else:
            print_note("No candidates are left to review.")
    if saved := [answer.decision for answer in answers if answer.decision]:
        print_note(
            f"{saved.count(ACCEPT):,} accepted, {saved.count(REJECT):,} rejected. "
            f"Saved in {decisions.path}"
        )


def _format_candidate(thesaurus: Thesaurus, candidate: DecisionChange) -> Iterator[str]:
    word, sentences = candidate.word, []
    if candidate.kind == TERM:
        yield format_heading(format_word(word, candidate.pos))
        sentences += [row.sentence for row in thesaurus.definitions(word, 1)]
    else:
        rows = [
            row for row in thesaurus.broader(word, top=None) if row.neighbor == candidate.neighbor
        ]
        evidence = [f"score {row.score:.2f}: {', '.join(row.evidence)}" for row in rows]
        yield format_heading(f"{word} is a kind of {candidate.neighbor}", *evidence)
        sentences += [row.sentence for row in rows if row.sentence]
    with suppress(WordError):
        sentences += [row.sentence for row in thesaurus.examples(word, top=2)]
    for sentence in list(dict.fromkeys(sentences))[:2]:
        yield ""
        yield from wrap_items([style_text(token) for token in sentence.split(" ")])
