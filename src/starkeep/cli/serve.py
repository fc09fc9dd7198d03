"""The HTTP server's commands."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import DIM, Line

DEFAULT_PORT = 18766
Port = Annotated[
    int, Option(metavar="N", min=0, max=65535, help="If it is busy, or 0, a free one is taken.")
]


def serve(
    ctx: Context,
    port: Port = DEFAULT_PORT,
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


def ui(
    ctx: Context,
    port: Port = DEFAULT_PORT,
    no_open: Annotated[bool, Option("--no-open", help="Only print the link.")] = False,
) -> None:
    """Open the dashboard in the browser."""
    import threading
    import webbrowser

    from starkeep.server.dashboard import built_folder
    from starkeep.server.running import Server

    built_folder()
    run = Invocation.of(ctx)
    # Not its id, which a merge would end. A workspace of imported chats has no folder.
    folder = run.workspace.path if Path(run.workspace.path).is_absolute() else str(Path.cwd())
    server = Server(run.keep, port)
    link = server.login_link(folder)

    def announce() -> None:
        advice = Line(("The link works once. Ctrl+C stops the dashboard.", DIM))
        if not run.json:
            # As it is: a link that was wrapped to fit could not be clicked.
            print(link)
        run.answer({"link": link, "pid": os.getpid()}, [advice])
        sys.stdout.flush()
        if not no_open:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve_until_stopped(announce)
