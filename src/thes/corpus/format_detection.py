"""Detect a file's format: binary formats by signature, text formats by suffix or content."""

import re

from thes.corpus.generated import detect_generated_text, is_export_archive
from thes.corpus.input_stream import InputStream, normalize_newlines
from thes.corpus.markup import detect_markup, is_vertical
from thes.files import detect_encoding
lazy from thes.corpus.formats.fields import has_text_field_name


def _index_by_suffix(**formats: str) -> frozendict[str, str]:
    return frozendict(
        (suffix, name) for name, suffixes in formats.items() for suffix in suffixes.split()
    )


# The group that matches names the format.
_BINARY_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<lzma>\xfd7zXZ)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18)|(?P<zip>PK(?:\x03\x04|\x05\x06))"
    rb"|(?P<pdf>\s*%PDF-\d)|(?P<tar>.{257}ustar[\0 ][0 ][0\0])|(?P<docbin>x\x9c)"
    rb"|(?P<parquet>PAR1[\x00-\x1f])",
    re.DOTALL,
)
_BINARY_SUFFIXES = _index_by_suffix(
    gzip="gz tgz",
    bz2="bz2 tbz tbz2",
    lzma="xz txz lzma",
    zstd="zst tzst zstd",
    tar="tar",
    zip="zip docx epub xlsx xlsm",
    pdf="pdf",
    parquet="parquet",
    docbin="spacy docbin",
)
_TEXT_SUFFIXES = _index_by_suffix(
    markdown="md markdown mdown mkd mdx rmd qmd",
    html="html htm xhtml shtml",
    json="json jsonl ndjson jsonlines",
    table="csv tsv tab psv",
    conllu="conllu conllup",
    rst="rst rest",
    subtitles="srt vtt ass ssa",
    email="eml mbox mbx",
    vertical="vert vrt",
    wikitext="wiki mediawiki wikitext",
)
_UNSUPPORTED_SUFFIXES = _index_by_suffix(
    code="bat bib c cc cfg class cpp cs css go h hpp ini ipynb java js jsx lock map mjs php py pyc"
    " rb rs scss sh sql swift toml ts tsx yaml yml",
    media="avi bmp eps gif ico jpeg jpg mov mp3 mp4 png svg tif tiff ttf wav webp woff woff2",
    unsupported="7z doc mobi odp ods odt ppt pptx ps rar rtf xls",
)
_CONVERSION_HINT = "save it as text, HTML, DOCX, PDF, XLSX or CSV"
# Formats that are recognised but have no reader, with the names that messages give them.
# To add a reader, write formats/<format name>.py and delete the entry.
_FORMATS_WITHOUT_READER = frozendict(
    asciidoc="AsciiDoc",
    latex="LaTeX",
    org="Org markup",
    postscript="PostScript",
    rtf="RTF",
    troff="troff",
)
_SAMPLE_SIZE = 8192

_TEXT_SIGNATURE = re.compile(
    r"""\s*(?:
      (?P<json>(?:\[\s*)?\{\s*"[^"\n]*"\s*:)
    | (?P<html>(?i:(?:<\?xml[^>]*>\s*)?(?:<!--(?s:.*?)-->\s*)?
        <(?:!doctype\s+html|html|head|body|meta|title|div|p|h1|article|section)[\s>]))
    | (?P<xml><\?xml\s) | (?P<rtf>\{\\rtf) | (?P<postscript>%!PS)
    | (?P<conllu>(?:\#.*\n\s*)*1(?:-\d+)?(?:\t[^\t\n]+){9}\r?$|\#\ global\.columns)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_XML_SUFFIXES = frozenset({"xml", "nxml", "tei"})
_HTML_ROOT = re.compile(r"<html[\s>]", re.IGNORECASE)
# JATS and HTML both have an <article> element.
_JATS_ROOT = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<article\b[^>]*>\s*<(?:front|processing-meta)\b")
_MARKDOWN_SYNTAX = re.compile(r"^(?:#{1,6} \S|```)|\]\([^ )]+\)", re.MULTILINE)
_TABLE_HEADER = re.compile(r'(?:"?[\w .-]{0,30}"?[,;\t])+"?[\w .-]{1,30}"?\r?\n')


def detect_supported_format(stream: InputStream) -> str:
    """Return the result of `detect_format`, or raise ReadError if the format has no reader."""
    format_name = detect_format(stream)
    if format_name == "code":
        raise stream.make_read_error("code or settings")
    if description := _FORMATS_WITHOUT_READER.get(format_name):
        raise stream.make_read_error("unsupported format", f"{description}; {_CONVERSION_HINT}")
    return format_name


def detect_format(stream: InputStream) -> str:
    """Return the format's name, whether or not it has a reader, and set `stream.encoding`."""
    _, dot, suffix = stream.filename.rpartition(".")
    suffix = suffix if dot else ""
    if suffix in _UNSUPPORTED_SUFFIXES:
        category = _UNSUPPORTED_SUFFIXES[suffix]
        if category == "unsupported":
            raise stream.make_read_error("unsupported format", _CONVERSION_HINT)
        raise stream.make_read_error("code or settings" if category == "code" else "not text")
    if not stream.head:
        raise stream.make_read_error("empty")
    if is_export_archive(stream.head):
        raise stream.make_read_error("a thes export")
    if signature := _BINARY_SIGNATURE.match(stream.head):
        return str(signature.lastgroup)
    encoding = detect_encoding(stream.head, is_complete=stream.remaining_blocks is None)
    if encoding is None:
        if suffix in _BINARY_SUFFIXES:
            return _BINARY_SUFFIXES[suffix]  # its reader reports the specific error
        # Binary data under a text suffix may be a partially written file.
        raise stream.make_read_error(
            "not text", is_failure=suffix == "txt" or suffix in _TEXT_SUFFIXES
        )
    stream.encoding = encoding
    sample = _decode_sample(stream, _SAMPLE_SIZE)
    if skip_reason := detect_generated_text(sample):
        raise stream.make_read_error(skip_reason)
    if suffix in _TEXT_SUFFIXES:
        return _TEXT_SUFFIXES[suffix]
    if suffix in _XML_SUFFIXES and not _HTML_ROOT.search(sample, 0, 1000):
        return "vertical" if is_vertical(sample) else "xml"
    if match := _TEXT_SIGNATURE.match(sample):
        return "xml" if _JATS_ROOT.match(sample) else str(match.lastgroup)
    if suffix in _BINARY_SUFFIXES and suffix != "gz":  # browsers may decompress a .gz
        return _BINARY_SUFFIXES[suffix]
    may_be_table = suffix != "txt" or stream.text_field is not None or "\t" in sample
    if may_be_table and _has_table_header(sample, stream.text_field):
        return "table"
    format_name = detect_markup(sample, suffix)
    if format_name and len(stream.head) > _SAMPLE_SIZE:  # prose may follow a long listing
        format_name = detect_markup(_decode_sample(stream, len(stream.head)), suffix)
    return format_name or ("markdown" if not suffix and _MARKDOWN_SYNTAX.search(sample) else "text")


def _decode_sample(stream: InputStream, size: int) -> str:
    return normalize_newlines(stream.head[:size].decode(stream.encoding, "replace"))


def _has_table_header(sample: str, text_field: str | None) -> bool:
    if not (header := _TABLE_HEADER.match(sample)):
        return False
    return has_text_field_name(re.split(r'"?[,;\t]"?', header[0].strip().strip('"')), text_field)
