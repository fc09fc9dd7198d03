"""Embeddings through the command line, hooks, MCP, the server and the health check."""

import re
import subprocess
import sys
import time

import pytest

from starkeep.hosts import background
from starkeep.hosts.doctor import examine
from starkeep.hosts.mcp_calls import Calls
from starkeep.hosts.mcp_clients import Caller
from tests.cli.conftest import cli  # noqa: F401
from tests.hosts.hook_support import Claude, run_hook
from tests.server.conftest import client, post  # noqa: F401

FACT = "Refunds go out in cents"


@pytest.fixture
def started(monkeypatch):
    """The background commands, which are noted and not run."""
    commands = []
    monkeypatch.setattr(background, "start", lambda home, *command: commands.append(command))
    return commands


def wait_until_embedded(keep):
    for _ in range(2400):
        if keep.embeddings.status().state == "ready":
            return
        time.sleep(0.05)
    pytest.fail("Nothing embedded the backlog.")


def test_the_command_turns_them_on_and_off(cli, endpoint, monkeypatch, started):  # noqa: F811
    assert "comes before" in cli.error("embeddings", "on", "--model", "owner/model")
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    cli.save(FACT)
    assert "are off" in cli("embeddings")
    assert "are off" in cli.error("embeddings", "catch-up")
    assert started == []

    shown = cli("embeddings", "on", "--url", f"{endpoint.url}/embeddings", "--model", "toy")
    assert "toy, at 127.0.0.1, 768 dimensions" in shown
    assert started == [("embeddings", "catch-up", "--background")]
    assert cli.json("embeddings", "catch-up")["embedded"] == 1
    assert cli.found("zorbax") == [FACT]

    cli("embeddings", "off")
    monkeypatch.setenv("STARKEEP_EMBEDDING_URL", endpoint.url)
    assert cli.found("zorbax") == []
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    assert cli.json("embeddings", "on")["state"] == "ready"
    assert len(started) == 1

    endpoint.fail()
    assert "HTTP 500" in cli.run("search", "cents").stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--model", "not a name"],
        ["--model", ""],
        ["--model", "~nobody/../x y"],
        ["--dimensions", "8"],
        ["--url", "ftp://x", "--model", "toy"],
        ["--url", "URL"],
        ["--url", "URL", "--model", "toy", "--batch", "0"],
        ["--url", "URL", "--model", "toy", "--dimensions", "5"],
    ],
    ids=" ".join,
)
def test_a_wrong_choice_changes_nothing(cli, endpoint, monkeypatch, arguments):  # noqa: F811
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    cli.error("embeddings", "on", *(endpoint.url if word == "URL" else word for word in arguments))
    assert not cli.json("embeddings")["on"]


@pytest.mark.parametrize("content", ["", "[]", '{"on": true, "source": {"model": 3}}'])
def test_damaged_settings_stop_no_search(keep, shop, content):
    shop.remember(FACT)
    (keep.home / "embeddings.json").write_text(content)
    assert shop.search("cents")[0].degraded
    assert not examine(keep.home).healthy
    keep.embeddings.turn_off()
    assert not shop.search("cents")[0].degraded


def test_a_stop_leaves_the_turn_to_a_process_of_its_own(keep, shop, endpoint):
    Claude(shop).turn("Staging port changed today", "I will note the new port.")
    wait_until_embedded(keep)
    assert "Staging port changed today" in endpoint.sent


def test_a_hook_outlasts_an_endpoint_that_hangs(keep, shop, endpoint):
    shop.remember(FACT)
    keep.embeddings.catch_up()
    endpoint.hang()
    event = Claude(shop).payload("UserPromptSubmit", prompt="are refunds in cents?")
    answer = run_hook(event, STARKEEP_HOOK_SECONDS="6")
    assert FACT in answer["hookSpecificOutput"]["additionalContext"]
    assert "no answer in time" in answer["systemMessage"]


def test_the_person_is_told_of_a_failure_once(shop, endpoint):
    shop.remember(FACT)
    endpoint.fail()
    claude = Claude(shop)
    claude.prompt("are refunds in cents?")
    assert "HTTP 500" in claude.shown
    claude.prompt("and the refunds for gift cards?")
    assert "HTTP 500" not in claude.shown


def test_while_they_are_off_a_prompt_loads_only_the_switch(shop):
    shop.remember(FACT)
    program = (
        "import sys, starkeep\n"
        "with starkeep.Keep.open() as keep:\n"
        "    assert keep.workspace(sys.argv[1]).session('s').context('refunds in cents').hits\n"
        "print(*sys.modules)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, shop.path], capture_output=True, check=True, text=True
    )
    ours = [
        name for name in ran.stdout.split() if re.search("embed|meaning|vector|onnx|faiss", name)
    ]
    assert sorted(ours) == ["starkeep.embeddings", "starkeep.embeddings.switch"]


def test_mcp_searches_by_meaning_and_starts_the_background_work(keep, shop, endpoint, started):
    calls, caller = Calls(keep.home, shop.path), Caller("test", {}, [])
    assert calls.answer(caller, "starkeep_save", {"text": FACT})["ok"]
    assert len(started) == 1
    keep.embeddings.work()
    [hit] = calls.answer(caller, "starkeep_search", {"query": "zorbax"})["hits"]
    assert "close in meaning" in hit["why"]
    endpoint.fail()
    assert calls.answer(caller, "starkeep_search", {"query": "cents"})["hits"][0]["degraded"]


def test_the_server_embeds_by_itself_and_reports(keep, shop, endpoint, request):
    shop.remember(FACT)
    ask = request.getfixturevalue("post")
    wait_until_embedded(keep)
    shop.remember("Staging port changed")
    status = ask("admin/embeddings/catch-up")
    assert (status["embedded"], status["provider"]) == (2, "endpoint")
    assert ask("admin/embeddings/status")["daily_chars"] == 200_000


def test_the_health_check_follows_the_state(keep, shop, endpoint):
    def finding():
        [found] = [f for f in examine(keep.home).findings if f.subject == "embeddings"]
        return found.status, found.code

    shop.remember(FACT)
    assert finding() == ("note", "embedding_behind")
    endpoint.fail()
    keep.embeddings.work()
    assert finding() == ("fault", "embedding_failed")
    endpoint.recover()
    keep.embeddings.catch_up()
    assert finding() == ("ok", "embedded")
