"""A lexicon built in partitions must equal one that is resolved as a whole."""

from collections import Counter

import numpy as np

from thes.extraction.forms import PARTITION_COUNT, FormAnalysisTable, get_partition
from thes.extraction.lemma_resolver import LemmaResolver
from thes.extraction.lexicon import merge_partitions
from thes.extraction.partitions import build_partition
from thes.extraction.tags import PREPOSITION
from thes.extraction.tree import DependencyTree
from thes.parse import SENTENCE_START, Parse, Tag, Token
from thes.pos import ADJ, NOUN, VERB
from thes.store.index import Index
from thes.store.shards import Shard


def count_words(analysis_counts, lang):
    groups = [{} for _ in range(PARTITION_COUNT)]
    for analysis, count in analysis_counts.items():
        groups[get_partition(analysis[0][:1])][analysis] = count
    partitions = [
        build_partition(index, list(group), list(group.values()), lang)
        for index, group in enumerate(groups)
    ]
    lexicon = merge_partitions(partitions)
    words = list(zip(lexicon.lemmas, lexicon.pos.tolist(), strict=True))
    assert len(set(words)) == len(words)
    return dict(zip(words, lexicon.frequency.tolist(), strict=True))


def test_partitions_match_single_resolver(sample_index):
    table = FormAnalysisTable()
    shard = Shard(Index.open(sample_index).tokens.shard_paths[0])
    token_counts = np.bincount(table.add_tree(DependencyTree(shard.read_parse(), "en")) + 1)[1:]
    counts = Counter()
    for analysis, count in zip(table.get_normalized_analyses(), token_counts, strict=True):
        if analysis and analysis[2] != PREPOSITION:
            counts[analysis] += int(count)

    resolver, word_counts = LemmaResolver(counts.items(), "en"), Counter()
    for analysis, count in counts.items():
        word_counts[resolver.resolve_word(analysis, count)] += count
    expected = {
        (resolver.restore_case(word), word[1]): count for word, count in word_counts.items()
    }
    assert len(expected) > 1000
    assert count_words(counts, "en") == expected


def test_suppletive_forms_merge_across_partitions():
    counts = {
        ("went", "go", VERB, 0): 2,
        ("goes", "go", VERB, 0): 3,
        ("better", "well", ADJ, 0): 1,
        ("good", "good", ADJ, 0): 1,
    }
    assert count_words(counts, "en") == {("go", VERB): 5, ("good", ADJ): 2}


def test_symbol_and_its_plural_are_one_word():
    counts = {("F-16", "F-16", NOUN, 0): 72, ("F-16s", "f-16s", NOUN, 0): 37}
    assert count_words(counts, "en") == {("F-16", NOUN): 109}


def test_german_umlaut_and_participle_forms_merge():
    counts = {
        ("Äpfel", "Apfel", NOUN, 0): 2,
        ("Apfel", "Apfel", NOUN, 0): 1,
        ("gefallen", "fallen", VERB, 0): 4,
        ("gefallen", "gefallen", VERB, 0): 1,
        ("fallen", "fallen", VERB, 0): 2,
    }
    expected = {("Apfel", NOUN): 3, ("fallen", VERB): 6, ("gefallen", VERB): 1}
    assert count_words(counts, "de") == expected


def test_unlemmatized_german_plural_merges_with_singular():
    counts = {
        ("Pakete", "Pakete", NOUN, 0): 260,
        ("Pakete", "Paket", NOUN, 0): 20,
        ("Paket", "Paket", NOUN, 0): 170,
        ("Reise", "Reise", NOUN, 0): 30,
        ("Reise", "Reis", NOUN, 0): 5,
        ("Reisen", "Reise", NOUN, 0): 8,
        ("Reis", "Reis", NOUN, 0): 12,
        ("Decke", "Decke", NOUN, 0): 90,
        ("Decke", "Deck", NOUN, 0): 1,
        ("Deck", "Deck", NOUN, 0): 40,
    }
    expected = {"Paket": 450, "Reise": 43, "Reis": 12, "Decke": 91, "Deck": 40}
    assert count_words(counts, "de") == {(lemma, NOUN): count for lemma, count in expected.items()}


def test_forms_with_equal_internal_buffers_stay_distinct():
    forms = ["ab", "\u6261", "ab"]
    tokens = [Token(form, form, Tag("NOUN", "", ""), 0, "root", SENTENCE_START) for form in forms]
    table = FormAnalysisTable()
    analysis_ids = table.add_tree(DependencyTree(Parse.from_tokens([tokens]), "en"))
    analyses = table.get_normalized_analyses()
    assert [analyses[analysis_id][0] for analysis_id in analysis_ids] == forms
