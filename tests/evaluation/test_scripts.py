import subprocess
import sys
from pathlib import Path

import pytest

import thes

SCRIPT_DIRECTORY = Path(__file__).parents[2] / "scripts"
TEXT = """\
The owner brewed strong beer. The guest brewed strong ale. The owner poured the port.
A big ship entered the harbor. A large boat entered the port. The little boat left the dock.
The sailor drank cold beer. The captain drank cold tea. A small ship left the harbor.
"""


def run_script(script, *arguments):
    command = [sys.executable, SCRIPT_DIRECTORY / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def test_reproduce_paper_prints_computed_agreement(build_text, wordnet_directory, roget_path):
    index = build_text(TEXT)
    options = ["--wordnet", wordnet_directory, "--roget", roget_path, "--jobs", "1"]
    output = run_script("reproduce_paper.py", "--index", index, *options).stdout
    report = thes.evaluate(index, wordnet=wordnet_directory, roget=roget_path)
    metrics = report.select("agreement", thesaurus="lin")
    [row] = [line for line in output.splitlines() if line.startswith("| lin |")]
    assert row.split(" | ")[2] == f"{metrics[0].value:.4f} ± {metrics[0].error:.4f}"
    assert row.endswith(f" {metrics[1].value:.4f} ± {metrics[1].error:.4f} |")
    assert metrics[0].value > 0
    assert "| hindle | 0.165 |" in output and "Reciprocal nearest neighbours" in output


@pytest.mark.usefixtures("run_gensim")  # skips without a gensim interpreter
def test_benchmark_quality_caches_vectors(build_text, wordnet_directory, tmp_path):
    text = "".join(f"{TEXT}That was round {number}.\n\n" for number in range(6))
    arguments = [
        build_text(text),
        "--cache",
        tmp_path,
        "--wordnet",
        wordnet_directory,
        "--workers",
        "1",
    ]
    first, second = (
        run_script("benchmark_quality.py", *arguments),
        run_script("benchmark_quality.py", *arguments),
    )
    assert "Training" in first.stderr and "Training" not in second.stderr
    assert first.stdout == second.stdout and "| tuned-skip-gram |" in first.stdout
