import time
from urllib.parse import urlencode

from starkeep.server import service
from starkeep.store import changes
from tests.server.client import next_event


def test_a_session_hears_only_its_broadcasts_and_can_resume(client, shop, blog):
    path = "/v1/host/broadcasts?" + urlencode({"workspace": shop.path, "session": "周一/1"})
    with client.open("GET", path) as stream:
        assert stream.headers.get_content_type() == "text/event-stream"
        assert next_event(stream)["event"] == "ready"
        blog.remember("Posts are in Markdown", broadcast=True)
        shop.remember("Refunds are in cents")
        first = shop.remember("Staging is frozen", broadcast=True)
        heard = next_event(stream)
    assert heard["data"]["object_id"] == first.id
    missed = shop.remember("发布推迟到周五", broadcast=True)
    with client.open("GET", path, None, {"Last-Event-ID": heard["id"]}) as stream:
        assert next_event(stream)["id"] == heard["id"]
        assert next_event(stream)["data"]["object_id"] == missed.id


def test_the_change_log_is_replayed_whole_however_long(client, keep):
    with keep.library.db.writing():
        for number in range(2500):
            changes.log(keep.library.db, "w", "memory", str(number), "created")
    with client.open("GET", "/v1/admin/changes", None, {"Last-Event-ID": "0"}) as stream:
        next_event(stream)
        assert [int(next_event(stream)["data"]["object_id"]) for _ in range(2500)] == [*range(2500)]


def test_an_id_from_before_a_restore_does_not_silence_the_stream(client, shop):
    with client.open("GET", "/v1/admin/changes", None, {"Last-Event-ID": "999999"}) as stream:
        next_event(stream)
        shop.create()
        assert next_event(stream)["data"]["type"] == "workspace"


def test_a_stream_that_cannot_start_is_an_ordinary_error(client):
    unknown = "/v1/host/broadcasts?workspace=w_none&session=s"
    assert client.outcome("GET", unknown) == (404, "not_found")
    bad_id = {"Last-Event-ID": "x"}
    assert client.outcome("GET", "/v1/admin/changes", None, bad_id) == (422, "validation_error")


def test_the_store_is_left_alone_once_nobody_listens(client, monkeypatch):
    asked, head = [], changes.head
    monkeypatch.setattr(service, "POLL_S", 0.005)
    monkeypatch.setattr(changes, "head", lambda db: asked.append(1) or head(db))
    with client.open("GET", "/v1/admin/changes") as stream:
        next_event(stream)
    for _ in range(100):
        asked.clear()
        time.sleep(0.1)
        if not asked:
            break
    assert not asked
