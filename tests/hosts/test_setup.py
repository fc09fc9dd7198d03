import json
import os
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from starkeep import Keep
from starkeep.hosts.hook_events import EVENTS
from starkeep.hosts.setup_commands import hook_handler, words_of
from starkeep.hosts.setup_hosts import known_hosts
from tests.hosts.setup_machine import Machine

HOOK_FILES = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}
POWERSHELL = shutil.which("powershell")
THEIRS = [
    {"matcher": "startup", "hooks": [{"type": "command", "command": "greet --loud"}]},
    {"hooks": [{"type": "command", "command": "echo 'starkeep hook codex"}]},
]


@pytest.fixture
def machine(tmp_path, monkeypatch, capsys):
    return Machine(tmp_path, monkeypatch, capsys)


def as_the_host_runs(handler):
    if "args" in handler:
        return words_of(handler)
    shell = [POWERSHELL, "-NoProfile", "-Command"] if os.name == "nt" else ["/bin/sh", "-c"]
    return [*shell, handler["command"]]


@pytest.mark.parametrize("host", HOOK_FILES)
def test_hooks_join_other_tools_once_run_in_a_shell_and_leave_no_trace(machine, host):
    machine.write(HOOK_FILES[host], {"unknown": [1], "hooks": {"SessionStart": THEIRS, "Stop": []}})
    original = machine.files()
    machine.setup()
    installed = machine.files()
    assert "Connected already" in machine.setup()
    assert machine.files() == installed
    settings = machine.read(HOOK_FILES[host])
    *theirs, ours = settings["hooks"]["SessionStart"]
    assert (theirs, settings["unknown"]) == (THEIRS, [1])
    assert set(settings["hooks"]) == {registration.event for registration in EVENTS[host]}

    with Keep.open(machine.home) as keep:
        keep.workspace(machine.project).remember("退款以分存储", pin=True)
    event = {"session_id": "s", "cwd": str(machine.project), "hook_event_name": "SessionStart"}
    ran = subprocess.run(
        as_the_host_runs(ours["hooks"][0]),
        input=json.dumps(event | {"source": "startup"}).encode(),
        env=os.environ | {"STARKEEP_HOME": "", "STARKEEP_HOOK_SECONDS": "50"},
        capture_output=True,
        check=True,
    )
    assert "退款以分存储" in json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]

    machine.setup("--remove")
    assert machine.files() == original
    assert not (machine.home / "setup.json").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", '{"hooks": {,}'),
        (".claude/settings.json", '{"hooks": {"Stop": {}}}'),
        (".claude/settings.json", "[]"),
        (".codex/hooks.json", '{"hooks": []}'),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", "mcp_servers = 3"),
        (".gemini/settings.json", '{"a": NaN}'),
        (".gemini/settings.json", '{"mcpServers": {"starkeep": {"url": "mine"}}}'),
        (".dsh/profiles/web/package.json", "{"),
    ],
)
def test_a_broken_file_stops_everything(machine, name, content):
    machine.write(".claude.json", {})
    machine.write(".cursor/mcp.json", {})
    file, before = machine.write(name, content), machine.files()
    done = machine.run("setup", "--yes")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert str(file) in done.stderr
    assert machine.files() == before
    assert not machine.home.exists()


def test_real_codex_accepts_what_is_written_and_no_trust_is(machine):
    with socket.create_server(("127.0.0.1", 0)) as held:
        config = machine.install_codex(held.getsockname()[1])
        original = config.read_text("utf-8")
        assert "/hooks" in machine.setup()
        assert config.read_text("utf-8").startswith(original)
        assert "hooks" not in tomllib.loads(config.read_text("utf-8"))
        codex = shutil.which("codex")
        strict = [codex, "app-server", "--strict-config"]
        assert subprocess.run(strict, input=b"", capture_output=True).returncode == 0
        listed = subprocess.check_output([codex, "mcp", "get", "starkeep", "--json"])
        assert json.loads(listed)["transport"]["args"][-3:] == ["mcp", "--home", str(machine.home)]
        config.write_text("unknown = 1\n" + original, "utf-8")
        assert subprocess.run(strict, input=b"", capture_output=True).returncode != 0


@pytest.mark.parametrize(
    "original",
    [
        "",
        "# only a comment\n",
        'model = "a"',
        'model = "a"  # mine\r\n\r\n[x]\r\ny = 1\r\n\r\n',
        '[mcp_servers.a]\ncommand = "a"\n\n# The next one\n[x]\ny = 1\n',
        '[mcp_servers.a]\ncommand = "a"\n[x]\ny = 1\n[mcp_servers.b]\ncommand = "b"\n',
        'mcp_servers = { a = { command = "a" } }\n',
        'mcp_servers.a.command = "a"\nmodel = "b"\n',
        "[mcp_servers]\n",
    ],
)
def test_toml_of_any_layout_gains_the_server_alone_and_comes_back_the_same(machine, original):
    config = machine.write(".codex/config.toml", original)
    machine.setup()
    changed, expected = tomllib.loads(config.read_text("utf-8")), tomllib.loads(original)
    assert "mcp" in changed["mcp_servers"].pop("starkeep")["args"]
    assert changed == {"mcp_servers": {}} | expected
    machine.setup("--remove")
    assert config.read_bytes().decode() == original


def test_what_the_owner_adds_later_survives_removal(machine):
    machine.setup("codex")
    config = machine.user / ".codex/config.toml"
    config.write_bytes(config.read_bytes() + b"\n# Mine\n[x]\ny = 1\n")
    hooks = machine.read(".codex/hooks.json")
    hooks["hooks"]["Stop"][0]["hooks"] += THEIRS[0]["hooks"]
    machine.write(".codex/hooks.json", hooks)
    machine.setup("--remove")
    assert config.read_text("utf-8").strip() == "# Mine\n[x]\ny = 1"
    assert machine.read(".codex/hooks.json") == {"hooks": {"Stop": [{"hooks": THEIRS[0]["hooks"]}]}}


@pytest.mark.parametrize(
    "original",
    ["", "{}", '{\n\t"mcpServers": {}\n}', '\ufeff{\r\n  "a": "中 // \\ud83d"\r\n}\r\n'],
)
def test_json_comes_back_the_same(machine, original):
    file = machine.write(".cursor/mcp.json", original)
    machine.setup()
    assert "starkeep" in machine.read(".cursor/mcp.json")["mcpServers"]
    machine.setup("--remove")
    assert file.read_bytes().decode() == original


def test_every_host_can_be_named_and_removal_deletes_what_was_created(machine):
    assert "Found no host" in machine.setup()
    for host in known_hosts().values():
        machine.setup(host.name)
        assert all(file.exists() for file in host.files)
    assert machine.read(known_hosts()["vscode"].servers_file)["servers"]["starkeep"]["type"]
    machine.setup("--remove")
    assert machine.files() == {}
    assert "claude-desktop" in machine.run("setup", "emacs").stderr


def test_dsh_is_connected_and_disconnected_with_the_rest(machine):
    manifest = ".dsh/profiles/web/package.json"
    machine.write(manifest, {"dsh": {"profile": {"bundles": []}}})
    original = machine.files()
    machine.setup()
    assert machine.read(manifest)["dsh"]["profile"]["bundles"] == ["starkeep"]
    machine.setup("--remove")
    assert machine.files() == original


@pytest.mark.parametrize(
    "original",
    [
        '{\n  // Mine\n  "url": "http://a/*", /* too */\n}',
        '{ // Mine,\r\n\t"mcpServers": { /* a */\r\n\t\t"x": {"args": [1,],} // }\r\n\t}\r\n}\r\n',
        '\ufeff// 我的\n{"mcpServers": {\n  // "starkeep": {}\n}}\n',
        "/* Empty */ {}",
    ],
)
def test_a_file_with_comments_gains_the_server_and_comes_back_the_same(machine, original):
    file = machine.write(".gemini/settings.json", {})
    file.write_bytes(original.encode())
    machine.setup("gemini")
    assert "Connected already" in machine.setup("gemini")
    assert '"-m",' in file.read_text("utf-8")
    machine.setup("gemini", "--remove")
    assert file.read_bytes().decode() == original


def test_an_entry_among_comments_is_renewed_and_removed_in_place(machine):
    old = json.dumps(["-P", "-m", "starkeep", "mcp"])
    entry = f'"starkeep": {{"command": "/old/python", /* mine */ "args": {old}}}'
    file = machine.write(".gemini/settings.json", f'{{"mcpServers": {{"x": 1, // x\n{entry}}}}}')
    machine.setup("gemini")
    assert f"{json.dumps(sys.executable, ensure_ascii=False)}, /* mine */" in file.read_text(
        "utf-8"
    )
    machine.setup("gemini", "--remove")
    assert file.read_text("utf-8") == '{"mcpServers": {"x": 1 // x\n}}'


def test_links_and_permissions_are_kept(machine):
    real = machine.write("dotfiles/mcp.json", {})
    real.chmod(0o640)
    mode, link = real.stat().st_mode, machine.user / ".cursor/mcp.json"
    link.parent.mkdir()
    link.symlink_to(real)
    machine.setup()
    assert (link.is_symlink(), real.stat().st_mode) == (True, mode)
    assert machine.read(real)["mcpServers"]


def test_a_new_python_replaces_the_old_in_place_and_keeps_the_owners_keys(machine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(machine.user / "old" / "python"))
        machine.setup("claude-code")
    servers, settings = machine.read(".claude.json"), machine.read(".claude/settings.json")
    servers["mcpServers"]["starkeep"]["alwaysLoad"] = True
    settings["hooks"]["Stop"] += THEIRS
    machine.write(".claude.json", servers)
    machine.write(".claude/settings.json", settings)
    machine.setup()
    ours, *theirs = machine.read(".claude/settings.json")["hooks"]["Stop"]
    server = machine.read(".claude.json")["mcpServers"]["starkeep"]
    assert (theirs, server["alwaysLoad"]) == (THEIRS, True)
    assert words_of(ours["hooks"][0])[0] == server["command"]
    assert Path(server["command"]).samefile(sys.executable)


def test_the_usual_home_is_not_spelt_out(machine, monkeypatch):
    monkeypatch.delenv("STARKEEP_HOME")
    machine.setup("cursor")
    assert machine.read(".cursor/mcp.json")["mcpServers"]["starkeep"]["args"][-1] == "mcp"


@pytest.mark.parametrize(
    ("args", "typed", "status"),
    [([], None, 1), (["--json"], None, 1), ([], "n\n", 1), (["--dry-run", "--yes"], None, 0)],
)
def test_without_the_owners_word_it_only_shows_the_plan(machine, args, typed, status):
    machine.write(".cursor/mcp.json", {})
    before = machine.files()
    done = machine.run("setup", *args, typed=typed)
    assert (done.returncode, machine.files()) == (status, before)
    assert "mcp.json" in done.stdout
    assert not machine.home.exists()


def test_json_is_one_document(machine):
    report = json.loads(machine.setup("codex", "--json"))
    assert report["applied"]
    assert [(host["host"], len(host["changes"])) for host in report["hosts"]] == [("codex", 2)]


@pytest.mark.parametrize(("args", "typed", "found"), [([], "y\ny\n", 1), (["--yes"], None, 0)])
def test_past_sessions_are_imported_only_on_their_own_yes(machine, args, typed, found):
    record = {
        "type": "user",
        "uuid": "u1",
        "parentUuid": None,
        "sessionId": "old",
        "timestamp": "2026-10-01T00:00:00Z",
        "cwd": str(machine.project),
        "message": {"role": "user", "content": "The staging database is called tern"},
    }
    machine.write(".claude/projects/shop/old.jsonl", json.dumps(record) + "\n")
    done = machine.run("setup", *args, typed=typed)
    assert (done.returncode, "starkeep import" in done.stdout) == (0, True)
    with Keep.open() as keep:
        assert len(keep.workspace().search("staging database")) == found


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("win32", "AppData/Roaming"), ("darwin", "Library/Application Support"), ("linux", ".config")],
)
def test_settings_are_looked_for_where_each_system_keeps_them(machine, platform, folder):
    hosts = known_hosts(platform)
    assert hosts["vscode"].servers_file == machine.user / folder / "Code/User/mcp.json"
    assert hosts["claude-desktop"].folder == machine.user / folder / "Claude"


def test_the_hosts_own_variables_move_their_settings(machine, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        (machine.user / name).mkdir()
        monkeypatch.setenv(name, str(machine.user / name))
    machine.setup()
    assert {f"{p.parent.name}/{p.name}" for p, content in machine.files().items() if content} == {
        "CLAUDE_CONFIG_DIR/settings.json",
        "CLAUDE_CONFIG_DIR/.claude.json",
        "CODEX_HOME/hooks.json",
        "CODEX_HOME/config.toml",
    }


def test_commands_on_windows_suit_each_hosts_shell():
    words = [r"C:\测试 O'Neil’s\python.exe", "hook", "--home", r"D:\$a;b"]
    codex, claude = (hook_handler(host, words, "win32") for host in ("codex", "claude-code"))
    assert codex["command"] == r"& 'C:\测试 O''Neil’’s\python.exe' hook --home 'D:\$a;b'"
    assert (claude["command"], claude["args"]) == (words[0], words[1:])
    assert words_of(codex) == words_of(claude) == words
    plain = hook_handler("codex", [r"C:\py\python.exe", "hook"], "win32")
    assert (plain["command"], words_of(plain)[0]) == (r"C:\py\python.exe hook", r"C:\py\python.exe")
