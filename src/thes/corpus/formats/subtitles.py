"""Read SubRip, WebVTT and SubStation subtitles, joining the cues of each sentence."""

import re
import warnings
from collections.abc import Iterator

import pysubs2

from thes.corpus.documents import Document
from thes.corpus.embedded_markup import decode_entities
from thes.corpus.input_stream import InputStream
from thes.corpus.layout import ends_sentence
from thes.corpus.passages import create_document

# pysubs2 would take a line with two of these for the start of a cue.
_WORD_TIMESTAMP = re.compile(r"<[\d:]{4,9}\.\d{3}>")
_NON_SPEECH = re.compile(r"\[[^\[\]]*+\]|^\([^()]*+\)$|\([A-Z ]++\)|[♪♫]")
_SPEAKER_CHANGE = re.compile(r"(?:[-–—]|>>++)\s*+(?:[A-Z][A-Z .]++:\s)?|[A-Z][A-Z .]++:\s")
_ELLIPSES = ("...", "…")
_MAX_PAUSE_MILLISECONDS = 5000  # inside a sentence
_MAX_LINES = 20  # of a passage, for captions without punctuation


def read_documents(stream: InputStream) -> Iterator[Document]:
    text = _WORD_TIMESTAMP.sub("", stream.read_text()).lstrip()
    format_name = "vtt" if text.startswith("WEBVTT") else None if text.startswith("[") else "srt"
    with warnings.catch_warnings(action="ignore"):
        subtitles = pysubs2.SSAFile.from_string(text, format_name)
    yield create_document(stream, "cue", _join_cues(subtitles))


def _join_cues(subtitles: pysubs2.SSAFile) -> Iterator[tuple[str, int]]:
    lines: list[str] = []
    first_cue_number = previous_end = 0
    previous_line = ""
    for cue_number, cue in enumerate(subtitles, 1):
        if cue.is_comment:
            continue
        is_after_pause = cue.start - previous_end > _MAX_PAUSE_MILLISECONDS
        previous_end = cue.end
        # After a blank line, pysubs2 includes WebVTT notes and the next cue's identifier.
        for line in decode_entities(cue.plaintext).partition("\n\n")[0].split("\n"):
            line = _NON_SPEECH.sub("", line).strip()
            if not line or line == previous_line:  # scrolling captions repeat the last line
                continue
            previous_line = line
            if speaker := _SPEAKER_CHANGE.match(line):
                line = line[speaker.end() :]
            line = line.lstrip(".… ") if line.startswith(_ELLIPSES) else line
            if lines and lines[-1].endswith(_ELLIPSES) and line[:1].islower():
                lines[-1] = lines[-1].rstrip(".… ")
            is_complete = lines and ends_sentence(lines[-1]) and not line[:1].islower()
            if lines and (is_complete or speaker or is_after_pause or len(lines) >= _MAX_LINES):
                yield " ".join(lines), first_cue_number
                lines = []
            first_cue_number = first_cue_number if lines else cue_number
            lines.append(line)
            is_after_pause = False
    yield " ".join(lines), first_cue_number
