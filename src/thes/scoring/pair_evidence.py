"""Evidence on word pairs other than shared contexts: pattern counts, relations and spelling."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from thes.arrays import count_by_key, find_indices
from thes.scoring import spelling
from thes.scoring.weights import ContextCounts
from thes.store.index import Index
from thes.store.pattern_pairs import PATTERN_PAIR_DTYPE

type NamedArrays = Mapping[str, np.ndarray]

_PATTERNS = ("contrast", "range", "parallel", "or", "alias", "abbreviation")
LINK_TYPES = ("conj", "affix", *_PATTERNS)
# Columns of a relation profile, by descending frequency. The last pools all rarer relations.
_PROFILE_WIDTH = 48
_FIBONACCI_HASH_MULTIPLIER = 0x61C8864680B583EB


def encode_pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return int64 keys with `first` in the high 32 bits and `second` in the low 32 bits."""
    return np.asarray(first.astype(np.int64) << 32 | second)


def split_pair_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & 0xFFFFFFFF


def encode_symmetric_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the keys of all (first, second) pairs, followed by those of (second, first)."""
    return np.append(encode_pair_keys(first, second), encode_pair_keys(second, first))


def match_keys(sorted_keys: np.ndarray, query_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices into `query_keys` and into `sorted_keys` of the keys that are in both.

    A hash filter precedes the binary search, because most query keys are absent.
    """
    start = np.searchsorted(sorted_keys, query_keys.min(initial=np.iinfo(np.int64).max))
    stop = np.searchsorted(sorted_keys, query_keys.max(initial=0), side="right")
    sorted_keys = sorted_keys[start:stop]
    hash_bits = (16 * len(sorted_keys) + 1).bit_length()
    hash_filter, shift = np.zeros(1 << hash_bits, bool), 64 - hash_bits
    hash_filter[sorted_keys * _FIBONACCI_HASH_MULTIPLIER >> shift] = True
    query_indices = np.flatnonzero(
        hash_filter.take(query_keys * _FIBONACCI_HASH_MULTIPLIER >> shift)
    )
    key_indices = find_indices(sorted_keys, query_keys[query_indices])
    return query_indices[key_indices >= 0], start + key_indices[key_indices >= 0]


def summarize_contexts(contexts: ContextCounts, id_limit: int) -> dict[str, np.ndarray]:
    """Return the words' relation profiles, and their conjuncts with an id below `id_limit`."""
    counts, width = contexts.index.counts, _PROFILE_WIDTH
    entries = np.flatnonzero(contexts.match_relations(("conj", "conj-of")))
    conjuncts = np.empty(len(entries), PATTERN_PAIR_DTYPE)
    conjuncts["first"] = contexts.word_ids[
        contexts.word_relation_ids[entries] // len(counts.relations)
    ]
    conjuncts["second"] = counts.feature_word[contexts.features[entries]]
    conjuncts["count"] = contexts.counts[entries]

    columns = np.argsort(np.argsort(-counts.relation_total, kind="stable")).clip(max=width - 1)
    totals = contexts.word_relation_totals @ np.eye(width)[columns]
    # Quantized to integers, so that dot products are exact in any summation order.
    profiles = np.rint(255 * np.sqrt(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)))
    return {
        "conjuncts": conjuncts[conjuncts["second"] < id_limit],
        "relation_profiles": profiles.astype(np.uint8),
    }


def build_evidence(
    index: Index, word_ids: np.ndarray, summaries: Sequence[NamedArrays]
) -> dict[str, np.ndarray]:
    """Return the arrays for `WordPairs`, given sorted, distinct `word_ids` and their summaries."""
    vocabulary, lang = index.vocabulary, index.manifest.lang
    # The last element stays -1, and higher ids are clipped to it.
    row_by_id = np.full(int(word_ids.max(initial=0)) + 2, -1)
    row_by_id[word_ids] = np.arange(len(word_ids))
    lemmas = vocabulary.lemmas.get_strings(word_ids)
    pos = vocabulary.pos[word_ids]

    @cache
    def is_headword(form: str) -> bool:
        frequencies = vocabulary.frequency[vocabulary.find_word_ids(form)[:1]]
        return bool(len(frequencies) and frequencies[0] >= index.manifest.min_count)

    def select_pairs(records: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        records = records[row_by_id.take(records["first"], mode="clip") >= 0]
        first, second = (row_by_id.take(records[side], mode="clip") for side in ("first", "second"))
        keep_mask = (second >= 0) & (first != second)
        return first[keep_mask], second[keep_mask], records["count"][keep_mask]

    conjuncts = np.concatenate([summary["conjuncts"] for summary in summaries])
    first, second, counts = select_pairs(conjuncts)
    # Conjuncts are already symmetric: each word's row contributes one direction.
    links = [count_by_key(encode_pair_keys(first, second), counts)]
    affix_rows = np.array(list(spelling.find_affix_opposites(lemmas, pos, lang)), np.int64)
    affix_pairs = *affix_rows.reshape(-1, 2).T, np.ones(len(affix_rows), np.uint32)
    pattern_pairs = (select_pairs(index.pattern_pairs[pattern]) for pattern in _PATTERNS)
    for first, second, counts in (affix_pairs, *pattern_pairs):
        links.append(count_by_key(encode_symmetric_keys(first, second), np.tile(counts, 2)))
    link_keys = count_by_key(np.concatenate([keys for keys, _ in links]))[0]
    link_counts = np.zeros((len(LINK_TYPES), len(link_keys)), np.uint32)
    for type_counts, (keys, counts) in zip(link_counts, links, strict=True):
        type_counts[np.searchsorted(link_keys, keys)] = counts
    frequencies, spellings = (
        vocabulary.frequency[word_ids].astype(float),
        spelling.encode_spellings(lemmas),
    )
    return {
        "word_ids": word_ids,
        "row_by_id": row_by_id,
        "frequency": frequencies,
        "log_frequency": np.log(frequencies.clip(min=1)),
        "log_length": np.log(spelling.get_lengths(spellings)),
        "corpus_size": np.array([max(index.manifest.word_count, 1)]),
        "alphabetical_rank": np.argsort(spelling.argsort_lemmas(lemmas)),
        "relation_profiles": np.concatenate([part["relation_profiles"] for part in summaries]),
        "stems": spelling.encode_stems(lemmas, pos, lang),
        "spellings": spellings,
        **spelling.encode_compounds(lemmas, is_headword),
        "pos": pos,
        "link_keys": link_keys,
        "link_counts": link_counts,
    }


class WordPairs:
    """Pairs of word ids, with per-pair views of the arrays from `build_evidence`."""

    def __init__(
        self, evidence: NamedArrays, first_ids: np.ndarray, second_ids: np.ndarray
    ) -> None:
        self.evidence, self.first_ids, self.second_ids = evidence, first_ids, second_ids
        self.rows = evidence["row_by_id"].take(first_ids), evidence["row_by_id"].take(second_ids)

    @classmethod
    def from_links(cls, evidence: NamedArrays, link_indices: np.ndarray) -> WordPairs:
        """Return the pairs at `link_indices` of "link_keys", without searching for them."""
        rows = split_pair_keys(evidence["link_keys"].take(link_indices))
        pairs = cls(evidence, *map(evidence["word_ids"].take, rows))
        pairs._link_matches = np.arange(len(link_indices)), link_indices
        return pairs

    def __len__(self) -> int:
        return len(self.first_ids)

    @cached_property
    def _link_matches(self) -> tuple[np.ndarray, np.ndarray]:
        return match_keys(self.evidence["link_keys"], encode_pair_keys(*self.rows))

    def count_links(self, **weight_by_type: float) -> np.ndarray:
        """Return each pair's weighted sum of link counts. Keywords are LINK_TYPES."""
        totals, (pair_indices, link_indices) = np.zeros(len(self)), self._link_matches
        totals[pair_indices] = sum(
            self.evidence["link_counts"][LINK_TYPES.index(link_type)].take(link_indices) * weight
            for link_type, weight in weight_by_type.items()
        )
        return totals

    @cached_property
    def keys(self) -> np.ndarray:
        return encode_pair_keys(self.first_ids, self.second_ids)

    @cached_property
    def mean_frequency(self) -> np.ndarray:
        """The geometric mean of the two words' frequencies."""
        first, second = map(self.evidence["frequency"].take, self.rows)
        return np.asarray(np.sqrt((first * second).clip(min=1)))

    @cached_property
    def stem_overlap(self) -> np.ndarray:
        """The shared stem's fraction of the longer word; 0 for words with opposing affixes."""
        overlaps = spelling.compute_stem_overlap(self.evidence["stems"], *self.rows)
        return np.where(self.count_links(affix=1) == 0, overlaps, 0.0)
