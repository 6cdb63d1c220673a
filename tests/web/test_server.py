"""`thes serve`, the security middleware and the JSON API, tested over HTTP."""

import json
import re
import signal
import subprocess
import sys
from dataclasses import asdict

import httpx
import psutil
import pytest

from thes.errors import ThesError
from thes.web.server import create_listener

WORD_PARAMS = {"word": "duty", "pos": "noun"}
PAIR_PARAMS = {**WORD_PARAMS, "neighbor": "tax"}


@pytest.fixture
def client(base_url):
    with httpx.Client(base_url=base_url, trust_env=False, timeout=60) as client:
        yield client


def convert_to_json(rows):
    return json.loads(json.dumps([asdict(row) for row in rows]))


def test_serve_binds_loopback_and_exits_cleanly(thesaurus, tmp_path):
    command = [
        sys.executable,
        "-m",
        "thes",
        "serve",
        "--index",
        thesaurus.index.folder,
        "--no-open",
    ]
    command += ["--port", "0", "--decisions", tmp_path / "custom.tsv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            info = httpx.get(f"{url}api/info", trust_env=False, timeout=60).json()
            sockets = psutil.Process(server.pid).net_connections()
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
    assert info["decisions"] == str(tmp_path / "custom.tsv")
    assert [socket.laddr.ip for socket in sockets if socket.status == "LISTEN"] == ["127.0.0.1"]


def test_port_in_use_error_suggests_remedy():
    with create_listener(0) as listener, pytest.raises(ThesError, match="is in use.*--port 0"):
        create_listener(listener.getsockname()[1])


@pytest.mark.parametrize(
    ("headers", "status_code"),
    [
        ({}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "127.0.0.1.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_reads_require_allowed_host_and_origin(client, headers, status_code):
    for path in ("/", "/static/main.js", "/api/info"):
        response = client.get(path, headers=headers)
        assert response.status_code == status_code
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_writes_require_same_origin(client, base_url, decisions):
    params = {**PAIR_PARAMS, "decision": "accept"}
    for origin in (None, "null", "http://example.test", "http://127.0.0.1:1"):
        headers = {"Origin": origin} if origin else {}
        assert client.post("/api/decide", params=params, headers=headers).status_code == 403
    assert client.get("/api/decide", params=params).status_code == 405
    assert not decisions.path.exists()
    client.post("/api/decide", params=params, headers={"Origin": base_url}).raise_for_status()
    assert [entry.decision for entry in decisions.load().values()] == ["accept"]


def test_api_rows_match_python_api(client, thesaurus):
    def fetch_rows(name, field="rows", **params):
        rows = client.get(f"/api/{name}", params=params).json()[field]
        return [{key: row[key] for key in row if key != "decision"} for row in rows]

    assert fetch_rows("neighbors", **WORD_PARAMS, top=7) == convert_to_json(
        thesaurus.neighbors("duty", "noun", 7)
    )
    assert fetch_rows("tree", **WORD_PARAMS, top=7) == convert_to_json(
        thesaurus.tree("duty", "noun", 7)
    )
    assert fetch_rows("sketch", **WORD_PARAMS, top=3) == convert_to_json(
        thesaurus.sketch("duty", "noun", 3)
    )
    assert fetch_rows("compare", "evidence", **PAIR_PARAMS, top=4) == convert_to_json(
        thesaurus.explain("duty", "tax", "noun", 4, sort="attested")
    )
    assert fetch_rows("pairs", only="verb", top=5, min_frequency=30) == convert_to_json(
        thesaurus.rnn("verb", 5, min_frequency=30)
    )


@pytest.mark.parametrize(
    ("path", "status_code", "expected_message"),
    [
        ("entry", 400, "'word' is missing"),
        ("entry?word=tarif", 404, "tariff"),
        ("entry?word=duty&pos=gerund", 400, "part of speech"),
        ("neighbors?word=duty&pos=noun&top=many", 400, "top='many'"),
        ("neighbors?word=duty&pos=noun&top=-1", 400, "top='-1'"),
        (f"pairs?max_frequency={10**20}", 400, "max_frequency="),
        ("neighbors?word=duty&pos=", 400, "'pos' is missing"),
        ("neighbors?word=duty&pos=noun&top=0", 400, "top must be"),
        ("neighbors?word=duty&pos=noun&measure=dice", 409, "thes score"),
        ("sketch?word=duty&pos=noun&sort=size", 400, "size"),
    ],
)
def test_invalid_request_reports_cause(client, path, status_code, expected_message):
    response = client.get(f"/api/{path}")
    assert response.status_code == status_code
    assert expected_message in response.json()["message"]


def test_invalid_decisions_file_blocks_save(client, base_url, decisions):
    text = "word\tpos\tneighbor\tdecision\nwar\tnoun\tpeace\tperhaps\n"
    decisions.path.write_text(text)
    body = client.get("/api/neighbors", params=WORD_PARAMS).json()
    assert body["rows"] and "perhaps" in body["warning"]
    params = {**PAIR_PARAMS, "decision": "accept"}
    assert (
        client.post("/api/decide", params=params, headers={"Origin": base_url}).status_code == 409
    )
    assert decisions.path.read_text() == text
