"""Measure the gain in nDCG@10 of each search export in real servers, set up as the manual says.

    micromamba create -p solr -c conda-forge apache-solr
    micromamba create -p opensearch -c conda-forge opensearch
    python scripts/benchmark_search.py COLLECTION... --solr solr --opensearch opensearch --postgres

A COLLECTION is a directory in BEIR's layout, with corpus.jsonl (which may be compressed),
queries.jsonl, and qrels.tsv or qrels/test.tsv. Without a server, only `thes evaluate` is run.
"""

import argparse
import json
import lzma
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from search_engines import find_postgres_directory, start_opensearch, start_postgres, start_solr

import thes
from thes.evaluation.judgments import read_judgments, read_queries
from thes.evaluation.retrieval import compute_metrics
from thes.export.search.statistics import load_statistics

LONG_QUERY_LENGTH = 100


class Collection:
    def __init__(self, directory: Path, index_root: Path) -> None:
        self.name, self.index = directory.name, index_root / directory.name
        self.queries_path = directory / "queries.jsonl"
        self.qrels_path = next(
            path
            for path in (directory / "qrels.tsv", directory / "qrels/test.tsv")
            if path.exists()
        )
        self.grades = read_judgments(self.qrels_path)
        self.queries = read_queries(self.queries_path)
        corpus_path = next(directory.glob("corpus.jsonl*"))
        with (lzma.open if corpus_path.suffix == ".xz" else open)(corpus_path, "rt") as lines:
            self.documents = {
                record["_id"]: f"{record.get('title', '')} {record['text']}"
                for record in map(json.loads, lines)
            }
        if not self.index.exists():
            start = time.perf_counter()
            thes.build(corpus_path, self.index, field="title,text")
            build_end = time.perf_counter()
            thes.export_thesaurus("solr", index_root / "rules.txt", self.index, weighted=True)
            share = (time.perf_counter() - build_end) / (build_end - start)
            print(f"{self.name}: the weighted export takes {share:.0%} of the build's time")

    def make_long_query(self) -> str:
        """Return the single words whose rules have the most tokens."""
        thesaurus = thes.Thesaurus.open(self.index)
        words = [word for word in load_statistics(thesaurus.index).words if word.isalpha()]
        token_counts = defaultdict(int)
        for row in thes.expand_query(" the ".join(words), thesaurus):
            token_counts[row.term] += len(row.expansion.split()) ** 2
        return " ".join(sorted(words, key=lambda word: -token_counts[word])[:LONG_QUERY_LENGTH])


def measure_engine(engine, collection: Collection, rule_names: list[str]) -> dict[str, float]:
    """Return the gain of each of `rule_names`, and print its query time relative to no rules."""
    engine.load_collection(collection.index, collection.documents)
    rankings, seconds = defaultdict(dict), defaultdict(float)
    for query_id in collection.grades:
        for name in ("baseline", *rule_names):
            start = time.perf_counter()
            rankings[name][query_id] = engine.search(name, collection.queries[query_id])
            seconds[name] += time.perf_counter() - start
    ndcg = {
        name: compute_metrics(collection.grades, run)[0].mean() for name, run in rankings.items()
    }
    long_query = collection.make_long_query()
    for name in rule_names:
        if engine.run_documented_search(name, long_query) != engine.search(name, long_query):
            raise RuntimeError(f"The documented {name} search differs from the measured one.")
        print(
            f"{collection.name}, {type(engine).__name__} {name}: {ndcg['baseline']:.4f} to "
            f"{ndcg[name]:.4f}, {seconds[name] / seconds['baseline']:.1f} times the query time",
            flush=True,
        )
    return {name: ndcg[name] - ndcg["baseline"] for name in rule_names}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("collections", metavar="COLLECTION", type=Path, nargs="+")
    parser.add_argument("--solr", type=Path, help="a conda environment with apache-solr")
    parser.add_argument("--opensearch", type=Path, help="a conda environment with opensearch")
    parser.add_argument("--postgres", action="store_true", help="use the installed PostgreSQL")
    parser.add_argument("--indexes", type=Path, help="keep and reuse the indexes in this directory")
    arguments = parser.parse_args()
    servers = [
        ("Solr", start_solr, arguments.solr, ["weighted", "plain"]),
        ("OpenSearch", start_opensearch, arguments.opensearch, ["opensearch"]),
        (
            "PostgreSQL",
            start_postgres,
            arguments.postgres and find_postgres_directory(),
            ["weighted"],
        ),
    ]
    gains = defaultdict(list)
    with ExitStack() as stack:
        index_root = arguments.indexes or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        collections = [Collection(path, index_root.absolute()) for path in arguments.collections]
        for engine_name, start_server, directory, rule_names in servers:
            if directory:
                with start_server(directory.absolute()) as engine:
                    for collection in collections:
                        for name, gain in measure_engine(engine, collection, rule_names).items():
                            gains[f"{engine_name}, {name}"].append(gain)
        for collection in collections:
            for name in ("weighted", "plain", "opensearch"):
                paths = collection.queries_path, collection.qrels_path, collection.index
                report = thes.evaluate_retrieval(*paths, rules=name)
                gains[f"`thes evaluate`, {name}"].append(report.means[0].gain)
    print("| Engine and rules |", *(f"{item.name} |" for item in collections), "Mean |")
    print("|---" * (len(collections) + 2) + "|")
    for label, values in gains.items():
        print(f"| {label} |", *(f"{value:+.4f} |" for value in (*values, np.mean(values))))


if __name__ == "__main__":
    main()
