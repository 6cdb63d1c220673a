"""The words whose use differs between two indexes, and the evidence for one word."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import find_run_starts
from thes.errors import UsageError
from thes.pos import NAME
from thes.query.alignment import ContextAligner, SnapshotPair, find_shared_words
from thes.query.comparison_results import UsageDifference, UsageShift
from thes.query.divergence import compute_divergence, compute_signed_likelihood
from thes.query.errors import WordError
from thes.query.lookup import get_pos_codes, resolve_word
from thes.query.results import Context
from thes.query.snapshot import IndexSnapshot, get_measure
from thes.store.derived_cache import load_cached_arrays
from thes.store.manifest import hash_inputs
from thes.threads import map_in_threads

_CACHE_VERSION = 1  # of `_rank_words`
_BATCH_RECORDS = 300_000
_CONTEXTS_PER_SIDE = 3
# A context belongs to one corpus if its share of the word's contexts is significantly (p < 0.01)
# and substantially higher there.
_MIN_SIGNED_LIKELIHOOD, _MIN_RATE_RATIO = 2.58, 3.0
# A neighbour belongs to both corpora if it is within this multiple of `top` in each.
_RANK_TOLERANCE = 4


def compare_indexes(
    snapshot: IndexSnapshot,
    other: IndexSnapshot,
    pos: str | None,
    min_frequency: int,
    *,
    top: int | None,
) -> list[UsageShift]:
    if min_frequency < 1:
        raise UsageError(f"min_frequency must be an integer >= 1, got {min_frequency}.")
    snapshots = _pair_snapshots(snapshot, other)
    # Names would fill the list, since one name has different bearers in any two corpora.
    pos_codes = get_pos_codes(pos) if pos else range(NAME)
    # The scores need every count of both indexes.
    key = hash_inputs(
        sorted(other.index.manifest.component_files.items()), list(pos_codes), min_frequency
    )
    ranking = load_cached_arrays(
        snapshot.index,
        f"comparison-{key}",
        _CACHE_VERSION,
        lambda: _rank_words(snapshots, pos_codes, min_frequency),
    )
    word_ids, scores = ranking["word_ids"][:, :top], ranking["scores"][:top]
    return [
        UsageShift(
            *snapshot.get_lemma_and_pos(word_id),
            score,
            snapshot.get_frequency(word_id),
            other.get_frequency(other_id),
            *contexts,
        )
        for (word_id, other_id), score, contexts in zip(
            word_ids.T.tolist(),
            scores.tolist(),
            _find_typical_contexts(snapshots, word_ids),
            strict=True,
        )
    ]


def _rank_words(
    snapshots: SnapshotPair, pos_codes: range, min_frequency: int
) -> dict[str, np.ndarray]:
    """Return the (2, n) `word_ids` of the shared words, by descending `scores`."""
    word_ids = find_shared_words(snapshots, pos_codes, min_frequency)
    aligner = ContextAligner(snapshots)

    def score_batch(batch: np.ndarray) -> np.ndarray:
        word_indices, context_ids, counts = aligner.read_counts(word_ids[:, batch])
        relation_ids = aligner.get_relation_ids(context_ids)
        return compute_divergence(counts, word_indices, relation_ids, len(batch))

    scores = np.concatenate([[], *map_in_threads(score_batch, _split_batches(snapshots, word_ids))])
    order = np.argsort(-scores, kind="stable")
    return {"word_ids": word_ids[:, order], "scores": scores[order]}


def compare_word_uses(
    snapshot: IndexSnapshot,
    other: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    *,
    top: int | None,
) -> list[UsageDifference]:
    snapshots, rows = _pair_snapshots(snapshot, other), []
    aligner = ContextAligner(snapshots)
    for word, word_ids in _resolve_in_both(snapshots, query, pos).items():
        rows += _compare_neighbors(snapshots, word, word_ids, measure_name, top)
        rows += _compare_contexts(aligner, word, word_ids, top)
    return rows


def _pair_snapshots(snapshot: IndexSnapshot, other: IndexSnapshot) -> SnapshotPair:
    first, second = snapshot.index, other.index
    if len({first.manifest.lang, second.manifest.lang} - {"", "xx", "und"}) > 1:
        raise UsageError(
            f"{first.folder} has the language {first.manifest.lang!r} and {second.folder} has "
            f"{second.manifest.lang!r}. Compare two indexes of the same language."
        )
    return snapshot, other


def _split_batches(snapshots: SnapshotPair, word_ids: np.ndarray) -> list[np.ndarray]:
    """Split the columns of `word_ids` into runs of about _BATCH_RECORDS count records."""
    sizes = [np.diff(s.index.counts.row_starts)[word_ids[i]] for i, s in enumerate(snapshots)]
    starts = find_run_starts(np.cumsum(sizes[0] + sizes[1]) // _BATCH_RECORDS)
    return np.split(np.arange(word_ids.shape[1]), starts)[1:]


def _find_typical_contexts(
    snapshots: SnapshotPair, word_ids: np.ndarray
) -> Iterator[list[tuple[Context, ...]]]:
    """Yield, for each column of `word_ids`, each corpus's most typical content-word contexts."""
    aligner = ContextAligner(snapshots)
    for batch in _split_batches(snapshots, word_ids):
        word_indices, context_ids, counts = aligner.read_counts(word_ids[:, batch])
        bounds = word_indices.searchsorted(np.arange(len(batch) + 1)).tolist()
        for rows in map(slice, bounds, bounds[1:], strict=False):
            likelihoods = compute_signed_likelihood(counts[:, rows])
            # "det the" mostly reflects a genre, and says little about the word.
            is_content = aligner.get_collocate_pos(context_ids[rows]) <= NAME
            yield [
                tuple(
                    aligner.get_context(int(context_ids[rows][index]))
                    for index in np.argsort(-values, kind="stable")[:_CONTEXTS_PER_SIDE]
                    if values[index] > 1e-3
                )
                for values in (likelihoods * is_content, -likelihoods * is_content)
            ]


def _resolve_in_both(
    snapshots: SnapshotPair, query: str, pos: str | None
) -> dict[tuple[str, str], list[int]]:
    """Return the id in each index, or -1, of every word that `query` resolves to in either."""
    words: list[tuple[str, str]] = []
    errors = []
    for snapshot in snapshots:
        try:
            word_ids = resolve_word(snapshot, query, pos, include_rare=True)
            words += map(snapshot.get_lemma_and_pos, word_ids)
        except WordError as error:
            errors.append(error)
    if not words:
        raise errors[0]

    def find_word_id(snapshot: IndexSnapshot, word: tuple[str, str]) -> int:
        word_ids = snapshot.vocabulary.find_word_ids(word[0])
        return next((i for i in word_ids if snapshot.get_lemma_and_pos(i) == word), -1)

    return {word: [find_word_id(snapshot, word) for snapshot in snapshots] for word in words}


def _compare_neighbors(
    snapshots: SnapshotPair,
    word: tuple[str, str],
    word_ids: list[int],
    measure_name: str | None,
    top: int | None,
) -> list[UsageDifference]:
    """Compare by rank, since similarities grow with the size of a corpus."""
    entries: list[dict[tuple[str, str], tuple[int, float]]] = [{}, {}]
    for snapshot, word_id, entry in zip(snapshots, word_ids, entries, strict=True):
        table = snapshot.get_neighbor_table(get_measure(measure_name))
        if 0 <= word_id < len(table):
            records = table.read_row(word_id)[["neighbor", "score"]].tolist()
            for rank, (neighbor_id, score) in enumerate(records, 1):
                entry[snapshot.get_lemma_and_pos(neighbor_id)] = rank, score
    rows: dict[str, list[UsageDifference]] = {"this": [], "both": [], "other": []}
    for neighbor in entries[0] | entries[1]:
        (this_rank, value), (other_rank, other_value) = (
            entry.get(neighbor, (np.inf, None)) for entry in entries
        )
        best_rank, worst_rank = sorted((this_rank, other_rank))
        if top and best_rank > top:
            continue
        if worst_rank < np.inf and worst_rank <= _RANK_TOLERANCE * (top or np.inf):
            side, score = "both", 1 / worst_rank
        else:
            side = "this" if this_rank < other_rank else "other"
            score = 1 / best_rank - 1 / worst_rank
        rows[side].append(
            UsageDifference(*word, score, "neighbor", side, None, *neighbor, value, other_value)
        )
    return [row for group in rows.values() for row in sorted(group, key=lambda r: -r.score)[:top]]


def _compare_contexts(
    aligner: ContextAligner, word: tuple[str, str], word_ids: list[int], top: int | None
) -> Iterator[UsageDifference]:
    _, context_ids, counts = aligner.read_counts(np.array(word_ids)[:, None])
    totals = counts.sum(1, keepdims=True)
    rates = counts / np.maximum(totals, 1)
    # If a corpus lacks the word, there is no proportion to test against.
    likelihoods = compute_signed_likelihood(counts) if totals.all() else rates[0] - rates[1]
    is_distinct = rates.max(0) >= _MIN_RATE_RATIO * rates.min(0)
    is_significant = np.abs(likelihoods) >= _MIN_SIGNED_LIKELIHOOD * totals.all()
    is_exclusive = is_distinct & is_significant
    for side, mask, scores in (
        ("this", is_exclusive & (likelihoods > 0), likelihoods),
        ("both", ~is_exclusive & counts.all(0), rates.min(0)),
        ("other", is_exclusive & (likelihoods < 0), -likelihoods),
    ):
        indices = np.flatnonzero(mask)
        for index in indices[np.argsort(-scores[indices], kind="stable")[:top]]:
            context = aligner.get_context(int(context_ids[index]))
            item = context.relation, context.other, context.other_pos
            count, other_count = counts[:, index].tolist()
            yield UsageDifference(
                *word, float(scores[index]), "context", side, *item, count, other_count
            )
