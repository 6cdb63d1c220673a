"""Locating, downloading and fingerprinting pipelines."""

import asyncio
import hashlib
import io
import json
import pickle
import shutil
import socket
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import batched
from threading import Thread

import pytest

from thes.errors import ModelError, UsageError
from thes.syntax import download
from thes.syntax.models import locate_model

MODEL_NAME = "fi_core_news_sm"
MODEL_FILES = {
    "config.cfg": b"[nlp]",
    "meta.json": json.dumps({"lang": "fi", "name": "core_news_sm", "version": "3.8.0"}).encode(),
    "parser/model": b"weights",
    "ner/model": b"other weights",
}


def write_model(directory):
    for name, content in MODEL_FILES.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory


def locate(lang=None, model=None, notify=pytest.fail):
    return locate_model(lang, model and str(model), notify)


class ChannelHandler(SimpleHTTPRequestHandler):
    """Serves files. `server.faults` maps a path suffix to the faults of its next GET requests."""

    def do_GET(self):
        self.server.requested_paths.append(self.path)
        queues = [
            queue for suffix, queue in self.server.faults.items() if self.path.endswith(suffix)
        ]
        self.fault = queues[0].pop(0) if queues and queues[0] else None
        if self.fault == "unavailable":
            self.send_error(503)
        elif self.fault == "stalled":
            self.rfile.read(1)  # returns when the client disconnects
        else:
            super().do_GET()

    def copyfile(self, source, output):
        content = source.read()
        chunks = [bytes(chunk) for chunk in batched(content, len(content) // 20, strict=False)]
        for chunk in chunks[: 5 if self.fault == "truncated" else None]:
            output.write(chunk)
            time.sleep(0.15 if self.fault == "slow" else 0)

    def log_message(self, *arguments):
        pass


def publish_packages(directory, names, licence="CC BY-SA 4.0"):
    records = {}
    for name in names:
        lang, _, short_name = name.partition("_")
        meta = {"lang": lang, "name": short_name, "version": "3.8.0", "license": licence}
        package = directory / f"spacy-model-{name}-3.8.0-0.tar.bz2"
        with tarfile.open(package, "w:bz2") as archive:
            for path, content in (MODEL_FILES | {"meta.json": json.dumps(meta).encode()}).items():
                member = tarfile.TarInfo(f"site-packages/{name}/{name}-3.8.0/{path}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        records[package.name] = {
            "name": f"spacy-model-{name}",
            "version": "3.8.0",
            "build": "0",
            "build_number": 0,
            "subdir": "noarch",
            "license": "MIT",
            "size": package.stat().st_size,
            "sha256": hashlib.sha256(package.read_bytes()).hexdigest(),
        }
    (directory / "repodata.json").write_text(json.dumps({"packages": records}))


@pytest.fixture(autouse=True)
def channel(tmp_path, monkeypatch):
    """An empty cache, and a conda channel on loopback that has one pipeline."""
    directory = tmp_path / "channel" / "noarch"
    directory.mkdir(parents=True)
    publish_packages(directory, [MODEL_NAME])
    handler = partial(ChannelHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.directory, server.faults, server.requested_paths = directory, {}, []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("THES_MODEL_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setenv("THES_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(download, "_RETRY_DELAYS_SECONDS", (0.01, 0.02))
        yield server
        server.shutdown()


@pytest.mark.parametrize("suffix", ["repodata.json", ".tar.bz2"])
@pytest.mark.parametrize("fault", ["unavailable", "truncated", "stalled"])
def test_failed_request_is_retried(channel, monkeypatch, suffix, fault):
    monkeypatch.setenv("THES_DOWNLOAD_TIMEOUT", "1.5")
    channel.faults[suffix] = [fault]
    assert locate("fi", None, print).name == MODEL_NAME
    assert sum(path.endswith(suffix) for path in channel.requested_paths) >= 2


@pytest.mark.parametrize("suffix", ["repodata.json", ".tar.bz2"])
def test_slow_transfer_does_not_time_out(channel, monkeypatch, suffix):
    monkeypatch.setenv("THES_DOWNLOAD_TIMEOUT", "1.5")
    channel.faults[suffix] = ["slow"] * 10
    assert locate("fi", None, print).name == MODEL_NAME


def test_timeout_error_names_settings(channel, monkeypatch):
    monkeypatch.setenv("THES_DOWNLOAD_TIMEOUT", "0.3")
    channel.faults["repodata.json"] = ["stalled"] * 10
    with pytest.raises(ModelError, match=r"3 attempts \(timed out.*0.3 s.*\n.*THES_MODEL_CHANNEL"):
        locate("fi", None, print)
    monkeypatch.setenv("THES_DOWNLOAD_TIMEOUT", "long")
    with pytest.raises(UsageError, match="THES_DOWNLOAD_TIMEOUT is 'long'"):
        locate("fi", None, print)


def test_http_error_redacts_password(channel, monkeypatch, capsys):
    url = f"http://name:hunter2@127.0.0.1:{channel.server_port}/channel"
    monkeypatch.setenv("THES_MODEL_CHANNEL", url)
    channel.faults[".tar.bz2"] = ["unavailable"] * 10
    with pytest.raises(ModelError, match="503") as raised:
        locate("fi", None, print)
    assert "hunter2" not in str(raised.value) + capsys.readouterr().out


def test_directory_channel(channel, monkeypatch):
    monkeypatch.setenv("THES_MODEL_CHANNEL", str(channel.directory.parent))
    assert locate("fi", None, print).name == MODEL_NAME
    assert not channel.requested_paths


def test_unwritable_cache_error(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(ModelError, match="cannot be saved in .*\n.*THES_CACHE"):
        locate("fi", None, print)


def test_lang_selects_smallest_pipeline_and_reports_licence(channel):
    publish_packages(channel.directory, ["it_core_news_lg", "it_core_news_md"], "CC BY-NC-SA 3.0")
    locate(None, "it_core_news_lg", print)
    notices = []
    assert locate("it", None, notices.append).name == "it_core_news_md"
    assert "it_core_news_md (1 MB)" in notices[0]
    assert "CC BY-NC-SA 3.0, which forbids commercial use" in notices[1]
    channel.requested_paths.clear()
    assert locate("it").name == "it_core_news_md"
    assert not channel.requested_paths


def test_falls_back_to_larger_local_pipeline(channel):
    publish_packages(channel.directory, ["uk_core_news_lg"])
    locate(None, "uk_core_news_lg", print)
    publish_packages(channel.directory, [MODEL_NAME])
    assert locate("uk", None, print).name == "uk_core_news_lg"


def test_concurrent_builds_download_once():
    notices = []
    with ThreadPoolExecutor(3) as executor:
        models = set(executor.map(lambda lang: locate(lang, None, notices.append), ["fi"] * 3))
    assert [notice.split()[0] for notice in notices] == ["Downloading", "The"]
    assert models == {
        locate("FI_fi"),
        locate(model=MODEL_NAME),
        pickle.loads(pickle.dumps(locate("fi"))),
    }
    assert len(models) == 1 and models.pop().name == MODEL_NAME


def test_download_inside_event_loop():
    async def locate_in_coroutine():
        return locate("fi", None, print)

    assert asyncio.run(locate_in_coroutine()).lang == "fi"


def test_checksum_mismatch_installs_nothing(channel, tmp_path):
    with tarfile.open(next(channel.directory.glob("*.bz2")), "w:bz2") as archive:
        archive.add(write_model(tmp_path / "other"), "other")
    with pytest.raises(ModelError, match="does not match its checksum"):
        locate("fi", None, print)
    assert not list((tmp_path / "cache").rglob("config.cfg"))


def test_connection_error_suggests_alternatives(monkeypatch):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "THES_MODEL_CHANNEL", f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}/channel"
        )
        with pytest.raises(ModelError, match=f"spacy download {MODEL_NAME}.*--model"):
            locate("fi", None, print)


def test_pipeline_missing_from_channel():
    with pytest.raises(ModelError, match="does not have .*\n.*spacy download zh_core_web_sm"):
        locate("zh", None, print)


def test_installed_package_takes_precedence(tmp_path, monkeypatch):
    package = tmp_path / "site" / MODEL_NAME
    pipeline_directory = write_model(package / f"{MODEL_NAME}-3.8.0")
    (package / "__init__.py").write_text("raise RuntimeError('imported')")
    monkeypatch.syspath_prepend(package.parent)
    assert locate("fi").path == locate(model=package).path == str(pipeline_directory)


def test_fingerprint_depends_on_weights_not_path(tmp_path):
    first = write_model(tmp_path / "first")
    second = shutil.copytree(first, tmp_path / "second")
    (second / "ner" / "model").write_bytes(b"retrained")
    (second / ".DS_Store").write_bytes(b"metadata")
    assert locate(model=first).fingerprint == locate(model=second).fingerprint
    (second / "parser" / "model").write_bytes(b"Weights")
    assert locate(model=first).fingerprint != locate(model=second).fingerprint


def test_precision_environment_variable(tmp_path, monkeypatch):
    directory = write_model(tmp_path / "model")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.delenv("THES_PRECISION", raising=False)
    default = locate(model=directory)
    monkeypatch.setenv("THES_PRECISION", "float32")
    float_model = locate(model=directory)
    assert (default.precision, float_model.precision) == ("int8", "float32")
    assert default.fingerprint != float_model.fingerprint
    monkeypatch.setenv("THES_PRECISION", "int4")
    with pytest.raises(UsageError, match="int8 or int16 or float32"):
        locate(model=directory)


def test_invalid_lang_or_model_errors(tmp_path):
    directory = write_model(tmp_path / "model")
    with pytest.raises(ModelError, match="no pipeline for the language 'tlh'.*de, el, en"):
        locate("tlh")
    with pytest.raises(ModelError, match="for the language 'fi', not 'de'"):
        locate("de", directory)
    for name in [tmp_path / "missing", tmp_path, "json"]:
        with pytest.raises(ModelError, match="is not a spaCy pipeline"):
            locate(model=name)
    (directory / "meta.json").write_text("{")
    with pytest.raises(ModelError, match="cannot be read"):
        locate(model=directory)
