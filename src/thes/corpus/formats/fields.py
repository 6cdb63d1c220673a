"""Select the field of a file's records that contains the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from thes.corpus.documents import Skip, TextFieldError
from thes.corpus.input_stream import InputStream
from thes.languages import collect_words
from thes.normalize import normalize_text

_TEXT_FIELD_NAMES = collect_words(lambda pack: pack.text_field_names)
_WORD = re.compile(r"[^\W\d_]{2,}[,.;:!?]?(?=\s|$)|[\u3040-\u9fff]{2}")
# Maps UTF-8 to "a" for a letter, " " for white space, "c" for a CJK lead byte and "0" otherwise.
_BYTE_CLASSES = b"".join(
    b"c" if 0xE3 <= byte <= 0xE9
    else b"a" if byte > 0x7F or chr(byte).isalpha()
    else b" " if chr(byte).isspace()
    else b"0"
    for byte in range(256)
)  # fmt: skip
_MIN_PROSE_WORDS = 3  # minimum mean word count of a prose field
_DOMINANCE_RATIO = 5  # a field with this many times the words of every other is selected


def has_text_field_name(names: Iterable[str], text_field: str | None) -> bool:
    """Return whether any of `names` is in `text_field` or is a conventional text field name."""
    keys = set(map(_normalize_name, names))
    if text_field and keys.intersection(map(_normalize_name, [text_field, *text_field.split(",")])):
        return True
    return not keys.isdisjoint(_TEXT_FIELD_NAMES)


def count_words(value: str) -> int:
    return len(_WORD.findall(value, 0, 5000))


class FieldStatistics:
    """Each field's counts of words and of non-blank values, independent of the records' order."""

    def __init__(self) -> None:
        self.word_counts: Counter[str] = Counter()
        self.value_counts: Counter[str] = Counter()

    def add_records(self, records: Iterable[tuple[int, dict[str, str]]]) -> None:
        columns = defaultdict(list)
        for _, record in records:
            for name, value in record.items():
                columns[name].append(value[:5000])
        for name, values in columns.items():
            # Approximates count_words, whose regular expression is too slow for a whole file.
            data = " ".join([*values, ""]).encode(errors="replace")
            classes = data.translate(_BYTE_CLASSES, b",.;:!?")
            self.word_counts[name] += classes.count(b"aa ") + classes.count(b"c") // 2
            self.value_counts[name] += sum(map(bool, map(str.strip, values)))

    def has_fields(self, text_field: str) -> bool:
        """Return whether every name in `text_field`, the value of `--field`, has occurred."""
        keys = set(map(_normalize_name, self.word_counts))
        requested_keys = map(_normalize_name, text_field.split(","))
        return _normalize_name(text_field) in keys or keys.issuperset(requested_keys)


def select_text_fields(stream: InputStream, statistics: FieldStatistics) -> list[str]:
    """Return the fields named by `--field`, or else the dominant prose field in `statistics`."""
    word_counts, value_counts = statistics.word_counts, statistics.value_counts
    names = [name for name, _ in word_counts.most_common()]
    if stream.text_field is not None:
        return _resolve_field_names(stream, stream.text_field, names)
    prose_names = [
        name for name in names if word_counts[name] >= _MIN_PROSE_WORDS * value_counts[name] > 0
    ]
    conventional_names = [
        name for name in prose_names or names if value_counts[name] and _is_conventional_name(name)
    ]
    exact_names = [name for name in conventional_names if _normalize_name(name) == "text"]
    conventional_names = exact_names or conventional_names
    if (
        len(conventional_names) == 1
        and _DOMINANCE_RATIO * word_counts[conventional_names[0]] >= word_counts[names[0]]
    ):
        return conventional_names
    if not prose_names:
        raise stream.make_read_error("no field of prose", _format_field_hint(names))
    if (
        len(prose_names) == 1
        or word_counts[prose_names[0]] >= _DOMINANCE_RATIO * word_counts[prose_names[1]]
    ):
        return prose_names[:1]
    raise TextFieldError(
        Skip(stream.name, "unclear which field is the text", _format_field_hint(names), True)
    )


def _resolve_field_names(stream: InputStream, text_field: str, names: list[str]) -> list[str]:
    names_by_key = {_normalize_name(name): name for name in names} | {name: name for name in names}
    for requested_names in ([text_field], text_field.split(",")):
        if matches := [
            names_by_key.get(name) or names_by_key[_normalize_name(name)]
            for name in requested_names
            if _normalize_name(name) in names_by_key
        ]:
            for name in requested_names:
                if _normalize_name(name) not in names_by_key:
                    detail = f"{name!r}; {_format_field_hint(names)}"
                    stream.on_skip(Skip(stream.name, "no such field", detail))
            return list(dict.fromkeys(matches))
    detail = f"{text_field!r}; {_format_field_hint(names)}"
    raise TextFieldError(Skip(stream.name, "no such field", detail, is_failure=True))


def _format_field_hint(names: list[str]) -> str:
    if not names:
        return "its records have no fields"
    name_list = ", ".join(normalize_text(name)[:40] for name in names[:20])
    return f"name the text with --field, from: {name_list}{', ...' * (len(names) > 20)}"


def _is_conventional_name(name: str) -> bool:
    last_part = re.split(r"[._ ]", name)[-1]
    return has_text_field_name((name, last_part), None)


def _normalize_name(name: str) -> str:
    return re.sub(r"[ _-]", "", normalize_text(name).casefold())
