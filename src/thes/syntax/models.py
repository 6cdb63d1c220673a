"""Locating a spaCy pipeline on disk or downloading it, without importing spaCy."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import xxhash

from thes.cache import get_cache_directory
from thes.errors import ModelError, UsageError
from thes.languages import LANGUAGE_PACKS, get_language_pack
lazy from thes.syntax.download import download_package, find_package

# Increment when the same model would parse the same text differently.
PARSER_VERSION = 4
SPACY_SERIES = "3.8"

_SIZES = ("sm", "md", "lg")  # "trf" would need PyTorch
_PIPELINE_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
# Files in a pipeline directory that cannot affect a parse.
_UNHASHED_PATHS = re.compile(
    r"ner/|README|LICENSE|accuracy\.json|meta\.json|(.*/)?(\.|__pycache__)"
)


@dataclass(frozen=True)
class Model:
    name: str
    version: str
    lang: str
    path: str  # the directory that contains config.cfg
    fingerprint: str  # changes whenever the parse would
    precision: str = "float32"  # of the fast path's matrix products


def locate_model(lang: str | None, model: str | None, notify: Callable[[str], None]) -> Model:
    """Return `model` (a name or directory), or the smallest pipeline for `lang` (default "en").

    `notify` receives download messages. Raise ModelError if the pipeline is unavailable,
    unreadable or not for `lang`.
    """
    precision = _get_precision()
    lang = normalize_language_code(lang) if lang else None
    directory = _find_model(model, notify) if model else _find_for_language(lang or "en", notify)
    try:
        meta = json.loads((directory / "meta.json").read_bytes())
        name = f"{meta['lang']}_{meta['name']}"
        fingerprint = _compute_fingerprint(directory, precision)
        located = Model(name, meta["version"], meta["lang"], str(directory), fingerprint, precision)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The model in {directory} cannot be read ({error}). Delete it or install it again."
        ) from error
    if lang and located.lang not in (lang, "xx"):
        raise ModelError(
            f"The model {name} is for the language {located.lang!r}, not {lang!r}. "
            "Pass only one of --lang and --model."
        )
    return located


def normalize_language_code(lang: str) -> str:
    """Return the bare language code: `de` for `DE`, `de-AT` and `de_DE.UTF-8`."""
    code = re.split("[-_]", lang.lower())[0]
    return "nb" if code == "no" else code


def _get_precision() -> str:
    """Return THES_PRECISION or its default. The integer kernels are tuned only for x86."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    choices = ("int8", "int16", "float32") if is_x86 else ("float32",)
    precision = os.environ.get("THES_PRECISION") or choices[0]
    if precision not in choices:
        raise UsageError(f"THES_PRECISION is {precision!r}. Set it to {' or '.join(choices)}.")
    return precision


def _find_pipeline_directory(directory: Path) -> Path | None:
    """Return `directory` if it is a pipeline, or else its newest versioned pipeline directory."""
    versioned_configs = sorted(directory.glob("*-[0-9]*/config.cfg"), reverse=True)
    configs = [directory / "config.cfg", *versioned_configs]
    return next((config.parent.absolute() for config in configs if config.is_file()), None)


def _find_model(model: str, notify: Callable[[str], None]) -> Path:
    return _find_pipeline_directory(Path(model).expanduser()) or _find_by_name(model, notify)


def _get_cache_path(name: str) -> Path:
    return get_cache_directory() / "models" / f"{name}-{SPACY_SERIES}"


def _find_local(name: str) -> Path | None:
    """Return the directory of the installed package `name`, or else of its cached download."""
    package = find_spec(name) if name.isidentifier() else None
    for location in (package and package.submodule_search_locations) or ():
        if installed_path := _find_pipeline_directory(Path(location)):
            return installed_path
    cache_path = _get_cache_path(name)
    return cache_path if (cache_path / "config.cfg").is_file() else None


def _download_first_available(names: list[str], notify: Callable[[str], None]) -> tuple[str, Path]:
    name, package = find_package(names, SPACY_SERIES, notify)
    if path := _find_local(name):
        return name, path
    download_package(name, package, _get_cache_path(name), notify)
    return name, _get_cache_path(name)


def _find_by_name(name: str, notify: Callable[[str], None]) -> Path:
    if path := _find_local(name):
        return path
    if not _PIPELINE_NAME.fullmatch(name):
        raise ModelError(
            f"{name} is not a spaCy pipeline. --model takes a directory that contains config.cfg, "
            "an installed pipeline package, or a name such as en_core_web_md."
        )
    return _download_first_available([name], notify)[1]


def _find_for_language(lang: str, notify: Callable[[str], None]) -> Path:
    """Return the `sm` pipeline if it is on disk, or else the smallest one in the channel."""
    default_name = get_language_pack(lang).spacy_pipeline
    if default_name is None:
        codes = sorted(code for code, pack in LANGUAGE_PACKS.items() if pack.spacy_pipeline)
        raise ModelError(
            f"spaCy has no pipeline for the language {lang!r}. Pass one of {', '.join(codes)} to "
            "--lang, pass a custom pipeline to --model, or build from pre-parsed CoNLL-U files."
        )
    names = [default_name.removesuffix("sm") + size for size in _SIZES]
    if path := _find_local(names[0]):
        return path
    # Caches the selected name, so that later builds need no network and use the same pipeline.
    default_name_path = _get_cache_path(f"default-{lang}")
    with suppress(OSError):
        if (name := default_name_path.read_text()) in names and (path := _find_local(name)):
            return path
    try:
        name, path = _download_first_available(names, notify)
    except ModelError:
        for name in names:
            if path := _find_local(name):
                notify(f"Using {name}, because no smaller model could be downloaded.")
                return path
        raise
    with suppress(OSError):
        default_name_path.write_text(name)
    return path


def _compute_fingerprint(directory: Path, precision: str) -> str:
    digest = xxhash.xxh3_128(f"{PARSER_VERSION} {version('spacy')} {precision}".encode())
    files = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*")}
    for name, path in sorted(files.items()):
        if path.is_file() and not _UNHASHED_PATHS.match(name):
            digest.update(f"\0{name}\0{path.stat().st_size}\0".encode())
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
