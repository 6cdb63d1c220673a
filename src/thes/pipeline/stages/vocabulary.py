"""Merge the form analyses into a lexicon, select the terms, and assign word ids."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from thes.arrays import compute_offsets, count_by_key, find_indices
from thes.errors import CorpusError
from thes.extraction.forms import PARTITION_COUNT
from thes.extraction.lexicon import merge_partitions
from thes.extraction.partitions import LexiconPartition, build_partition
from thes.extraction.string_column import StringColumn
from thes.pipeline.candidate_file import CandidateFile, map_rows, read_partition
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.key_counter import KeyCounter
from thes.pipeline.stage import BuildState, Stage
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.manifest import ComponentName
from thes.store.string_sort import rank_strings
from thes.store.vocabulary import TERM_DTYPE, WORD_ID_BITS, write_vocabulary
from thes.terminology.termhood import Terms, select_terms


class LexiconMapping:
    """The merged lexicon, and the analysis in it of each row of each candidate file."""

    def __init__(self, results: Iterable[tuple[LexiconPartition, list[np.ndarray]]]) -> None:
        partitions, analysis_ids = zip(*results, strict=True)
        self.lexicon = merge_partitions(partitions)
        sizes = [len(partition.analysis_variant_ids) for partition in partitions]
        self._partition_boundaries = compute_offsets(sizes)[1:-1]
        self._analysis_ids = list(zip(*analysis_ids, strict=True))  # by file, then by partition

    def iterate_variant_ids(self) -> Iterator[np.ndarray]:
        """Yield, for each candidate file, the variant id of each row."""
        return self._iterate_row_values(self.lexicon.analysis_variant_ids)

    def iterate_preposition_ids(self) -> Iterator[np.ndarray]:
        """Yield, for each candidate file, the preposition id of each row."""
        return self._iterate_row_values(self.lexicon.analysis_preposition_ids)

    def _iterate_row_values(self, analysis_values: np.ndarray) -> Iterator[np.ndarray]:
        partitions = np.split(analysis_values.astype(np.int32), self._partition_boundaries)
        for analysis_ids in self._analysis_ids:
            yield np.concatenate(list(map(np.take, partitions, analysis_ids, strict=True)))


class WordIdFile(ArrayFile):
    """Gives workers the word ids of variants and phrases. An input of -1 maps to -1."""

    def find_word_ids(self, variant_ids: np.ndarray) -> np.ndarray:
        return np.where(
            variant_ids < 0, -1, self.read_unchecked("variant_word_ids").take(variant_ids)
        )

    def find_term_word_ids(self, phrase_keys: np.ndarray) -> np.ndarray:
        indices = find_indices(self["phrase_keys"], phrase_keys)
        return map_rows(self["phrase_word_ids"], indices)


class WordAssignment:
    """Word ids for the lexicon's words and the terms, by descending frequency, lemma and POS.

    Attributes:
        frequency: By word id.
        word_id_path: The path of the WordIdFile.
    """

    def __init__(self, mapping: LexiconMapping, terms: Terms, directory: Path) -> None:
        self.mapping, self._terms = mapping, terms
        lexicon = mapping.lexicon
        self._lemmas = lemmas = StringColumn.concatenate(
            [lexicon.lemmas, StringColumn.from_strings(terms.lemmas)]
        )
        if len(lemmas) >> WORD_ID_BITS:
            raise CorpusError(
                f"The corpus has {len(lemmas):,} distinct words, and the limit of an index is "
                f"{1 << WORD_ID_BITS:,}. Build from a part of the corpus."
            )
        pos = np.concatenate([lexicon.pos, lexicon.pos[terms.head_word_ids]])
        frequency = np.concatenate([lexicon.frequency, terms.counts])
        order = np.argsort(rank_strings(lemmas.data) << 8 | pos, kind="stable")
        self._order = order = order[np.argsort(-frequency[order], kind="stable")]
        self._pos, self.frequency = pos[order], frequency[order]
        self._word_ids, self._term_word_ids = np.split(np.argsort(order), [len(lexicon.lemmas)])
        arrays = {
            "variant_word_ids": self._word_ids[lexicon.variant_word_ids],
            "phrase_keys": terms.phrase_keys,
            "phrase_word_ids": self._term_word_ids[terms.phrase_term_ids],
        }
        self.word_id_path = write_array_file(directory / "word-ids", arrays)

    def write_vocabulary(self, output_path: Path) -> Path:
        lexicon, terms = self.mapping.lexicon, self._terms
        records = np.empty(len(terms.lemmas), TERM_DTYPE)
        records["word"], records["head"] = self._term_word_ids, self._word_ids[terms.head_word_ids]
        records["strength"] = terms.strengths
        term_form_word_ids = np.repeat(records["word"], list(map(len, terms.forms)))
        term_forms = StringColumn.from_strings([form for forms in terms.forms for form in forms])
        form_word_ids = np.append(self._word_ids[lexicon.variant_word_ids], term_form_word_ids)
        form_order = np.argsort(form_word_ids, kind="stable")
        return write_vocabulary(
            output_path,
            self._lemmas.take_encoded(self._order),
            self._pos,
            self.frequency,
            StringColumn.concatenate([lexicon.forms, term_forms]).take_encoded(form_order),
            np.bincount(form_word_ids, minlength=len(self._order)),
            np.sort(records, order="word"),
        )


def build_lexicon(state: BuildState, directory: Path) -> LexiconMapping:
    """An intermediate: the words and variants of the rows of the candidate files."""
    candidate_paths, lang = state.get_intermediate(extract_candidates).paths, state.manifest.lang
    calls = [(candidate_paths, index, lang) for index in range(PARTITION_COUNT)]
    return LexiconMapping(state.context.workers.map(merge_partition, calls))


def assign_word_ids(state: BuildState, directory: Path) -> WordAssignment:
    """An intermediate: the mapping from candidate files to the ids of the vocabulary component."""
    candidate_paths, lang = state.get_intermediate(extract_candidates).paths, state.manifest.lang
    mapping = state.get_intermediate(build_lexicon)
    phrase_counter, long_form_keys = KeyCounter(), [np.empty(0, np.int64)]
    if state.manifest.options.terms:
        results = state.map_batches(count_phrases, candidate_paths, mapping.iterate_variant_ids())
        for keys, counts, batch_long_form_keys in results:
            phrase_counter.add_counts(keys, counts)
            long_form_keys.append(batch_long_form_keys)
    terms = select_terms(
        *phrase_counter.compute_totals(), np.concatenate(long_form_keys), mapping.lexicon, lang
    )
    del phrase_counter  # the largest object, and not needed during the sort
    return WordAssignment(mapping, terms, directory)


def merge_partition(
    candidate_paths: list[Path], partition_index: int, lang: str
) -> tuple[LexiconPartition, list[np.ndarray]]:
    """Return one partition of the lexicon, and the analysis ids of each candidate file in it."""
    analyses, counts, analysis_ids = read_partition(candidate_paths, partition_index)
    return build_partition(partition_index, analyses, counts, lang), analysis_ids


def count_phrases(
    candidate_path: Path, row_variant_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct phrase keys, their counts, and the keys of abbreviations' long forms."""
    candidates = CandidateFile(candidate_path)
    keys = candidates.compute_phrase_keys(row_variant_ids)
    return *count_by_key(keys[keys >= 0]), candidates.compute_long_form_keys(row_variant_ids)


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    path = state.context.writer.make_component_path(ComponentName.VOCABULARY)
    assignment = state.get_intermediate(assign_word_ids)
    return {ComponentName.VOCABULARY: assignment.write_vocabulary(path)}


STAGE = Stage(
    outputs=[ComponentName.VOCABULARY],
    version=8,  # of the rules for lemmas, parts of speech and terms
    write=_write_components,
    get_parameters=lambda state: [state.manifest.lang, state.manifest.options.terms],
    reads_corpus=True,
    intermediates=[extract_candidates, assign_word_ids],
    pass_count=2,
)
