"""One version of an index, with the accessors that all queries share."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from thes.errors import StoreError, UsageError
from thes.pos import HEADWORD_POS, POS
from thes.scoring.measures import Measure, resolve_measure
from thes.store.index import Index
from thes.store.neighbors import NeighborTable
from thes.store.pattern_pairs import ABBREVIATION
from thes.store.schema import ComponentName
lazy from thes.query.results import Context, Word
lazy from thes.store.spellings import Spellings

DEFAULT_MEASURE = "lin"
# Valid relation names, even for a corpus in which they do not occur.
_STANDARD_RELATIONS = (
    *("subj", "obj", "iobj", "adj-mod", "adv-mod", "nmod", "det"),
    *("gen", "num-mod", "conj", "appo", "pred", "comp", "obl"),
)


def get_measure(name: str | None) -> Measure:
    return resolve_measure(name or DEFAULT_MEASURE)


def argsort_by_count(records: np.ndarray) -> np.ndarray:
    """Return the indices that stably sort `records` by descending `count`."""
    return np.argsort(~records["count"], kind="stable")


class IndexSnapshot:
    """An immutable, thread-safe view of an index. Word ids are in descending frequency order."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.vocabulary = index.vocabulary

    def get_lemma(self, word_id: int) -> str:
        return self.vocabulary.lemmas[word_id]

    def get_pos(self, word_id: int) -> str:
        return POS[int(self.vocabulary.pos[word_id])]

    def get_lemma_and_pos(self, word_id: int) -> tuple[str, str]:
        return self.get_lemma(word_id), self.get_pos(word_id)

    def get_frequency(self, word_id: int) -> int:
        return int(self.vocabulary.frequency[word_id])

    def get_word(self, word_id: int) -> Word:
        lemma, pos = self.get_lemma_and_pos(word_id)
        return Word(lemma, pos, self.get_frequency(word_id), self.is_headword(word_id))

    def has_pos(self, word_id: int, pos_codes: range) -> bool:
        return int(self.vocabulary.pos[word_id]) in pos_codes

    def is_headword(self, word_id: int) -> bool:
        is_frequent = self.get_frequency(word_id) >= self.index.manifest.min_count
        return is_frequent and self.get_pos(word_id) in HEADWORD_POS

    @cached_property
    def headword_ids(self) -> np.ndarray:
        frequent_count = self.vocabulary.count_frequent_words(self.index.manifest.min_count)
        return np.flatnonzero(self.vocabulary.pos[:frequent_count] < len(HEADWORD_POS))

    @cached_property
    def lowercase_headwords(self) -> dict[int, str]:
        """The lowercased lemma of each headword id, in descending frequency order."""
        word_ids = self.headword_ids.tolist()
        lemmas = self.vocabulary.lemmas.get_first(word_ids[-1] + 1 if word_ids else 0)
        return {word_id: lemmas[word_id].lower() for word_id in word_ids}

    @cached_property
    def spellings(self) -> Spellings | None:
        """None for an index that was built before spelling variants were linked."""
        if ComponentName.SPELLINGS not in self.index.manifest.components:
            return None
        return Spellings(self.index.get_component(ComponentName.SPELLINGS))

    @cached_property
    def variant_groups(self) -> list[list[int]]:
        """The word ids of each group of spelling variants, most frequent first."""
        return self.spellings.read_groups() if self.spellings else []

    def get_variant_ids(self, word_id: int) -> list[int]:
        """Return the most frequent word for each other spelling of `word_id`."""
        ids_by_spelling = {self.get_lemma(word_id).lower(): word_id}
        for other_id in self.spellings.find_group(word_id) if self.spellings else ():
            ids_by_spelling.setdefault(self.get_lemma(other_id).lower(), other_id)
        return list(ids_by_spelling.values())[1:]

    def get_neighbor_table(self, measure: Measure) -> NeighborTable:
        """Return the stored table of `measure`, or raise StoreError if the index has none."""
        if measure.name not in self.index.measures:
            raise StoreError(
                f"The index at {self.index.folder} has no {measure.name} scores yet. "
                f"Add them with `thes score --measure {measure.name}`."
            )
        return self.index.get_neighbor_table(measure.name)

    def get_abbreviation_pairs(self, word_id: int) -> list[tuple[int, int]]:
        """Return the (long form id, short form id) pairs with `word_id`, most frequent first."""
        records = self.index.pattern_pairs[ABBREVIATION]
        records = records[(records["first"] == word_id) | (records["second"] == word_id)]
        return [
            (long_id, short_id)
            for long_id, short_id, _ in records[argsort_by_count(records)].tolist()
            if "num" not in (self.get_pos(long_id), self.get_pos(short_id))  # "intravenous (IV)"
        ]

    def get_long_form_ids(self, word_id: int) -> list[int]:
        pairs = self.get_abbreviation_pairs(word_id)
        return [long_id for long_id, short_id in pairs if short_id == word_id]

    def get_relation_id(self, name: str | None) -> int | None:
        """Return None if `name` is None, and -1 for a valid relation absent from the corpus."""
        if name is None:
            return None
        relations, relation = self.index.counts.relations, name.strip().lower()
        if relation in relations:
            return relations.index(relation)
        if (
            relation.startswith(("prep_", "obl_"))
            or relation.removesuffix("-of") in _STANDARD_RELATIONS
        ):
            return -1
        raise UsageError(
            f"Unknown relation {name!r}. Use {', '.join(_STANDARD_RELATIONS)} or prep_ and a "
            "preposition, with -of for the inverse."
        )

    def read_context_counts(self, word_id: int, relation_id: int | None) -> np.ndarray:
        """Return the COUNT_DTYPE records of `word_id`, optionally restricted to one relation."""
        counts = self.index.counts
        records = counts.read_row(word_id)
        if relation_id is not None:
            records = records[counts.feature_relation[records["feature"]] == relation_id]
        return records

    def decode_features(self, feature_ids: np.ndarray) -> Iterator[tuple[str, str, str]]:
        """Yield the (relation, other, other_pos) of each feature id."""
        counts = self.index.counts
        other_ids = counts.feature_word[feature_ids]
        return zip(
            map(counts.relations.__getitem__, counts.feature_relation[feature_ids].tolist()),
            self.vocabulary.lemmas.get_strings(other_ids),
            map(POS.__getitem__, self.vocabulary.pos[other_ids].tolist()),
            strict=True,
        )

    def get_contexts(self, feature_ids: np.ndarray) -> tuple[Context, ...]:
        return tuple(Context(*fields) for fields in self.decode_features(feature_ids))
