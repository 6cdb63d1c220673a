"""Kernels run whether or not a cache directory is writable."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import thes
from thes.cache import get_cache_directory

KERNEL_SOURCE = """
from thes.jit import compile_cached

@compile_cached()
def double(value):
    return 2 * value

assert double(21) == 42
print(sum(double.stats.cache_hits.values()))
"""


@pytest.fixture
def count_cache_hits(tmp_path):
    """Run a kernel in a new process. A file at a directory's path blocks writes even for root."""
    (tmp_path / "kernel.py").write_text(KERNEL_SOURCE)
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()

    def run_kernel(cache_directory):
        environment = os.environ | {"HOME": str(tmp_path / "home"), "THES_CACHE": cache_directory}
        for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
            environment.pop(name, None)
        command = [sys.executable, tmp_path / "kernel.py"]
        return int(subprocess.check_output(command, env=environment))

    return run_kernel


def test_read_only_installation_caches_in_thes_cache(count_cache_hits, tmp_path):
    cache_directory = tmp_path / "cache"
    assert [count_cache_hits(str(cache_directory)) for _ in range(2)] == [0, 1]
    [index_file] = cache_directory.rglob("*.nbi")
    index_file.unlink()
    index_file.mkdir()  # can be neither read nor replaced
    assert count_cache_hits(str(cache_directory)) == 0


def test_kernel_runs_without_writable_directory(count_cache_hits, tmp_path):
    assert count_cache_hits("") == count_cache_hits(str(tmp_path / "home" / "cache")) == 0


def test_account_without_home_has_unwritable_cache(monkeypatch):
    for name in ("HOME", "THES_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    with pytest.raises(NotADirectoryError):
        get_cache_directory().mkdir(parents=True)


def test_no_kernel_uses_default_numba_cache():
    sources = Path(thes.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if "cache=True" in path.read_text()] == ["jit.py"]
