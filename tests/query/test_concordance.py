"""Concordances, against a naive search of the same tokens."""

import json
import random

import pytest
from click.testing import CliRunner
from corpora import make_conllu

import thes
from thes.cli import main

COMMON_TOKENS = ["the/DET", "The=the/DET", "of/ADP", ",/PUNCT", "ship/NOUN", "ships=ship/NOUN"]
COMMON_TOKENS += ["ships=ship/VERB", "was=be/AUX", "is=be/AUX", "Écluse=écluse/NOUN"]
RARE_TOKENS = [f"{a}{b}{c}x/NOUN" for a in "bmtz" for b in "aeiou" for c in "bcdfghklmnprst"]
QUERIES = ["the", "THE ship", "ships", "be", "of the , ship", "ship be", "écluse", ",", "bacx"]
QUERIES += ["the bacx", "of of of of of of of of of", "absent", "the absent"]
SENTENCES = [
    "We=we/PRON/2/nsubj gave=give/VERB/0/root it/PRON/2/obj up/ADP/2/compound:prt",
    "We=we/PRON/4/nsubj do/AUX/4/aux n't=not/PART/4/advmod load/VERB/0/root ships=ship/NOUN/4/obj",
    "Old=old/ADJ/2/amod ships=ship/NOUN/3/nsubj load/VERB/0/root cargo/NOUN/3/obj",
    "A=a/DET/5/det well/ADV/4/advmod -/PUNCT/4/punct known/ADJ/5/amod ship/NOUN/0/root",
    "Crews=crew/NOUN/2/nsubj leave/VERB/0/root the/DET/4/det ship/NOUN/2/obj",
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The thesaurus, and each passage as (document index, [(form, lemma)])."""
    rng, directory, passages = random.Random(0), tmp_path_factory.mktemp("concordance"), []
    with (directory / "corpus.conllu").open("w") as file:
        for document_index in range(6):
            file.write(f"# newdoc id = d{document_index}\n# year = {998 + document_index // 2}\n")
            for _ in range(100):
                tokens = [
                    rng.choice(rng.choice([COMMON_TOKENS, COMMON_TOKENS, RARE_TOKENS]))
                    for _ in range(rng.randint(1, 9))
                ]
                arcs = ["0/root", *["1/conj"] * len(tokens)]
                file.write(make_conllu(" ".join(map("/".join, zip(tokens, arcs, strict=False)))))
                words = [token.split("/")[0].lower().split("=") for token in tokens]
                passages.append((document_index, [(word[0], word[-1]) for word in words]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("thes.store.token_index.BLOCK_SIZE", 256)
        patch.setattr("thes.pipeline.stages.token_index._TASK_TOKENS", 512)
        thes.build(directory / "corpus.conllu", directory / "index", min_count=1, jobs=1)
    return thes.Thesaurus.open(directory / "index"), passages


@pytest.fixture(scope="module")
def sentences(build_text):
    return thes.Thesaurus.open(build_text("".join(map(make_conllu, SENTENCES)), "text.conllu"))


def search_naively(passages, query, exact=False):
    words, position, hits = query.lower().split(), 0, []
    for document_index, tokens in passages:
        forms = [form for form, _ in tokens]
        for start in range(len(tokens) - len(words) + 1):
            if all(w in t[: 2 - exact] for w, t in zip(words, tokens[start:], strict=False)):
                left, right = forms[:start][::-1], forms[start + len(words) :]
                hit = {"left": left[:5], "right": right[:5], "document": document_index}
                hits.append({**hit, "position": position + start})
        position += len(tokens)
    return hits


def get_positions(page):
    return [line.position for line in page]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("query", QUERIES)
def test_hits_equal_naive_search(corpus, query, exact):
    thesaurus, passages = corpus
    expected = search_naively(passages, query, exact)
    page = thesaurus.concordance(query, top=None, exact=exact, width=5)
    assert page.total == len(expected)
    assert [
        (line.position, line.left.lower().split()[::-1], line.right.lower().split())
        for line in page
    ] == [(hit["position"], hit["left"], hit["right"]) for hit in expected]
    assert [line.document_id for line in page] == [f"d{hit['document']}" for hit in expected]


@pytest.mark.parametrize("pos", [None, "verb"])
@pytest.mark.parametrize("query", ["the", "ships", "be", "bacx", "of the", "absent"])
def test_pages_are_slices_of_all_hits(corpus, query, pos):
    thesaurus, _ = corpus
    expected = get_positions(thesaurus.concordance(query, pos, top=None))
    for offset in range(0, len(expected) + 40, 37):
        page = thesaurus.concordance(query, pos, top=9, offset=offset)
        assert (get_positions(page), page.total) == (expected[offset : offset + 9], len(expected))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("query", ["the", "ship", "of the", "absent"])
def test_sorted_pages_equal_naive_sort(corpus, monkeypatch, query, side):
    monkeypatch.setattr("thes.query.context_sort._SAMPLE_SIZE", 16)
    thesaurus, passages = corpus
    hits = sorted(search_naively(passages, query), key=lambda hit: hit[side])
    expected = [hit["position"] for hit in hits]
    assert get_positions(thesaurus.concordance(query, top=None, sort=side)) == expected
    for offset in range(0, len(expected) + 40, 37):
        page = thesaurus.concordance(query, top=9, sort=side, offset=offset)
        assert get_positions(page) == expected[offset : offset + 9]


def test_sample_depends_only_on_seed(corpus):
    thesaurus, _ = corpus
    everything = thesaurus.concordance("the", top=None)
    first, again, second = (thesaurus.concordance("the", sample=15, seed=s) for s in (1, 1, 2))
    assert first == again != second
    assert (len(first), first.total) == (15, everything.total)
    assert set(first) < set(everything)
    assert set(thesaurus.concordance("the", sample=15, seed=1, sort="left")) == set(first)


def test_where_and_by_count_the_same_hits(corpus):
    thesaurus, passages = corpus
    years = [998 + hit["document"] // 2 for hit in search_naively(passages, "of the")]
    rows = thesaurus.concordance_by("of the", "year")
    assert [(row.value, row.count) for row in rows] == [
        (str(year), years.count(year)) for year in (998, 999, 1000)
    ]
    assert sum(row.words for row in rows) == thesaurus.info().words
    assert rows[0].per_million == pytest.approx(1e6 * rows[0].count / rows[0].words)
    assert thesaurus.concordance_by("of the", "year", where="year>998") == rows[1:]
    assert thesaurus.concordance("of the", where=["year>998"]).total == len(years) - rows[0].count


def test_wider_context_stays_in_its_document(corpus):
    thesaurus, passages = corpus
    [line] = thesaurus.concordance("of the", top=1, where="id=d3")
    wide = thesaurus.concordance_context(line.position, line.length, width=10_000)
    assert wide.match == line.match
    assert [text.split() for text in (wide.left + wide.match + wide.right).lower().split("\n")] == [
        [form for form, _ in tokens] for document_index, tokens in passages if document_index == 3
    ]
    with pytest.raises(thes.UsageError, match="position"):
        thesaurus.concordance_context(10**9)


@pytest.mark.parametrize(
    ("query", "arguments", "expected"),
    [
        ("give up", {}, ["gave it up"]),
        ("don\u2019t", {}, ["do n't"]),
        ("well-known ship", {}, ["well - known ship"]),
        ("ship", {"pos": "verb"}, []),
        ("ship", {"pos": "noun"}, ["ships", "ships", "ship", "ship"]),
        ("ship", {"relation": "obj-of"}, ["ships", "ship"]),
        ("ships", {"relation": "obj-of"}, ["ships"]),
        ("ship", {"relation": "obj-of", "other": "leave"}, ["ship"]),
        ("ship", {"other": "load"}, ["ships", "ships"]),
        ("ship", {"relation": "adj-mod", "other": "old"}, ["ships"]),
        ("load", {"relation": "obj"}, ["load", "load"]),
        ("load", {"other": "cargo"}, ["load"]),
        ("load", {"relation": "prep_with"}, []),
    ],
)
@pytest.mark.parametrize("max_uncached_records", [0, 1000])
def test_query_and_filters(
    sentences, monkeypatch, query, arguments, expected, max_uncached_records
):
    monkeypatch.setattr("thes.query.arc_filter._MAX_UNCACHED_RECORDS", max_uncached_records)
    sentences = thes.Thesaurus.open(sentences.index.folder)  # without the previous query's hits
    assert [line.match for line in sentences.concordance(query, **arguments)] == expected


@pytest.mark.parametrize(
    "arguments", [{"query": " "}, {"sort": "up"}, {"offset": -1}, {"sample": 0}, {"where": "x=1"}]
)
def test_invalid_argument_is_usage_error(sentences, arguments):
    with pytest.raises(thes.UsageError):
        sentences.concordance(**{"query": "ship", **arguments})


def test_command_aligns_lines_and_draws_bars(corpus):
    def run_command(*arguments):
        index_directory = str(corpus[0].index.folder)
        return CliRunner().invoke(main, ["concordance", *arguments, "--index", index_directory])

    result = run_command("écluse")
    lines = result.stdout.splitlines()
    assert (
        len(lines) == 20
        and len({line.index("  Écluse  ") for line in lines if "  Écluse  " in line}) == 1
    )
    assert "--offset 20" in result.stderr
    rows = json.loads(run_command("the", "--sample", "30", "--format", "json").stdout)
    assert len(rows) == 30 and {"left", "match", "right", "document_id", "source"} <= set(rows[0])
    assert "▇" * 30 in run_command("the", "--by", "year").stdout
    assert run_command("the", "--by", "year", "--sort", "left").exit_code == 2
    assert "year" in run_command("the", "--by", "yeer").stderr
