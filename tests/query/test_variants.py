"""Spelling variants, and numbers in queries."""

import pytest

import thes
from thes.query.errors import WrongPosError
from thes.spelling import make_spelling_key

TEXT = """\
The surgeon removed the tumour. The tumour grew. A scan showed the tumor. The colour faded.
The nurse chose the intravenous (IV) route. An intravenous drip ran for 12 hours.
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    directory = tmp_path_factory.mktemp("variants")
    (directory / "text.txt").write_text(TEXT)
    thes.build(directory / "text.txt", directory / "index", min_count=2)
    return directory / "index"


def test_query_finds_other_spelling(index):
    thesaurus = thes.Thesaurus.open(index)
    assert [word.word for word in thesaurus.variants("tumour")] == ["tumor"]
    assert [word.word for word in thesaurus.variants("color")] == ["colour"]
    assert "Also spelled tumor (frequency 1)." in thesaurus.lookup("tumour").notes
    for query in ("tumor", "tumors"):  # rare, and absent
        assert [word.word for word in thesaurus.lookup(query).words] == ["tumour"]


def test_number_has_no_entry(index):
    with pytest.raises(WrongPosError, match="Numbers have no entry"):
        thes.Thesaurus.open(index).lookup("1984")


@pytest.mark.parametrize(
    "pair",
    [
        *("over-express/overexpress", "data set/dataset", "Ca²⁺/Ca2+", "odourless/odorless"),
        *("organisation/organization", "analyse/analyze", "fibre/fiber", "haemoglobin/hemoglobin"),
        *("oestrogen/estrogen", "signalling/signaling", "defence/defense", "fulfil/fulfill"),
        *("manoeuvre/maneuver", "paediatric/pediatric", "homologue/homolog", "practise/practice"),
    ],
)
def test_variants_have_equal_keys(pair):
    assert len({make_spelling_key(text, "en") for text in pair.split("/")}) == 1


@pytest.mark.parametrize(
    "pair",
    ["tour/tor", "prise/prize", "filling/filing", "timbre/timber", "re-sign/resign", "p1-2/p12"],
)
def test_different_words_have_different_keys(pair):
    assert len({make_spelling_key(text, "en") for text in pair.split("/")}) == 2
