"""The unreviewed links: confident neighbours, abbreviations, variants, derivations."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import permutations

import numpy as np

from thes.export.filters import Filters
from thes.export.formats import FORMATS
from thes.export.search.abbreviations import AbbreviationLinker
from thes.export.search.analysis import tokenize_text
from thes.export.search.links import (
    Link,
    Reason,
    find_headword_pos,
    get_all_forms,
    get_unambiguous_forms,
)
from thes.export.search.statistics import load_statistics
from thes.export.search.topics import MIN_TOPICAL_WEIGHT
from thes.export.selection import Entry, Selection
from thes.query.snapshot import IndexSnapshot
from thes.review.confidence import CONFIDENCE_THRESHOLD
from thes.review.decisions import Decision
from thes.scoring.measures import get_synonym_measure
from thes.store.index import Index

_MIN_VARIANT_SHARE = 0.1


def collect_links(selection: Selection) -> list[Link]:
    """Return the links that pass the filters of `selection`, without the accepted pairs."""
    synonym_links = list_synonym_links(selection, selection.iter_entries())
    return sort_links([*list_unscored_links(selection), *synonym_links])


def sort_links(links: Iterable[Link]) -> list[Link]:
    """Move the derivations last, since a rule keeps the first link to each term."""
    return sorted(links, key=lambda link: link.reason == Reason.DERIVATION)


def list_unscored_links(selection: Selection) -> list[Link]:
    """Return the variants, abbreviations and derivations. Decisions do not affect them."""
    if not selection.filters.allows_unscored_pairs:
        return []
    return [
        *_generate_variant_links(selection),
        *_get_linker(selection.index).generate_links(selection.filters),
        *_generate_derivation_links(selection),
    ]


def list_synonym_links(selection: Selection, entries: Iterable[Entry]) -> list[Link]:
    """Return the links of `entries`, which are from `selection`, without the accepted pairs."""
    words, get_forms = selection.words, cache(partial(get_unambiguous_forms, selection.index))
    links = []
    for word_id, records in entries:
        for neighbor_id in records["neighbor"][~records["is_accepted"]].tolist():
            pair = words.lemmas[word_id], words.pos[word_id], words.lemmas[neighbor_id]
            links.append(Link(*pair, Reason.SYNONYM, get_forms(word_id), get_forms(neighbor_id)))
    if not links:
        return []
    linker, filters = _get_linker(selection.index), selection.filters
    # An abbreviation that passes a filter on scores is missing from `list_unscored_links`.
    abbreviation_links = (
        [] if filters.allows_unscored_pairs else linker.select_links(links, filters)
    )
    return [*abbreviation_links, *filter(linker.allows_synonym, links)]


def make_default_selection(
    index: Index, entries: Collection[Decision], rated_pairs: np.ndarray | None = None
) -> Selection:
    """Return the selection of `thes export solr` without options."""
    solr, measure = FORMATS["solr"], get_synonym_measure(index.measures)
    filters = Filters(
        top=solr.default_top, min_confidence=CONFIDENCE_THRESHOLD, include_opposites=False
    )
    return Selection(index, measure, filters, entries, solr, rated_pairs=rated_pairs)


@lru_cache(maxsize=1)
def _get_linker(index: Index) -> AbbreviationLinker:
    return AbbreviationLinker(index)


def _generate_variant_links(selection: Selection) -> Iterator[Link]:
    """Link the words that differ in a hyphen, a space or a regional spelling."""
    index, vocabulary = selection.index, selection.index.vocabulary
    for group in IndexSnapshot(index).variant_groups:
        pos = find_headword_pos(index, vocabulary.lemmas[group[0]])
        word_ids = [i for i in group if selection.filters.allows_word(pos, vocabulary.frequency[i])]
        forms = [get_all_forms(index, vocabulary.lemmas[i], i) for i in word_ids]
        frequencies = vocabulary.frequency[word_ids].tolist()
        for i, j in permutations(range(len(word_ids)), 2):
            tokens = tokenize_text(forms[i][0])
            # A rule on a phrase requires all its words, which a rare spelling does not justify.
            is_useful = len(tokens) == 1 or frequencies[j] >= _MIN_VARIANT_SHARE * frequencies[i]
            if is_useful and tokens != tokenize_text(forms[j][0]):
                yield Link(forms[i][0], pos, forms[j][0], Reason.VARIANT, forms[i], forms[j])


def _generate_derivation_links(selection: Selection) -> Iterator[Link]:
    """Link each topical word to its derivations: `retina` and `retinal`."""
    index, statistics = selection.index, load_statistics(selection.index)
    get_pos = cache(lambda term_id: find_headword_pos(index, statistics.words[term_id]))
    for term_id, neighbor_id in statistics.derivations.tolist():
        if statistics.weights[term_id] >= MIN_TOPICAL_WEIGHT and all(
            selection.filters.allows_word(get_pos(i), statistics.frequency[i])
            for i in (term_id, neighbor_id)
        ):
            word, neighbor = statistics.words[term_id], statistics.words[neighbor_id]
            forms = statistics.get_forms(term_id)
            yield Link(word, get_pos(term_id), neighbor, Reason.DERIVATION, forms, [neighbor])
