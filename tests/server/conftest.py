import threading
from functools import partial

import pytest

from starkeep import Keep
from starkeep.server.running import Server
from tests.server.client import Client


@pytest.fixture
def client(keep):
    """The server has a Keep of its own, so it learns of the test's writes as of any process's."""
    with Keep.open(keep.home) as own:
        server, ready = Server(own, 0), threading.Event()
        thread = threading.Thread(target=server.serve_until_stopped, args=(ready.set,))
        thread.start()
        try:
            assert ready.wait(20)
            yield Client(server.url, server.token_file)
        finally:
            server.stop()
            thread.join()


@pytest.fixture
def post(client, shop):
    return partial(client.post, workspace=shop.path)
