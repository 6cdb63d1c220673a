"""Mapping from the tags of each supported tag set to parts of speech and flags."""

import re
from enum import IntFlag, auto
from functools import cache

from thes.parse import Tag
from thes.pos import ADJ, ADV, DET, NAME, NOUN, NUM, OTHER, POS, PRON, VERB

# Two codes beyond thes.pos.POS, for tokens that never enter the vocabulary.
PREPOSITION, NO_WORD = len(POS), len(POS) + 1
# A letter or Roman numeral that designates a noun. It is part of terms, but in no triple.
LETTER = OTHER

_POS_BY_UPOS = frozendict(
    NOUN=NOUN,
    VERB=VERB,
    AUX=VERB,
    ADJ=ADJ,
    ADV=ADV,
    PROPN=NAME,
    PRON=PRON,
    DET=DET,
    NUM=NUM,
    ADP=PREPOSITION,
)
_STTS_AUXILIARY = re.compile("V[AM](FIN|INF|IMP|PP)")

# The values of the Case feature in Universal Dependencies, except Nom and Abs, which mark subjects.
CASES = (
    *("acc", "erg", "dat", "gen", "voc", "ins", "par", "dis", "ess", "tra", "com", "abe", "cau"),
    *("ben", "cns", "cmp", "equ", "loc", "lat", "ter", "ine", "ill", "ela", "add", "ade", "all"),
    *("abl", "sup", "spl", "del", "sub", "sbe", "sbl", "per", "tem"),
)


class TagFlag(IntFlag):
    """A token property that is derived from its tag."""

    AUXILIARY = auto()
    PAST_PARTICIPLE = auto()
    PRESENT_PARTICIPLE = auto()
    RELATIVE = auto()
    SEPARABLE_PREFIX = auto()  # a verb particle that precedes the verb in the lemma
    PUNCTUATION = auto()
    ACTIVE_VOICE = auto()
    PASSIVE_VOICE = auto()
    REFLEXIVE = auto()


@cache
def get_pos(tag: Tag) -> int:
    """Return a code from `thes.pos`, PREPOSITION or NO_WORD."""
    if tag.upos == "ADV" and (tag.xpos in ("WRB", "PWAV", "PROAV") or "PronType" in tag.features):
        return PRON
    if tag.upos == "DET" and "Rel" in _get_feature(tag, "PronType"):  # as in Slavic languages
        return PRON
    if tag.xpos == "ADJD":  # uninflected German adjectives are tagged as adverbs
        return ADJ
    return _POS_BY_UPOS.get(tag.upos, NO_WORD)


@cache
def get_case(tag: Tag) -> int:
    """Return the index into CASES of the tag's case, or -1 if it has none of them."""
    case = _get_feature(tag, "Case").partition(",")[0].lower()
    return CASES.index(case) if case in CASES else -1


def _get_feature(tag: Tag, name: str) -> str:
    return f"|{tag.features}".partition(f"|{name}=")[2].partition("|")[0]


@cache
def get_tag_flags(tag: Tag) -> int:
    upos, xpos, features = tag
    is_participle = "VerbForm=Part" in features
    is_present = xpos == "VBG" or (is_participle and _get_feature(tag, "Tense") in ("Pres", "Fut"))
    conditions = {
        TagFlag.AUXILIARY: upos == "AUX" or bool(_STTS_AUXILIARY.fullmatch(xpos)),
        TagFlag.PAST_PARTICIPLE: xpos in ("VBN", "VVPP") or (is_participle and not is_present),
        TagFlag.PRESENT_PARTICIPLE: is_present,
        TagFlag.RELATIVE: xpos in ("WDT", "WP", "WRB", "PRELS") or "Rel" in features,
        TagFlag.SEPARABLE_PREFIX: xpos in ("PTKVZ", "VZ|fin"),
        TagFlag.PUNCTUATION: upos == "PUNCT",
        TagFlag.ACTIVE_VOICE: _get_feature(tag, "Voice") == "Act",
        TagFlag.PASSIVE_VOICE: "Pass" in _get_feature(tag, "Voice"),
        TagFlag.REFLEXIVE: upos == "PRON" and _get_feature(tag, "Reflex") == "Yes",
    }
    return sum(flag for flag, is_set in conditions.items() if is_set)
