"""A static, searchable website. Its data files are scripts, which also load from a file: URL."""

import json
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from thes.corpus.generated import CHECKSUM_PLACEHOLDER, insert_checksum
from thes.errors import UsageError
from thes.export.selection import Entry, Selection
from thes.query.thesaurus import Thesaurus

_SITE_DIRECTORY = Path(__file__).with_name("site")
# Constant, so that an export replaces every file of an earlier one, which may have had sentences.
_SHARD_COUNT = 32


def generate_files(selection: Selection, sentences: int = 0) -> Iterator[tuple[str, list[bytes]]]:
    """Yield the files of the site, with up to `sentences` corpus sentences per entry."""
    if sentences < 0:
        raise UsageError(f"sentences must be an integer >= 0, got {sentences}.")
    thesaurus = Thesaurus(selection.index)
    entries_by_lemma = defaultdict(list)  # in descending order of frequency
    for entry in selection.iter_entries():
        lemma = selection.words.lemmas[entry.word_index]
        entries_by_lemma[lemma].append(_describe_entry(selection, thesaurus, entry, sentences))

    page = _read_site_file("index.html").format(
        checksum=CHECKSUM_PLACEHOLDER,
        title=escape(selection.index_name),
        lang=escape(selection.index.manifest.lang),
        provenance=escape(selection.provenance),
    )
    yield "index.html", [insert_checksum(page).encode()]
    for name in ("thesaurus.css", "thesaurus.js"):
        yield name, _encode_source(_read_site_file(name))
    yield (
        "words.js",
        _encode_data("words", {"shardCount": _SHARD_COUNT, "words": [*entries_by_lemma]}),
    )
    entries = list(entries_by_lemma.values())
    for shard in range(_SHARD_COUNT):
        yield f"entries-{shard}.js", _encode_data(f"entries-{shard}", entries[shard::_SHARD_COUNT])


def _describe_entry(
    selection: Selection, thesaurus: Thesaurus, entry: Entry, sentence_count: int
) -> dict[str, Any]:
    words, word_index = selection.words, entry.word_index
    lemma, pos = words.lemmas[word_index], words.pos[word_index]
    columns = entry.links[["neighbor", "score", "is_accepted"]].tolist()
    has_sentences = sentence_count and words.word_ids[word_index] is not None
    examples = thesaurus.examples(lemma, pos, sentence_count) if has_sentences else []
    return {
        "pos": pos,
        "frequency": words.frequency[word_index],
        "neighbors": [
            [words.lemmas[neighbor_index], round(score, 3), is_accepted]
            for neighbor_index, score, is_accepted in columns
        ],
        "sentences": [example.sentence for example in examples],
    }


def _read_site_file(name: str) -> str:
    return (_SITE_DIRECTORY / name).read_text()


def _encode_source(source: str) -> list[bytes]:
    return [insert_checksum(f"/* {CHECKSUM_PLACEHOLDER} */\n{source}").encode()]


def _encode_data(name: str, value: object) -> list[bytes]:
    # ASCII escapes make the data independent of the charset that a web server declares.
    return _encode_source(f'siteData["{name}"] = {json.dumps(value, separators=(",", ":"))};\n')
