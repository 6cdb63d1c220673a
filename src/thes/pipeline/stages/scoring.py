"""Weight the counts, search for neighbours, run the pair model and write a table per measure."""

import operator
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from thes.arrays import split_rows
from thes.pipeline.context import BuildContext
from thes.pipeline.stage import BuildState, Stage
from thes.pos import HEADWORD_POS
from thes.scoring import ranking, tasks
from thes.scoring.measures import DEFAULT_MEASURES, MEASURES, SCORING_VERSION, Measure, Weighting
from thes.scoring.pair_model import CORPUS_MODEL, PairModel, hash_model_files
from thes.scoring.triangle import SearchPart
from thes.scoring.weights import split_word_batches
from thes.store.index import Index, get_neighbors_component
from thes.store.manifest import ComponentName
from thes.store.neighbors import write_neighbors
from thes.store.pairs import write_pairs

# Bounds the memory of a worker. No result depends on it.
_NEIGHBOR_BATCH_SIZE = 400_000
# Each part of a search holds its own copy of the weights, and adds to the cost of the merge.
_MAX_SEARCH_PARTS = 8

type _Call = tuple[Any, ...]  # a function of `tasks`, then its arguments


class _Search(NamedTuple):
    """The search of one part of speech, whose result is written to `path`."""

    calls: list[_Call]  # one per SearchPart, each with its output path last
    path: Path
    reported_word_count: int


class _TableInput(NamedTuple):
    paths: Sequence[Path]
    array_name: str
    model_path: Path | None = None  # of the arrays to store with the table


def score_measures(
    index: Index, measure_names: Sequence[str], context: BuildContext, pairs_path: Path | None
) -> dict[str, Path]:
    """Write the neighbour table of each of `measure_names`. Return the files by component.

    Every table takes its marks on opposites from the pairs component at `pairs_path`. If that is
    None, it is written first, with the tables of all measures that use the pair model.
    """
    measures = [MEASURES[name] for name in measure_names if not MEASURES[name].is_adjusted]
    searched_measures = measures if pairs_path else [MEASURES["synonym"], *measures]
    word_count = sum(len(tasks.get_headword_ids(index, item.pos)) for item in searched_measures)
    directory = context.writer.scratch_directory / f"scoring-{os.urandom(4).hex()}"
    paths: dict[str, Path] = {}
    with context.progress.stage("Scoring", word_count, "words") as advance:
        scorer = _Scorer(index, context, directory, searched_measures, advance)
        searches, table_inputs = scorer.plan_measures(measures)
        if pairs_path is None:
            pairs_path = context.writer.make_component_path(ComponentName.PAIRS)
            table_inputs = scorer.run_pair_models(pairs_path, searches) | table_inputs
            paths[ComponentName.PAIRS] = pairs_path
        else:
            scorer.run_searches(searches)
        paths |= scorer.write_tables(table_inputs, pairs_path)
    shutil.rmtree(directory, ignore_errors=True)
    return paths


class _Scorer:
    """Distributes the scoring tasks, which exchange their data through files in `directory`."""

    def __init__(
        self,
        index: Index,
        context: BuildContext,
        directory: Path,
        measures: Sequence[Measure],
        advance: Callable[[int], object],
    ) -> None:
        self._index, self._context, self._advance = index, context, advance
        self._paths = (directory / f"{file_index}.pack" for file_index in count())
        self._row_count = tasks.count_table_rows(index)
        self._top = max(min(index.manifest.top, self._row_count), 1)
        directory.mkdir(parents=True)
        names = [measure.name for measure in measures]
        batches = split_word_batches(index, tasks.get_headword_ids(index))
        calls = [
            (tasks.write_weights, index, names, word_ids, next(self._paths)) for word_ids in batches
        ]
        self._weight_paths = list(self._map_calls(calls))
        word_counts = {pos: len(tasks.get_headword_ids(index, [pos])) for pos in HEADWORD_POS}
        # The longest searches start first.
        self._word_counts = {
            pos: word_counts[pos]
            for pos in sorted(HEADWORD_POS, key=word_counts.__getitem__, reverse=True)
            if word_counts[pos]
        }

    def plan_measures(
        self, measures: Sequence[Measure]
    ) -> tuple[list[_Search], dict[str, _TableInput]]:
        """Return the searches of `measures`, longest first, and the input of each one's table."""
        searches = {
            (measure.name, pos): self._plan_search(
                tasks.write_search, pos, measure.name, self._weight_paths, self._top
            )._replace(reported_word_count=word_count)
            for pos, word_count in self._word_counts.items()
            for measure in measures
            if pos in measure.pos
        }
        table_inputs = {}
        for measure in measures:
            paths = [search.path for (name, _), search in searches.items() if name == measure.name]
            model_path = None
            if measure.weighting is Weighting.COOCCURRENCE:  # for verb sketches
                call = tasks.write_argument_counts, self._index, next(self._paths)
                (model_path,) = self._map_calls([call])
            table_inputs[measure.name] = _TableInput(paths, "neighbors", model_path)
        return list(searches.values()), table_inputs

    def run_pair_models(
        self, pairs_path: Path, other_searches: Sequence[_Search]
    ) -> dict[str, _TableInput]:
        """Write the pairs component. Return the table input of each measure with a pair model.

        `other_searches`, longest first, occupy the workers during the steps that are one task.
        """
        index, models = self._index, {"synonym": PairModel.load(CORPUS_MODEL)}
        shared = {"evidence": next(self._paths), "neighborhood": next(self._paths)}
        encoder_searches = {}
        if ComponentName.VECTORS in index.manifest.components:
            models["hybrid"] = PairModel.load(index.vectors.profile_name)
            shared["vectors"] = next(self._paths)
            encoder_searches = {
                pos: self._plan_search(tasks.write_encoder_search, pos) for pos in self._word_counts
            }
        self.run_searches(
            [*encoder_searches.values(), *other_searches[2::2]],
            (tasks.write_evidence, index, self._weight_paths, shared["evidence"]),
        )

        encoder_paths = {pos: search.path for pos, search in encoder_searches.items()}
        searches = {
            pos: self._plan_search(
                tasks.write_candidate_search,
                *(pos, self._weight_paths, shared["evidence"], encoder_paths.get(pos), self._top),
            )
            for pos in self._word_counts
        }
        self.run_searches([*other_searches[:1], *searches.values()])
        self.run_searches(
            other_searches[1::2],
            (
                tasks.write_word_statistics,
                *(index, [search.path for search in searches.values()], [*encoder_paths.values()]),
                *(shared["evidence"], shared["neighborhood"], shared.get("vectors")),
            ),
        )

        batches = [
            (shared | {"search": searches[pos].path}, rows)
            for pos, word_count in self._word_counts.items()
            for rows in split_rows(word_count, ranking.QUERY_BATCH_SIZE)
        ]
        calls = [
            (tasks.write_ranking, models, self._top, *batch, next(self._paths)) for batch in batches
        ]
        ranking_paths = []
        for path, (_, rows) in zip(self._map_calls(calls), batches, strict=True):
            ranking_paths.append(path)
            self._advance(len(rows))
        write_pairs(
            pairs_path,
            ranking.merge_pair_records(
                [tasks.load_arrays(path)["pairs"] for path in ranking_paths]
            ),
            {name: asdict(model) for name, model in models.items()},
            tasks.load_arrays(shared["vectors"]) if "vectors" in shared else {},
        )
        model_paths = {"synonym": shared["neighborhood"]}
        return {name: _TableInput(ranking_paths, name, model_paths.get(name)) for name in models}

    def run_searches(self, searches: Sequence[_Search], *other_calls: _Call) -> None:
        """Run `other_calls` and all parts of `searches` concurrently, then merge the parts."""
        calls = [*other_calls, *(call for search in searches for call in search.calls)]
        word_counts = {search.calls[-1][-1]: search.reported_word_count for search in searches}
        for path in self._map_calls(calls):
            self._advance(word_counts.get(path, 0))
        merge_calls = [
            (tasks.merge_search_parts, [call[-1] for call in search.calls], search.path)
            for search in searches
            if len(search.calls) > 1
        ]
        list(self._map_calls(merge_calls))

    def write_tables(self, inputs: Mapping[str, _TableInput], pairs_path: Path) -> dict[str, Path]:
        """Write each measure's table. Workers write the next one's parts while one is merged."""
        batches = split_rows(self._row_count, max(_NEIGHBOR_BATCH_SIZE // self._top, 1))
        part_paths = {name: list(islice(self._paths, len(batches))) for name in inputs}
        results = self._map_calls(
            [
                (
                    tasks.write_table_part,
                    array_name,
                    input_paths,
                    pairs_path,
                    word_ids,
                    self._top,
                    path,
                )
                for name, (all_paths, array_name, _) in inputs.items()
                for word_ids, input_paths, path in zip(
                    batches, _find_input_paths(all_paths, batches), part_paths[name], strict=True
                )
            ]
        )
        return {
            get_neighbors_component(name): write_neighbors(
                self._context.writer.make_component_path(get_neighbors_component(name)),
                part_paths[name],
                tasks.get_headword_ids(self._index, MEASURES[name].pos),
                np.concatenate(list(islice(results, len(batches)))),
                tasks.load_arrays(model_path) if model_path else {},
            )
            for name, (_, _, model_path) in inputs.items()
        }

    def _map_calls(self, calls: Sequence[_Call]) -> Iterator[Any]:
        return self._context.workers.map(operator.call, calls)

    def _plan_search(self, function: Callable[..., Path], pos: str, *arguments: object) -> _Search:
        """Split a search by its share of all pairs, given that two measures share the workers."""
        share = self._word_counts[pos] ** 2 / sum(size**2 for size in self._word_counts.values())
        part_count = min(max(round(share * self._context.workers.count / 2), 1), _MAX_SEARCH_PARTS)
        calls: list[_Call] = [
            (function, self._index, pos, *arguments, SearchPart(i, part_count), next(self._paths))
            for i in range(part_count)
        ]
        return _Search(calls, calls[0][-1] if part_count == 1 else next(self._paths), 0)


def _find_input_paths(paths: Sequence[Path], batches: Sequence[range]) -> Iterator[list[Path]]:
    """Yield, for each range of word ids in `batches`, those of `paths` that may have its words."""
    id_ranges = {path: tasks.load_arrays(path)["word_ids"][[0, -1]] for path in paths}
    for word_ids in batches:
        yield [
            path
            for path, (first_id, last_id) in id_ranges.items()
            if first_id < word_ids.stop and last_id >= word_ids.start
        ]


def _list_measures(state: BuildState) -> list[str]:
    """Return the measures to store. `hybrid` is among them exactly if the index has vectors."""
    has_vectors = ComponentName.VECTORS in state.planned_components
    names = dict.fromkeys([*DEFAULT_MEASURES, *state.measures])
    return [name for name in names if name != "hybrid" or has_vectors]


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    names = [name for name in _list_measures(state) if get_neighbors_component(name) in outdated]
    runs_model = ComponentName.PAIRS in outdated or any(
        MEASURES[name].is_adjusted for name in names
    )
    pairs_path = None if runs_model else state.cache.valid_paths[ComponentName.PAIRS]
    return score_measures(state.open_index(), names, state.context, pairs_path)


STAGE = Stage(
    outputs=lambda state: [
        ComponentName.PAIRS,
        *map(get_neighbors_component, _list_measures(state)),
    ],
    version=SCORING_VERSION,
    write=_write_components,
    inputs=[
        ComponentName.VOCABULARY,
        ComponentName.COUNTS,
        ComponentName.PATTERN_PAIRS,
        ComponentName.VECTORS,
    ],
    get_parameters=lambda state: [
        state.manifest.min_count,
        state.manifest.top,
        hash_model_files("*.json", excluded_name="senses.json"),
    ],
)
