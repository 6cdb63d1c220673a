"""The analysis of each word form: its lemma, part of speech and case context."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from thes.arrays import find_distinct, find_run_starts, renumber_ids
from thes.extraction.function_words import is_preposition_name
from thes.extraction.labels import Role, is_in
from thes.extraction.lexical_flags import LexicalFlag
from thes.extraction.string_column import CharacterClass, StringColumn, combine_hashes
from thes.extraction.tags import LETTER, NO_WORD, PREPOSITION, TagFlag
from thes.extraction.tree import DependencyTree
from thes.id_map import IdMap
from thes.parse import SPACE_AFTER, Parse
from thes.pos import ADJ, DET, NAME, NOUN, NUM, PRON, VERB

PARTITION_COUNT = 32
_MAX_FORM_LENGTH = 50
_MAX_PLAIN_LENGTH = 11  # longer runs of letters may be nucleotide sequences
_MIN_HEADLINE_WORDS = 2
# Runs of letters and digits, separated by single punctuation marks.
_WORD = re.compile(r"[^\W_]+(?:(?:[-'&. /]|\. |\+-|(?<=\d),(?=\d))[^\W_]+)*(?:\.|\+{1,2}|[#⁺⁻])?")
# Names that end in a sign or contain a period: "C#", "Ca2+", "ASP.NET", "Node.js".
_SYMBOL_NAME = re.compile(r"[A-Z][^\W_]*[+#⁺⁻]{1,2}|(?:[A-Z]+)?\.NET|[A-Z][a-z\d]+\.(?:js|io)")
# German gender-inclusive nouns. The group is the singular.
_INCLUSIVE_NOUN = re.compile(r"([A-ZÄÖÜ][\w-]*[a-zäöüß][:*_·]in)(?:nen)?")
# A slash is part of a word only between capitals or digits: "TCP/IP", "ERK1/2".
_PATH_SEPARATOR = re.compile(r"(?<![A-Z\d])/|/(?![A-Z\d])")
# Numbers, ranges, years, ordinals, amounts and labels such as 4B, but not 3D or 1,2-diol.
_NUMBER = re.compile(
    r"[\W\d]*\d[\W\d]*(?:(?<=\d)[a-zµμ]{1,3}|[a-zµμ]{1,2})?\.?|(?:mid|pre|post)-\d+s?"
    r"|(?![23]D$)S?\d+[A-Z](?:-[A-Z])?\.?"
)
# Initials, single letters and nucleotide sequences; then URLs, file names and identifiers.
_NON_WORD = re.compile(
    r"[A-Za-zµÀ-ӿ]\.?|[ACGTU]{12,}"
    r"|[^.\d]*+.*?(?:\.(?:(?<=\w\w\.)\w\w|(?<=\d\.)\w|(?<=[a-z]\.)\d)|\d{5}).*"
)


class CaseContext(IntEnum):
    """What the position of a word implies about its capitalization."""

    INFORMATIVE = 0
    AMBIGUOUS = 1  # capitalized at the start of a sentence or in a headline
    AFTER_DETERMINER = 2  # a one-word name with a determiner: "the Court"
    NAME_PART = 3  # in a name of several words: "Supreme Court"


# Added to the CaseContext of a form in pre-parsed text, whose lemma must not be repaired.
PREPARSED = 4

# (form, lemma, part of speech, CaseContext). A class is too slow for millions of instances.
type FormAnalysis = tuple[str, str, int, int]
_NUMBER_ANALYSIS: FormAnalysis = ("<number>", "<number>", NUM, 0)


@cache
def get_partition(initial: str) -> int:
    """Return the lexicon partition for the first letter `initial`, ignoring case and accents."""
    return ord(unicodedata.normalize("NFD", initial.casefold() + " ")[0]) % PARTITION_COUNT


def get_partitions(strings: StringColumn) -> np.ndarray:
    """Return the lexicon partition of each of `strings`, as uint8."""
    initials, indices = renumber_ids(strings.initials)
    partitions = [get_partition(chr(initial) if initial else "") for initial in initials.tolist()]
    return np.array(partitions, np.uint8).take(indices)


class AnalysisColumns(NamedTuple):
    """The fields of FormAnalysis as columns. A code is `pos << 3 | case_context`, as uint8."""

    forms: StringColumn
    lemmas: StringColumn
    codes: np.ndarray

    def compute_hashes(self) -> np.ndarray:
        return combine_hashes(self.forms.hashes, self.lemmas.hashes, self.codes)

    def get_analyses(self, indices: np.ndarray) -> list[FormAnalysis]:
        codes = self.codes.take(indices)
        strings = self.forms.get_strings(indices), self.lemmas.get_strings(indices)
        return list(zip(*strings, (codes >> 3).tolist(), (codes & 7).tolist(), strict=True))


class FormAnalysisTable:
    """Assigns consecutive ids to the form analyses of any number of trees.

    Equal analyses may have different ids until `merge_analyses`, which is much faster than
    looking each one up in a dictionary.
    """

    def __init__(self) -> None:
        self._forms: list[StringColumn] = []
        self._lemmas: list[StringColumn] = []
        # By analysis id: an index into the concatenated forms and lemmas, and a code.
        self._string_ids: list[np.ndarray] = []
        self._codes: list[np.ndarray] = []

    def add_tree(self, tree: DependencyTree, is_preparsed: bool = False) -> np.ndarray:
        """Return the analysis id of each token as int32, or -1 if it represents no word."""
        analysis_ids = np.full(tree.token_count, -1, np.int32)
        codes = tree.pos << 3 | _compute_case_contexts(tree) | PREPARSED * is_preparsed
        is_word = tree.pos != NO_WORD
        is_multi_token = (tree.first_token != tree.last_token) | (tree.particle != tree.token_index)

        # Single-token words get one id for each distinct type and code.
        tokens = np.flatnonzero(is_word & ~is_multi_token)
        keys, indices = renumber_ids(tree.type_id.take(tokens) << 7 | codes.take(tokens))
        first_id = self._add_analyses(tree.forms, tree.lemmas, keys >> 7, keys & 127)
        analysis_ids[tokens] = first_id + indices

        tokens = np.flatnonzero(is_word & is_multi_token)
        is_prefix = tree.has_flag(TagFlag.SEPARABLE_PREFIX)[tree.particle[tokens]]
        columns = (tree.pos, tree.token_index, tree.first_token, tree.last_token, tree.particle)
        rows = zip(
            *(column[tokens].tolist() for column in columns), is_prefix.tolist(), strict=True
        )
        words = [text for row in rows for text in _join_tokens(tree.parse, *row)]
        forms, lemmas = (
            StringColumn.from_strings(words[::2]),
            StringColumn.from_strings(words[1::2]),
        )
        indices = np.arange(len(tokens))
        analysis_ids[tokens] = self._add_analyses(forms, lemmas, indices, codes[tokens]) + indices
        return analysis_ids

    def _add_analyses(
        self, forms: StringColumn, lemmas: StringColumn, string_ids: np.ndarray, codes: np.ndarray
    ) -> int:
        """Return the id of the first added analysis."""
        first_id = sum(map(len, self._codes))
        self._string_ids.append(string_ids + sum(map(len, self._forms)))
        self._codes.append(codes.astype(np.uint8))
        self._forms.append(forms)
        self._lemmas.append(lemmas)
        return first_id

    def merge_analyses(self) -> tuple[AnalysisColumns, np.ndarray]:
        """Return the normalized analyses, and the row of each analysis id or -1 for a non-word."""
        forms, lemmas = map(StringColumn.concatenate, (self._forms, self._lemmas))
        string_ids, codes = map(np.concatenate, (self._string_ids, self._codes))
        hashes = combine_hashes(
            forms.hashes.take(string_ids), lemmas.hashes.take(string_ids), codes
        )
        first_ids, rows = find_distinct(hashes)
        string_ids = string_ids.take(first_ids)
        merged = AnalysisColumns(forms.take(string_ids), lemmas.take(string_ids), codes[first_ids])

        is_plain = _find_plain_analyses(merged)
        plain_rows, other_rows = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
        normalized_ids: IdMap[FormAnalysis | None] = IdMap()
        normalized_ids.get_ids([None])
        other_ids = normalized_ids.get_ids(
            map(_normalize_analysis, merged.get_analyses(other_rows))
        )
        new_rows = np.cumsum(is_plain) - 1
        new_rows[other_rows] = np.where(other_ids > 0, len(plain_rows) + other_ids - 1, -1)
        normalized = list(filter(None, normalized_ids))
        other_codes = np.array([pos << 3 | context for _, _, pos, context in normalized], np.uint8)
        forms, lemmas = (
            StringColumn.concatenate(
                [
                    strings.take(plain_rows),
                    StringColumn.from_strings(list(map(itemgetter(field), normalized))),
                ]
            )
            for field, strings in enumerate((merged.forms, merged.lemmas))
        )
        codes = np.concatenate([merged.codes.take(plain_rows), other_codes])
        return AnalysisColumns(forms, lemmas, codes), new_rows.take(rows)

    def get_normalized_analyses(self) -> list[FormAnalysis | None]:
        """Return the analyses by id, with one placeholder for numbers and None for non-words."""
        columns, rows = self.merge_analyses()
        analyses = [*columns.get_analyses(np.arange(len(columns.codes))), None]
        return [analyses[row] for row in rows]


def _find_plain_analyses(columns: AnalysisColumns) -> np.ndarray:
    """Return a mask of ordinary words, which `_normalize_analysis` would return unchanged."""
    is_plain = ~is_in(columns.codes >> 3, PREPOSITION, LETTER, NUM)
    for strings in columns.forms, columns.lemmas:
        is_plain &= (strings.lengths > 1) & (strings.lengths <= _MAX_FORM_LENGTH)
        is_plain &= ~strings.has_class(CharacterClass.NON_LETTER)
        # Capitals alone may be a Roman numeral or a nucleotide sequence.
        is_plain &= strings.has_class(CharacterClass.LOWERCASE) | ~strings.is_capitalized()
    return is_plain


def _compute_case_contexts(tree: DependencyTree) -> np.ndarray:
    sentence_id = tree.sentence_id
    is_capitalized = tree.has_flag(LexicalFlag.CAPITALIZED)
    is_lowercase = tree.has_flag(LexicalFlag.LOWERCASE)
    starts_word = tree.first_token == tree.token_index
    cased_tokens = np.flatnonzero((is_capitalized | is_lowercase) & starts_word)
    is_initial = np.zeros(tree.token_count, bool)
    is_initial[cased_tokens[find_run_starts(sentence_id[cased_tokens])]] = True

    sentence_count = sentence_id.max(initial=0) + 1
    capital_counts = np.bincount(sentence_id.compress(is_capitalized), minlength=sentence_count)
    is_headline = capital_counts >= _MIN_HEADLINE_WORDS
    is_content_word = (tree.pos <= NAME) | tree.has_flag(TagFlag.AUXILIARY)
    is_headline[sentence_id.compress(is_lowercase & is_content_word)] = False

    case_contexts = np.zeros(tree.token_count, np.uint8)
    is_name = tree.pos == NAME
    is_determiner = tree.has_role(Role.MODIFIER, Role.GENITIVE) & is_in(tree.pos, DET, PRON)
    is_one_word_name = is_name & ~tree.has_child(is_capitalized & (tree.pos <= NAME))
    # "New" in "New York" is capitalized wherever it occurs.
    is_name_part = is_name & tree.has_role(Role.COMPOUND) & tree.has_head(is_name)
    case_contexts[is_name_part | (is_name & ~is_one_word_name)] = CaseContext.NAME_PART
    case_contexts[is_one_word_name & tree.has_child(is_determiner)] = CaseContext.AFTER_DETERMINER
    is_ambiguous = (is_initial[tree.first_token] & ~is_name_part) | is_headline[sentence_id]
    case_contexts[is_capitalized & is_ambiguous] = CaseContext.AMBIGUOUS
    return case_contexts


def _join_tokens(
    parse: Parse,
    pos: int,
    token: int,
    first_token: int,
    last_token: int,
    particle: int,
    is_prefix: bool,
) -> tuple[str, str]:
    """Return the form and lemma of a hyphenated word, a species name or a particle verb."""
    type_ids = parse.types[first_token : last_token + 1].tolist()
    segments = [parse.forms[type_id] for type_id in type_ids]
    if len(segments) > 1 and parse.flags[first_token] & SPACE_AFTER:
        segments[0] += " "
    form = "".join(segments)
    if pos == VERB or (pos == NOUN and (token == last_token or len(segments) > 3)):
        segments[token - first_token] = parse.lemmas[type_ids[token - first_token]]
    lemma = "".join(segments) if pos == NAME else "".join(segments).lower()
    if particle == token:
        return form, lemma
    particle_form = parse.forms[parse.types[particle]].lower()
    lemma = particle_form + lemma if is_prefix else f"{lemma} {particle_form}"
    return f"{form} {particle_form}", lemma


def _normalize_analysis(analysis: FormAnalysis) -> FormAnalysis | None:
    form, lemma, pos, case_context = analysis
    if pos == PREPOSITION:
        return ("", lemma, pos, 0) if is_preposition_name(lemma) else None
    if pos == LETTER:
        return form.removesuffix("."), form.removesuffix("."), pos, case_context & PREPARSED
    if pos == NUM or (len(form) > 1 and not form.strip("IVX")):
        return _NUMBER_ANALYSIS
    if not (form.isalpha() and lemma.isalpha() and 1 < len(form) <= _MAX_PLAIN_LENGTH):
        if _NUMBER.fullmatch(form) or (pos == ADJ and form[0].isdigit()):
            return _NUMBER_ANALYSIS
        if len(form) > _MAX_FORM_LENGTH or ("/" in form and _PATH_SEPARATOR.search(form)):
            return None
        if _SYMBOL_NAME.fullmatch(form):
            return form, form, NAME, case_context
        if match := _INCLUSIVE_NOUN.fullmatch(form):
            return form, match[1], NOUN, case_context
        if not _is_word(lemma):
            return None
        if pos <= NAME and any(map(_NON_WORD.fullmatch, {form, lemma})):
            return None
    return analysis


def _is_word(lemma: str) -> bool:
    # `\w` does not match combining marks, which many scripts need.
    return bool(_WORD.fullmatch(lemma)) or (lemma.isidentifier() and "_" not in lemma)
