"""Listening on loopback, and stopping."""

import asyncio
import os
import socket
import sys
import threading
import time
from collections.abc import Callable

import uvicorn

from starkeep.api.keep import Keep
from starkeep.server import tokens
from starkeep.server.app import App
from starkeep.server.guard import Guard
from starkeep.server.login import Logins
from starkeep.server.service import Service

_LOOPBACK = "127.0.0.1"
_GRACE_S = 2
# Longer than clients keep an idle connection, so that none is closed under a request.
_KEEP_ALIVE_S = 620


class Server(uvicorn.Server):
    """It has its port once made. `serve_until_stopped` gives the port back."""

    def __init__(self, keep: Keep, port: int) -> None:
        self.tokens = tokens.load(keep)
        self.token_file = tokens.token_file(keep.home)
        app = App()
        app.state.service = self._service = Service(keep)
        app.state.logins = self._logins = Logins()
        self._socket = _listen_on_any(port)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{_LOOPBACK}:{self.port}"
        self._on_ready: Callable[[], object] = lambda: None
        config = uvicorn.Config(
            Guard(app, self.tokens, self._logins, self.port),
            http="httptools",
            ws="none",
            lifespan="off",
            workers=1,
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_S,
            timeout_graceful_shutdown=_GRACE_S,
        )
        super().__init__(config)

    def login_link(self, folder: str) -> str:
        """It opens the dashboard on that folder, once. Browsers never send what follows the #."""
        return f"{self.url}/#login={self._logins.invite(folder)}"

    def serve_until_stopped(self, on_ready: Callable[[], object]) -> None:
        self._on_ready = on_ready
        try:
            # Windows' own loop stops listening if a client gives up before it is accepted.
            runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
            with self._service.keep.embeddings.following(), runner:
                runner.run(self.serve([self._socket]))
        finally:
            self._socket.close()
            self._service.close()

    def stop(self) -> None:
        """From any thread."""
        self.should_exit = True

    def stop_when_stdin_closes(self) -> None:
        # On Windows a pending read of standard input itself blocks the loading of any DLL.
        pipe = os.dup(0)
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=self._follow, args=(pipe,), daemon=True).start()

    def _follow(self, pipe: int) -> None:
        try:
            while os.read(pipe, 4096):
                pass
        finally:
            self.stop()
            # A long import or a wait for the lock must not keep an orphan alive.
            # The store loses nothing that it has acknowledged.
            time.sleep(_GRACE_S + 1)
            os._exit(0)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._service.finish_erasing()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.stopping = True
        await super().shutdown(sockets)


def _listen_on_any(preferred: int) -> socket.socket:
    try:
        return _listen(preferred)
    except OSError:
        # Not only a busy port: Windows also reserves whole ranges for Hyper-V.
        return _listen(0)


def _listen(port: int) -> socket.socket:
    # asyncio turns Nagle's 40 ms delay off only for sockets that name this protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform == "win32":
            # There SO_REUSEADDR would let two servers hold one port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((_LOOPBACK, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener
