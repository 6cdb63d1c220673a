"""Report pre-parsed text without lemmas, whose inflected forms count as separate words."""

from collections.abc import Sequence

from thes.corpus.documents import Skip
from thes.corpus.input_stream import InputStream
from thes.parse import Token

NO_LEMMAS = "no lemmas"
_INFLECTED_TAGS = frozenset({"NOUN", "VERB", "ADJ"})
# Treebanks omit the lemmas of a few tokens, such as typing errors.
_MAX_MISSING_SHARE = 0.02


class LemmaCoverage:
    """Counts one file's nouns, verbs and adjectives, and those among them that have no lemma."""

    def __init__(self) -> None:
        self._token_count = self._missing_count = 0

    def add_sentence(self, tokens: Sequence[Token]) -> None:
        lemmas = [token.lemma for token in tokens if token.tag.upos in _INFLECTED_TAGS]
        self._token_count += len(lemmas)
        self._missing_count += lemmas.count("") + lemmas.count("_")

    def report_missing(self, stream: InputStream) -> None:
        if self._missing_count > _MAX_MISSING_SHARE * self._token_count:
            detail = (
                f"{self._missing_count:,} of {self._token_count:,} nouns, verbs and adjectives "
                "have no lemma and are indexed by inflected form; add lemmas, or give plain text"
            )
            stream.on_skip(Skip(stream.name, NO_LEMMAS, detail))
