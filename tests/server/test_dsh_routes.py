"""What the real DSH cannot be made to send."""

from datetime import UTC, datetime
from functools import partial

import pytest

from starkeep.domain.errors import NotFoundError
from starkeep.hosts import dsh_commands
from starkeep.hosts.history import memory_framework_file
from tests.samples import SAMPLES, memory_framework


def typed(message_id, text):
    content = [{"type": "text", "text": text}]
    message = {"id": message_id, "content": content, "source": {"kind": "user"}}
    return {"type": "user/message", "data": message}


@pytest.fixture
def send(client, shop):
    return partial(client.post, session="monday", folders=[shop.path])


def test_a_broken_or_reworded_event_holds_up_no_other(send, shop):
    send("host/dsh/step", events=[typed("m1", "Refunds are in cents.")])
    broken = [{}, {"type": "user/message", "data": 7}, {"type": "tool/result", "data": {}}]
    events = [typed("m1", "Reworded."), *broken, typed("m2", "Invoices are in euros.")]
    send("host/dsh/events", events=events)
    assert shop.session("monday").status().messages == 2


def test_a_context_is_given_again_until_it_is_delivered(send, shop):
    shop.remember("Refunds are stored in cents.", pin=True)
    steps = [send("host/dsh/step", events=[]) for _ in range(3)]
    assert all("in cents" in step["text"] for step in steps)
    for _ in range(20):
        shop.session("monday").call("stats")
    assert not send("host/dsh/step", events=[], delivered=steps[-1]["receipt"])["text"]


@pytest.mark.parametrize("folders", [[], [""], ["shop"]])
def test_a_folder_must_be_absolute(client, keep, folders):
    body = {"session": "monday", "folders": folders, "events": [typed("m1", "Hello there.")]}
    assert client.outcome("POST", "/v1/host/dsh/events", body)[0] in (400, 422)
    assert keep.workspaces() == []


@pytest.mark.parametrize(("hour", "is_kept"), [(9, True), (11, False)])
def test_a_catch_up_keeps_no_path_that_changed_while_memory_was_off(
    send, keep, shop, hour, is_kept
):
    def at(hour):
        return datetime(2025, 3, 3, hour, tzinfo=UTC)

    shop.switch(on=False, now=at(10))
    shop.switch(on=True, now=at(12))
    call = {"callId": "c", "name": "write", "arguments": '{"file_path": "plans.txt"}'}
    result = {"message": {"id": "m2", "toolCallId": "c", "content": []}}
    events = [
        typed("m1", "Hello there.") | {"time": at(8).timestamp() * 1000},
        {"type": "tool/call", "data": call, "time": at(hour).timestamp() * 1000},
        {"type": "tool/result", "data": result, "time": at(hour).timestamp() * 1000},
    ]
    send("host/dsh/events", events=events)
    assert ('"files": ["plans.txt"]' in "".join(keep.export())) == is_kept


def test_the_import_command_brings_both_predecessors(keep, shop, tmp_path):
    run = partial(dsh_commands.run, keep, shop.session("monday"), "导入", [], "en")
    with pytest.raises(NotFoundError, match="starkeep import PATH"):
        run(str(tmp_path / "graph.json"))
    memory_framework.build(memory_framework_file().parent)
    assert "memory.sqlite3" in run(str(SAMPLES / "nebula-graph.json")).text
    assert shop.search("staging database port")
    assert sum(len(workspace.tasks.list()) for workspace in keep.workspaces()) == 1
