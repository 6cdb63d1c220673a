"""Parse the segments that no shard stores yet."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets
from thes.corpus.serialization import deserialize_parse
from thes.errors import CorpusError, ModelError
from thes.extraction.labels import LABEL_SCHEMES, Role, get_roles
from thes.parse import Parse
from thes.pipeline.context import BuildContext
from thes.pipeline.segments import SegmentTable, ShardLookup
from thes.pipeline.staging import StagingFile, read_staged_segments
from thes.pipeline.workers import select_workers
from thes.store.options import BuildOptions
from thes.store.shards import Shard, write_shard
from thes.syntax.elision import join_elisions
from thes.syntax.language_check import check_language
from thes.syntax.marks import parse_without_marks
from thes.syntax.models import Model, locate_model
from thes.syntax.parser import load_parser, prepare_parser

_MIN_SHARD_WORDS, _MAX_SHARD_WORDS = 40_000, 160_000
_MAX_UNKNOWN_LABEL_SHARE = 0.25
_LANGUAGE_SAMPLE_SIZE = 200
# After this many words, freeing the parsers' caches is worth restarting the workers.
_WORKER_RESTART_WORDS = 20_000_000
# Workers import these while a small update is parsed in-process.
_PRELOADED_MODULES = (
    "thes.pipeline.stages.counting",
    "thes.pipeline.stages.terms",
    "thes.scoring.search",
    "wordfreq",
)


class ParseTask(NamedTuple):
    """The segments of one staging file that must be parsed."""

    staging_path: Path
    is_parsed: bool
    segment_indices: np.ndarray
    word_count: int


class UnknownSchemeError(CorpusError):
    """Pre-parsed text has an unknown label scheme. `args` are the segment key and the labels."""


class SegmentParser:
    """Updates the shards of an index. `shards` has those that are valid for the model."""

    def __init__(self, context: BuildContext, options: BuildOptions) -> None:
        self._context, self._options = context, options
        self.shards = ShardLookup(context.writer.load_valid_shards())
        if any(self.shards.parser_fingerprints):
            self.shards.exclude_other_parsers(self.model.fingerprint)

    @cached_property
    def model(self) -> Model:
        """Located on first use, because a pre-parsed corpus needs no model."""
        return locate_model(self._options.lang, self._options.model, self._context.progress.notice)

    def parse_segments(self, segments: SegmentTable, staging_files: list[StagingFile]) -> int:
        """Make `shards` store exactly `segments`. Return the number of words parsed."""
        workers, records = self._context.workers, segments.records
        model = self.model if segments.has_plain_text else None
        is_missing = ~self.shards.contains_keys(segments.keys)
        plain_word_count = int(records["word_count"][is_missing & ~records["is_parsed"]].sum())
        if model and is_missing.any():
            workers.require_model(model)
            if self._options.model is None and plain_word_count:
                self._check_language(staging_files, min(plain_word_count / segments.word_count, 1))
        if is_missing.any() and select_workers(plain_word_count, workers) is not workers:
            select_workers(segments.word_count, workers).preload_modules(*_PRELOADED_MODULES)
        tasks = list(_plan_tasks(staging_files, segments.keys[is_missing]))
        try:
            self.shards.add_shards(map(Shard, _run_tasks(self._context, tasks, model)))
        except UnknownSchemeError as error:
            key, labels = error.args
            raise CorpusError(
                f"{segments.find_source_name(key)} has {_describe_unknown_labels(labels)} "
                "Convert it to one of those, or pass its plain text."
            ) from None
        for staging_file in staging_files:
            staging_file.path.unlink()
        self.shards = self.shards.prune_segments(segments.keys)
        parsed_word_count = sum(task.word_count for task in tasks)
        if parsed_word_count > _WORKER_RESTART_WORDS:
            workers.release()
        return parsed_word_count

    def _check_language(self, staging_files: list[StagingFile], corpus_share: float) -> None:
        sample = [text for file in staging_files if not file.is_parsed for text in file.sample]
        notice = check_language(
            sample[:: len(sample) // _LANGUAGE_SAMPLE_SIZE + 1],
            self.model,
            corpus_share=corpus_share,
            has_lang_option=bool(self._options.lang),
        )
        if notice:
            self._context.progress.notice(notice)


def _plan_tasks(staging_files: list[StagingFile], missing_keys: np.ndarray) -> Iterator[ParseTask]:
    """Select the first staged copy of each of `missing_keys`."""
    keys = np.concatenate([np.empty(0, np.uint64), *(file.keys for file in staging_files)])
    distinct_keys, first_indices = np.unique(keys, return_index=True)
    is_selected = np.zeros(len(keys), bool)
    is_selected[first_indices[np.isin(distinct_keys, missing_keys)]] = True
    offsets = compute_offsets([len(file.keys) for file in staging_files])
    for file, start in zip(staging_files, offsets, strict=False):
        indices = np.flatnonzero(is_selected[start : start + len(file.keys)])
        if len(indices):
            word_count = int(file.word_counts[indices].sum())
            yield ParseTask(file.path, file.is_parsed, indices, word_count)


def _plan_shards(tasks: list[ParseTask], worker_count: int) -> Iterator[list[ParseTask]]:
    """Group `tasks` into shards that shrink toward the end, so that the workers finish together."""
    remaining_word_count = sum(task.word_count for task in tasks)
    shard, shard_word_count = [], 0
    for task in tasks:
        shard.append(task)
        shard_word_count += task.word_count
        remaining_word_count -= task.word_count
        target_size = min(remaining_word_count // worker_count, _MAX_SHARD_WORDS)
        if shard_word_count >= max(target_size, _MIN_SHARD_WORDS) or task is tasks[-1]:
            yield shard
            shard, shard_word_count = [], 0


def _run_tasks(context: BuildContext, tasks: list[ParseTask], model: Model | None) -> list[Path]:
    """Write the shards for `tasks`, and return their paths."""
    word_count = sum(task.word_count for task in tasks)
    if not word_count:
        return []
    workers = select_workers(word_count, context.workers)
    plain_tasks = [task for task in tasks if not task.is_parsed]
    parsed_tasks = [task for task in tasks if task.is_parsed]
    if model and plain_tasks:
        list(workers.map(prepare_parser, [(model,)]))
    calls = [
        (batch, group_model, context.writer.shard_directory)
        for group, group_model in ((plain_tasks, model), (parsed_tasks, None))
        for batch in _plan_shards(group, workers.count)
    ]
    shard_paths, has_notified = [], False
    with context.progress.stage("Parsing", word_count, "words") as advance:
        results = workers.map(parse_shard, calls)
        for (batch, _, _), (shard_path, notice) in zip(calls, results, strict=True):
            if notice and not has_notified:
                context.progress.notice(notice)
                has_notified = True
            shard_paths.append(shard_path)
            advance(sum(task.word_count for task in batch))
    return shard_paths


def parse_shard(
    tasks: list[ParseTask], model: Model | None, shard_directory: Path
) -> tuple[Path, str | None]:
    """Return the new shard's path and the parser's notice. Pre-parsed text has no `model`."""
    segments = [
        segment
        for task in tasks
        for segment in read_staged_segments(task.staging_path, task.segment_indices)
    ]
    passages = [passage for segment in segments for passage in segment.passages]
    keys = np.array([segment.key for segment in segments], np.uint64)
    passage_counts = np.array([len(segment.passages) for segment in segments])
    if model is None:
        parse, notice = deserialize_parse(passages), None
        _validate_labels(parse, keys, passage_counts)
    else:
        parser = load_parser(model)
        unknown_labels = _find_unknown_labels([*parser.labels])
        if len(unknown_labels) > _MAX_UNKNOWN_LABEL_SHARE * len(parser.labels):
            description = _describe_unknown_labels(unknown_labels)
            raise ModelError(f"{model.name} has {description} Choose another --model.")
        passages = join_elisions(passages, model.lang)
        parse, notice = parse_without_marks(parser.parse, passages), parser.notice
    positions = np.array([value for segment in segments for value in segment.source_positions])
    fingerprint = model.fingerprint if model else ""
    return write_shard(shard_directory, fingerprint, keys, passage_counts, positions, parse), notice


def _validate_labels(parse: Parse, keys: np.ndarray, passage_counts: np.ndarray) -> None:
    """Raise UnknownSchemeError for the first segment with too many unknown labels."""
    is_unknown = (get_roles(parse.label_names) == Role.UNKNOWN)[parse.labels] & (parse.heads != 0)
    token_starts = parse.passage_starts[compute_offsets(passage_counts)]
    shares = np.diff(compute_offsets(is_unknown)[token_starts]) / np.diff(token_starts)
    for index in np.flatnonzero(shares > _MAX_UNKNOWN_LABEL_SHARE):
        label_ids = np.unique(parse.labels[token_starts[index] : token_starts[index + 1]])
        labels = [parse.label_names[label_id] for label_id in label_ids]
        raise UnknownSchemeError(int(keys[index]), _find_unknown_labels(labels))


def _find_unknown_labels(labels: list[str]) -> list[str]:
    return [label for label, role in zip(labels, get_roles(labels), strict=True) if not role]


def _describe_unknown_labels(labels: list[str]) -> str:
    return (
        f"dependency labels of an unknown scheme ({', '.join(labels[:6])}). "
        f"The supported schemes are {', '.join(LABEL_SCHEMES)}."
    )
