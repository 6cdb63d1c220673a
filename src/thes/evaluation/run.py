"""The entry point of an evaluation: load the references and systems, and run the tests."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from thes.errors import StoreError, UsageError
from thes.evaluation import comparisons
from thes.evaluation.errors import EvaluationError
from thes.evaluation.lsp import LspThesaurus
from thes.evaluation.metrics import Metric, Report
from thes.evaluation.ratings import read_ratings
from thes.evaluation.roget import Roget
from thes.evaluation.stored_measure import StoredMeasure
from thes.evaluation.synonym_metrics import RECALL_DEPTH, SPLITS
from thes.evaluation.systems import EvaluatedSystem, Headwords, SystemSet
from thes.evaluation.term_list import evaluate_terms
from thes.evaluation.vectors import WordVectors
from thes.evaluation.wordnet import WordNet
from thes.languages import UNDETERMINED
from thes.pipeline.progress import Progress
from thes.pos import HEADWORD_POS, resolve_pos
from thes.query.snapshot import IndexSnapshot
from thes.scoring.measures import MEASURES, resolve_measure
from thes.store.index import DEFAULT_INDEX, Index

type StrPath = str | os.PathLike[str]
TESTS = ("agreement", "synonyms", "ratings")
# The order of the paper's Table 1, so that the differences in Table 2 have the paper's signs.
_PAPER_MEASURE_ORDER = ("lin", "hindle-r", "cosine", "hindle")


def evaluate(
    index: StrPath = DEFAULT_INDEX,
    *,
    measures: str | Iterable[str] = (),
    pairs: StrPath | Iterable[StrPath] = (),
    vectors: StrPath | Iterable[StrPath] = (),
    lsp: StrPath | Iterable[StrPath] = (),
    terms: StrPath | None = None,
    wordnet: StrPath | None = None,
    roget: StrPath | None = None,
    tests: str | Iterable[str] = (),
    pos: str | None = None,
    half: str | None = None,
    top: int = 200,
    progress: Progress | None = None,
) -> Report:
    """Evaluate the measures of an index, and any external thesauri, on their shared words.

    Args:
        index: The index directory.
        measures: The measures to evaluate; by default all that the index stores.
        pairs: Files of rated word pairs, such as SimLex-999.
        vectors: Files of word vectors in word2vec format, to evaluate as well.
        lsp: Lin's .lsp files or directories of them, to evaluate as well.
        terms: A list of terms, to score the term ranking against. With no other input file and no
            `tests`, this is the only test.
        wordnet: WordNet's directory or zip file; by default NLTK's or the system's copy.
        roget: Project Gutenberg's Roget; by default $THES_ROGET or the cached copy.
        tests: Any of "agreement", "synonyms" and "ratings"; by default all that have their data.
        pos: The only part of speech to evaluate.
        half: "dev" or "test", to restrict the WordNet and Roget tests to that split of the words.
        top: The number of neighbours in the entries that the agreement test compares.
        progress: Receives progress updates.

    Returns:
        The metrics, with notes on the tests that were skipped.

    Raises:
        UsageError: An argument is invalid.
        StoreError: The index cannot be opened, or lacks one of `measures`.
        EvaluationError: An input file is invalid, or a required reference is missing.
    """
    requested_tests, rating_paths = _as_list(tests), _as_paths(pairs)
    _validate_options(requested_tests, half, top, rating_paths)
    parts_of_speech = HEADWORD_POS if pos is None else [resolve_pos(pos)]
    open_index = Index.open(Path(index).expanduser())
    metrics: list[Metric] = []
    if terms is not None:
        metrics += evaluate_terms(IndexSnapshot(open_index), Path(terms).expanduser(), pos)
        if not any((requested_tests, rating_paths, vectors, lsp, wordnet, roget, measures)):
            return Report(metrics, [])
    measure_names = _select_measures(open_index, _as_list(measures))
    selected_tests = requested_tests or TESTS
    rating_sets = [read_ratings(path) for path in rating_paths if "ratings" in selected_tests]

    notes: list[str] = []
    runs_agreement = "agreement" in selected_tests and "noun" in parts_of_speech
    wordnet_data = roget_data = None
    if runs_agreement or "synonyms" in selected_tests:
        wordnet_data = _load_reference(WordNet.open, wordnet, open_index.manifest.lang, notes)
    if runs_agreement:
        roget_data = _load_reference(Roget.open, roget, open_index.manifest.lang, notes)
    test_data = {
        "agreement": wordnet_data or roget_data,
        "synonyms": wordnet_data,
        "ratings": rating_sets,
    }
    if not (all if requested_tests else any)(test_data[test] for test in selected_tests):
        raise EvaluationError(" ".join(notes) or "The agreement test is for nouns only.")

    headword_ids = [open_index.get_neighbor_table(name).headwords for name in measure_names]
    headwords = Headwords(open_index.vocabulary, np.unique(np.concatenate(headword_ids)))
    stored_systems = [StoredMeasure(name, open_index, headwords) for name in measure_names]
    external_systems = _load_external_systems(
        _as_paths(vectors), _as_paths(lsp), measure_names, headwords
    )
    system_set = SystemSet(
        headwords, [*stored_systems, *external_systems], parts_of_speech, progress or Progress()
    )
    if runs_agreement and test_data["agreement"]:
        agreement = comparisons.evaluate_agreement(system_set, wordnet_data, roget_data, top, half)
        metrics += agreement
        if not agreement:
            notes.append("Fewer than two nouns are in every thesaurus, so no entries are compared.")
    if "synonyms" in selected_tests and wordnet_data:
        metrics += comparisons.evaluate_synonyms(system_set, wordnet_data, half)
        if open_index.manifest.top < RECALL_DEPTH:
            notes.append(
                f"Recall at {RECALL_DEPTH} is understated: the index stores only "
                f"{open_index.manifest.top} neighbours per word."
            )
    for name, ratings in zip(_make_unique_names(rating_paths), rating_sets, strict=False):
        metrics += comparisons.evaluate_ratings(system_set, name, ratings)
    for system in external_systems:
        metrics += comparisons.evaluate_coverage(system_set, system)
    if not system_set.shared_ids_by_pos:
        notes.append(f"No {pos or 'word'} is a headword of every thesaurus.")
    return Report(metrics, notes)


def _validate_options(
    tests: Sequence[str], half: str | None, top: int, rating_paths: Sequence[Path]
) -> None:
    if unknown_tests := set(tests) - set(TESTS):
        raise UsageError(f"Unknown test {min(unknown_tests)!r}. Use {', '.join(TESTS)}.")
    if "ratings" in tests and not rating_paths:
        raise UsageError("The ratings test requires a file of rated pairs. Pass one to --pairs.")
    if half not in (None, *SPLITS):
        raise UsageError(f"Unknown half {half!r}. Use {' or '.join(SPLITS)}.")
    if top < 1:
        raise UsageError(f"top must be at least 1, got {top}.")


def _select_measures(index: Index, requested: Sequence[str]) -> list[str]:
    names = [resolve_measure(name).name for name in requested]
    for name in names:
        if name not in index.measures:
            raise StoreError(f"The index has no {name} scores. Run `thes score --measure {name}`.")
    stored_names = [name for name in (*_PAPER_MEASURE_ORDER, *MEASURES) if name in index.measures]
    return list(dict.fromkeys(names or stored_names))


def _load_reference[Reference](
    load: Callable[[StrPath | None], Reference], path: StrPath | None, lang: str, notes: list[str]
) -> Reference | None:
    """Load `path`. If it is None and no default applies, append the reason to `notes`."""
    if path is not None:
        return load(path)
    note = "WordNet and Roget are English, and this index's language is "
    if lang == UNDETERMINED:
        note += "undetermined. Build it with --lang, or pass a file of rated pairs to --pairs."
    elif lang != "en":
        note += f"{lang}. Pass a file of rated pairs in that language to --pairs."
    else:
        try:
            return load(None)
        except EvaluationError as error:
            note = str(error)
    if note not in notes:
        notes.append(note)
    return None


def _load_external_systems(
    vector_paths: list[Path], lsp_paths: list[Path], reserved_names: list[str], headwords: Headwords
) -> list[EvaluatedSystem]:
    paths = vector_paths + lsp_paths
    systems: list[EvaluatedSystem] = []
    for index, name in enumerate(_make_unique_names(paths, reserved_names)):
        system_class = WordVectors if index < len(vector_paths) else LspThesaurus
        systems.append(system_class(name, paths[index], headwords))
        if not systems[-1].has_word.any():
            raise EvaluationError(
                f"{paths[index]} has none of the index's headwords. Check its language."
            )
    return systems


def _make_unique_names(paths: Sequence[Path], reserved_names: Sequence[str] = ()) -> list[str]:
    """Return each file's name, or its absolute path if the name is ambiguous."""
    names = [*reserved_names, *(path.name for path in paths)]
    return [
        path.name if path.name and names.count(path.name) == 1 else str(path.absolute())
        for path in paths
    ]


def _as_paths(value: StrPath | Iterable[StrPath]) -> list[Path]:
    paths = [value] if isinstance(value, str | os.PathLike) else value
    return list(dict.fromkeys(Path(path).expanduser() for path in paths))


def _as_list(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)
