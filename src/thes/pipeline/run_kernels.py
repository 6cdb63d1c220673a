"""Kernels that write the sorted runs of triples and occurrences, and merge them."""

import numpy as np
from numba.extending import register_jitable

from thes.extraction.relations import PREP
from thes.jit import compile_cached
from thes.store.occurrences import NO_RELATION
from thes.store.vocabulary import WORD_ID_BITS

# From the high bits down, a triple key is a word id and a feature: another word id and a relation.
RELATION_BITS = 11
FEATURE_BITS = WORD_ID_BITS + RELATION_BITS
FEATURE_MASK = (1 << FEATURE_BITS) - 1
_HEAD, _START, _END, _WORD_ID = range(4)  # the rows of `terms`


@compile_cached()
def link_items(tokens: np.ndarray, first_items: np.ndarray, next_items: np.ndarray) -> None:
    """Make a linked list of the items at each token, in ascending order and ended by -1."""
    for item in range(len(tokens) - 1, -1, -1):
        next_items[item], first_items[tokens[item]] = first_items[tokens[item]], item


@compile_cached()
def resolve_relations(
    dependents: np.ndarray,
    head_offsets: np.ndarray,
    preposition_offsets: np.ndarray,
    token_rows: np.ndarray,
    word_ids: np.ndarray,
    row_preposition_ids: np.ndarray,
    preposition_count: int,
    relations: np.ndarray,
    is_covered: np.ndarray,
) -> None:
    """Replace each arc's relation code by its even relation id, or by -1 if it gives no triple.

    `word_ids` and `is_covered` are by token; the latter is set at both ends of each triple.
    """
    for arc in range(len(dependents)):
        dependent, relation = dependents[arc], relations[arc]
        head = dependent + head_offsets[arc]
        if relation == PREP:
            index = row_preposition_ids[token_rows[dependent + preposition_offsets[arc]]]
            relation = relation + index if index >= 0 else -1
        elif relation > PREP:  # case relations follow the prepositions
            relation += preposition_count - 1
        if relation < 0 or word_ids[head] < 0 or word_ids[dependent] < 0:
            relations[arc] = -1
        else:
            relations[arc] = 2 * relation
            is_covered[head] = is_covered[dependent] = True


@compile_cached()
def scatter_mentions(
    word_ids: np.ndarray,
    positions: np.ndarray,
    word_offsets: tuple[np.ndarray, np.ndarray, np.ndarray],
    arc_links: tuple[np.ndarray, np.ndarray],
    relations: np.ndarray,
    head_offsets: np.ndarray,
    term_links: tuple[np.ndarray, np.ndarray],
    terms: np.ndarray,
    next_rows: np.ndarray,
    records: np.ndarray,
    keys: np.ndarray,
) -> int:
    """Write the occurrences of all words and terms, and the head-to-dependent triple keys.

    A term inherits the arcs of its head word that leave its span. The head word keeps all arcs.

    `word_ids`, `positions` and `word_offsets` (first, last, particle) are by token. The links are
    from `link_items`, for the arcs' dependents and the terms' heads. A word's next record goes to
    its element of `next_rows`, which is incremented. Return the number of keys. With empty
    `records`, this only counts.
    """
    (first_arcs, next_arcs), (first_terms, next_terms) = arc_links, term_links
    key_count, is_writing = 0, len(records) > 0
    for token in range(len(positions)):
        term, word_id, start, end = -1, np.int64(word_ids[token]), token, token
        while word_id >= 0:
            arc, has_record = first_arcs[token], False
            while arc >= 0 or not has_record:
                relation, head_offset = NO_RELATION, 0
                if arc >= 0:
                    relation, head_offset = relations[arc], head_offsets[arc]
                    arc, head = next_arcs[arc], token + head_offset
                    if relation < 0 or start <= head <= end:
                        continue
                    feature = word_id << RELATION_BITS | relation
                    if is_writing:
                        keys[key_count] = np.int64(word_ids[head]) << FEATURE_BITS | feature
                    key_count += 1
                    head_term = first_terms[head] if term < 0 else -1
                    while head_term >= 0:
                        if not terms[_START, head_term] <= token <= terms[_END, head_term]:
                            if is_writing:
                                keys[key_count] = (
                                    terms[_WORD_ID, head_term] << FEATURE_BITS | feature
                                )
                            key_count += 1
                        head_term = next_terms[head_term]
                if is_writing:
                    record = records[next_rows[word_id]]
                    record["position"], record["relation"] = positions[token], relation
                    record["head_offset"] = head_offset
                    record["first_offset"] = start - token + word_offsets[0][start]
                    record["last_offset"] = end - token + word_offsets[1][end]
                    record["particle_offset"] = word_offsets[2][token]
                next_rows[word_id] += 1
                has_record = True
            term = first_terms[token] if term < 0 else next_terms[term]
            if term < 0:
                break
            word_id, start, end = terms[_WORD_ID, term], terms[_START, term], terms[_END, term]
    return key_count


@compile_cached()
def find_feature_ids(
    triple_keys: np.ndarray, word_starts: np.ndarray, relations: np.ndarray, feature_ids: np.ndarray
) -> None:
    """Write the id of each key's feature. `word_starts` has each word's first feature id."""
    for index in range(len(triple_keys)):
        word_id = (triple_keys[index] & FEATURE_MASK) >> RELATION_BITS
        relation = triple_keys[index] & (1 << RELATION_BITS) - 1
        start, stop = word_starts[word_id], word_starts[word_id + 1]
        feature_ids[index] = _search_range(relations, start, stop, relation)


@compile_cached()
def count_documents(
    positions: np.ndarray, row_lengths: np.ndarray, document_starts: np.ndarray, counts: np.ndarray
) -> None:
    """Add the number of documents in each row of ascending `positions` to `counts`."""
    index = 0
    for row in range(len(row_lengths)):
        document_stop = 0
        for _ in range(row_lengths[row]):
            if positions[index] >= document_stop:
                document = _search_range(document_starts, 0, len(document_starts), positions[index])
                document_stop = document_starts[document + 1]
                counts[row] += 1
            index += 1


@register_jitable
def _search_range(values: np.ndarray, start: int, stop: int, query: int) -> int:
    """Return the last index in `start:stop` whose value is at most `query`, without branches."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += half * (values[start + half] <= query)
        size -= half
    return start
