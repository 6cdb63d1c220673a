"""Write docs/reference/commands.md from the --help output of each command."""

# ruff: noqa: E501

from collections.abc import Iterator
from pathlib import Path

import click

from thes.cli import main

PAGE_PATH = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"
INTRODUCTION = """\
# Commands

`python scripts/make_reference.py` generates this page from `--help`.

| Convention | |
|---|---|
| Streams | Results go to stdout. Progress, summaries, errors and lookup notes go to stderr. |
| Exit status | 0 for success, 1 for a failure or an unknown word, 2 for a usage error, 130 after Ctrl-C. |
| Words | Any case or inflection. Without `--pos`, each part of speech is shown. See [look-up](api.md#look-up). |
| `table` | Human-readable, with colour on a terminal, unless `NO_COLOR` is set. |
| `json` | A UTF-8 list of objects, with the [fields of the results](api.md#results). Text is exact, and scores have full precision. |
| `tsv` | The same fields under a header line, in UTF-8, one line per row. Lists are joined by `; `, and a missing value is empty. |

TSV output escapes three kinds of text, so that it is safe to open in a spreadsheet or parse as CSV.
Control characters become escapes such as `\\t`. A field that starts with `=`, `+`, `-` or `@` gets
a leading `'`. A field that starts with `"` is quoted as in CSV.
"""


def render_sections(
    command: click.Command, name: str, parent: click.Context | None
) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=96, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from render_sections(command.get_command(context, child), child, context)


def render_reference() -> str:
    return "\n".join([INTRODUCTION, *render_sections(main, "thes", None)])


if __name__ == "__main__":
    PAGE_PATH.write_text(render_reference())
