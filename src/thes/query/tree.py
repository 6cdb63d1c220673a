"""Lin's similarity tree, and the pairwise scores of a word's neighbours."""

import numpy as np

from thes.query.neighbors import read_entries, select_measure
from thes.query.results import Branch, Link
from thes.query.snapshot import IndexSnapshot
from thes.scoring.pair_scorer import PairScorer


def assign_parents(scores: np.ndarray) -> list[int]:
    """Return each node's most similar predecessor in the (n, n) `scores`. Node 0 is the root."""
    return [0] + [int(scores[node, :node].argmax()) for node in range(1, len(scores))]


def build_tree(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    *,
    top: int | None,
) -> list[Branch]:
    measure = select_measure(measure_name, pos)
    rows = []
    for root_id, records in read_entries(snapshot, query, pos, measure, top):
        word_ids = [root_id, *records["neighbor"].tolist()]
        scores = np.zeros((len(word_ids), len(word_ids)))
        scores[1:, 1:] = PairScorer(snapshot.index, measure.name).compute_score_matrix(word_ids[1:])
        scores[1:, 0] = records["score"]
        # Compare at the stored float32 precision, so that ties resolve to the root.
        parents = assign_parents(scores.astype(np.float32))
        paths: list[tuple[int, ...]] = [()]
        for node, parent in enumerate(parents[1:], 1):
            paths.append((*paths[parent], node))
        rows += [
            Branch(
                *snapshot.get_lemma_and_pos(root_id),
                neighbor=snapshot.get_lemma(word_ids[node]),
                parent=snapshot.get_lemma(word_ids[parents[node]]),
                depth=len(paths[node]),
                parent_score=float(scores[node, parents[node]]),
                score=float(scores[node, 0]),
                opposite=bool(records["is_opposite"][node - 1]),
            )
            for node in sorted(range(1, len(word_ids)), key=paths.__getitem__)
        ]
    return rows


def find_links(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    *,
    top: int | None,
) -> list[Link]:
    """Return the pairs of neighbours in which one is in the other's stored neighbour list."""
    measure = select_measure(measure_name, pos)
    table = snapshot.get_neighbor_table(measure)
    rows = []
    for word_id, records in read_entries(snapshot, query, pos, measure, top):
        lemmas = {node_id: snapshot.get_lemma(node_id) for node_id in records["neighbor"].tolist()}
        is_node = np.zeros(len(table), bool)
        is_node[records["neighbor"]] = True
        scores = {}
        for node_id in lemmas:
            edges = table.read_row(node_id)
            edges = edges[is_node[edges["neighbor"]]]
            for other_id, score in edges[["neighbor", "score"]].tolist():
                scores[min(node_id, other_id), max(node_id, other_id)] = score
        pairs = sorted(scores, key=lambda pair: (-scores[pair], pair))
        word_pos = snapshot.get_pos(word_id)
        rows += [Link(lemmas[a], word_pos, lemmas[b], scores[a, b]) for a, b in pairs]
    return rows
