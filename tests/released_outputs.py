"""Every query and export on a fixture index, through the documented interface only.

To record a release: `python released_outputs.py store/format-N`, with that release installed.
"""

import csv
import dataclasses
import json
import lzma
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from click.testing import CliRunner

import thes
from thes.cli import main

MEASURES = ["lin", "synonym", "hindle", "hindle-r", "hindle-1990", "cosine", "dice", "jaccard"]
# Together, these pairs cover every pattern.
PAIRS = [
    ("ship", "boat"),
    ("war", "peace"),
    ("high", "low"),
    ("good", "bad"),
    ("wage", "income"),
    ("legal", "illegal"),
    ("WTO", "World Trade Organization"),
]
EXAMPLE_WORDS = ["ship", "boat", "give up", "health care", "clerk", "café", "child"]
QUERIES = [
    ("info", [], {}),
    ("terms", [], {"top": None}),
    ("triples", [], {}),
    ("triples", ["ship"], {}),
    ("lookup", ["boats"], {}),
    ("lookup", ["wto"], {}),
    ("complete", ["s"], {}),
    ("diff", ["ship", "boat"], {}),
    ("sketch", ["steer"], {"measure": "hindle-1990"}),
    ("sketch", ["sink"], {"measure": "hindle-1990"}),
    ("examples", ["boat"], {"relation": "obj-of", "other": "sink"}),
    *[("examples", [word], {}) for word in EXAMPLE_WORDS],
    *[(name, ["child"], {}) for name in ("sketch", "tree", "links", "senses")],
    *[("rnn", [], {"measure": measure}) for measure in MEASURES],
    *[("neighbors", ["ship"], {"measure": measure, "contexts": 2}) for measure in MEASURES],
    *[("explain", ["ship", "boat"], {"measure": measure}) for measure in MEASURES],
    *[(name, pair, {"measure": "synonym"}) for name in ("similarity", "explain") for pair in PAIRS],
]
EXPORT_FORMATS = [
    *("lin", "tsv", "csv", "jsonl", "solr", "postgres"),
    *("mythes", "skos", "graphml", "nltk", "word2vec", "npz"),
]
EXPORT_OPTIONS = {name: ["--min-confidence", "0"] for name in ("solr", "postgres")}


def run_query(index_directory, name, arguments, options):
    result = getattr(thes.Thesaurus.open(index_directory), name)(*arguments, **options)
    if name == "info":  # its location depends on the checkout
        fields = dataclasses.asdict(result)
        return json.loads(json.dumps(fields | {"index": None}, default=str))
    if dataclasses.is_dataclass(result):
        return json.loads(json.dumps(dataclasses.asdict(result)))
    return json.loads(json.dumps([dataclasses.asdict(row) for row in result]))


def run_export(index_directory, format_name, output_directory):
    """Return an export's data, without its comments and boilerplate."""
    path = output_directory / format_name
    arguments = ["export", format_name, "--index", str(index_directory), "-o", str(path)]
    result = CliRunner().invoke(main, arguments + EXPORT_OPTIONS.get(format_name, []))
    assert result.exit_code == 0, result.output
    if format_name == "npz":
        with np.load(path) as arrays:
            return {name: arrays[name].astype(str).tolist() for name in arrays}
    files = [path] if path.is_file() else sorted([*path.rglob("*.dat"), *path.rglob("*.lsp")])
    lines = [line for file in files for line in file.read_text("utf-8-sig").splitlines()]
    if format_name in ("tsv", "csv"):
        return list(csv.DictReader(lines, delimiter="\t" if format_name == "tsv" else ","))
    if format_name == "jsonl":
        return [json.loads(line) for line in lines]
    if format_name == "word2vec":  # the signs of an SVD depend on the solver
        return [line.split()[0] for line in lines]
    if format_name == "postgres":
        lines = [line.rstrip(",;") for line in lines if re.match(r"\s*\('", line)]
    return {line.strip(): True for line in lines if line.strip() and not line.startswith("#")}


def get_query_id(query):
    name, arguments, options = query
    return " ".join([name, *arguments, *map(str, options.values())])


if __name__ == "__main__":
    fixture = Path(sys.argv[1])
    outputs = {get_query_id(query): run_query(fixture / "index", *query) for query in QUERIES}
    with tempfile.TemporaryDirectory() as directory:
        outputs |= {
            f"export {name}": run_export(fixture / "index", name, Path(directory))
            for name in EXPORT_FORMATS
        }
    (fixture / "expected.json.xz").write_bytes(lzma.compress(json.dumps(outputs).encode()))
