"""A thesaurus in the format that Lin published: simN.lsp, simV.lsp and simA.lsp."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from thes.evaluation.entries import Entries
from thes.evaluation.errors import EvaluationError, make_read_error
from thes.evaluation.systems import EvaluatedSystem, Headwords, filter_neighbors
from thes.files import open_text

_POS_BY_FILE_NAME = frozendict(
    {"simN.lsp": ("noun",), "simV.lsp": ("verb",), "simA.lsp": ("adj", "adv")}
)
_ENTRY_HEADER = re.compile(r"\((.+) \(desc [^)]*\) \(sims\s*")
_NEIGHBOR_DTYPE = np.dtype([("neighbor", np.int64), ("score", np.float32)])


class LspThesaurus(EvaluatedSystem):
    """An .lsp file or a directory of them. A pair that is in neither word's entry scores 0."""

    def __init__(self, name: str, path: Path, headwords: Headwords) -> None:
        self.name = name
        file_paths = [path]
        if path.is_dir():
            file_paths = list(filter(Path.exists, map(path.joinpath, _POS_BY_FILE_NAME)))
        if not file_paths or file_paths[0].name not in _POS_BY_FILE_NAME:
            raise EvaluationError(
                f"{path} must be one of {', '.join(_POS_BY_FILE_NAME)}, or a directory that "
                "contains one. Rename the file: its name determines the part of speech."
            )
        self._neighbor_lists: dict[int, np.ndarray] = {}
        for file_path in file_paths:
            for pos in _POS_BY_FILE_NAME[file_path.name]:
                word_ids = headwords.get_ids(pos)
                lemmas = headwords.get_lemmas(word_ids)
                ids_by_lemma = dict(zip(lemmas, word_ids.tolist(), strict=True))
                try:
                    self._neighbor_lists.update(_read_entries(file_path, ids_by_lemma))
                except (OSError, ValueError) as error:
                    raise make_read_error(file_path, error) from error
        self.has_word = np.zeros(headwords.id_count, bool)
        self.has_word[list(self._neighbor_lists)] = True

    def score_pair(self, word_id_a: int, word_id_b: int) -> float:
        list_a, list_b = self._neighbor_lists[word_id_a], self._neighbor_lists[word_id_b]
        matches = list_a[list_a["neighbor"] == word_id_b], list_b[list_b["neighbor"] == word_id_a]
        return float(np.concatenate(matches)["score"].max(initial=0))

    def search_neighbors(self, word_ids: np.ndarray, top: int) -> Entries:
        entries = Entries.allocate(len(word_ids), top)
        neighbor_lists = (self._neighbor_lists[word_id] for word_id in word_ids.tolist())
        filtered_lists = filter_neighbors(neighbor_lists, word_ids, len(self.has_word))
        for row, (records, indices) in enumerate(filtered_lists):
            entries.set_row(row, indices, records["score"])
        return entries


def _read_entries(path: Path, ids_by_lemma: dict[str, int]) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each word id with its neighbour records, skipping words not in `ids_by_lemma`."""
    with open_text(path) as lines:
        for line in filter(str.strip, lines):
            if not (header := _ENTRY_HEADER.fullmatch(line)):
                raise ValueError(f"expected an entry header, got {line[:40].strip()!r}")
            word_id = ids_by_lemma.get(header[1].strip('"'))
            scores: dict[int, float] = {}
            for line in lines:
                if line.startswith("))"):
                    break
                if word_id is not None:
                    lemma, _, score = line.rpartition("\t")
                    if (neighbor_id := ids_by_lemma.get(lemma.strip('"'), word_id)) != word_id:
                        scores.setdefault(neighbor_id, float(score))
            else:
                raise ValueError("the last entry is truncated")
            if word_id is not None:
                ranking = sorted(scores.items(), key=lambda item: -item[1])
                yield word_id, np.array(ranking, _NEIGHBOR_DTYPE)
