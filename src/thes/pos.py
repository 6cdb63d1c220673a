"""Parts of speech. A part-of-speech id is an index into POS."""

from thes.errors import UsageError

HEADWORD_POS = ("noun", "verb", "adj", "adv", "name")
# Function words are contexts, never headwords.
POS = (*HEADWORD_POS, "pron", "det", "num", "other")
NOUN, VERB, ADJ, ADV, NAME, PRON, DET, NUM, OTHER = range(len(POS))

_POS_ALIASES = frozendict(
    {
        "noun": ("n", "nn", "nouns"),
        "verb": ("v", "vb", "verbs"),
        "adj": ("a", "j", "jj", "adjective", "adjectives"),
        "adv": ("r", "rb", "adverb", "adverbs"),
        "name": ("names", "propn", "nnp", "proper", "proper-noun", "proper noun"),
    }
)


def resolve_pos(name: str) -> str:
    """Return the member of HEADWORD_POS for `name`, which may be an alias such as `N`."""
    for pos, aliases in _POS_ALIASES.items():
        if name.strip().rstrip(".").lower() in (pos, *aliases):
            return pos
    raise UsageError(f"Unknown part of speech {name!r}. Use one of {', '.join(HEADWORD_POS)}.")
