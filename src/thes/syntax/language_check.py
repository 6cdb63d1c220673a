"""Detection of plain text that is not in the parser's language."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from thes.errors import ModelError
from thes.languages import LANGUAGE_PACKS, get_language_pack
from thes.syntax.language_detection import get_language_name, load_stop_words
from thes.syntax.models import Model, normalize_language_code

# A token without digits or inner punctuation, which excludes paths, identifiers and quantities.
_WORD = re.compile(r"(?<![\w./@-])[^\W\d_][^\x00-@\[-`{-\xbf]+(?![\w/@-])")
_MIN_PASSAGE_BYTES = 15
# Text with these shares of the parser's stop words is accepted without loading the classifier.
_MIN_STOP_WORD_SHARE, _MIN_PASSAGE_STOP_WORD_SHARE = 0.35, 0.15
_MIN_PROBABILITY = 0.5
_MIN_PROSE_WORDS = 8
# Shares of the text that is checked, from which it is reported, and of the corpus, for an error.
_MIN_REPORTED_SHARE = 0.03
_MAX_FOREIGN_SHARE = 0.25
_MAX_FOREIGN_SHARE_WITH_LANG = 0.75


class ForeignText(NamedTuple):
    share: float  # of all other languages together
    lang: str  # the most frequent one


def find_foreign_text(sample: list[str], lang: str) -> ForeignText | None:
    """Return the share of `sample` that is not in `lang`, or None if it is negligible."""
    if lang not in LANGUAGE_PACKS:
        return None
    stop_words, passage_lengths = load_stop_words(lang), Counter[str]()
    suspect_length = total_stop_word_count = total_word_count = 0
    for passage in sample:
        words = _WORD.findall(passage.lower() if passage.isupper() else passage)
        # Capitalized words are mostly names, which say nothing about the language.
        lowercase_words = [word for word in words if not word[0].isupper()]
        if len(" ".join(lowercase_words).encode()) < _MIN_PASSAGE_BYTES:
            continue
        passage_lengths[" ".join(words)] += len(passage)
        stop_word_count = sum(word in stop_words for word in lowercase_words)
        if stop_word_count < _MIN_PASSAGE_STOP_WORD_SHARE * len(lowercase_words):
            suspect_length += len(passage)
        total_stop_word_count += stop_word_count
        total_word_count += len(lowercase_words)
    total_length = sum(map(len, sample))
    if (
        suspect_length <= _MIN_REPORTED_SHARE * total_length
        and total_stop_word_count >= _MIN_STOP_WORD_SHARE * total_word_count
    ):
        return None
    lengths = Counter[str]()
    for text, length in passage_lengths.items():
        label, probability = _load_identifier().classify(text)
        label = normalize_language_code(label)
        # The classifier guesses on keywords, such as product names, which have no stop words.
        words = text.lower().split()
        is_keyword_list = (
            text.isascii()
            and len(words) < _MIN_PROSE_WORDS
            and load_stop_words(label).isdisjoint(words)
        )
        if probability >= _MIN_PROBABILITY and label not in (lang, "zxx") and not is_keyword_list:
            lengths[label] += length
    if lengths.total() <= _MIN_REPORTED_SHARE * total_length:
        return None
    return ForeignText(lengths.total() / total_length, lengths.most_common(1)[0][0])


def check_language(
    sample: list[str], model: Model, *, corpus_share: float = 1, has_lang_option: bool = False
) -> str | None:
    """Return a notice if some of `sample` is not in the language of `model`.

    Raise ModelError if much of the corpus is not. `sample` represents `corpus_share` of it.
    """
    if not (foreign := find_foreign_text(sample, model.lang)):
        return None
    subject = "text" if corpus_share > 0.9 else "new text"
    extent = (
        f"The {subject}" if foreign.share > 0.9 else f"About {foreign.share:.0%} of the {subject}"
    )
    mismatch = (
        f"{extent} seems to be {get_language_name(foreign.lang)}, "
        f"but the parser is for {get_language_name(model.lang)}."
    )
    max_share = _MAX_FOREIGN_SHARE_WITH_LANG if has_lang_option else _MAX_FOREIGN_SHARE
    if foreign.share * corpus_share <= max_share:
        return f"{mismatch} Its words and contexts will be unreliable."
    if get_language_pack(foreign.lang).spacy_pipeline:
        remedy = f"Build with --lang {foreign.lang}, or build an index for each language."
    else:
        remedy = (
            "spaCy has no pipeline for that language. Pass a custom one to --model, or build from "
            "pre-parsed CoNLL-U files."
        )
    raise ModelError(f"{mismatch} {remedy} To parse it anyway, add --model {model.name}.")


@cache
def _load_identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
