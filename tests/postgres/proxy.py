"""A relay on loopback to the tests' own server, which can count, stall and drop what passes."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.round_trips = 0
        self.stalled = False
        """Nothing more is passed on, as on a network that has gone dark."""
        self.refusing = False
        self.lose_commit = ""
        """The next commit's `request` or `answer` is lost, with its connection."""
        self.on_loss = lambda: None
        self._sockets = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def carrying(self, url):
        return url.replace(f":{self._target}/", f":{self.port}/")

    def go_away(self):
        self.refusing = True
        _hang_up(*self._sockets)

    def close(self):
        self._listener, listener = None, self._listener
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        _hang_up(listener, *self._sockets)

    def _accept(self):
        listener = self._listener
        while True:
            client, _ = listener.accept()
            self._sockets.append(client)
            if not self._listener:
                return
            if self.refusing:
                client.close()
                continue
            server = socket.create_connection(("127.0.0.1", self._target))
            self._sockets.append(server)
            state = {"is_asking": False, "is_doomed": False}
            for relay in (self._ask, self._answer):
                threading.Thread(target=relay, args=(client, server, state), daemon=True).start()

    def _ask(self, client, server, state):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                self.round_trips += not state["is_asking"]
                state["is_asking"] = True
                if self.lose_commit and b"INSERT INTO commits" in data:
                    lost, self.lose_commit = self.lose_commit, ""
                    if lost == "request":
                        break
                    state["is_doomed"] = True
                if not self.stalled:
                    server.sendall(data)
        _hang_up(client, server)

    def _answer(self, client, server, state):
        with suppress(OSError):
            while data := server.recv(1 << 16):
                state["is_asking"] = False
                if state["is_doomed"]:
                    self.on_loss()
                    break
                client.sendall(data)
        _hang_up(client, server)


def _hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
