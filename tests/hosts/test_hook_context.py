"""What the model and the person get from the hook."""

import pytest

from starkeep.hosts import health
from starkeep.recall import library
from starkeep.system.files import remove_folder
from tests.hosts.hook_support import CONSTRAINTS, Claude, bind, has_constraints
from tests.support import chat

FACT = "The staging database listens on port 5433."
QUESTION = "Which port does the staging database listen on?"


@pytest.fixture
def claude(shop):
    return Claude(shop)


def test_a_fact_is_recalled_once_in_its_own_project_and_the_person_is_told(claude, shop, blog):
    shop.remember(FACT)

    assert FACT in claude.turn(QUESTION)
    assert claude.prompt(QUESTION) == ""
    assert Claude(blog).prompt(QUESTION) == ""
    other = Claude(shop)
    other.prompt("Where does the staging database listen, on which port?")
    assert other.shown.startswith(f'Starkeep recalled "{FACT}"')


@pytest.mark.parametrize("announced", [True, False])
def test_constraints_come_back_once_after_each_compaction(claude, shop, announced):
    bind(shop, claude.name)
    assert has_constraints(claude.start())
    assert claude.turn("hello") + claude.start("resume") == ""

    for _ in range(2):
        if announced:
            claude.send("PreCompact", trigger="auto")
        given = claude.start("resume") + claude.start("compact") + claude.turn("hello")
        assert given.count(CONSTRAINTS[0]) == 1


def test_a_cancelled_compaction_does_not_hide_the_next(claude, shop):
    bind(shop, claude.name)
    claude.start()
    claude.send("PreCompact")
    claude.turn("hello")

    assert has_constraints(claude.start("compact"))


@pytest.mark.parametrize("announced", [True, False])
def test_a_compaction_while_off_is_made_good_when_on(claude, shop, announced):
    bind(shop, claude.name)
    claude.start()
    shop.switch(on=False)
    if announced:
        claude.send("PreCompact")
    assert claude.start("compact") == ""
    shop.switch(on=True)

    assert has_constraints(claude.prompt("hello"))


@pytest.mark.parametrize("event", ["PreCompact", "SessionEnd"])
def test_the_task_is_checkpointed(claude, shop, event):
    task = bind(shop, claude.name)
    claude.turn("Start on the refunds")
    before = len(shop.tasks.history(task.id))
    claude.send(event)

    assert len(shop.tasks.history(task.id)) == before + 1


def test_a_context_that_never_reached_the_host_is_given_again(claude, shop):
    def closed(*_):
        raise BrokenPipeError

    bind(shop, claude.name)
    shop.remember(FACT)
    for _ in range(2):
        with pytest.raises(BrokenPipeError):
            claude.prompt(QUESTION, answer=closed)

    given = claude.prompt("So which port does the staging database listen on?")
    assert has_constraints(given)
    assert FACT in given
    assert claude.prompt(QUESTION) == ""


def test_a_fork_keeps_the_task_and_repeats_nothing(claude, shop):
    task, fork = bind(shop, claude.name), Claude(shop)
    claude.turn("hello")
    fork.log("user", "hello", forkedFrom={"sessionId": claude.name})

    assert fork.start("fork") == ""
    assert shop.session(fork.name).task().id == task.id
    assert fork.said() == []


def test_after_clearing_the_new_session_is_live_and_is_offered_the_task(claude, keep, shop):
    task, cleared = bind(shop, claude.name), Claude(shop)
    claude.turn("Start on the refunds")
    assert health.live_session(keep.home, "claude-code", shop.path) == claude.name

    assert task.title in cleared.start("clear")
    assert health.live_session(keep.home, "claude-code", shop.path) == cleared.name
    assert health.live_session(keep.home, "codex", shop.path) == ""


def test_a_fenced_session_is_warned_once_and_goes_on(claude, shop):
    memory = shop.remember(FACT)
    claude.turn(QUESTION)
    shop.erase(memory.id)

    claude.prompt("hello")
    assert "no more memory" in claude.shown
    claude.prompt("hello again")
    assert claude.shown == ""
    assert claude.said()[-2:] == ["hello", "hello again"]


def test_a_prompt_never_indexes_and_another_event_does(claude, keep, shop, monkeypatch):
    monkeypatch.setattr(library, "BULK_TAIL", 280)
    shop.record(chat("old", *(f"Note {n} is about gardening." for n in range(300))))
    shop.remember(FACT)
    keep.library.close()
    assert remove_folder(keep.home / "index")

    assert FACT in claude.prompt(QUESTION)
    assert "starkeep reindex" in claude.shown
    assert not (keep.home / "index").exists()
    claude.stop("5433")
    other = Claude(shop)
    other.prompt(QUESTION)
    assert "starkeep reindex" not in other.shown


def test_a_task_is_carried_through_twenty_sessions_within_the_cap(claude, shop):
    task = bind(shop)
    for number in range(20):
        claude = Claude(shop)
        given = [claude.start()]
        assert task.id in given[0]
        assert not number or f"step {number} of" in given[0]
        session = shop.session(claude.name)
        given.append(claude.prompt("continue the refunds task"))
        assert session.call("starkeep_task", {"action": "bind", "id": task.id})["ok"]
        progress = {
            "next_action": f"Do step {number + 1} of the refunds",
            "decisions": [f"第 {number} 步的决定：" + "退款先写入流水表再更新余额。" * 20],
        }
        assert session.call("starkeep_task_update", progress)["ok"]
        claude.send("PreCompact")
        given.append(claude.start("compact"))
        assert has_constraints(given[-1])
        assert progress["next_action"] in given[-1]
        given.append(claude.turn("退款的流水表怎么写？", "先写入流水表。" * 100))
        claude.send("SessionEnd")
        assert max(len(text.encode()) for text in given) <= 9000


def test_a_repeated_stop_is_one_reply_and_a_repeated_turn_is_two(claude):
    for _ in range(2):
        claude.prompt("go on")
        claude.stop("Done.")
        claude.stop("Done.")

    assert claude.said() == ["go on", "Done."] * 2
