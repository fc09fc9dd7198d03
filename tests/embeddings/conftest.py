import threading

import pytest

from starkeep.domain.clock import to_micros
from starkeep.embeddings.embedder import SECOND, Embedder
from tests.embeddings.endpoint import Endpoint
from tests.support import NOW


@pytest.fixture
def endpoint(monkeypatch):
    """Set in the environment, which turns embeddings on."""
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("STARKEEP_EMBEDDING_URL", server.url)
        monkeypatch.setenv("STARKEEP_EMBEDDING_MODEL", "toy")
        # A busy machine must not look like an endpoint that is down.
        monkeypatch.setattr("starkeep.embeddings.embedder.QUERY_TIMEOUT_S", 60)
        yield server
        server.closing.set()
        server.shutdown()


class Clock:
    """It starts at midnight UTC."""

    micros = to_micros(NOW)

    def advance(self, seconds):
        self.micros += seconds * SECOND


@pytest.fixture
def clock(monkeypatch):
    own = Clock()
    monkeypatch.setattr(Embedder, "clock", lambda _: own.micros)
    return own
