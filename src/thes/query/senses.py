"""A word's neighbours grouped by sense, each sense labelled with its typical contexts."""

import numpy as np

from thes.query.neighbors import read_entries, select_measure
from thes.query.results import Context, SenseMember
from thes.query.sense_induction import NEIGHBOR_COUNT, SenseInducer
from thes.query.snapshot import IndexSnapshot
from thes.scoring.pair_scorer import compute_information
from thes.store.schema import ComponentName
lazy from thes.query.sense_labels import find_sense_label
lazy from thes.query.term_graph import TermGraph

_MAX_LABEL_CONTEXTS = 6


def find_senses(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    *,
    top: int | None,
) -> list[SenseMember]:
    measure = select_measure(measure_name, pos)
    table = snapshot.get_neighbor_table(measure)
    has_hierarchy = ComponentName.HIERARCHY in snapshot.index.manifest.components
    rows = []
    for word_id, records in read_entries(snapshot, query, pos, measure, NEIGHBOR_COUNT):
        lemma, word_pos = snapshot.get_lemma_and_pos(word_id)
        contexts = compute_information(snapshot.index, word_id)
        inducer = SenseInducer(snapshot.index, table, word_pos, records["neighbor"], contexts)
        senses = inducer.induce_senses()
        graph = TermGraph(snapshot) if has_hierarchy and word_pos in ("noun", "name") else None
        used_labels: set[str] = set()
        for sense_number, sense in enumerate(senses, 1):
            label = _select_label_contexts(snapshot, sense.feature_ids)
            member_ids = records["neighbor"][sense.member_indices].tolist()
            broader = find_sense_label(graph, word_id, member_ids, used_labels) if graph else ""
            used_labels.add(broader)
            members = records[sense.member_indices[:top]][["neighbor", "score", "is_opposite"]]
            for neighbor_id, score, is_opposite in members.tolist():
                neighbor = snapshot.get_lemma(neighbor_id)
                rows.append(
                    SenseMember(
                        lemma, word_pos, sense_number, neighbor, score, is_opposite, label, broader
                    )
                )
    return rows


def _select_label_contexts(snapshot: IndexSnapshot, feature_ids: np.ndarray) -> tuple[Context, ...]:
    """Return the first contexts of `feature_ids` that have distinct collocates."""
    collocate_ids = snapshot.index.counts.feature_word[feature_ids]
    _, first_indices = np.unique(collocate_ids, return_index=True)
    return snapshot.get_contexts(feature_ids[np.sort(first_indices)[:_MAX_LABEL_CONTEXTS]])
