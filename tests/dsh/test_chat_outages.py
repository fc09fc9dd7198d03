"""A chat goes on without the core, and loses nothing."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.dsh import core_host
from tests.dsh.chatting import bind, has_constraints, running, said
from tests.dsh.harness import ROOT, Chat, eventually, seen
from tests.system.marks import posix_only

AWAY = "Starkeep is not answering"


@pytest.fixture
def port():
    """Held without listening, so that no other test is given it while the core is dead."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def serving(port):
    command = [sys.executable, "-m", "starkeep", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.kill()


def test_with_the_core_hung_or_killed_the_turn_completes_and_nothing_is_lost(
    tmp_path, keep, shop, port
):
    with running(tmp_path, deadlineMs=3000) as dsh:
        with serving(port) as url:
            dsh.configure(**dsh.settings, coreUrl=url)
            chat = dsh.start().chat(shop.path)
            eventually(lambda: "Nothing" in chat.command("/starkeep why"))
            bind(shop, chat)
            with keep.library.db.writing():
                assert not has_constraints(seen(chat.say("One, while it hangs.")))
            # The core now commits a context that the model never got.
            eventually(lambda: shop.session(chat.id).receipts())
            eventually(lambda: has_constraints(seen(chat.say("ok"))))
            assert sum(AWAY in text for text in chat.shown()) == 1

        chat.say("Two, while it is dead.")
        chat.say("Three, while it is dead.")
        assert sum(AWAY in text for text in chat.shown()) == 2
        with serving(port):
            eventually(lambda: chat.say("ok") and "Three, while it is dead." in said(shop, chat))
        assert [text.split(",")[0] for text in said(shop, chat) if text != "ok"] == [
            "One",
            "Two",
            "Three",
        ]


def test_a_chat_from_before_the_plugin_or_its_core_is_caught_up(tmp_path, shop):
    nebula = tmp_path / "nebula"
    nebula.mkdir()
    bundle = {"bundle": {"patch": "./patch.yml"}}
    name = "dsh-memory-nebula"
    package = {"name": name, "version": "0.2.6", "type": "module", "main": "a.js", "dsh": bundle}
    (nebula / "package.json").write_text(json.dumps(package))
    (nebula / "patch.yml").write_text(json.dumps([{"insert": [{"id": "old", "name": name}]}]))
    (nebula / "a.js").write_text("export function apply() {}")
    shutil.copy(ROOT / "tests" / "samples" / "nebula-graph.json", nebula / "graph.json")

    with running(tmp_path, nebula) as dsh:
        dsh.env["DSH_MEMORY_NET_DIR"] = str(nebula)
        dsh.unlink()
        chat = dsh.start().chat(shop.path)
        long = [f"Before the plugin, {number}. " + "Filler words. " * 13_000 for number in range(4)]
        for text in long:
            chat.say(text)

        dsh.link()
        dsh.configure(**dsh.settings | {"pythonCommand": str(tmp_path / "no-python")})
        dsh.restart(chat)
        chat.say("没有 Python 的时候说的。")
        assert "not running" in chat.call("starkeep_stats")
        assert ["暂时没有响应" in text for text in chat.shown()] == [True]

        dsh.configure(**dsh.settings)
        dsh.restart(chat)
        task = bind(shop, chat)
        chat.say("Now it is back.")
        chat.say("And still here.")
        texts = [text for text in said(shop, chat) if text != "ok"]
        assert texts[:5] == [*map(str.strip, long), "没有 Python 的时候说的。"]
        assert texts[6:] == ["Now it is back.", "And still here."]

        assert sum(f"{name} is still loaded" in text for text in chat.shown()) == 1
        assert "Imported: " in chat.command("/starkeep import")
        assert shop.memories(scope="global")
        dsh.stop()
        assert shop.tasks.history(task.id)[-1].action == "checkpoint"


@posix_only
def test_a_chat_that_ended_in_an_outage_is_recalled_without_being_reopened(tmp_path, shop):
    with running(tmp_path) as dsh:
        dsh.configure(**dsh.settings | {"pythonCommand": str(tmp_path / "no-python")})
        Chat(dsh.start(shop.path), "my chat").say("The staging database listens on port 5433.")
        dsh.stop()

        dsh.configure(**dsh.settings)
        chat = dsh.start().chat()
        bind(shop, chat)
        first = seen(chat.say("Which port does the staging database listen on?"))
        assert "5433" in first
        assert has_constraints(first)
        assert not list(tmp_path.glob("home/dsh-missed/*"))

        [core] = core_host.running(" serve ")
        os.kill(core, signal.SIGKILL)
        eventually(lambda: core_host.running(" serve ") not in ([], [core]), "the restart")
        assert "5433" in chat.call("starkeep_search", query="staging database")
