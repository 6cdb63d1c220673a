"""Small corpora for tests of whole builds, and functions that read an index for comparison."""

import json
import lzma
import random
from collections import Counter
from pathlib import Path

from thes.pos import POS
from thes.store.index import Index

SAMPLE_CORPUS = Path(__file__).parent.parent / "data" / "sotu"


def read_sample_text(pattern="*"):
    """Return the addresses in the sample files that match `pattern`, one paragraph per line."""
    files = sorted(SAMPLE_CORPUS.glob(f"{pattern}.jsonl.xz"))
    lines = [line for file in files for line in lzma.decompress(file.read_bytes()).splitlines()]
    return "\n\n".join(json.loads(line)["text"].replace("\n\n", "\n") for line in lines)


def sample_paragraphs(count, seed=0):
    text = read_sample_text("1950-1999")
    return random.Random(seed).sample(
        [line for line in text.splitlines() if len(line) > 200], count
    )


def make_conllu(tokens):
    """Return a CoNLL-U sentence from `tokens` written `form[=lemma]/UPOS[:XPOS]/head/label`."""
    lines = []
    for token_id, token in enumerate(tokens.split(), 1):
        word, tags, head, label = token.split("/")
        form, _, lemma = word.partition("=")
        upos, _, xpos = tags.partition(":")
        columns = [token_id, form, lemma or form, upos, xpos or "_", "_", head, label, "_", "_"]
        lines.append("\t".join(map(str, columns)))
    return "\n".join(lines) + "\n\n"


def make_random_conllu(rng, sentence_count):
    """Return pre-parsed text, which builds quickly because it needs no model."""
    nouns = ["ship", "boat", "crew", "cargo", "harbour", "storm", "captain", "anchor", "sail"]
    verbs, adjectives = ["load", "leave", "reach", "lose", "watch"], ["old", "heavy", "northern"]
    return "".join(
        make_conllu(
            f"{rng.choice(adjectives)}/ADJ/2/amod {rng.choice(nouns)}/NOUN/3/nsubj "
            f"{rng.choice(verbs)}/VERB/0/root {rng.choice(nouns)}/NOUN/3/obj "
            f"or/CCONJ/6/cc {rng.choice(nouns)}/NOUN/4/conj"
        )
        for _ in range(sentence_count)
    )


def read_word_frequencies(index_directory):
    """Return the frequency of each (lemma, pos)."""
    vocabulary = Index.open(index_directory).vocabulary
    return {
        (vocabulary.lemmas[word_id], POS[vocabulary.pos[word_id]]): int(frequency)
        for word_id, frequency in enumerate(vocabulary.frequency)
    }


def read_triple_counts(index_directory):
    """Return the count of each (lemma, relation, lemma)."""
    index = Index.open(index_directory)
    lemmas, counts, triple_counts = index.vocabulary.lemmas, index.counts, Counter()
    for word_id in range(len(counts)):
        for feature, count in counts.read_row(word_id).tolist():
            relation = counts.relations[counts.feature_relation[feature]]
            triple_counts[lemmas[word_id], relation, lemmas[counts.feature_word[feature]]] += count
    return dict(triple_counts)


def read_index_contents(index_directory):
    """Return everything that determines query results, without the layout of the shards."""
    index = Index.open(index_directory)
    manifest_fields = vars(index.manifest).copy()
    del manifest_fields["components"]
    components = {
        name: (index_directory / "tables" / file_name).read_bytes()
        for name, file_name in index.manifest.component_files.items()
        if name not in ("catalog", "locations")
    }
    assert len(index.get_neighbor_table("lin").headwords)
    positions = sorted(index.occurrences.read_rows(0, 5)["position"])[::7]
    sentences = list(index.tokens.read_sentences(positions))
    return {**components, **manifest_fields, "sentences": sentences}
