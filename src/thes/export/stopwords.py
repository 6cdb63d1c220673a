"""The stop words that a search engine's analyser may remove."""

import re
from pathlib import Path

from thes.errors import UsageError
from thes.files import EncodingError, open_text
from thes.languages import get_language_pack
from thes.syntax.language_detection import load_stop_words


def get_default_stopwords(lang: str) -> frozenset[str]:
    """Return a superset of Lucene's default stop words for `lang`."""
    pack = get_language_pack(lang)
    return pack.search_stop_words or load_stop_words(lang) | pack.extra_stop_words


def read_stopwords(path: Path) -> frozenset[str]:
    """Read a stop word file in Solr format (`#` comments) or Snowball format (`|` comments)."""
    try:
        with open_text(path) as file:
            text = file.read()
    except (OSError, EncodingError) as error:
        raise UsageError(
            f"Cannot read the stop word file {path}: {error}. "
            "Pass a text file with one word per line to --stopwords."
        ) from error
    return frozenset(re.sub(r"[#|].*", "", text).lower().split())
