"""The main flows in Firefox, over WebDriver BiDi, as Playwright cannot drive its ESR release."""

import json
import os
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from explorer_page import read_rows
from websockets.sync.client import connect

ENTER, ESCAPE = "\ue007", "\ue00c"


class FirefoxTab:
    def __init__(self, connection):
        self.connection, self.command_ids = connection, count()
        self.send_command("session.new", capabilities={})
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **params):
        command = {"id": next(self.command_ids), "method": method, "params": params}
        self.connection.send(json.dumps(command))
        response = json.loads(self.connection.recv(timeout=120))
        assert response["type"] == "success", response
        return response["result"]

    def visit_url(self, url):
        self.send_command(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def type_keys(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        sources = [{"type": "key", "id": "keyboard", "actions": actions}]
        self.send_command("input.performActions", context=self.context, actions=sources)

    def wait_for_text(self, selector, text="", timeout_seconds=60):
        """Wait until the page is idle and the element at `selector` contains `text`."""
        expression = (
            "document.querySelector('main')?.ariaBusy === 'false' && "
            f"document.querySelector({selector!r})?.textContent.includes({text!r})"
        )
        params = {"expression": expression, "target": {"context": self.context}}
        deadline = time.monotonic() + timeout_seconds
        while not self.send_command("script.evaluate", **params, awaitPromise=False)["result"].get(
            "value"
        ):
            assert time.monotonic() < deadline, f"{selector} does not contain {text!r}"
            time.sleep(0.05)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    path = shutil.which("firefox") or shutil.which("firefox-esr")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("firefox is not on PATH")
    command = [path, "--headless", "--no-remote", "--remote-debugging-port", "0"]
    command += ["--profile", tmp_path_factory.mktemp("profile")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))[0]
            with connect(
                f"{url}/session", proxy=None, ping_interval=None, open_timeout=60
            ) as connection:
                yield FirefoxTab(connection)
        finally:
            process.terminate()


def test_search_compare_decide_and_undo(tab, base_url, thesaurus, decisions):
    [nearest] = thesaurus.neighbors("tariff", "noun", 1)
    tab.visit_url(f"{base_url}/concordance?query=take part")
    tab.wait_for_text(".concordance-line mark", "take part")
    tab.wait_for_text(".chart", "Frequency by year")
    tab.type_keys(f"/tariff{ENTER}")
    tab.wait_for_text(".graph svg", nearest.neighbor)
    tab.type_keys("j")
    tab.wait_for_text(".comparison h2", nearest.neighbor)
    tab.type_keys("a")
    tab.wait_for_text("#status", "Accepted")
    assert read_rows(decisions) == [("tariff", nearest.neighbor, "accept")]
    tab.type_keys(f"e{ENTER}")
    tab.wait_for_text("#sentences .sentences", "tariff")
    tab.type_keys(ESCAPE)
    tab.wait_for_text("#app:not(:has(dialog))")
    tab.visit_url(f"{base_url}/decisions")
    tab.wait_for_text("a.row", "accepted")
    tab.type_keys("u")
    tab.wait_for_text("#status", "Undone")
    assert read_rows(decisions) == []


def test_review_advances(tab, base_url, decisions):
    tab.visit_url(f"{base_url}/review")
    for row_number, key in enumerate("asr", 1):
        tab.wait_for_text(f".pairs li:nth-child({row_number}) [aria-current]")
        tab.type_keys(key)
    tab.wait_for_text("#status", "Rejected")
    assert [row[2] for row in read_rows(decisions)] == ["accept", "reject"]
