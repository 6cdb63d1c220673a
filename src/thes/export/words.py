"""The words of an export: the headwords, followed by the other words of accepted pairs."""

from thes.pos import POS
from thes.review.matching import get_matcher
from thes.store.index import Index


class WordTable:
    """Parallel lists by word index. Below `headword_count`, an index equals the vocabulary id."""

    def __init__(self, index: Index, headword_count: int) -> None:
        self.vocabulary = index.vocabulary
        self.matcher = get_matcher(index)
        self.headword_count = headword_count
        self.lemmas = self.vocabulary.lemmas.get_first(headword_count)
        self.pos = [POS[code] for code in self.vocabulary.pos[:headword_count].tolist()]
        self.frequency: list[int] = self.vocabulary.frequency[:headword_count].tolist()
        self.word_ids: list[int | None] = list(range(headword_count))  # None if not in the corpus
        self._added_indices: dict[tuple[str, str], int] = {}

    def __len__(self) -> int:
        return len(self.lemmas)

    def add_word(self, lemma: str, pos: str) -> int:
        """Return the index of a word, appending the word if it is absent."""
        word_id = self.matcher.find_word_id(lemma, pos)
        if word_id is not None and word_id < self.headword_count:
            return word_id
        word_index = self._added_indices.setdefault((lemma, pos), len(self))
        if word_index == len(self):
            self.lemmas.append(lemma)
            self.pos.append(pos)
            self.frequency.append(0 if word_id is None else int(self.vocabulary.frequency[word_id]))
            self.word_ids.append(word_id)
        return word_index
