"""Group the shard slices into batches, keeping the batches whose candidate files are stored.

A candidate file depends only on its slices, the language and the code. It holds no corpus position
or word id, so it stays valid when other text changes.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128, xxh3_128_hexdigest

from thes.errors import DamagedIndexError
from thes.pipeline.workers import batch_by_size
from thes.store.array_file import ArrayFile
from thes.store.schema import COMPONENT_SUFFIX
from thes.store.tokens import ShardSlice

_MIN_BATCH_TOKENS, _MAX_BATCH_TOKENS = 200_000, 2_000_000
_BATCHES_PER_WORKER = 4
# A stored batch below this share of the batch size is merged, so that updates leave few files.
_MIN_STORED_SHARE = 0.25
_SOURCE_PATTERNS = (
    *(f"{package}/*.py" for package in ("extraction", "languages", "terminology")),
    "pipeline/candidate*.py",
    "parse.py",
)


class Batch(NamedTuple):
    slices: list[ShardSlice]
    slice_keys: list[str]
    candidate_path: Path

    @property
    def segment_positions(self) -> np.ndarray:
        return np.concatenate([shard_slice.positions for shard_slice in self.slices])


def plan_batches(
    slices: Sequence[ShardSlice], lang: str, worker_count: int, directory: Path
) -> list[Batch]:
    """Return batches that cover `slices`, and delete all other candidate files in `directory`."""
    target_size = sum(item.token_count for item in slices) // (_BATCHES_PER_WORKER * worker_count)
    batch_size = int(np.clip(target_size, _MIN_BATCH_TOKENS, _MAX_BATCH_TOKENS))
    pending, copy_counts = dict[str, ShardSlice](), Counter[str]()
    for shard_slice in sorted(slices, key=lambda item: item.positions[0]):
        key = _hash_slice(shard_slice, lang)
        copy_counts[key] += 1  # repeated text gives equal slices
        pending[f"{key}-{copy_counts[key]}"] = shard_slice

    def pop_batch(keys: list[str]) -> Batch:
        name = xxh3_128_hexdigest(" ".join(keys).encode()) + COMPONENT_SUFFIX
        return Batch(list(map(pending.pop, keys)), keys, directory / name)

    def get_size(key: str) -> int:
        return pending[key].token_count

    batches = []
    for path in sorted(directory.glob(f"*{COMPONENT_SUFFIX}")):
        with suppress(DamagedIndexError):
            keys = ArrayFile(path).metadata["slice_keys"]
            is_current = all(map(pending.__contains__, keys))
            if is_current and sum(map(get_size, keys)) >= _MIN_STORED_SHARE * batch_size:
                batches.append(pop_batch(keys))
    batches += map(pop_batch, batch_by_size(list(pending), get_size, batch_size))
    for path in set(directory.iterdir()) - {batch.candidate_path for batch in batches}:
        path.unlink()
    return sorted(batches, key=lambda batch: batch.slices[0].positions[0])


def _hash_slice(shard_slice: ShardSlice, lang: str) -> str:
    name = shard_slice.shard_path.name  # a hash of its text and its parser
    digest = xxh3_128(f"{_hash_sources()} {lang} {name} {shard_slice.repeated_passages}".encode())
    digest.update(shard_slice.segment_indices.tobytes())
    return digest.hexdigest()


@cache
def _hash_sources() -> str:
    """Return a hash of the code that determines a candidate file."""
    package_directory = Path(__file__).parents[1]
    paths = [path for pattern in _SOURCE_PATTERNS for path in package_directory.glob(pattern)]
    return xxh3_128_hexdigest(b"".join(map(Path.read_bytes, sorted(paths))))
