"""Only the account that started the server can read or write through it."""

import os
import re
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from thes.query.thesaurus import Thesaurus
from thes.web.access import AccessPolicy, get_peer_uid
from thes.web.api import HANDLERS
from thes.web.app import create_app

DECISION = {"word": "ship", "pos": "noun", "neighbor": "boat", "decision": "accept"}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="peer uids need Linux")


@pytest.fixture(scope="module")
def index_directory(build_text):
    return build_text("The crew sank the old ship. Pirates sank the old boat. We ate figs.")


@pytest.fixture(scope="module")
def thesaurus(index_directory):
    return Thesaurus.open(index_directory)


def get_status_codes(base_url, **headers):
    """Return the distinct status codes of all API routes."""
    headers["Origin"] = base_url
    with httpx.Client(
        base_url=base_url, headers=headers, params=DECISION, trust_env=False
    ) as client:
        return {client.request(method, path).status_code for method, path in HANDLERS}


@linux_only
def test_client_with_different_uid_is_denied(base_url, decisions, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert get_status_codes(base_url) == {403}
    assert not decisions.path.exists()
    assert 403 not in get_status_codes(base_url)


@linux_only
def test_peer_uid_requires_open_client_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server_address = listener.getsockname()
        with socket.create_connection(server_address) as client:
            client_address = client.getsockname()
            assert get_peer_uid(client_address, server_address) == os.geteuid()
        assert get_peer_uid(client_address, server_address) is None
        assert get_peer_uid(server_address, ("127.0.0.2", client_address[1])) is None


def test_token_is_required_without_peer_uid(start_server, thesaurus, decisions, monkeypatch):
    monkeypatch.setattr("thes.web.access.get_peer_uid", lambda client, server: None)
    access = AccessPolicy()
    base_url = start_server(create_app(thesaurus, decisions, access))
    assert access.requires_token
    assert (
        get_status_codes(base_url)
        == get_status_codes(base_url, Authorization="Bearer wrong")
        == {403}
    )
    assert not decisions.path.exists()
    assert 403 not in get_status_codes(base_url, Authorization=f"Bearer {access.token}")


def test_login_page_is_private_and_authenticates_browser(index_directory, browser):
    command = [sys.executable, "-m", "thes", "serve", "--index", index_directory]
    command += ["--port", "0", "--no-open", "--require-token"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = server.stderr.readline() + server.stderr.readline()
            base_url, login_uri = re.findall(r"\w+://\S+", log)
            login_page = Path.from_uri(login_uri)
            assert stat.S_IMODE(login_page.stat().st_mode) == 0o600
            token = re.search(r"token=([\w-]+)", login_page.read_text())[1]
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(base_url)
                expect(page.locator("main")).to_contain_text("Only the account")
                page.goto(login_uri, wait_until="commit")
                page.wait_for_url(base_url)
                bookmark = context.new_page()
                bookmark.goto(f"{base_url}neighbors?word=ship&pos=noun")
                expect(bookmark.locator("main")).to_contain_text("boat")
                assert context.cookies() == []
        finally:
            server.send_signal(signal.SIGINT)
        assert token not in log + server.stderr.read()
    assert not login_page.exists()
