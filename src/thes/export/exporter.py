"""The `export_thesaurus` function: option defaults, decisions and the report."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Literal

from thes.errors import UsageError
from thes.export.filters import Filters
from thes.export.formats import FORMATS, resolve_format
from thes.export.output import count_output, write_to_path, write_to_stream
from thes.export.overwrite import validate_output_path
from thes.export.search.decisions import require_decisions_file
from thes.export.selection import Selection
from thes.pos import resolve_pos
from thes.query.neighbors import select_measure
from thes.query.snapshot import IndexSnapshot
from thes.query.thesaurus import Thesaurus
from thes.review.confidence import CONFIDENCE_THRESHOLD
from thes.review.decisions import ACCEPT, PAIR, Decision, Decisions, resolve_decisions
from thes.scoring.measures import get_synonym_measure
from thes.store.index import DEFAULT_INDEX

type StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class ExportReport:
    """A summary of one export.

    Attributes:
        format: The canonical name of the format.
        measure: The similarity measure.
        files: The paths written; empty for a stream.
        words: The number of words with an entry, a vector or a row of counts.
        pairs: The number of pairs: unordered for a search engine, otherwise directed.
        accepted: The number of accepted pairs in the decisions file.
        refused: The number of rejected or opposite pairs, excluding `unmatched` ones.
        left_out: The terms that the format cannot encode.
        unmatched: The decisions with a word that is not in the index.
        removed: The decisions deleted from the file since the previous export.
    """

    format: str
    measure: str
    files: tuple[Path, ...]
    words: int
    pairs: int
    accepted: int
    refused: int
    left_out: tuple[str, ...]
    unmatched: tuple[Decision, ...]
    removed: tuple[Decision, ...]


def export_thesaurus(
    format: str,
    output: StrPath | BinaryIO | None,
    index: StrPath | Thesaurus = DEFAULT_INDEX,
    *,
    measure: str | None = None,
    pos: str | None = None,
    top: int | Literal["all"] | None = None,
    min_score: float | None = None,
    min_frequency: int = 0,
    max_frequency: int | None = None,
    reciprocal: bool = False,
    min_confidence: float | None = None,
    opposites: bool | None = None,
    accepted_only: bool = False,
    decisions: StrPath | Decisions | None = None,
    **options: Any,
) -> ExportReport:
    """Export a thesaurus. An argument of None selects the format's default.

    Args:
        format: The name of the export format, such as "solr".
        output: A path, which is written atomically, an open binary file, or None to only count.
        index: An index directory or an open `Thesaurus`.
        measure: The similarity measure.
        pos: Export only this part of speech.
        top: The maximum number of neighbours per word, or of terms in a glossary, or "all".
        min_score: The minimum score of a pair.
        min_frequency: The minimum frequency of both words of a pair.
        max_frequency: The maximum frequency of both words of a pair.
        reciprocal: Export only reciprocal nearest neighbours.
        min_confidence: The minimum probability that a pair is synonymous.
        opposites: Whether to include likely opposites.
        accepted_only: Export only the pairs, or for a glossary the terms, accepted in review.
        decisions: The decisions file, or its path.
        **options: Format-specific options: `weighted` and `stopwords` (solr), `search_config`
            (postgres), `base` (skos), `locale` (mythes), `sentences` (html) or `dimensions`
            (word2vec).

    Returns:
        The files written, with counts of the exported words and pairs.

    Raises:
        UsageError: An argument is invalid, or `output` exists and is not an earlier export.
        DecisionsError: The decisions file is invalid, or is required and missing.
        ExportError: `output` cannot be written.
    """
    format = resolve_format(format)
    export_format = FORMATS[format]
    options = {name: value for name, value in options.items() if value is not None}
    for name in options.keys() - export_format.option_names:
        raise UsageError(f"The {format} format has no option --{name.replace('_', '-')}.")
    if min_confidence is None:
        min_confidence = CONFIDENCE_THRESHOLD if export_format.is_search_engine else 0.0
    filters = Filters(
        pos=pos and resolve_pos(pos),
        top=None if top == "all" else export_format.default_top if top is None else top,
        min_score=min_score,
        min_frequency=min_frequency,
        max_frequency=max_frequency,
        reciprocal=reciprocal,
        min_confidence=min_confidence,
        include_opposites=not export_format.is_synonym_list if opposites is None else opposites,
        accepted_only=accepted_only,
    )
    open_index = (index if isinstance(index, Thesaurus) else Thesaurus.open(index)).index
    synonym_measure = get_synonym_measure(open_index.measures)
    default_measure = synonym_measure if export_format.is_synonym_list else None
    selected_measure = select_measure(measure or default_measure, filters.pos)
    # Raises an error that names the command to run if the index lacks the measure.
    IndexSnapshot(open_index).get_neighbor_table(selected_measure)

    decision_store = (
        decisions
        if isinstance(decisions, Decisions)
        else Decisions.of(open_index.folder, decisions)
    )
    all_entries = decision_store.read_entries(None)
    entries = [entry for entry in all_entries if entry.kind == PAIR]
    if accepted_only or isinstance(decisions, str | os.PathLike):
        require_decisions_file(decision_store)
    resolved_entries = resolve_decisions(entries, open_index).values()
    selection = Selection(
        open_index,
        selected_measure.name,
        filters,
        resolved_entries,
        export_format,
        [entry for entry in all_entries if entry.kind != PAIR],
    )

    if output is None:
        count_output(selection, options)
        return _make_report(format, selection, [], entries, [])
    if isinstance(output, str | os.PathLike):
        output_path = Path(output).expanduser()
        validate_output_path(output_path, open_index.folder, decision_store.path)
        paths = write_to_path(selection, options, output_path)
    elif export_format.output_type == "directory":
        raise UsageError(f"The {format} format writes several files. Pass a directory to -o.")
    else:
        paths = []
        write_to_stream(selection, options, output)

    removed_entries = decision_store.find_removed_entries(all_entries)
    decision_store.record_entries(all_entries)
    return _make_report(format, selection, paths, entries, removed_entries)


def _make_report(
    format_name: str,
    selection: Selection,
    paths: list[Path],
    entries: list[Decision],
    removed_entries: list[Decision],
) -> ExportReport:
    words, is_word_level = selection.words, selection.export_format.is_word_level
    is_known = words.matcher.is_known
    # One row of the decisions file can match several pairs, so the totals count rows.
    latest_entries = {entry.key: entry for entry in entries}.values()
    unmatched_entries = [
        entry for entry in latest_entries if not (is_known(entry.word) and is_known(entry.neighbor))
    ]
    accepted_count = sum(entry.decision == ACCEPT for entry in latest_entries)
    unmatched_refused_count = sum(entry.decision != ACCEPT for entry in unmatched_entries)
    word_count = selection.word_count if is_word_level else int((selection.link_counts > 0).sum())
    pair_count = 0 if is_word_level else int(selection.link_counts.sum())
    excluded_terms = {words.lemmas[index] for index in selection.excluded_indices}
    if selection.rule_summary is not None:
        word_count, pair_count, excluded_terms = selection.rule_summary
    return ExportReport(
        format=format_name,
        measure=selection.measure,
        files=tuple(paths),
        words=word_count,
        pairs=pair_count,
        accepted=accepted_count,
        refused=len(latest_entries) - accepted_count - unmatched_refused_count,
        left_out=tuple(sorted(excluded_terms)),
        unmatched=tuple(unmatched_entries),
        removed=tuple(removed_entries),
    )
