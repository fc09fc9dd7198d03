import json

import pytest

from starkeep.domain.messages import SessionDetails
from starkeep.formats import codex
from tests.samples import changed_files, outputs, said, sample, skipped, write_log

PARENT, OLD_TURN, SESSION, NEW_TURN = (f"01a2d5de-000{n}-7000-8000-000000000000" for n in "1234")
PATCHED = "Success. Updated the following files:\nA src/a.py\n"


def line(kind, second=0, **payload):
    return {"timestamp": f"2026-03-04T09:00:{second:02}.000Z", "type": kind, "payload": payload}


def item(kind, **fields):
    return line("event_msg", type="item_completed", item={"type": kind} | fields)


def prompt(text, second=0):
    return line("event_msg", second, type="user_message", message=text)


def shell(output, **arguments):
    call = {
        "name": "shell",
        "arguments": json.dumps({"command": ["bash", "-lc", "go"]} | arguments),
    }
    return (
        line("response_item", type="function_call", call_id="c", **call),
        line("response_item", type="function_call_output", call_id="c", output=output),
    )


@pytest.fixture
def read(tmp_path):
    def read(*records, **header):
        meta = line("session_meta", id=SESSION, cwd="C:\\orchard", **header)
        return list(codex.read(write_log(tmp_path / "rollout.jsonl", [meta, *records])))

    return read


def test_what_a_rollout_repeats_is_read_once():
    items = list(codex.read(sample("codex-rollout.jsonl")))
    assert said(items, "user") == ["Add a frost alert below 2 C.", "改成 1 度,不是 2 度。"]
    assert said(items, "assistant") == ["The sensor file is missing.", "The threshold is now 1 C."]
    assert outputs(items) == [
        ("mcp__memo__recall", False, "frost\nPears flower in April."),
        ("exec_command", True, "ls readings.csv\nreadings.csv not found"),
        ("summary", False, "(preamble)\nGoal: frost alert. Blocked: no sensor file."),
    ]
    assert skipped(items) == []


def test_an_older_rollout_is_read():
    items = list(codex.read(sample("codex-rollout-legacy.jsonl")))
    assert said(items, "user") == ["Prune the pears in February."]
    assert said(items, "assistant") == ["Added to the calendar."]


def test_details_name_the_repository_and_follow_the_folder(read):
    git = {"branch": "frost", "repository_url": "https://example.org/orchard.git"}
    items = read(prompt("a"), line("turn_context", cwd="D:\\shed"), prompt("b"), git=git)
    assert items[::2] == [
        SessionDetails(SESSION, "codex", folder, git["repository_url"], "frost")
        for folder in ("C:\\orchard", "D:\\shed")
    ]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("# Context from my IDE setup:\n\n## My request for Codex:\n修好它\n", ["修好它"]),
        ("# Files mentioned by the user:\r\n\r\n## My request:\r\nRead it", ["Read it"]),
        ("<environment_context>\n</environment_context>", []),
        ("<subagent_notification>Done</subagent_notification>", []),
    ],
)
def test_host_text_is_taken_out_of_a_prompt(read, text, typed):
    assert said(read(prompt(text)), "user") == typed


@pytest.mark.parametrize("header", [{"source": {"subagent": "review"}}, {"parent_thread_id": "p"}])
def test_a_subagents_prompt_is_not_the_persons(read, header):
    items = read(prompt("Locate the readings."), **header)
    assert (skipped(items), len(items)) == (["subagent session"], 1)


def test_a_forks_copy_ends_at_its_first_own_turn(read):
    items = read(
        line("session_meta", id=PARENT),
        line("event_msg", type="task_started", turn_id=OLD_TURN),
        prompt("Old"),
        line("event_msg", type="task_started", turn_id=NEW_TURN),
        prompt("New"),
    )
    assert said(items, "user") == ["New"]


def test_without_turn_ids_a_forks_copy_ends_at_a_pause(read):
    items = read(line("session_meta", id=PARENT), prompt("Old"), prompt("New", second=5))
    assert said(items, "user") == ["New"]


def test_only_applied_patches_change_files(read):
    moved = {"C:\\orchard\\a.py": {"type": "update", "move_path": "C:\\orchard\\src\\b.py"}}
    items = read(
        item("FileChange", changes=moved, status="completed"),
        item("FileChange", changes={"C:\\orchard\\c.py": {"type": "add"}}, status="declined"),
    )
    assert changed_files(items) == ["a.py", "src/b.py"]


@pytest.mark.parametrize(
    ("output", "failed", "text"),
    [
        ("Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 2\nOutput:\nNo", True, "No"),
        ("Wall time: 0 seconds\nOutput:\nExit code: 0\nOutput:\nYes", False, "Yes"),
        ('{"output": "No", "metadata": {"exit_code": 1}}', True, "No"),
        ('{"output": "Yes"}', False, '{"output": "Yes"}'),
        ("apply_patch verification failed", True, "apply_patch verification failed"),
    ],
)
def test_older_tool_output_loses_its_envelope(read, output, failed, text):
    assert outputs(read(*shell(output))) == [("shell", failed, f"go\n{text}")]


def test_an_older_patch_is_relative_to_where_it_ran(read):
    assert changed_files(read(*shell(PATCHED, workdir="C:\\orchard\\app"))) == ["app/src/a.py"]


def test_our_own_output_is_not_fed_back(read):
    result = {"content": [{"type": "text", "text": "Rounded half-up"}]}
    assert read(item("McpToolCall", server="starkeep", tool="search", result=result)) == []


def test_a_summary_loses_its_preamble(read):
    message = "Another language model started to solve this problem and so on:\nGoal: frost."
    assert outputs(read(line("compacted", message=message))) == [("summary", False, "Goal: frost.")]
