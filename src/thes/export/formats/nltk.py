"""The Lisp files of Lin's thesaurus, as read by NLTK's `LinThesaurusCorpusReader`."""

from collections.abc import Iterator

from thes.export.selection import Selection, get_scored_neighbors

# Lin's files combine nouns with names, and adjectives with adverbs.
_POS_BY_FILENAME = frozendict(
    {"simN.lsp": ("noun", "name"), "simV.lsp": ("verb",), "simA.lsp": ("adj", "adv")}
)
_MAX_KEY_LENGTH = 512


def generate_files(selection: Selection) -> Iterator[tuple[str, Iterator[bytes]]]:
    selection.exclude_words(lambda lemma: '"' in lemma or len(lemma) > _MAX_KEY_LENGTH)
    for filename, pos_group in _POS_BY_FILENAME.items():
        yield filename, map(str.encode, _generate_entries(selection, pos_group))


def _generate_entries(selection: Selection, pos_group: tuple[str, ...]) -> Iterator[str]:
    words = selection.words
    atoms = [lemma if lemma.isalpha() else f'"{lemma}"' for lemma in words.lemmas]
    # The reader keys entries by spelling, so homographs in `pos_group` are merged.
    keys = [atom if pos in pos_group else None for atom, pos in zip(atoms, words.pos, strict=True)]
    for key, entries in selection.group_entries(keys):
        neighbors = [neighbor for _, links in entries for neighbor in get_scored_neighbors(links)]
        if len(entries) > 1:
            neighbors.sort(key=lambda neighbor: -neighbor[1])
            best_by_atom = {atoms[index]: (index, score) for index, score in reversed(neighbors)}
            neighbors = sorted(best_by_atom.values(), key=lambda neighbor: -neighbor[1])
        frequency = sum(words.frequency[entry.word_index] for entry in entries)
        lines = "".join([f"{atoms[index]}\t{score:.6g}\n" for index, score in neighbors])
        yield f"({key} (desc {frequency}.0) (sims\n{lines}))\n"
