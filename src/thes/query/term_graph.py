"""Terms as sequences of the term table's word ids, linked by pattern matches."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from thes.arrays import concatenate_records
from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import NAME, NOUN, POS
from thes.query.abbreviations import find_abbreviations
from thes.query.errors import AbsentWordError
from thes.query.snapshot import IndexSnapshot
from thes.query.term_matching import find_term_candidates
from thes.store.hierarchy import HierarchyTable
from thes.store.schema import ComponentName
from thes.store.terms import MAX_TERM_WORDS, SYMBOL_COUNT, get_entries

type TermKey = tuple[int, ...]

_MIN_EXPANSION_SHARE = 0.6  # of a short form's definitions, for a long form to be its alias


class TermNode(NamedTuple):
    key: TermKey
    head: int
    text: str
    pos: str
    frequency: int
    aliases: tuple[TermNode, ...] = ()  # other spellings, and abbreviations


def contains_key(rows: np.ndarray, key: TermKey) -> np.ndarray:
    """Return whether each row of word ids has `key` as a contiguous part."""
    mask = np.zeros(len(rows), bool)
    for start in range(MAX_TERM_WORDS + 1 - len(key)):
        mask |= (rows[:, start : start + len(key)] == key).all(axis=1)
    return mask


class TermGraph:
    """The lookups of one query or export. Its caches are unbounded."""

    def __init__(self, snapshot: IndexSnapshot) -> None:
        index = snapshot.index
        if not index.manifest.options.terms:
            raise UsageError("The index was built with --no-terms. Build it again with --terms.")
        self.snapshot = snapshot
        self.table = HierarchyTable(index.get_component(ComponentName.HIERARCHY))
        self.terms = index.term_table
        self.get_node = cache(self._read_node)
        self.get_word_key = cache(self._find_word_key)
        self.get_phrase_ids = cache(self._find_phrase_ids)
        self.get_classes = cache(self._count_classes)
        self.get_phrase_classes = cache(self._list_phrase_classes)

    def find_term(self, query: str) -> TermNode | None:
        """Return the term that `query` spells, in any case or inflection, with its aliases."""
        nodes = self.make_nodes(find_term_candidates(self.snapshot, normalize_text(query)))
        if not nodes:
            return None
        node = nodes[0]
        for row in find_abbreviations(self.snapshot, node.text)[:1]:
            senses = find_abbreviations(self.snapshot, row.short_form)
            if row.frequency >= _MIN_EXPANSION_SHARE * sum(item.frequency for item in senses):
                for form in (row.short_form, row.long_form):
                    matches = self.make_nodes(find_term_candidates(self.snapshot, form)[:1])
                    # The short form "CAT" must not inherit the matches of the word "cat".
                    nodes += [item for item in matches if form.islower() or not item.text.islower()]
        aliases = {item.key: item for item in nodes if item.key != node.key}
        return node._replace(aliases=tuple(aliases.values()))

    def require_term(self, query: str) -> TermNode:
        if node := self.find_term(query):
            return node
        raise AbsentWordError(
            f"{query!r} is not a term of the corpus. `thes terms --search TEXT` lists the terms, "
            "and `thes concordance` finds any phrase."
        )

    def make_nodes(self, candidates: np.ndarray) -> list[TermNode]:
        if not len(candidates):
            return []
        words = self.terms.words
        rows = zip(
            words.entry_word_ids[get_entries(candidates).T].tolist(),
            words.entry_word_ids[words.get_heads(candidates)].tolist(),
            self.terms.get_texts(candidates),
            words.get_pos(candidates).tolist(),
            candidates["count"].tolist(),
            strict=True,
        )
        return [
            TermNode(tuple(filter(None, ids)), head, text, POS[pos], count)
            for ids, head, text, pos, count in rows
        ]

    def get_phrase_key(self, phrase_id: int) -> TermKey:
        word_ids = self.terms.words.entry_word_ids[self.table.phrases[phrase_id]]
        return tuple(filter(None, word_ids.tolist()))

    def list_head_phrases(self, key: TermKey, head: int) -> list[TermKey]:
        """Return `key` and what remains as its modifiers are removed, ending with the head."""
        if head not in key:
            return []
        links = [i for i, word_id in enumerate(key) if word_id < SYMBOL_COUNT]
        head_index = key.index(head)
        stops = range(len(key), head_index, -1)
        if self.terms.words.head_position != "first":
            stops = range(len(key), links[0] - 1, links[0] - len(key)) if links else stops
        keys = [key[:stop] for stop in stops if stop and stop - 1 not in links]
        return keys + [keys[-1][start:] for start in range(1, head_index + 1) if keys]

    def find_vocabulary_id(self, node: TermNode) -> int | None:
        """Return the id of the most frequent noun or name with the text of `node`."""
        vocabulary = self.snapshot.vocabulary
        word_ids = vocabulary.find_word_ids(node.text)
        return min((i for i in word_ids if vocabulary.pos[i] in (NOUN, NAME)), default=None)

    def select_matches(self, node: TermNode, *, is_modified: bool = False) -> np.ndarray:
        """Return the matches whose narrower phrase is `node`, or else `node` with modifiers."""
        id_arrays = [
            self.get_phrase_ids(item.key, item.head)[is_modified] for item in (node, *node.aliases)
        ]
        return self.table.select_by_narrower(np.concatenate(id_arrays))

    def select_member_matches(self, node: TermNode) -> np.ndarray:
        """Return the matches whose broader phrase is `node`, with or without modifiers."""
        id_arrays = [
            ids
            for item in (node, *node.aliases)
            for ids in self.get_phrase_ids(item.key, item.head)
        ]
        return self.table.select_by_broader(np.concatenate(id_arrays))

    def filter_by_broader(self, matches: np.ndarray, node: TermNode) -> np.ndarray:
        """Return the `matches` that `select_member_matches(node)` also has."""
        groups = [matches[:0]]
        for item in (node, *node.aliases):
            group = matches.compress(self.table.heads[matches["broader"]] == item.head)
            if len(group) and len(item.key) > 1:
                rows = self.terms.words.entry_word_ids[self.table.phrases[group["broader"]]]
                group = group.compress(contains_key(rows, item.key))
            groups.append(group)
        return concatenate_records(groups)

    def _read_node(self, key: TermKey) -> TermNode | None:
        return next(iter(self.make_nodes(self.terms.find_candidates(key))), None)

    def _find_word_key(self, vocabulary_id: int) -> TermKey:
        """Return the key of a vocabulary word, or () if the term table lacks one of its words."""
        forms = self.snapshot.get_lemma(vocabulary_id).split()
        key = tuple(filter(None, map(self.terms.find_word_id, forms)))
        return key if len(key) == len(forms) <= MAX_TERM_WORDS else ()

    def _find_phrase_ids(self, key: TermKey, head: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids of the phrases that equal `key`, and of those that add words to it."""
        phrase_ids = self.table.find_phrase_ids(head)
        entries = self.table.phrases[phrase_ids.start : phrase_ids.stop]
        rows = self.terms.words.entry_word_ids[entries]
        is_equal = (rows == key + (0,) * (MAX_TERM_WORDS - len(key))).all(axis=1)
        is_longer = ~is_equal & contains_key(rows, key) if len(key) > 1 else ~is_equal
        start = phrase_ids.start
        return start + np.flatnonzero(is_equal), start + np.flatnonzero(is_longer)

    def _list_phrase_classes(self, phrase_id: int) -> list[TermKey]:
        return self.list_head_phrases(
            self.get_phrase_key(phrase_id), int(self.table.heads[phrase_id])
        )

    def count_broader_keys(self, matches: np.ndarray) -> Counter[TermKey]:
        """Count the broader phrases of `matches`, each also without its modifiers."""
        counts: Counter[TermKey] = Counter()
        for phrase_id, count in Counter(matches["broader"].tolist()).items():
            for key in self.get_phrase_classes(phrase_id):
                counts[key] += count
        return counts

    def _count_classes(self, key: TermKey) -> Counter[int]:
        """Count the heads of the broader phrases of `key`."""
        if not key:
            return Counter()
        head = key[0 if self.terms.words.head_position == "first" else -1]
        matches = self.table.select_by_narrower(self.get_phrase_ids(key, head)[0])
        return Counter(filter(None, self.table.heads[matches["broader"]].tolist()))
