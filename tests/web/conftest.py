import os
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from explorer_corpus import GROUPS, write_corpus
from playwright.sync_api import expect, sync_playwright

import thes
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decisions
from thes.web.app import create_app
from thes.web.server import create_listener, create_server, get_base_url

TIMEOUT_MS = 120_000  # only a failing test waits this long
CHROMIUM_ARGUMENTS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def run_server(app):
    with create_listener(0) as listener:
        server, url = create_server(app), get_base_url(listener).rstrip("/")
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def build_thesaurus(directory, name, groups):
    corpus = write_corpus(directory / "corpus", groups)
    thes.build([corpus], index=directory / name, min_count=3, jobs=1)
    return Thesaurus.open(directory / name)


@pytest.fixture(scope="session")
def thesaurus(tmp_path_factory):
    return build_thesaurus(tmp_path_factory.mktemp("explorer"), "reports", GROUPS)


@pytest.fixture(scope="session")
def other_thesaurus(tmp_path_factory):
    """An index in which a vessel is a part of the body."""
    groups = [
        *GROUPS[:3],
        ("ship boat ferry barge yacht", *GROUPS[3][1:]),
        ("vessel vein artery", "dilate block clamp", "narrow coronary"),
    ]
    return build_thesaurus(tmp_path_factory.mktemp("explorer"), "clinic", groups)


@pytest.fixture
def decisions(thesaurus, tmp_path):
    return Decisions.of(thesaurus.index.folder, tmp_path / "decisions.tsv")


@pytest.fixture
def start_server():
    """Serve an application on a free loopback port until the test ends, and return its URL."""
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(run_server(app))


@pytest.fixture
def base_url(start_server, thesaurus, other_thesaurus, decisions):
    return start_server(create_app(thesaurus, decisions, other_thesaurus=other_thesaurus))


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGUMENTS)


@pytest.fixture
def open_tab(browser, base_url):
    """Open a URL in a tab. A script or server error, CSP violation or remote request fails."""
    context = browser.new_context(base_url=base_url, viewport={"width": 1280, "height": 800})
    context.set_default_timeout(TIMEOUT_MS)
    errors, requested_urls = [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on(
        "console", lambda message: "Failed to load" in message.text or errors.append(message.text)
    )
    context.on("response", lambda response: response.status < 500 or errors.append(response.url))
    context.on("request", lambda request: requested_urls.append(request.url))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        return page

    yield open_page
    context.close()
    assert errors == []
    assert [url for url in requested_urls if "http://127.0.0.1:" not in url] == []
