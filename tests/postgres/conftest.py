from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.store import location
from tests.postgres.proxy import Proxy


@pytest.fixture
def url(tmp_path):
    """Of the store that `keep` opens."""
    return location.url_for(tmp_path / "home")


@pytest.fixture
def laptop(tmp_path, url):
    """Another machine on that store."""
    with Keep.open(tmp_path / "laptop", database=url) as opened:
        yield opened


@pytest.fixture
def proxy(postgres):
    with closing(Proxy(postgres.port)) as relay:
        yield relay
