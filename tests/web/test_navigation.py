"""Browsing: the keyboard, the history, the graph, and lookups that have no entry."""

import random
import re
from itertools import combinations
from urllib.parse import urlencode

import pytest
from corpora import make_conllu
from explorer_page import (
    expect_comparison,
    get_button,
    visit_url,
    wait_until_idle,
)
from playwright.sync_api import expect

import thes
from thes.web.app import create_app

DUTY = "word=duty&pos=noun"


def get_scroll_top(page, selector="html"):
    return page.locator(selector).evaluate("node => node.scrollTop")


def set_scroll_top(page, value, selector="html"):
    page.locator(selector).evaluate("(node, value) => { node.scrollTop = value }", value)
    assert get_scroll_top(page, selector) == value


def test_search_to_sentences_and_back_by_keyboard(open_tab, thesaurus):
    first, second = thesaurus.neighbors("tariff", "noun", 2)
    page = open_tab("/pairs")
    page.keyboard.type("/tari")
    expect(page.locator("#completions li").first).to_contain_text("tariff")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("tariff")
    expect(page.locator("a.row").first).to_contain_text(f"{first.score:.3f}")
    page.keyboard.type("jj")
    expect_comparison(page, "tariff", second.neighbor)
    page.keyboard.press("e")
    page.keyboard.press("Enter")
    expect(page.locator("#sentences section")).to_have_count(2)
    expect(page.locator("#sentences li").first).to_contain_text("tariff")
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("other="))
    expect(page.locator(".context").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".graph")).to_be_visible()
    page.keyboard.press("4")
    expect(page.locator(".sketch")).to_be_visible()
    page.go_back()
    expect(page.locator(".graph")).to_be_visible()


def test_enter_on_the_open_row_moves_to_the_evidence(open_tab):
    page = open_tab(f"/neighbors?{DUTY}")
    page.locator("a.row").first.press("Enter")
    expect(page.locator(".shared-contexts")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".shared-contexts .context").first).to_be_focused()


def test_back_restores_expanded_sketch_and_scroll(open_tab):
    page = open_tab(f"/sketch?{DUTY}")
    page.get_by_role("button", name="Show all").click()
    card_count = page.locator(".card").count()
    page.locator(".card h2 a").nth(-2).scroll_into_view_if_needed()
    scroll_top = get_scroll_top(page)
    page.locator(".card h2 a").nth(-2).click()
    expect(page.locator(".card")).to_have_count(1)
    page.go_back()
    expect(page.locator(".card")).to_have_count(card_count)
    wait_until_idle(page)
    assert card_count > 16 and get_scroll_top(page) == scroll_top > 0


def test_back_restores_the_comparison_panel(open_tab):
    page = open_tab(f"/neighbors?{DUTY}&neighbor=task")
    page.get_by_role("button", name="Show all").click()
    set_scroll_top(page, 700, ".comparison")
    page.keyboard.press("g")
    expect(page.locator("h1")).to_have_text("task")
    page.go_back()
    expect_comparison(page, "duty", "task")
    assert get_scroll_top(page, ".comparison") == 700


def test_forward_and_reload_restore_scroll(open_tab):
    page = open_tab(f"/examples?{DUTY}&top=30")
    set_scroll_top(page, 400)
    page.keyboard.press("4")
    expect(page.locator(".sketch")).to_be_visible()
    set_scroll_top(page, 60)
    for action, selector, expected in [
        (page.go_back, ".sentences", 400),
        (page.go_forward, ".sketch", 60),
        (lambda: (set_scroll_top(page, 30), page.reload()), ".sketch", 30),
    ]:
        action()
        expect(page.locator(selector)).to_be_visible()
        wait_until_idle(page)
        assert get_scroll_top(page) == expected


@pytest.mark.parametrize(
    "url", [f"/examples?{DUTY}", f"/sketch?{DUTY}&relation=obj-of&other=see&other_pos=verb"]
)
def test_show_more_appends_sentences_and_survives_reload(open_tab, url):
    page = open_tab(url)
    sentences = page.locator(".sentences li")
    first_page = sentences.all_inner_texts()
    assert len({text.split(".conllu")[0][-1] for text in first_page}) > 2  # distinct files
    get_button(page, "Show more").click()
    expect(sentences).to_have_count(30)
    assert sentences.all_inner_texts()[:10] == first_page
    page.reload()
    expect(sentences).to_have_count(30)


@pytest.mark.parametrize("sort", ["attested", "share"])
def test_evidence_has_two_orders(open_tab, thesaurus, sort):
    page = open_tab(f"/neighbors?{DUTY}&neighbor=tax")
    page.get_by_label("Order").select_option(sort)
    rows = thesaurus.explain("duty", "tax", "noun", 6, sort=sort)
    expected = [re.compile(row.other) for row in rows if row.kind == "context"]
    expect(page.locator(".shared-contexts .context")).to_have_text(expected)


@pytest.mark.parametrize("minimum", ["100", "-5", "1.5", "1e3"])
def test_invalid_frequency_band_keeps_its_fields(open_tab, minimum):
    page = open_tab("/pairs?max_frequency=50")
    field = page.get_by_label("Frequency from")
    field.fill(minimum)
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("frequency")
    expect(field).to_be_focused()
    field.fill("1")
    field.press("Enter")
    expect(page.locator("a.row").first).to_be_visible()


def test_inflection_is_resolved_with_a_note(open_tab):
    page = open_tab("/neighbors?word=Ships")
    expect(page).to_have_url(re.compile("word=ship&pos=noun$"))
    expect(page.locator(".entry")).to_contain_text("Reading 'Ships' as ship")


@pytest.mark.parametrize(
    ("query", "suggestion", "line_count"),
    [("tarif", "tariff", 0), ("millenium", "millennium", 1), ("Durer", "Dürer", 1)],
)
def test_misspelling_gets_suggestions_and_lines(open_tab, query, suggestion, line_count):
    page = open_tab(f"/neighbors?word={query}")
    expect(page.locator(".concordance-line")).to_have_count(line_count)
    page.get_by_role("alert").get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text(suggestion)


@pytest.mark.parametrize(
    ("query", "suggestion", "line_count"),
    [("take part", "part", 6), ("stem cells divide", "stem cell", 10)],
)
def test_phrase_without_an_entry_gets_its_lines(open_tab, query, suggestion, line_count):
    page = open_tab(f"/neighbors?word={query}")
    expect(page.get_by_role("alert")).to_contain_text("has no entry")
    expect(page.locator(".notice .chip .word").first).to_have_text(suggestion)
    expect(page.locator(".concordance-line")).to_have_count(line_count)


def test_number_has_no_entry(open_tab):
    page = open_tab("/neighbors?word=1984")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("number", re.IGNORECASE))
    expect(page.locator("h1")).to_have_text("1984")
    expect(page.locator(".concordance-line")).to_have_count(4)


def test_graph_is_coloured_by_sense_and_opens_a_comparison(open_tab, thesaurus):
    page = open_tab(f"/neighbors?{DUTY}")
    colors = page.locator(".node text").evaluate_all(
        "nodes => nodes.map(node => [node.textContent, getComputedStyle(node).fill])"
    )
    senses = {row.neighbor: row.sense for row in thesaurus.senses("duty", "noun")}
    pairs = {(senses.get(word), color) for word, color in colors}
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) > 1
    page.locator(".node").first.click()
    expect_comparison(page, "duty", colors[0][0])


def test_graph_layout_has_no_overlap(open_tab):
    page, rng = open_tab("/"), random.Random(0)
    for width, node_count, height in [(320, 18, 314), (730, 40, 490)] * 5:
        group_count = rng.randint(1, 5)
        nodes = [
            {
                "width": rng.triangular(35, 150, 60),
                "height": rng.uniform(21, 29),
                "group": rng.randrange(group_count),
                "similarity": rng.random() ** 2,
            }
            for _ in range(node_count + 1)
        ]
        links = [rng.sample(range(1, node_count + 1), 2) for _ in range(node_count)]
        nodes = page.evaluate(
            """async (args) => {
                (await import("/static/graph-layout.js")).layOutGraph(...args);
                return args[0];
            }""",
            [nodes, links, width, height],
        )
        for a, b in combinations(nodes, 2):
            is_beside = 2 * abs(a["x"] - b["x"]) >= a["width"] + b["width"]
            assert is_beside or 2 * abs(a["y"] - b["y"]) >= a["height"] + b["height"]


def test_theme_follows_the_system_until_one_is_chosen(open_tab):
    page = open_tab("/")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")
    page.locator("#theme").click()
    visit_url(page, "/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 249, 246)")


def test_corpus_text_stays_text(open_tab, start_server, decisions, tmp_path):
    tokens = "\N{PAW PRINTS}/SYM/4/dep <b>/SYM/4/dep cat/NOUN/4/nsubj sleep/VERB/0/root"
    tokens += " <img>/SYM/4/dep"
    corpus = tmp_path / "<i>pets.conllu"
    corpus.write_text(make_conllu(tokens) * 3, encoding="utf-8")
    thes.build([corpus], index=tmp_path / "index", min_count=1, jobs=1)
    base_url = start_server(create_app(thes.Thesaurus.open(tmp_path / "index"), decisions))
    page = open_tab(f"{base_url}/examples?word=sleep")
    expect(page.locator(".sentences p")).to_have_text("\N{PAW PRINTS} <b> cat sleep <img>")
    expect(page.locator("mark")).to_have_text("sleep")  # the emoji is two UTF-16 units
    expect(page.locator("cite")).to_contain_text(corpus.name)
    expect(page.locator("main :is(b, i, img)")).to_have_count(0)
    visit_url(page, f"{base_url}/neighbors?{urlencode({'word': '<u>nothing</u>'})}")
    expect(page.get_by_role("alert")).to_contain_text("<u>nothing</u>")
