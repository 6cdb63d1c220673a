"""The command line. Each module named after a command defines it as `run_<name>`."""

import errno
import os
import sys
from importlib import import_module
from typing import Any
lazy from difflib import get_close_matches

import click

from thes.errors import ThesError, UsageError

_HELP_SECTIONS = frozendict(
    Index=("build", "subset", "score", "info"),
    Query=("neighbors", "senses", "tree", "rnn", "similarity", "compare"),
    Terms=("terms", "abbreviations", "definitions", "broader", "narrower"),
    Evidence=("explain", "sketch", "diff", "examples", "concordance", "triples"),
    Tools=("serve", "review", "export", "expand", "evaluate"),
)
COMMANDS = [name for names in _HELP_SECTIONS.values() for name in names]
_ALIASES = frozendict(neighbours="neighbors")
_SIGINT_EXIT_CODE = 130


class _LazyGroup(click.Group):
    """A group that imports commands on demand and maps errors to messages and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = _ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"thes.cli.{name}"), f"run_{name}")
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in (*COMMANDS, *_ALIASES) and not ctx.resilient_parsing:
            matches = get_close_matches(args[0], COMMANDS, 1, 0.7)
            hint = (
                f"Did you mean {matches[0]!r}?"
                if matches
                else "To query a word: thes neighbors WORD"
            )
            ctx.fail(f"No such command {args[0]!r}. {hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _HELP_SECTIONS.items():
            rows = [
                (name.ljust(width), command.get_short_help_str(70))
                for name in names
                if (command := self.get_command(ctx, name))
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:  # some job runners close stdout
            sys.stdout = open(os.devnull, "w")  # noqa: SIM115
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except ThesError as error:
            exception = click.ClickException(str(error))
            exception.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise exception from error
        except KeyboardInterrupt:
            ctx.exit(_SIGINT_EXIT_CODE)
        except OSError as error:
            _discard_unwritable_output()
            if error.errno == errno.EPIPE:  # the reader closed the pipe, as `head` does
                ctx.exit(0)
            raise click.ClickException(str(error)) from error


def _discard_unwritable_output() -> None:
    """Redirect a broken stdout to the null device, so that the flush at exit does not fail."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    "thes",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nthes build corpus/\nthes neighbors duty --pos noun",
)
@click.version_option(package_name="thes", message="thes %(version)s")
def main() -> None:
    """Build a thesaurus from a text corpus, and query it."""
