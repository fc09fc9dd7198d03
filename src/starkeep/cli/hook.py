"""The hook's entry in the help. `main` hands a host's call over before Typer is loaded."""

from typing import Annotated

import typer

from starkeep.cli import run_hook


def hook(
    host: Annotated[str, typer.Argument(metavar="HOST", help="claude-code or codex.")],
    home: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The store's folder. By default, $STARKEEP_HOME."),
    ] = None,
) -> None:
    """Handle one event of a host, read from stdin. The host calls this."""
    run_hook([host, *(("--home", home) if home else ())])
