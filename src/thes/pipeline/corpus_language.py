"""The language of a corpus that includes pre-parsed text."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from thes.errors import ModelError
from thes.languages import UNDETERMINED
from thes.pipeline.segments import SegmentTable, ShardLookup
from thes.store.options import BuildOptions
from thes.store.shards import Shard
from thes.syntax.language_detection import (
    TaggedWords,
    detect_language,
    get_language_name,
    is_foreign,
)
from thes.syntax.models import Model, normalize_language_code

_SAMPLE_SEGMENTS = 256


def choose_language(
    options: BuildOptions,
    model: Model | None,
    segments: SegmentTable,
    shards: ShardLookup,
    notify: Callable[[str], None],
) -> str:
    """Return the language of `model`, else `options.lang`, else that of the pre-parsed text.

    Unless `options` name a language or a model, raises ModelError if most of the corpus is
    pre-parsed text in a different language from that of `model`.
    """
    if model and (options.model or options.lang):
        return model.lang
    if options.lang:
        return normalize_language_code(options.lang)
    parsed_segments = segments.records[segments.is_counted & segments.records["is_parsed"]]
    if model and not len(parsed_segments):
        return model.lang
    words = _sample_words(parsed_segments, shards)
    detected = detect_language(words)
    if model is None:
        if detected == UNDETERMINED:
            notify(
                "The language of the parsed text is undetermined, so no language-specific rules "
                "apply. Set it with --lang."
            )
        return detected
    if is_foreign(words, model.lang):
        is_known = detected != UNDETERMINED
        description = get_language_name(detected) if is_known else "in another language"
        mismatch = (
            f"The parsed text seems to be {description}, but the parser of the plain text is for "
            f"{get_language_name(model.lang)}."
        )
        if 2 * int(parsed_segments["word_count"].sum()) > segments.word_count:
            raise ModelError(
                f"{mismatch} Build with --lang {detected if is_known else 'CODE'}, or build an "
                f"index for each language. To combine them anyway, pass --lang {model.lang}."
            )
        notify(mismatch)
    return model.lang


def _sample_words(segments: np.ndarray, shards: ShardLookup) -> TaggedWords:
    """Count (form, UPOS) in evenly spaced `segments`, independently of the shard layout."""
    word_ends = np.cumsum(segments["word_count"], dtype=np.int64)
    if len(segments) > _SAMPLE_SEGMENTS:
        offsets = np.linspace(0, word_ends[-1], _SAMPLE_SEGMENTS, endpoint=False)
        indices, draw_counts = np.unique(
            np.searchsorted(word_ends, offsets, "right"), return_counts=True
        )
        segments = segments[indices]
        # A long segment is sampled more often, so each draw represents equally many words.
        weights = draw_counts * (word_ends[-1] / _SAMPLE_SEGMENTS) / segments["word_count"]
    else:
        weights = np.ones(len(segments))
    words: Counter[tuple[str, str]] = Counter()
    shard = None
    locations = zip(shards.find_segments(segments["key"]), weights.tolist(), strict=True)
    for (path, segment_index), weight in sorted(locations):
        if shard is None or shard.path != path:
            shard = Shard(path)
            parse, token_starts = shard.read_parse(), shard.segment_token_starts
        type_ids = parse.types[token_starts[segment_index] : token_starts[segment_index + 1]]
        for type_id, count in Counter(type_ids.tolist()).items():
            upos = parse.tags[parse.type_tags[type_id]].upos
            words[parse.forms[type_id].lower(), upos] += round(count * weight)
    return words
