"""Read CoNLL-U, the Universal Dependencies format, and CoNLL-U Plus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_line

from thes.corpus.documents import Document, Passage
from thes.corpus.input_stream import InputStream
from thes.corpus.lemma_coverage import LemmaCoverage
from thes.corpus.limits import MAX_SENTENCE_TOKENS
from thes.corpus.record_errors import RecordErrorLog
from thes.corpus.serialization import InvalidSentence, serialize_sentence
from thes.parse import SPACE_AFTER, Tag, Token

_COLUMNS_PREFIX = "# global.columns ="
_MAX_COMMENTS = 1000  # per sentence
_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=\s*(.*))?", re.IGNORECASE)
_FIELD = re.compile(r"#\s*(?:meta::|newdoc[\s_]+)?([\w.:-]+(?: id)?)\s*=\s*(.*)")
# Comments that describe a sentence, a paragraph or the file, even if there is only one.
_RESERVED_FIELD = re.compile(r"(?:sent_id|text|translit|newpar|global|parallel_id)(?:[_. ].*)?")
# Parse only the id, and leave the other columns as strings.
_FIELD_PARSERS: dict[str, Any] = {
    name: (lambda row, column: row[column]) for name in DEFAULT_FIELD_PARSERS if name != "id"
} | {"id": DEFAULT_FIELD_PARSERS["id"]}


class _Block(NamedTuple):
    """The lines of one sentence."""

    document_number: int
    start_line: int  # the line number of the first token
    lines: list[str]
    comments: list[str]
    columns: Sequence[str]


def read_documents(stream: InputStream) -> Iterator[Document]:
    """Yield a document for each `# newdoc`, or one for a file that has none."""
    error_log, coverage, has_text = RecordErrorLog(stream), LemmaCoverage(), False

    def read_sentences(blocks: Iterable[_Block], metadata: dict[str, str]) -> Iterator[Passage]:
        nonlocal has_text
        for block_index, block in enumerate(blocks):
            _update_metadata(metadata, block.comments, is_first=not block_index)
            try:
                tokens = _parse_tokens(block.lines, block.columns)
                sentence = serialize_sentence(tokens)
            except (ParseException, ValueError) as error:
                sentence = InvalidSentence("broken sentence", str(error))
            if isinstance(sentence, InvalidSentence):
                error_log.add(block.start_line, *sentence)
            elif sentence:
                has_text = True
                coverage.add_sentence(tokens)
                yield Passage(sentence, block.start_line)

    for _, blocks in groupby(_iter_sentence_blocks(stream), attrgetter("document_number")):
        metadata: dict[str, str] = {}
        passages = read_sentences(blocks, metadata)
        yield Document(stream.name, "line", True, passages, metadata=metadata)
    if not has_text:  # so that an archive member without sentences is listed as skipped
        yield Document(stream.name, "line", True, iter(()))
    error_log.report(has_text)
    coverage.report_missing(stream)


def _update_metadata(metadata: dict[str, str], comments: list[str], is_first: bool) -> None:
    """Add the fields of a document's first sentence. Remove one that varies between sentences."""
    if not (is_first or metadata):
        return
    for comment in comments:
        if (newdoc := _NEWDOC.fullmatch(comment)) and newdoc[1]:
            metadata["_id"] = newdoc[1]
        elif (match := _FIELD.fullmatch(comment)) and not _RESERVED_FIELD.fullmatch(match[1]):
            if is_first:
                metadata[match[1]] = match[2]
            elif metadata.get(match[1], match[2]) != match[2]:
                del metadata[match[1]]


def _iter_sentence_blocks(stream: InputStream) -> Iterator[_Block]:
    columns: Sequence[str] = DEFAULT_FIELDS
    block, document_number = None, 0
    comments: list[str] = []
    for line_number, line in enumerate(stream.iter_lines(), 1):
        line = line.strip()
        # Concatenated files may have no blank line between two sentences.
        if block and (
            not line or (line.startswith(("1\t", "1-")) and block.lines[-1][:2] not in ("1-", "0."))
        ):
            yield block
            block = None
        if line.startswith(_COLUMNS_PREFIX):
            columns = line.removeprefix(_COLUMNS_PREFIX).lower().split()
        elif line.startswith("#"):
            document_number += bool(_NEWDOC.fullmatch(line))
            if len(comments) < _MAX_COMMENTS:
                comments.append(line)
        elif line and not block:
            block, comments = _Block(document_number, line_number, [line], comments, columns), []
        elif block and len(block.lines) <= 2 * MAX_SENTENCE_TOKENS:
            block.lines.append(line)
    if block:
        yield block


def _parse_tokens(lines: list[str], columns: Sequence[str]) -> list[Token]:
    tokens: list[Token] = []
    multiword_end, multiword_suffix, multiword_has_space = 0, "", True
    for line in lines:
        row = parse_line(line, columns, _FIELD_PARSERS)
        token_id, form = row.get("id"), row.get("form", "")
        if len(row) < min(len(columns), 8):
            raise ValueError(f"word {len(tokens) + 1} has {len(row)} columns, not {len(columns)}")
        has_space_after = "SpaceAfter=No" not in row.get("misc", "")
        if isinstance(token_id, tuple):  # a multiword token (2-3) or an empty node (4.1)
            if token_id[1] == "-":
                multiword_end, multiword_suffix = token_id[2], form
                multiword_has_space = has_space_after
            continue
        if token_id != len(tokens) + 1:
            raise ValueError(f"word {len(tokens) + 1} is numbered {token_id}")
        if token_id == multiword_end:
            has_space_after = multiword_has_space
        elif token_id < multiword_end:  # no space in do + n't; a space in de + le, from "du"
            has_space_after = not multiword_suffix.startswith(form)
            multiword_suffix = multiword_suffix.removeprefix(form)
        lemma, upos, xpos, features, head, label = [
            "" if (value := row.get(name, "_")) == "_" else value
            for name in ("lemma", "upos", "xpos", "feats", "head", "deprel")
        ]
        if (label or head) and (not head.isdecimal() or int(head) == token_id):
            raise ValueError(f"word {token_id} has the head {head or '_'}")
        head_offset = int(head) - token_id if head and int(head) else 0
        tag = Tag(upos, xpos, features)
        flags = SPACE_AFTER if has_space_after else 0
        tokens.append(Token(form, lemma, tag, head_offset, label, flags))
    return tokens
