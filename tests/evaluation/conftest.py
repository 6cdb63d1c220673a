import os

import pytest
from synthetic import make_index

from thes.evaluation import wordnet as wordnet_module
from thes.evaluation.errors import EvaluationError
from thes.evaluation.wordnet import WordNet

# Ten synsets. SENSE_COUNTS with add-one smoothing sum to 16.
NOUN_DATA = """\
  1 A licence comes first.
00000001 03 n 01 entity 0 000 | all
00000002 13 n 01 drink 0 001 @ 00000001 n 0000 | taken by mouth
00000003 13 n 02 beer 0 ale 0 001 @ 00000002 n 0000 | brewed
00000004 13 n 01 port a 001 @ 00000002 n 0000 | a sweet wine
00000005 06 n 01 place 0 001 @ 00000001 n 0000 | somewhere
00000006 06 n 03 port 0 harbor 0 safe_haven 0 001 @ 00000005 n 0000 | for ships
00000007 06 n 01 Dover 0 001 @i 00000006 n 0000 | a town
00000008 13 n 01 tea 0 001 @ 00000002 n 0000 | steeped
00000009 06 n 01 brewpub 0 002 @ 00000002 n 0000 @ 00000005 n 0000 | has two parents
00000010 06 n 01 dock 0 001 @ 00000005 n 0000 | beside water
"""
ADJECTIVE_DATA = """\
00000001 00 a 02 big 0 large 0 001 ! 00000002 a 0101 | of size
00000002 00 a 02 little 0 small(a) 0 001 ! 00000001 a 0101 | of no size
"""
SENSE_COUNTS = "beer%1:13:00:: 1 2\nale%1:13:00:: 1 1\nport%1:13:10:: 2 1\nharbor%1:06:00:: 1 2\n"
ROGET_TEXT = """\
The Project Gutenberg eBook
1. THINGS TO TAKE

1. Drink -- N. drink, beer, ale^; port [Port.], tea &c (leaf) 3; small-
beer.
     safe
haven.
V. sip, dock.

2. Places in general

2a. [Where ships lie.]
Harbor -- N. {opp.
     1} harbor, port; dock &c v.; Dover.
Adj. coastal.

3. Leaf -- N. leaf, tea.

*** END OF THE PROJECT GUTENBERG EBOOK
4. Terms -- N. licence.
"""


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    for name in ("THES_ROGET", "WNHOME", "WNSEARCHDIR", "NLTK_DATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("THES_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def missing_wordnet(monkeypatch):
    monkeypatch.setattr(wordnet_module, "_list_search_paths", list)


@pytest.fixture
def wordnet_directory(tmp_path):
    directory = tmp_path / "wordnet"
    directory.mkdir()
    files = {"data.noun": NOUN_DATA, "data.adj": ADJECTIVE_DATA, "data.verb": "", "data.adv": ""}
    for name, text in {**files, "cntlist.rev": SENSE_COUNTS}.items():
        (directory / name).write_text(text)
    return directory


@pytest.fixture
def roget_path(tmp_path):
    path = tmp_path / "roget.txt"
    path.write_text(ROGET_TEXT, newline="\r\n")
    return path


@pytest.fixture(scope="session")
def real_wordnet():
    try:
        return WordNet.open()
    except EvaluationError:
        if os.environ.get("CI"):
            raise
        pytest.skip("WordNet is not installed")


@pytest.fixture(scope="session")
def evaluation_index(tmp_path_factory):
    """An index whose nearest neighbours under lin are beer: ale, harbor: dock and big: little."""
    objects = {
        "brew": ["beer", "ale", "tea"],
        "tap": ["beer", "ale"],
        "pour": ["beer", "ale", "port", "tea", "zorp"],
        "enter": ["port", "harbor", "dock"],
        "dredge": ["harbor", "dock"],
    }
    modifiers = {"dog": ["big", "little", "large"], "toe": ["big", "little"], "fee": ["small"]}
    triples = {
        (f"{verb}/verb", "obj", noun): 3 for verb, nouns in objects.items() for noun in nouns
    }
    triples |= {
        (noun, "adj-mod", f"{adjective}/adj"): 3
        for noun, adjectives in modifiers.items()
        for adjective in adjectives
    }
    triples["weigh/verb", "obj", "fee"] = 100
    return make_index(
        tmp_path_factory.mktemp("evaluation") / "index",
        triples,
        measures=("lin", "hindle", "cosine"),
        frequency={"beer": 250},
        forms={"beer": ["beer", "beers"]},
    )
