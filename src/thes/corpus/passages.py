"""Convert raw paragraphs to passages: normalized, bounded in length and without long runs."""

import re
from collections.abc import Iterable, Iterator, Mapping

from thes.corpus.documents import Document, Passage, Skip
from thes.corpus.inline_code import has_only_placeholders
from thes.corpus.input_stream import InputStream
from thes.corpus.limits import MAX_PASSAGE_LENGTH, MAX_RUN_LENGTH
from thes.corpus.repair import repair_paragraphs
from thes.normalize import normalize_text

# Thai, Chinese and Japanese are written without spaces, so they do not count toward a run.
_UNSPACED_SCRIPTS = "\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_LONG_RUN = re.compile(
    f"(?<![^ {_UNSPACED_SCRIPTS}])[^ {_UNSPACED_SCRIPTS}]{{{MAX_RUN_LENGTH + 1},}} ?"
)
_EMPHASIS_UNDERSCORE = re.compile(r"_(?:(?<!\w_)(?=[^\W_])|(?<=[^\s_]_)(?!\w))")
_LETTER = re.compile(r"[^\W\d_]")
# In order of preference. Each pattern matches up to its last boundary.
_BOUNDARY_PATTERNS = [
    re.compile(f"(?s:.*)(?:{ending})")
    for ending in (r"""[^\W_A-Z]{3}[.!?]["'”)]*\s(?![a-z])|[。！？]""", r"[.!?;]\s", r"\s")
]


def create_document(
    stream: InputStream,
    position_unit: str,
    paragraphs: Iterable[tuple[str, int]],
    metadata: Mapping[str, object] = frozendict(),
) -> Document:
    """Return a Document from (raw text, source position) pairs.

    `metadata` may be filled while `paragraphs` is consumed, and may contain `id` and `title`.
    """
    passages = _iter_passages(stream, position_unit, paragraphs)
    return Document(stream.name, position_unit, False, passages, metadata=metadata)


def find_sentence_boundary(text: str, start: int, end: int) -> int:
    """Return the offset after the last sentence, else word, in text[start:end], else `end`."""
    for pattern in _BOUNDARY_PATTERNS:
        if match := pattern.match(text, start, end):
            return match.end()
    return end


def _iter_passages(
    stream: InputStream, position_unit: str, paragraphs: Iterable[tuple[str, int]]
) -> Iterator[Passage]:
    dropped_count = first_drop_position = 0
    for text, source_position in repair_paragraphs(paragraphs):
        if "_" in text:
            if has_only_placeholders(text):
                continue
            text = _EMPHASIS_UNDERSCORE.sub("", text)
        text = normalize_text(text)
        if len(text) > MAX_RUN_LENGTH and _has_long_run(text):
            text, run_count = _LONG_RUN.subn("", text)
            text = text.rstrip()
            first_drop_position = first_drop_position if dropped_count else source_position
            dropped_count += run_count
        start = 0
        while len(text) - start > MAX_PASSAGE_LENGTH:
            end = find_sentence_boundary(
                text, start + MAX_PASSAGE_LENGTH // 2, start + MAX_PASSAGE_LENGTH
            )
            yield Passage(text[start:end].rstrip(), source_position)
            start = end
        if not start and text[:1].isalpha():  # the usual case, without the slower constructor
            yield tuple.__new__(Passage, (text, source_position))
        elif _LETTER.search(text, start):
            yield Passage(text[start:].lstrip(), source_position)
    if dropped_count:
        location = f"{position_unit} {first_drop_position}"
        detail = f"{dropped_count:,} of over {MAX_RUN_LENGTH} characters, the first at {location}"
        stream.on_skip(Skip(stream.name, "unbroken runs dropped", detail))


def _has_long_run(text: str) -> bool:
    start, last_start = 0, len(text) - MAX_RUN_LENGTH
    while start < last_start:
        if not (start := text.rfind(" ", start, start + MAX_RUN_LENGTH + 1) + 1):
            return True
    return False
