"""Any pair of words as the subject of a decision, whether or not it has a score."""

from contextlib import suppress
from dataclasses import dataclass

from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import resolve_pos
from thes.query.errors import WordError
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decision, Decisions, DecisionsError, PairKey, make_pair_key


@dataclass(frozen=True)
class PairDescription:
    word: str
    pos: str
    neighbor: str
    score: float | None = None  # None unless both words are headwords with `pos`
    shared: int = 0
    opposite: bool = False
    note: str | None = None  # why there is no score


def describe_pair(
    thesaurus: Thesaurus,
    decisions: Decisions,
    word: str,
    pos: str,
    neighbor: str,
    measure: str | None = None,
) -> PairDescription:
    """Return the spelling under which a pair is decided, with its score if it has one.

    The words may be inflected, rare, absent or of different parts of speech.

    Raises:
        UsageError: `pos` or `measure` is unknown, or the words are empty or equal.
    """
    word, pos, neighbor = normalize_text(word), resolve_pos(pos), normalize_text(neighbor)
    if word == neighbor:
        raise UsageError(f"A pair needs two different words, got {word!r} twice.")
    decisions_by_pair: dict[PairKey, Decision] = {}
    with suppress(DecisionsError):  # the evidence does not depend on the file
        decisions_by_pair = decisions.load()
    if make_pair_key(word, pos, neighbor) not in decisions_by_pair:
        lemmas = _find_lemma(thesaurus, word, pos), _find_lemma(thesaurus, neighbor, pos)
        if lemmas[0] != lemmas[1]:
            word, neighbor = lemmas
    try:
        [row] = thesaurus.similarity(word, neighbor, pos, measure)
    except WordError as error:
        note = str(error)
    else:
        if (row.word, row.neighbor) == (word, neighbor):
            return PairDescription(**vars(row))
        rare_word = neighbor if row.word == word else word
        note = f"{rare_word!r} ({pos}) has no entry of its own."
    # Words of different parts of speech have one decision, whichever of them is named first.
    for pair_pos in (pos, *_list_pos(thesaurus, neighbor)):
        if make_pair_key(word, pair_pos, neighbor) in decisions_by_pair:
            return PairDescription(word, pair_pos, neighbor, note=note)
    return PairDescription(word, pos, neighbor, note=note)


def _find_lemma(thesaurus: Thesaurus, text: str, pos: str) -> str:
    """Return the lemma of which `text` is a form with `pos`, or `text` if there is none."""
    for rare in (False, True):
        with suppress(WordError):
            return thesaurus.lookup(text, pos, rare=rare).words[0].word
    return text


def _list_pos(thesaurus: Thesaurus, text: str) -> list[str]:
    try:
        return [word.pos for word in thesaurus.lookup(text, rare=True).words]
    except WordError:
        return []
