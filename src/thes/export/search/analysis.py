"""Text analysis as in Lucene: the standard tokenizer, lower case, stop words and Snowball."""

from collections.abc import Iterable

import regex
import Stemmer

from thes.export.stopwords import get_default_stopwords
from thes.languages import get_language_pack
from thes.languages.elision import ELIDED_WORDS

# The word boundaries of Unicode Annex 29. Each ideograph and each hiragana is a token.
_WORD = r"[\w--\p{Han}\p{Hiragana}]+"
_INNER_PUNCTUATION = r"(?<=\p{L})[.:'’](?=\p{L})|(?<=\d)[.,;'’](?=\d)"
_TOKEN_PATTERN = regex.compile(
    rf"(?V1){_WORD}(?:(?:{_INNER_PUNCTUATION}){_WORD})*|[\p{{Han}}\p{{Hiragana}}]"
)
# Snowball 3 replaced its Dutch algorithm, and Lucene has the earlier one.
_STEMMER_NAMES = frozendict(dutch="dutch_porter")

type Stems = tuple[str, ...]


def tokenize_text(text: str) -> list[str]:
    """Return the lower-case tokens of `text`, stop words included."""
    text = text.lower()
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.split()
    tokens: list[str] = _TOKEN_PATTERN.findall(text)
    return tokens


class Analyzer:
    """The stop words and the stemmer of a language. Without a stemmer, a token is its own stem."""

    def __init__(self, lang: str) -> None:
        self.stop_words = get_default_stopwords(lang)
        name = get_language_pack(lang).name.lower()
        self._algorithm = _STEMMER_NAMES.get(name, name) if name in Stemmer.algorithms() else None
        articles = "|".join(ELIDED_WORDS.get(lang, "").split())
        self._elision_pattern = regex.compile(f"^(?:{articles})['’]") if articles else None

    def tokenize_text(self, text: str) -> list[str]:
        """Return the lower-case tokens of `text` without elided articles."""
        tokens, pattern = tokenize_text(text), self._elision_pattern
        return [pattern.sub("", token) for token in tokens] if pattern else tokens

    def normalize_phrase(self, text: str) -> str:
        """Return the tokens of `text` joined by spaces: `X-ray` becomes `x ray`."""
        return " ".join(self.tokenize_text(text))

    def stem_tokens(self, tokens: Iterable[str]) -> list[str]:
        if self._algorithm is None:
            return list(tokens)
        # A Stemmer is not thread-safe, and is cheap to create without its cache.
        stems: list[str] = Stemmer.Stemmer(self._algorithm, 0).stemWords(tokens)
        return stems

    def remove_stop_words(self, tokens: Iterable[str]) -> list[str]:
        return [token for token in tokens if token not in self.stop_words]

    def analyze_text(self, text: str) -> Stems:
        """Return the terms that a search engine indexes for `text`."""
        return tuple(self.stem_tokens(self.remove_stop_words(self.tokenize_text(text))))
