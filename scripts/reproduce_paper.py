"""Reproduce Lin 1998 on any English corpus, and print the results beside the paper's, in Markdown.

    python scripts/reproduce_paper.py CORPUS --index DIR --roget pg10681.txt

Without CORPUS, the existing index is used, and any missing measures are added to it.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from benchmark_quality import print_table

import thes
from thes.evaluation.metrics import Report
from thes.evaluation.roget import Roget
from thes.evaluation.wordnet import WordNet
from thes.pos import POS
from thes.scoring.measures import MEASURES

MIN_COUNT = 100
REFERENCES = ("WordNet", "Roget")
# The values published in the paper.
CORPUS_MEASURES = [name for name in MEASURES if name != "hybrid"]
TABLE_1 = {
    "lin": ("0.212", "0.149"),
    "hindle-r": ("0.204", "0.147"),
    "cosine": ("0.199", "0.136"),
    "hindle": ("0.165", "0.115"),
    "WordNet": ("", "0.178"),
}
TABLE_2 = {
    ("lin", "hindle-r"): ("0.0080 ± 0.0004", "0.0024 ± 0.0004"),
    # These two are differences of its Table 1, and so have no errors.
    ("lin", "cosine"): ("0.013", "0.013"),
    ("hindle-r", "cosine"): ("0.005", "0.011"),
}
BRIEF_ENTRIES = {
    "noun": "affidavit 0.13, petition 0.05, memorandum 0.05, motion 0.05, lawsuit 0.05, "
    "deposition 0.05, slight 0.05, prospectus 0.04, document 0.04, paper 0.04",
    "verb": "tell 0.09, urge 0.07, ask 0.07, meet 0.06, appoint 0.06, elect 0.05, name 0.05, "
    "empower 0.05, summon 0.05, overrule 0.04",
    "adj": "lengthy 0.13, short 0.12, recent 0.09, prolonged 0.09, long 0.09, extended 0.09, "
    "daylong 0.08, scheduled 0.08, stormy 0.07, planned 0.06",
}
WORD_AND_PAIR_COUNTS = {("noun",): (5469, 543), ("verb",): (2173, 212), ("adj", "adv"): (2632, 382)}


def print_tables(report: Report) -> None:
    def format_cells(test: str, paper_values: tuple[str, str], **fields: str) -> list[str]:
        cells = []
        for reference, paper in zip(REFERENCES, paper_values, strict=True):
            metrics = report.select(test, reference=reference, **fields)
            cells += [
                paper,
                "".join(f"{metric.value:.4f} ± {metric.error:.4f}" for metric in metrics),
            ]
        return cells

    header = ["", *(f"{name}: {source}" for name in REFERENCES for source in ("paper", "here"))]
    print(f"## Table 1\n\nOn {report.select('agreement')[0].count:,} nouns; the paper has 4,294.\n")
    names = dict.fromkeys([*TABLE_1, *CORPUS_MEASURES])
    rows = [
        [name, *format_cells("agreement", TABLE_1.get(name, ("", "")), thesaurus=name)]
        for name in names
    ]
    print_table([header, *rows])
    print("## Table 2\n")
    rows = [
        [
            f"{measure_a} − {measure_b}",
            *format_cells("difference", paper_values, thesaurus=measure_a, minus=measure_b),
        ]
        for (measure_a, measure_b), paper_values in TABLE_2.items()
    ]
    print_table([header, *rows])


def print_entries(thesaurus: thes.Thesaurus) -> None:
    rows = [["", "Paper", "Here"]]
    for pos, paper in BRIEF_ENTRIES.items():
        try:
            neighbors = thesaurus.neighbors("brief", pos, top=10)
            rows.append(
                [pos, paper, ", ".join(f"{row.neighbor} {row.score:.2f}" for row in neighbors)]
            )
        except thes.WordError as error:
            rows.append([pos, paper, str(error)])
    print("## The entries for *brief*\n")
    print_table(rows)


def print_reciprocal_pairs(thesaurus: thes.Thesaurus) -> None:
    index = thesaurus.index
    headword_pos = index.vocabulary.pos[index.get_neighbor_table("lin").headwords].tolist()
    rows = [["", "Words: paper", "Words: here", "Pairs: paper", "Pairs: here"]]
    for parts_of_speech, (paper_word_count, paper_pair_count) in WORD_AND_PAIR_COUNTS.items():
        word_count = sum(headword_pos.count(POS.index(pos)) for pos in parts_of_speech)
        pair_count = sum(len(thesaurus.rnn(pos)) for pos in parts_of_speech)
        rows.append(
            [
                " and ".join(parts_of_speech),
                *(
                    f"{count:,}"
                    for count in (paper_word_count, word_count, paper_pair_count, pair_count)
                ),
            ]
        )
    print("## Reciprocal nearest neighbours\n")
    print_table(rows)


def print_tree(index: Path) -> None:
    print("## The tree for *duty*\n\n```", flush=True)
    arguments = ["tree", "duty", "--pos", "noun", "--index", str(index)]
    subprocess.run([sys.executable, "-c", "from thes.cli import main; main()", *arguments])
    print("```")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, nargs="*")
    parser.add_argument("--index", type=Path, default=Path("paper-index"))
    parser.add_argument("--wordnet", type=Path)
    parser.add_argument("--roget", type=Path)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    WordNet.open(args.wordnet), Roget.open(args.roget)  # fail before a long build, not after
    if args.corpus:
        thes.build(args.corpus, index=args.index, min_count=MIN_COUNT, jobs=args.jobs)
    thesaurus = thes.Thesaurus.open(args.index)
    for measure in CORPUS_MEASURES:
        if measure not in thesaurus.index.measures:
            print(f"Scoring {measure}", file=sys.stderr)
            thes.score(args.index, measure=measure, jobs=args.jobs)
    start_time = time.process_time()
    report = thes.evaluate(args.index, wordnet=args.wordnet, roget=args.roget)
    print(f"Evaluating took {time.process_time() - start_time:.0f} CPU seconds", file=sys.stderr)

    manifest = thesaurus.index.manifest
    print(f"{manifest.word_count:,} words, --min-count {manifest.min_count}\n")
    print_tables(report)
    print_entries(thesaurus)
    print_reciprocal_pairs(thesaurus)
    print_tree(args.index)


if __name__ == "__main__":
    try:
        main()
    except thes.ThesError as error:
        sys.exit(str(error))
