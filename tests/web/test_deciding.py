"""Decisions in a browser: no input saves, replaces or undoes a decision by accident."""

import subprocess
import sys

import pytest
from explorer_page import (
    expect_comparison,
    expect_status,
    get_button,
    hold_requests,
    list_pairs,
    read_rows,
    visit_url,
    wait_until_idle,
)
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from thes.review.decisions import DecisionChange

TUMOR_CANCER = "/neighbors?word=tumor&pos=noun&neighbor=cancer"


def test_review_advances_and_undoes_each_key(open_tab, decisions):
    page = open_tab("/review?only=noun")
    pairs = list_pairs(page)
    for pair, key in zip(pairs, "arsou", strict=False):
        expect_comparison(page, *pair)
        page.keyboard.press(key)
    expect_comparison(page, *pairs[3])
    expected = [(*pairs[0], "accept"), (*pairs[1], "reject")]
    assert read_rows(decisions) == expected
    page.keyboard.press("u")  # the skip
    expect_comparison(page, *pairs[2])
    assert read_rows(decisions) == expected
    visit_url(page, "/review?only=noun")
    assert list_pairs(page)[0] == pairs[2]


def test_undo_belongs_to_the_tab_that_acted(open_tab, decisions):
    first_tab, second_tab = open_tab("/review?only=noun"), open_tab("/review?only=verb")
    first_tab.keyboard.press("a")
    expect_status(first_tab, "Accepted")
    second_tab.keyboard.press("r")
    expect_status(second_tab, "Rejected")
    third_tab = open_tab("/pairs")
    third_tab.keyboard.press("u")
    expect_status(third_tab, "Nothing to undo")
    get_button(first_tab, "Undo").click()
    expect_status(first_tab, "Undone")
    assert read_rows(decisions) == [(*list_pairs(second_tab)[0], "reject")]


def test_undo_button_reverts_the_decision_that_it_names(open_tab, decisions):
    page = open_tab("/review")
    pairs = list_pairs(page)
    page.keyboard.press("a")
    expect_comparison(page, *pairs[1])
    page.keyboard.press("s")
    expect_comparison(page, *pairs[2])
    get_button(page, "Undo").click()
    expect_comparison(page, *pairs[0])
    assert read_rows(decisions) == []


def test_undo_keeps_an_external_edit(open_tab, decisions):
    page = open_tab(TUMOR_CANCER)
    page.keyboard.press("a")
    expect_status(page, "Accepted")
    decisions.path.write_text(decisions.path.read_text().replace("accept", "reject"))
    page.keyboard.press("u")
    expect_status(page, "Not undone: tumor, cancer has since been rejected")
    assert read_rows(decisions) == [("tumor", "cancer", "reject")]


def test_case_variants_have_separate_decisions_and_keep_their_spelling(open_tab, decisions):
    page = open_tab("/neighbors?word=nm&pos=noun&neighbor=mm")
    page.keyboard.press("a")
    expect_status(page, "Accepted: nm, mm")
    visit_url(page, "/neighbors?word=nM&pos=noun&neighbor=mM")
    expect(get_button(page, "Accept")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press("r")
    expect_status(page, "Rejected: nM, mM")
    assert read_rows(decisions) == [("nm", "mm", "accept"), ("nM", "mM", "reject")]
    page.keyboard.press("u")
    expect_status(page, "Undone: nM, mM (was rejected)")


def test_compare_field_keeps_focus_after_enter(open_tab, decisions):
    page = open_tab("/neighbors?word=duty&pos=noun")
    page.get_by_label("Compare with").click()
    page.keyboard.type("Taxes\n")
    expect_comparison(page, "duty", "tax")
    page.keyboard.type("role\n")
    expect_comparison(page, "duty", "role")
    assert not decisions.path.exists()


def test_compare_field_survives_a_render(open_tab, decisions):
    page = open_tab("/neighbors?word=duty&pos=noun&neighbor=task")
    with hold_requests(page, "neighbors"):
        page.get_by_label("Measure").select_option("synonym")
        page.get_by_label("Compare with").click()
        page.keyboard.type("ta")
    wait_until_idle(page)
    page.keyboard.type("riff")
    expect(page.get_by_label("Compare with")).to_have_value("tariff")
    assert not decisions.path.exists()


def test_search_box_keeps_focus_while_review_advances(open_tab, decisions):
    page = open_tab("/review")
    pairs = list_pairs(page)
    with hold_requests(page, "decide"):
        page.keyboard.type("a/")
    expect_comparison(page, *pairs[1])
    page.keyboard.type("rat")
    expect(page.get_by_role("combobox", name="Look up")).to_have_value("rat")
    assert read_rows(decisions) == [(*pairs[0], "accept")]


def test_word_typed_outside_a_field_saves_nothing(open_tab, decisions):
    page = open_tab(TUMOR_CANCER)
    page.keyboard.type("tumor")
    get_button(page, "Accept").click()
    expect_status(page, "Accepted: tumor, cancer")
    expect(page.get_by_role("status")).not_to_contain_text("was")


def test_key_is_ignored_until_its_pair_is_shown(open_tab, decisions):
    page = open_tab("/review")
    pairs = list_pairs(page)
    with hold_requests(page, "compare"):
        page.keyboard.type("ja")
    expect_comparison(page, *pairs[1])
    assert not decisions.path.exists()


@pytest.mark.parametrize("url", ["/review", TUMOR_CANCER])
def test_double_click_is_one_decision(open_tab, decisions, url):
    page = open_tab(url)
    get_button(page, "Accept").click()
    expect_status(page, "Accepted")
    get_button(page, "Accept").hover()
    page.mouse.down(click_count=2)  # the second click arrives after the response
    page.mouse.up(click_count=2)
    page.keyboard.press("u")  # queued after any save
    expect_status(page, "Undone")
    assert read_rows(decisions) == []


def test_stale_tab_shows_the_decision_and_changes_nothing(open_tab, decisions):
    first_tab, second_tab = open_tab(TUMOR_CANCER), open_tab(TUMOR_CANCER)
    first_tab.keyboard.press("a")
    expect_status(first_tab, "Accepted")
    second_tab.keyboard.press("r")
    expect_status(second_tab, "Not saved. tumor, cancer has since been accepted")
    expect(get_button(second_tab, "Accept")).to_have_attribute("aria-pressed", "true")
    assert read_rows(decisions) == [("tumor", "cancer", "accept")]
    second_tab.keyboard.press("r")
    expect_status(second_tab, "Rejected: tumor, cancer (was accepted)")
    get_button(first_tab, "Accept").click()  # would withdraw
    expect_status(first_tab, "has since been rejected")
    assert read_rows(decisions) == [("tumor", "cancer", "reject")]


def test_two_tabs_and_a_terminal_lose_nothing(open_tab, thesaurus, decisions):
    tabs = {pos: open_tab(f"/review?only={pos}") for pos in ("verb", "adj")}
    pairs = {pos: list_pairs(page) for pos, page in tabs.items()}
    command = [sys.executable, "-m", "thes", "review", "--pos", "noun"]
    command += ["--index", thesaurus.index.folder, "--decisions", decisions.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes, bufsize=0) as terminal:
        terminal.stdout.readline()
        for step in range(4):
            for pos, page in tabs.items():
                expect_comparison(page, *pairs[pos][step])
            terminal.stdin.write(b"aaaaa")
            for page in tabs.values():
                page.keyboard.press("r")
        terminal.communicate(b"q")
    for pos, page in tabs.items():
        expect_comparison(page, *pairs[pos][4])
    assert len(decisions.search(pos="noun", decision="accept")) == 20
    expected = [(*pair, "reject") for pos in tabs for pair in pairs[pos][:4]]
    assert sorted(row for row in read_rows(decisions) if row[2] == "reject") == sorted(expected)


@pytest.mark.parametrize("neighbor", ["neoplasm", "Dürer", "not in the corpus"])
def test_pair_without_a_score_can_be_decided(open_tab, decisions, neighbor):
    page = open_tab(f"/neighbors?word=tumor&pos=noun&neighbor={neighbor}")
    expect(page.locator(".comparison header")).to_contain_text("No score")
    page.keyboard.press("a")
    expect_status(page, "Accepted")
    assert read_rows(decisions) == [("tumor", neighbor, "accept")]


def test_pair_of_two_parts_of_speech_has_one_decision(open_tab, decisions):
    decisions.decide("tumor", "noun", "Dürer", "reject")
    page = open_tab("/neighbors?word=Dürer&pos=name&neighbor=tumor")
    expect(get_button(page, "Reject")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("key", "sa")
def test_review_continues_past_its_last_row(open_tab, decisions, key):
    page = open_tab("/review?top=2")
    heading, titles = page.locator(".comparison h2"), set()
    for _ in range(5):
        titles.add(title := heading.inner_text())
        page.keyboard.press(key)
        expect(heading).not_to_have_text(title)
        wait_until_idle(page)
    assert len(titles) == 5
    assert len(read_rows(decisions)) == (5 if key == "a" else 0)


def test_decisions_page_adds_filters_changes_and_withdraws(open_tab, decisions):
    decisions.decide("ship", "noun", "boat", "accept")
    decisions.decide("tax", "noun", "duty", "reject")
    page = open_tab("/decisions")
    page.get_by_label("First word").fill("tumors")
    page.get_by_label("Second word").fill("neoplasm")
    page.keyboard.press("Enter")
    expect_comparison(page, "tumor", "neoplasm")
    get_button(page, "Accept").click()
    expect(page.locator("a.row")).to_have_count(3)
    assert list_pairs(page)[0] == ("tumor", "neoplasm")
    page.get_by_label("Show").select_option("accept")
    expect(page.locator("a.row")).to_have_count(2)
    page.get_by_label("Search", exact=True).fill("BOA")
    expect(page.locator("a.row")).to_have_count(1)
    page.locator("a.row").click()
    expect_comparison(page, "ship", "boat")
    get_button(page, "Opposite").click()
    expect_status(page, "(was accepted)")
    get_button(page, "Opposite").click()
    expect_status(page, "Withdrawn: ship, boat (was marked as opposites)")
    assert read_rows(decisions) == [("tax", "duty", "reject"), ("tumor", "neoplasm", "accept")]


def test_decisions_page_has_pages(open_tab, decisions):
    decisions.apply_changes(DecisionChange("ship", "noun", f"w{n}", "reject") for n in range(250))
    page = open_tab("/decisions")
    page.get_by_role("link", name="Last").click()
    expect(page.get_by_label("Pages")).to_contain_text("201–250 of 250")
    expect(page.locator("a.row")).to_have_count(50)
    assert list_pairs(page)[-1] == ("ship", "w0")


def test_bulk_decision_skips_conflicts_and_is_undone_at_once(open_tab, decisions):
    page = open_tab("/review?only=noun")
    pairs = list_pairs(page)
    get_button(page, "Select several").click()
    checkboxes = page.locator("li").get_by_role("checkbox")
    checkboxes.nth(1).click()
    checkboxes.nth(3).click(modifiers=["Shift"])
    page.keyboard.press("x")
    decisions.decide(pairs[2][0], "noun", pairs[2][1], "reject")
    get_button(page, "Accept selected").click()
    expect_status(page, "Accepted: 3 rows. ")
    other_rows = [(*pairs[2], "reject")]
    assert read_rows(decisions) == other_rows + [(*pairs[i], "accept") for i in (0, 1, 3)]
    page.keyboard.press("u")
    expect_status(page, "Undone: 3 rows")
    assert read_rows(decisions) == other_rows


def test_failed_save_is_reported(open_tab, decisions):
    page = open_tab(TUMOR_CANCER)
    decisions.path.write_text("no header\n")
    page.keyboard.press("a")
    expect_status(page, "Not saved")
    expect(get_button(page, "Accept")).to_have_attribute("aria-pressed", "false")


def test_page_on_another_port_cannot_decide(browser, start_server, base_url, decisions):
    action = f"{base_url}/api/decide?word=tumor&pos=noun&neighbor=cancer&decision=accept"
    form = HTMLResponse(f'<form method="post" action="{action}"><button>Go</button>')
    with browser.new_page() as page:
        page.goto(start_server(form))
        page.get_by_role("button").click()
        expect(page.locator("body")).to_contain_text("only same-origin requests")
    assert not decisions.path.exists()
