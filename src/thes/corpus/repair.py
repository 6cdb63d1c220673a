"""Repair the damage that earlier conversions leave inside paragraphs.

Each repair is gated by a substring test, because nearly all paragraphs need none.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

lazy import ftfy

from thes.corpus.dehyphenation import join_split_words
from thes.languages.sentence_openers import SENTENCE_OPENERS

_BATCH_SIZE = 1 << 18  # bytes that provide the spellings for `join_split_words`

# Maps UTF-8 to "A" for a capital, "a" for another letter, "0" for a digit, ")" for a closing mark
# and "." for a mark that may separate two words.
_BYTE_CLASSES = b"".join(
    b"." if byte in b".,;:!?("
    else b")" if byte in b')"'
    else b"a" if byte > 0x7F or chr(byte).islower()
    else b"A" if chr(byte).isupper()
    else b"0" if chr(byte).isdigit()
    else b" "
    for byte in range(256)
)  # fmt: skip
# These start with a literal, which makes the search several times faster.
_UNSPACED_MARK = re.compile(
    rb"\.[aA](?:(?<=[aA]a\..)|(?<=0000\..)|(?<=[aA0)]\)\..)|(?<=AA\.A)(?=[aA]))"
)
_LOOSE_HYPHEN = re.compile(r"-(?:-| (?<=\w- ))")
_LOOSE_DASH = re.compile(r"—(?:(?<=\W—)|\W)")
_RIGHT_WORD = re.compile(r"[^\W\d_]++(?!\w)")
_LEFT_WORD = re.compile(r"""(?:^|[\s"“(,;.!?])(\w++(?:['’-]\w++)*+)[)"”]{0,2}\Z""")
_CODE_TOKEN = re.compile(r"[/\\@=_<>{}$]|www\.|::|\(\)|^\.|\.(?:com|org|net|edu|gov)\b")
_PROSE_BRACKET = re.compile(r"[^\W\d_]++(?: [^\W\d_]++)++[ ,)]")
_CONTEXT_BYTES = 100

# The UTF-8 of a lead byte and a continuation byte that were decoded as Windows-1252.
_MOJIBAKE = re.compile(rb"\xc3[\x82-\xb4](?:\xc2|\xc5|\xc6\x92|\xcb|\xe2[\x80\x82\x84])|\xc3\x83 ")
# The tokenizer splits at a dash only between two letters or digits.
_UNSPACED_DASH = re.compile(
    r"""[-—](?:(?<=—)|-++)(?:(?:(?<=\w[.,;:!?"'”’)\]]--)|(?<=[.,;:!?]["'”’)]--)|(?<=[.,;:!?"'”’)\]]—))"""
    r"""(?=["'“‘(]?\w)|(?<=\S[-—])(?<![ -]--)(?=["“‘(]\w))"""
)


def repair_paragraphs(paragraphs: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """Repair the text of each (text, source position) pair."""
    batch: list[tuple[str, int]] = []
    split_indices: list[int] = []  # of the paragraphs that may have a split word
    size = 0
    for text, source_position in paragraphs:
        data = text.encode("utf-8", "replace")
        if not text.isascii() and _MOJIBAKE.search(data):
            text = ftfy.fix_encoding(text)
            data = text.encode("utf-8", "replace")
        if _UNSPACED_MARK.search(classes := data.translate(_BYTE_CLASSES)):
            text = _insert_spaces(data, classes) or text
        if has_loose_hyphen := "-" in text and _LOOSE_HYPHEN.search(text):
            split_indices.append(len(batch))
        if has_loose_hyphen or ("—" in text and _LOOSE_DASH.search(text)):
            text = _UNSPACED_DASH.sub(r" \g<0> ", text)
        batch.append((text, source_position))
        size += len(data)
        if size > _BATCH_SIZE:
            yield from _join_split_words(batch, split_indices) if split_indices else batch
            batch, split_indices, size = [], [], 0
    yield from _join_split_words(batch, split_indices) if split_indices else batch


def _join_split_words(
    batch: list[tuple[str, int]], indices: list[int]
) -> Iterable[tuple[str, int]]:
    texts, positions = zip(*batch, strict=True)
    return zip(join_split_words(list(texts), indices), positions, strict=True)


def _insert_spaces(data: bytes, classes: bytes) -> str | None:
    """Return the text of `data` with its missing spaces, or None if it lacks none."""
    offsets = []
    for match in _UNSPACED_MARK.finditer(classes):
        offset = match.start()
        before = data[max(offset - _CONTEXT_BYTES, 0) : offset].rpartition(b" ")[2]
        after = data[offset + 1 : offset + _CONTEXT_BYTES]
        mark = chr(data[offset])
        if _is_separator(before.decode(errors="ignore"), mark, after.decode(errors="ignore")):
            offsets.append(offset + (mark != "("))
    if not offsets:
        return None
    return b" ".join(data[start:end] for start, end in pairwise([0, *offsets, None])).decode()


def _is_separator(before: str, mark: str, after: str) -> bool:
    """Return whether `mark` separates two words of prose. `before` has no space."""
    if mark == "(" and not _PROSE_BRACKET.match(after):  # "word(s)", "print(value)"
        return False
    left_match, right_match = _LEFT_WORD.search(before), _RIGHT_WORD.match(after)
    if not (left_match and right_match):
        return False
    if _CODE_TOKEN.search(before + mark + after.partition(" ")[0]):
        return False
    left, right = left_match[1], right_match[0]
    is_left_word = len(left) > 1 and left[-2:].isalpha() and left[-1].islower()
    is_left_year = left.isdecimal() and len(left) == 4
    is_opener = right.lower() in SENTENCE_OPENERS
    if not (is_left_word or is_left_year or (is_opener and left.isalpha() and left.isupper())):
        return False
    if not (is_opener or right[1:].islower()):
        return False
    if mark not in ".:":
        return len(left) > 2 or (is_opener and mark != "(")
    # These two also occur in file names, qualified identifiers and "Kund:innen".
    if mark in before or not after.startswith((" ", ", ", "'", "’"), len(right)):
        return False
    if right.islower():
        return is_opener and not left.istitle()  # "Makefile.in"
    return is_opener or (right.istitle() and (is_left_year or (left.islower() and len(left) > 2)))
