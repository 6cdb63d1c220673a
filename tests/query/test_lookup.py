import pytest

import thes


def resolve_labels(thesaurus, query, pos=None, **options):
    return [f"{row.word}/{row.pos}" for row in thesaurus.lookup(query, pos, **options).words]


@pytest.mark.parametrize(
    ("query", "pos", "expected"),
    [
        ("brief", None, ["brief/noun", "brief/adj"]),
        ("brief", "Adjective", ["brief/adj"]),
        ("Briefs", None, ["brief/noun"]),
        ("BRIEF", "N", ["brief/noun"]),
        ("Brief", None, ["Brief/name", "brief/noun", "brief/adj"]),
        ("saw", None, ["saw/noun"]),
        ("saw", "verb", ["see/verb"]),
        ("leaves", None, ["leave/verb", "leaf/noun"]),
        ("us", None, ["US/name"]),
        (" cafe\u0301\u200b", None, ["café/noun"]),
        ("af\ufb01davit", None, ["affidavit/noun"]),
        ("tax_return", None, ["tax return/noun"]),
        ("affidavits", None, ["affidavit/noun"]),  # not attested
        ("sipping", None, ["sip/verb"]),
        ("TR", None, ["tax return/noun"]),  # the abbreviation is below min_count
    ],
)
def test_query_resolves_to_expected_words(thesaurus, query, pos, expected):
    assert resolve_labels(thesaurus, query, pos) == expected


def test_notes_describe_resolution(thesaurus):
    assert thesaurus.lookup("tea").notes == ()
    assert thesaurus.lookup("Briefs").notes == ("Reading 'Briefs' as brief (noun).",)
    assert thesaurus.lookup("saw").notes == ("See also see (verb).",)
    assert thesaurus.lookup("petition").notes == ("PET is short for petition.",)
    assert [word.word for word in thesaurus.lookup("PET").related] == ["petition"]


def test_lookup_failures_raise_distinct_errors(thesaurus):
    with pytest.raises(thes.AbsentWordError, match="Did you mean brief") as absent:
        thesaurus.neighbors("breif")
    assert [word.word for word in absent.value.suggestions] == ["brief"]
    with pytest.raises(thes.RareWordError, match="frequency is 1 and min-count is 3"):
        thesaurus.neighbors("mead")
    with pytest.raises(thes.WrongPosError, match="only as a verb, not as a noun"):
        thesaurus.neighbors("brew", "noun")
    with pytest.raises(thes.WrongPosError, match="pronoun"):
        thesaurus.neighbors("it")
    with pytest.raises(thes.AbsentWordError, match="Did you mean tea"):
        thesaurus.neighbors("iced tea")


def test_rare_and_function_words_have_contexts(thesaurus):
    assert [row.other for row in thesaurus.sketch("mead")] == ["drink"]
    assert resolve_labels(thesaurus, "us", rare=True) == ["us/pron"]


def test_pair_resolves_to_shared_pos(thesaurus):
    assert [(row.word, row.pos) for row in thesaurus.similarity("saw", "hear")] == [("see", "verb")]
    assert [row.pos for row in thesaurus.similarity("brief", "short")] == ["adj"]
    with pytest.raises(thes.WrongPosError, match="'tea' is a noun while 'brew' is a verb"):
        thesaurus.similarity("tea", "brew")


def test_complete_matches_prefix_and_pos(thesaurus):
    assert [row.word for row in thesaurus.complete("BR")] == ["brew", "brief", "brief", "Brief"]
    assert [row.word for row in thesaurus.complete("br", "noun")] == ["brief"]
    assert [row.word for row in thesaurus.complete("tax ")] == ["tax return"]
    assert thesaurus.complete("mea") == thesaurus.complete("tea ") == []


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("neighbors", {"word": " "}, "must not be empty"),
        ("neighbors", {"word": "tea", "top": 0}, "top must be an integer >= 1 or None, got 0"),
        ("neighbors", {"word": "tea", "pos": "gerund"}, "part of speech 'gerund'"),
        ("neighbors", {"word": "tea", "measure": "best"}, "measure 'best'"),
        ("sketch", {"word": "tea", "relation": "object"}, "relation 'object'"),
        ("sketch", {"word": "tea", "sort": "length"}, "sort must be .* got 'length'"),
        ("rnn", {"min_frequency": 9, "max_frequency": 3}, r"\(9\) must not exceed .* \(3\)"),
        ("triples", {"relation": "object"}, "relation 'object'"),
    ],
)
def test_invalid_argument_raises_usage_error(thesaurus, method, arguments, message):
    with pytest.raises(thes.UsageError, match=message):
        getattr(thesaurus, method)(**arguments)
