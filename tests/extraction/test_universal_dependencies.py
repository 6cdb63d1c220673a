"""Triples from Universal Dependencies annotation, in languages other than English."""

import pytest

from thes.extraction.forms import FormAnalysisTable
from thes.extraction.relations import CASE_RELATIONS, PREP, RELATIONS, extract_arcs
from thes.extraction.tree import DependencyTree
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag, Token


def extract_triples(lang, sentence):
    """Tokens of `sentence` are written `form[>lemma]/UPOS[:XPOS]/head/label[/features]`."""
    tokens = []
    for index, token in enumerate(sentence.split()):
        word, tags, head, label, *features = token.split("/")
        form, _, lemma = word.partition(">")
        tag = Tag(*tags.partition(":")[::2], "".join(features))
        head_offset = int(head) - 1 - index if int(head) else 0
        flags = SPACE_AFTER | SENTENCE_START * (index == 0)
        tokens.append(Token(form, lemma or form, tag, head_offset, label, flags))
    tree, table = DependencyTree(Parse.from_tokens([tokens]), lang), FormAnalysisTable()
    analysis_ids, analyses = table.add_tree(tree), table.get_normalized_analyses()
    lemmas = [analyses[i][1] if i >= 0 and analyses[i] else None for i in analysis_ids]
    return sorted(
        f"{lemmas[head]} "
        + [*RELATIONS, f"prep_{lemmas[preposition]}", *CASE_RELATIONS][relation]
        + f" {lemmas[dependent]}"
        for head, relation, dependent, preposition in zip(*extract_arcs(tree), strict=True)
        if relation != PREP or lemmas[preposition]
    )


PARTICIPLE = "Tense=Past|VerbForm=Part"
CASES = {
    "Korean morphemes and particles": (
        "ko",
        "농부들이>농부+들+이/NOUN:NNG+XSN+JKS/4/nsubj 밭에서>밭+에서/ADV:ncn+jca/4/advcl "
        "고추장을>고추+장+을/NOUN:NNG+NNG+JKO/4/obj 준비하고>준비+하+고/CCONJ:ncpa+xsv+ecc/0/root",
        "준비하다 obj 고추장, 준비하다 obl_abl 밭, 준비하다 subj 농부",
    ),
    "compound marks": (
        "et",
        "raudtee>raud_tee/NOUN/2/nsubj ühendab>ühenda=ma/VERB/0/root "
        "linja-auton>linja#auto/NOUN/2/obj",
        "ühendama obj linja-auto, ühendama subj raudtee",
    ),
    "signs that the form has too": (
        "fi",
        "C++/PROPN/2/nsubj voittaa/VERB/0/root C#/PROPN/2/obj",
        "voittaa obj C#, voittaa subj C++",
    ),
    "a compound postposition with combining marks": (
        "hi",
        "बच्चों>बच्चा/NOUN/4/obl के/ADP/1/case लिए/ADP/1/case गाया>गाना/VERB:VM/0/root",
        "गाना prep_के_लिए बच्चा",
    ),
    "passive by its feature": (
        "und",
        "kapı/NOUN/2/nsubj/Case=Nom açıldı>aç/VERB/0/root/Voice=Pass",
        "aç obj kapı",
    ),
    "passive by its auxiliary": (
        "es",
        f"muro/NOUN/3/nsubj fue>ser/AUX/3/aux pintado>pintar/VERB/0/root/{PARTICIPLE} "
        "por/ADP/5/case niños>niño/NOUN/3/obl",
        "pintar obj muro, pintar subj niño",
    ),
    "another language's passive auxiliary": (
        "af",
        f"kind/NOUN/3/nsubj werden/AUX/3/aux gelag>lag/VERB/0/root/{PARTICIPLE}",
        "lag subj kind",
    ),
    "perfect": (
        "da",
        f"toget>tog/NOUN/3/nsubj er>være/AUX/3/aux kommet>komme/VERB/0/root/{PARTICIPLE}",
        "komme subj tog",
    ),
    "reflexive passive": (
        "pt",
        "se/PRON/2/expl:pass alugam>alugar/VERB/0/root barcos>barco/NOUN/2/nsubj",
        "alugar obj barco",
    ),
    "reflexive beside an object": (
        "es",
        "se>él/PRON/2/obj/Reflex=Yes lava>lavar/VERB/0/root manos>mano/NOUN/2/obj",
        "lavar iobj se, lavar obj mano",
    ),
    "passive participle with a genitive subject": (
        "tr",
        "evin>ev/NOUN/2/nsubj/Case=Gen yıktırıldığı>yık/VERB/0/root/VerbForm=Part|Voice=CauPass",
        "yık obj ev",
    ),
    "passive without a participle": (
        "ja",
        "窓/NOUN/3/nsubj が/ADP/1/case 割ら>割る/VERB/0/root れる/AUX/3/aux",
        "割る obj 窓",
    ),
    "relative determiner in a plain clause": (
        "hr",
        "kruh/NOUN/0/root koji/DET/3/obj/PronType=Int,Rel pečem>peći/VERB/1/acl",
        "peći obj kruh",
    ),
    "light verb": ("fa", "کار/NOUN/2/compound:lvc کرد/VERB/0/root", "کرد obj کار"),
    "Greek deponent": (
        "el",
        "τρένο/NOUN/2/nsubj έρχεται>έρχομαι/VERB/0/root/Voice=Pass",
        "έρχομαι subj τρένο",
    ),
    "Danish deponent": (
        "da",
        "plan/NOUN/2/nsubj lykkes/VERB/0/root/Voice=Pass",
        "lykkes subj plan",
    ),
    "Finnish necessity": (
        "fi",
        "kokin>kokki/NOUN/3/nsubj/Case=Gen on>olla/AUX/3/aux "
        "lähdettävä>lähteä/VERB/0/root/VerbForm=Part|Voice=Pass",
        "lähteä subj kokki",
    ),
    "active past participle": (
        "ru",
        f"упавшее>упасть/VERB/2/amod/{PARTICIPLE}|Voice=Act дерево/NOUN/0/root",
        "упасть subj дерево",
    ),
    "adjectival participle with the verb's lemma": (
        "hr",
        "most/NOUN/3/nsubj je>biti/AUX/3/cop srušen>srušiti/ADJ/0/root/VerbForm=Part|Voice=Pass",
        "srušiti obj most",
    ),
    "adjectival participle without a copula": (
        "uk",
        "лист/NOUN/2/nsubj написаний/ADJ/0/root/VerbForm=Part|Voice=Pass "
        "учнем>учень/NOUN/2/obl/Case=Ins",
        "лист pred написаний, написаний obl_ins учень",
    ),
    "obliques and a genitive": (
        "fi",
        "istuu>istua/VERB/0/root järven>järvi/NOUN/3/nmod/Case=Gen "
        "rannalla>ranta/NOUN/1/obl/Case=Ade",
        "istua obl_ade ranta, ranta gen järvi",
    ),
    "fixed expressions": (
        "es",
        "sin/ADP/3/advmod embargo/NOUN/1/fixed entra>entrar/VERB/0/root a/ADP/7/case "
        "través/NOUN/4/fixed del/ADP/4/fixed túnel/NOUN/3/obl",
        "entrar adv-mod sin embargo, entrar prep_a_través_de túnel",
    ),
    "contractions and elision": (
        "fr",
        "passe>passer/VERB/0/root sous>sou/ADP/4/case l/DET/4/det arche/NOUN/1/obl:mod "
        "des>un/DET/6/det ponts>pont/NOUN/4/nmod",
        "arche det le, arche prep_de pont, passer prep_sous arche",
    ),
    "an English suffix": (
        "sv",
        "bor>bo/VERB/0/root kring>omkring/ADP/3/case sjön>sjö/NOUN/1/obl",
        "bo prep_omkring sjö",
    ),
    "a strong verb with a separated prefix": (
        "de",
        "Wirt/NOUN/2/sb schloss/VERB:VVFIN/0/ROOT ab/ADP:PTKVZ/2/svp",
        "abschließen subj Wirt",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_extract_arcs(case):
    lang, sentence, expected = CASES[case]
    assert extract_triples(lang, sentence) == expected.split(", ")
