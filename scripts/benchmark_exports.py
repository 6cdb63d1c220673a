"""Time each export of an index relative to spaCy's parse of its corpus, with its peak memory.

    python scripts/benchmark_exports.py INDEX TEXT_FILE [--cores N]

TEXT_FILE is a part of the corpus, one paragraph per line, on which spaCy is timed. Its time for the
whole corpus is extrapolated to one process on each core. An export uses one core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

lazy from benchmark_parser import measure_spacy_throughput, read_passages, sample_evenly

lazy from thes import Thesaurus
lazy from thes.export.formats import FORMATS
lazy from thes.syntax.models import locate_model

SAMPLE_WORD_COUNT = 20_000
# Comparing these shows that peak memory is independent of output size.
SMALL_EXPORTS = [["tsv", "--top", "1"], ["lin", "--top", "1"]]
FULL_EXPORTS = [["skos", "--top", "all"], ["graphml", "--top", "all"], ["mythes", "--top", "all"]]


def measure_export(export_arguments: list[str], index: str) -> tuple[float, float, float]:
    """Return the CPU seconds, peak memory in MB and output size in MB of one export."""
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-m", "thes", "export", *export_arguments, "--index", index]
        process = subprocess.Popen(
            [*command, "-o", f"{directory}/out"], env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        output_bytes = sum(
            path.stat().st_size for path in Path(directory).rglob("*") if path.is_file()
        )
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output_bytes / 1e6


def estimate_spacy_seconds(index: str, text_path: Path, core_count: int) -> float:
    manifest = Thesaurus.open(index).index.manifest
    sample = sample_evenly(list(read_passages([text_path])), SAMPLE_WORD_COUNT)
    model = locate_model(manifest.lang, manifest.model, print)
    return manifest.word_count / measure_spacy_throughput(model, sample) / core_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index")
    parser.add_argument("text", type=Path)
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    # The exports come first: a child's peak memory starts from its parent's, and spaCy is large.
    exports = [[name] for name in FORMATS] + FULL_EXPORTS + SMALL_EXPORTS
    results = [measure_export(export_arguments, arguments.index) for export_arguments in exports]
    spacy_seconds = estimate_spacy_seconds(arguments.index, arguments.text, arguments.cores)
    print(f"Stock spaCy needs {spacy_seconds:,.0f} s on {arguments.cores} cores.\n")
    print("| Export | CPU s | Share of spaCy's time | Peak MB | Output MB |\n|---|---|---|---|---|")
    for export_arguments, (seconds, peak_mb, output_mb) in zip(exports, results, strict=True):
        share = f"1/{spacy_seconds / seconds:,.0f}"
        label = " ".join(export_arguments)
        print(f"| `{label}` | {seconds:.1f} | {share} | {peak_mb:,.0f} | {output_mb:,.1f} |")


if __name__ == "__main__":
    main()
