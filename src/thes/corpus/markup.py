"""Detect markup and source code by content. Prose that only quotes them is not matched."""

import re

_SYMBOLS = b"<>\\{}=$\t_@[(`"
_MIN_SYMBOL_RATIO = 0.004  # a sample below this ratio is classified as prose
_MAX_PROSE_RATIO = 0.15  # of the characters of source code, outside comments

# Each pattern is conclusive at the start of a file. The group's name is the format's.
_SIGNATURE = re.compile(
    r"""\s*+(?:
      (?P<code>\#!\ ?/|<\?php\b|@echo\ off|diff\ --git\ |package\ [\w.:]+;\n)
    | (?P<latex>(?:%.*\n\s*+)*+\\(?:document(?:class|style)|usepackage|begin|chapter|(?:sub)*section
        )\*?[{\[])
    | (?P<subtitles>WEBVTT\b|\[Script\ Info\]|(?:\d+\s*\n)?[\d:]{5,8}[,.]\d{3}\ -->\ \d)
    | (?P<email>From\ \S+\ +\w{3}\ \w{3}\ .*\d{4}.*\n[\w-]+:
      | (?:From\ \S+\ .*\n)?(?=(?:[\w-]+:.*\n(?:[ \t].*\n)*+){3})
        (?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?i:mime-version:\ *1|message-id:\ *<|received:\ from))
    | (?P<troff>[.']\\"|\.TH\ \S+\ "?\d|\.Dd\ )
    | (?P<org>\#\+[A-Za-z_]+:)
    | (?P<asciidoc>=\ \S.*\n(?:.+\n){0,2}:[\w-]+:)
    )""",
    re.VERBOSE,
)
# With one of these suffixes, a single occurrence of the format's syntax is conclusive.
_SYNTAX_BY_SUFFIX = frozendict(
    {
        suffix: (format_name, re.compile(pattern, re.MULTILINE))
        for format_name, suffixes, pattern in [
            ("latex", "tex ltx sty cls", r"\\[a-zA-Z]{2}"),
            ("asciidoc", "adoc asciidoc", r"^=+ |^:[\w-]+:|^----$"),
            ("xml", "sgm sgml", r"<[A-Za-z!]"),
        ]
        for suffix in suffixes.split()
    }
)

_TAG = re.compile(r"</?[A-Za-z][\w:.-]*+(?:\s[^<>]*+)?/?>")
_ROOT = re.compile(r"\s*+(?:<[!?][^<>]*+>\s*+)*+<([A-Za-z][\w:.-]*+)(\s[^<>]*+)?>")
_INLINE_ELEMENTS = frozenset({"a", "b", "i", "u", "em", "strong", "span", "cite", "sup", "font"})
_HTML_END_TAG = re.compile(r"</(?:p|div|li|a|b|i|td|span|em|strong|h[1-6])>", re.IGNORECASE)
_HTML_ROOT = re.compile(r"ul|ol|dl|table|h[1-6]|blockquote|main|header|nav|center|pre", re.I)
_VERTICAL_LINE = re.compile(r"\S++(?:\t\S*+)++ *$")
_TAGGED_TOKEN = re.compile(r"\S+[_/|](?:[A-Z][A-Z\d$*+-]*|[a-z]{2,3}[a-z$*+-]{0,5}|[^\w\s]{1,2})")
_TAGGED_SENTENCE_END = re.compile(r"[.!?][_/|]\S")
_LATEX_LINE = re.compile(r"^[ \t]*+\\[a-zA-Z]{2,}+\*?(?:[{\[]|$)|^[ \t]*+\\item ", re.MULTILINE)
_RST_SYNTAX = re.compile(r"^\.\. (?:[\w:-]+::|_[\w -]+:)|:\w+:`[^`\n]+`", re.MULTILINE)
_WIKI_SYNTAX = re.compile(r"\[\[[^\[\]\n]++\]\]|\{\{[^{}|\n]++\||'''\w|^==.+==$", re.MULTILINE)

_COMMENT = re.compile(
    r"""^[ \t]*+(?:
      /\*(?s:.*?)(?:\*/|\Z) | r?(?P<quotes>"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z)
    | =(?:head\d|pod|begin)\b(?s:.*?)(?:^=cut|^=end|\Z) | (?://|\#(?![a-z])|--|%|;).*
    ) | (?<=\s)(?:\#\ |//\ |/\*\ ).*""",
    re.MULTILINE | re.VERBOSE,
)
# A necessary condition for a line-initial _COMMENT. The literal prefix makes the search fast.
_COMMENT_LINE_START = re.compile(r"""\n[ \t]*+(?:[/#%;=]|--|r?["']{3})""")
# A statement that passes or assigns a string literal, which may itself be a sentence.
_STRING_STATEMENT = re.compile(
    r"""(?:[a-z]+\ ){0,2}[\w.$!]+(?:\(|\ (?:=|<-|:=)\ )f?["'].*["'][),;]*$
    | (?:print|echo|puts|say|die)\ ["'].*["'];?$""",
    re.VERBOSE,
)
_CODE_LINE = re.compile(
    r"""  .*(?:\{|\w\(.*\);|\}[;,)]*|\(\))$ | [\])}]+[;,]?$ | .*[=$_].*;$
    | (?:[a-z]+\ ){0,3}[\w.$@\[\]"'-]+(?::\ ?\w+)?\ *(?:[:+?*|-]?=|<-)\ *[^\s=]
    | (?:[a-z]+\ )?[\w.$:>!-]+\((?!s\)).*[(),:;]$
    | (?:import|package|use|using|require|module|library|open)\ ["'\w.:*]+(?:\ as\ \w+|\ where)?;?$
    | from\ [\w.]+\ import\  | \#(?:include|define|ifn?def|endif|pragma)\b | \w+\ ::\ \S
    | (?:def|class|fun|func|fn|function|sub|defmodule)\ [\w.:]+(?:\ ?[(:{<]|\ do$|$)
    | (?:if|for|while|elif|with)\ .*[=<>(\[_].*(?::|then|do)$ | (?:end|fi|done|esac|else:?|try:)$
    | return\b\ ?\S*$ | \((?:def\w*|let\*?|ns|setq|lambda|if|cond)\ [^a-z]*[\w-]*\ ?[(\[]
    | (?:SELECT|INSERT\ INTO|CREATE\ TABLE|FROM|WHERE|RUN|COPY|WORKDIR|CMD|ENV)\ .*[a-z*]
    | .*(?:\$[({@<^]|\ --?[a-zA-Z][\w-]*(?:[ =]|$)|\ &&\ |%>%)
    | (?:-\ )?[a-z_.][\w./%-]*:(?:\ \S+)?$ | [\w.%/-]+:(?:\ \S+\.\w+)+$
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"""(?<!\S)["'“‘(]?[^\W\d_]++(?:['’-][^\W\d_]++)*[,.;:!?"'”’)]{0,3}(?!\S)""")
_CLAUSE = re.compile(r"[A-Z][a-z]*+ [^\"'=]*?(?: [^\W\d_]++,?){8}")
_UNSPACED_CHARACTER = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


def detect_markup(sample: str, suffix: str) -> str | None:
    """Return the name of the markup or code format of `sample`, or None for prose."""
    if match := _SIGNATURE.match(sample):
        return match.lastgroup
    if (syntax := _SYNTAX_BY_SUFFIX.get(suffix)) and syntax[1].search(sample):
        return syntax[0]
    if is_vertical(sample):
        return "vertical"
    if _is_pos_tagged(sample):
        return "tagged"
    if "<" in sample and (format_name := _detect_tagged_format(sample)):
        return format_name
    data = sample.encode()
    symbol_count = len(data) - len(data.translate(None, _SYMBOLS))
    if symbol_count <= _MIN_SYMBOL_RATIO * len(data) or "\n```" in sample:
        return None
    line_count = sum(map(bool, sample.split("\n")))
    if "\\" in sample and len(_LATEX_LINE.findall(sample)) >= max(3, 0.3 * line_count):
        return "latex"
    if "\n.. " in sample and len(_RST_SYNTAX.findall(sample)) >= max(3, len(sample) / 1000):
        return "rst"
    if _is_source_code(sample):
        return "code"
    if "[[" in sample and len(_WIKI_SYNTAX.findall(sample)) >= max(4, len(sample) / 200):
        return "wikitext"
    return None


def is_vertical(sample: str) -> bool:
    """Return whether `sample` has one token per line, with tab-separated annotations."""
    if "\t" not in sample or not ("\n.\t" in sample or "\n</s>" in sample or "\n<s>" in sample):
        return False
    lines = [line for line in sample.split("\n")[:200] if line]
    token_count = sum(line[0] != "<" and bool(_VERTICAL_LINE.match(line)) for line in lines)
    tag_count = sum(line[0] == "<" and line.count("<") == 1 for line in lines)
    return token_count > 1 and token_count + tag_count > 0.9 * len(lines)


def _is_pos_tagged(sample: str) -> bool:
    """Return whether the tokens of `sample` have the form word_TAG or word/TAG."""
    if not ("_" in sample or "/" in sample or "|" in sample):
        return False
    tokens = sample[:2000].split(None, 100)[:-1]
    if not tokens or not any(map(_TAGGED_TOKEN.fullmatch, tokens[:8])):
        return False
    has_sentences = _TAGGED_SENTENCE_END.search(sample) or len(tokens) > 4 * sample[:2000].count(
        "\n"
    )
    return bool(has_sentences) and sum(map(bool, map(_TAGGED_TOKEN.fullmatch, tokens))) > 0.8 * len(
        tokens
    )


def _detect_tagged_format(sample: str) -> str | None:
    root = _ROOT.match(sample)
    if root and root[1].lower() not in _INLINE_ELEMENTS:
        if _HTML_ROOT.fullmatch(root[1]) and sample.rstrip().endswith(">"):
            return "html"
        # A chat log starts with <nickname>, but has no attributes or end tags.
        if "=" in (root[2] or "") or "</" in sample or sample.lstrip().startswith("<!"):
            names = {tag[2:-1] for tag in _TAG.findall(sample) if tag[1] == "/"}
            if root[1] in names or root[2] or any(f"<{name}" in sample for name in names):
                return "xml"
    if sample.count("</") >= 2 and sum(map(len, _TAG.findall(sample))) > 0.25 * len(sample):
        return "html" if _HTML_END_TAG.search(sample) else "xml"
    return None


def _strip_comments(sample: str) -> str:
    may_have_comment = "#" in sample or "// " in sample or "/* " in sample
    if may_have_comment or _COMMENT_LINE_START.search("\n" + sample):
        return _COMMENT.sub("", sample)
    return sample


def _is_source_code(sample: str) -> bool:
    lines = [line for line in map(str.strip, _strip_comments(sample).split("\n")) if line]
    max_prose_size = _MAX_PROSE_RATIO * sum(map(len, lines))
    code_line_count = prose_size = 0
    for line in lines:
        if _STRING_STATEMENT.match(line):
            code_line_count += 1
        elif _is_prose_line(line[:300]):
            prose_size += len(line)
            if prose_size > max_prose_size:
                return False
        elif _CODE_LINE.match(line[:300]):
            code_line_count += 1
    if code_line_count < 3 and any(map(_is_prose_line, set(sample.split("\n")) - set(lines))):
        return False  # the stripped comments may be the prose
    return code_line_count >= max(1, 0.4 * len(lines))


def _is_prose_line(line: str) -> bool:
    if _CLAUSE.match(line) or 2 * len(_UNSPACED_CHARACTER.findall(line)) > len(line):
        return True
    word_count = len(_WORD.findall(line))
    min_word_count = 3 if line[:1].isupper() and line[-1] in ".!?" else 6
    return word_count >= max(min_word_count, 0.7 * len(line.split())) and line[-1] not in "{}"
