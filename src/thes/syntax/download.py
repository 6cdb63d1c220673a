"""Download a spaCy pipeline from a conda channel."""

import asyncio
import hashlib
import json
import math
import os
import re
import shutil
import tempfile
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from rattler import Client, Gateway, RepoDataRecord
from rattler.package_streaming import download_to_path, extract

from thes.errors import ModelError, UsageError

_DEFAULT_CHANNEL = "conda-forge"
_DEFAULT_TIMEOUT_SECONDS = 60
_RETRY_DELAYS_SECONDS = (1, 2, 4)
_POLL_SECONDS = 0.25
# rattler's timeout covers a whole request, so it must exceed any download on a slow link.
_REQUEST_TIMEOUT_SECONDS = 86_400
_PACKAGE_PREFIX = "spacy-model-"
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=/t/)[^/\s]+")


def find_package(
    names: Sequence[str], series: str, notify: Callable[[str], None]
) -> tuple[str, RepoDataRecord]:
    """Return the first of `names` available for spaCy `series`, and its newest package."""

    async def query_channel(directory: Path) -> list[RepoDataRecord]:
        gateway = Gateway(cache_dir=directory, client=Client(timeout=_REQUEST_TIMEOUT_SECONDS))
        specs = [f"{_PACKAGE_PREFIX}{name} {series}.*" for name in names]
        sources = await gateway.query([_get_channel()], ["noarch"], specs, recursive=False)
        return [record for source in sources for record in source]

    with tempfile.TemporaryDirectory(prefix="thes-", ignore_cleanup_errors=True) as directory:
        records = _run_with_retries(query_channel, Path(directory), names[0], notify)
    for name in names:
        matches = [record for record in records if record.name.source == _PACKAGE_PREFIX + name]
        if matches:
            return name, max(matches, key=lambda record: (record.version, record.build_number))
    raise ModelError(
        _redact_credentials(
            f"The channel {_get_channel()} does not have {' or '.join(names)} for spaCy {series}."
            f"\nInstall the model with `python -m spacy download {names[0]}`, then build again."
        )
    )


def download_package(
    name: str, package: RepoDataRecord, target: Path, notify: Callable[[str], None]
) -> None:
    """Create the directory `target` atomically, with the pipeline that `package` contains."""
    work_directory = target.with_name(f"{target.name}.part")

    async def download_and_verify(directory: Path) -> Path:
        suffix = ".conda" if package.url.endswith(".conda") else ".tar.bz2"
        archive = directory / f"package{suffix}"
        if package.url.startswith("file:"):
            shutil.copyfile(Path.from_uri(package.url), archive)
        else:
            await download_to_path(Client(timeout=_REQUEST_TIMEOUT_SECONDS), package.url, archive)
        with archive.open("rb") as file:
            if hashlib.file_digest(file, "sha256").digest() != package.sha256:
                raise ValueError("the package does not match its checksum")
        extract(archive, directory / "package")
        for config in directory.rglob("config.cfg"):
            return config.parent
        raise ValueError("the package contains no config.cfg")

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if (target / "config.cfg").is_file():
                return  # a concurrent build has downloaded it
            size = f" ({math.ceil(package.size / 1e6)} MB)" if package.size else ""
            notify(f"Downloading the spaCy model {name}{size} to {target.parent} (first use only)")
            shutil.rmtree(target, ignore_errors=True)
            try:
                _run_with_retries(download_and_verify, work_directory, name, notify).rename(target)
            finally:
                shutil.rmtree(work_directory, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"The spaCy model {name} is not installed, and cannot be saved in {target.parent} "
            f"({error.strerror}).\nSet THES_CACHE to a writable directory, or install the model "
            f"with `python -m spacy download {name}`."
        ) from error
    notify(_describe_licence(name, target))


def _describe_licence(name: str, pipeline_directory: Path) -> str:
    """Read the licence from meta.json, because the channel lists MIT for every pipeline."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if licence := json.loads((pipeline_directory / "meta.json").read_bytes())["license"]:
            restriction = ", which forbids commercial use" if "-NC" in licence else ""
            return f"The licence of {name} is {licence}{restriction}."
    return f"{name} states no licence."


def _get_channel() -> str:
    channel = os.environ.get("THES_MODEL_CHANNEL")
    if channel and Path(channel).is_dir():
        return Path(channel).absolute().as_uri()
    return channel or _DEFAULT_CHANNEL


def _get_timeout() -> float:
    value = os.environ.get("THES_DOWNLOAD_TIMEOUT") or _DEFAULT_TIMEOUT_SECONDS
    with suppress(ValueError):
        if float(value) > 0:
            return float(value)
    raise UsageError(f"THES_DOWNLOAD_TIMEOUT is {value!r}. Set it to a positive number of seconds.")


def _redact_credentials(message: str) -> str:
    return _URL_CREDENTIALS.sub("***", message)


def _run_with_retries[T](
    transfer: Callable[[Path], Awaitable[T]],
    work_directory: Path,
    name: str,
    notify: Callable[[str], None],
) -> T:
    """Call `transfer` with an empty subdirectory of `work_directory` until it succeeds."""
    timeout, delays = _get_timeout(), list(_RETRY_DELAYS_SECONDS)
    while True:
        shutil.rmtree(work_directory, ignore_errors=True)
        directory = work_directory / f"attempt-{len(delays)}"
        directory.mkdir(parents=True, exist_ok=True)
        try:
            return _run_coroutine(_await_with_idle_timeout(transfer(directory), directory, timeout))
        except Exception as error:  # rattler's exceptions share no base class
            cause = _redact_credentials(" ".join(str(error).split()) or type(error).__name__)
            if not delays:
                raise ModelError(
                    f"The spaCy model {name} is not installed and could not be downloaded from "
                    f"{_redact_credentials(_get_channel())} in {len(_RETRY_DELAYS_SECONDS) + 1} "
                    f"attempts ({cause}).\nSet THES_MODEL_CHANNEL to a mirror, install the model "
                    f"with `python -m spacy download {name}`, or copy its directory from another "
                    "machine and name that with --model."
                ) from None
            notify(f"The download failed ({cause}). Retrying in {delays[0]} s.")
            time.sleep(delays.pop(0))


async def _await_with_idle_timeout[T](transfer: Awaitable[T], directory: Path, timeout: float) -> T:
    """Raise TimeoutError if the size of `directory` does not change for `timeout` seconds."""
    task = asyncio.ensure_future(transfer)
    last_size, deadline = 0, time.monotonic() + timeout
    while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
        with suppress(FileNotFoundError):  # rattler renames its temporary files
            size = sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())
            if size != last_size:
                last_size, deadline = size, time.monotonic() + timeout
        if time.monotonic() > deadline:
            raise TimeoutError(
                f"timed out: no data for {timeout:g} s; THES_DOWNLOAD_TIMEOUT sets this limit"
            )
    return task.result()


def _run_coroutine[T](coroutine: Coroutine[None, None, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(coroutine)
    with ThreadPoolExecutor(1) as executor:  # a notebook's thread already runs an event loop
        return executor.submit(asyncio.run, coroutine).result()
