"""What holds for the readers of all hosts."""

import json
from contextlib import suppress

import pytest

from starkeep.domain.errors import BadFileError
from starkeep.domain.messages import SessionDetails
from starkeep.formats import claude_code, codex, dsh
from starkeep.formats.contents import Call, relative_path
from starkeep.formats.readers import nebula
from starkeep.formats.source import Source
from tests.samples import SAMPLES, messages, sample, skipped, with_one_wrong_value, write_log

READERS = (claude_code, codex, dsh, nebula)
LOGS = {
    "claude-code-session.jsonl": claude_code,
    "codex-rollout.jsonl": codex,
    "codex-rollout-legacy.jsonl": codex,
    "dsh-session.jsonl": dsh,
}
each_log = pytest.mark.parametrize("name", LOGS)


@pytest.mark.parametrize(("name", "reader"), [*LOGS.items(), ("nebula-graph.json", nebula)])
def test_only_its_own_reader_recognises_a_file(name, reader):
    assert [each for each in READERS if each.recognises(sample(name))] == [reader]


@pytest.mark.parametrize(
    "content",
    [
        b"# Notes\n",
        b"SQLite format 3\0\xff\xfe",
        b"\x28\xb5\x2f\xfd damaged",
        b'{"type": []}\n{"type": "user"}\n',
        b'{"type": "session_meta", "payload": 1}',
        b'{"nodes": [{"id": "a", "x": 1}], "edges": []}',
        pytest.param(b"[" * 200_000, id="deep"),
    ],
)
def test_foreign_content_is_recognised_by_none(tmp_path, content):
    (path := tmp_path / "other").write_bytes(content)
    assert not any(reader.recognises(Source(path)) for reader in READERS)


@each_log
def test_details_come_before_the_first_message(name):
    assert isinstance(next(LOGS[name].read(sample(name))), SessionDetails)


@each_log
def test_messages_stay_the_same_as_a_log_grows(tmp_path, name):
    whole = messages(LOGS[name].read(sample(name)))
    lines = (SAMPLES / name).read_bytes().splitlines(keepends=True)
    for count in range(1, len(lines)):
        (path := tmp_path / name).write_bytes(b"".join(lines[:count]) + lines[count][:20])
        early = messages(LOGS[name].read(Source(path)))
        assert early == whole[: len(early)]


@each_log
def test_a_broken_line_is_reported_and_costs_nothing_else(tmp_path, name):
    first, *rest = (SAMPLES / name).read_bytes().splitlines(keepends=True)
    (path := tmp_path / name).write_bytes(b"".join([first, b'{"type": "us\n', *rest]))
    items = list(LOGS[name].read(Source(path)))
    assert skipped(items) == ["unreadable line"]
    assert len(messages(items)) == len(messages(LOGS[name].read(sample(name))))


@each_log
def test_a_wrong_value_anywhere_never_crashes(tmp_path, name):
    first, *rest = sample(name).records()
    # Each damaged record follows the sound one before it, which may be the call that it answers.
    pairs = zip([first, *rest], rest, strict=False)
    body = [
        each if not isinstance(each, dict) or "uuid" not in each else each | {"uuid": None}
        for before, record in pairs
        for wrong in with_one_wrong_value(record)
        for each in (before, wrong)
    ]
    logs = [[first, *body], *([wrong, *rest] for wrong in with_one_wrong_value(first))]
    for records in logs:
        with suppress(BadFileError):
            for message in messages(LOGS[name].read(write_log(tmp_path / name, records))):
                json.dumps(message.text, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("path", "folder", "expected"),
    [
        ("/home/mira/orchard/src/a.py", "/home/mira/orchard", "src/a.py"),
        ("./src/../a.py", "/home/mira/orchard", "a.py"),
        ("../orchard-2/a.py", "/home/mira/orchard", "/home/mira/orchard-2/a.py"),
        (r"c:\我的 项目\Src\a.py", "C:/我的 项目/", "Src/a.py"),
        (r"src\a.py", r"C:\orchard", "src/a.py"),
        (r"\\?\C:\orchard\a.py", r"C:\orchard", "a.py"),
        (r"\\?\UNC\nas\share\orchard\a.py", r"\\nas\share\orchard", "a.py"),
        (r"D:\notes\a.md", r"C:\orchard", "D:/notes/a.md"),
        ("src/a.py", "", "src/a.py"),
    ],
)
def test_a_path_inside_the_folder_becomes_relative(path, folder, expected):
    assert relative_path(path, folder) == expected


@pytest.mark.parametrize(
    ("tool", "command", "is_recall"),
    [
        ("starkeep_search", "", True),
        ("mcp__plugin_starkeep_starkeep__read", "", True),
        ("memory_framework_search", "", True),
        ("bash", "cd shop && starkeep search refunds", True),
        ("bash", "ls starkeep tests", False),
        ("mcp__profiler__peak_memory_use", "", False),
    ],
)
def test_recalled_memory_is_told_from_other_output(tool, command, is_recall):
    assert Call(tool, {"command": command}).is_recall == is_recall


def test_a_long_command_is_not_cut_inside_a_key():
    command = "curl " + "-v " * 60 + "sk-" + "a" * 40
    assert Call("bash", {"command": command}).headline.endswith("-v …")
