"""Distinguish HTML tags in a record's field from literal angle brackets and quoted tag names."""

import re
from collections import defaultdict

_TOKEN = re.compile(
    r"""<(?:!--(?:(?!<!--).)*?-->|!doctype[^<>]*+>|(?P<end>/?)(?P<name>[a-z][\w:-]*+)
    (?P<attributes>(?:\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?)*+)\s*+/?>)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
# Elements whose content is prose, so that an unpaired tag hides no text.
_PROSE_ELEMENT = re.compile(
    r"a|abbr|article|b|big|blockquote|body|br|caption|center|cite|d[dlt]|div|em|figcaption|figure"
    r"|font|h[1-6r]|html|i|img|input|li|link|main|mark|meta|[ou]l|p|section|small|source|span"
    r"|strong|su[bp]|table|tbody|t[dhr]|thead|u|wbr"
)
_WORD_AFTER_TAG = re.compile(r" [a-z]|[,.;:]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def convert_to_html(text: str) -> str | None:
    """Return `text` with each literal `<` escaped, or None if it has no real tag."""
    tokens = list(_TOKEN.finditer(text))
    real_indices = set()
    open_indices: defaultdict[str, list[int]] = defaultdict(list)
    for index, token in enumerate(tokens):
        name = (token["name"] or "").lower()
        if not name or name == "br" or token[0].endswith("/>"):
            real_indices.add(index)
        elif token["end"] and open_indices[name]:
            start_index = open_indices[name].pop()
            if not (_is_named_in_prose(tokens[start_index]) and text[token.start() - 1] == " "):
                real_indices |= {start_index, index}
        else:
            if not token["end"]:
                open_indices[name].append(index)
            is_comparison = token["attributes"] and "=" not in token["attributes"]  # a<b and c>d
            if _PROSE_ELEMENT.fullmatch(name) and not (is_comparison or _is_named_in_prose(token)):
                real_indices.add(index)
    if not real_indices:
        return None
    fragments, offset = [], 0
    for index in sorted(real_indices):
        fragments += [_escape_text(text[offset : tokens[index].start()]), tokens[index][0]]
        offset = tokens[index].end()
    return "".join([*fragments, _escape_text(text[offset:])])


def _is_named_in_prose(tag: re.Match[str]) -> bool:
    """Return whether `tag` is used as a word in a sentence: "add a <script> tag"."""
    is_after_space = tag.string[tag.start() - 1 : tag.start()] == " "
    is_before_word = _WORD_AFTER_TAG.match(tag.string, tag.end()) is not None
    return is_after_space and is_before_word and not tag["attributes"]


def _escape_text(text: str) -> str:
    return _BLANK_LINE.sub("<br><br>", text.replace("<", "&lt;"))
