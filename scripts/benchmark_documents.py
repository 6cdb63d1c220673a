"""Measure how CPU time and peak memory grow with the number of short documents.

python scripts/benchmark_documents.py [COUNT...]

Each document is a JSON record with an id, three fields and one sentence of eight words. Every step
runs in one process. Requires Linux, where `ru_maxrss` is in kilobytes.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SENTENCE_PARTS = (
    ("The", "One", "Each", "That", "Our"),
    ("old", "young", "tired", "careful", "foreign", "quiet", "wealthy", "local", "new", "proud"),
    ("farmer", "sailor", "doctor", "teacher", "clerk", "miner", "judge", "baker", "pilot", "nurse"),
    ("sold", "bought", "painted", "found", "lost", "repaired", "moved", "cleaned", "hid", "sent"),
    ("a", "the", "another", "every", "this"),
    ("red", "heavy", "broken", "cheap", "wooden", "small", "famous", "dirty", "rare", "plain"),
    ("boat", "chair", "clock", "wagon", "lamp", "table", "barrel", "ladder", "door", "box"),
    ("today.", "yesterday.", "again.", "twice.", "quickly.", "there.", "early.", "later."),
)


def write_corpus(path: Path, document_count: int, last_year: int) -> None:
    rng = random.Random(0)
    with path.open("w") as file:
        for number in range(document_count):
            record = {
                "id": f"document-{number}",
                "year": last_year - number % 100,
                "genre": ("news", "fiction", "law")[number % 3],
                "author": f"author-{number // 10}",
                "text": " ".join(map(rng.choice, SENTENCE_PARTS)),
            }
            file.write(json.dumps(record) + "\n")


def report_command(step: str, document_count: int, directory: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "thes", *arguments]
    process = subprocess.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
    print(f"{document_count:>12,}  {step:<16}{seconds:8.1f} s{megabytes:8.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1000, 100_000, 300_000])
    for count in parser.parse_args().counts:
        with tempfile.TemporaryDirectory() as directory_name:
            directory, build = Path(directory_name), ("build", "corpus.jsonl", "-j1")
            write_corpus(directory / "corpus.jsonl", count, 2020)
            report_command("build", count, directory, *build)
            write_corpus(directory / "corpus.jsonl", count, 2021)
            report_command("metadata update", count, directory, *build)
            subset = ("subset", "--where", "genre=news", "-o", "news", "-j1")
            report_command("subset", count, directory, *subset)
            report_command("info", count, directory, "info")


if __name__ == "__main__":
    main()
