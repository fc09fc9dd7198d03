"""The MCP server's command."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation


def mcp(
    ctx: Context,
    home: Annotated[
        Path | None, Option(metavar="PATH", help="The store's folder, in place of $STARKEEP_HOME.")
    ] = None,
) -> None:
    """Serve the model's tools to an MCP client, until standard input closes."""
    # Codex waits only briefly for a server, and the SDK builds many objects that all stay.
    gc.disable()
    from starkeep.hosts.mcp import serve

    gc.freeze()
    gc.enable()
    serve(home, Invocation.of(ctx).named_workspace)
