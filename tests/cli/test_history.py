"""`starkeep import` with no path."""

import shutil
from pathlib import Path

import pytest

from tests.samples import SAMPLES
from tests.samples.memory_framework import build


@pytest.fixture
def history():
    build(Path.home() / ".memory-framework")
    for name, place in {
        "nebula-graph.json": ".dsh/memory-net/graph.json",
        "dsh-session.jsonl": ".dsh/sessions/a/session.jsonl",
        "codex-rollout.jsonl": ".codex/sessions/2026/rollout.jsonl",
        "claude-code-session.jsonl": ".claude/projects/a/s.jsonl",
    }.items():
        (Path.home() / place).parent.mkdir(parents=True)
        shutil.copy(SAMPLES / name, Path.home() / place)


def test_a_machine_with_no_history_says_so(cli):
    assert "Found no session logs" in cli.error("import")


@pytest.mark.usefixtures("history")
def test_nothing_is_taken_without_the_owners_word(cli):
    declined = cli.run("import", typed="n\n")
    for name in ("nebula", "Memory Framework", "DSH sessions", "Codex", "Claude Code"):
        assert name in declined.stdout
    assert "[confirmation_required]" in cli.error("import", "--json")
    assert len(cli.json("import", "--dry-run")["files"]) == 5
    assert cli.json("stats", "--all")["messages"] == 0


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(("typed", "left"), [("y\ny\n", 0), ("y\nn\n", 2)])
def test_the_automatic_notes_need_a_yes_of_their_own(cli, typed, left):
    assert "1 task" in cli.run("import", typed=typed).stdout
    again = cli.json("import", "--yes")
    assert (again["added"], again["automatic_notes"]) == (0, left)
    assert cli.json("import", "--notes-to-messages") == {"notes": left}


def test_an_encoding_and_an_order_of_dates_can_be_named(cli):
    Path("notes.csv").write_bytes("日期,内容\n01/02/2026,周五发布\n".encode("gbk"))
    assert "is not an encoding" in cli.error("import", "notes.csv", "--encoding", "zip")
    cli("import", "notes.csv", "--encoding", "gbk", "--dates", "day-first")
    assert cli.found("发布") == ["周五发布"]
