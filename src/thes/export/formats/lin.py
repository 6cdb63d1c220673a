"""Thesaurus entries in the notation of Lin (1998), one per line."""

from collections.abc import Iterator

from thes.export.selection import Selection, get_scored_neighbors


def generate_entries(selection: Selection) -> Iterator[str]:
    lemmas, pos = selection.words.lemmas, selection.words.pos
    for word_index, links in selection.iter_entries():
        neighbors = [f"{lemmas[index]} {score:.2f}" for index, score in get_scored_neighbors(links)]
        yield f"{lemmas[word_index]} ({pos[word_index]}): {', '.join(neighbors)}\n"
