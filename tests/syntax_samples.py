"""Text and pipelines for the parser's tests."""

from functools import cache

import numpy as np
import spacy
from corpora import read_sample_text
from spacy.tokens import Doc
from spacy.training import Example

from thes.syntax.models import locate_model
from thes.syntax.spacy_parser import SpacyParser, load_pipeline

EDGE_CASE_TEXTS = [
    "Ain't nobody gonna fix the boiler? Let's ask; y'all gotta c'mon over at 9 a.m., I'd say.",
    "There's a leak, and there are two buckets, but it was I who told you to empty them.",
    "What did the harbour master think that the pilot had been talking about?",
    "A memo arrived yesterday that nobody had expected, about the lock-keepers' pensions.",
    'She wrote: "Send US$1,200 (or €1.100) to j.doe@example.org, cf. https://example.org/a?b=1."',
    "The 5km track—wet, 3°C.—isn't for e.g. Mr. O'Neil's 1990s-era bike... :) (really!)",
    "THE COUNCIL VOTES ON DRAINS",
    "CD4+ T-cells bound IL-2 (p<0.05; n=12) in 10µM NaCl/KCl, i.e., 2-3x more than α-actin did.",
    "naïve café owners in Zürich, Łódź and 東京 sell crêpes 🥞 for £3.50",
    "***",
    "Go",
    "(see p.m.), [Prof.]-Dr.'s won't/can't; ''quoted'' and ’tis done/e.g./i.e./etc.",
    "x" * 150 + " is long",
    "go " * 400 + "home.",
]
GERMAN_TEXTS = [
    "Die Gemeinde baut im Frühjahr eine neue Brücke über den Fluss, weil die alte zu schmal ist.",
    "Wir haben gestern z.B. 3,5 kg Äpfel gekauft und sie heute früh wieder zurückgebracht.",
    "Den Brief hat der Lehrer gelesen, den seine Schülerinnen ihm aus Wien geschickt hatten.",
    "„Geht's dir gut?“, fragte Dr. Özdemir, als der Zug um 8.15 Uhr endlich abfuhr.",
    "Er ruft seine Großmutter jeden Sonntag an, aber sie hört das Telefon oft nicht.",
    "Darüber wurde in der Sitzung des Kreistags lange und ohne Ergebnis gestritten.",
    "Auf dem Markt verkaufen die Bauern Käse, Eier und selbst gebackenes Brot an Touristen.",
    "Obwohl es regnete, sind mehr Leute gekommen, als wir erwartet hatten.",
]
SPANISH_TEXTS = [
    "En la plaza venden naranjas, y los niños juegan con sus perros hasta que se hace de noche.",
    "¿Viajó la Sra. Ruiz a EE. UU. a las 3 p.m. o no? Con ella iban (desde EE. UU.) dos primas.",
    "Por la mañana el panadero abre su tienda, pero nadie entra porque todavía hace mucho frío.",
]
FRENCH_TEXTS = [
    "L'hiver, qu'a-t-il dit aujourd'hui ? C'est-à-dire qu'on n'ira pas à Saint-Étienne avec lui.",
    "Les voisins ont vendu leur maison, mais ils sont restés dans la rue pour être près de nous.",
    "M. Dupré achète 2,5 kg de pommes (chères !) chez une vendeuse qui ne lui dit jamais rien.",
]


@cache
def sample_paragraphs(word_count):
    """Return evenly spaced paragraphs of the sample corpus, about `word_count` words in total."""
    text = read_sample_text()
    lines = [" ".join(line.split()) for line in text.splitlines() if 0 < len(line.strip()) < 10_000]
    return lines[:: sum(line.count(" ") + 1 for line in lines) // word_count]


def get_model(name):
    return locate_model(None, str(name), print)


@cache
def get_pipeline(name):
    return load_pipeline(get_model(name))


def parse_with_spacy(name, texts):
    return SpacyParser(get_model(name), get_pipeline(name)).parse(texts)


def split_passages(parse):
    starts = parse.passage_starts
    return [
        [parse.get_token(index) for index in range(start, stop)]
        for start, stop in zip(starts, starts[1:], strict=False)
    ]


def make_random_pipeline(lang, components=("morphologizer", "parser"), width=32, window=1):
    """Return a pipeline with random weights, which exercises rare parser transitions."""
    nlp = spacy.blank(lang)
    embed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": width}
    embed |= {"attrs": ["NORM", "SUFFIX"], "rows": [200, 100], "include_static_vectors": False}
    encode = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": width, "depth": 3}
    encode |= {"window_size": window, "maxout_pieces": 2}
    model = {"@architectures": "spacy.Tok2Vec.v2", "embed": embed, "encode": encode}
    nlp.add_pipe("tok2vec", config={"model": model})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": width}
    for name in components:
        settings = {"min_action_freq": 1} if name == "parser" else {}
        nlp.add_pipe(name, config={"model": {"tok2vec": listener}, **settings})
    words = list("abcdef")
    gold = Doc(
        nlp.vocab,
        words,
        pos=["NOUN", "VERB", "ADP", "PROPN", "ADJ", "NOUN"],
        tags=["N", "V", "P", "M", "A", "N"],
        morphs=["Number=Plur", "Mood=Ind", "", "", "Gender=Fem,Masc", "Number=Sing"],
        heads=[3, 1, 1, 1, 2, 3],  # with crossing arcs
        deps=["obl", "ROOT", "nsubj", "obj", "amod", "obl"],
    )
    spacy.util.fix_random_seed(0)
    nlp.initialize(lambda: [Example(Doc(nlp.vocab, words), gold)])
    rng = np.random.default_rng(0)
    for _, component in nlp.pipeline:
        for node in component.model.walk():
            for name in filter(node.has_param, node.param_names):
                weights = node.get_param(name)
                node.set_param(name, weights + rng.normal(0, 0.2, weights.shape).astype("f"))
    return nlp
