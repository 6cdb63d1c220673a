"""A small pre-parsed corpus for the explorer's tests, with one document per year."""

import random

from corpora import make_conllu

# Each group's nouns share its verbs and adjectives.
GROUPS = [
    ("duty tax tariff levy toll fee", "impose raise collect", "heavy fiscal"),
    ("duty task role job mission chore", "perform assign fulfil", "daily solemn"),
    ("tumor cancer lesion cyst polyp", "remove detect excise", "benign invasive"),
    ("ship boat vessel ferry barge yacht", "sail moor board", "wooden swift"),
    ("year decade century millennium era", "span mark await", "next past"),
]
PREPOSITIONS = (  # noqa: SIM905
    "about above across after against along among around at before behind below beside by for "
    "from in near on over through under"
).split()
SPECIAL_SENTENCES = {
    "surgeons=surgeon/NOUN/2/nsubj remove/VERB/0/root neoplasm/NOUN/2/obj": 1,
    "we/PRON/2/nsubj await/VERB/0/root millenium/NOUN/2/obj": 1,
    "crews=crew/NOUN/2/nsubj take/VERB/0/root part/NOUN/2/obj": 6,
    "we/PRON/2/nsubj visit/VERB/0/root Dürer/PROPN/2/obj": 9,
    "we/PRON/2/nsubj visit/VERB/0/root Durer/PROPN/2/obj": 1,
    "stem/NOUN/2/compound cells=cell/NOUN/3/nsubj divide/VERB/0/root": 40,
    "A=a/DET/2/det barge/NOUN/5/nsubj is=be/AUX/5/cop a/DET/5/det boat/NOUN/0/root "
    "that/PRON/7/nsubj carries=carry/VERB/5/acl:relcl heavy/ADJ/9/amod cargo/NOUN/7/obj "
    "./PUNCT/5/punct": 1,
    "we/PRON/2/nsubj see/VERB/0/root cells=cell/NOUN/2/obj": 5,
    "we/PRON/2/nsubj count/VERB/0/root 1984/NUM/4/nummod ships=ship/NOUN/2/obj": 4,
    "lengths=length/NOUN/2/nsubj reach/VERB/0/root nm/NOUN/2/obj": 6,
    "lengths=length/NOUN/2/nsubj reach/VERB/0/root mm/NOUN/2/obj": 6,
    "doses=dose/NOUN/2/nsubj exceed/VERB/0/root nM/NOUN/2/obj": 6,
    "doses=dose/NOUN/2/nsubj exceed/VERB/0/root mM/NOUN/2/obj": 6,
    "we/PRON/2/nsubj analyze/VERB/0/root samples=sample/NOUN/2/obj": 8,
    "we/PRON/2/nsubj analysed=analyse/VERB/0/root samples=sample/NOUN/2/obj": 12,
    "analysed/ADJ/2/amod samples=sample/NOUN/0/root": 4,  # a stray lemma of that form
}
SUBJECTS = ["we", "they", "you", "I"]


def make_sentences(rng, groups):
    for group in groups:
        nouns, verbs, adjectives = map(str.split, group)
        for _ in range(160):
            yield (
                f"{rng.choice(SUBJECTS)}/PRON/2/nsubj {rng.choice(verbs)}/VERB/0/root "
                f"{rng.choice(adjectives)}/ADJ/4/amod {rng.choice(nouns)}/NOUN/2/obj"
            )
    for preposition in PREPOSITIONS:
        for noun in ("duty", "task") * 3:
            yield (
                f"{rng.choice(SUBJECTS)}/PRON/2/nsubj see/VERB/0/root {noun}/NOUN/2/obj "
                f"{preposition}/ADP/5/case home/NOUN/3/nmod"
            )
    for sentence, count in SPECIAL_SENTENCES.items():
        yield from [sentence] * count


def write_corpus(directory, groups=GROUPS):
    rng = random.Random(0)
    sentences = list(make_sentences(rng, groups))
    rng.shuffle(sentences)
    directory.mkdir()
    for part in range(4):
        header = f"# newdoc id = report-{part}\n# meta::year = {2020 + part}\n"
        text = header + "".join(map(make_conllu, sentences[part::4]))
        (directory / f"{part}.conllu").write_text(text, encoding="utf-8")
    return directory
