"""Helpers for the browser tests of the explorer."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect


def wait_until_idle(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def visit_url(page, url):
    page.goto(url)
    wait_until_idle(page)


def expect_comparison(page, word, neighbor):
    expect(page.locator(".comparison h2")).to_have_text(f"{word} and {neighbor}")
    wait_until_idle(page)


def expect_status(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)
    wait_until_idle(page)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def list_pairs(page):
    return [tuple(text.split(" · ")) for text in page.locator("a.row .word").all_inner_texts()]


def read_rows(decisions):
    return [(entry.word, entry.neighbor, entry.decision) for entry in decisions.read_entries()]


@contextmanager
def hold_requests(page, endpoint):
    """Delay the requests to `endpoint` until the block ends."""
    routes = []
    page.route(f"**/api/{endpoint}?*", lambda route: routes.append(route))
    yield
    deadline = time.monotonic() + 60
    while not routes:  # the page sends the request after its next render
        assert time.monotonic() < deadline, f"No request to {endpoint} was sent"
        page.wait_for_timeout(20)  # dispatches the pending route events
    for route in routes:
        route.continue_()
    page.unroute(f"**/api/{endpoint}?*")
