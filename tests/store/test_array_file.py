"""Array files, row tables and string tables round-trip, and corruption is detected."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_st
from xxhash import xxh3_64_intdigest

from thes import DamagedIndexError
from thes.store import strings as string_module
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.catalog import SEGMENT_DTYPE, Segment, encode_segments
from thes.store.rows import RowTable, merge_parts, write_part
from thes.store.schema import RecordLayout
from thes.store.strings import (
    StringTable,
    decode_strings,
    encode_string_table,
    encode_strings,
    hash_strings,
    transform_strings,
)

LAYOUT = RecordLayout(key=("key", "<u4"), value=("value", "<f4"))
DTYPES = st.sampled_from(["?", "u1", "<i2", "<u4", "<i8", "<f4", LAYOUT.dtype, SEGMENT_DTYPE])


def write_random_rows(directory, rng):
    lengths = rng.choice([0, 0, 1, 7, 300, 20_000], 40)
    rows = [np.zeros(length, LAYOUT.dtype) for length in lengths]
    for row in rows:
        row["key"], row["value"] = np.sort(rng.integers(2**32, size=len(row))), rng.random(len(row))
    part_paths = [
        write_part(
            directory / f"part-{start}",
            lengths[start : start + 9],
            np.concatenate(rows[start : start + 9]),
            delta_encoded=True,
        )
        for start in range(0, len(rows), 9)
    ]
    return rows, merge_parts(directory / "rows", part_paths)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(data=st.data(), compress=st.booleans())
def test_array_file_round_trips(tmp_path_factory, data, compress):
    shapes = numpy_st.array_shapes(max_dims=1 if compress else 3, min_side=0, max_side=6)
    arrays = data.draw(st.dictionaries(st.text(), numpy_st.arrays(DTYPES, shapes), max_size=4))
    metadata = data.draw(st.dictionaries(st.text(), st.integers() | st.text(), max_size=3))
    path = tmp_path_factory.mktemp("round-trip") / "arrays"
    array_file = ArrayFile(write_array_file(path, arrays, metadata, compress=compress))
    assert (array_file.array_names, array_file.metadata) == (list(arrays), metadata)
    for name, expected in arrays.items():
        actual = array_file[name]
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize("seed", range(3))
def test_row_table_round_trips(tmp_path, seed):
    rows, path = write_random_rows(tmp_path, np.random.default_rng(seed))
    table = RowTable(ArrayFile(path), LAYOUT)
    assert all(np.array_equal(table.read_row(index), row) for index, row in enumerate(rows))
    batches = [table.read_rows(start, stop) for start, stop in table.split_into_batches(5000)]
    assert np.array_equal(np.concatenate(batches), np.concatenate(rows))


def test_corrupt_byte_is_detected_or_has_no_effect(tmp_path):
    rng = np.random.default_rng(0)
    rows, path = write_random_rows(tmp_path, rng)
    original, detected_count = path.read_bytes(), 0
    for offset in [0, 100, *rng.integers(len(original), size=20), *range(-600, 0, 23)]:
        corrupted = bytearray(original)
        corrupted[offset] ^= 0x55
        (tmp_path / "corrupted").write_bytes(corrupted)
        try:
            table = RowTable(ArrayFile(tmp_path / "corrupted"), LAYOUT)
            assert np.array_equal(table.read_rows(0, len(table)), np.concatenate(rows))
        except DamagedIndexError:
            detected_count += 1
    assert detected_count > 40


@pytest.mark.parametrize("stop", [0, 10, -1])
def test_truncated_file_is_rejected(tmp_path, stop):
    path = write_array_file(tmp_path / "arrays", {"values": np.arange(100)})
    path.write_bytes(path.read_bytes()[:stop])
    with pytest.raises(DamagedIndexError, match="thes build"):
        ArrayFile(path)


def test_string_table_round_trips(tmp_path):
    strings = ["", "naïve", "a\tb", "\udcff"]
    array_file = ArrayFile(write_array_file(tmp_path / "table", encode_string_table("s", strings)))
    table = StringTable(array_file, "s")
    assert [table[index] for index in range(len(table))] == table.get_first(4) == strings
    assert StringTable(array_file, "s", verify=False).get_strings(np.arange(1, 3)) == strings[1:3]


def test_segment_encoding_matches_dtype():
    segment = Segment(2**64 - 1, 2**63, -3, 4, 5, True)
    assert Segment._fields == SEGMENT_DTYPE.names
    assert np.frombuffer(encode_segments([segment]), SEGMENT_DTYPE).tolist() == [segment]


def test_chunked_string_functions_match_single_strings(monkeypatch):
    monkeypatch.setattr(string_module, "_CHUNK_SIZE", 5)
    strings = ["", "Ärger", "ΟΔΟΣ", "", "a" * 20, "İ", "b"]
    data = encode_strings(strings)
    assert decode_strings(transform_strings(data, str.lower)) == list(map(str.lower, strings))
    assert hash_strings(data).tolist() == [xxh3_64_intdigest(text.encode()) for text in strings]
