"""The location of downloaded pipelines and compiled kernels."""

import os
from pathlib import Path

import platformdirs


def get_cache_directory() -> Path:
    """Return THES_CACHE, or the platform's user cache directory."""
    try:
        return Path(os.environ.get("THES_CACHE") or platformdirs.user_cache_dir("thes")).absolute()
    except RuntimeError:  # no home directory, as for a container's arbitrary uid
        return Path(os.devnull, "thes")  # callers handle an unwritable cache
