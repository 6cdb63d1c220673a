"""A small index of synonym pairs, including headwords with special characters."""

from synthetic import make_index

SYNONYM_PAIRS = [
    ("car", "automobile"),
    ("will", "testament"),
    ("&", "ampersand"),
    ("statute of limitations", "deadline"),
    ("1,2-diol", "glycol"),
    ("a|b", "either"),
    ('5" pipe', "tube"),
    ("#tag", "label"),
    ("=sum", "total"),
    ("café", "bistro"),
    ("x=>y", "arrow"),
    ("back\\slash", "solidus"),
    ("o'clock", "hour"),
    ("legal brief", "memorandum"),
    ("<b>", "bold"),
    ("endoplasmic reticulum", "ER"),
    ("building", "edifice"),
    ("brief", "summary"),
    ("Brief/name", "Digest/name"),
    ("brief/adj", "short/adj"),
    ("happy/adj", "unhappy/adj"),
    ("fast/adj", "quick/adj"),
    ("fast/adv", "quickly/adv"),
    ("build/verb", "construct/verb"),
]
FORMS = {
    "car": ["car", "cars", "Cars"],
    "automobile": ["automobile", "automobiles"],
    "build/verb": ["built", "build", "building"],
}


def make_synonym_pair_index(index_directory, pairs=SYNONYM_PAIRS, **options):
    """Build an index in which a pair shares four contexts, and all words share two more.

    The contexts are pronouns, so that they are not headwords themselves.
    """
    triples = {}
    for pair_index, pair in enumerate(pairs):
        for side, word in enumerate(pair):
            for context in range(4):
                triples[word, "nmod", f"c{pair_index}-{context}/pron"] = 9 + context - side
            triples[word, "nmod", f"own{pair_index}-{side}/pron"] = 2
            for context in range(2):
                triples[word, "det", f"all{context}/pron"] = 1 + (pair_index + side + context) % 3
    for context in range(40):
        triples["filler/pron", "det", f"rest{context}/pron"] = 2000
    words = {word for pair in pairs for word in pair}
    abbreviations = {("endoplasmic reticulum", "ER"): 3} if "ER" in words else {}
    return make_index(
        index_directory,
        triples,
        forms={word: forms for word, forms in FORMS.items() if word in words},
        pattern_pairs={"abbreviation": abbreviations},
        **options,
    )
