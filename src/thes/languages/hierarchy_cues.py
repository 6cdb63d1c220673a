"""The words that signal a broader term or a definition."""

from dataclasses import dataclass

type CuePhrases = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class HierarchyCues:
    """Lower-case forms, unless stated otherwise. With none, only copular clauses are matched.

    Attributes:
        example_cues: BROADER cue NARROWER: "metals such as iron".
        inclusion_cues: The same order, but also used for parts: "metals, including iron".
        remainder_cues: NARROWER cue BROADER: "iron and other metals".
        defining_cues: TERM cue DEFINITION: "rust refers to".
        naming_cues: DEFINITION cue TERM: "an oxide called rust".
        copulas: Lemmas.
        transparent_heads: The lemmas that pass the relation to their complement: "a kind of".
        specific_determiners: Make a phrase refer to an instance: "this", "our".
        negations: Cancel a copular clause.
    """

    example_cues: CuePhrases = ()
    inclusion_cues: CuePhrases = ()
    remainder_cues: CuePhrases = ()
    defining_cues: CuePhrases = ()
    naming_cues: CuePhrases = ()
    copulas: frozenset[str] = frozenset()
    indefinite_articles: frozenset[str] = frozenset()
    transparent_heads: frozenset[str] = frozenset()
    specific_determiners: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()

    def list_forms(self) -> list[str]:
        """Return the forms in all fields that do not hold lemmas."""
        phrases = self.example_cues + self.inclusion_cues + self.remainder_cues
        phrases += self.defining_cues + self.naming_cues
        words = self.indefinite_articles | self.specific_determiners | self.negations
        return [*words, *(form for phrase in phrases for form in phrase)]


def split_phrases(text: str) -> CuePhrases:
    """Parse `"such as, like"` as `(("such", "as"), ("like",))`. Each word is one token."""
    return tuple(tuple(phrase.split()) for phrase in text.split(","))
