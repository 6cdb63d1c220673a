"""Spelling features of word pairs: shared stems and letters, and opposing affixes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from thes.id_map import IdMap
from thes.languages import get_language_pack
from thes.pos import NAME

_MIN_BASE_LENGTH = 3
_MIN_STEM_LENGTH = 4
_MAX_STEM_LENGTH = 20
_SEPARATOR_PATTERN = re.compile(r"[ .-]")
_IDENTIFIER_PATTERN = re.compile(r"\d|[A-Z]{2}")
_WORD_PATTERN = re.compile(r"[A-Z]?[^ A-Z-]+|[A-Z]+")
_MAX_PARTS = 6
_MAX_AFFIX_LENGTH = 16  # one byte per letter, in two 64-bit words


class SpellingComparison(NamedTuple):
    """One element per pair. Case, spaces, periods and hyphens are ignored."""

    phrase_count: np.ndarray  # how many of the two have several words
    prefix_share: np.ndarray  # the common prefix, as a fraction of the longer word
    suffix_share: np.ndarray
    bigram_similarity: np.ndarray  # Jaccard's coefficient of the hashed letter bigrams
    is_same: np.ndarray
    is_variant: np.ndarray  # one edit apart, inside the word: `color` and `colour`
    is_extension: np.ndarray  # one starts or ends with the other: `phone` and `telephone`
    are_identifiers: np.ndarray  # both have digits or adjacent capitals: `v1beta1`, `CENP-C`


def argsort_lemmas(lemmas: Sequence[str]) -> np.ndarray:
    """Return the indices that sort `lemmas` alphabetically, with case only breaking ties."""
    keys = [(lemma.casefold(), lemma) for lemma in lemmas]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def find_affix_opposites(
    lemmas: Sequence[str], pos_codes: np.ndarray, lang: str
) -> Iterator[tuple[int, int]]:
    """Yield the indices of pairs such as `unfair` and `fair`, or `import` and `export`."""
    language = get_language_pack(lang)
    prefixes = tuple(prefix for prefix, _ in language.opposed_prefixes)
    row_by_word = {
        word: row for row, word in enumerate(zip(lemmas, pos_codes.tolist(), strict=True))
    }
    for (cased_lemma, pos), row in row_by_word.items():
        if pos == NAME:
            continue
        lemma, candidates = cased_lemma.lower(), []
        for prefix, replacement in language.opposed_prefixes if lemma.startswith(prefixes) else ():
            if lemma.startswith(prefix) and len(lemma) - len(prefix) >= _MIN_BASE_LENGTH:
                candidates.append(replacement + lemma.removeprefix(prefix))
        for suffix, replacement in language.opposed_suffixes:
            if lemma.endswith(suffix) and len(lemma) - len(suffix) >= _MIN_BASE_LENGTH:
                candidates.append(lemma.removesuffix(suffix) + replacement)
        for candidate in candidates:
            # The base may be capitalized: Unglück and Glück, non-Christian and Christian.
            for form in {candidate, candidate.capitalize()}:
                if (form, pos) in row_by_word:
                    yield row, row_by_word[form, pos]


def encode_stems(lemmas: Sequence[str], pos_codes: np.ndarray, lang: str) -> np.ndarray:
    """Return an int32 column per lemma for `compute_stem_overlap`.

    The rows are an id of the spelling without spaces and hyphens, an id of its prefix (-1 if
    the word is not eligible for stem matching), its length, and its first code points.
    """
    spellings = [lemma.lower().replace("-", "").replace(" ", "") for lemma in lemmas]
    truncated = np.array(spellings, f"U{_MAX_STEM_LENGTH}")
    is_simple = [
        len(spelling) == len(lemma) >= _MIN_STEM_LENGTH
        for spelling, lemma in zip(spellings, lemmas, strict=True)
    ]
    is_eligible = np.array(is_simple, bool) & (pos_codes != NAME)
    is_eligible &= get_language_pack(lang).has_leading_stems
    _, prefix_ids = np.unique(truncated.astype(f"U{_MIN_STEM_LENGTH}"), return_inverse=True)
    rows = (
        IdMap[str]().get_ids(spellings),
        np.where(is_eligible, prefix_ids, -1),
        list(map(len, spellings)),
        *truncated.view(np.int32).reshape(-1, _MAX_STEM_LENGTH).T,
    )
    return np.array(rows, np.int32)


def compute_stem_overlap(
    stems: np.ndarray, first_rows: np.ndarray, second_rows: np.ndarray
) -> np.ndarray:
    """Return each pair's common stem length as a fraction of the longer word, or 0."""
    spelling_ids, prefix_ids, lengths = stems[:3]
    is_same_spelling = spelling_ids.take(first_rows) == spelling_ids.take(second_rows)
    overlaps: np.ndarray = is_same_spelling.astype(float)
    first_prefixes = prefix_ids.take(first_rows)
    has_stem = (first_prefixes == prefix_ids.take(second_rows)) & (first_prefixes >= 0)
    pair_indices = np.flatnonzero(has_stem & ~is_same_spelling)
    first_rows, second_rows = first_rows[pair_indices], second_rows[pair_indices]
    stem_lengths = np.cumprod(stems[3:, first_rows] == stems[3:, second_rows], axis=0).sum(axis=0)
    overlaps[pair_indices] = stem_lengths / np.maximum(lengths[first_rows], lengths[second_rows])
    return overlaps


def encode_spellings(lemmas: Sequence[str]) -> np.ndarray:
    """Return a uint64 column per lemma for `compare_spellings`.

    The rows are the first letters (2), the last letters reversed (2), a bit set of bigrams, and
    the length above two flags: whether the lemma has a space, and whether it is an identifier.
    """
    spellings = [_SEPARATOR_PATTERN.sub("", lemma.lower()) or lemma for lemma in lemmas]
    forward, backward = (
        np.array(texts, f"U{_MAX_AFFIX_LENGTH}").view(np.uint32).reshape(-1, _MAX_AFFIX_LENGTH)
        for texts in (spellings, [text[::-1] for text in spellings])
    )
    bigram_hashes = (forward[:, :-1] * 131 + forward[:, 1:]) * np.uint32(0x9E3779B1) >> 26
    bigram_bits = (forward[:, :-1] > 0).astype(np.uint64) << bigram_hashes.astype(np.uint64)
    letter_rows = np.hstack([forward, backward])
    shapes = [
        len(text) << 2 | (" " in lemma) << 1 | bool(_IDENTIFIER_PATTERN.search(lemma))
        for text, lemma in zip(spellings, lemmas, strict=True)
    ]
    rows = (
        *(letter_rows ^ letter_rows >> 8).astype(np.uint8).view("<u8").T,
        np.bitwise_or.reduce(bigram_bits, axis=1),
        shapes,
    )
    return np.array(rows, np.uint64)


def get_lengths(spellings: np.ndarray) -> np.ndarray:
    """Return the number of letters in each column of `encode_spellings`."""
    return np.asarray(spellings[5].astype(np.int32) >> 2)


def compare_spellings(first: np.ndarray, second: np.ndarray) -> SpellingComparison:
    """Compare corresponding columns of two results of `encode_spellings`."""
    lengths = get_lengths(first), get_lengths(second)
    first_flags, second_flags = first[5].astype(np.uint8), second[5].astype(np.uint8)
    min_length, max_length = np.minimum(*lengths), np.maximum(*lengths)
    differences = first[:4] ^ second[:4]
    equal_byte_counts = np.bitwise_count(~differences & (differences - 1)) >> 3
    low, high = equal_byte_counts[::2], equal_byte_counts[1::2]
    prefix, suffix = np.minimum(low + high * (low == 8), min_length)
    is_covered = (prefix + suffix >= max_length) | (np.minimum(prefix, suffix) == _MAX_AFFIX_LENGTH)
    is_same = is_covered & (min_length == max_length)
    is_inner_edit = (prefix + suffix >= max_length - 1) & (prefix >= 3) & (prefix < min_length)
    phrase_count = (first_flags >> 1 & 1) + (second_flags >> 1 & 1)
    # Phrases share letters because they share a word, which does not make them synonyms.
    is_comparable = (phrase_count == 0) | is_same
    bigram_counts = np.bitwise_count([first[4] & second[4], first[4] | second[4]])
    return SpellingComparison(
        phrase_count,
        is_comparable * prefix / max_length,
        is_comparable * suffix / max_length,
        is_comparable * bigram_counts[0] / bigram_counts[1],
        is_same,
        is_inner_edit & (min_length > _MIN_STEM_LENGTH) & ~is_same,
        is_comparable
        & (np.maximum(prefix, suffix) == min_length)
        & (max_length - min_length >= _MIN_STEM_LENGTH),
        (first_flags & second_flags & 1 > 0) & ~is_same,
    )


def encode_compounds(
    lemmas: Sequence[str], is_headword: Callable[[str], bool]
) -> dict[str, np.ndarray]:
    """Return the arrays for `detect_compounds`: a hash of each lemma, and of its parts.

    The parts of a phrase are its runs of words. A solid compound has only its modifier (`brain` in
    `brainstem`), since one that ends in a word may be its synonym (`airplane` and `plane`).
    """

    def hash_text(text: str) -> int:
        """A part may be plural: `set of Pods`."""
        return (
            xxh32_intdigest(_SEPARATOR_PATTERN.sub("", text.lower()).removesuffix("s").encode()) | 1
        )

    def list_parts(lemma: str) -> list[str]:
        words = _WORD_PATTERN.findall(lemma)
        if len(words) < 2:
            splits = range(_MIN_STEM_LENGTH, len(lemma) - _MIN_STEM_LENGTH + 1)
            return [lemma[:split] for split in splits if is_headword(lemma[split:])]
        return [
            "".join(words[start : start + length])
            for length in range(1, len(words))
            for start in range(len(words) - length + 1)
        ]

    part_hashes = np.zeros((len(lemmas), _MAX_PARTS), np.uint32)
    for row, lemma in enumerate(lemmas):
        for column, part in enumerate(list_parts(lemma)[:_MAX_PARTS]):
            part_hashes[row, column] = hash_text(part)
    lemma_hashes = np.fromiter(map(hash_text, lemmas), np.uint32)
    part_bits = (part_hashes > 0) * _get_hash_bits(part_hashes)
    return {
        "lemma_hashes": lemma_hashes,
        "lemma_bits": _get_hash_bits(lemma_hashes),
        "part_hashes": part_hashes,
        "part_bits": np.bitwise_or.reduce(part_bits, axis=1),  # a Bloom filter
    }


def _get_hash_bits(hashes: np.ndarray) -> np.ndarray:
    return np.asarray(np.uint64(1) << (hashes >> 26))


def detect_compounds(
    arrays: Mapping[str, np.ndarray], first_rows: np.ndarray, second_rows: np.ndarray
) -> np.ndarray:
    """Return a mask of the pairs in which one lemma is a part of the other."""
    is_compound = np.zeros(len(first_rows), bool)
    for whole_rows, part_rows in ((first_rows, second_rows), (second_rows, first_rows)):
        shared_bits = arrays["part_bits"].take(whole_rows) & arrays["lemma_bits"].take(part_rows)
        indices = np.flatnonzero(shared_bits > 0)
        hashes = arrays["lemma_hashes"][part_rows[indices], None]
        is_compound[indices] |= (arrays["part_hashes"][whole_rows[indices]] == hashes).any(axis=1)
    return is_compound
