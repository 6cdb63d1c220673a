"""What the term patterns need to know about each token, as one uint16.

Bits 0 to 2 are a WordClass. The high byte is a symbol, which identifies a connecting word, a
preposition or a punctuation mark: these tokens have no entry in the lexicon.
"""

from enum import IntEnum
from zlib import crc32

import numpy as np

from thes.arrays import expand_ranges
from thes.extraction.tags import NO_WORD, TagFlag, get_tag_flags
from thes.extraction.tree import DependencyTree
from thes.languages import LanguagePack
from thes.parse import SENTENCE_START
from thes.pos import ADJ, NAME, NOUN, OTHER, VERB
from thes.store.terms import SYMBOL_COUNT

CLASS_MASK, STARTS_SENTENCE, CONTINUES_WORD = 7, 8, 16
SYMBOL_SHIFT = 8
_FIRST_HASHED_SYMBOL = 32  # 0 is a sentence boundary, and connecting words start at 1
_CLOSED_CLASS_TAGS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ", "SYM"})
_OPERATORS = frozenset("=+<>×*^±")


class WordClass(IntEnum):
    NOUN = 0  # common or proper
    ADJECTIVE = 1
    PARTICIPLE = 2
    LINK = 3
    NUMBER = 4  # or an arithmetic operator
    OTHER = 5


def get_symbol_forms(language: LanguagePack) -> list[str]:
    """Return the form of each symbol. Only connecting words have one."""
    links = sorted(language.term_links)
    return ["", *links, *[""] * (SYMBOL_COUNT - 1 - len(links))]


def get_variant_entries(variant_ids: np.ndarray) -> np.ndarray:
    """Return the term lexicon's entry of each of `variant_ids`, and -1 for -1."""
    return np.where(variant_ids < 0, -1, variant_ids + SYMBOL_COUNT)


def encode_tokens(tree: DependencyTree, language: LanguagePack) -> np.ndarray:
    parse = tree.parse
    participle_flags = TagFlag.PAST_PARTICIPLE | TagFlag.PRESENT_PARTICIPLE
    is_participle = np.array([get_tag_flags(tag) & participle_flags for tag in parse.tags], bool)
    is_closed_class = np.array([tag.upos in _CLOSED_CLASS_TAGS for tag in parse.tags], bool)
    type_codes = np.where(is_participle, WordClass.PARTICIPLE, WordClass.OTHER).astype(np.uint16)
    type_codes = type_codes[parse.type_tags]
    link_symbols = {form: symbol for symbol, form in enumerate(get_symbol_forms(language)) if form}
    for type_id in np.flatnonzero(is_closed_class[parse.type_tags]).tolist():
        form = parse.forms[type_id].lower()
        if form in link_symbols:
            symbol, word_class = link_symbols[form], WordClass.LINK
        else:
            form_hash = crc32(form.encode(errors="replace"))
            symbol = _FIRST_HASHED_SYMBOL + form_hash % (SYMBOL_COUNT - _FIRST_HASHED_SYMBOL)
            word_class = WordClass.NUMBER if form in _OPERATORS else WordClass.OTHER
        type_codes[type_id] = symbol << SYMBOL_SHIFT | word_class

    # The tree's part of speech overrides the tag's, since it accounts for multi-token words.
    kept_bits = np.full(NO_WORD + 1, 0xFFFF, np.uint16)
    kept_bits[[NOUN, NAME, ADJ, OTHER]] = 0  # OTHER is a letter in a term: "T cell"
    codes = type_codes.take(tree.type_id) & kept_bits.take(tree.pos)
    codes |= tree.pos == ADJ
    codes[(codes == WordClass.PARTICIPLE) & (tree.pos != VERB)] = WordClass.OTHER
    codes |= (parse.flags & SENTENCE_START > 0) * np.uint8(STARTS_SENTENCE)
    words = np.flatnonzero(tree.first_token != tree.last_token)
    first_tokens = tree.first_token[words]
    codes[expand_ranges(first_tokens, tree.last_token[words] + 1 - first_tokens)] |= CONTINUES_WORD
    codes[words] ^= CONTINUES_WORD
    return np.asarray(codes, np.uint16)
