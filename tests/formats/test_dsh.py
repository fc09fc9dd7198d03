from datetime import UTC, datetime

import pytest

from starkeep.domain.errors import BadFileError
from starkeep.domain.messages import SessionDetails
from starkeep.formats import dsh
from starkeep.formats.source import Source
from tests.samples import (
    SAMPLES,
    changed_files,
    messages,
    outputs,
    said,
    sample,
    skipped,
    write_log,
    zstd_frames,
)

HEADER = {"type": "session", "version": 4, "id": "s1", "createdAt": 1, "cwd": "C:\\orchard"}
FORK_MARKER = ("session/end-seed", {"inherited": True})


def text(words):
    return [{"type": "text", "text": words}]


def prompt(words):
    return "user/message", {"id": words, "content": text(words), "source": {"kind": "user"}}


@pytest.fixture
def read(tmp_path):
    def read(*events, **header):
        records = [
            {"type": kind, "seq": seq, "time": 1_772_614_800_000, "data": data}
            for seq, (kind, data) in enumerate(events)
        ]
        return list(dsh.read(write_log(tmp_path / "log", [HEADER | header, *records])))

    return read


@pytest.fixture
def session():
    return list(dsh.read(sample("dsh-session.jsonl")))


def test_only_typed_text_is_the_persons(session):
    assert said(session, "user") == ["Add a frost alert below 2 C.", "改成 1 度，不是 2 度。"]
    assert said(session, "assistant") == ["Checking the sensor file.", "The threshold is now 1 C."]
    assert skipped(session) == []


def test_a_message_keeps_the_hosts_id_and_time(session):
    first = messages(session)[0]
    assert (first.session, first.id) == ("session-orchard", "769e1a2f-2b98-4e1c-9d5c-c4c42619d2e0")
    assert first.time == datetime(2026, 3, 4, 9, 0, 8, tzinfo=UTC)


def test_tool_output_is_kept_without_our_own(session):
    found = outputs(session)
    assert found[0] == ("bash", True, "ls readings.csv\nreadings.csv not found\n[exit code: 2]")
    assert [each[:2] for each in found[1:-1]] == [
        ("write", False),
        ("edit", True),
        ("write", False),
    ]
    assert found[-1] == ("summary", False, "Goal: frost alert. Blocked: no sensor file.")


def test_details_follow_the_folder_and_successful_writes(session):
    assert [(each.folder, each.files) for each in session if isinstance(each, SessionDetails)] == [
        ("/home/mira/orchard", ()),
        ("/home/mira/orchard", ("src/alert.py",)),
        ("/home/mira/orchard/sub", ()),
        ("/home/mira/orchard/sub", ("notes.md",)),
    ]


def test_a_compressed_log_reads_like_a_plain_one(tmp_path, session):
    path = tmp_path / "session.v4.jsonl.zstd"
    path.write_bytes(zstd_frames((SAMPLES / "dsh-session.jsonl").read_bytes()))
    assert list(dsh.read(Source(path))) == session


def test_a_subagents_prompt_is_not_the_persons(read):
    items = read(prompt("Locate the readings."), origin="subagent")
    assert (skipped(items), len(items)) == (["subagent session"], 1)


def test_a_fork_of_a_fork_gives_only_its_own_messages(read):
    resumed = ("session/end-seed", {})
    events = prompt("a"), FORK_MARKER, prompt("b"), FORK_MARKER, prompt("c"), resumed, prompt("d")
    assert said(read(*events, isSeeded=True), "user") == ["c", "d"]


def test_an_early_fork_counts_its_inherited_events_in_the_header(read):
    assert said(read(prompt("a"), prompt("b"), version=0, seedLength=1), "user") == ["b"]


def test_results_of_older_versions_are_read(read):
    call = "tool/call", {"callId": "c", "name": "edit", "arguments": '{"file_path": "src\\\\a.py"}'}
    block = {"type": "tool-result", "toolCallId": "c", "content": text("Edited.")}
    wrapped = "tool/result", {"message": {"id": "m", "role": "user", "content": [block]}}
    flat = "tool/result", {"callId": "c", "content": text("No match."), "isError": True}
    items = read(call, wrapped, call, flat, version=0)
    assert [(each.id, each.failed) for each in messages(items)] == [
        ("m", False),
        ("legacy-message:s1:3", True),
    ]
    assert changed_files(items) == ["src/a.py"]


def test_a_script_that_recalls_memory_is_left_out(read):
    def inner(name):
        call = {"name": name, "arguments": {"file_path": "a.py"}, "content": text("Done.")}
        return "tool/ptc-dispatch", call | {"parentCallId": "c", "subCallId": name}

    items = read(
        ("tool/call", {"callId": "c", "name": "run_code", "arguments": "{}"}),
        inner("write"),
        inner("starkeep_search"),
        ("tool/result", {"message": {"id": "m", "toolCallId": "c", "content": text("Recalled")}}),
    )
    assert outputs(items) == [("write", False, "a.py\nDone.")]


def test_a_goal_typed_as_a_command_is_the_persons(read):
    def command(name, args):
        return "command/run", {"name": name, "args": args, "source": {"kind": "user"}}

    items = read(command("permission", " read-only"), command("goal", " 修好霜冻警报"))
    assert said(items, "user") == ["修好霜冻警报"]


def test_a_message_of_the_wrong_shape_is_reported(read):
    items = read(("user/message", {"content": 7, "source": {"kind": "user"}}), prompt("next"))
    assert (skipped(items), said(items, "user")) == (["malformed record"], ["next"])


def test_a_future_version_is_refused_by_number(read):
    with pytest.raises(BadFileError, match="version 5"):
        read(prompt("a"), version=5)


def test_only_the_newest_generation_in_a_folder_is_current(tmp_path):
    names = ["session.jsonl.zstd", "session.v4.jsonl", "session.v10.jsonl.zstd", "notes.jsonl"]
    for name in [*names, "session.v11.jsonl.zstd.tmp"]:
        (tmp_path / name).touch()
    assert [dsh.is_outdated(tmp_path / name) for name in names] == [True, True, False, False]
