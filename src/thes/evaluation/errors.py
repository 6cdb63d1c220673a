"""Errors in the input files of an evaluation."""

from pathlib import Path

from thes.errors import ThesError


class EvaluationError(ThesError):
    """A reference, a ratings file or an external thesaurus is missing or invalid."""


def make_read_error(path: Path, error: Exception) -> EvaluationError:
    reason = getattr(error, "strerror", None) or error
    return EvaluationError(f"Cannot read {path}: {reason}. Check the file's name and contents.")
