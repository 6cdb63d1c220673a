"""The evaluation tests. Each scores all systems on the words that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product

import numpy as np

from thes.evaluation.entries import build_entries, compute_agreement
from thes.evaluation.metrics import ALL, Metric
from thes.evaluation.ratings import RatedPair, compute_spearman
from thes.evaluation.roget import Roget
from thes.evaluation.synonym_metrics import RECALL_DEPTH, GoldStandard, get_split
from thes.evaluation.systems import EvaluatedSystem, Headwords, SystemSet
from thes.evaluation.taxonomy import compute_wordnet_similarities
from thes.evaluation.wordnet import WORDNET_POS, WordNet
from thes.pos import HEADWORD_POS


def evaluate_coverage(system_set: SystemSet, system: EvaluatedSystem) -> Iterator[Metric]:
    """Yield the fraction of the headwords that `system` has, by part of speech."""
    for pos in system_set.shared_ids_by_pos:
        has_word = system.has_word[system_set.headwords.get_ids(pos)]
        yield Metric(
            test="coverage",
            thesaurus=system.name,
            reference="index",
            pos=pos,
            value=float(has_word.mean()),
            error=None,
            count=int(has_word.sum()),
            total=len(has_word),
        )


def evaluate_agreement(
    system_set: SystemSet, wordnet: WordNet | None, roget: Roget | None, top: int, split: str | None
) -> Iterator[Metric]:
    """Yield Tables 1 and 2 of Lin (1998), for the nouns that the references also have."""
    headwords, lemmas = system_set.headwords, system_set.headwords.lemmas
    noun_ids = [
        word_id
        for word_id in system_set.shared_ids_by_pos.get("noun", np.empty(0, int)).tolist()
        if (not wordnet or wordnet.has_word(lemmas[word_id], "noun"))
        and (not roget or roget.has_word(lemmas[word_id]))
    ]
    if len(noun_ids) < 2:
        return
    # Alphabetical order keeps the many ties in the references from favouring frequent words.
    word_ids = np.array(sorted(noun_ids, key=lemmas.__getitem__))
    nouns = headwords.get_lemmas(word_ids)
    split_mask = np.array([split in (None, get_split(noun)) for noun in nouns])
    references = {}
    if wordnet:
        score_rows = compute_wordnet_similarities(wordnet, nouns)
        references["WordNet"] = build_entries(score_rows, len(nouns), top)
    if roget:
        references["Roget"] = build_entries(roget.compute_similarities(nouns), len(nouns), top)

    agreements: dict[str, dict[str, np.ndarray]] = {name: {} for name in references}
    for system in system_set.track_progress("entries", system_set.systems_by_pos["noun"]):
        entries = system.search_neighbors(word_ids, top)
        for name, reference in references.items():
            agreements[name][system.name] = compute_agreement(entries, reference)[split_mask]
    for name, values_by_system in agreements.items():
        fields = {"reference": name, "pos": "noun", "total": len(headwords.get_ids("noun"))}
        for other_name in references.keys() - {name}:
            values = compute_agreement(references[other_name], references[name])[split_mask]
            yield Metric.from_values(values, test="agreement", thesaurus=other_name, **fields)
        for system_name, values in values_by_system.items():
            yield Metric.from_values(values, test="agreement", thesaurus=system_name, **fields)
        for (name_a, values_a), (name_b, values_b) in combinations(values_by_system.items(), 2):
            yield Metric.from_values(
                values_a - values_b, test="difference", thesaurus=name_a, minus=name_b, **fields
            )


def evaluate_synonyms(
    system_set: SystemSet, wordnet: WordNet, split: str | None
) -> Iterator[Metric]:
    """Yield the GoldStandard metrics, by part of speech and frequency band."""
    headwords = system_set.headwords
    parts_of_speech = [pos for pos in system_set.shared_ids_by_pos if pos in WORDNET_POS]
    results: dict[tuple[EvaluatedSystem, str], dict[str, np.ndarray]] = defaultdict(dict)
    bands_by_pos = {}  # a word's band is the number of digits in its frequency
    for pos in parts_of_speech:
        word_ids = system_set.shared_ids_by_pos[pos]
        gold = GoldStandard(wordnet, headwords.get_lemmas(word_ids), pos)
        split_mask = gold.get_split_mask(split)
        frequencies = headwords.vocabulary.frequency[word_ids[split_mask]].tolist()
        bands_by_pos[pos] = np.array([len(str(frequency)) for frequency in frequencies], int)
        for system in system_set.systems_by_pos[pos]:
            entries, is_flagged = system.list_neighbors(word_ids, RECALL_DEPTH)
            values_by_test = gold.score_neighbors(entries.neighbors)
            if is_flagged is not None:
                values_by_test |= gold.score_opposite_flags(entries.neighbors, is_flagged)
            for test, values in values_by_test.items():
                results[system, test][pos] = values[split_mask]

    for (system, test), values_by_pos in results.items():
        pos_groups = {pos: [pos] for pos in values_by_pos}
        if system_set.covers_all_pos(system, parts_of_speech):
            pos_groups[ALL] = parts_of_speech
        for group, members in pos_groups.items():
            values = np.concatenate([values_by_pos[pos] for pos in members])
            bands = np.concatenate([bands_by_pos[pos] for pos in members])
            fields = {"test": test, "thesaurus": system.name, "reference": "WordNet", "pos": group}
            yield Metric.from_values(values, **fields)
            for band in np.unique(bands).tolist():
                band_name = f"{10 ** (band - 1)}-{10**band - 1}"
                yield Metric.from_values(values[bands == band], band=band_name, **fields)


def evaluate_ratings(
    system_set: SystemSet, reference_name: str, pairs: Sequence[RatedPair]
) -> Iterator[Metric]:
    """Yield Spearman's correlation with the ratings, overall and by part of speech."""
    shared_ids = set[int]().union(*(ids.tolist() for ids in system_set.shared_ids_by_pos.values()))
    covered_pairs: dict[str, list[tuple[tuple[int, int], float]]] = defaultdict(list)
    pair_counts: Counter[str | None] = Counter({ALL: len(pairs)})
    for pair in pairs:
        word_ids = _resolve_pair(system_set.headwords, pair)
        pos = system_set.headwords.get_pos(word_ids[0]) if word_ids else None
        pair_counts[pos or (pair.pos_a if pair.pos_a == pair.pos_b else None)] += 1
        if pos and word_ids and shared_ids.issuperset(word_ids):
            covered_pairs[pos].append((word_ids, pair.rating))

    parts_of_speech = [pos for pos in HEADWORD_POS if pos in covered_pairs]
    for system in system_set.track_progress("ratings", system_set.systems):
        samples_by_pos = {
            pos: [(system.score_pair(*word_ids), rating) for word_ids, rating in covered_pairs[pos]]
            for pos in parts_of_speech
            if system in system_set.systems_by_pos[pos]
        }
        if system_set.covers_all_pos(system, parts_of_speech):
            samples_by_pos[ALL] = list(chain.from_iterable(samples_by_pos.values()))
        for pos, samples in samples_by_pos.items():
            rho = compute_spearman(*np.transpose(samples)) if len(samples) > 3 else math.nan
            yield Metric(
                test="spearman",
                thesaurus=system.name,
                reference=reference_name,
                pos=pos,
                value=None if math.isnan(rho) else rho,
                error=None if math.isnan(rho) else (1 - rho**2) / math.sqrt(len(samples) - 3),
                count=len(samples),
                total=pair_counts[pos],
            )


def _resolve_pair(headwords: Headwords, pair: RatedPair) -> tuple[int, int] | None:
    """Return two headwords of one part of speech, maximizing the frequency of the rarer one."""
    candidates = []
    for word, pos in ((pair.word_a, pair.pos_a), (pair.word_b, pair.pos_b)):
        parts_of_speech = [pos] if pos else HEADWORD_POS
        word_ids = headwords.find_ids(word, parts_of_speech) or [
            word_id
            for word_id in headwords.vocabulary.find_word_ids(word)  # SimLex has some plurals
            if word_id in headwords and headwords.get_pos(word_id) in parts_of_speech
        ]
        candidates.append(word_ids)
    id_pairs = [
        (id_a, id_b)
        for id_a, id_b in product(*candidates)
        if id_a != id_b and headwords.get_pos(id_a) == headwords.get_pos(id_b)
    ]
    return min(id_pairs, key=max, default=None)
