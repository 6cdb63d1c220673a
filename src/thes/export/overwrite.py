"""Output path validation: an export may overwrite only an empty file or an earlier export."""

import re
import zipfile
import zlib
from pathlib import Path

from thes.corpus.generated import (
    LIN_ENTRY_PATTERN,
    compute_archive_checksum,
    detect_export_format,
    insert_checksum,
)
from thes.errors import UsageError
from thes.files import is_stream
from thes.store.decisions_record import get_default_decisions_path

_SIGNATURE_LENGTH = 1 << 16
_NPZ_MEMBERS = {"format.npy", "row_word.npy", "column_relation.npy", "relation_total.npy"}
# Every line of an export matches its format's pattern; lines that the user added rarely do.
_LINE_PATTERNS = frozendict(
    {
        "lin": LIN_ENTRY_PATTERN,
        "tsv": r"word\t.*\tcontexts|.*\t(?:true|false)\t",
        "csv": r"word,.*,contexts|.*,(?:true|false),",
        "jsonl": r'\{"word": .*"contexts": \[\]\}',
        "solr": r"# Made by thes .*|(.+) => \1, .+|.+ => \S+\|[\d.]+(?:,? \S+\|[\d.]+)*",
        "skos": r"|@prefix skos: .*|<\S+> (?:a |skos:related |skos:altLabel |skos:broader ).*"
        r"|    skos:(?:prefLabel|editorialNote|inScheme|scopeNote) .*",
        "graphml": r"</?(?:\?xml|graphml|key|graph|node|edge)\b.*",
        "nltk": r"\(.+ \(desc \d+\.0\) \(sims|.+\t\S+|\)\)",
        "word2vec": r"\d+ \d+|\S+\|[A-Z]+ [-\d. ]+",
    }
)


def validate_output_path(output_path: Path, index_directory: Path, decisions_path: Path) -> None:
    """Raise UsageError if `output_path` is reserved for an index or the decisions file."""
    real_path, index_directory = output_path.resolve(), index_directory.resolve()
    if real_path.is_relative_to(index_directory):
        raise _make_overwrite_error(output_path, "is inside the index directory")
    if real_path in (
        decisions_path.resolve(),
        get_default_decisions_path(index_directory).resolve(),
    ):
        raise _make_overwrite_error(output_path, "is the decisions file")


def validate_output_file(path: Path) -> None:
    """Raise UsageError if `path` is a file with content other than an unedited export."""
    if not is_stream(path) and path.exists() and path.stat().st_size and not _is_export(path):
        raise _make_overwrite_error(path, "exists and is not an unedited thes export")


def _make_overwrite_error(path: Path, reason: str) -> UsageError:
    return UsageError(f"Cannot overwrite {path}: it {reason}. Pass another path to -o.")


def _is_export(path: Path) -> bool:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return (
                    _NPZ_MEMBERS.issubset(archive.namelist())
                    or _is_thes_extension(archive)
                    or archive.comment == compute_archive_checksum(archive)
                )
        with path.open(encoding="utf-8-sig") as file:
            export_format = detect_export_format(file.read(_SIGNATURE_LENGTH))
            file.seek(0)
            if export_format is None:
                return False
            if export_format == "mythes":
                return _is_extension_member(path)
            if export_format in ("opensearch", "html", "tbx"):
                text = file.read()
                return insert_checksum(text) == text
            if export_format == "postgres":
                return file.read().endswith("$$;\nCOMMIT;\n")
            line_pattern = re.compile(f"(?:{_LINE_PATTERNS[export_format]})\n")
            return all(map(line_pattern.fullmatch, file))
    except UnicodeDecodeError, zipfile.BadZipFile, zlib.error:
        return False


def _is_thes_extension(archive: zipfile.ZipFile) -> bool:
    name = "description.xml"
    return name in archive.namelist() and b'<identifier value="thes.' in archive.read(name)


def _is_extension_member(path: Path) -> bool:
    """Compare `path` with its copy in the adjacent .oxt, as MyThes files have no signature."""
    extension_path = path.with_suffix(".oxt")
    if not zipfile.is_zipfile(extension_path):
        return False
    with zipfile.ZipFile(extension_path) as archive:
        is_member = _is_thes_extension(archive) and path.name in archive.namelist()
        return is_member and archive.read(path.name) == path.read_bytes()
