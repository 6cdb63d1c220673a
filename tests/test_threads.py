import os

import pytest

from thes.threads import map_in_threads


@pytest.mark.parametrize("count", [0, 3, 200])
def test_results_keep_the_order_of_items(count, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 4)
    assert map_in_threads(str, range(count)) == list(map(str, range(count)))
