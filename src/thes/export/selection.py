"""Apply the filters and the review decisions to the neighbour lists of an index."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from thes.arrays import concatenate_records
from thes.export.filters import Filters
from thes.export.formats import ExportFormat
from thes.export.search.rules import RuleSummary
from thes.export.words import WordTable
from thes.normalize import normalize_text
from thes.pos import HEADWORD_POS
from thes.review.decisions import ACCEPT, OPPOSITE, Decision
from thes.review.learning import learn_confidences
from thes.scoring.pair_scorer import PairScorer
from thes.store.index import Index

# `rank` is 1-based in the stored neighbour list, and 0 for an accepted pair that is not in it.
LINK_DTYPE = np.dtype(
    [
        ("neighbor", "<i4"),
        ("score", "<f4"),
        ("rank", "<i4"),
        ("shared_count", "<i4"),
        ("is_opposite", "?"),
        ("is_accepted", "?"),
    ]
)
_RECORD_BATCH_SIZE = 1 << 16


class Entry(NamedTuple):
    word_index: int  # into Selection.words, like the `neighbor` field of `links`
    links: np.ndarray  # LINK_DTYPE records in descending order of score


class Selection:
    """The entries of one export. They are read in batches and can be iterated repeatedly."""

    def __init__(
        self,
        index: Index,
        measure: str,
        filters: Filters,
        decisions: Collection[Decision],
        export_format: ExportFormat,
        term_decisions: Sequence[Decision] = (),
        rated_pairs: np.ndarray | None = None,
    ) -> None:
        """`rated_pairs` has the confidences. By default, they are learned from `decisions`."""
        self.index = index
        self.measure = measure
        self.filters = filters
        self.decisions = list(decisions)
        self.term_decisions = term_decisions  # on terms and broader links
        self.export_format = export_format
        self.requires_scores = not export_format.is_synonym_list  # of pairs that no list has
        self.index_name = normalize_text(index.folder.resolve().name)
        self.provenance = (
            f"Made by thes from {index.manifest.word_count:,} words of text, "
            f"with the {measure} measure."
        )
        self._table = index.get_neighbor_table(measure)
        self.max_rank = int(np.diff(self._table.row_starts).max(initial=0))
        self.words = WordTable(index, len(self._table))
        self._decisions_by_word = self._group_decisions(decisions)
        self._get_pair_score = cache(self._compute_pair_score)
        self._confident_neighbors = self._find_confident_neighbors(rated_pairs)
        self._word_mask = self.compute_word_mask(
            np.array(self.words.pos), np.array(self.words.frequency)
        )
        self._is_unsupported = np.zeros(len(self.words), bool)
        self.excluded_indices: set[int] = set()  # unsupported words that passed the filters
        self.link_counts = np.zeros(len(self.words), np.int64)  # filled in during iteration
        self.word_count = 0  # set by the writer of a word-level format
        self.rule_summary: RuleSummary | None = None  # set by the writer of search rules

    def compute_word_mask(self, pos: np.ndarray, frequency: np.ndarray) -> np.ndarray:
        """Return a mask of the words whose `pos` and `frequency` pass the filters."""
        filters = self.filters
        keep_mask = frequency >= filters.min_frequency
        if filters.max_frequency is not None:
            keep_mask &= frequency <= filters.max_frequency
        if filters.pos:
            keep_mask &= pos == filters.pos
        return keep_mask

    def exclude_words(self, is_unsupported: Callable[[str], bool]) -> None:
        """Exclude the words whose lemma the format cannot encode."""
        self._is_unsupported = np.array(list(map(is_unsupported, self.words.lemmas)), bool)

    def iter_entries(self) -> Iterator[Entry]:
        """Yield the non-empty entries in descending order of word frequency."""
        return self._build_entries(self._iter_rows())

    def read_entries(self, word_indices: Iterable[int]) -> list[Entry]:
        """Return the non-empty entries of `word_indices`."""
        return list(self._build_entries((i, self._table.read_row(i)) for i in word_indices))

    def find_linked_words(self) -> list[int]:
        """Return the indices of the words that have an entry or appear in one."""
        is_linked = np.zeros(len(self.words), bool)
        for word_index, links in self.iter_entries():
            is_linked[word_index] = is_linked[links["neighbor"]] = True
        return np.flatnonzero(is_linked).tolist()

    def select_words(self) -> list[int]:
        """Return the word indices for a word-level format. A pair filter keeps both words."""
        if self.filters.has_pair_filter:
            word_ids = self.words.word_ids
            return [index for index in self.find_linked_words() if word_ids[index] is not None]
        headword_ids = self._table.headwords
        selected_ids: list[int] = headword_ids[self._word_mask[headword_ids]].tolist()
        return selected_ids

    def group_entries(self, keys: Sequence[str | None]) -> Iterator[tuple[str, list[Entry]]]:
        """Group the entries by `keys[word_index]`, skipping words whose key is None."""
        indices_by_key = defaultdict(list)
        for word_index, key in enumerate(keys):
            indices_by_key[key].append(word_index)
        for word_index, row in self._iter_rows():
            key = keys[word_index]
            if key is not None and (group := indices_by_key.pop(key, None)):
                other_indices = (index for index in group if index != word_index)
                entries = self._build_entries([(word_index, row)])
                if group_entries := [*entries, *self.read_entries(other_indices)]:
                    yield key, group_entries

    def _group_decisions(self, decisions: Collection[Decision]) -> dict[int, dict[int, str]]:
        """Return a symmetric map from word index to neighbour index to decision."""
        decisions_by_word: dict[int, dict[int, str]] = defaultdict(dict)
        match_word = self.words.matcher.match_word

        def set_decision(first: int, second: int, decision: str) -> None:
            decisions_by_word[first][second] = decisions_by_word[second][first] = decision

        for entry in decisions:
            if entry.decision == ACCEPT:
                continue
            # Search rules ignore part of speech, so a rejection must cover all of them.
            for pos in HEADWORD_POS if self.export_format.is_search_engine else [entry.pos]:
                id_pairs = product(match_word(entry.word, pos), match_word(entry.neighbor, pos))
                for word_id, neighbor_id in id_pairs:
                    if max(word_id, neighbor_id) < self.words.headword_count:
                        set_decision(word_id, neighbor_id, entry.decision)
        for entry in decisions:
            if entry.decision == ACCEPT and self.filters.pos in (None, entry.pos):
                word_index = self.words.add_word(entry.word, entry.pos)
                neighbor_index = self.words.add_word(entry.neighbor, entry.pos)
                if word_index != neighbor_index:
                    set_decision(word_index, neighbor_index, ACCEPT)
        return dict(decisions_by_word)

    def _find_confident_neighbors(self, pairs: np.ndarray | None) -> dict[int, list[int]]:
        if not self.filters.min_confidence or self.filters.accepted_only:
            return {}
        if pairs is None:
            decisions_by_pair = {entry.key: entry for entry in self.decisions}
            pairs, _ = learn_confidences(self.index, self.measure, decisions_by_pair)
        pairs = pairs[pairs["confidence"] >= self.filters.min_confidence]
        if self.export_format.is_search_engine:
            pairs = pairs[~pairs["ambiguous"]]
        return build_adjacency_lists(pairs["word"], pairs["neighbor"])

    def _iter_rows(self) -> Iterator[tuple[int, np.ndarray]]:
        table = self._table
        for start_row, stop_row in table.split_into_batches(_RECORD_BATCH_SIZE):
            records = table.read_rows(start_row, stop_row)
            offsets = table.row_starts[start_row : stop_row + 1] - table.row_starts[start_row]
            for word_index, (start, stop) in enumerate(pairwise(offsets.tolist()), start_row):
                if (
                    self._allows_unreviewed_links(word_index)
                    or word_index in self._decisions_by_word
                ):
                    yield word_index, records[start:stop]
        for word_index in range(len(table), len(self.words)):
            yield word_index, table.read_row(word_index)

    def _allows_unreviewed_links(self, word_index: int) -> bool:
        is_confident = word_index in self._confident_neighbors or not self.filters.min_confidence
        return is_confident and self._word_mask[word_index] and not self.filters.accepted_only

    def _build_entries(self, rows: Iterable[tuple[int, np.ndarray]]) -> Iterator[Entry]:
        for word_index, row in rows:
            links = self._drop_unsupported_links(word_index, self._build_links(word_index, row))
            self.link_counts[word_index] = len(links)
            if len(links):
                yield Entry(word_index, links)

    def _build_links(self, word_index: int, row: np.ndarray) -> np.ndarray:
        links = np.zeros(len(row), LINK_DTYPE)
        for field in ("neighbor", "score", "shared_count", "is_opposite"):
            links[field] = row[field]
        links["rank"] = np.arange(1, len(row) + 1)
        keep_mask = self._compute_link_mask(word_index, links)
        added_links, decisions = [], self._decisions_by_word.get(word_index, {})
        neighbor_indices = links["neighbor"].tolist() if decisions else []
        for neighbor_index, decision in decisions.items():
            if neighbor_index not in neighbor_indices:
                if decision == ACCEPT:
                    added_links.append(self._make_accepted_link(word_index, neighbor_index))
                continue
            position = neighbor_indices.index(neighbor_index)
            if decision == ACCEPT:
                links["is_accepted"][position], links["is_opposite"][position] = True, False
            elif decision == OPPOSITE and self.export_format.marks_opposites:
                links["is_opposite"][position] = True
            else:
                keep_mask[position] = False
        if not self.filters.include_opposites:
            keep_mask &= ~links["is_opposite"]
        links = links.compress(keep_mask | links["is_accepted"])
        if added_links:
            links = concatenate_records([links, np.array(added_links, LINK_DTYPE)])
            links = links.take(np.argsort(-links["score"], kind="stable"))
        return links

    def _compute_link_mask(self, word_index: int, links: np.ndarray) -> np.ndarray:
        filters, neighbor_indices = self.filters, links["neighbor"]
        if not len(links) or not self._allows_unreviewed_links(word_index):
            return np.zeros(len(links), bool)
        keep_mask: np.ndarray = self._word_mask[neighbor_indices]
        # `top` precedes the pair filters, so removing a pair never promotes a lower-ranked one.
        if filters.top:
            keep_mask &= np.cumsum(keep_mask) <= filters.top
        if filters.min_score is not None:
            keep_mask &= links["score"] >= np.float64(filters.min_score)
        if filters.reciprocal:
            keep_mask &= links["rank"] == 1
            keep_mask &= self._table.best_neighbor[neighbor_indices] == word_index
        if filters.min_confidence:
            keep_mask &= np.isin(neighbor_indices, self._confident_neighbors[word_index])
        return keep_mask

    def _drop_unsupported_links(self, word_index: int, links: np.ndarray) -> np.ndarray:
        if len(links) and self._is_unsupported[word_index]:
            self.excluded_indices.add(word_index)
            return links[:0]
        is_unsupported: np.ndarray = self._is_unsupported[links["neighbor"]]
        if not is_unsupported.any():
            return links
        self.excluded_indices.update(links["neighbor"][is_unsupported].tolist())
        return np.compress(~is_unsupported, links)

    def _make_accepted_link(
        self, word_index: int, neighbor_index: int
    ) -> tuple[int, float, int, int, bool, bool]:
        """Return the LINK_DTYPE fields of an accepted pair that is not in the stored list."""
        word_id, neighbor_id = self.words.word_ids[word_index], self.words.word_ids[neighbor_index]
        score, shared_count = 0.0, 0
        if word_id is not None and neighbor_id is not None and self.requires_scores:
            score, shared_count = self._get_pair_score(*sorted((word_id, neighbor_id)))
        return neighbor_index, score, 0, shared_count, False, True

    def _compute_pair_score(self, first_id: int, second_id: int) -> tuple[float, int]:
        """Return the score of a pair and its number of shared features."""
        explanation = PairScorer(self.index, self.measure).explain_pair(first_id, second_id)
        return explanation.score, len(explanation.features)


def build_adjacency_lists(first_ids: np.ndarray, second_ids: np.ndarray) -> dict[int, list[int]]:
    """Return the adjacency lists of the undirected edges (`first_ids[i]`, `second_ids[i]`)."""
    adjacent_ids = defaultdict(list)
    for first_id, second_id in zip(first_ids.tolist(), second_ids.tolist(), strict=True):
        adjacent_ids[first_id].append(second_id)
        adjacent_ids[second_id].append(first_id)
    return dict(adjacent_ids)


def get_scored_neighbors(links: np.ndarray) -> Iterator[tuple[int, float]]:
    return zip(links["neighbor"].tolist(), links["score"].tolist(), strict=True)
