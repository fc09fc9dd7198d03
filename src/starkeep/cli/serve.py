"""The HTTP server's command."""

import json
import os
from typing import Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation

DEFAULT_PORT = 18766


def serve(
    ctx: Context,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="If it is busy, or 0, a free one is taken.")
    ] = DEFAULT_PORT,
    until_stdin_closes: Annotated[
        bool, Option("--until-stdin-closes", help="End with the program that started it.")
    ] = False,
) -> None:
    """Serve the HTTP API to this machine."""
    from starkeep.server.running import Server

    server = Server(Invocation.of(ctx).keep, port)
    if until_stdin_closes:
        server.stop_when_stdin_closes()
    ready = {"url": server.url, "pid": os.getpid(), "token_file": str(server.token_file)}
    server.serve_until_stopped(lambda: print(json.dumps(ready), flush=True))
