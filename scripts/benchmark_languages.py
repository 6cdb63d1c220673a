"""Report the quality figures of a French, Spanish or German index.

python scripts/benchmark_languages.py INDEX... [--measure hybrid] [--verbose]
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from thes import Thesaurus
from thes.errors import ThesError
from thes.languages import get_language_pack
from thes.languages.frequencies import load_general_frequencies
from thes.pos import VERB

OPPOSITES_DIRECTORY = Path(__file__).parent.parent / "data" / "opposites"


def is_marked(thesaurus: Thesaurus, pair: dict[str, str], measure: str | None) -> bool:
    """A pair with a word that is not a headword counts as unmarked."""
    try:
        rows = thesaurus.similarity(pair["word"], pair["opposite"], pair["pos"], measure)
    except ThesError:
        return False
    return any(row.opposite for row in rows)


def list_verb_headwords(thesaurus: Thesaurus) -> list[str]:
    vocabulary = thesaurus.index.vocabulary
    headword_count = vocabulary.count_frequent_words(thesaurus.index.manifest.min_count)
    verb_ids = np.flatnonzero(vocabulary.pos[:headword_count] == VERB)
    return [vocabulary.lemmas[word_id] for word_id in verb_ids.tolist()]


def report_share(name: str, total: int, failures: list[str], verbose: bool) -> None:
    count = total - len(failures)
    print(f"  {name}: {count / total:.1%} ({count:,} of {total:,})")
    if verbose:
        print("    not:", " ".join(failures))


def report_index(path: Path, measure: str | None, verbose: bool) -> None:
    thesaurus = Thesaurus.open(path)
    lang = thesaurus.index.manifest.lang
    print(f"{path} ({lang})")
    print(f"  content words in a triple: {thesaurus.index.counts.coverage:.1%}")
    with (OPPOSITES_DIRECTORY / f"{lang}.tsv").open(newline="") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    unmarked = [
        f"{pair['word']}/{pair['opposite']}"
        for pair in pairs
        if not is_marked(thesaurus, pair, measure)
    ]
    report_share("opposites marked", len(pairs), unmarked, verbose)

    # The ending alone would accept an infinitive that the lemmatizer has invented.
    verbs, frequencies = list_verb_headwords(thesaurus), load_general_frequencies(lang)
    suffixes = get_language_pack(lang).lemma_rules.infinitive_suffixes
    failures = [verb for verb in verbs if not verb.endswith(suffixes)]
    report_share("verb headwords with an infinitive's ending", len(verbs), failures, verbose)
    failures = [verb for verb in verbs if verb in failures or verb.casefold() not in frequencies]
    report_share("those also in wordfreq's list", len(verbs), failures, verbose)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", nargs="+", type=Path, metavar="INDEX")
    parser.add_argument("--measure")
    parser.add_argument("--verbose", action="store_true", help="list the failures")
    arguments = parser.parse_args()
    for path in arguments.indexes:
        report_index(path, arguments.measure, arguments.verbose)


if __name__ == "__main__":
    main()
