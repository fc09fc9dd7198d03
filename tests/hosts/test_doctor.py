import json
import shutil
import socket
import sqlite3
import sys
import venv
from contextlib import closing
from pathlib import Path

import pytest

from starkeep import Keep
from starkeep.domain.errors import StoreUnavailableError
from starkeep.hosts import doctor_codex, health
from tests.hosts.setup_machine import Machine
from tests.support import chat


@pytest.fixture
def machine(tmp_path, monkeypatch, capsys):
    return Machine(tmp_path, monkeypatch, capsys)


def fill(machine, messages=300):
    with Keep.open() as keep:
        keep.workspace().record(chat("s", *(f"Refund {n} is in cents" for n in range(messages))))
        keep.reindex()
    return machine.home / "starkeep.sqlite3"


def examine(machine, *args):
    """Each finding that is not plain good news, as its code and status."""
    done = machine.run("doctor", "--json", *args)
    report = json.loads(done.stdout)
    faults = [found for found in report["findings"] if found["status"] == "fault"]
    assert (done.returncode, report["healthy"], done.stderr) == (int(bool(faults)), not faults, "")
    assert all(found["next_step"] for found in faults)
    return {f["code"]: f["status"] for f in report["findings"] if f["status"] != "ok"}


def faults(machine, *args):
    return [code for code, status in examine(machine, *args).items() if status == "fault"]


def test_a_healthy_setup_passes_and_gives_its_last_capture(machine):
    fill(machine)
    machine.setup("claude-code")
    health.note_capture(machine.home, "claude-code")
    before = machine.files(machine.home) | machine.files()
    assert examine(machine) == {}
    when = health.read(machine.home)["claude-code"].last_capture.astimezone()
    assert f"{when:%Y-%m-%d %H:%M}" in machine.run("doctor").stdout
    assert machine.files(machine.home) | machine.files() == before


def test_it_creates_no_store(machine):
    machine.write(".cursor/mcp.json", {})
    notes = dict.fromkeys(["no_store", "not_connected", "no_capture"], "note")
    assert examine(machine, "--repair") == notes
    assert not machine.home.exists()


def test_a_home_that_cannot_be_made_is_a_fault(machine):
    machine.home.touch()
    assert faults(machine) == ["store_unavailable"]


@pytest.mark.parametrize("start", [0, 4096, -4096])
def test_an_overwritten_page_is_reported_and_left_as_it_is(machine, start):
    store = fill(machine)
    content = bytearray(store.read_bytes())
    start %= len(content)
    content[start : start + 4096] = b"\xa5" * 4096
    store.write_bytes(content)
    assert faults(machine, "--repair") == ["store_damaged"]
    assert store.read_bytes() == content


def empty_folders(index):
    for file in index.glob("*/*"):
        file.unlink()


def flip_a_bit(index):
    file = next(index.glob("*/*.idx"))
    content = file.read_bytes()
    file.write_bytes(bytes([content[0] ^ 1]) + content[1:])


@pytest.mark.parametrize(
    ("harm", "messages", "code"),
    [
        (shutil.rmtree, 300, "index_emptied"),
        (empty_folders, 3, "index_emptied"),
        (flip_a_bit, 300, "index_damaged"),
        (lambda index: next(index.glob("*/meta.json")).unlink(), 3, "index_damaged"),
    ],
)
def test_a_harmed_index_stays_a_fault_until_it_is_repaired(machine, harm, messages, code):
    fill(machine, messages)
    harm(machine.home / "index")
    assert faults(machine) == faults(machine) == [code]
    assert f"Repaired {code}" in machine.run("doctor", "--repair").stdout
    assert faults(machine) == []


def test_a_store_too_small_to_be_indexed_is_healthy(machine):
    machine.run("remember", "Refunds are stored in cents")
    assert faults(machine) == []


def test_a_pending_erase_stays_a_fault_until_it_is_repaired(machine):
    store = fill(machine, 3)
    with closing(sqlite3.connect(store)) as reader, Keep.open(lock_timeout_s=0.05) as keep:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM messages").fetchall()
        assert keep.erase_text("Refund 1 is in cents").pending
    assert faults(machine) == faults(machine) == ["erase_pending"]
    assert faults(machine, "--repair") == []


def test_failures_since_the_last_capture_are_a_fault_until_the_next(machine):
    health.note_capture(machine.home, "codex")
    for _ in range(5):
        health.note_failure(machine.home, "codex", "Stop", StoreUnavailableError("It is locked."))
    assert faults(machine) == ["capture_failing"]
    said = machine.run("doctor").stdout
    assert all(part in said for part in ("last capture was at", "since: 5", "It is locked."))
    health.note_capture(machine.home, "codex")
    assert faults(machine) == []


def test_being_off_is_told(machine):
    machine.run("off")
    assert examine(machine)["off"] == "note"


@pytest.mark.parametrize("exists", [False, True])
def test_a_python_that_is_gone_or_lost_starkeep_is_a_fault(machine, monkeypatch, exists):
    old = machine.user / "old"
    if exists:
        venv.create(old, symlinks=sys.platform != "win32")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(old.joinpath(*Path(sys.executable).parts[-2:])))
        machine.setup("cursor")
    assert faults(machine) == ["python_gone"]
    machine.setup("cursor")
    assert faults(machine) == []


def test_settings_that_keep_the_hooks_from_this_store_are_faults(machine, monkeypatch):
    machine.setup("claude-code")
    settings = machine.read(".claude/settings.json")
    del settings["hooks"]["Stop"]
    machine.write(".claude/settings.json", settings | {"disableAllHooks": True})
    monkeypatch.delenv("STARKEEP_HOME")
    assert faults(machine) == ["entry_missing", "other_home", "hooks_disabled"]
    machine.write(".claude/settings.json", "{")
    assert faults(machine) == ["settings_broken"]


def test_dsh_is_at_fault_only_once_it_was_connected(machine):
    machine.write(".dsh/profiles/web/package.json", {"dsh": {"profile": {"bundles": []}}})
    assert examine(machine)["not_connected"] == "note"
    machine.setup()
    assert faults(machine) == []
    (machine.user / ".dsh/profiles/web/node_modules/starkeep").unlink()
    assert faults(machine) == ["plugin_broken"]


def test_real_codex_is_asked_whether_it_trusts_the_hooks(machine):
    machine.setup("codex")
    assert examine(machine)["trust_unknown"] == "note"
    with socket.create_server(("127.0.0.1", 0)) as held:
        config = machine.install_codex(held.getsockname()[1])
        machine.setup()
        assert faults(machine) == ["hooks_untrusted"]
        # What Codex writes when the person approves them in /hooks.
        with config.open("a", encoding="utf-8") as file:
            for hook in doctor_codex.list_hooks(shutil.which("codex")):
                key = json.dumps(hook["key"], ensure_ascii=False)
                file.write(f'[hooks.state.{key}]\ntrusted_hash = "{hook["currentHash"]}"\n')
        assert "Connected already" in machine.setup()
        assert faults(machine) == []
        text = config.read_text("utf-8")
        config.write_text(text.replace("[features]", "[features]\nhooks = false"), "utf-8")
        assert faults(machine) == ["hooks_disabled"]
