"""Measure `thes abbreviations` on annotated abstracts, such as the Ab3P corpus.

    python scripts/benchmark_abbreviations.py DATA_DIRECTORY WORK_DIRECTORY

DATA_DIRECTORY has `texts.jsonl` (id, text) and `pairs.tsv` (id, short form, long form, with a
header). Distinct pairs are compared exactly, ignoring case. Even ids are the development half.
"""

import argparse
import json
from pathlib import Path

import thes

SPLITS = {"development": {0}, "test": {1}, "all": {0, 1}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("work_directory", type=Path)
    arguments = parser.parse_args()
    lines = (arguments.data_directory / "texts.jsonl").read_text().splitlines()
    pair_lines = (arguments.data_directory / "pairs.tsv").read_text().lower().splitlines()
    rows = [line.split("\t") for line in pair_lines[1:]]
    arguments.work_directory.mkdir(parents=True, exist_ok=True)
    for name, parities in SPLITS.items():
        corpus_path = arguments.work_directory / f"{name}.jsonl"
        corpus_path.write_text(
            "\n".join(line for line in lines if int(json.loads(line)["id"]) % 2 in parities)
        )
        thes.build(corpus_path, arguments.work_directory / name, field="text", lang="en")
        actual = {
            (row.short_form.lower(), row.long_form.lower())
            for row in thes.Thesaurus.open(arguments.work_directory / name).abbreviations()
        }
        expected = {tuple(row[1:]) for row in rows if int(row[0]) % 2 in parities}
        hit_count = len(actual & expected)
        print(
            f"{name}: precision {hit_count / len(actual):.3f}, "
            f"recall {hit_count / len(expected):.3f} of {len(expected)} pairs"
        )


if __name__ == "__main__":
    main()
