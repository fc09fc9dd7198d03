import json
from datetime import timedelta

import pytest

from starkeep import Keep, Message
from starkeep.api.switching import turn_off_everywhere
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.messages import OWNER_SESSION
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts

TURNS = ["penguins waddle", "Remember that walruses eat clams", "puffins dive"]


def minute(number):
    return NOW + timedelta(minutes=number)


@pytest.fixture
def session(shop):
    return shop.session("s1")


def heard(workspace, at, session="s"):
    return bool(workspace.record([Message(f"at {at}", session, "user", "tea", minute(at))]).added)


@pytest.mark.parametrize("where", ["shop", "keep", "session"])
def test_no_import_brings_in_what_was_said_while_off(request, keep, shop, tmp_path, where):
    switched = request.getfixturevalue(where)
    switched.switch(on=False, now=minute(1))
    switched.switch(on=True, now=minute(2))
    log = claude_log(tmp_path / "log.jsonl", shop.path, TURNS)
    with Keep.open(tmp_path / "other") as other:
        assert other.import_files(log).memories == 1
        export = save_export(other, tmp_path / "export.jsonl")
    assert keep.import_files(log).reasons == {"said while Starkeep was off": 1}
    assert keep.import_files(export).added == 0
    assert shop.stats().messages == 2
    assert "walrus" not in str(exported(keep))


def test_off_stops_capture_and_recall_in_one_workspace_only(shop, blog):
    shop.remember("Refunds are stored in cents")
    shop.switch(on=False, now=NOW)
    assert shop.record(chat("monday", *TURNS)).added == 0
    assert shop.recent() == []
    assert shop.preview("how are refunds stored?", minute(5)).text == ""
    assert blog.record(chat("monday", *TURNS)).messages == 3
    shop.switch(on=True, now=minute(10))
    assert texts(shop.preview("how are refunds stored?", minute(11)).hits) == [
        "Refunds are stored in cents"
    ]


def test_the_last_switch_holds_on_a_coarse_clock(shop):
    for on in (False, True, False):
        shop.switch(on=on, now=NOW)
    assert shop.record(chat("monday", *TURNS)).added == 0


def test_two_merged_workspaces_that_were_off_come_on_together(shop, blog):
    shop.switch(on=False, now=minute(-9))
    blog.switch(on=False, now=minute(-8))
    shop.absorb(blog)
    shop.switch(on=True, now=NOW)
    assert shop.record(chat("monday", *TURNS)).messages == 3


@pytest.mark.parametrize("where", ["shop", "session"])
def test_while_off_nothing_is_kept_or_given(request, keep, shop, session, where):
    shop.remember("Refunds are stored in cents")
    session.turn("1", "add refunds")
    request.getfixturevalue(where).switch(on=False)
    before = exported(keep)
    assert session.turn("2", "Remember: how are refunds stored?").text == ""
    session.hold("3", "walrus")
    session.describe(branch="walrus", files=["walrus.py"])
    assert session.call("save", {"text": "walrus"})["error"]["code"] == "forbidden"
    assert exported(keep) == before
    assert (session.is_on, shop.session("other").is_on) == (False, where == "session")


def test_a_period_ends_by_itself_or_by_the_last_word(shop):
    shop.switch(on=False, until=minute(10), now=NOW)
    assert [heard(shop, at) for at in (-1, 0, 9, 10)] == [True, False, False, True]
    shop.switch(on=False, until=minute(30), now=minute(20))
    shop.switch(on=False, now=minute(21))
    assert not heard(shop, 40)
    shop.switch(on=False, until=minute(90), now=minute(41))
    shop.switch(on=True, now=minute(50))
    assert [heard(shop, at) for at in (49, 50)] == [False, True]


def test_exceptions_and_sessions_survive_export_and_import(keep, shop, blog, tmp_path):
    turn_off_everywhere(keep, but=[shop], now=NOW)
    blog.switch(on=True, now=minute(10))
    shop.session("quiet").switch(on=False, until=minute(20), now=minute(1))
    with Keep.open(tmp_path / "other") as other:
        other.import_files(save_export(keep, tmp_path / "export.jsonl"))
        for store in (keep, other):
            here, there, new = map(store.workspace, (shop.path, blog.path, tmp_path / "user"))
            assert [heard(each, 5) for each in (here, there, new)] == [True, False, False]
            assert [heard(there, 15), heard(here, 15, "quiet")] == [True, False]
            assert heard(here, 20, "quiet")


def test_an_exception_from_another_store_does_not_lift_this_ones_switch(keep, shop, tmp_path):
    turn_off_everywhere(keep, but=[shop], now=NOW)
    with Keep.open(tmp_path / "other") as other:
        other.switch(on=False, now=minute(1))
        other.import_files(save_export(keep, tmp_path / "export.jsonl"))
        assert not heard(other.workspace(shop.path), 5)


def test_a_merged_workspace_is_an_exception_only_while_both_were(keep, shop, blog):
    turn_off_everywhere(keep, but=[shop], now=NOW)
    blog.switch(on=True, now=minute(10))
    shop.absorb(blog)
    assert [heard(shop, 5), heard(shop, 15)] == [False, True]


def test_a_session_cannot_be_on_in_a_workspace_that_is_off(shop, session):
    session.switch(on=False)
    shop.switch(on=False)
    with pytest.raises(InvalidInputError, match="whole workspace"):
        session.switch(on=True)
    shop.switch(on=True)
    assert not session.is_on


def test_a_hosts_session_stays_off_when_it_moves_to_another_workspace(shop, blog):
    hosts_id = "0199a3c2-7b1e-7c55-9d04-5be1f0a6c7d3"
    for name in (hosts_id, "monday"):
        shop.session(name).switch(on=False, now=NOW)
    assert [heard(blog, 5, hosts_id), heard(blog, 5, "monday")] == [False, True]
    blog.session(hosts_id).switch(on=True, now=minute(10))
    assert heard(shop, 15, hosts_id)


def test_a_fork_does_not_bring_in_what_its_parent_said_while_off(shop, session):
    session.switch(on=False, until=minute(10), now=NOW)
    session.fork("child")
    assert [heard(shop, 5, "child"), heard(shop, 15, "child")] == [False, True]


def test_a_session_that_comes_back_on_gets_what_it_missed(shop, session):
    shop.remember("Never push to main", pin=True)
    session.turn("1", "add refunds")
    session.switch(on=False)
    shop.remember("Always sign commits", pin=True)
    assert session.turn("2", "add taxes").text == ""
    session.switch(on=True)
    missed = session.turn("3", "add coupons").text
    assert ("sign commits" in missed, "push to main" in missed) == (True, False)
    session.switch(on=False)
    session.compact()
    assert session.context().text == ""
    session.switch(on=True)
    assert "push to main" in session.turn("4", "add gifts").text


def test_no_import_brings_in_the_files_changed_while_off(keep, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["edit both"])
    for at, name in ((1, "walrus.py"), (3, "puffin.py")):
        path = f"{shop.path}/{name}"
        use = {"type": "tool_use", "id": name, "name": "Write", "input": {"file_path": path}}
        result = {"type": "tool_result", "tool_use_id": name, "content": "written"}
        for role, block in (("assistant", use), ("user", result)):
            extra = {"type": role, "uuid": role + name, "toolUseResult": {"filePath": path}}
            message = {"role": role, "content": [block]}
            claude_log(log, shop.path, [""], first=at, message=message, **extra)
    with Keep.open(tmp_path / "other") as other:
        other.import_files(log)
        export = save_export(other, tmp_path / "export.jsonl")
    assert "walrus" in export.read_text("utf-8")
    shop.switch(on=False, until=minute(2), now=minute(1))
    keep.import_files([log, export])
    assert shop.recent()[0].files == ("puffin.py",)
    assert "walrus" not in json.dumps(exported(keep))


def test_a_catch_up_does_not_bring_in_the_files_changed_while_off(shop, session):
    said = chat("s1", *TURNS)
    shop.switch(on=False, until=minute(3), now=minute(2))
    shop.record(said)
    session.describe(files=["walrus.py"], said=said[:2])
    session.describe(files=["puffin.py"], said=said[2:])
    assert shop.recent()[0].files == ("puffin.py",)


def test_a_held_answer_to_a_request_for_a_password_is_redacted(shop, session):
    shop.record(chat("s1", "log in", ("assistant", "What is the database password?")))
    session.hold("3", "hunter2xyz")
    assert "hunter2" not in session.held()[0].text


def test_only_a_folder_can_be_attached(keep, shop, tmp_path):
    with pytest.raises(NotFoundError, match="no folder"):
        shop.attach(str(tmp_path / "missing"))
    assert keep.workspaces() == []


def test_a_session_lists_only_what_it_may_read(shop, session):
    shop.remember("For all")
    shop.remember("For another", scope="session", targets=["s2"])
    assert texts(shop.memories(session="s1")) == ["For all"]
    session.holds(["r_unknown"])
    assert shop.memories(session="s1") == []


def test_merging_keeps_both_sets_of_the_owners_notes_as_notes(keep, shop, blog):
    edited = []
    for workspace, animal in ((shop, "walruses"), (blog, "puffins")):
        workspace.record(chat(animal, f"Remember that {animal} eat clams"))
        edited.append(workspace.edit(workspace.memories()[0].id, text=f"{animal} eat fish"))
    shop.absorb(blog)
    assert {summary.name for summary in shop.recent()} == {"walruses", "puffins"}
    for memory in edited:
        [note] = shop.show(memory.id).evidence
        assert (note.session, note.text) == (OWNER_SESSION, memory.text)
    assert keep.problems() == []


def test_a_later_summary_does_not_retell_what_was_said_while_off(shop):
    shop.session("s").switch(on=False, now=NOW)
    shop.session("s").switch(on=True, now=NOW + timedelta(hours=1))
    later = NOW + timedelta(hours=2)
    summaries = [
        Message("c", name, "tool", "So far: plumwhistle", later, "summary") for name in "st"
    ]
    assert [shop.record([summary]).added for summary in summaries] == [0, 1]
