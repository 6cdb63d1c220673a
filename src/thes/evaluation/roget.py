"""The nouns of Roget's Thesaurus (1911, Project Gutenberg's edition), and Lin's simRoget."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
lazy from scipy.sparse import csr_array

from thes.cache import get_cache_directory
from thes.evaluation.entries import split_row_blocks
from thes.evaluation.errors import EvaluationError, make_read_error
from thes.files import open_text

_DOWNLOAD_URL = "https://www.gutenberg.org/ebooks/10681.txt.utf-8"
_FILE_NAME = "pg10681.txt"
_END_MARKER = re.compile(r"^(\*\*\* ?END OF|End of (of )?E-Thesaurus)", re.MULTILINE)
_CATEGORY_HEADER = re.compile(r"^ *#?\d+(?:\.|[a-z]\.?) ", re.MULTILINE)
# From `N.` to the next part of speech, or to the blank line before a heading.
_NOUN_SECTION = re.compile(
    r"(?:--|\u2014)\s*N\.\s(.*?)(?=\s(?:V|Adj|Adv|Phr|Int)\.\s|\n *\n|\Z)", re.DOTALL
)
_ANNOTATION = re.compile(r"\[[^]]*\]|\([^)]*\)|\{[^}]*\}|[\^\u2020|!*]")
# `&c adj.`, `&c 494`, or a bare number.
_CROSS_REFERENCE = re.compile(r"&c\.?(\s+(n|v|adj|adv)\.)?|\d+[a-z]?\b")


class Roget:
    """The lower-case nouns of each category."""

    def __init__(self, categories: Sequence[set[str]]) -> None:
        self.categories = categories
        self.words = set[str]().union(*categories)

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Roget:
        """Read `path`; by default $THES_ROGET, or else the copy in the cache directory."""
        cache_path = get_cache_directory() / _FILE_NAME
        remedy = (
            f"Download it with `curl -L --create-dirs -o {shlex.quote(str(cache_path))} "
            f"{_DOWNLOAD_URL}`, or pass its path to --roget."
        )
        path = path or os.environ.get("THES_ROGET")
        file_path = Path(path or cache_path).expanduser()
        if not file_path.exists():
            problem = f"is not at {path}" if path else "is not installed"
            raise EvaluationError(f"Roget's Thesaurus {problem}. {remedy}")
        try:
            with open_text(file_path) as file:
                body = _END_MARKER.split(file.read())[0]
        except OSError as error:
            raise make_read_error(file_path, error) from error
        categories = [
            _parse_nouns(section)
            for category_text in _CATEGORY_HEADER.split(body)[1:]
            for section in _NOUN_SECTION.findall(category_text)
        ]
        if not categories:
            raise EvaluationError(
                f"{file_path} is not Project Gutenberg's Roget's Thesaurus. {remedy}"
            )
        return cls(categories)

    def has_word(self, noun: str) -> bool:
        return noun.lower() in self.words

    def compute_similarities(self, nouns: Sequence[str]) -> Iterator[np.ndarray]:
        """Yield the rows of the simRoget matrix of `nouns`, all of which must be in `words`.

        simRoget is the cosine of the sets of words that share a category with each noun.
        """
        word_ids = {word: word_id for word_id, word in enumerate(self.words)}
        cells = [
            (word_ids[word], category_id)
            for category_id, words in enumerate(self.categories)
            for word in words
        ]
        membership = csr_array((np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))))
        related = (membership[[word_ids[noun.lower()] for noun in nouns]] @ membership.T).sign()
        related_counts = related.sum(axis=1).astype(float)
        related_transposed = related.T.tocsr()
        for rows in split_row_blocks(len(nouns)):
            shared_counts = (related[rows] @ related_transposed).toarray()
            yield from shared_counts / np.sqrt(np.outer(related_counts[rows], related_counts))


def _parse_nouns(text: str) -> set[str]:
    text = _CROSS_REFERENCE.sub(",", _ANNOTATION.sub("", text.replace("-\n", "-")))
    return {" ".join(item.lower().split()) for item in re.split("[,;:.]", text)} - {""}
