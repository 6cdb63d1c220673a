"""The interface of an evaluated thesaurus, and the words on which thesauri are compared."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from thes.evaluation.entries import Entries
from thes.pipeline.progress import Progress
from thes.pos import HEADWORD_POS
from thes.store.vocabulary import Vocabulary


class Headwords:
    """The headwords of an index, by vocabulary id."""

    def __init__(self, vocabulary: Vocabulary, word_ids: np.ndarray) -> None:
        self.vocabulary, self.word_ids = vocabulary, word_ids
        self.id_count = int(word_ids.max(initial=-1)) + 1
        self.lemmas = vocabulary.lemmas.get_first(self.id_count)
        self._ids_by_lemma: dict[str, list[int]] = {}
        for word_id in word_ids.tolist():
            self._ids_by_lemma.setdefault(self.lemmas[word_id].lower(), []).append(word_id)

    def __contains__(self, word_id: int) -> bool:
        return word_id < self.id_count and word_id in self.find_ids(self.lemmas[word_id])

    def get_pos(self, word_id: int) -> str:
        return HEADWORD_POS[int(self.vocabulary.pos[word_id])]

    def get_ids(self, pos: str) -> np.ndarray:
        return self.word_ids.compress(self.vocabulary.pos[self.word_ids] == HEADWORD_POS.index(pos))

    def get_lemmas(self, word_ids: np.ndarray) -> list[str]:
        return [self.lemmas[word_id] for word_id in word_ids.tolist()]

    def find_ids(self, lemma: str, parts_of_speech: Sequence[str] = HEADWORD_POS) -> list[int]:
        """Return the headwords with `lemma`, ignoring case, by descending frequency."""
        word_ids = self._ids_by_lemma.get(lemma.lower(), ())
        return [word_id for word_id in word_ids if self.get_pos(word_id) in parts_of_speech]


class EvaluatedSystem(ABC):
    """A thesaurus under evaluation. All `word_ids` are in it and have one part of speech."""

    name: str
    has_word: np.ndarray  # a mask by word id

    @abstractmethod
    def score_pair(self, word_id_a: int, word_id_b: int) -> float: ...

    @abstractmethod
    def search_neighbors(self, word_ids: np.ndarray, top: int) -> Entries:
        """Return the `top` neighbours of each word among `word_ids`."""

    def list_neighbors(self, word_ids: np.ndarray, top: int) -> tuple[Entries, np.ndarray | None]:
        """Return the neighbours that users see, and the mask of flagged opposites if any."""
        return self.search_neighbors(word_ids, top), None


class SystemSet:
    """The compared systems. One with no word of a part of speech is excluded from that one."""

    def __init__(
        self,
        headwords: Headwords,
        systems: Sequence[EvaluatedSystem],
        parts_of_speech: Sequence[str],
        progress: Progress,
    ) -> None:
        self.headwords, self.systems, self._progress = headwords, systems, progress
        self.systems_by_pos: dict[str, list[EvaluatedSystem]] = {}
        self.shared_ids_by_pos: dict[str, np.ndarray] = {}
        for pos in parts_of_speech:
            word_ids = headwords.get_ids(pos)
            pos_systems = [system for system in systems if system.has_word[word_ids].any()]
            for system in pos_systems:
                word_ids = word_ids[system.has_word[word_ids]]
            if pos_systems and word_ids.size:
                self.systems_by_pos[pos], self.shared_ids_by_pos[pos] = pos_systems, word_ids

    def track_progress(
        self, stage: str, systems: Sequence[EvaluatedSystem]
    ) -> Iterator[EvaluatedSystem]:
        with self._progress.stage(stage, len(systems), "thesauri") as advance:
            for system in systems:
                yield system
                advance(1)

    def covers_all_pos(self, system: EvaluatedSystem, parts_of_speech: Sequence[str]) -> bool:
        return all(system in self.systems_by_pos[pos] for pos in parts_of_speech)


def filter_neighbors(
    neighbor_lists: Iterable[np.ndarray], word_ids: np.ndarray, id_count: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the records of each list whose `neighbor` is in `word_ids`, and its indices there."""
    indices_by_id = np.full(id_count, -1)
    indices_by_id[word_ids] = np.arange(len(word_ids))
    for records in neighbor_lists:
        indices = indices_by_id[records["neighbor"]]
        yield records[indices >= 0], indices[indices >= 0]
