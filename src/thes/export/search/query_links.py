"""The links that apply to one query, so that it need not wait for the rules of all others."""

import json
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import compute_offsets
from thes.export.search.analysis import Analyzer
from thes.export.search.decisions import select_entries
from thes.export.search.link_sources import (
    list_synonym_links,
    list_unscored_links,
    make_default_selection,
    sort_links,
)
from thes.export.search.links import Link, get_all_forms
from thes.export.search.statistics import RULES_VERSION
from thes.review.decisions import Decision, PairKey
from thes.review.learning import learn_confidences
from thes.scoring.measures import get_synonym_measure
from thes.store.derived_cache import load_cached_arrays
from thes.store.index import Index

_MAX_PHRASE_LENGTH = 32  # in tokens; more than any term or long form has


def find_query_links(
    index: Index, decisions_by_pair: Mapping[PairKey, Decision], query: str
) -> tuple[list[Link], list[Decision]]:
    """Return a default export's unreviewed links from the phrases of `query`, and its decisions.

    These give the same rules for those phrases as all links and all decisions.
    """
    tokens = Analyzer(index.manifest.lang).tokenize_text(query)
    phrases = {
        " ".join(tokens[start:stop])
        for start in range(len(tokens))
        for stop in range(start + 1, min(start + _MAX_PHRASE_LENGTH, len(tokens)) + 1)
    }
    arrays = load_cached_arrays(index, "search-links", RULES_VERSION, lambda: _index_phrases(index))
    offsets = arrays["link_offsets"]
    links = [
        Link(*json.loads(arrays["links"][offsets[i] : offsets[i + 1]].tobytes()))
        for i in _find_ids(arrays["link_phrases"], phrases)
    ]
    word_ids = _find_ids(arrays["word_phrases"], phrases)
    forms = [form for link in links for form in link.forms]
    forms += [form for word_id in word_ids for form in _list_word_forms(index, word_id)]
    entries = select_entries(index, decisions_by_pair.values(), [*phrases, *forms])
    if word_ids:
        pairs, _ = learn_confidences(index, get_synonym_measure(index.measures), decisions_by_pair)
        is_relevant = np.isin(pairs["word"], word_ids) | np.isin(pairs["neighbor"], word_ids)
        selection = make_default_selection(index, entries, pairs.compress(is_relevant))
        links += list_synonym_links(selection, selection.read_entries(word_ids))
    return sort_links(links), entries


def _index_phrases(index: Index) -> dict[str, np.ndarray]:
    """Return the unscored links as JSON, and the phrases of their forms and of each headword's."""
    selection, analyzer = make_default_selection(index, ()), Analyzer(index.manifest.lang)
    links = list_unscored_links(selection)
    documents = [json.dumps(link).encode() for link in links]
    word_forms = (_list_word_forms(index, i) for i in range(selection.words.headword_count))
    return {
        "links": np.frombuffer(b"".join(documents), np.uint8),
        "link_offsets": compute_offsets(list(map(len, documents))),
        "link_phrases": _make_phrase_table(analyzer, (link.forms for link in links)),
        "word_phrases": _make_phrase_table(analyzer, word_forms),
    }


def _list_word_forms(index: Index, word_id: int) -> list[str]:
    return get_all_forms(index, index.vocabulary.lemmas[word_id], word_id)


def _hash_phrase(phrase: str) -> int:
    return xxh3_64_intdigest(phrase.encode(errors="replace"))


def _make_phrase_table(analyzer: Analyzer, forms_by_id: Iterable[list[str]]) -> np.ndarray:
    """Return an array of shape (2, n): the hash of each normalized form, and its id."""
    rows = [
        (_hash_phrase(analyzer.normalize_phrase(form)), item_id)
        for item_id, forms in enumerate(forms_by_id)
        for form in forms
    ]
    return np.array(rows, np.uint64).reshape(-1, 2).T


def _find_ids(table: np.ndarray, phrases: Collection[str]) -> list[int]:
    """Return the sorted ids that have one of `phrases` in a table from `_make_phrase_table`."""
    hashes = np.fromiter(map(_hash_phrase, phrases), np.uint64)
    return sorted(set(table[1][np.isin(table[0], hashes)].tolist()))
