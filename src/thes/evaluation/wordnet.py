"""A reader for WordNet's database files."""

import os
import re
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from thes.evaluation.errors import EvaluationError
from thes.files import open_text

WORDNET_POS = ("noun", "verb", "adj", "adv")
_REMEDY = (
    "Install it with `pip install nltk && python -m nltk.downloader wordnet` or "
    "`sudo apt install wordnet-base`, or pass its directory to --wordnet."
)
_SYSTEM_DIRECTORIES = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0",
    "/usr/local/WordNet-3.0",
    "/opt/homebrew/opt/wordnet",
    "/usr/local/opt/wordnet",
)
_SUBDIRECTORIES = ("", "dict", "wordnet", "corpora/wordnet")
_SYNTACTIC_MARKER = re.compile(r"\((a|p|ip)\)$")  # of an adjective: "galore(ip)"


class Synset(NamedTuple):
    words: list[str]  # in lower case, with spaces
    sense_keys: list[str]  # nouns only
    hypernyms: list[str]  # synset offsets
    antonyms: list[tuple[int, str]]  # (1-based index into `words` or 0 for all, synset offset)


class WordNet:
    """A WordNet database. Lookups ignore case, and phrases are written with spaces."""

    def __init__(self, directory: Traversable) -> None:
        self._directory = directory
        self._synsets: dict[str, dict[str, Synset]] = {}
        self._senses: dict[str, dict[str, list[str]]] = {}

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> WordNet:
        """Open the directory or zip file `path`; by default NLTK's data or a system package."""
        for root in _list_search_paths() if path is None else [Path(path).expanduser()]:
            for directory in _iter_candidate_directories(root):
                if directory.joinpath("data.noun").is_file():
                    return cls(directory)
        problem = "WordNet is not installed." if path is None else f"There is no WordNet at {path}."
        raise EvaluationError(f"{problem} {_REMEDY}")

    def get_synsets(self, pos: str) -> dict[str, Synset]:
        """Return the synsets by offset; there are none unless `pos` is in WORDNET_POS."""
        if pos not in self._synsets:
            file_name = f"data.{pos}"
            lines = self._read_lines(file_name) if pos in WORDNET_POS else []
            try:
                synsets = dict(_parse_synset(line) for line in lines if line[:1].isdigit())
            except (ValueError, IndexError) as error:
                raise self._make_damage_error(file_name) from error
            for synset in synsets.values():
                if not synsets.keys() >= {*synset.hypernyms, *dict(synset.antonyms).values()}:
                    raise self._make_damage_error(file_name)
            self._synsets[pos] = synsets
        return self._synsets[pos]

    def get_senses(self, word: str, pos: str) -> list[str]:
        """Return the offsets of the synsets that contain `word`."""
        if pos not in self._senses:
            senses = defaultdict(list)
            for offset, synset in self.get_synsets(pos).items():
                for member in dict.fromkeys(synset.words):
                    senses[member].append(offset)
            self._senses[pos] = senses
        return self._senses[pos].get(word.lower(), [])

    def has_word(self, word: str, pos: str) -> bool:
        return bool(self.get_senses(word, pos))

    def get_synonyms(self, word: str, pos: str) -> set[str]:
        """Return the other members of the synsets that contain `word`."""
        synsets, offsets = self.get_synsets(pos), self.get_senses(word, pos)
        return {member for offset in offsets for member in synsets[offset].words} - {word.lower()}

    def get_opposites(self, word: str, pos: str) -> set[str]:
        """Return the members of the synsets of the antonyms of `word`."""
        synsets, word = self.get_synsets(pos), word.lower()
        opposites = set()
        for offset in self.get_senses(word, pos):
            for word_number, target_offset in synsets[offset].antonyms:
                if not word_number or synsets[offset].words[word_number - 1] == word:
                    opposites.update(synsets[target_offset].words)
        return opposites - {word}

    def read_noun_counts(self) -> dict[str, int]:
        """Return the SemCor count of each noun synset, by offset."""
        sense_counts: Counter[str] = Counter()
        try:
            for sense_key, _, count in map(str.split, self._read_lines("cntlist.rev")):
                sense_counts[sense_key] += int(count)
        except ValueError as error:
            raise self._make_damage_error("cntlist.rev") from error
        return {
            offset: sum(sense_counts[sense_key] for sense_key in set(synset.sense_keys))
            for offset, synset in self.get_synsets("noun").items()
        }

    def _read_lines(self, file_name: str) -> list[str]:
        try:
            with open_text((self._directory / file_name).open("rb"), encoding="utf-8") as file:
                return file.read().splitlines()
        except (OSError, UnicodeError, zipfile.BadZipFile) as error:
            raise self._make_damage_error(file_name) from error

    def _make_damage_error(self, file_name: str) -> EvaluationError:
        path = self._directory / file_name
        return EvaluationError(f"WordNet's {path} is missing or damaged. {_REMEDY}")


def _parse_synset(line: str) -> tuple[str, Synset]:
    """Return the offset and synset of a data line in the format of wndb(5)."""
    offset, lexicographer_file, synset_type, word_count, *fields = line.partition("|")[0].split()
    words_end = 2 * int(word_count, 16)
    lemmas = [lemma.lower() for lemma in fields[:words_end:2]]
    sense_keys, hypernyms, antonyms = [], [], []
    if synset_type == "n":
        sense_keys = [
            f"{lemma}%1:{lexicographer_file}:{int(lexical_id, 16):02}::"
            for lemma, lexical_id in zip(lemmas, fields[1:words_end:2], strict=True)
        ]
    elif synset_type in "as":
        lemmas = [_SYNTACTIC_MARKER.sub("", lemma) for lemma in lemmas]
    for start in range(words_end + 1, words_end + 1 + 4 * int(fields[words_end]), 4):
        symbol, target_offset, target_type, word_numbers = fields[start : start + 4]
        if symbol in ("@", "@i"):
            hypernyms.append(target_offset)
        elif symbol == "!" and target_type.replace("s", "a") == synset_type.replace("s", "a"):
            antonyms.append((int(word_numbers[:2], 16), target_offset))
    words = [lemma.replace("_", " ") for lemma in lemmas]
    return offset, Synset(words, sense_keys, hypernyms, antonyms)


def _list_search_paths() -> list[Path]:
    """Return the paths from the environment, then NLTK's defaults, then system packages."""
    environment_paths = [os.environ.get("WNSEARCHDIR"), os.environ.get("WNHOME")]
    environment_paths += os.environ.get("NLTK_DATA", "").split(os.pathsep)
    nltk_roots = [Path.home(), os.environ.get("APPDATA")]
    for prefix in (sys.prefix, "/usr", "/usr/local"):
        nltk_roots += [prefix, Path(prefix, "share"), Path(prefix, "lib")]
    nltk_paths = [Path(root, "nltk_data") for root in nltk_roots if root]
    paths = (*environment_paths, *nltk_paths, *_SYSTEM_DIRECTORIES)
    return [Path(path).expanduser() for path in paths if path]


def _iter_candidate_directories(root: Path) -> Iterator[Traversable]:
    yield from (root / subdirectory for subdirectory in _SUBDIRECTORIES)
    # NLTK's downloader does not extract the archive.
    for archive in (root, root / "corpora" / "wordnet.zip"):
        if zipfile.is_zipfile(archive):
            yield from (zipfile.Path(archive, prefix) for prefix in ("wordnet/", "dict/", ""))
