"""A synthetic index with explicit triple counts, for the query and command tests."""

from synthetic import make_index

SPECIAL_CHARACTER_WORDS = ['"quoted', "=sum(1)", "red\x1b[31m", 'back\\slash "x"', "漢字"]
TRIPLES = {
    ("drink/verb", "obj", "tea"): 8,
    ("drink/verb", "obj", "beer"): 6,
    ("drink/verb", "obj", "wine"): 7,
    ("drink/verb", "obj", "mead"): 1,
    ("drink/verb", "obj", "it/pron"): 3,
    ("sip/verb", "obj", "tea"): 3,
    ("sip/verb", "obj", "wine"): 3,
    ("brew/verb", "obj", "beer"): 9,
    ("brew/verb", "obj", "tea"): 2,
    ("uncork/verb", "obj", "wine"): 5,
    ("spill/verb", "obj", "wine"): 2,
    ("spill/verb", "obj", "beer"): 2,
    ("spill/verb", "obj", "drink"): 4,
    ("spill/verb", "obj", "café"): 3,
    ("file/verb", "obj", "brief"): 9,
    ("file/verb", "obj", "affidavit"): 8,
    ("file/verb", "obj", "tax return"): 5,
    ("file/verb", "obj", "TR/name"): 1,
    ("file/verb", "obj", "petition"): 4,
    ("file/verb", "obj", "PET"): 4,
    ("see/verb", "obj", "it/pron"): 30,
    ("see/verb", "obj", "US/name"): 4,
    ("see/verb", "obj", "us/pron"): 9,
    ("see/verb", "obj", "Brief/name"): 3,
    ("see/verb", "obj", "saw"): 4,
    ("hear/verb", "obj", "it/pron"): 12,
    ("hear/verb", "obj", "leaf"): 4,
    ("leave/verb", "obj", "return"): 6,
    ("visit", "adj-mod", "brief/adj"): 5,
    ("visit", "adj-mod", "short/adj"): 6,
    ("day", "adj-mod", "happy/adj"): 7,
    ("day", "adj-mod", "unhappy/adj"): 6,
    ("happy/adj", "conj", "unhappy/adj"): 4,
    **{("scrawl/verb", "obj", word): 3 for word in [*SPECIAL_CHARACTER_WORDS, "note"]},
}
FORMS = {
    "brief": ["brief", "briefs"],
    "see/verb": ["see", "saw", "seen"],
    "leaf": ["leaves"],
    "leave/verb": ["left", "leaves"],
}


def make_query_index(index_directory, triples=TRIPLES, **options):
    return make_index(
        index_directory,
        triples,
        min_count=3,
        forms=FORMS,
        terms={"tax return": "return"},
        pattern_pairs={"abbreviation": {("tax return", "TR/name"): 1, ("petition", "PET"): 2}},
        **options,
    )
