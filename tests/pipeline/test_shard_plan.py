"""The grouping of staged text into shards."""

from pathlib import Path

import numpy as np
import pytest

from thes.pipeline.stages.parsing import ParseTask, _plan_shards


@pytest.mark.parametrize("worker_count", [1, 2, 16])
@pytest.mark.parametrize("task_count", [0, 1, 7, 200])
def test_shards_cover_the_tasks_and_shrink_toward_the_end(task_count, worker_count):
    tasks = [
        ParseTask(Path(str(index)), False, np.arange(1), 40_000) for index in range(task_count)
    ]
    shards = list(_plan_shards(tasks, worker_count))
    paths = [task.staging_path for shard in shards for task in shard]
    assert paths == [task.staging_path for task in tasks]
    sizes = list(map(len, shards))
    assert sizes == sorted(sizes, reverse=True)
    assert all(size <= 4 for size in sizes)
    assert all(size == 1 for size in sizes[-worker_count:])
