"""Relation extraction from manually written parses, in all three label schemes."""

import pytest
from corpora import make_conllu

from thes.extraction.forms import FormAnalysisTable
from thes.extraction.relations import PREP, RELATIONS, extract_arcs
from thes.extraction.tree import DependencyTree
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag, Token


def extract_triples(sentence):
    tokens = []
    rows = [line.split("\t") for line in make_conllu(sentence).strip().split("\n")]
    for index, (_, form, lemma, upos, xpos, _, head, label, *_) in enumerate(rows):
        has_space = "-" not in (form, rows[(index + 1) % len(rows)][1])
        flags = SPACE_AFTER * has_space | SENTENCE_START * (index == 0)
        head_offset = int(head) - 1 - index if int(head) else 0
        tokens.append(Token(form, lemma, Tag(upos, xpos, ""), head_offset, label, flags))
    tree, table = DependencyTree(Parse.from_tokens([tokens]), "en"), FormAnalysisTable()
    analysis_ids, analyses = table.add_tree(tree), table.get_normalized_analyses()

    def get_lemma(token_index):
        return analyses[analysis_ids[token_index]][1]

    triples = []
    for head, relation, dependent, preposition in zip(*extract_arcs(tree), strict=True):
        name = f"prep_{get_lemma(preposition)}" if relation == PREP else RELATIONS[relation]
        triples.append(f"{get_lemma(head)} {name} {get_lemma(dependent)}")
    return sorted(triples)


CASES = {
    "passive with agent": (
        "ship/NOUN/3/nsubjpass was/AUX/3/auxpass sunk=sink/VERB:VBN/0/ROOT by/ADP/3/agent "
        "pirates=pirate/NOUN/4/pobj",
        "sink obj ship, sink subj pirate",
    ),
    "passive with agent, UD": (
        "ship/NOUN/3/nsubj:pass was/AUX/3/aux:pass sunk=sink/VERB:VBN/0/root by/ADP/5/case "
        "pirates=pirate/NOUN/3/obl:agent",
        "sink obj ship, sink subj pirate",
    ),
    "passive with agent, TIGER": (
        "Schiff/NOUN/2/sb wurde=werden/AUX/0/ROOT von/ADP/5/sbp Piraten=Pirat/NOUN/3/nk "
        "versenkt=versenken/VERB:VVPP/2/oc",
        "versenken obj Schiff, versenken subj Pirat",
    ),
    "two auxiliaries, TIGER": (
        "Schiff/NOUN/2/sb ist=sein/AUX/0/ROOT versenkt=versenken/VERB:VVPP/4/oc "
        "worden=werden/AUX/2/oc",
        "versenken obj Schiff",
    ),
    "separable verb and conjunct, TIGER": (
        "Hafen/NOUN/2/sb nimmt=nehmen/VERB/0/ROOT Holz/NOUN/2/oa und/CCONJ/3/cd Kohle/NOUN/4/cj "
        "an/ADP:PTKVZ/2/svp",
        "Holz conj Kohle, annehmen obj Holz, annehmen obj Kohle, annehmen subj Hafen",
    ),
    "passive of a verb with two objects": (
        "crew/NOUN/3/nsubjpass was/AUX/3/auxpass given=give/VERB:VBN/0/ROOT rum/NOUN/3/dobj",
        "give iobj crew, give obj rum",
    ),
    "relative pronoun": (
        "rope/NOUN/0/ROOT which/PRON:WDT/4/dobj sailors=sailor/NOUN/4/nsubj cut/VERB/1/relcl",
        "cut obj rope, cut subj sailor",
    ),
    "relative clause with a gap": (
        "rope/NOUN/0/ROOT sailors=sailor/NOUN/3/nsubj cut/VERB/1/relcl",
        "cut obj rope, cut subj sailor",
    ),
    "no gap after where": (
        "port/NOUN/0/ROOT where/SCONJ:WRB/4/advmod sailors=sailor/NOUN/4/nsubj rest/VERB/1/relcl",
        "rest subj sailor",
    ),
    "participles": (
        "sinking=sink/VERB:VBG/2/amod ship/NOUN/0/ROOT built=build/VERB:VBN/2/acl",
        "build obj ship, sink subj ship",
    ),
    "shared arguments": (
        "crew/NOUN/2/nsubj wash/VERB/0/ROOT and/CCONJ/2/cc dry/VERB/2/conj sails=sail/NOUN/4/dobj",
        "dry obj sail, dry subj crew, wash conj dry, wash obj sail, wash subj crew",
    ),
    "shared arguments, UD": (
        "crew/NOUN/2/nsubj wash/VERB/0/root and/CCONJ/4/cc dry/VERB/2/conj sails=sail/NOUN/2/obj",
        "dry obj sail, dry subj crew, wash conj dry, wash obj sail, wash subj crew",
    ),
    "shared passive": (
        "sail/NOUN/3/nsubjpass was/AUX/3/auxpass washed=wash/VERB:VBN/0/ROOT and/CCONJ/3/cc "
        "dried=dry/VERB:VBN/3/conj",
        "dry obj sail, wash conj dry, wash obj sail",
    ),
    "control": (
        "mate/NOUN/2/nsubj told=tell/VERB/0/ROOT cook/NOUN/2/dobj to/PART/5/aux leave/VERB/2/xcomp",
        "leave subj cook, tell comp leave, tell obj cook, tell subj mate",
    ),
    "preposition over conjuncts": (
        "sail/VERB/0/ROOT with/ADP/1/prep salt/NOUN/2/pobj and/CCONJ/3/cc tea/NOUN/3/conj",
        "sail prep_with salt, sail prep_with tea, salt conj tea",
    ),
    "a conjunct's own preposition, UD": (
        "sail/VERB/0/root with/ADP/3/case salt/NOUN/1/obl and/CCONJ/6/cc without/ADP/6/case "
        "tea/NOUN/3/conj",
        "sail prep_with salt, sail prep_without tea, salt conj tea",
    ),
    "predicate": (
        "sea/NOUN/2/nsubj is=be/AUX/0/ROOT very/ADV/4/advmod calm/ADJ/2/acomp",
        "be subj sea, calm adv-mod very, sea pred calm",
    ),
    "predicate, UD": ("sea/NOUN/3/nsubj is=be/AUX/3/cop calm/ADJ/0/root", "sea pred calm"),
    "particle": (
        "crew/NOUN/2/nsubj hauled=haul/VERB/0/ROOT net/NOUN/2/dobj in/ADP/2/prt",
        "haul in obj net, haul in subj crew",
    ),
    "a hyphenated word has each arc once": (
        "old/ADJ/2/amod co/NOUN/5/nsubj -/NOUN/5/nsubj pilot/NOUN/5/nsubj slept=sleep/VERB/0/ROOT",
        "co-pilot adj-mod old, sleep subj co-pilot",
    ),
    "numbers are one word": (
        "12/NUM/2/nummod oars=oar/NOUN/0/ROOT",
        "oar num-mod <number>",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_extract_arcs(case):
    sentence, expected = CASES[case]
    assert extract_triples(sentence) == expected.split(", ")
