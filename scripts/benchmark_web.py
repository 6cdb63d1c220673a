"""Time the API requests of each explorer view, as ratios to the neighbours view.

    python scripts/benchmark_web.py INDEX [--compare OTHER_INDEX] [--baseline THES INDEX]

A view's time is the total of its requests to a real `thes serve`, sent sequentially, for each of
the most frequent nouns, verbs and adjectives. The decisions file holds the best --decisions
candidates. The first word also fills the server's caches, and is reported separately. A view gets
no further words once those after the first have taken --view-seconds. With --baseline, the ratios
are to another `thes` executable's neighbours view, with no decisions.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import psutil

from thes.export.formats import FORMATS
from thes.query.results import Word
from thes.query.thesaurus import Thesaurus
from thes.review.candidates import rank_candidates

MAX_RATIO = 5
type ApiRequest = tuple[str, dict[str, Any]]
type ViewRequests = dict[str, list[ApiRequest]]


class RequestError(Exception):
    """The server rejected a request, as when the index lacks the component of a view."""


class Timing(NamedTuple):
    wall_seconds: float
    cpu_seconds: float  # of the server


@contextmanager
def start_server(command: list[Any]) -> Iterator[tuple[HTTPConnection, psutil.Process]]:
    with subprocess.Popen(
        [*command, "--port", "0", "--no-open"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = server.stderr.readline()
            port = re.search(r"127\.0\.0\.1:(\d+)", line) or sys.exit(line)
            with closing(HTTPConnection("127.0.0.1", int(port[1]))) as connection:
                send_request(connection, "info", {})  # waits for the server to start
                yield connection, psutil.Process(server.pid)
        finally:
            server.terminate()


def send_request(connection: HTTPConnection, name: str, arguments: dict[str, Any]) -> None:
    method = "POST" if name == "decide" else "GET"
    headers = {"Origin": f"http://{connection.host}:{connection.port}"}
    connection.request(method, f"/api/{name}?{urlencode(arguments)}", headers=headers)
    response = connection.getresponse()
    body = json.load(response)
    if response.status != 200:
        raise RequestError(f"{name} {arguments}: {body['message']}")


def write_decisions(thesaurus: Thesaurus, path: Path, count: int) -> int:
    """Decide the best `count` candidates, and return how many there were."""
    pairs = islice(rank_candidates(thesaurus.index), count)
    lines = [
        f"{pair.word}\t{pair.pos}\t{pair.neighbor}\t{decision}\n"
        for pair, decision in zip(pairs, cycle(["accept", "reject", "reject"]))
    ]
    path.write_text("".join(["word\tpos\tneighbor\tdecision\n", *lines]))
    return len(lines)


def list_view_requests(thesaurus: Thesaurus, word: Word, has_other_index: bool) -> ViewRequests:
    """Return the requests of each view for `word`."""
    parameters, query = {"word": word.word, "pos": word.pos}, {"query": word.word}
    info: ApiRequest = ("info", {})
    requests: ViewRequests = {
        view: [info, ("entry", parameters), (view, parameters)]
        for view in ("neighbors", "senses", "tree", "sketch", "examples")
    }
    requests |= {view: [info, (view, {})] for view in ("pairs", "terms", "review", "decisions")}
    [nearest] = thesaurus.neighbors(word.word, word.pos, 1)
    collocate = thesaurus.sketch(word.word, word.pos, 1)[0]
    context = {name: getattr(collocate, name) for name in ("relation", "other", "other_pos")}
    requests |= {
        "home": [info, *(("complete", {"pos": pos, "top": 14}) for pos in ("noun", "verb", "adj"))],
        "completion": [("complete", {"prefix": word.word[:3]})],
        "comparison": [("compare", {**parameters, "neighbor": nearest.neighbor})],
        "sentences of a context": [("examples", {**parameters, **context})],
        "terms, searched": [("terms", {"search": word.word})],
        "decisions, searched": [("decisions", {"search": word.word})],
        "concordance": [info, ("concordance", query), ("frequencies", {**query, "by": "source"})],
        "concordance, sorted": [("concordance", {**query, "sort": "right"})],
        "concordance of a context": [("concordance", {**query, "pos": word.pos, **context})],
        "search rules": [info, ("rules", query)],
        "exports": [info, ("formats", {})],
    }
    if word.pos == "noun":
        term = {"term": word.word}
        examples: ApiRequest = ("examples", {"word": word.word})
        requests["term"] = [info, ("term", term), ("hierarchy", term), examples]
    if has_other_index:
        requests["two corpora"] = [info, ("shifts", {})]
        requests["two corpora, one word"] = [info, ("usage", parameters)]
    requests["saving a decision"] = [
        ("decide", {**parameters, "neighbor": "benchmark", "decision": "reject"})
    ]
    requests["search rules, with the decision before it"] = [
        ("decide", {**parameters, "neighbor": "rule", "decision": "reject"}),
        ("rules", query),
    ]
    return requests


def time_requests(
    connection: HTTPConnection, server: psutil.Process, requests: list[ApiRequest]
) -> Timing:
    cpu_start, start = sum(server.cpu_times()[:2]), time.perf_counter()
    for request in requests:
        send_request(connection, *request)
    return Timing(time.perf_counter() - start, sum(server.cpu_times()[:2]) - cpu_start)


def time_views(
    command: list[Any], plans: list[ViewRequests], view_seconds: float
) -> dict[str, list[Timing]]:
    timings = {}
    with start_server(command) as (connection, server):
        for view in plans[0]:
            view_timings: list[Timing] = []
            try:
                for requests in (plan[view] for plan in plans if view in plan):
                    view_timings.append(time_requests(connection, server, requests))
                    if sum(timing.wall_seconds for timing in view_timings[1:]) > view_seconds:
                        break
            except RequestError as error:
                print(f"Not measured: {view}. {error}")
            else:
                timings[view] = view_timings
    return timings


def time_export_counts(command: list[Any]) -> dict[str, float]:
    """Return the seconds for each count that the exports view fills in after it has loaded."""
    with start_server(command) as (connection, server):
        return {
            name: time_requests(
                connection, server, [("export-size", {"format": name})]
            ).wall_seconds
            for name in FORMATS
        }


def summarize_timings(timings: list[Timing]) -> Timing:
    """Return the median wall time and, as its clock is coarse, the mean CPU time."""
    wall_times, cpu_times = zip(*timings[1:], strict=True)
    return Timing(statistics.median(wall_times), statistics.mean(cpu_times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("--words", type=int, default=12)
    parser.add_argument("--view-seconds", type=float, default=1.0)
    parser.add_argument("--decisions", type=int, default=50_000)
    parser.add_argument("--compare", type=Path, metavar="OTHER_INDEX")
    parser.add_argument("--baseline", nargs=2, metavar=("THES", "INDEX"))
    parser.add_argument("--skip", nargs="+", default=[], metavar="VIEW")
    options = parser.parse_args()

    thesaurus = Thesaurus.open(options.index)
    word_count = max(2, options.words // 3)
    word_lists = [thesaurus.complete("", pos, word_count) for pos in ("noun", "verb", "adj")]
    plans = [
        list_view_requests(thesaurus, word, options.compare is not None)
        for words in zip(*word_lists, strict=False)
        for word in words
    ]
    plans = [{view: plan[view] for view in plan if view not in options.skip} for plan in plans]
    with tempfile.TemporaryDirectory() as directory:
        decisions_path = Path(directory, "decisions.tsv")
        decision_count = write_decisions(thesaurus, decisions_path, options.decisions)
        command = [sys.executable, "-m", "thes", "serve", "--index", options.index]
        command += ["--compare", options.compare] if options.compare else []
        command += ["--decisions", decisions_path]
        baseline_timings = timings = time_views(command, plans, options.view_seconds)
        count_seconds = {} if "exports" in options.skip else time_export_counts(command)
        if options.baseline:
            executable, index = options.baseline
            command = [executable, "serve", "--index", index, "--decisions", f"{directory}/none"]
            baseline_plans = [{"neighbors": plan["neighbors"]} for plan in plans]
            baseline_timings = time_views(command, baseline_plans, options.view_seconds)

    baseline = summarize_timings(baseline_timings["neighbors"])
    print(f"{thesaurus.info().words:,} words, {len(plans)} lookups, {decision_count:,} decisions")
    print(f"Baseline: {1000 * baseline[0]:.0f} ms, {1000 * baseline[1]:.0f} ms of CPU")
    print("| View | Latency ratio | CPU ratio | First request, CPU seconds |\n|---|--:|--:|--:|")
    slow_views = []
    for view, view_timings in timings.items():
        ratios = [a / b for a, b in zip(summarize_timings(view_timings), baseline, strict=True)]
        print(f"| {view} | {ratios[0]:.1f} | {ratios[1]:.1f} | {view_timings[0].cpu_seconds:.1f} |")
        slow_views += [view] if ratios[0] > MAX_RATIO else []
    print(f"Latency ratios above {MAX_RATIO}: {'; '.join(slow_views) or 'none'}")
    print(
        "Export counts, seconds:", *(f"{name} {value:.1f}" for name, value in count_seconds.items())
    )


if __name__ == "__main__":
    main()
