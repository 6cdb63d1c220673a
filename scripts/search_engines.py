"""Temporary Solr, OpenSearch and PostgreSQL servers, set up by the recipes of the manual.

The benchmark and the tests share this module. A server listens on loopback or a private socket.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2

RECIPE_PAGE = Path(__file__).parent.parent / "docs/how-to/search-synonyms.md"
START_TIMEOUT_SECONDS = 300
# OpenSearch and PostgreSQL refuse to run as root.
SERVER_USER = "nobody" if os.geteuid() == 0 else None
JAVA_OPTIONS = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"


def read_recipe(heading: str, language: str = "sh") -> list[str]:
    """Return the code blocks under a heading of the how-to page."""
    section = RECIPE_PAGE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"(?s)```{language}\n(.*?)```", section)


def run_shell(script: str, variables: Mapping[str, object], stdin: str = "") -> str:
    """Run `script` in an empty directory, with `thes` defined, and return its standard output."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment |= {name: str(value) for name, value in variables.items()}
    environment |= {"PYTHON": sys.executable, "no_proxy": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as directory:
        process = subprocess.run(
            ["bash", "-ec", f'thes() {{ "$PYTHON" -m thes "$@"; }}\n{script}'],
            cwd=directory,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
    if process.returncode:
        raise RuntimeError(f"Exit status {process.returncode}: {process.stderr}{process.stdout}")
    return process.stdout


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def make_server_directory() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="thes-server") as directory:
        if SERVER_USER:
            shutil.chown(directory, SERVER_USER)
        yield Path(directory)


@contextmanager
def run_http_server(
    command: Sequence[object],
    variables: Mapping[str, object],
    directory: Path,
    url: str,
    user: str | None = None,
) -> Iterator[None]:
    """Start `command`, wait until `url` answers, and finally kill its process group."""
    log_path = directory / "server.log"
    with log_path.open("w") as log:
        process = subprocess.Popen(
            list(map(str, command)),
            env=os.environ | {name: str(value) for name, value in variables.items()},
            cwd=directory,
            stdout=log,
            stderr=log,
            user=user,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while True:
            with suppress(httpx2.TransportError):
                if httpx2.get(url, trust_env=False).is_success:
                    break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {log_path.read_text()[-3000:]}")
            time.sleep(0.2)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class HttpEngine:
    def __init__(self, url: str, directory: Path) -> None:
        self.url, self.directory = url, directory
        self._client = httpx2.Client(base_url=url, trust_env=False, timeout=120)

    def send_request(self, method: str, path: str, **options: Any) -> Any:
        response = self._client.request(method, path, **options)
        if not response.is_success:
            raise RuntimeError(f"{method} {path}: {response.text[:2000]}")
        return response.json()


class Solr(HttpEngine):
    FIELDS = {"baseline": "text_exact", "weighted": "text", "plain": "body"}
    HEADINGS = {"weighted": "Solr with weights", "plain": "Solr without weights"}

    def load_collection(self, index: Path, documents: Mapping[str, str]) -> None:
        """Create a core from the default configuration, and run both recipes on it."""
        self._core = f"core{time.monotonic_ns()}"
        conf = shutil.copytree(self.directory / "conf", self.directory / self._core / "conf")
        self.send_request("GET", "/admin/cores", params={"action": "CREATE", "name": self._core})
        self._variables = {"SOLR": f"{self.url}/{self._core}", "SOLR_CONF": conf}
        for heading in self.HEADINGS.values():
            run_shell(read_recipe(heading)[0], self._variables | {"THES_INDEX": index})
        records = [{"id": key, "text": text, "body": text} for key, text in documents.items()]
        self.send_request("POST", f"/{self._core}/update?commit=true", json=records)

    def run_documented_search(self, rules: str, query: str) -> list[str]:
        output = run_shell(read_recipe(self.HEADINGS[rules])[1], self._variables | {"QUERY": query})
        return [document["id"] for document in json.loads(output)["response"]["docs"]]

    def search(self, rules: str, query: str) -> list[str]:
        # Test queries are plain text, in which edismax would find operators and phrases.
        text = re.sub(r"[^\w.,']", " ", query.lower())
        form = {"q": text, "defType": "edismax", "qf": self.FIELDS[rules], "fl": "id"}
        result = self.send_request("POST", f"/{self._core}/select", data=form)
        return [document["id"] for document in result["response"]["docs"]]


class OpenSearch(HttpEngine):
    HEADING = "OpenSearch and Elasticsearch"

    def load_collection(self, index: Path, documents: Mapping[str, str]) -> None:
        self.send_request("DELETE", "/docs?ignore_unavailable=true")
        variables = {"SEARCH": self.url, "SEARCH_CONF": self.directory / "config"}
        run_shell(read_recipe(self.HEADING)[0], variables | {"THES_INDEX": index})
        lines = [
            json.dumps(record) + "\n"
            for key, text in documents.items()
            for record in ({"index": {"_id": key}}, {"text": text})
        ]
        headers = {"Content-Type": "application/x-ndjson"}
        self.send_request("POST", "/docs/_bulk?refresh", content="".join(lines), headers=headers)

    def run_documented_search(self, rules: str, query: str) -> list[str]:
        output = run_shell(read_recipe(self.HEADING)[1], {"SEARCH": self.url, "QUERY": query})
        return [hit["_id"] for hit in json.loads(output)["hits"]["hits"]]

    def search(self, rules: str, query: str) -> list[str]:
        path, body = "/docs/_search/template", {"id": "thes", "params": {"query": query}}
        if rules == "baseline":
            path, body = "/docs/_search", {"query": {"match": {"text": query}}}
        return [hit["_id"] for hit in self.send_request("POST", path, json=body)["hits"]["hits"]]


class Postgres:
    # The ranking recipe without rules: each lexeme of the query has weight 1.
    BASELINE_TERMS = """(
        SELECT quote_literal(unnest(tsvector_to_array(to_tsvector('english', :'query'))))::tsquery
        AS term, 1 AS weight) AS terms"""

    def __init__(self, bin_directory: Path, socket_directory: Path) -> None:
        self._variables = {
            "PATH": f"{bin_directory}{os.pathsep}{os.environ['PATH']}",
            "PGHOST": socket_directory,
            "PGUSER": "thes",
            "PGDATABASE": "postgres",
            "PSQLRC": os.devnull,
        }

    def execute_sql(self, sql: str, query: str = "") -> list[str]:
        """Return the output lines of `sql`. Notices are included, so that a test sees them."""
        command = 'psql -qAt -v ON_ERROR_STOP=1 -v query="$QUERY" 2>&1'
        return run_shell(command, self._variables | {"QUERY": query}, sql).splitlines()

    def load_collection(self, index: Path, documents: Mapping[str, str]) -> None:
        run_shell(read_recipe("PostgreSQL")[0], self._variables | {"THES_INDEX": index})
        rows = ", ".join(f"($q${key}$q$, $q${text} $q$)" for key, text in documents.items())
        self.execute_sql(
            f"DROP TABLE IF EXISTS docs; {read_recipe('PostgreSQL', 'sql')[0]}"
            f"INSERT INTO docs VALUES {rows}; VACUUM ANALYZE docs;"
        )

    def search(self, rules: str, query: str) -> list[str]:
        _, ranking_sql, filter_sql = read_recipe("PostgreSQL", "sql")
        sql = filter_sql if rules == "plain" else ranking_sql
        if rules == "baseline":
            sql = re.sub(r"thes_weigh\(.*\)(?= JOIN)", self.BASELINE_TERMS, sql)
        return self.execute_sql(sql, query)

    run_documented_search = search


@contextmanager
def start_solr(prefix: Path) -> Iterator[Solr]:
    """Start the Solr of a conda environment that has the package `apache-solr`."""
    home, port = prefix / "libexec/apache-solr", find_free_port()
    with make_server_directory() as directory:
        shutil.copytree(home / "server/solr/configsets/_default/conf", directory / "conf")
        shutil.copy(home / "server/solr/solr.xml", directory)
        command = [home / "bin/solr", "start", "-f", "--user-managed", "--force", "-p", port]
        variables = {
            "JAVA_HOME": prefix / "lib/jvm",
            "SOLR_LOGS_DIR": directory / "logs",
            "SOLR_PID_DIR": directory,
            "SOLR_HOST_BIND": "127.0.0.1",
            "GC_TUNE": JAVA_OPTIONS,
        }
        url = f"http://127.0.0.1:{port}/solr"
        command += ["--solr-home", directory]
        with run_http_server(command, variables, directory, f"{url}/admin/cores"):
            yield Solr(url, directory)


@contextmanager
def start_opensearch(prefix: Path) -> Iterator[OpenSearch]:
    """Start the OpenSearch of a conda environment that has the package `opensearch`."""
    home, port = prefix / "libexec/opensearch", find_free_port()
    (home / "plugins").mkdir(exist_ok=True)  # the package omits it, and the server needs it
    with make_server_directory() as directory:
        config = shutil.copytree(home / "config", directory / "config")
        # The default options log to the installation directory, and select another collector.
        options = (config / "jvm.options").read_text()
        (config / "jvm.options").write_text(re.sub(r".*(G1|gc|Initiating|PreTouch).*", "", options))
        if SERVER_USER:
            shutil.chown(config, SERVER_USER)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": find_free_port(),
            "path.data": directory / "data",
            "path.logs": directory / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        command = [
            home / "bin/opensearch",
            *(f"-E{key}={value}" for key, value in settings.items()),
        ]
        variables = {
            "OPENSEARCH_JAVA_HOME": prefix / "lib/jvm",
            "OPENSEARCH_PATH_CONF": config,
            "OPENSEARCH_JAVA_OPTS": f"-Xms512m -Xmx512m {JAVA_OPTIONS}",
        }
        url = f"http://127.0.0.1:{port}"
        with run_http_server(command, variables, directory, f"{url}/_cluster/health", SERVER_USER):
            yield OpenSearch(url, directory)


def find_postgres_directory() -> Path | None:
    """Return the directory of the server's programs, from PATH or Debian's location."""
    debian_paths = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    initdb = shutil.which("initdb") or max(debian_paths, default=None)
    return Path(initdb).resolve().parent if initdb else None


@contextmanager
def start_postgres(bin_directory: Path) -> Iterator[Postgres]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    with make_server_directory() as directory:

        def run_program(program: str, *arguments: str) -> None:
            subprocess.run(
                [bin_directory / program, "-D", directory / "data", *arguments],
                user=SERVER_USER,
                cwd=directory,
                env=environment,
                stdout=subprocess.DEVNULL,
                check=True,
            )

        run_program("initdb", "-U", "thes", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        settings = f"-k {directory} -c listen_addresses='' -c fsync=off"
        run_program("pg_ctl", "-w", "-l", f"{directory}/log", "-o", settings, "start")
        try:
            yield Postgres(bin_directory, directory)
        finally:
            run_program("pg_ctl", "-w", "-m", "immediate", "stop")
