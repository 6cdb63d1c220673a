"""Estimate an HTML page's nesting in linear time, since the parser's time is quadratic in it."""

import re
from collections import defaultdict

from thes.corpus.limits import MAX_MARKUP_DEPTH, MAX_UNCLOSED_FORMATTING


def _split_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID_ELEMENTS = _split_names("area base br col embed hr img input link meta source track wbr")
_IGNORED = VOID_ELEMENTS | _split_names("html head body param frame basefont")
# The categories of the HTML standard's tree construction rules.
_TABLE_PARTS = _split_names("table tbody thead tfoot tr td th caption colgroup")
_SCOPES = _split_names(
    "table td th caption object applet marquee template select foreignobject desc mi mo mn ms mtext"
)
_SPECIAL = (_SCOPES | _TABLE_PARTS) | _split_names(
    "address article aside blockquote button center dd details dir div dl dt fieldset figcaption"
    " figure footer form h1 h2 h3 h4 h5 h6 header hgroup li listing main menu nav noscript ol p pre"
    " search section summary ul"
)
_FORMATTING = _split_names("b big code em font i s small strike strong tt u")
_CLOSED_BY_SIBLING = _split_names("p li dd dt tr td th tbody option a rt rp")
_LIST_ITEMS = _split_names("li dd dt")
_TOKEN = re.compile(
    r"""<(?:!--.*?(?:-->|\Z)
    | (script|style|textarea|title|xmp|iframe|noembed|noframes)[\s>].*?(?:</\1|\Z)
    | (/?)([a-z][^\s/>]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+))""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def exceeds_max_depth(markup: str) -> bool:
    """Return whether the parser would hold too many elements open at once."""
    if markup.count("<") <= MAX_MARKUP_DEPTH:
        return False
    stack: list[tuple[str, str, list[list[int]]]] = []
    # The stack indices of the open elements of each name and category. -1 is the sentinel.
    indices: defaultdict[str, list[int]] = defaultdict(lambda: [-1])
    special, scopes, containers, tables = [-1], [-1], [-1], indices["table"]
    groups_by_name: dict[str, list[list[int]]] = {}
    unclosed_formatting: set[tuple[str, str]] = set()  # the parser reopens these in each block
    for _, is_end_tag, name, attributes in _TOKEN.findall(markup):
        name = name.lower()
        if not name or name in _IGNORED:
            continue
        index = indices[name][-1]
        if not is_end_tag and name in ("dd", "dt"):  # each closes the other
            index = max(indices["dd"][-1], indices["dt"][-1])
        if index >= 0 and (is_end_tag or name in _CLOSED_BY_SIBLING):
            # An element is not closed across an open element of its barrier's category.
            if name in _TABLE_PARTS:
                barrier = tables
            elif name in _LIST_ITEMS:
                barrier = containers
            else:
                barrier = scopes if name in _SPECIAL else special
            if index >= barrier[-1]:
                while len(stack) > index:
                    open_name, open_attributes, groups = stack.pop()
                    for group in groups:
                        group.pop()
                    if open_name in _FORMATTING and open_name != name and barrier is not tables:
                        unclosed_formatting.add((open_name, open_attributes))
            elif name in _FORMATTING and index >= scopes[-1] and len(stack) - index < 8:
                stack[index] = ("", "", [])  # misnested, as in <b><p></b></p>
                indices[name].pop()
        if not is_end_tag:
            if name not in groups_by_name:
                groups_by_name[name] = (
                    [indices[name]]
                    + [special] * (name in _SPECIAL)
                    + [scopes] * (name in _SCOPES)
                    + [containers] * (name in _SPECIAL and name not in ("p", "div", "address"))
                )
            for group in groups_by_name[name]:
                group.append(len(stack))
            stack.append((name, attributes, groups_by_name[name]))
            if len(stack) > MAX_MARKUP_DEPTH or len(unclosed_formatting) > MAX_UNCLOSED_FORMATTING:
                return True
    return False
