import textwrap

import pytest

SENTENCES = (
    "The pilot boarded the tanker at dawn and asked the mate for the charts. The tugs waited near"
    " the breakwater while the crew prepared the lines. A launch carried the customs officers to"
    " the quay, where the agent signed their forms."
)
OTHER_SENTENCES = (
    "The keeper climbed the tower every evening and trimmed the wicks of the lamp. His daughter"
    " recorded the weather in a ledger and counted the passing ships. The inspector praised them"
    " both in his annual report to the board."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rope &amp;amp; tar cost the mate&#39;s wage.", ["Rope & tar cost the mate's wage."]),
        ("It sank.<br/><br/>We <b>swam</b> home.", ["It sank.", "We swam home."]),
        (r"It sank.\r\nWe swam to the caf\u00e9.", ["It sank.", "We swam to the café."]),
        ("A [[tugboat|tug]] tows [[barge]]s.", ["A tug tows barges."]),
        ("The maÃ®tre dâ€™ left.", ["The maître d' left."]),
        ("We moored.they slept,ate;drank.", ["We moored. they slept, ate; drank."]),
        ("Who rowed?Nobody did in 1902.Tugs came.", ["Who rowed? Nobody did in 1902. Tugs came."]),
        ("Take the skiff(the red one).", ["Take the skiff (the red one)."]),
        ('He said "row!"--we rowed.—Then rain.', ['He said "row!" -- we rowed. — Then rain.']),
        ("An anchor- age is an anchorage.", ["An anchorage is an anchorage."]),
        ("A deep- sea or deep-sea tug.", ["A deep-sea or deep-sea tug."]),
        ("They bought a deep\n-\nsea tug.", ["They bought a deep-sea tug."]),
    ],
)
@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_damage_is_repaired(read_file, text, expected, suffix):
    data = text if suffix == "txt" else 'id,text\n1,"{}"\n'.format(text.replace('"', '""'))
    assert read_file(f"log.{suffix}", data).texts == expected


@pytest.mark.parametrize(
    "text",
    [
        "Open tides.txt, Makefile.in or example.com with Node.js and os.path.join today.",
        "See https://example.org/a?the=1,The for the U.S.A. and a Ph.D. in 1,000 ways.",
        "Mark the word(s) in Figure 4H,I and call print(value) or System.Text there.",
        "Both pre- and postwar tugs have a C- as opposed to an N-terminus in the Cas gene.",
        r'Files in C:\new\Tables end with "\n" at AT&T, if a<b and c>d.',
        'Pass "--force" to sail--or not—today.',
        "Die Kund:innen in SÃO PAULO zahlen.",
    ],
)
def test_clean_text_is_unchanged(read_file, text):
    assert read_file("log.txt", text).texts == [text]


@pytest.mark.parametrize("step", [1, 5])
def test_line_numbers_are_removed(read_file, step):
    text = f"{SENTENCES} {OTHER_SENTENCES} {SENTENCES}"
    lines = [
        f"{number if number % step == 0 else '':>3}  {line}"
        for number, line in enumerate(textwrap.wrap(text, 40), 1)
    ]
    assert " ".join(read_file("deposition.txt", "\n".join(lines)).texts) == text


def test_pages_of_two_columns_are_read_in_order(read_file):
    text = f"{SENTENCES} {OTHER_SENTENCES}"
    lines = textwrap.wrap(f"{text} {text}", 40)[:24]
    pages = [
        "                    Harbour Gazette\n\n"
        + "".join(f"{lines[start + row]:46}{lines[start + row + 4]}\n" for row in range(4))
        + f"\n{start // 8 + 1:45}\n\f"
        for start in (0, 8, 16)
    ]
    assert read_file("gazette.txt", "".join(pages)).texts == [" ".join(lines)]


def test_table_rows_are_not_split_into_columns(read_file):
    rows = [f"{name + ' of the northern fleet':36}Built at the old yard." for name in "ABCD"]
    assert read_file("fleet.txt", "\n".join(rows)).texts == [" ".join(row.split()) for row in rows]


def test_superscript_citations_are_removed_but_not_exponents(read_file):
    page = "<p>Tugs tow barges<sup>1,2</sup> of 90 m<sup>2</sup> with Ca<sup>2+</sup>.<sup>7</sup>"
    assert read_file("a.html", page).texts == ["Tugs tow barges of 90 m2 with Ca2+."]
