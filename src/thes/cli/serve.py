"""The `thes serve` command."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
lazy import webbrowser

import click

from thes.cli import options
from thes.cli.output import print_note
lazy from thes.query.thesaurus import Thesaurus
lazy from thes.review.decisions import Decisions
lazy from thes.web.access import AccessPolicy
lazy from thes.web.app import create_app
lazy from thes.web.server import create_listener, create_server, get_base_url


@click.command("serve", epilog="\b\nthes serve --port 8080 --no-open")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8437,
    help="The port on 127.0.0.1; 0 selects a free port.  [default: 8437]",
)
@click.option("--no-open", is_flag=True, help="Print the address without opening a browser.")
@click.option(
    "--require-token",
    is_flag=True,
    help="Require the login link even for connections from your own account, such as a tunnel's.",
)
@click.option(
    "--compare",
    "other_directory",
    type=click.Path(path_type=Path),
    metavar="OTHER_INDEX",
    help="Also show how the words of this index and another differ.",
)
@options.decisions
@options.index
def run_serve(
    port: int,
    no_open: bool,
    require_token: bool,
    other_directory: Path | None,
    decisions: Path | None,
    index_directory: Path,
) -> None:
    """Explore the thesaurus in a browser."""
    thesaurus = Thesaurus.open(index_directory)
    access_policy = AccessPolicy(require_token)
    other_thesaurus = Thesaurus.open(other_directory) if other_directory else None
    decision_store = Decisions.of(thesaurus.index.folder, decisions)
    app = create_app(thesaurus, decision_store, access_policy, other_thesaurus)
    with create_listener(port) as listener, ExitStack() as stack, suppress(KeyboardInterrupt):
        browser_url = get_base_url(listener)
        login_url = f"{browser_url}#token={access_policy.token}"
        print_note(f"The explorer is at {browser_url}  (Ctrl-C stops it)")
        if sys.stderr.isatty():  # a redirected stream may be a log that other accounts can read
            print_note(f"If it denies access, log in at {login_url}")
        if access_policy.requires_token:
            browser_url = stack.enter_context(_create_login_page(login_url)).as_uri()
            print_note(f"To log in, open {browser_url}")
        if not no_open:
            _open_browser(browser_url)
        create_server(app).run([listener])


@contextmanager
def _create_login_page(login_url: str) -> Iterator[Path]:
    """Yield a private page that redirects to `login_url`, to keep the token out of `ps`."""
    with tempfile.TemporaryDirectory(prefix="thes-") as directory:
        path = Path(directory, "login.html")
        path.touch(0o600)
        path.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={login_url}">\n'
            f'<a href="{login_url}">Open the explorer</a>\n'
        )
        yield path


def _open_browser(url: str) -> None:
    # Without a display, as over SSH, `webbrowser` would start a text browser in the terminal.
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
