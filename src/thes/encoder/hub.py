"""Downloads from the Hugging Face model hub."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from threading import Thread

from huggingface_hub import constants, try_to_load_from_cache
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    RemoteEntryNotFoundError,
    XetDownloadError,
)
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]
lazy import httpx2
lazy from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_download, hf_hub_url

from thes.encoder.config import FileResolver, read_config
from thes.encoder.errors import EncoderError, HubUnreachableError, InvalidEncoderError

PROBE_TIMEOUT = 4.0  # seconds for any response from the endpoint, including DNS resolution
METADATA_TIMEOUT = 120.0  # a caching mirror may fetch a model before it responds


class _CacheMissError(Exception):
    """The hub cache does not record whether the model has a file."""


def _find_cached_file(name: str, relative_path: str) -> Path | None:
    result = try_to_load_from_cache(name, relative_path)
    if result is None:
        raise _CacheMissError
    return Path(result) if isinstance(result, str) else None


def _download_file(name: str, relative_path: str) -> Path | None:
    try:
        return Path(hf_hub_download(name, relative_path))
    except RemoteEntryNotFoundError:
        return None


def _probe_endpoint() -> None:
    """Raise unless the endpoint responds, with any status, within `PROBE_TIMEOUT`.

    The client's own requests retry for minutes, and its timeouts do not cover DNS resolution.
    """
    session = get_session()
    response: Future[object] = Future()

    def send_request() -> None:
        try:
            response.set_result(session.head(constants.ENDPOINT, timeout=2 * PROBE_TIMEOUT))
        except Exception as error:
            response.set_exception(error)

    Thread(target=send_request, daemon=True).start()
    response.result(PROBE_TIMEOUT)


def _check_model_access(name: str) -> None:
    """Raise, without retries, if the hub is unreachable or refuses the model."""
    _probe_endpoint()
    with suppress(RemoteEntryNotFoundError):
        get_hf_file_metadata(hf_hub_url(name, "modules.json"), timeout=METADATA_TIMEOUT)


def _resolve_snapshot(resolve_file: FileResolver) -> Path:
    """Resolve all required files, and return the directory that contains them."""
    directories = []

    def record_directory(relative_path: str) -> Path | None:
        if path := resolve_file(relative_path):
            directories.append(path.parents[relative_path.count("/")])
        return path

    read_config(cache(record_directory))
    return directories[-1]


def _convert_error(name: str, error: Exception) -> EncoderError:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status in (401, 403, 404):
        return InvalidEncoderError(
            f"The encoder {name} is not a directory, and {constants.ENDPOINT} has no such model or "
            f"denies access to it (HTTP {status}). Check the name, which has the form OWNER/MODEL. "
            "For a private or gated model, set HF_TOKEN."
        )
    if isinstance(error, OSError) and error.errno is not None:
        return EncoderError(
            f"Cannot save the encoder {name} in {constants.HF_HUB_CACHE}: {error.strerror}. "
            "Set HF_HOME to a writable directory with enough free space."
        )
    cause = f"HTTP {status}" if status else str(error).partition("\n")[0] or "timed out"
    return HubUnreachableError(
        f"Cannot download the encoder {name} from {constants.ENDPOINT}: {cause.rstrip('.')}. "
        "Check the network connection, or name a directory that contains the model."
    )


def fetch_snapshot(name: str, notify: Callable[[str], None]) -> Path:
    """Return the model's directory in the hub cache, after downloading any file that it lacks."""
    try:
        validate_repo_id(name)
    except HFValidationError:
        raise InvalidEncoderError(
            f"The encoder {name!r} is neither a directory nor a model name. "
            "Give an existing directory, or a name of the form OWNER/MODEL."
        ) from None
    with suppress(_CacheMissError):
        return _resolve_snapshot(partial(_find_cached_file, name))
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        _check_model_access(name)
        notify(f"Downloading the encoder {name} to {constants.HF_HUB_CACHE} (first use only)")
        return _resolve_snapshot(partial(_download_file, name))
    except (httpx2.HTTPError, OSError, XetDownloadError) as error:
        raise _convert_error(name, error) from error
