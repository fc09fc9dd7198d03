"""The real server, in a thread."""

import threading
from contextlib import contextmanager

from starkeep import Keep
from starkeep.server.running import Server


@contextmanager
def serving(home, port=0):
    """The server has a Keep of its own, so it learns of the test's writes as of any process's."""
    with Keep.open(home) as own:
        server, ready = Server(own, port), threading.Event()
        thread = threading.Thread(target=server.serve_until_stopped, args=(ready.set,))
        thread.start()
        try:
            assert ready.wait(120)
            yield server
        finally:
            server.stop()
            thread.join()
