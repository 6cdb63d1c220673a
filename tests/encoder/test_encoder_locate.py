"""Locating models in directories and on a mock hub."""

import hashlib
import json
import shutil
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from encoder_models import write_encoder_model
from huggingface_hub import constants

from thes.encoder import HubUnreachableError, InvalidEncoderError, hub, load_encoder, locate_encoder

MODEL_NAME = "owner/model"


class HubHandler(BaseHTTPRequestHandler):
    """Serves `server.directory` as MODEL_NAME, or responds with `server.error_status`."""

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        name, _, filename = self.path[1:].partition("/resolve/main/")
        path = self.server.directory / filename
        content = b""
        if self.server.error_status:
            self.send_response(self.server.error_status)
        elif name != MODEL_NAME:
            self.send_response(401)
            self.send_header("X-Error-Code", "RepoNotFound")
        elif path.is_file():
            content = path.read_bytes()
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        else:
            self.send_response(404)
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_GET = do_HEAD

    def log_message(self, *arguments):
        pass


@pytest.fixture
def set_endpoint(tmp_path, monkeypatch):
    """Return a function that points the hub client, with an empty cache, at a loopback port."""

    def set_port(port):
        endpoint = f"http://127.0.0.1:{port}"
        template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    return set_port


@pytest.fixture
def server(set_endpoint, model_directory):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.directory, server.requests, server.error_status = model_directory, [], None
        set_endpoint(server.server_port)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def update_json(path, **values):
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def test_download_fetches_only_required_files_and_only_once(server, model_directory):
    (model_directory / "pytorch_model.bin").write_bytes(b"pickle")
    (model_directory / "sentence_bert_config.json").unlink()  # optional
    messages = []
    description = locate_encoder(MODEL_NAME, messages.append)
    downloads = [path.partition("main/")[2] for method, path in server.requests if method == "GET"]
    assert sorted(downloads) == [
        "1_Pooling/config.json",
        "2_Dense/config.json",
        "2_Dense/model.safetensors",
        "config.json",
        "model.safetensors",
        "modules.json",
        "tokenizer.json",
    ]
    server.requests.clear()
    assert locate_encoder(MODEL_NAME, messages.append) == description
    assert (server.requests, len(messages)) == ([], 1)
    expected = load_encoder(locate_encoder(model_directory, print)).embed(["car"])
    assert (load_encoder(description).embed(["car"]) == expected).all()


def test_interrupted_download_is_resumed(server):
    description = locate_encoder(MODEL_NAME, print)
    (description.directory / "model.safetensors").unlink()
    assert locate_encoder(MODEL_NAME, print) == description


def test_mistyped_name(server):
    with pytest.raises(InvalidEncoderError, match="owner/modle.*no such model.*Check the name"):
        locate_encoder("owner/modle", print)


@pytest.mark.parametrize("name", ["./missing/model", "", "two words"])
def test_invalid_name_causes_no_request(server, name):
    with pytest.raises(InvalidEncoderError, match="neither a directory nor a model name"):
        locate_encoder(name, print)
    assert server.requests == []


def test_unsupported_model_is_rejected_before_its_weights_are_downloaded(server, model_directory):
    update_json(model_directory / "config.json", model_type="t5")
    with pytest.raises(InvalidEncoderError, match="model_type is 't5'.*mpnet"):
        locate_encoder(MODEL_NAME, print)
    assert not any("safetensors" in path for _, path in server.requests)


@pytest.mark.parametrize("status", [429, 503])
def test_server_error_is_not_retried(server, status):
    server.error_status = status
    with pytest.raises(HubUnreachableError, match=f"HTTP {status}"):
        locate_encoder(MODEL_NAME, print)
    assert len(server.requests) == 2


@pytest.mark.parametrize(("is_listening", "cause"), [(False, "refused"), (True, "timed out")])
def test_unresponsive_endpoint(set_endpoint, monkeypatch, is_listening, cause):
    monkeypatch.setattr(hub, "PROBE_TIMEOUT", 0.3 if is_listening else 30)
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        if is_listening:
            listener.listen()
        set_endpoint(listener.getsockname()[1])
        with pytest.raises(HubUnreachableError, match=f"{cause}.*network connection"):
            locate_encoder(MODEL_NAME, print)


def test_dns_failure(server, monkeypatch):
    def fail_resolution(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", fail_resolution)
    with pytest.raises(HubUnreachableError, match="not known"):
        locate_encoder(MODEL_NAME, print)


def test_offline_mode(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(HubUnreachableError, match="offline"):
        locate_encoder(MODEL_NAME, print)
    assert server.requests == []


def test_fingerprint_depends_on_content_and_not_on_location(tmp_path):
    original = write_encoder_model(tmp_path / "original")
    directories = [
        original,
        shutil.copytree(original, tmp_path / "copy"),
        write_encoder_model(tmp_path / "weights", seed=1),
        write_encoder_model(tmp_path / "pooling", pooling_mode="cls_token"),
    ]
    fingerprints = [locate_encoder(directory, print).fingerprint for directory in directories]
    assert list(map(fingerprints.index, fingerprints)) == [0, 0, 2, 3]


@pytest.mark.parametrize(
    ("filename", "values", "message"),
    [
        ("config.json", {"hidden_act": "relu"}, "hidden_act is 'relu'"),
        ("config.json", {"hidden_size": 312}, "hidden_size is 312"),
        ("config.json", {"hidden_size": 128}, "do not match config.json"),
        ("config.json", {"intermediate_size": 64}, r"expected \(64, 64\)"),
        ("config.json", {"num_hidden_layers": 3}, "layer.2.* is missing"),
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, "max_tokens"),
    ],
)
def test_invalid_configuration(model_directory, filename, values, message):
    update_json(model_directory / filename, **values)
    with pytest.raises(InvalidEncoderError, match=message):
        load_encoder(locate_encoder(model_directory, print))


@pytest.mark.parametrize("filename", ["config.json", "tokenizer.json", "model.safetensors"])
def test_truncated_or_missing_file(model_directory, filename):
    path = model_directory / filename
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InvalidEncoderError, match=filename):
        load_encoder(locate_encoder(model_directory, print))
    path.unlink()
    with pytest.raises(InvalidEncoderError, match=f"has no {filename}"):
        locate_encoder(model_directory, print)
