"""Validation of the arguments of `build` and `score`, and their merging with stored options."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from thes import encoder
from thes.errors import UsageError
from thes.pipeline.progress import Progress
from thes.pipeline.roots import PathLike
from thes.scoring.word_encoder import NO_ENCODER
from thes.store.conditions import parse_conditions
from thes.store.manifest import Manifest
from thes.store.options import BuildOptions, parse_option_names
from thes.syntax.models import normalize_language_code


def validate_positive_integers(**options: int | None) -> None:
    for name, value in options.items():
        if value is not None and not (isinstance(value, Integral) and value >= 1):
            raise UsageError(f"{name} must be an integer >= 1, got {value!r}.")


def resolve_encoder_option(value: PathLike | None, progress: Progress | None) -> str | None:
    """Return the value to store. A wrong name fails now, not after the corpus is parsed."""
    if value is None:
        return None
    if str(value).lower() == NO_ENCODER:
        return NO_ENCODER
    try:
        return encoder.locate_encoder(value, (progress or Progress()).notice).name
    except encoder.HubUnreachableError:  # reported by the encoding stage
        return str(value)


def resolve_options(
    previous_manifest: Manifest | None, reset: Iterable[str], **overrides: Any
) -> BuildOptions:
    """Return the stored options, changed by `reset` and by the `overrides` that are not None."""
    reset = parse_option_names(reset)
    options = previous_manifest.options if previous_manifest else BuildOptions()
    if overrides.get("where") is not None:
        overrides["where"] = tuple(dict.fromkeys(map(str, parse_conditions(overrides["where"]))))
    if overrides.get("metadata") is not None:
        overrides["metadata"] = str(Path(overrides["metadata"]).expanduser().absolute())
    lang, model = overrides["lang"], overrides["model"]
    # A model implies a language, so changing either discards the stored value of the other.
    if model is not None:
        overrides["model"] = str(Path(model).absolute() if Path(model).is_dir() else model)
        options = replace(options, lang=None)
    elif previous_manifest:
        if lang is not None and normalize_language_code(lang) != previous_manifest.lang:
            options = replace(options, model=None)
        elif options.model and "model" in reset:
            options = replace(options, lang=previous_manifest.lang)
    return options.apply_overrides(reset, **overrides)
