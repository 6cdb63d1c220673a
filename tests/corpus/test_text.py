import random
import textwrap
import tracemalloc

import pytest

from thes.corpus.discovery import discover_files
from thes.corpus.documents import ReadError
from thes.corpus.input_stream import BLOCK_SIZE
from thes.corpus.limits import MAX_PASSAGE_LENGTH
from thes.corpus.reader import read_documents

PROSE = [
    "The pilot boarded the tanker before dawn, and the crew of the Northern Star watched her climb"
    " the ladder. She checked the charts, spoke to Captain Moreau and ordered the tugs to wait.",
    "At six the tide turned. The engines started, the lines came aboard one after another, and the"
    " long ship moved slowly past the breakwater towards the open sea.",
]
ACCENTED = "Zoë’s crêpe stall sold a “soufflé” to the señor. The purée was très cher."


@pytest.mark.parametrize("width", [30, 45, 60, 72, 100])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_wrapped_text_is_unwrapped(read_file, width, case):
    text = "\n\n".join(textwrap.fill(case(paragraph), width) for paragraph in PROSE)
    assert read_file("a.txt", text).texts == [case(paragraph) for paragraph in PROSE]


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\r\r\n", " \n", "\n\n"])
def test_newline_styles_are_equivalent(read_file, newline):
    text = "\n\n".join(textwrap.fill(paragraph, 50) for paragraph in PROSE)
    assert read_file("a.txt", text.replace("\n", newline)).texts == PROSE


def test_emphasis_underscores_are_stripped(read_file):
    assert read_file("a.txt", "_That_ ship is _very late._ See port_a.").texts == [
        "That ship is very late. See port_a."
    ]


def test_email_quote_prefix_is_stripped(read_file):
    text = textwrap.indent(textwrap.fill(PROSE[0], 60), "> > ")
    assert read_file("a.txt", text).texts == PROSE[:1]


def test_headings_and_bullets_are_separate_passages(read_file):
    text = (
        f"Leaving port\n{textwrap.fill(PROSE[0], 60)}\n"
        "- Sound the horn twice and wait for the harbour master to\n  answer\n- Raise the flag\n"
    )
    assert read_file("a.txt", text).passages == [
        ("Leaving port", 1),
        (PROSE[0], 2),
        ("Sound the horn twice and wait for the harbour master to answer", 6),
        ("Raise the flag", 8),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        PROSE,
        ["Crane four is stuck", "Gate two will not open after the storm", "Lights out on the pier"],
        ["crane four is stuck", "gate two will not open after the storm", "lights out on the pier"],
        [f"berth {number} is free again. the next ship may come in" for number in range(30)],
        [f"Berth {number} is free again and the next ship may come in" for number in range(30)],
        ["need a tug", "On my way.", "thanks a lot", "where are you?", "close to the outer buoy"],
    ],
)
def test_one_record_per_line_is_not_unwrapped(read_file, lines):
    assert read_file("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize(
    ("left", "right", "context", "expected"),
    [
        ("navi-", "gator", "", "navigator"),
        ("light-", "house", "The lighthouse is a house with a light.", "lighthouse"),
        ("deep-", "sea", "We like deep-sea fish.", "deep-sea"),
        ("co-", "pilots", "A co-pilot came.", "co-pilots"),
        ("anti-", "French", "", "anti-French"),
        ("self-", "righting", "", "self-righting"),
        ("in-", "and outbound", "", "in- and outbound"),
        ("thous-", "and", "A thousand came.", "thousand"),
        ("navi\xad", "gator", "", "navigator"),
    ],
)
def test_line_final_hyphen_is_resolved(read_file, left, right, context, expected):
    text = f"Everyone on the quay was looking at the {left}\n{right} that day. {context}"
    assert f"the {expected} that" in read_file("a.txt", text).texts[0]


def test_hyphens_are_preserved_without_discretionary_breaks(read_file):
    start = "Everyone on the quay was looking at the "
    text = f"{start}deep-\nsea boat. A deep-sea boat.\n\n" * 3 + f"{start}twin-\nscrew tug."
    assert read_file("a.txt", text).texts[-1] == f"{start}twin-screw tug."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("repeat_count", [1, 5000])
def test_encoding_is_detected(read_file, encoding, repeat_count):
    data = (f"{ACCENTED}\r\n" * repeat_count).encode(encoding)
    assert read_file("a.txt", data).texts == [ACCENTED.replace("’", "'")] * repeat_count


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_encoding_is_detected_after_ascii_prefix(read_file, encoding):
    data = (f"{PROSE[0]}\n" * 3000 + ACCENTED).encode(encoding)
    assert read_file("a.txt", data).texts[-1] == ACCENTED.replace("’", "'")


@pytest.mark.parametrize("repeat_count", [3, 5000])
def test_undecodable_bytes_are_reported(read_file, repeat_count):
    data = f"{ACCENTED}\n".encode() * repeat_count + "A café opened.\n".encode("cp1252")
    with pytest.raises(ReadError, match="undecodable: byte 0xE9 after .*A caf"):
        read_file("a.txt", data)


def test_line_numbers_continue_across_blocks(read_file):
    lines = [f"Ship {number} carried crème and coal to the port." for number in range(1, 20_000)]
    actual = read_file("a.txt", "\r\n".join(lines)).passages
    assert actual == [(line, number) for number, line in enumerate(lines, 1)]


def test_long_line_is_split_at_sentence_boundaries(read_file):
    text = " ".join(PROSE * 3000)
    texts = read_file("a.txt", text).texts
    assert " ".join(texts) == text
    assert all(
        len(passage_text) <= MAX_PASSAGE_LENGTH and passage_text.endswith(".")
        for passage_text in texts
    )


@pytest.mark.parametrize("fragment", [f"{PROSE[0]} ", "QUJD"])
def test_peak_memory_is_below_file_size(tmp_path, fragment):
    (tmp_path / "a.txt").write_text(fragment * (12_000_000 // len(fragment)) + " The end.")
    (source,) = discover_files([tmp_path], tmp_path / "index")
    tracemalloc.start()
    for document in read_documents(source, None, lambda skip: None):
        for passage in document.passages:
            last_text = passage.text
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last_text.endswith("The end.")
    assert peak_bytes < 5_000_000


@pytest.mark.parametrize("length", [201, 100_000, 5 * BLOCK_SIZE + 7])
def test_long_runs_are_dropped_and_counted(read_file, length):
    result = read_file("a.txt", f"First line.\nOpen {('x:' * length)[:length]} at once.")
    assert result.texts == ["First line.", "Open at once."]
    assert result.skips[0].detail == "1 of over 200 characters, the first at line 2"


def test_unspaced_script_is_not_dropped(read_file):
    text = "船が港を出た。" * 3000
    assert "".join(read_file("a.txt", text).texts) == text


def test_paragraph_splitting_preserves_letters(read_file):
    rng = random.Random(2)
    fragments = [
        "ship",
        "Port",
        "to",
        "sails.",
        " ",
        " ",
        " ",
        "\n",
        "\n",
        "-\n",
        ",",
        "\n\n",
        "\t",
    ]
    for _ in range(300):
        text = "Go " + "".join(rng.choices(fragments, k=rng.randrange(200)))
        actual = "".join(read_file("a.txt", text).texts)
        assert list(filter(str.isalpha, actual)) == list(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("photo", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        ("blob.dat", random.Random(3).randbytes(5000), "not text"),
        ("logo.svg", "<svg/>", "not text"),
        ("site.css", "p { color: red }", "code or settings"),
        ("letter", r"{\rtf1 Dear all}", "unsupported format"),
        ("a.txt", "", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_non_text_file_is_rejected(read_file, name, data, reason):
    with pytest.raises(ReadError) as error_info:
        read_file(name, data)
    assert (error_info.value.skip.reason, error_info.value.skip.is_failure) == (reason, False)


def test_deleted_file_is_a_failure(tmp_path):
    (tmp_path / "a.txt").write_text("Soon gone.")
    (source,) = discover_files([tmp_path], tmp_path / "index")
    (tmp_path / "a.txt").unlink()
    with pytest.raises(ReadError) as error_info:
        list(read_documents(source, None, print))
    assert error_info.value.skip.is_failure
