"""What only a real process shows."""

import json
import os
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

STARKEEP = [sys.executable, "-m", "starkeep"]

pytestmark = pytest.mark.usefixtures("cli")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "rich", "fastapi"}),
        ("--version", {"numpy", "rich"}),
        ("search tea --json", {"rich", "pydantic"}),
        ("remember tea --tag drinks --json", {"rich", "pydantic"}),
        ("context tea", {"rich", "pydantic"}),
    ],
)
def test_a_command_loads_only_what_it_needs(command, unwanted):
    timed = [sys.executable, "-X", "importtime", *STARKEEP[1:], *command.split()]
    report = subprocess.run(timed, capture_output=True, check=True).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in loaded
    assert not loaded & unwanted


def test_a_legacy_code_page_damages_nothing(tmp_path):
    folder, text = tmp_path / "我的 项目", "发布前通知 Đà Nẵng 团队 🚀"
    folder.mkdir()
    legacy = os.environ | {"PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
    how = {"cwd": folder, "env": legacy, "capture_output": True}
    subprocess.run([*STARKEEP, "remember", "-"], input=text.encode(), check=True, **how)
    assert text in subprocess.run([*STARKEEP, "search", "发布"], **how).stdout.decode()
    assert "未知" in subprocess.run([*STARKEEP, "show", "未知"], **how).stderr.decode()


@pytest.mark.parametrize("command", ["export", "list", "list --json"])
def test_a_closed_pipe_ends_quietly(cli, command):
    cli.save("Ship on Tuesdays")
    with subprocess.Popen([*STARKEEP, *command.split()], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to the whole console")
def test_ctrl_c_ends_quietly():
    with subprocess.Popen(
        [*STARKEEP, "remember", "-"],
        stdin=PIPE,
        stderr=PIPE,
        # A background job inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so the command is reading by the time this returns.
        process.stdin.write(b"x" * 1_000_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130


def test_writers_racing_for_a_new_store_all_succeed(cli):
    writers = [
        subprocess.Popen([*STARKEEP, "remember", f"Worker {n} is up", "--json"], stdout=PIPE)
        for n in range(8)
    ]
    saved = {json.loads(writer.communicate()[0])["id"] for writer in writers}
    assert len(saved) == 8
    assert {memory["id"] for memory in cli.json("list")} == saved
