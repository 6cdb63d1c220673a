"""The terms, concordance, corpora, rules and exports views, and every view's accessibility."""

import csv
import re
import zipfile
from importlib.resources import files

import openpyxl
import pytest
from explorer_page import expect_status, get_button, hold_requests, visit_url, wait_until_idle
from playwright.sync_api import expect
from starlette.staticfiles import StaticFiles

import thes

DUTY = "word=duty&pos=noun"
# By URL: a selector of the view's content.
VIEWS = {
    "/": ".frequent-words .chip",
    f"/neighbors?{DUTY}": ".graph .node",
    f"/neighbors?{DUTY}&neighbor=tax": ".collocate",
    "/neighbors?word=millenium": ".concordance-line",
    f"/senses?{DUTY}": ".sense .chip",
    f"/tree?{DUTY}": ".tree li li",
    f"/sketch?{DUTY}": ".sketch .context",
    f"/sketch?{DUTY}&relation=obj-of&other=impose&other_pos=verb": "#sentences mark",
    f"/examples?{DUTY}": "main mark",
    "/pairs": ".pairs a.row",
    "/review": ".decision-buttons",
    "/decisions": ".pairs a.row",
    "/decisions?kind=term": "tr[data-decision=reject]",
    "/decisions?kind=broader": "tr[data-decision=accept]",
    "/terms": "td a.word",
    "/term?term=stem cells": ".sentences mark",
    "/concordance?query=duty&top=10": ".bar",
    "/corpora": "td a.word",
    "/corpora?query=vessel": ".split a",
    "/rules?query=ship": ".decision-buttons",
    "/exports": "td button",
}
AXE_SOURCE = (files("axe_playwright_python") / "axe.min.js").read_text()


def find_serious_violations(page):
    page.evaluate(AXE_SOURCE)
    violations = []
    for color_scheme, options in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
        page.emulate_media(color_scheme=color_scheme)
        options |= {"resultTypes": ["violations"], "preload": False}
        violations += [
            (color_scheme, violation["id"], violation["nodes"][0]["html"])
            for violation in page.evaluate("async o => (await axe.run(o)).violations", options)
            if violation["impact"] in ("serious", "critical")
        ]
    return violations


def download_file(page, button, directory):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(path := directory / download.value.suggested_filename)
    return path


@pytest.mark.parametrize("url", VIEWS)
def test_view_is_accessible_and_fits_400_pixels(open_tab, decisions, url):
    for neighbor, decision in [("boat", "accept"), ("barge", "reject"), ("yacht", "opposite")]:
        decisions.decide("ship", "noun", neighbor, decision)
    for term, decision in [("stem cells", "accept"), ("barge", "reject")]:
        decisions.decide(term, "noun", "", decision, kind="term")
        decisions.decide(term, "noun", "cells", decision, kind="broader")
    page = open_tab(url)
    expect(page.locator(VIEWS[url]).first).to_be_visible()
    assert find_serious_violations(page) == []
    page.set_viewport_size({"width": 400, "height": 740})
    expect(page.locator(VIEWS[url]).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_terms_are_searched_sorted_and_paged(open_tab, thesaurus):
    page = open_tab("/terms?top=5")
    words = page.locator("td a.word")
    expect(words).to_have_text([term.word for term in thesaurus.terms(top=5)])
    page.get_by_role("link", name="Term", exact=True).click()
    page.get_by_role("link", name="Next").click()
    expected = thesaurus.terms(top=5, sort="spelling", offset=5)
    expect(words).to_have_text([term.word for term in expected])
    page.get_by_label("Search", exact=True).fill("STEM C")
    expect(words).to_have_text([re.compile("^stem cell")])
    words.click()
    expect(page.locator("h1")).to_contain_text("stem cell")
    expect(page.locator(".sentences")).to_contain_text("stem cells divide")


def test_term_and_broader_link_are_decided_and_listed(open_tab, decisions):
    page = open_tab("/term?term=stem cells")
    term = page.locator("h1").inner_text()
    page.keyboard.press("a")
    expect_status(page, f"Accepted: {term}")
    broader_row = page.locator("section:has(> h2:text('Broader terms')) tbody tr").first
    broader = broader_row.get_by_role("link").inner_text()
    get_button(broader_row, "Reject").click()
    expect_status(page, f"Rejected: {term}, {broader}")
    assert decisions.get_decisions([(term, "noun", broader)], kind="broader") == ["reject"]
    visit_url(page, f"/term?term={broader}")
    expect(page.get_by_role("row", name="stem cell")).to_have_attribute("data-decision", "reject")
    visit_url(page, "/decisions?kind=term")
    get_button(page, "Reject").click()
    expect_status(page, f"Rejected: {term} (was accepted)")
    assert decisions.get_decisions([(term, "noun", "")], kind="term") == ["reject"]


def test_term_page_shows_definitions(open_tab):
    page = open_tab("/term?term=barge")
    expect(page.locator("section:has(> h2:text('Definitions'))")).to_contain_text("is a boat that")


def test_count_leads_to_its_lines_chart_and_context(open_tab, thesaurus):
    page = open_tab(f"/sketch?{DUTY}&only=obj-of")
    count = page.locator("td a.count").first
    expected = count.inner_text()
    count.click()
    expect(page.locator(".summary b")).to_have_text(f"{expected} lines")
    page.get_by_label("Word or phrase").fill("take part")
    page.keyboard.press("Enter")
    expect(page.locator(".concordance-line mark")).to_have_text(["take part"] * 6)
    year = max(thesaurus.concordance_by("take part", "year"), key=lambda row: row.count)
    page.get_by_role("link", name=f"{year.value}: ").click()
    expect(page.locator(".concordance-line")).to_have_count(year.count)
    page.locator(".concordance-line").first.press("Enter")
    expect(page.locator(".wide-context mark")).to_have_text("take part")


def test_concordance_is_filtered_and_sorted(open_tab, thesaurus):
    page = open_tab("/concordance?query=heavy")
    page.get_by_label("Field").select_option("year")
    page.get_by_label("Operator").select_option(">=")
    page.get_by_label("Value").fill("2022")
    page.keyboard.press("Enter")
    page.get_by_label("Sort by").select_option("right")
    lines = thesaurus.concordance("heavy", top=50, where="year>=2022", sort="right")
    expect(page.locator(".right")).to_have_text([line.match + line.right for line in lines])


def test_corpora_are_compared_side_by_side(open_tab):
    page = open_tab("/corpora?only=noun")
    expect(page.locator("td a.word").first).to_have_text("vessel")
    page.locator("td a.word").first.click()
    expect(page.locator(".card").first).to_contain_text("boat")
    expect(page.locator(".card").last).to_contain_text("artery")
    page.get_by_role("link", name="dilate").click()
    expect(page.locator(".concordance-line").first).to_contain_text("dilate")


def test_search_rule_is_rejected_in_place(open_tab, thesaurus, decisions):
    decisions.decide("ship", "noun", "boat", "accept")
    page = open_tab("/rules?query=ship")
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name="boat", exact=True))
    expect(row).to_contain_text("accepted")
    get_button(row, "Reject").click()
    expect_status(page, "(was accepted)")
    rows = thes.expand_query("ship", thesaurus, decisions=decisions.path)
    assert "boat" not in [row.expansion for row in rows]


def test_search_rules_list_stop_words_and_repeated_terms_once(open_tab):
    page = open_tab("/rules")
    with hold_requests(page, "rules"):
        page.get_by_label("Query").fill("the ship of the ship")
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text("Preparing the rules")
    expect(page.locator("main")).to_contain_text("Ignored as stop words: the, of")
    expect(page.get_by_role("link", name="ship", exact=True)).to_have_count(1)


def test_senses_are_separate_under_the_default_measure(open_tab):
    page = open_tab(f"/senses?{DUTY}")
    senses = [
        set(sense.locator(".chip").all_inner_texts()) for sense in page.locator(".sense").all()
    ]
    [tax_sense] = [words for words in senses if "tax" in words]
    assert "tariff" in tax_sense and tax_sense.isdisjoint({"task", "role"})
    assert any(words >= {"task", "role"} for words in senses)


def test_concordance_is_charted_by_source(open_tab):
    page = open_tab("/concordance?query=duty")
    page.get_by_label("Chart by").select_option("source")
    page.get_by_role("link", name="0.conllu: ").click()
    expect(page.locator(".summary")).to_contain_text("0.conllu")
    expect(page.locator(".bar")).to_have_count(1)


def test_table_downloads_whole_with_text_as_text(open_tab, decisions, tmp_path):
    for word in ("=1+1", "café"):
        decisions.decide(word, "noun", "ship", "accept")
    page = open_tab("/decisions?top=1")
    path = download_file(page, get_button(page, "CSV"), tmp_path)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["word", "café", "'=1+1"]
    sheet = openpyxl.load_workbook(download_file(page, get_button(page, "XLSX"), tmp_path)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [
        ("café", "s"),
        ("=1+1", "s"),
    ]


def test_export_button_shows_its_size_and_downloads(open_tab, thesaurus, decisions, tmp_path):
    decisions.decide("ship", "noun", "boat", "accept")
    page = open_tab("/exports?accepted_only=true")
    expect(page.get_by_role("row", name=re.compile("^tsv"))).to_contain_text("2 words, 2 pairs")
    expected_path = tmp_path / "expected.txt"
    options = {"accepted_only": True, "decisions": decisions.path}
    thes.export_thesaurus("solr", expected_path, thesaurus, **options)
    path = download_file(page, get_button(page, "Download solr"), tmp_path)
    assert path.read_text() == expected_path.read_text()
    path = download_file(page, get_button(page, "Download html"), tmp_path)
    assert "index.html" in zipfile.ZipFile(path).namelist()
    wait_until_idle(page)


def test_export_has_the_commonest_spelling_of_an_accepted_word(open_tab, thesaurus, tmp_path):
    assert {word.pos for word in thesaurus.lookup("analysed", "adj").words} == {"adj"}
    page = open_tab("/neighbors?word=analyze&pos=verb&neighbor=analyse")
    page.keyboard.press("a")
    expect_status(page, "Accepted: analyze, analyse")
    visit_url(page, "/exports?accepted_only=true")
    rules = download_file(page, get_button(page, "Download solr"), tmp_path).read_text()
    assert re.search(r"(?m)^analysed => .*analyze", rules)
    assert re.search(r"(?m)^analyze => .*analysed", rules)


@pytest.mark.parametrize("is_served", [False, True])
def test_static_site_is_searchable(
    browser, start_server, thesaurus, decisions, tmp_path, is_served
):
    site, special_word = tmp_path / "site", "</script><b>Café"
    decisions.decide("ship", "noun", special_word, "accept")
    options = {"decisions": decisions.path, "sentences": 2 * is_served}
    thes.export_thesaurus("html", site, thesaurus, **options)
    url = start_server(StaticFiles(directory=site)) if is_served else site.as_uri()
    with browser.new_page(viewport={"width": 400, "height": 740}) as page:
        page.goto(f"{url}/index.html")
        page.get_by_label("Look up").fill("tarifs")
        expect(page.get_by_role("link", name="tariff", exact=True)).to_be_visible()
        page.get_by_label("Look up").fill("CAFE")
        page.get_by_role("link", name=special_word).click()
        page.get_by_role("link", name="ship ✓").click()
        expect(page.get_by_role("link", name="boat", exact=True)).to_be_visible()
        expect(page.locator("blockquote")).to_have_count(2 * is_served)
        assert find_serious_violations(page) == []


def test_static_site_has_sentences_only_on_request(thesaurus, tmp_path):
    def export_text(**options):
        report = thes.export_thesaurus("html", tmp_path, thesaurus, **options)
        assert set(report.files) == set(tmp_path.iterdir())
        return "".join(path.read_text() for path in report.files)

    assert "lengths reach nm" in export_text(sentences=1)
    assert "lengths reach nm" not in export_text()
