"""General-language word frequencies, from wordfreq."""

from collections.abc import Mapping
from functools import cache

lazy import wordfreq

_WORDFREQ_CODES = frozendict(bs="sh", hr="sh", sr="sh", no="nb", tl="fil")


@cache
def load_general_frequencies(lang: str, wordlist: str = "best") -> Mapping[str, float]:
    """Return each case-folded word's share of running text. Empty if `lang` has no word list.

    The `wordlist` "small" has the words of at least one per million, and loads much faster.
    """
    code = _WORDFREQ_CODES.get(lang, lang)
    # wordfreq would substitute the closest language, which is often English.
    if code not in wordfreq.available_languages():
        return {}
    frequencies: Mapping[str, float] = wordfreq.get_frequency_dict(code, wordlist)
    return frequencies
