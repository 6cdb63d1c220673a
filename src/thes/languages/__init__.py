"""Language-specific data, with one module for each language that has rules."""

from collections.abc import Callable, Iterable

from thes.languages import basic, de, en, es, fr, it, ko, nl, pt
from thes.languages.pack import LanguagePack

__all__ = ["LANGUAGE_PACKS", "UNDETERMINED", "LanguagePack", "collect_words", "get_language_pack"]

UNDETERMINED = "und"  # BCP 47

_PACKS = (de.PACK, en.PACK, es.PACK, fr.PACK, it.PACK, ko.PACK, nl.PACK, pt.PACK, *basic.PACKS)
LANGUAGE_PACKS = frozendict(sorted((pack.code, pack) for pack in _PACKS))


def get_language_pack(code: str) -> LanguagePack:
    """Return the pack for the language `code`, or a pack of defaults if there is none."""
    return LANGUAGE_PACKS.get(code) or LanguagePack(code, name=code)


def collect_words(get_words: Callable[[LanguagePack], Iterable[str]]) -> frozenset[str]:
    """Return the union of `get_words(pack)` over all packs, for text in an unknown language."""
    return frozenset(word for pack in _PACKS for word in get_words(pack))
