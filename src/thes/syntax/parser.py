"""Selection between the fast path and `nlp.pipe`. spaCy and numba are imported lazily."""

import hashlib
import os
import pickle
import platform
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import xxhash

from thes.cache import get_cache_directory
from thes.files import write_atomically
from thes.parse import Parse
from thes.syntax.agreement import compute_agreement
from thes.syntax.models import Model
lazy from thes.syntax.extracted_pipeline import ExtractedPipeline, extract_pipeline
lazy from thes.syntax.fast_parser import FastParser
lazy from thes.syntax.pickling import pickle_without_spacy
lazy from thes.syntax.spacy_parser import SpacyParser, load_pipeline, require_annotations
lazy from thes.syntax.weights import UnsupportedPipelineError, require_support

# Below 1 because rounding may decide near-ties differently; the check is for misread weights.
_MIN_AGREEMENT = 0.97
# int8 decides more of them differently, especially in sample texts of another language.
_MIN_INT8_AGREEMENT = 0.7
_FAST_PATH_RESULT = "fast"
_CHECKSUM_SIZE = 16
_CHECK_TEXTS = [
    "The ferry, which hadn't sailed since 3 p.m. on Friday, was towed away (at a cost of $4,200).",
    "Who did you give it to? I don't know; there are e-mails that Dr. Okafor's staff can't find.",
    "Let's say that the mice were faster than the geese, and that they've been hiding ever since.",
    "Yes",
]


class Parser(Protocol):
    notice: str | None  # why nlp.pipe runs instead of the fast path
    labels: tuple[str, ...]  # the dependency labels

    def parse(self, texts: list[str]) -> Parse:
        """Parse each single-spaced text as one passage, independently of all other texts."""


def prepare_parser(model: Model) -> None:
    """Compile the kernels and check `model`, unless the result is cached for this machine.

    Call this before starting workers, so that they do not each repeat the work.
    """
    if _load_check_result(model) is None:
        load_parser(model)


@cache
def load_parser(model: Model) -> Parser:
    check_result = _load_check_result(model)
    if check_result == _FAST_PATH_RESULT:
        if (pipeline := _load_cached_pipeline(model)) is None:
            pipeline = extract_pipeline(load_pipeline(model))
            _save_pipeline(model, pipeline)
        return FastParser(pipeline, model.precision)
    if check_result is not None:
        return SpacyParser(model, load_pipeline(model), check_result)
    parser = _select_parser(model, load_pipeline(model))
    _write_cache_file(_get_check_path(model), (parser.notice or _FAST_PATH_RESULT).encode())
    return parser


def _select_parser(model: Model, nlp: Any) -> Parser:
    """Return a FastParser if it supports `nlp` and agrees with spaCy, or else a SpacyParser."""
    texts = _get_check_texts(nlp.lang)
    spacy_parser = SpacyParser(model, nlp)
    expected = spacy_parser.parse(texts)
    require_annotations(model, expected)
    try:
        pipeline = extract_pipeline(nlp)
        fast_parser = FastParser(pipeline, model.precision)
        agreement = min(compute_agreement(fast_parser.parse(texts), expected))
        if model.precision == "int8" and _MIN_INT8_AGREEMENT <= agreement < _MIN_AGREEMENT:
            agreement = min(compute_agreement(FastParser(pipeline, "int16").parse(texts), expected))
        require_support(agreement >= _MIN_AGREEMENT, "the fast path parses a sample differently")
    except UnsupportedPipelineError as reason:
        spacy_parser.notice = (
            f"{model.name} runs through spaCy's nlp.pipe, which is slower: {reason}."
        )
        return spacy_parser
    _save_pipeline(model, pipeline)
    return fast_parser


def _get_check_texts(lang: str) -> list[str]:
    examples = []
    with suppress(ImportError, AttributeError):
        examples = import_module(f"spacy.lang.{lang}.examples").sentences
    texts = [" ".join(text.split()) for text in [*examples, *_CHECK_TEXTS]]
    return [*texts, " ".join(texts)]


def _compute_digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


def _compute_code_digest() -> str:
    """Return a digest that changes with the code that extracts and runs a pipeline."""
    package_directory = Path(__file__).parent
    sources = [
        *package_directory.glob("*.py"),
        *package_directory.with_name("languages").glob("*.py"),
        package_directory.with_name("llvm_ir.py"),
    ]
    return _compute_digest(
        [version(library) for library in ("thinc", "numba", "numpy")],
        sys.version,
        [(str(source), source.stat().st_mtime_ns) for source in sorted(sources)],
    )


def _get_check_path(model: Model) -> Path:
    """Return a path keyed by the check's inputs. The host name is a proxy for the CPU model."""
    host = platform.machine(), platform.node()
    name = _compute_digest(model.fingerprint, _compute_code_digest(), host)
    return get_cache_directory() / "checks" / name


def _load_check_result(model: Model) -> str | None:
    try:
        return _get_check_path(model).read_text()
    except OSError:
        return None


def _get_pipeline_path(model: Model) -> Path:
    """Return one path per model and installation, so that an upgrade replaces the file."""
    return get_cache_directory() / "pipelines" / _compute_digest(model.path, __file__)


def _compute_checksum(model: Model, data: bytes | memoryview) -> bytes:
    """Return a checksum of the pickle `data` that also covers the inputs it was made from."""
    checksum = xxhash.xxh3_128(f"{model.fingerprint} {_compute_code_digest()}".encode())
    checksum.update(data)
    return checksum.digest()


def _load_cached_pipeline(model: Model) -> ExtractedPipeline | None:
    """Return None if the cache file is missing, outdated, damaged or not this account's own."""
    try:
        with _get_pipeline_path(model).open("rb") as file:
            status = os.fstat(file.fileno())
            # Loading runs code, so no other account may be able to supply the file.
            if os.name == "posix" and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
                return None
            content = memoryview(file.read())
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
    return pickle.loads(data) if checksum == _compute_checksum(model, data) else None


def _save_pipeline(model: Model, pipeline: ExtractedPipeline) -> None:
    if data := pickle_without_spacy(pipeline):
        _write_cache_file(_get_pipeline_path(model), _compute_checksum(model, data) + data)


def _write_cache_file(path: Path, content: bytes) -> None:
    with suppress(OSError):  # without a writable cache, each process repeats the work
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path, 0o644, fsync=False, preserve_target=False) as file:
            file.write(content)
