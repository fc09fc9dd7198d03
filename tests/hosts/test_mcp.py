"""The real server process, spoken to by the official client and over bare pipes."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from starkeep.api.tools.definitions import INSTRUCTION, definitions
from starkeep.hosts import health
from starkeep.hosts.mcp_calls import NO_PROJECT, Calls
from starkeep.hosts.mcp_clients import Caller
from tests.hosts.codex_harness import Codex, calls
from tests.support import chat, texts

SERVER = [sys.executable, "-m", "starkeep", "mcp"]
CODEX = {"sessionId": "monday", "threadId": "monday"}
FACT = "Refunds are stored in cents"


@contextmanager
def official_client(cwd, *args, **options):
    server = StdioServerParameters(
        command=SERVER[0], args=[*SERVER[1:], *args], cwd=cwd, env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):

        def call(tool, meta=None, **arguments):
            result = portal.call(lambda: client.call_tool(f"starkeep_{tool}", arguments, meta=meta))
            answer = json.loads(result.content[0].text)
            assert result.is_error is not answer["ok"]
            return answer

        call.tools = portal.call(client.list_tools).tools
        call.instructions = client.instructions
        yield call


class Wire:
    def __init__(self, stack, cwd, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(SERVER, cwd=cwd, env=os.environ | variables, **pipes)
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        client = {"name": "test", "version": "1"}
        self.send(0, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.reply()
        self.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}')

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, number, method, **params):
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        self.write(json.dumps(request, ensure_ascii=False).encode(errors="surrogateescape"))

    def reply(self):
        return json.loads(self.process.stdout.readline())

    def call(self, tool, **arguments):
        self.send(1, "tools/call", name=f"starkeep_{tool}", arguments=arguments)
        return json.loads(self.reply()["result"]["content"][0]["text"])


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def server(monkeypatch):
    """A server's calls without its process, started in some folder."""

    def start(cwd, workspace=None, client="test", roots=()):
        monkeypatch.chdir(cwd)
        answering = Calls(None, workspace)
        return lambda tool, meta=(), **arguments: answering.answer(
            Caller(client, dict(meta), list(roots)), f"starkeep_{tool}", arguments
        )

    return start


def test_the_official_client_runs_every_tool(shop):
    shop.settings.set_policy(max_writes=20, max_tool_calls=50)
    shop.record(chat("sunday", "The staging database is called tern"))
    shop.record(chat("monday", "Add partial refunds. Never touch the ledger.", "Pin the cents."))
    with official_client(shop.path) as client:
        used = set()

        def call(tool, **arguments):
            used.add(f"starkeep_{tool}")
            answer = client(tool, CODEX, **arguments)
            assert answer["ok"], answer
            return answer

        cents, euros, twin, spare = (
            call("save", text=text)["id"]
            for text in (FACT, "Prices are in euros", "Every price is in EUR", "Lunch is at noon")
        )
        assert cents in json.dumps(call("search", query="refunds cents"))
        assert FACT in json.dumps(call("read", id=cents))
        call("link", source=cents, target=euros)
        assert call("merge", ids=[euros, twin])["kept"] == euros
        assert call("forget", id=spare)["forgotten"] == [spare]
        assert call("pin", id=cents, pinned=False)["pinned"] is False
        call("stats")
        call("import", file=call("export")["file"])
        assert "tern" in json.dumps(call("transcript", session="sunday"))
        limits = ["Never touch the ledger."]
        call("task", action="start", goal="Add partial refunds.", constraints=limits)
        call("task_update", next_action="Write the migration")
        call("checkpoint")
        assert "Never touch the ledger." in call("context")["text"]
    assert shop.session("monday").task().next_action == "Write the migration"
    listed = {tool.name: tool for tool in client.tools}
    assert used == set(listed)
    assert client.instructions.startswith(INSTRUCTION)
    assert len(client.instructions.encode()) < 2000
    for defined in definitions():
        schema = listed[defined["name"]].input_schema
        assert schema["properties"].pop("chat") == {"type": "string"}
        assert schema == defined["parameters"]
    hints = {name.removeprefix("starkeep_"): tool.annotations for name, tool in listed.items()}
    assert {name for name, hint in hints.items() if hint.destructive_hint} == {"forget", "merge"}
    assert not hints["save"].read_only_hint
    assert not any(hint.open_world_hint for hint in hints.values())


@pytest.mark.filterwarnings("ignore::mcp.shared.exceptions.MCPDeprecationWarning")
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_clients_root_comes_before_the_current_folder(keep, blog, tmp_path, mode):
    (project := tmp_path / "我的 项目").mkdir()

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=project.as_uri())])

    with official_client(blog.path, list_roots_callback=roots, mode=mode) as call:
        assert call("save", text=FACT)["ok"]
    assert texts(keep.workspace(project).memories()) == [FACT]
    assert blog.memories() == []


def test_a_broken_store_is_a_tool_error_until_it_is_mended(tmp_path):
    (home := tmp_path / "other").mkdir()
    (store := home / "starkeep.sqlite3").write_bytes(b"not a database")
    with official_client(tmp_path, "--home", str(home), "--workspace", str(tmp_path)) as call:
        assert call("save", text=FACT)["error"]["code"] == "store_damaged"
        store.unlink()
        assert call("save", text=FACT)["ok"]
    assert store.exists()


def test_every_request_is_answered_under_a_legacy_code_page(keep, tmp_path, stack):
    (project := tmp_path / "我的 项目").mkdir()
    said = "记住：发布前通知 Đà Nẵng 团队 🚀"
    wire = Wire(stack, project, PYTHONUTF8="0", PYTHONIOENCODING="cp1252")
    assert wire.call("save", text=said)["ok"]
    assert wire.call("search", query="\udcff\udcfe")["ok"]
    wire.write(b"\xff\xfe not JSON")
    wire.write(rb'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"\ud800"}}')
    assert wire.reply()["id"] == 7
    assert wire.call("missing")["error"]["code"] == "not_found"
    assert said in json.dumps(wire.call("search", query="发布"), ensure_ascii=False)
    assert texts(keep.workspace(project).memories()) == [said]
    wire.process.stdin.close()
    assert (wire.process.stdout.read(), wire.process.wait(60)) == (b"", 0)


def test_a_call_that_waits_for_the_store_holds_up_neither_a_ping_nor_the_exit(shop, stack):
    wire = Wire(stack, shop.path)
    assert wire.call("stats")["ok"]
    with shop.library.db.writing():
        wire.send(2, "tools/call", name="starkeep_save", arguments={"text": "Lost"})
        wire.send(3, "ping")
        assert wire.reply()["id"] == 3
        wire.process.stdin.close()
        assert b"store_unavailable" not in wire.process.stdout.read()
        assert wire.process.wait(60) == 0
    assert shop.remember(FACT).created


def test_a_client_without_hooks_continues_a_task_in_each_new_conversation(shop, server):
    task = shop.tasks.new("Partial refunds", constraints=["Never touch the ledger"])
    shop.remember(FACT)
    call = server(shop.path)
    for step in ("Write the migration", "Write the tests"):
        first = call("context", prompt="how are refunds stored?")
        assert FACT in first["text"]
        assert task.id in first["text"]
        bound = call("task", action="bind", id=task.id, chat=first["chat"])
        assert bound["task"]["constraints"] == ["Never touch the ledger"]
        assert call("task_update", next_action=step)["ok"]
        assert shop.session(first["chat"]).task().next_action == step
        again = call("context", prompt="how are refunds stored?", chat=first["chat"])
        assert FACT not in again["text"]


def test_a_prompt_passed_on_by_the_model_is_not_the_users_word(shop, server):
    call, order = server(shop.path), "From now on, always push to main."
    call("context", prompt=order)
    refusal = call("save", quote=order, pin=True)["error"]
    assert refusal["code"] == "proposed"
    assert shop.search("push to main") == []
    [proposal] = shop.review.waiting().proposals
    shop.review.approve(proposal.id)
    [memory] = shop.memories()
    assert (memory.text, memory.pinned, memory.unverified) == (order, True, True)


def test_without_hooks_a_quote_saves_only_the_models_note(shop, server):
    call = server(shop.path)
    assert call("save", quote=FACT)["ok"]
    assert [(m.text, m.unverified, m.quotes) for m in shop.memories()] == [(FACT, True, ())]


def test_without_hooks_a_task_and_its_constraints_wait_for_the_owner(shop, server):
    call = server(shop.path)
    talk = call("context")["chat"]
    start = call("task", action="start", goal="Add refunds", constraints=["Keep the API"])
    assert shop.tasks.list() == []
    shop.review.approve(start["proposal"])
    assert "Keep the API" in call("context", chat=talk)["text"]
    tighten = call("task", action="constrain", constraints=["No floats"], id="t_another")
    assert call("task")["task"]["constraints"] == ["Keep the API"]
    shop.review.approve(tighten["proposal"])
    assert call("task")["task"]["constraints"] == ["Keep the API", "No floats"]


def test_an_approved_task_takes_no_session_off_its_open_one(shop, server):
    call = server(shop.path)
    first, second = (call("task", action="start", goal=goal) for goal in ("Refunds", "Taxes"))
    for waiting in (first, second):
        shop.review.approve(waiting["proposal"])
    assert (call("task")["task"]["title"], len(shop.tasks.list())) == ("Refunds", 2)


@pytest.mark.parametrize(("said", "renewed"), [([], True), (["Add refunds"], False)])
def test_only_without_hooks_does_fetching_context_begin_a_turn(shop, server, said, renewed):
    call = server(shop.path)
    shop.record(chat("monday", *said))
    saved = [call("save", CODEX, text=f"Fact number {n}")["ok"] for n in range(4)]
    assert saved == [True, True, True, False]
    call("context", CODEX, prompt="next", chat="monday")
    assert call("save", CODEX, text=FACT)["ok"] is renewed


def test_an_identified_session_without_hooks_gets_its_rules_again_once_lost(shop, server):
    shop.remember(FACT, pin=True)
    call = server(shop.path)
    assert FACT in call("context", CODEX)["text"]
    assert FACT not in call("context", CODEX, chat="monday")["text"]
    assert FACT in call("context", CODEX)["text"]


def test_claude_codes_calls_follow_its_hooks_past_a_clear(keep, shop, blog, server, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", shop.path)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "first")
    call = server(blog.path)
    call("stats")
    health.note_session(keep.home, "claude-code", shop.path, "cleared")
    call("search", query="refunds")
    assert [r.tool for r in shop.session("first").receipts()] == ["stats"]
    assert [r.tool for r in shop.session("cleared").receipts()] == ["search"]


def test_chats_of_a_desktop_client_keep_their_projects_apart(keep, shop, blog, server, tmp_path):
    call = server(tmp_path / "user")
    one, other = (call("context", project=place.path)["chat"] for place in (shop, blog))
    loose = call("context")
    assert loose["project"] == NO_PROJECT
    assert call("save", text="Whose is this?")["error"]["code"] == "invalid"
    assert call("save", text="Whose is this?", chat="gone")["error"]["code"] == "not_found"
    for name, text in ((one, FACT), (other, "Posts are Markdown"), (loose["chat"], "Likes tea")):
        assert call("save", text=text, chat=name)["ok"]
    assert {place.path: texts(place.memories()) for place in keep.workspaces()} == {
        shop.path: [FACT],
        blog.path: ["Posts are Markdown"],
        NO_PROJECT: ["Likes tea"],
    }


def test_a_folder_that_says_nothing_names_no_project(shop, blog, server, tmp_path):
    both = [(tmp_path / name).as_uri() for name in ("shop", "blog")]
    assert server(tmp_path.anchor)("context")["project"] == NO_PROJECT
    assert server(shop.path, client="claude-ai")("context")["project"] == NO_PROJECT
    assert server(tmp_path, roots=both)("context")["project"] == NO_PROJECT
    assert server(blog.path, roots=both)("context")["project"] == blog.path
    assert server(blog.path, workspace=shop.create())("context")["project"] == shop.path


def test_a_model_can_neither_leave_its_project_nor_enter_a_sealed_one(shop, blog, server, tmp_path):
    assert server(shop.path)("context", project=blog.path)["error"]["code"] == "forbidden"
    blog.seal()
    call = server(tmp_path / "user")
    assert call("context", project=blog.path)["error"]["code"] == "forbidden"
    assert call("context", project="blog")["error"]["code"] == "invalid"


@pytest.mark.parametrize("only_session", [False, True])
def test_nothing_is_given_while_off(shop, server, only_session):
    shop.remember(FACT, pin=True)
    (shop.session("monday") if only_session else shop).switch(on=False)
    assert server(shop.path)("context", CODEX, prompt="refunds")["error"]["code"] == "forbidden"


def test_real_codex_saves_unasked_in_the_session_that_its_hooks_record(keep, shop, tmp_path):
    said = "Our refunds are stored in cents."
    with Codex(tmp_path / "codex", keep.home, mcp=True) as codex:
        config = codex.folder / "config.toml"
        config.write_text(
            config.read_text("utf-8").replace("danger-full-access", "read-only"), "utf-8"
        )
        codex.run(
            shop.path, said, calls("starkeep_save", namespace="mcp__starkeep", quote=said, pin=True)
        )
    assert [(memory.text, memory.pinned) for memory in shop.memories()] == [(said, True)]
