"""TSV, CSV and JSON Lines: one row per neighbour, with the columns of `thes neighbors`."""

import json
from collections.abc import Callable, Iterator

import numpy as np

from thes.export.selection import Selection, build_adjacency_lists
from thes.query.escaping import escape_formula, format_tsv_field, get_field_names
from thes.query.results import Neighbor
from thes.store.pattern_pairs import ABBREVIATION

_BOOLEANS = ("false", "true")
_COLUMNS = get_field_names(Neighbor)


def generate_tsv(selection: Selection) -> Iterator[str]:
    yield "\t".join(_COLUMNS) + "\n"
    yield from _generate_rows(selection, format_tsv_field, _make_prefixes("\t"), "\n")


def generate_csv(selection: Selection) -> Iterator[str]:
    # Without a byte-order mark, Excel decodes the file with the local code page.
    yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"
    yield from _generate_rows(selection, _format_csv_field, _make_prefixes(","), "\r\n")


def generate_jsonl(selection: Selection) -> Iterator[str]:
    prefixes = {
        name: f'{separator or "{"}"{name}": ' for name, separator in _make_prefixes(", ").items()
    }
    format_string = json.JSONEncoder(ensure_ascii=False).encode
    yield from _generate_rows(selection, format_string, prefixes, "[]}\n", null="null")


def _make_prefixes(separator: str) -> dict[str, str]:
    return dict.fromkeys(_COLUMNS, separator) | {_COLUMNS[0]: ""}


def _format_csv_field(text: str) -> str:
    text = escape_formula(text)
    needs_quotes = any(character in text for character in '",;')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _generate_rows(
    selection: Selection,
    format_string: Callable[[str], str],
    prefixes: dict[str, str],
    row_suffix: str,
    null: str = "",
) -> Iterator[str]:
    """Yield the rows of each entry, writing `prefixes[column]` before each value.

    Repeated fragments are formatted in advance, because an export has millions of rows.
    """
    words, score_prefix = selection.words, prefixes["score"]
    lemmas = [format_string(lemma) for lemma in words.lemmas]
    frequencies = [
        f"{prefixes['frequency']}{frequency}{prefixes['shared']}" for frequency in words.frequency
    ]
    ranks = [f"{prefixes['rank']}{rank or null}" for rank in range(selection.max_rank + 1)]
    suffixes = [
        f"{prefixes['opposite']}{opposite}{prefixes['abbreviation']}{abbreviation}"
        f"{prefixes['contexts']}{row_suffix}"
        for opposite in _BOOLEANS
        for abbreviation in _BOOLEANS
    ]
    abbreviations = selection.index.pattern_pairs[ABBREVIATION]
    abbreviation_ids = build_adjacency_lists(abbreviations["first"], abbreviations["second"])
    word_ids = np.array(
        [-1 if word_id is None else word_id for word_id in words.word_ids], np.int64
    )
    for word_index, links in selection.iter_entries():
        row_prefix = (
            f"{prefixes['word']}{lemmas[word_index]}"
            f"{prefixes['pos']}{format_string(words.pos[word_index])}{prefixes['neighbor']}"
        )
        link_flags = 2 * links["is_opposite"]
        if paired_ids := abbreviation_ids.get(word_ids[word_index]):
            link_flags += np.isin(word_ids[links["neighbor"]], paired_ids)
        columns = [links[field].tolist() for field in ("neighbor", "score", "rank", "shared_count")]
        columns.append(link_flags.tolist())
        yield "".join(
            [
                f"{row_prefix}{lemmas[neighbor_index]}{score_prefix}{score!r}{ranks[rank]}"
                f"{frequencies[neighbor_index]}{shared_count}{suffixes[flags]}"
                for neighbor_index, score, rank, shared_count, flags in zip(*columns, strict=True)
            ]
        )
