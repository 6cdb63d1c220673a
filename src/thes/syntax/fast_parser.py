"""The fast path: a spaCy pipeline's weights, patterns and rules, applied to arrays."""

from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np

from thes.arrays import find_run_starts
from thes.id_map import IdMap
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag
from thes.syntax.attribute_ruler import AttributeRuler
from thes.syntax.classifiers import Classifiers
from thes.syntax.embedding import Embedding
from thes.syntax.encoder import Encoder
from thes.syntax.extracted_pipeline import ExtractedPipeline
from thes.syntax.lexicon import Lexicon
from thes.syntax.nonprojective import Deprojectivizer
from thes.syntax.tables import GrowableArray, IntegerIdMap, renumber_by_first_use
from thes.syntax.transitions import TransitionParser

_BLOCK_SIZE = 4096  # tokens per forward pass
# Exceeding any of these limits resets the caches, which bounds memory use.
_MAX_LEXEMES = 600_000
_MAX_ANALYSES = 800_000
_MAX_CHUNK_WORDS = 3_000_000
_MAX_VECTORS = 200_000  # resets only the vectors, which are large and quick to compute


class FastParser:
    """A `Parser` whose constructor raises UnsupportedPipelineError if it cannot run `pipeline`."""

    notice: str | None = None

    def __init__(self, pipeline: ExtractedPipeline, precision: str) -> None:
        weights = pipeline.weights
        self.labels = pipeline.labels
        self._tokenizer, self._attributes = pipeline.tokenizer, pipeline.attributes
        self._embedding = Embedding(weights, pipeline.get_static_vectors, precision)
        self._encoder = Encoder(weights.layers, precision)
        self._classifier_names = list(weights.classifiers)
        self._classifiers = Classifiers(
            weights.parser.projection, list(weights.classifiers.values()), precision
        )
        self._transition_parser = TransitionParser(weights.parser, precision)
        self._deprojectivizer = Deprojectivizer(self._transition_parser.labels)
        self._xpos_count = len(pipeline.xpos_tags)
        tags = [
            Tag(upos, xpos, features)
            for upos, features in pipeline.morphology
            for xpos in pipeline.xpos_tags
        ]
        self._ruler = AttributeRuler(pipeline.rules, tags, self._deprojectivizer.labels)
        self._lemmatize = pipeline.lemmatize
        self._tag_ids: IdMap[Tag] = IdMap()
        self._lock = Lock()  # a cluster's worker may run tasks in threads
        self._reset_caches()

    def _reset_caches(self) -> None:
        self._lexicon = Lexicon(self._tokenizer)
        self._reset_vectors()
        # Indexed by lexeme id.
        self._features = GrowableArray(np.uint64, self._embedding.attribute_count)
        self._form_classes = GrowableArray(np.int32)
        # Indexed by analysis id. An analysis is a (lexeme, ruler outcome, lemmatizer hint).
        self._analysis_ids = IntegerIdMap()
        self._analysis_types = GrowableArray(np.int32)
        # Indexed by type id.
        self._type_ids = IntegerIdMap()
        self._forms, self._lemmas = GrowableArray(object), GrowableArray(object)
        self._type_tags = GrowableArray(np.int32)

    def _reset_vectors(self) -> None:
        self._word_rows = IntegerIdMap()
        self._vectors = GrowableArray(np.float32, self._embedding.width, capacity=2 * _MAX_VECTORS)
        self._encoder.clear_cache()

    def parse(self, texts: list[str]) -> Parse:
        with self._lock:
            if (
                len(self._lexicon.forms) > _MAX_LEXEMES
                or len(self._analysis_ids) > _MAX_ANALYSES
                or len(self._lexicon) > _MAX_CHUNK_WORDS
            ):
                self._reset_caches()
            elif len(self._vectors) > _MAX_VECTORS:
                self._reset_vectors()
            try:
                return self._parse(texts)
            except BaseException:
                self._reset_caches()  # an interruption may have left the caches inconsistent
                raise

    def _parse(self, texts: list[str]) -> Parse:
        word_ids, passage_starts = self._lexicon.encode_texts(texts)
        word_rows = self._embed_words(word_ids)
        heads, labels, is_sentence_start, *class_rows = self._run_network(word_rows, passage_starts)
        self._deprojectivizer.deprojectivize(heads, labels)
        predictions: dict[str, Any] = dict(zip(self._classifier_names, class_rows, strict=True))
        zeros = np.zeros_like(heads)
        tags = predictions.get("morphologizer", zeros) * self._xpos_count
        tags += predictions.get("tagger", zeros)
        lexeme_ids = word_ids >> 1
        form_classes = self._form_classes.values[lexeme_ids]
        outcome_ids = self._ruler.apply(form_classes, tags, labels, passage_starts)
        hints = predictions.pop("trainable_lemmatizer", is_sentence_start)
        type_ids = self._assign_type_ids(lexeme_ids, outcome_ids, hints)

        # Renumbering by first use makes the result independent of earlier calls.
        used_types, type_ids = renumber_by_first_use(type_ids)
        used_tags, type_tags = renumber_by_first_use(self._type_tags.values[used_types])
        used_labels, labels = renumber_by_first_use(labels)
        flags = (word_ids & 1) * SPACE_AFTER | is_sentence_start * SENTENCE_START
        return Parse(
            forms=self._forms.values[used_types].tolist(),
            lemmas=self._lemmas.values[used_types].tolist(),
            type_tags=type_tags.astype(np.uint32),
            tags=[self._tag_ids.keys_by_id[tag] for tag in used_tags],
            label_names=[self._deprojectivizer.labels[label] for label in used_labels],
            types=type_ids.astype(np.uint32),
            heads=heads.astype(np.int16),
            labels=labels.astype(np.uint16),
            flags=flags.astype(np.uint8),
            passage_starts=passage_starts,
        )

    def _embed_words(self, word_ids: np.ndarray) -> np.ndarray:
        """Embed the uncached words, and return the row of each of `word_ids` in `_vectors`."""
        known_count, forms = len(self._form_classes), self._lexicon.forms
        self._features.extend(
            self._attributes.compute_features(self._lexicon.lexemes[known_count:])
        )
        self._form_classes.extend(self._ruler.classify_forms(forms[known_count:]))
        rows, new_indices = self._word_rows.assign_ids(word_ids)
        lexeme_ids, space_flags = np.divmod(word_ids[new_indices], 2)
        self._embedding.embed(
            self._features.values[lexeme_ids],
            space_flags,
            [forms[lexeme_id] for lexeme_id in lexeme_ids.tolist()],
            self._vectors.grow(len(new_indices)),
        )
        return rows

    def _run_network(self, rows: np.ndarray, passage_starts: np.ndarray) -> np.ndarray:
        """Return rows of head offsets, labels and sentence starts, then one row per classifier."""
        output = np.empty((3 + len(self._classifier_names), len(rows)), np.int32)
        projected = self._transition_parser.allocate_inputs(len(rows))
        first_passages = find_run_starts(passage_starts[:-1] // _BLOCK_SIZE)
        for start, stop in pairwise([*first_passages, len(passage_starts) - 1]):
            tokens = slice(passage_starts[start], passage_starts[stop])
            block_starts = passage_starts[start : stop + 1] - passage_starts[start]
            vectors = self._encoder.encode(self._vectors.values, rows[tokens], block_starts)
            block = projected.slice_rows(tokens.start, tokens.stop)
            output[3:, tokens] = self._classifiers.classify(*vectors, block)
        output[:3] = self._transition_parser.parse(projected, passage_starts)
        return output

    def _assign_type_ids(
        self, lexeme_ids: np.ndarray, outcome_ids: np.ndarray, hints: np.ndarray
    ) -> np.ndarray:
        keys = lexeme_ids << 40 | outcome_ids << 20 | hints
        analysis_ids, new_indices = self._analysis_ids.assign_ids(keys)
        forms = [self._lexicon.forms[lexeme_id] for lexeme_id in lexeme_ids[new_indices].tolist()]
        outcomes_by_id = self._ruler.outcomes.keys_by_id
        outcomes = [outcomes_by_id[outcome_id] for outcome_id in outcome_ids[new_indices].tolist()]
        new_hints = hints[new_indices].tolist()
        lemmas = [
            lemma or self._lemmatize(form, tag, hint) or form
            for form, (tag, lemma), hint in zip(forms, outcomes, new_hints, strict=True)
        ]
        tags = [self._tag_ids[tag] for tag, _ in outcomes]
        hashes = np.fromiter(map(hash, zip(forms, lemmas, tags, strict=True)), np.int64)
        type_ids, first_indices = self._type_ids.assign_ids(hashes)
        self._analysis_types.extend(type_ids)
        for column, values in (self._forms, forms), (self._lemmas, lemmas), (self._type_tags, tags):
            column.extend([values[index] for index in first_indices.tolist()])
        return self._analysis_types.values.take(analysis_ids)
