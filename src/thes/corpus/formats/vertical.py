"""Read the first column of a vertical file, which has one token or one structure tag per line."""

import re
from collections.abc import Iterator
from itertools import groupby

from thes.corpus.detokenization import detokenize
from thes.corpus.documents import Document
from thes.corpus.embedded_markup import decode_entities
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document

_TAG = re.compile(r"<(/?)([A-Za-z?!][\w:.-]*+)((?:\s.*)?)/?>")
_ATTRIBUTE = re.compile(r"""([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/>]++))""")
_DOCUMENT_TAGS = frozenset({"doc", "text", "document", "article"})
_BOUNDARY_TAGS = _DOCUMENT_TAGS | {"s", "sentence", "p", "paragraph", "head", "title", "u", "seg"}
_SENTENCE_ENDS = frozenset(".!?")
_MAX_TOKENS = 200  # beyond this, the next sentence end also ends the passage
_MAX_UNPUNCTUATED_TOKENS = 10_000

type _Sentence = tuple[tuple[int, dict[str, str]], str, int]  # document, text and line number


def read_documents(stream: InputStream) -> Iterator[Document]:
    for (_, metadata), sentences in groupby(_iter_sentences(stream), lambda item: item[0]):
        yield create_document(stream, "line", (item[1:] for item in sentences), metadata)


def _iter_sentences(stream: InputStream) -> Iterator[_Sentence]:
    """Yield each passage, with the first line number and the attributes of its document."""
    open_attributes: dict[str, dict[str, str]] = {}
    document: tuple[int, dict[str, str]] = (0, {})
    tokens: list[str] = []
    first_line_number, separator = 0, " "
    for line_number, line in enumerate(stream.iter_lines(), 1):
        line = line.strip()
        tag = _TAG.fullmatch(line) if line.startswith("<") else None
        if line and not tag:
            form = line.partition("\t")[0] if "\t" in line else line.partition(" ")[0]
            first_line_number = first_line_number if tokens else line_number
            tokens.append(separator + form)
            separator = " "
            if len(tokens) < (_MAX_TOKENS if form in _SENTENCE_ENDS else _MAX_UNPUNCTUATED_TOKENS):
                continue
        name = tag[2].lower() if tag else ""
        if name == "g":
            separator = ""
        elif tokens and (not tag or name in _BOUNDARY_TAGS):
            yield document, detokenize(decode_entities("".join(tokens))), first_line_number
            tokens = []
        if tag and name in _DOCUMENT_TAGS:
            open_attributes[name] = {} if tag[1] else _parse_attributes(tag[3])
            attributes = {**item for item in open_attributes.values()}
            document = (line_number, attributes)
    if tokens:
        yield document, detokenize(decode_entities("".join(tokens))), first_line_number


def _parse_attributes(source: str) -> dict[str, str]:
    return {name: decode_entities("".join(parts)) for name, *parts in _ATTRIBUTE.findall(source)}
