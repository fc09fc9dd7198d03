import time

from starkeep.server import service
from starkeep.store import erasing
from tests.server.serving import serving


def test_an_idle_server_finishes_an_erase_that_another_process_could_not(keep, monkeypatch):
    monkeypatch.setattr(service, "ERASE_POLL_S", 0.01)
    db = keep.library.db
    # The second cannot be one that the server found as it started.
    with serving(keep.home):
        for _ in range(2):
            with db.writing():
                erasing.begin(db, [])
                erasing.advance(db, erasing.pending(db)[0]._replace(vacuumed=True))
            deadline = time.monotonic() + 60
            while erasing.pending(db):
                assert time.monotonic() < deadline
                time.sleep(0.01)
