"""Tasks and sessions carry on in the store that imports them."""

import json
from datetime import timedelta

import pytest

from starkeep import Keep
from tests.samples import write_log
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts

FACT = "The staging database listens on port 6543"
QUESTION = "which port does the staging database listen on?"


@pytest.fixture
def other(tmp_path):
    with Keep.open(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def copy(other, shop):
    return other.workspace(shop.path)


@pytest.fixture
def send(keep, other, tmp_path):
    return lambda **only: other.import_files(save_export(keep, tmp_path / "sent.jsonl", **only))


@pytest.fixture
def seen(shop):
    """The id of a message that another session was given, and repeated."""
    shop.record(chat("monday", FACT))
    [hit] = shop.session("tuesday").turn("t1", QUESTION).hits
    shop.record(chat("tuesday", ("assistant", "Staging's database is on port 6543.")))
    return hit.id


@pytest.fixture
def task(shop):
    task = shop.tasks.new("Ship refunds", constraints=["Never round up"])
    shop.tasks.bind(task.id, "bound")
    return task


def knows_port(workspace):
    return any("6543" in text for text in texts(workspace.search("staging database port")))


def is_stopped(workspace, name):
    return workspace.session(name).context("go").stopped


def test_a_hidden_echo_stays_hidden_and_its_session_is_told(shop, copy, send, seen):
    shop.forget(seen)
    send()
    assert not knows_port(copy)
    assert f"repeat: {seen}" in copy.session("tuesday").context("go on").text


def test_a_fence_and_held_input_travel(keep, other, shop, copy, send, seen):
    shop.revoke(seen)
    shop.session("tuesday").turn("t2", "and now?")
    send()
    assert exported(other) == exported(keep)
    assert texts(copy.session("tuesday").held()) == ["and now?"]
    copy.session("tuesday").release("t2")
    send()
    assert copy.session("tuesday").held() == []
    assert is_stopped(copy, "tuesday")


def test_a_revocation_reaches_those_who_saw_or_inherited_it(keep, other, shop, copy, send, seen):
    shop.session("monday").fork("fork")
    send()
    assert exported(other) == exported(keep)
    assert sorted(copy.revoke(seen).fenced) == ["fork", "monday", "tuesday"]


def test_a_receipt_from_the_other_store_is_known(shop, copy, send, seen):
    send()
    copy.session("tuesday").holds(receipt.id for receipt in shop.session("tuesday").receipts())
    assert not is_stopped(copy, "tuesday")


def test_a_bound_session_gets_its_constraints(shop, copy, send, task):
    shop.session("bound").context("start")
    copy.remember("Here the project has another id")
    send()
    assert "Never round up" in copy.session("bound").context("go on").text


@pytest.mark.parametrize("way", ["forget", "revoke"])
def test_a_newer_export_takes_out_a_message_that_is_held_here(shop, copy, send, seen, way):
    send()
    copy.session("local").context(QUESTION)
    getattr(shop, way)(seen)
    assert send().updated == 1
    assert not knows_port(copy)
    assert is_stopped(copy, "local") == (way == "revoke")
    assert send().updated == 0


def test_what_was_restored_here_is_not_forgotten_again(other, shop, copy, send, seen, tmp_path):
    shop.forget(seen)
    send()
    copy.unforget(seen)
    other.import_files(tmp_path / "sent.jsonl")
    assert len([text for text in texts(copy.search("6543")) if "6543" in text]) == 2


def test_what_was_revoked_here_does_not_return(shop, copy, send, seen):
    send()
    copy.revoke(seen)
    shop.promote(seen)
    shop.session("wednesday").context(QUESTION)
    shop.record(chat("wednesday", ("assistant", "The staging database has port 6543.")))
    send()
    assert not knows_port(copy)
    assert is_stopped(copy, "tuesday")
    assert is_stopped(copy, "wednesday")


def test_a_quarantine_wins_whichever_side_is_newer(shop, copy, send):
    ours, theirs = shop.remember(FACT), shop.remember("Walruses eat clams")
    send()
    copy.revoke(ours.id)
    shop.revoke(theirs.id)
    for home, memory in ((shop, ours), (copy, theirs)):
        home.edit(memory.id, weight=0.9, now=NOW.replace(year=2100))
    send()
    assert copy.memories() == []


def test_the_later_change_to_a_task_wins_once(shop, copy, send, task):
    send()
    soon = task.created_at + timedelta(hours=1)
    shop.tasks.update(task.id, next_action="theirs", now=soon)
    copy.tasks.update(task.id, next_action="ours", now=soon + timedelta(hours=1))
    assert send().updated == 0
    shop.tasks.update(task.id, next_action="latest", now=soon + timedelta(hours=2))
    assert (send().updated, send().updated) == (1, 0)
    assert copy.tasks.get(task.id).next_action == "latest"


def test_a_moved_task_leaves_its_sessions_behind(other, shop, blog, copy, send, task):
    send()
    shop.tasks.move(task.id, blog)
    assert (send().updated, send().updated) == (1, 0)
    assert copy.session("bound").task() is None
    assert other.workspace(blog.path).tasks.get(task.id)


def test_an_unbound_session_is_not_bound_again(copy, send, task):
    send()
    copy.tasks.unbind("bound")
    send()
    assert copy.session("bound").task() is None


def test_a_task_is_redacted_with_its_history(keep, other, task, tmp_path):
    secret = "q7Zk" + "Xw2Rv9LmT4bNc8Hd"
    text = "".join(keep.export()).replace("Never round up", f"Use password={secret}")
    write_log(tmp_path / "edited.jsonl", map(json.loads, text.splitlines()))
    assert other.import_files(tmp_path / "edited.jsonl").tasks == 1
    assert secret not in "".join(other.export())


def test_one_workspace_names_nothing_of_the_others(keep, other, shop, blog, send):
    shop.create()
    blog.record(chat("drafting", "Remember that in all projects I prefer tabs"))
    shared = blog.remember("Walruses eat clams", scope="selected", targets=[shop.id, blog.id])
    moved = blog.tasks.new("Old title")
    blog.tasks.update(moved.id, title="New title")
    blog.tasks.move(moved.id, shop)
    private = blog.remember(FACT, scope="global")
    shop.session("tuesday").context(QUESTION)
    blog.edit(private.id, scope="workspace")
    text = "".join(keep.export(workspace=shop))
    said = [record["id"] for record in exported(keep) if record["type"] == "message"]
    assert [w for w in (blog.id, "drafting", "Old title", private.id, *said) if w in text] == []
    send(workspace=shop)
    assert other.workspace(shop.path).search("walruses")[0].id == shared.id


def test_the_models_export_imports(other, shop, copy):
    shop.remember(FACT)
    path = shop.session("monday").call("export")["path"]
    assert (other.import_files(path).added, other.import_files(path).added) == (1, 0)
    assert knows_port(copy)


def test_undo_takes_back_tasks_states_and_settings(other, shop, send, seen, task):
    shop.tasks.accept(task.id)
    shop.settings.set_policy(max_writes=1)
    report = send()
    assert other.undo_import(report.id).added == report.added
    assert exported(other) == [{"type": "end", "records": 0}]
    assert other.problems() == []


def test_undo_puts_a_task_back_and_unbinds_from_one_that_goes(other, shop, copy, send, task):
    send()
    before = exported(other)
    shop.tasks.update(task.id, next_action="Write tests")
    added = shop.tasks.new("Rotate logs")
    report = send()
    copy.tasks.bind(added.id, "local")
    other.undo_import(report.id)
    assert exported(other) == before
    assert send().updated == 1


def test_undo_leaves_the_state_that_a_session_had_before_its_messages(keep, shop, task, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["penguins waddle"], session="bound")
    keep.undo_import(keep.import_files(log).id)
    assert shop.session("bound").task() == task
    assert shop.recent() == []
