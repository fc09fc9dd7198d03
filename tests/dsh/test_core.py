"""The plugin's hold on the core: starting, restarting, attaching and ending."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.dsh.core_host import Host, all_ended, command_and_environment, until
from tests.system.marks import posix_only

READY = {"state": "ready"}


def stats(host):
    return host("request", "admin", "stats", {})


@contextmanager
def served():
    command = [sys.executable, "-m", "starkeep", "serve", "--port", "0", "--until-stdin-closes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())


@posix_only
def test_the_core_gets_no_key_and_imports_nothing_from_the_project(tmp_path, shop):
    shop.remember("Refunds are stored in cents")
    project = tmp_path / "shop"
    for module in ("starkeep", "json", "sitecustomize"):
        (project / f"{module}.py").write_text("raise SystemExit(1)")
    env = {"DEEPSEEK_API_KEY": "secret", "PIP_PROXY": "secret", "PYTHONPATH": str(project)}
    with Host(env=env | {"STARKEEP_EMBEDDING_KEY": "its-own"}, cwd=project) as host:
        assert host("ready") == READY
        assert stats(host)["memories"] == 1
        assert host("request", "host", "nothing", {}) == {"refused": "unknown_operation"}
        core = host.children()[-1]
        assert "STARKEEP_HOME=" in command_and_environment(core)
        assert "STARKEEP_EMBEDDING_KEY=its-own" in command_and_environment(core)
        assert "=secret" not in command_and_environment(core)
        host("stop")
        assert all_ended([core])
        assert stats(host) == {"refused": "unavailable"}


@posix_only
def test_only_the_owner_waits_for_a_slow_core_and_a_killed_one_is_restarted():
    with Host(timing={"requestMs": 1, "firstRetryMs": 60_000, "lastRetryMs": 600_000}) as host:
        host("ready")
        assert "memories" in stats(host)
        os.kill(host.children()[-1], signal.SIGSTOP)
        assert host("request", "model", "tools") == {"refused": "timeout"}
        os.kill(host.children()[-1], signal.SIGKILL)
        assert host.reaches("failed")["code"] == "crashed"
        assert stats(host) == {"refused": "unavailable"}
        host("retry")
        host.reaches("ready")
        assert "memories" in stats(host)


@pytest.mark.parametrize("sizes", [[34_000_000], [7_000_000] * 5], ids=["one", "together"])
def test_events_too_large_to_send_cost_none_of_those_around_them(shop, sizes):
    def said(seq, text):
        data = {
            "id": f"m{seq}",
            "source": {"kind": "user"},
            "content": [{"type": "text", "text": text}],
        }
        return {
            "type": "user/message",
            "seq": seq,
            "time": 1772614808000,
            "surfaceOp": "append",
            "data": data,
        }

    turns = ["Frost alerts go by SMS", *("x" * size for size in sizes), "Frost means below 2 C"]
    step = {"type": "step/start", "seq": 0, "time": 1772614808000, "data": {}}
    events = [step, *(said(*turn) for turn in enumerate(turns, 1))]
    with Host() as host:
        host("ready")
        assert host("catchUp", shop.path, events) is None
    assert {hit.text for hit in shop.search("frost")} == {turns[0], turns[-1]}


@posix_only
def test_a_hung_core_is_replaced():
    with Host(timing={"pulseMs": 500}) as host:
        host("ready")
        hung = host.children()[-1]
        os.kill(hung, signal.SIGSTOP)
        until(lambda: all_ended([hung]))
        until(lambda: "memories" in stats(host))


def test_a_core_that_cannot_start_says_why(tmp_path):
    (tmp_path / "测试 file").touch()
    with Host(home=str(tmp_path / "测试 file")) as host:
        status = host("ready")
        assert status["code"] == "crashed"
        assert "测试 file" in status["detail"]


@posix_only
def test_two_homes_keep_apart_and_cannot_attach_to_each_other(tmp_path, shop):
    shop.remember("Payroll runs on the 25th")
    other = tmp_path / "other"
    with served() as server:
        with Host(coreUrl=server["url"]) as attached, Host(home=str(other)) as apart:
            assert attached("ready") == apart("ready") == READY
            assert (stats(attached)["memories"], stats(apart)["memories"]) == (1, 0)
            assert attached.children() == []
        assert other.stat().st_mode & 0o777 == 0o700
        with Host(coreUrl=server["url"], home=str(other)) as stranger:
            assert stranger("ready")["code"] == "not_attached"
            assert stats(stranger) == {"refused": "unavailable"}
        given = {"home": str(other), "credentialsFile": server["token_file"]}
        with Host(coreUrl=server["url"], **given) as invited:
            assert invited("ready") == READY


@pytest.mark.parametrize(
    "address", ["http://memory.invalid:{}", "http://127.0.0.1.invalid:{}", "https://127.0.0.1:{}"]
)
def test_an_address_that_is_not_plain_loopback_is_refused_without_connecting(address, tmp_path):
    tokens = tmp_path / "tokens.json"
    tokens.write_text(json.dumps(dict.fromkeys(["model", "host", "admin"], "token")))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = address.format(listener.getsockname()[1])
        with Host(coreUrl=url, credentialsFile=str(tokens)) as host:
            assert host("ready")["code"] == "not_loopback"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_config_takes_a_predecessors_keys_and_refuses_wrong_types():
    with Host(pythonCommand="no-such-python") as host:
        assert host("ready")["code"] == "bad_python"
        config = host("validate", {"instanceId": "dsh-default", "projectGoals": True})["value"]
        assert config == host("validate", None)["value"] | {"projectGoals": True}
        for wrong in ({"distil": "yes"}, {"deadlineMs": 0}, {"home": 1}, [], "text"):
            assert len(host("validate", wrong)["issues"]) == 1


def test_python_is_sought_where_windows_and_macos_keep_it():
    windows = {"PATH": r'.;"C:\My Tools";;bin', "SYSTEMROOT": r"C:\Windows"}
    with Host(pythonCommand="no-such-python") as host:
        machine = {"platform": "win32", "env": windows, "userHome": r"C:\Users\ana"}
        found = host("likelyPythons", machine)
        assert all(path.startswith("C:\\") for path in found)
        assert {
            r"C:\My Tools\python.exe",
            r"C:\Windows\py.exe",
            r"C:\Users\ana\AppData\Local\Programs\Python\Python312\python.exe",
        } <= set(found)
        machine = {"platform": "darwin", "env": {"PATH": "/usr/bin:/bin:."}, "userHome": "/Users/a"}
        found = host("likelyPythons", machine)
        assert "/opt/homebrew/bin/python3.13" in found
        assert "/usr/bin/python3" not in found
        assert all(path.startswith("/") for path in found)
