"""The exports view: each format, the size of its export, and its download."""

import shutil
import tempfile
from functools import lru_cache
from pathlib import Path

from starlette.responses import Response

from thes.export.exporter import ExportReport, export_thesaurus
from thes.export.formats import FORMATS, resolve_format
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decisions
from thes.store.index import Index
from thes.web.api.context import ApiContext, JsonObject
from thes.web.downloads import make_file_response

# The suffix of any other format is its name.
_SUFFIXES = frozendict(lin="txt", solr="txt", word2vec="txt", postgres="sql", skos="ttl")


def list_formats(context: ApiContext) -> JsonObject:
    rows = [
        {"format": name, "weighted": weighted, "summary": _get_summary(name, weighted)}
        for name, export_format in FORMATS.items()
        for weighted in (False, True)
        if not weighted or "weighted" in export_format.option_names
    ]
    return {"rows": rows}


def _get_summary(format_name: str, weighted: bool) -> str:
    summary = FORMATS[format_name].summary.removesuffix(", plain or --weighted")
    return f"{summary}, with weights and related terms" if weighted else summary


def _run_export(
    output: Path | None,
    index: Index,
    decisions: Decisions,
    format_name: str,
    weighted: bool,
    pos: str | None,
    accepted_only: bool,
) -> ExportReport:
    return export_thesaurus(
        format_name,
        output,
        Thesaurus(index),
        pos=pos,
        accepted_only=accepted_only,
        decisions=decisions,
        weighted=weighted or None,
    )


@lru_cache(maxsize=256)
def _count_export(
    modification_time: int,
    index: Index,
    decisions: Decisions,
    *options: *tuple[str, bool, str | None, bool],
) -> JsonObject:
    report = _run_export(None, index, decisions, *options)
    return {"words": report.words, "pairs": report.pairs}


def count_export(
    context: ApiContext,
    format: str,
    weighted: bool = False,
    only: str | None = None,
    accepted_only: bool = False,
) -> JsonObject:
    decisions = context.decisions
    modification_time = decisions.path.stat().st_mtime_ns if decisions.path.exists() else 0
    options = format, weighted, only, accepted_only
    return _count_export(modification_time, context.thesaurus.index, decisions, *options)


def download_export(
    context: ApiContext,
    format: str,
    weighted: bool = False,
    only: str | None = None,
    accepted_only: bool = False,
) -> Response:
    """Return the export, as a zip archive if it has several files."""
    format = resolve_format(format)
    with tempfile.TemporaryDirectory(prefix="thes-") as directory:
        path = Path(directory, f"thesaurus-{format}{'-weighted' * weighted}")
        options = format, weighted, only, accepted_only
        report = _run_export(path, context.thesaurus.index, context.decisions, *options)
        suffix = _SUFFIXES.get(format, format)
        file_name = f"{path.name}.{'zip' if path.is_dir() else suffix}"
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        response = make_file_response(path.read_bytes(), file_name)
    response.headers["X-Left-Out"] = str(len(report.left_out))
    response.headers["X-Removed"] = str(len(report.removed))
    return response
