"""Progress bars and summaries for `thes build` and `thes score`, written to stderr."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from thes.cli.formatting import format_count, format_headword_counts
from thes.cli.options import format_command
from thes.cli.output import print_note
from thes.corpus.lemma_coverage import NO_LEMMAS
from thes.pipeline.progress import Progress
from thes.pipeline.summary import Summary
from thes.query.escaping import escape_nonprintable
from thes.query.thesaurus import Thesaurus
from thes.store.catalog import Skipped

_MAX_LISTED_SKIPS = 3
_MAX_REMOVED_LINES = 30
_LOG_INTERVAL_SECONDS = 15  # applies when stderr is not a terminal


class TerminalProgress(Progress):
    """Displays each stage as a tqdm progress bar."""

    def notice(self, message: str) -> None:
        tqdm.write(escape_nonprintable(message), file=sys.stderr)

    @contextmanager
    def stage(self, name: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
        with tqdm(
            desc=f"{name.capitalize():<9}",
            total=total,
            unit=unit if unit == "B" else f" {unit}",
            unit_scale=total >= 10_000,
            smoothing=0.05,
            dynamic_ncols=True,
            mininterval=0.1 if sys.stderr.isatty() else _LOG_INTERVAL_SECONDS,
            maxinterval=_LOG_INTERVAL_SECONDS,
            disable=not total,
        ) as bar:
            yield bar.update


@contextmanager
def report_interrupt(message: str) -> Iterator[None]:
    """Print `message` if the block raises KeyboardInterrupt, and re-raise the exception."""
    try:
        yield
    except KeyboardInterrupt:
        click.echo(f"\nInterrupted. {message}", err=True)
        raise


def report_build(summary: Summary, index_directory: Path) -> None:
    corpus_size = f"{format_count(summary.words, 'word')} in {format_count(summary.files, 'file')}"
    if summary.changed:
        if 0 < summary.parsed_words < summary.words:
            corpus_size += f" ({summary.parsed_words:,} newly parsed)"
        duration = _format_duration(summary.seconds)
        print_note(f"Built {index_directory} from {corpus_size} in {duration}.")
    else:
        print_note(f"{index_directory} is up to date: {corpus_size}.")
    if summary.duplicates:
        print_note(f"  {format_count(summary.duplicates, 'duplicate document')} excluded")
    _report_headwords(summary)
    _report_removed_files(summary.removed)
    _report_skipped_inputs(summary.skipped, index_directory)
    if summary.small:
        print_note(
            "This corpus is too small for reliable neighbours, except for its most frequent "
            "words. Use at least about a million words."
        )
    _suggest_command(index_directory)


def report_score(summary: Summary, index_directory: Path, measure: str | None) -> None:
    if summary.changed:
        print_note(f"Scored {index_directory} in {_format_duration(summary.seconds)}.")
    else:
        print_note(f"{index_directory} is up to date.")
    _report_headwords(summary)
    _suggest_command(index_directory, measure)


def _report_headwords(summary: Summary) -> None:
    print_note(f"  headwords  {format_headword_counts(summary.headwords)}")
    if summary.terms:
        print_note(f"  terms      {summary.terms:,} of the headwords")
    if summary.coverage is not None:
        print_note(f"  coverage   {summary.coverage:.0%} of content words are in a triple")
    print_note(f"  min-count  {summary.min_count}")
    print_note(f"  measures   {', '.join(summary.measures)}")


def _report_removed_files(names: tuple[str, ...]) -> None:
    if not names:
        return
    print_note(f"Removed the text of {format_count(len(names), 'file')} from the index:")
    for name in names[:_MAX_REMOVED_LINES]:
        print_note(f"  {name}")
    directories = Counter(name.rpartition("/")[0] or "." for name in names[_MAX_REMOVED_LINES:])
    for directory, file_count in directories.items():
        print_note(f"  and {format_count(file_count, 'file')} in {directory}/")


def _report_skipped_inputs(skipped: tuple[Skipped, ...], index_directory: Path) -> None:
    records_by_reason = defaultdict(list)
    for record in skipped:
        records_by_reason[record.reason].append(record)
    if unlemmatized := records_by_reason.pop(NO_LEMMAS, []):  # these files are still indexed
        print_note(f"No lemmas in {format_count(len(unlemmatized), 'file')}:")
        for name, _, detail in unlemmatized[:_MAX_LISTED_SKIPS]:
            print_note(f"  {name}: {detail}")
    if skip_count := len(skipped) - len(unlemmatized):
        command = format_command(index_directory, "info")
        print_note(f"Skipped {skip_count:,} (`{command}` lists all):")
    for reason, records in records_by_reason.items():
        print_note(f"  {reason}: {len(records):,}")
        for name, _, detail in records[:_MAX_LISTED_SKIPS]:
            relative_name = name.removeprefix(os.getcwd() + os.sep)
            print_note(f"    {relative_name}: {detail}" if detail else f"    {relative_name}")


def _suggest_command(index_directory: Path, measure: str | None = None) -> None:
    """Print an example query whose result is not empty."""
    thesaurus = Thesaurus.open(index_directory)
    measure_arguments = ["--measure", measure] if measure else []
    for word in [*thesaurus.complete("", "noun", 20), *thesaurus.complete("", None, 20)]:
        if word.word.isalpha() and thesaurus.neighbors(word.word, word.pos, 1, measure):
            arguments = ["neighbors", word.word, "--pos", word.pos, *measure_arguments]
            break
    else:
        arguments = ["triples", "--top", "20"]
    print_note(f"Try: {format_command(index_directory, *arguments)}")


def _format_duration(total_seconds: float) -> str:
    minutes, seconds = divmod(round(total_seconds), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{total_seconds:.1f} s"
