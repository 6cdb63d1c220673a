"""Read each message's own text from an e-mail or mbox file, without quotations and signature."""

import email.policy
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.message import EmailMessage
from itertools import repeat

from thes.corpus.documents import Document
from thes.corpus.embedded_markup import strip_embedded_markup
from thes.corpus.formats.text import split_text
from thes.corpus.input_stream import InputStream, normalize_newlines
from thes.corpus.limits import MAX_RECORD_LENGTH
from thes.corpus.passages import create_document
from thes.corpus.record_errors import RecordErrorLog
from thes.files import detect_encoding
lazy from thes.corpus.formats.html import extract_html_paragraphs

_SEPARATOR = re.compile(rb"From \S.* \d\d?:\d\d\b.*\d{4}")
_FIELDS_BY_HEADER = frozendict(
    {"message-id": "id", "subject": "title", "list-id": "list"}
    | {name: name for name in ("from", "to", "cc", "date")}
)
_QUOTATION_SELECTOR = (
    "blockquote[type=cite], .gmail_quote, .gmail_signature, .moz-cite-prefix, .moz-signature,"
    " .yahoo_quoted, #divRplyFwdMsg, #divRplyFwdMsg ~ *"
)
_HEADER_LINES = r"(?:\*?[A-Z][\w-]{1,12} ?:\*? .*\n)"
# The start of a signature, or of an earlier message that is appended without ">".
_END_OF_TEXT = re.compile(
    rf"^(?:-- $|--\n(?=(?:.*\n){{0,5}}.*\Z)|_{{20,}}\n{_HEADER_LINES}"
    rf"| ?-{{3,}} ?[\w' ]+ ?-{{3,}}\n\n?{_HEADER_LINES}"
    rf"|(?=\*?(?:From|Von|De|Van|Da) ?:){_HEADER_LINES}{{3}})",
    re.MULTILINE,
)
_FORWARD_HEADER = re.compile(
    rf"^(?:-{{3,}} ?Forwarded message ?-{{3,}}|Begin forwarded message:)\n+{_HEADER_LINES}*",
    re.MULTILINE | re.IGNORECASE,
)
_ATTRIBUTION = re.compile(r"wrote|writes|schrieb|écrit|escribió|scritto|schreef|escreveu|@")
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Il|Op|Em) .*\d")
# Quoted-printable allows transports to pad lines, but the standard decoder does not.
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++\n")
_ESCAPED_FROM = re.compile(r"^>(?=From )", re.MULTILINE)
_SOFT_LINE_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)


def read_documents(stream: InputStream) -> Iterator[Document]:
    error_log, has_text = RecordErrorLog(stream), False
    for line_number, data in _split_messages(stream):
        try:
            data = _PADDED_SOFT_BREAK.sub(b"=\n", data)
            message = email.message_from_bytes(data, policy=email.policy.default)
            paragraphs = list(_extract_paragraphs(stream, message))
        except Exception as error:  # the parser raises many types on malformed headers
            error_log.add(line_number, "broken message", str(error)[:200])
            continue
        has_text = True
        metadata = _extract_metadata(message)
        yield create_document(stream, "line", zip(paragraphs, repeat(line_number)), metadata)
    error_log.report(has_text)


def _split_messages(stream: InputStream) -> Iterator[tuple[int, bytes]]:
    """Yield the first line number and the bytes of each message."""
    is_utf16 = stream.encoding.lower().startswith(("utf-16", "utf-32"))
    lines: Iterable[bytes] = stream.open_binary()
    if is_utf16 or b"\n" not in stream.head:
        lines = (f"{line}\n".encode() for line in stream.iter_lines())
    first_line_number, data = 1, bytearray()
    for line_number, line in enumerate(lines, 1):
        line = line if data else line.removeprefix(b"\xef\xbb\xbf").lstrip()
        if line.startswith(b"From ") and _SEPARATOR.match(line):
            if data:
                yield first_line_number, bytes(data)
            first_line_number, data = line_number, bytearray()
        elif len(data) < MAX_RECORD_LENGTH:  # only attachments are this long
            data += line.rstrip(b"\r\n") + b"\n" if line else b""
    if data:
        yield first_line_number, bytes(data)


def _extract_metadata(message: EmailMessage) -> dict[str, object]:
    metadata: dict[str, object] = {}
    for header, field in _FIELDS_BY_HEADER.items():
        with suppress(Exception):  # a malformed header must not cost the text
            if value := message[header]:
                if addresses := getattr(value, "addresses", None):
                    metadata[field] = [address.addr_spec for address in addresses]
                elif date := getattr(value, "datetime", None):
                    metadata[field] = date.date().isoformat()
                else:
                    metadata[field] = value.strip("<> ") if field == "id" else str(value)
    return metadata


def _extract_paragraphs(stream: InputStream, message: EmailMessage) -> Iterable[str]:
    part = message.get_body(("plain", "html"))
    if part is None:
        return ()
    data: bytes = part.get_payload(decode=True)  # type: ignore[assignment]
    try:
        text = data.decode(part.get_content_charset("utf-8"))
    except LookupError, UnicodeDecodeError:  # the declared charset is often wrong
        text = data.decode(detect_encoding(data) or "utf-8", "replace")
    text = normalize_newlines(text)
    if part.get_content_subtype() == "html":
        paragraphs = extract_html_paragraphs(stream, text, _QUOTATION_SELECTOR)
        text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    elif str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _SOFT_LINE_BREAK.sub(rf"\1{space}", text)
    return (text for text, _ in strip_embedded_markup(stream, split_text(_strip_quotations(text))))


def _strip_quotations(text: str) -> str:
    text = _FORWARD_HEADER.sub("", _ESCAPED_FROM.sub("", text))
    if end := _END_OF_TEXT.search(text):
        text = text[: end.start()]
    lines: list[str] = []
    for line in text.split("\n"):
        if line.lstrip().startswith(">"):
            _pop_attribution(lines)
            line = ""
        lines.append(line)
    _pop_attribution(lines)  # in HTML, its quotation has already been removed
    return "\n".join(lines)


def _pop_attribution(lines: list[str]) -> None:
    """Remove trailing blank lines, and a final "On Monday, … wrote:" that may be wrapped."""
    while lines and not lines[-1].strip():
        lines.pop()
    if lines and lines[-1].rstrip().endswith(":") and _ATTRIBUTION.search(lines[-1]):
        is_wrapped = not _ATTRIBUTION_START.match(lines.pop())
        if is_wrapped and lines and _ATTRIBUTION_START.match(lines[-1]):
            lines.pop()
