"""Parse the YAML or TOML front matter of a Markdown file."""

import re
from typing import Any
lazy import tomllib

lazy import yaml

_FRONT_MATTER = re.compile(
    r"\n*(---|\+\+\+)[ \t]*\n((?:#[^\n]*\n|\n)*+[\w \"'-]+[:=].*?\n)(?:\1|\.\.\.)[ \t]*(?=\n|$)",
    re.DOTALL,
)


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Return the fields, which are empty if invalid, and `text` with their lines left blank."""
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        fields = tomllib.loads(match[2]) if match[1] == "+++" else _parse_yaml(match[2])
    except ValueError, RecursionError, yaml.YAMLError:
        fields = None
    body = "\n" * match[0].count("\n") + text[match.end() :]
    return fields if isinstance(fields, dict) else {}, body


def _parse_yaml(source: str) -> Any:
    # Aliases are not expanded, because nested ones grow exponentially.
    events = yaml.parse(source, yaml.BaseLoader) if "*" in source else ()
    if any(isinstance(event, yaml.AliasEvent) for event in events):
        return None
    return yaml.load(source, yaml.BaseLoader)  # leaves every scalar a string
