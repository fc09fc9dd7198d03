"""What the model receives from the real Codex."""

import json

import pytest

from starkeep.hosts import health
from tests.dsh.chatting import running
from tests.hosts.codex_harness import Codex, calls, injected, says
from tests.hosts.hook_support import CONSTRAINTS, bind, has_constraints, stored

FACT = "the staging database listens on port 5433"
PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: cents.py\n+x\n*** End Patch\nEND"


@pytest.fixture
def codex(request, tmp_path, keep):
    with Codex(tmp_path / "codex", keep.home, mcp=getattr(request, "param", False)) as codex:
        yield codex
    assert health.read(keep.home)["codex"].failures == []


with_mcp = pytest.mark.parametrize("codex", [True], indirect=True, ids=["mcp"])


def latest(workspace):
    return workspace.recent()[0].name


def test_what_is_said_is_recalled_in_a_new_session_of_that_project_only(codex, shop, blog):
    codex.run(shop.path, f"Remember that {FACT}")
    question = "Which port does the staging database listen on?"

    assert "5433" in injected(codex.run(shop.path, question)[0]).partition("<starkeep-recall>")[2]
    assert injected(codex.run(blog.path, question)[0]) == ""


def test_a_turn_is_stored_once_with_its_failures_and_files(codex, keep, shop):
    failing, patching = calls("exec_command", cmd="exit 3"), calls("exec_command", "c2", cmd=PATCH)
    codex.run(shop.path, "go on", failing, patching, says("Done."))
    codex.run(shop.path, "go on", says("Done."), resume=True)

    turn = [("user", False), ("assistant", False)]
    expected = [turn[0], ("tool", True), ("tool", False), turn[1], *turn]
    assert [(m.speaker, m.failed) for m in stored(shop, latest(shop))] == expected
    assert (shop.recent()[0].host, shop.recent()[0].files) == ("codex", ("cents.py",))
    assert keep.import_files(codex.rollouts()).added == 0


def test_a_turn_that_no_hook_saw_is_caught_up(codex, shop):
    codex.register_hooks(without=("UserPromptSubmit", "Stop", "SessionEnd"))
    codex.run(shop.path, f"Remember that {FACT}")
    assert shop.memories() == []
    codex.register_hooks()
    codex.run(shop.path, "thanks", says("Welcome."), resume=True)

    said = [message.text for message in stored(shop, latest(shop))]
    assert said == [f"Remember that {FACT}", "Noted.", "thanks", "Welcome."]


def test_constraints_are_given_once_after_compaction(codex, shop):
    codex.run(shop.path, "hello", says("Hello.", fills_window=True))
    bind(shop, latest(shop))

    # Between two turns, and then in the middle of one.
    item, _ = calls("exec_command", cmd="echo working")
    replies = says("A summary."), (item, 60_000), says("Another summary."), says("Done.")
    _, first, _, second = codex.run(shop.path, "next", *replies, resume=True)
    for sent, summary in ((first, "A summary."), (second, "Another summary.")):
        assert summary in json.dumps(sent)
        assert [injected(sent).count(constraint) for constraint in CONSTRAINTS] == [1, 1]


@with_mcp
def test_a_tool_call_is_tied_to_the_session_that_the_hooks_serve(codex, shop):
    start = calls("starkeep_task", namespace="mcp__starkeep", action="start", goal="Add refunds")
    codex.run(shop.path, "Add refunds", start)

    assert shop.session(latest(shop)).task().goal == "Add refunds"
    assert [message.speaker for message in stored(shop, latest(shop))] == ["user", "assistant"]


@with_mcp
def test_a_task_started_in_dsh_is_continued_in_codex(tmp_path, codex, shop):
    with running(tmp_path) as dsh:
        chat = dsh.start().chat(shop.path)
        chat.say(f"Add partial refunds. {' '.join(CONSTRAINTS)}")
        goal = "Add partial refunds"
        chat.call("starkeep_task", action="start", goal=goal, constraints=CONSTRAINTS)
        chat.call("starkeep_checkpoint", next_action="Round half up")
    [task] = shop.tasks.list()

    taking_up = calls("starkeep_task", namespace="mcp__starkeep", action="bind", id=task.id)
    offered, bound = codex.run(shop.path, "continue", taking_up, says("OK.", fills_window=True))
    assert task.id in injected(offered)
    assert "Round half up" in injected(offered)
    assert has_constraints(json.dumps(bound, ensure_ascii=False))
    _, compacted = codex.run(shop.path, "go on", says("A summary."), resume=True)
    assert has_constraints(injected(compacted))
