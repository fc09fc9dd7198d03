from functools import partial

import pytest

from tests.server.client import Client
from tests.server.serving import serving


@pytest.fixture
def client(keep):
    with serving(keep.home) as server:
        yield Client(server.url, server.token_file)


@pytest.fixture
def post(client, shop):
    return partial(client.post, workspace=shop.path)
