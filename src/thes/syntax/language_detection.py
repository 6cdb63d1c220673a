"""Identification of the language of pre-parsed text, from its script and stop words."""

import unicodedata
from collections import Counter
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from thes.languages import LANGUAGE_PACKS, UNDETERMINED

_LANGUAGES_BY_SCRIPT = frozendict(
    {pack.unique_script: code for code, pack in LANGUAGE_PACKS.items() if pack.unique_script}
)

_MIN_LETTERS = 200
_MIN_SCRIPT_SHARE = 0.8
_MIN_DISTINCT_WORDS = 10

# The count of each (lower-case form, UPOS tag) in pre-parsed text.
TaggedWords = Counter[tuple[str, str]]
_CLOSED_CLASSES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
# Identified so that their text is not assigned to a related language.
_OTHER_LANGUAGES = "az eu ga gd hy is lb ms nn sq sr ta te tl ur"
# The evidence required to record a language, in closed-class tokens that are its stop words.
_MIN_COVERAGE = 0.6
_MIN_DISTINCT_MATCHES = 3
_MIN_MARGIN = 2
_MAX_FOREIGN_COVERAGE = 0.4


def get_language_name(lang: str) -> str:
    return LANGUAGE_PACKS[lang].name if lang in LANGUAGE_PACKS else f"the language {lang!r}"


def detect_language(words: TaggedWords) -> str:
    """Return the predominant language of `words`, or UNDETERMINED if evidence is insufficient."""
    text = " ".join(form for form, _ in words)
    if script_lang := _detect_by_script(text):
        return script_lang
    counts = _count_closed_class(words)
    matches = {
        lang: counts.keys() & load_stop_words(lang)
        for lang in (*LANGUAGE_PACKS, *_OTHER_LANGUAGES.split())
    }

    def count_tokens(forms: set[str]) -> int:
        return sum(counts[form] for form in forms)

    best_lang = max(matches, key=lambda lang: count_tokens(matches[lang]))
    forms = matches.pop(best_lang)
    is_unambiguous = (
        len(forms) >= _MIN_DISTINCT_MATCHES
        and count_tokens(forms) >= _MIN_COVERAGE * counts.total()
        and all(
            count_tokens(forms - other_forms) > _MIN_MARGIN * count_tokens(other_forms - forms)
            for other_forms in matches.values()
        )
    )
    return best_lang if is_unambiguous else UNDETERMINED


def is_foreign(words: TaggedWords, lang: str) -> bool:
    """Return whether `words` are predominantly in a language other than `lang`."""
    if lang not in LANGUAGE_PACKS:
        return False
    if (detected := detect_language(words)) != UNDETERMINED:
        return detected != lang
    counts = _count_closed_class(words)
    match_count = sum(counts[form] for form in load_stop_words(lang))
    return (
        len(counts) >= _MIN_DISTINCT_WORDS and match_count < _MAX_FOREIGN_COVERAGE * counts.total()
    )


def _count_closed_class(words: TaggedWords) -> Counter[str]:
    counts: Counter[str] = Counter()
    for (form, upos), count in words.items():
        if upos in _CLOSED_CLASSES:
            counts[form] += count
    return counts


@cache
def load_stop_words(lang: str) -> frozenset[str]:
    """Load spaCy's stop words for `lang` from their file, avoiding the slow import of spaCy."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / f"lang/{lang}/stop_words.py"
    if not path.is_file():  # pre-parsed text may be in any language
        return frozenset()
    spec = spec_from_file_location(lang, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return frozenset(module.STOP_WORDS)


def _count_letters_by_script(text: str) -> Counter[str]:
    script_counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            script_counts[unicodedata.name(character, "").partition(" ")[0]] += count
    return script_counts


def _detect_by_script(text: str) -> str | None:
    """Return the language that the dominant script of `text` identifies, if any."""
    script_counts = _count_letters_by_script(text)
    # One character of these scripts corresponds to about three alphabetic letters.
    for dense_script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL"):
        script_counts[dense_script] *= 3
    if script_counts["HIRAGANA"] > script_counts["CJK"] / 10:
        script_counts["HIRAGANA"] += script_counts.pop("CJK") + script_counts.pop("KATAKANA")
    script, letter_count = script_counts.most_common(1)[0]
    is_dominant = letter_count >= max(_MIN_LETTERS, _MIN_SCRIPT_SHARE * script_counts.total())
    return _LANGUAGES_BY_SCRIPT.get(script) if is_dominant else None
