"""Detect files written by thes from their content, so that they are not read as corpus text."""

import re
lazy from zipfile import ZipFile

from xxhash import xxh3_64_hexdigest

POS_PATTERN = "(?:noun|verb|adj|adv|name)"
LIN_ENTRY_PATTERN = rf"[^\n]+ \({POS_PATTERN}\): [^\n]+ -?\d+\.\d\d"
_ORIGIN = r"Made by thes from [\d,]+ words of text"
# A file whose format has no recognizable lines has a checksum of its text near its start.
CHECKSUM_PLACEHOLDER = "thes-checksum-" + "0" * 16
_CHECKSUM_PATTERN = "thes-checksum-[0-9a-f]{16}"
GLOSSARY_COLUMNS = (
    *("term", "pos", "variants", "abbreviation", "long form", "definition", "definition source"),
    *("example", "example source", "frequency", "synonyms", "broader term"),
    *("suggested broader term", "status"),
)
_GLOSSARY_HEADER = re.compile(r"[^\n]*\bexample source[\t,;][^\n]*[\t,;]suggested broader term\b")
_MAX_TITLE_LINES = 10
_SAMPLE_LENGTH = 8192

# The start of each text format, as every release has written it.
_EXPORT_PATTERNS = frozendict(
    {
        "lin": rf"{LIN_ENTRY_PATTERN}\n(?:{LIN_ENTRY_PATTERN}\n|[^\n]*\Z)",
        "tsv": r"word\tpos\tneighbor\tscore\trank\t",
        "csv": r"word,pos,neighbor,score,rank,",
        "jsonl": r'\{"word": "[^\n]+", "pos": "\w+", "neighbor": "[^\n]+", "score": ',
        "solr": rf"# {_ORIGIN}",
        "opensearch": rf'(?:# |\{{\n[^\0]{{,100}}"){_CHECKSUM_PATTERN}',
        "postgres": rf"-- {_ORIGIN}",
        "html": rf"(?:<!doctype html><!--|/\*) {_CHECKSUM_PATTERN}",
        "skos": rf'@prefix skos: (?:[^\n]*\n){{4}} +skos:editorialNote "{_ORIGIN}',
        "tbx": rf"<\?xml [^\n]+\n<!-- {_CHECKSUM_PATTERN} -->",
        "graphml": r'<\?xml [^\n]+\n<graphml (?:[^\n]+\n){6}<key id="accepted" for="edge"',
        "nltk": r"\([^\n]+ \(desc \d+\.0\) \(sims\n",
        "word2vec": r"\d+ \d+\n(?:\S+\|(?:NOUN|VERB|ADJ|ADV|PROPN) -?\d\.\d{5}\s|\Z)",
        "mythes": rf"UTF-8\n(?:[^\n]+\|\d+\n\({POS_PATTERN}\)\||\d+\n(?:[^\n]+\|\d+\n|\Z)|\Z)",
    }
)
_EXPORT_SIGNATURE = re.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, pattern in _EXPORT_PATTERNS.items())
)
_ARCHIVE_SIGNATURE = re.compile(
    rb"PK\x03\x04.{26}(?:format\.npy|META-INF/manifest\.xml.{,2000}dictionaries\.xcu)", re.DOTALL
)


def detect_export_format(text_start: str) -> str | None:
    """Return the text format whose signature begins `text_start`, or None."""
    text_start = text_start.lstrip("\ufeff").replace("\r\n", "\n")
    match = _EXPORT_SIGNATURE.match(text_start)
    return match.lastgroup if match else None


def insert_checksum(text: str) -> str:
    """Replace the first checksum in `text` with that of `text`. An unedited export is unchanged."""
    text = re.sub(_CHECKSUM_PATTERN, CHECKSUM_PLACEHOLDER, text, count=1)
    checksum = CHECKSUM_PLACEHOLDER.rstrip("0") + xxh3_64_hexdigest(text.encode())
    return text.replace(CHECKSUM_PLACEHOLDER, checksum, 1)


def compute_archive_checksum(archive: ZipFile) -> bytes:
    """Return the comment that marks `archive` as an unedited export."""
    members = repr([(member.filename, member.CRC) for member in archive.infolist()])
    return (CHECKSUM_PLACEHOLDER.rstrip("0") + xxh3_64_hexdigest(members.encode())).encode()


def is_export_archive(head: bytes) -> bool:
    """Return whether `head` begins a zip file with the layout of an npz or .oxt export."""
    return bool(_ARCHIVE_SIGNATURE.match(head))


def detect_generated_text(text_start: str) -> str | None:
    """Return the reason to skip an export or a table of word pairs, or None for other text."""
    text_start = text_start[:_SAMPLE_LENGTH]
    if detect_export_format(text_start) or _GLOSSARY_HEADER.match(text_start):
        return "a thes export"
    if b"neighbo" not in text_start.encode(errors="replace").lower():  # faster than str.lower
        return None
    # A spreadsheet may have added title rows and columns, or changed the delimiter.
    lines = [line for line in text_start.lower().splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("#")]
    for line_index, line in enumerate(lines[:_MAX_TITLE_LINES]):
        cells = re.split(r"[\t,;|]", line.replace("neighbour", "neighbor"))
        column_names = {cell.strip(' "\ufeff') for cell in cells}
        if column_names >= {"word", "pos", "neighbor"}:
            rows = lines[line_index:]
            if 2 * sum(len(re.findall(r"[\t,;|]", row)) >= 2 for row in rows) > len(rows):
                return "review decisions" if "decision" in column_names else "a thes export"
    return None
