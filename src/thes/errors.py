"""Exceptions for errors that a user can correct. Each message names the cause and the remedy."""


class ThesError(Exception):
    """Base class of all thes exceptions."""


class UsageError(ThesError, ValueError):
    """An argument is invalid, regardless of the index contents."""


class CorpusError(ThesError):
    """The corpus is missing, empty or unusable as a whole."""


class ModelError(ThesError):
    """The parser model is missing or does not match the corpus language."""


class StoreError(ThesError):
    """The index is missing, locked, unwritable or of an unsupported version."""


class DamagedIndexError(StoreError):
    """An index file is missing, truncated or fails its checksum."""


class WorkerError(ThesError):
    """A worker process terminated, or the cluster cannot run the build."""
