"""Rewrite the syntax of site generators as CommonMark, with the same line numbers.

This covers Hugo shortcodes, Liquid and Jinja tags, MDX, admonitions and MyST roles.
"""

import re

from thes.corpus.inline_code import PLACEHOLDER

_CODE_TAG_NAMES = "highlight|code|codeblock|mermaid|comment|katex|math|plantuml"
_INSIDE_TAG = r"(?:(?!\{[{%]|\n\n).){0,3000}?"
_TEMPLATE_TAG = re.compile(
    rf"""\{{(?:
      (?:\{{[<%]|%-?)\s*+(?P<code>{_CODE_TAG_NAMES})(?=[\s>%])
        (?:(?!\{{[{{%][<%-]?\s*+(?P=code)[\s>%]).){{0,20000}}?
        \{{[{{%][<%-]?\s*+(?:/\s*+|end)(?P=code)\s*+[>%-]*+\}}++
    | \{{[<%]\s*+(?P<shortcode>/?\s*+[\w./*-]++)(?P<arguments>{_INSIDE_TAG})[>%]\s*+\}}\}}
    | %{_INSIDE_TAG}%\}} | /\*.{{0,3000}}?\*/\}} | \#\s{_INSIDE_TAG}\#\}}
    | \{{(?P<variable>{_INSIDE_TAG})\}}\}}
    )""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING_SHORTCODE = re.compile(r"\{\{[<%]\s*+/\s*+([\w./-]++)")
# The arguments that a shortcode displays, in order of preference.
_TEXT_ARGUMENTS = [
    re.compile(rf"""\b(?:{names})\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))""")
    for names in ("text", "term|term_id")
]
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_CODE_SPAN = r"(?P<code>(?P<ticks>`++)[^`\n]++(?P=ticks))"
_JSX_ATTRIBUTES = rf"""(?:[^<>{{}}"']|"[^"]*+"|'[^']*+'|{_BRACES})*+"""
_JSX_TAG = rf"</?(?:[A-Z][\w.]*+|[a-z]++(?=\s[^<>]*?=\{{))(?:\s{_JSX_ATTRIBUTES})?/?>|</?>"
_MODULE_STATEMENT = (
    r"""^(?:import\ (?:[\w\s{},*]{1,2000}?\sfrom\ )?['"].*"""
    r"|export\ (?:const|let|default|function|\{).*(?:\n.+|\n++[ \t})].*)*+)"
)
_MDX_IMPORT = re.compile(r"""^import [\w{}, ]+ from ['"]@""", re.MULTILINE)
_MDX_SYNTAX = re.compile(
    rf"{_CODE_SPAN}|{_MODULE_STATEMENT}|{_JSX_TAG}|(?<!\\)(?P<expression>(?!\{{\#){_BRACES})",
    re.MULTILINE | re.VERBOSE,
)
_INDENTED_BLOCK_START = re.compile(
    r"""^([ \t]*+)(?:(?:!!!|\?\?\?\+?) [\w-]++(?: [\w -]*+)?(?:".*")?|===[+!]? ".*") *$""", re.M
)
# A list item whose content is indented by four spaces, like the body of an admonition.
_LIST_ITEM = r"\1-   ___"
_CALLOUT_MARKER = re.compile(r"^[ \t]*+:{3,}.*|(?<=>) ?\[![A-Za-z]++\].*", re.MULTILINE)
_MYST_ADMONITION = re.compile(
    r"^(?P<fence>[ \t]*+`{3,}+)\{(?:note|warning|tip|important|hint|caution|attention|danger"
    r"|seealso|admonition)\}.*(?P<body>(?:\n.*){0,200}?\n)(?P=fence)[ \t]*$",
    re.MULTILINE,
)
_MYST_ROLE = re.compile(r"\{([a-z:-]++)\}`([^`<\n]+?)(?: ?<[^`>]*+>)?`")
_PROSE_ROLES = frozenset({"term", "ref", "doc", "abbr", "dfn", "guilabel"})
_ATTRIBUTE_LIST = re.compile(r"\{(?::[ .#]| ?[#.][a-zA-Z])[^{}\n]*+\}")


def strip_extensions(text: str, is_mdx: bool) -> str:
    """Return `text` without extension syntax. The number of lines is unchanged."""
    if "{{" in text or "{%" in text or "{/*" in text or "{# " in text:
        paired_names = set(_CLOSING_SHORTCODE.findall(text))
        is_mdx = is_mdx or _has_mdx_import(text)
        if is_mdx:  # first, because a JSX attribute may contain "{{"
            text = _MDX_SYNTAX.sub(_replace_mdx_syntax, text)
        text = _TEMPLATE_TAG.sub(lambda match: _replace_template_tag(match, paired_names), text)
    elif is_mdx or _has_mdx_import(text):
        text = _MDX_SYNTAX.sub(_replace_mdx_syntax, text)
    if "{" in text:
        text = _MYST_ADMONITION.sub(r"\g<body>", text)
        text = _ATTRIBUTE_LIST.sub("", _MYST_ROLE.sub(_replace_role, text))
    if "!!! " in text or "???" in text or '=== "' in text:
        text = _INDENTED_BLOCK_START.sub(_LIST_ITEM, text)
    if ":::" in text or "[!" in text:
        text = _CALLOUT_MARKER.sub("", text)
    return text


def _has_mdx_import(text: str) -> bool:
    return "import " in text and _MDX_IMPORT.search(text) is not None


def _replace_role(match: re.Match[str]) -> str:
    return match[2] if match[1] in _PROSE_ROLES else f"`{match[2].rstrip()}`"


def _replace_mdx_syntax(match: re.Match[str]) -> str:
    if match["code"]:
        return match[0]
    is_value = match["expression"] and not match[0].startswith("{/*")
    return _pad_lines(match, PLACEHOLDER if is_value and not _is_whole_line(match) else "")


def _replace_template_tag(match: re.Match[str], paired_names: set[str]) -> str:
    name = match["shortcode"]
    if name and (name[0] == "/" or name in paired_names):
        return _pad_lines(match, "")
    for pattern in _TEXT_ARGUMENTS if name else ():
        argument = pattern.search(match["arguments"])
        if argument and (pattern is _TEXT_ARGUMENTS[0] or "definition" not in name):
            return _pad_lines(match, " ".join("".join(argument.groups("")).split()))
    is_value = name or match["variable"]
    return _pad_lines(match, PLACEHOLDER if is_value and not _is_whole_line(match) else "")


def _is_whole_line(match: re.Match[str]) -> bool:
    before, after = _get_line_context(match)
    return not before and not after


def _get_line_context(match: re.Match[str]) -> tuple[str, str]:
    """Return the stripped text just before and just after `match`, on its first and last line."""
    text, (start, end) = match.string, match.span()
    before, after = text[max(start - 80, 0) : start], text[end : end + 80]
    return before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()


def _pad_lines(match: re.Match[str], replacement: str) -> str:
    """Return `replacement` with as many line breaks as `match` has."""
    line_breaks = "\n" * match[0].count("\n")
    return line_breaks + replacement if _get_line_context(match)[0] else replacement + line_breaks
