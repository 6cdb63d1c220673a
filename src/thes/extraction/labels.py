"""Mapping from the dependency labels of each supported scheme to common roles."""

from enum import IntEnum, auto

import numpy as np


class Role(IntEnum):
    """A dependency function, independent of the label scheme."""

    UNKNOWN = 0
    OTHER = auto()  # a recognized label that yields no triple
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    AGENT = auto()  # the by-phrase of a passive
    PREPOSITION = auto()  # heads its object
    PREPOSITION_OBJECT = auto()
    CASE = auto()  # a preposition that depends on its object
    OBLIQUE = auto()  # the object of a CASE preposition
    MODIFIER = auto()  # subtyped by the parts of speech of head and dependent
    COMPOUND = auto()
    GENITIVE = auto()
    CONJUNCT = auto()
    COORDINATOR = auto()
    APPOSITION = auto()
    PREDICATE = auto()
    COPULA = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    OPEN_CLAUSE = auto()  # takes its subject from the governing clause
    CLAUSE = auto()
    RELATIVE_CLAUSE = auto()
    NOUN_CLAUSE = auto()
    PARTICLE = auto()
    PASSIVE_CLITIC = auto()  # "se" in a reflexive passive
    FIXED = auto()  # a later word of a fixed expression


_ENGLISH_LABELS = frozendict(
    {
        Role.SUBJECT: "nsubj",
        Role.PASSIVE_SUBJECT: "nsubjpass",
        Role.OBJECT: "dobj",
        Role.INDIRECT_OBJECT: "dative",
        Role.AGENT: "agent",
        Role.PREPOSITION: "prep",
        Role.PREPOSITION_OBJECT: "pobj",
        Role.MODIFIER: "amod advmod det nummod",
        Role.COMPOUND: "compound nn",
        Role.GENITIVE: "poss",
        Role.CONJUNCT: "conj",
        Role.COORDINATOR: "cc",
        Role.APPOSITION: "appos",
        Role.PREDICATE: "attr acomp",
        Role.AUXILIARY: "aux",
        Role.PASSIVE_AUXILIARY: "auxpass",
        Role.OPEN_CLAUSE: "xcomp",
        Role.CLAUSE: "ccomp",
        Role.RELATIVE_CLAUSE: "relcl",
        Role.NOUN_CLAUSE: "acl",
        Role.PARTICLE: "prt",
        Role.OTHER: "root dep punct advcl csubj csubjpass expl intj mark meta neg npadvmod oprd "
        "parataxis pcomp preconj predet quantmod",
    }
)
# An unlisted subtype has the role of its base label.
_UNIVERSAL_LABELS = frozendict(
    {
        Role.SUBJECT: "nsubj",
        Role.PASSIVE_SUBJECT: "nsubj:pass",
        Role.OBJECT: "obj",
        Role.INDIRECT_OBJECT: "iobj",
        Role.AGENT: "obl:agent",
        Role.CASE: "case",
        Role.OBLIQUE: "obl nmod",
        Role.MODIFIER: "amod advmod det nummod",
        Role.COMPOUND: "compound flat",
        Role.GENITIVE: "nmod:poss det:poss",
        Role.CONJUNCT: "conj",
        Role.COORDINATOR: "cc",
        Role.APPOSITION: "appos",
        Role.COPULA: "cop",
        Role.AUXILIARY: "aux",
        Role.PASSIVE_AUXILIARY: "aux:pass",
        Role.OPEN_CLAUSE: "xcomp",
        Role.CLAUSE: "ccomp",
        Role.RELATIVE_CLAUSE: "acl:relcl",
        Role.NOUN_CLAUSE: "acl",
        Role.PARTICLE: "compound:prt",
        Role.PASSIVE_CLITIC: "expl:pass",
        Role.FIXED: "fixed",
        Role.OTHER: "root dep punct advcl clf csubj discourse dislocated expl goeswith "
        "list mark orphan parataxis reparandum vocative nsubj:outer",
    }
)
_TIGER_LABELS = frozendict(
    {
        Role.SUBJECT: "sb",
        Role.OBJECT: "oa oa2 og",
        Role.INDIRECT_OBJECT: "da",
        Role.AGENT: "sbp",
        Role.PREPOSITION: "op mnr pg cvc",
        Role.MODIFIER: "nk mo",
        Role.COMPOUND: "pnc",
        Role.GENITIVE: "ag",
        Role.CONJUNCT: "cj",
        Role.COORDINATOR: "cd",
        Role.APPOSITION: "app",
        Role.PREDICATE: "pd",
        Role.CLAUSE: "oc",
        Role.RELATIVE_CLAUSE: "rc",
        Role.PARTICLE: "svp",
        Role.OTHER: "root dep punct ac adc ams avc cm cp dm ep ju ng nmc par ph pm re rs sp uc vo",
    }
)
LABEL_SCHEMES = frozendict(
    {
        "spaCy's English labels": _ENGLISH_LABELS,
        "Universal Dependencies": _UNIVERSAL_LABELS,
        "TIGER": _TIGER_LABELS,
    }
)

# The schemes agree wherever they share a label, so a corpus may mix them.
_ROLE_BY_LABEL = frozendict(
    {
        label: role
        for scheme in LABEL_SCHEMES.values()
        for role, labels in scheme.items()
        for label in labels.split()
    }
)


def get_roles(labels: list[str]) -> np.ndarray:
    """Return the Role of each of `labels`, as uint8."""
    return np.array([_get_role(label) for label in labels], np.uint8)


def _get_role(label: str) -> Role:
    label = label.partition("||")[0]  # spaCy decorates the labels of projectivized arcs
    if label == "ROOT":
        label = "root"
    return _ROLE_BY_LABEL.get(label) or _ROLE_BY_LABEL.get(label.partition(":")[0], Role.UNKNOWN)


def is_in(codes: np.ndarray, *values: int) -> np.ndarray:
    """Return `np.isin(codes, values)`; much faster for a few `values`."""
    mask: np.ndarray = codes == int(values[0])
    for value in values[1:]:
        mask |= codes == int(value)
    return mask
