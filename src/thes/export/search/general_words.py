"""The frequent words of a language in general use, from wordfreq."""

from collections import defaultdict
from functools import cache
from math import log10

from thes.export.search.analysis import Analyzer
from thes.languages.frequencies import load_general_frequencies


class GeneralWords:
    """The words with a Zipf frequency of at least 3. Empty if wordfreq lacks the language."""

    def __init__(self, lang: str) -> None:
        self._frequencies = load_general_frequencies(lang, "small")
        analyzer = Analyzer(lang)
        words = analyzer.remove_stop_words(filter(str.isalpha, self._frequencies))
        self.forms_by_stem: dict[str, list[str]] = defaultdict(list)
        for word, stem in zip(words, analyzer.stem_tokens(words), strict=True):
            self.forms_by_stem[stem].append(word)

    def get_zipf(self, word: str) -> float:
        """Return log10 of the occurrences of `word` per billion words, or 0 if it is rare."""
        return log10(1e9 * self._frequencies.get(word.casefold().replace("’", "'"), 1e-9))


@cache
def load_general_words(lang: str) -> GeneralWords:
    return GeneralWords(lang)
