"""The array helpers, compared with naive implementations."""

from collections import Counter

import numpy as np
import pytest

from thes.arrays import (
    concatenate_records,
    copy_records,
    count_by_key,
    find_distinct,
    find_indices,
    join_keys,
    renumber_ids,
    sort_pairs,
    sort_rows,
)
from thes.id_map import IdMap

RECORD_DTYPE = np.dtype([("key", "<u4"), ("flag", "?")])


@pytest.mark.parametrize("size", [0, 1, 300])
def test_find_indices(size):
    rng = np.random.default_rng(size)
    sorted_keys = np.unique(rng.integers(0, 400, size))
    query_keys = rng.integers(-5, 405, 500)
    index_by_key = {key: index for index, key in enumerate(sorted_keys.tolist())}
    expected = [index_by_key.get(key, -1) for key in query_keys.tolist()]
    assert find_indices(sorted_keys, query_keys).tolist() == expected


def test_record_helpers_preserve_all_fields():
    rows = [(key, key % 3 == 0) for key in np.random.default_rng(0).permutation(24).tolist()]
    records = np.array(rows, RECORD_DTYPE)
    assert concatenate_records([records[:5], records[:0], records[5:]]).tolist() == rows
    assert not np.shares_memory(concatenate_records([records]), records)
    assert copy_records(records).tolist() == rows
    assert not np.shares_memory(copy_records(records), records)
    table = records.reshape(4, 6)
    assert sort_rows(table, table["key"]).tolist() == [sorted(row) for row in table.tolist()]


def test_id_map_assigns_ids_in_insertion_order():
    id_map = IdMap()
    assert id_map.get_ids("abca").tolist() == [0, 1, 2, 0]
    assert id_map.keys_by_id == list("abc")
    assert id_map.get_ids("dbe").tolist() == [3, 1, 4]
    assert id_map.keys_by_id == list("abcde")


def test_find_distinct_matches_dictionary():
    for size in (0, 1, 500):
        keys = np.random.default_rng(size).integers(-20, 20, size)
        distinct_keys = list(dict.fromkeys(keys.tolist()))
        first_indices, ranks = find_distinct(keys)
        assert first_indices.tolist() == [keys.tolist().index(key) for key in distinct_keys]
        assert ranks.tolist() == [distinct_keys.index(key) for key in keys.tolist()]


@pytest.mark.parametrize("key_scale", [1, 1 << 50, 1 << 58])  # the last leaves no bits for values
@pytest.mark.parametrize("min_value", [0, -3])
def test_sort_pairs_and_count_by_key(key_scale, min_value):
    rng = np.random.default_rng(0)
    keys, values = rng.integers(-20, 20, 300) * key_scale, rng.integers(min_value, 90, 300)
    sorted_keys, sorted_values = sort_pairs(keys, values)
    assert sorted_keys.tolist() == sorted(keys.tolist())
    assert sorted(zip(sorted_keys, sorted_values, strict=True)) == sorted(
        zip(keys, values, strict=True)
    )
    totals = Counter()
    for key, value in zip(keys, values, strict=True):
        totals[key] += value
    assert list(zip(*count_by_key(keys, values), strict=True)) == sorted(totals.items())


@pytest.mark.parametrize("size", [0, 1, 60])
def test_join_keys_and_renumber_ids(size):
    left, right = np.random.default_rng(size).integers(0, 25, (2, size))
    expected = [(i, j) for i in range(size) for j in range(size) if left[i] == right[j]]
    assert list(zip(*join_keys(left, right), strict=True)) == expected
    np.testing.assert_equal(renumber_ids(left), tuple(np.unique(left, return_inverse=True)))
