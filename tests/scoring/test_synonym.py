"""The synonym measure's factors, and the detection of opposites."""

from collections import Counter
from math import log2, log10, prod, sqrt

import numpy as np
import pytest
from synthetic import get_word_id, make_index, make_random_triples

from thes.errors import StoreError
from thes.pos import ADJ, NAME, NOUN
from thes.scoring import spelling
from thes.scoring.pair_evidence import encode_pair_keys, match_keys
from thes.scoring.pair_scorer import PairScorer
from thes.store.index import Index

# These have identical contexts, so only the adjustments distinguish their scores.
ADJECTIVES = ["kind", "cruel", "gentle", "unkind", "kindly", "meek", "harsh", "tender"]
PATTERN_PAIRS = {
    "contrast": {("kind/adj", "cruel/adj"): 6},
    "parallel": {("cruel/adj", "kind/adj"): 1},
    "alias": {("kind/adj", "tender/adj"): 1},
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    triples = make_random_triples(5, triple_count=1500)
    for noun in ("deed", "word", "master"):
        triples |= {(noun, "adj-mod", f"{adjective}/adj"): 10 for adjective in ADJECTIVES}
    return make_index(tmp_path_factory.mktemp("synonym"), triples, pattern_pairs=PATTERN_PAIRS)


def get_adjective_ids(index, *adjectives):
    return [get_word_id(index, f"{adjective}/adj") for adjective in adjectives]


def read_opposite_flags(index, measure):
    row = index.get_neighbor_table(measure).read_row(*get_adjective_ids(index, "kind"))
    return {
        index.vocabulary.lemmas[record["neighbor"]]: bool(record["is_opposite"]) for record in row
    }


def test_opposites_rank_last_and_are_flagged(index):
    lin, synonym = read_opposite_flags(index, "lin"), read_opposite_flags(index, "synonym")
    assert next(iter(lin)) == "cruel"
    assert list(synonym)[:2] == ["kindly", "tender"]
    assert set(list(synonym)[-2:]) == {"cruel", "unkind"}
    assert lin == synonym == {word: word in ("cruel", "unkind") for word in ADJECTIVES[1:]}


def test_adjustments_multiply_to_score(index):
    scorer = PairScorer(index, "synonym")
    for other, name, text in [
        ("cruel", "contrast", "contrasted 6 times"),
        ("cruel", "contrast", "one repeated word once"),
        ("unkind", "affix", "opposing affix"),
        ("kindly", "shared stem", "67% of the longer word"),
        ("tender", "alias", "names the other once"),
        ("gentle", "indirect contrast", "close to the other"),
    ]:
        explanation = scorer.explain_pair(*get_adjective_ids(index, "kind", other))
        assert explanation.score == pytest.approx(
            prod(adjustment.factor for adjustment in explanation.adjustments)
        )
        assert explanation.score == pytest.approx(
            scorer.score_pair(*get_adjective_ids(index, other, "kind"))
        )
        assert (
            text
            in {adjustment.name: adjustment.evidence for adjustment in explanation.adjustments}[
                name
            ]
        )
    assert scorer.score_pair(*get_adjective_ids(index, "kind", "kind")) == pytest.approx(1)


def test_opposition_lists_evidence(index):
    scorer = PairScorer(index, "lin")
    is_likely, evidence = scorer.detect_opposition(*get_adjective_ids(index, "cruel", "kind"))
    assert is_likely
    assert len(evidence) == 2
    assert scorer.detect_opposition(*get_adjective_ids(index, "kind", "tender")) == (False, [])


def test_coordination_alone_marks_no_opposites(tmp_path):
    triples = {("duty", "conj", "task"): 5, ("rise", "conj", "fall"): 60}
    words = dict.fromkeys(["duty", "task", "rise", "fall"], 200)
    index = make_index(tmp_path, triples, frequency=words)
    duty, task, rise, fall = (get_word_id(index, word) for word in words)
    assert PairScorer(index, "lin").detect_opposition(duty, task) == (
        False,
        ["coordinated 5 times"],
    )
    assert PairScorer(index, "lin").detect_opposition(fall, rise) == (
        False,
        ["coordinated 60 times"],
    )


def test_smoothed_weights_match_formula(tmp_path):
    triples = {triple: 20 * count for triple, count in make_random_triples(6).items()}
    index = make_index(tmp_path, triples)
    counts = Counter(triples)
    counts.update({(b, f"{r}-of", a): count for (a, r, b), count in triples.items()})
    features = Counter()
    for (_, relation, other), count in counts.items():
        features[relation, other] += count
    total = 0.6 * counts.total() ** 0.8 * len(features) ** 0.2
    shift = log10(counts.total()) - 4
    row = {(r, other): count for (word, r, other), count in counts.items() if word == "w9/verb"}
    raw_weights = {}
    for feature, count in row.items():
        bits = log2(count * total / (sum(row.values()) * features[feature] ** 0.8)) - shift
        if bits > 0:
            raw_weights[feature] = bits * count / (count + 1) * (0.7 if feature[0] == "subj" else 1)
    length = sqrt(sum(weight**2 for weight in raw_weights.values()))
    expected = [
        weight
        * (sum((w / length) ** 2 for f, w in raw_weights.items() if f[0] == r) + 0.02) ** -0.15
        for (r, _), weight in raw_weights.items()
    ]
    weights = PairScorer(index, "synonym").compute_weights(get_word_id(index, "w9/verb"))[2]
    assert 1 < len(raw_weights) < len(row)
    np.testing.assert_allclose(sorted(weights), sorted(expected), rtol=1e-6)


def test_later_scoring_version_is_rejected(index):
    newer_index = Index(
        index.folder, index.manifest.add_components(index.manifest.component_files, version=999)
    )
    with pytest.raises(StoreError, match="thes score"):
        PairScorer(newer_index, "synonym").score_pair(0, 1)


@pytest.mark.parametrize(
    ("lang", "first", "second", "is_opposite"),
    [
        ("en", "import", "export", True),
        ("en", "harmless", "harmful", True),
        ("en", "non-Christian", "Christian", True),
        ("en", "unit", "it", False),
        ("de", "Unglück", "Glück", True),
        ("fi", "unfair", "fair", False),
    ],
)
def test_affix_opposites_by_language(lang, first, second, is_opposite):
    pairs = list(spelling.find_affix_opposites([first, second], np.array([ADJ, ADJ]), lang))
    assert bool(pairs) == is_opposite
    assert not list(spelling.find_affix_opposites([first, second], np.array([ADJ, NOUN]), lang))


@pytest.mark.parametrize(
    ("lang", "pos", "first", "second", "share"),
    [
        ("en", NOUN, "colour", "color", 4 / 6),
        ("en", NOUN, "co-operation", "cooperation", 1),
        ("en", NOUN, "cart", "car", 0),
        ("en", NOUN, "blood cell", "blood test", 0),
        ("en", NAME, "Austria", "Australia", 0),
        ("de", NOUN, "Steuersatz", "Steuerzahler", 0),
    ],
)
def test_stem_overlap(lang, pos, first, second, share):
    stems = spelling.encode_stems([first, second], np.array([pos, pos]), lang)
    assert (
        spelling.compute_stem_overlap(stems, np.array([0, 1]), np.array([1, 0])).tolist()
        == [share] * 2
    )


@pytest.mark.parametrize("size", [0, 1, 300])
def test_match_keys_agrees_with_isin(size):
    rng = np.random.default_rng(size)
    table = np.unique(encode_pair_keys(*rng.integers(40, size=(2, size))))
    keys = np.append(encode_pair_keys(*rng.integers(10, 30, size=(2, 2000))), table[-1:])
    query_indices, key_indices = match_keys(table, keys)
    assert query_indices.tolist() == np.flatnonzero(np.isin(keys, table)).tolist()
    assert table[key_indices].tolist() == keys[query_indices].tolist()
