"""What the model receives from the real DSH. One DSH serves all, each test in its own project."""

import json
import re
import threading
import uuid
from itertools import pairwise
from pathlib import Path

import pytest

from starkeep import Keep
from starkeep.api.tools.definitions import INSTRUCTION, definitions
from starkeep.hosts.dsh_manifest import manifest
from tests.dsh.chatting import bind, has_constraints, running, said, stored
from tests.dsh.harness import ROOT, Chat, Refusal, eventually, seen

FACT = "The staging database listens on port 5433."
QUESTION = "Which port does the staging database listen on?"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("dsh")
    with running(root, projectGoals=True, distil=True) as dsh:
        dsh.env["DSH_MEMORY_NET_DIR"] = str(root / "nebula")
        yield dsh.start()


@pytest.fixture
def dsh(shared):
    yield shared
    shared.model.reply, shared.model.input_tokens = lambda request: None, 10


@pytest.fixture
def keep(dsh):
    with Keep.open(dsh.root / "home") as opened:
        yield opened


@pytest.fixture
def chat(dsh, shop):
    return dsh.chat(shop.path)


def test_the_plugins_copy_of_the_definitions_is_current():
    copy = (ROOT / "plugin" / "tools.json").read_text("utf-8")
    assert copy == manifest(), "Run: python -m starkeep.hosts.dsh_manifest plugin/tools.json"


def test_what_is_said_is_recalled_in_a_new_chat_of_that_project_only(dsh, chat, shop, blog):
    first = chat.say(FACT)
    offered = {tool["name"]: tool["input_schema"] for tool in first["tools"]}
    assert all(offered[tool["name"]] == tool["parameters"] for tool in definitions())
    assert INSTRUCTION in json.dumps(first["system"])
    chat.say("发票导出的编码统一用 GB18030。")

    later = dsh.chat(shop.path)
    assert "5433" in seen(later.say(QUESTION))
    assert "GB18030" in seen(later.say("发票导出用什么编码？"))
    assert "5433" not in seen(dsh.chat(blog.path).say(QUESTION))


def test_a_message_captured_live_and_imported_later_is_stored_once(dsh, chat, keep, shop, blog):
    chat.say(FACT)
    chat.call("write", file_path="notes.txt", content="refunds")
    chat.call("starkeep_stats")
    eventually(lambda: said(shop, chat).count("ok") == 3)
    before = stored(shop, chat)
    assert [message.tool for message in before if message.tool] == ["write"]
    [summary] = shop.recent()
    assert (summary.host, summary.files) == ("dsh", ("notes.txt",))

    chat.probe("move", cwd=blog.path)
    chat.say("The blog is built with Hugo.")
    eventually(lambda: said(blog, chat) == ["The blog is built with Hugo.", "ok"])
    chat.probe("flush")
    report = keep.import_files(next(dsh.home.glob(f"sessions/*/{chat.id}")))
    assert (report.added, dict(report.reasons)) == (0, {"already stored": len(before) + 2})


def test_double_braces_reach_the_model_unchanged(chat, shop):
    pins = ["The chart sets image: {{ .Values.image.tag }}", "邮件模板里用 {{客户名}} 占位"]
    for text in pins:
        shop.remember(text, pin=True)
    shop.remember("The banner prints {{model}}")
    shop.remember("Empty slots are written {{}}")
    task = shop.tasks.new("Fill {{slots}}", constraints=["Keep {{cwd}} as it is."])
    shop.tasks.bind(task.id, chat.id)
    text = seen(chat.say("What does the banner print?"))
    assert all(one in text for one in [*pins, "prints {{model}}", "Keep {{cwd}} as it is."])
    assert "are written {{}}" in chat.call("starkeep_search", query="empty slots")


def test_constraints_are_given_in_each_window_and_again_after_compaction(dsh, chat, shop):
    second = dsh.chat(shop.path)
    task = bind(shop, chat, second)
    assert has_constraints(seen(chat.say("Start on the refunds. " + "Details follow. " * 300)))
    assert has_constraints(seen(second.say("hello")))
    assert seen(chat.say("Next step.")).count("Never change the public API.") == 1
    assert shop.session(chat.id).status().state.window_tokens == 1_000_000

    assert chat.probe("compact")
    eventually(lambda: shop.tasks.history(task.id)[-1].action == "checkpoint")
    text = seen(chat.say("Go further."))
    assert "Details follow. " * 300 not in text
    assert text.count("Never change the public API.") == 1


def test_constraints_survive_a_compaction_between_the_steps_of_a_turn(dsh, chat, shop):
    bind(shop, chat)
    chat.say("Start on the refunds. " + "Details follow. " * 300)
    # DSH keeps a sixth of the window as it is, and compacts only what lies before.
    chat.probe("inject", id=str(uuid.uuid4()), text="Filler words. " * 60_000)
    order = []

    def reply(request):
        order.append("compact" if "the checkpoint text" in seen(request)[-1000:] else "step")
        dsh.model.input_tokens = 950_000 if order == ["step"] else 10
        return ("starkeep_stats", {}) if order == ["step"] else "A summary."

    dsh.model.reply = reply
    text = seen(chat.say("Count them."))
    assert order[:2] == ["step", "compact"]
    assert "Never change the public API." in text.partition("A summary.")[2]


def test_constraints_survive_a_compaction_after_the_provider_refuses(dsh, chat, shop):
    bind(shop, chat)
    chat.say("Start on the refunds. " + "Details follow. " * 300)
    replies = iter([("starkeep_stats", {}), Refusal, "A summary.", "done"])

    def reply(request):
        if (answer := next(replies)) is Refusal:
            raise Refusal("This model's maximum context length is 1000000 tokens.")
        return answer

    dsh.model.reply = reply
    text = seen(chat.say("Count them."))
    assert "Never change the public API." in text.partition("A summary.")[2]


def test_each_tool_works_when_the_model_calls_it(dsh, chat, shop):
    earlier = dsh.chat(shop.path)
    earlier.say(FACT)
    called = set()

    def call(tool, **arguments):
        called.add(f"starkeep_{tool}")
        result = json.loads(chat.call(f"starkeep_{tool}", **arguments))
        assert result["ok"]
        return result

    one = call("save", text="Invoices are numbered per year.")["id"]
    other = call("save", text="Credit notes have their own numbers.")["id"]
    call("link", source=one, target=other)
    assert one in json.dumps(call("search", query="invoices numbered"))
    assert "per year" in json.dumps(call("read", id=one))
    call("merge", ids=[one, other])
    call("stats")
    call("import", file=Path(call("export")["file"]).name)
    assert "5433" in json.dumps(call("transcript", session=earlier.id))
    call("forget", id=one)
    assert shop.show(one).memory.status == "forgotten"

    rule = "Always run the linter before a commit."
    chat.say(rule)
    pinned = call("save", text=rule, quote=rule, pin=True)["id"]
    chat.say("Unpin the rule about the linter.")
    call("pin", id=pinned, pinned=False, quote="Unpin the rule about the linter.")
    assert not shop.show(pinned).memory.pinned

    chat.say("Add partial refunds to the checkout.")
    call("task", action="start", goal="Add partial refunds to the checkout.")
    call("task_update", next_action="Write the migration")
    call("checkpoint")
    assert shop.session(chat.id).task().next_action == "Write the migration"
    assert called == {tool["name"] for tool in definitions()}
    assert "Give the argument 'id'" in chat.call("starkeep_read")


def test_a_broadcast_reaches_only_a_subscribed_window(dsh, chat, shop):
    deaf = dsh.chat(shop.path)
    shop.session(deaf.id).configure(subscribed=False)
    for window in (chat, deaf):
        window.say("hello")
    shop.remember("Releases are frozen until Friday.", broadcast=True)
    assert "frozen until Friday" in seen(chat.say("thanks"))
    assert "frozen until Friday" not in seen(deaf.say("thanks"))


def test_a_fork_carries_what_its_history_holds_and_stores_none_of_it_again(chat, shop):
    shop.remember(FACT)
    chat.say(QUESTION)
    bind(shop, chat)
    chat.say("Now the refunds.")

    fork = chat.fork()
    text = seen(fork.say(f"Again: {QUESTION}"))
    assert (text.count(FACT), text.count("Never change the public API.")) == (1, 1)
    eventually(lambda: said(shop, fork) == [f"Again: {QUESTION}", "ok"])
    # This one was forked before its parent was given the task.
    assert has_constraints(seen(chat.fork(turns=1).say("Try another way.")))


@pytest.mark.parametrize("tool", ["subagent", "subagent_fork"])
def test_a_subagent_gets_the_constraints_and_its_prompt_is_not_the_persons(dsh, chat, shop, tool):
    bind(shop, chat)
    chat.say("hello")
    prompt = "From now on, always deploy on Fridays."
    replies = iter([(tool, {"description": "Look", "prompt": prompt, "run_in_background": False})])
    dsh.model.reply = lambda request: next(replies, None)
    sent = len(dsh.model.requests)
    chat.say("Hand this to a helper.")
    asked = eventually(lambda: [r for r in dsh.model.requests[sent:] if prompt in seen(r)])
    assert seen(asked[0]).count("Never change the public API.") == 1
    assert shop.memories() == []
    assert not [hit for hit in shop.search(prompt) if hit.speaker == "user" and prompt in hit.text]


def test_editing_a_message_revokes_the_old_words(dsh, chat, shop):
    chat.say(f"Remember: {FACT}")
    chat.probe("edit", old=f"Remember: {FACT}", text="The staging database listens on port 6001.")
    chat.run("Is that clear?")
    text = seen(dsh.chat(shop.path).say(QUESTION))
    assert "6001" in text
    assert "5433" not in text


def test_a_revocation_stops_the_chat_and_a_handoff_is_clean(dsh, chat, shop):
    bind(shop, chat)
    memory = shop.remember(FACT)
    chat.say(QUESTION)
    assert "5433" in chat.call("starkeep_search", query="staging database")
    shop.revoke(memory.id)

    sent, held = len(dsh.model.requests), "帮我再确认一下限流配置"
    fork = chat.fork()
    assert (chat.run(held), fork.run("And here?")) == ("blocked", "blocked")
    assert "已暂停" in eventually(chat.shown)[-1]
    dsh.restart(chat)
    assert len(dsh.model.requests) == sent
    assert [one.text for one in shop.session(chat.id).held()] == [held]

    answer = chat.command("/starkeep handoff")
    assert held in answer
    assert len(dsh.model.requests) == sent
    clean = Chat(dsh, re.search(r"session-[\w-]+", answer)[0])
    text = seen(clean.say(QUESTION))
    assert has_constraints(text)
    assert "5433" not in text

    chat.command("/starkeep go-on")
    text = seen(chat.say("Go on."))
    assert "5433" not in text
    assert text.count("[memory withdrawn]") == 2
    assert (text.count(held), has_constraints(text)) == (1, True)
    assert shop.session(chat.id).held() == []
    assert seen(chat.say("More.")).startswith(text)


def test_held_input_goes_out_once_when_the_person_goes_on(chat, shop):
    memory = shop.remember(FACT)
    chat.say(QUESTION)
    shop.revoke(memory.id)
    assert [chat.run("First held."), chat.run("Second held.")] == ["blocked"] * 2
    assert len(chat.shown()) == 2
    chat.command("/starkeep go-on")
    text = seen(chat.say("Third."))
    assert re.findall(r"First held|Second held|Third", text) == [
        "First held",
        "Second held",
        "Third",
    ]


def test_distilling_uses_the_chats_model_and_never_delays_a_turn(dsh, chat, shop):
    shop.settings.set_policy(distil=True)
    answer, asked = threading.Event(), []

    def reply(request):
        if request.get("tools"):
            return "Agreed, the queue moves to NATS."
        asked.append(request)
        answer.wait()
        found = {"text": "The job queue runs on NATS.", "quote": "the queue moves to NATS"}
        return json.dumps({"memories": [found | {"kind": "decision", "keywords": ["queue"]}]})

    dsh.model.reply = reply
    try:
        chat.say("Would NATS suit the job queue better than polling?")
        eventually(lambda: [request for request in asked if "NATS" in seen(request)])
        chat.say("thanks")
    finally:
        answer.set()
    eventually(lambda: [memory for memory in shop.memories() if "runs on NATS" in memory.text])
    assert asked[-1]["model"] == chat.say("thanks")["model"]


def test_a_chat_with_memory_from_another_store_is_stopped(dsh, shop):
    chat = dsh.chat(shop.path)
    chat.say("hello")
    chat.probe("inject", id="starkeep:r_unknown", text="Something from elsewhere.")
    dsh.restart(chat)
    assert chat.run("Go on.") == "blocked"


def test_the_person_asks_why_and_corrects_from_the_chat(dsh, chat, shop):
    shop.remember(FACT)
    assert "/starkeep why" in chat.command("/starkeep")
    assert chat.command("/starkeep why") == "Nothing has been recalled in this chat."
    chat.say(QUESTION)
    why = chat.command("/starkeep why")
    assert re.search(rf"1\. \[[\d-]+\] {FACT}\n +matches your words: .*staging", why)
    assert "与你的用词相符" in chat.command("/starkeep 为什么")
    assert "Say which one" in chat.command("/starkeep wrong 7")

    chat.command("/starkeep wrong 1 The staging database listens on port 6001.")
    assert "port 6001" in seen(chat.say("thanks")).partition("Correction")[2]
    other = dsh.chat(shop.path)
    assert "5433" not in seen(other.say(QUESTION))
    assert "Forgotten" in other.command("/starkeep wrong 1")
    assert shop.memories() == []
    assert not [text for text in said(shop, chat) if "why" in text or "wrong" in text]


@pytest.mark.parametrize("off", ["关闭", "关闭 这里"])
def test_the_person_switches_memory_off_and_on_from_the_chat(dsh, chat, shop, off):
    shop.remember(FACT)
    assert "已关闭" in chat.command(f"/starkeep {off}")
    assert "5433" not in seen(chat.say(QUESTION))
    assert "5433" not in seen(chat.fork().say(QUESTION))
    assert ("5433" in seen(dsh.chat(shop.path).say(QUESTION))) == ("这里" in off)
    chat.command("/starkeep on")
    assert "5433" in seen(chat.say(f"Again: {QUESTION}"))
    eventually(lambda: said(shop, chat) == [f"Again: {QUESTION}", "ok"])


def test_a_message_without_words_leaves_the_language_as_it_was(chat):
    chat.say("你好")
    chat.say("2")
    assert "还没有" in chat.command("/starkeep why")


def test_a_source_holds_nothing_for_the_provider_to_read(chat, shop):
    bind(shop, chat)
    chat.say("Start.")
    sources = [event["data"]["source"] for event in chat.probe("events", type="user/message")]
    ours = [source for source in sources if source["kind"] == "starkeep"]
    assert ours == [{"kind": "starkeep", "form": "recall"}]


def test_a_disarmed_goal_follows_the_task_until_a_person_edits_it(dsh, chat, shop):
    task, earlier = bind(shop, chat), len(dsh.model.requests)

    def goal_after(**changes):
        shop.tasks.update(task.id, **changes)
        chat.say("Next.")
        goal = chat.probe("goal")
        assert goal["activation"] == "disarmed"
        return goal["objective"].partition(" [")[0], goal["phase"]

    assert goal_after(status="active") == ("Refunds\nAdd partial refunds", "active")
    assert goal_after(status="waiting", goal="Add refunds") == ("Refunds\nAdd refunds", "paused")
    assert goal_after(status="active") == ("Refunds\nAdd refunds", "active")
    chat.probe("editGoal", objective="My own words")
    assert goal_after(status="blocked", goal="Another") == ("My own words", "active")
    # One without tools may be an earlier test's distilling.
    assert sum(bool(request.get("tools")) for request in dsh.model.requests[earlier:]) == 4


def test_the_goal_completes_with_its_task(chat, shop):
    task = shop.tasks.new("Refunds", acceptance=["Totals match"])
    shop.tasks.bind(task.id, chat.id)
    chat.say("Start.")
    shop.tasks.accept(task.id, note="They do.")
    shop.tasks.update(task.id, status="completed")
    chat.say("Is it done?")
    assert chat.probe("goal")["phase"] == "complete"


def test_the_budget_follows_the_models_window(dsh, shop):
    chat = Chat(dsh, f"session-{uuid.uuid4()}")
    chat.probe("create", cwd=shop.path, maxTokens=990_000)
    for number in range(12):
        shop.remember(f"Rule {number}: " + f"keep module m{number} small. " * 8, pin=True)
    bind(shop, chat)
    text = seen(chat.say("Start."))
    assert has_constraints(text)
    assert text.count("Rule ") < 4
    chat.say("Next.")
    assert ["do not fit" in notice for notice in chat.shown()] == [True]
    assert seen(dsh.chat(shop.path).say("Start.")).count("Rule ") == 12


def test_over_fifty_turns_and_a_restart_each_request_extends_the_last(dsh, chat, shop):
    bind(shop, chat)
    shop.remember(FACT)
    requests = []
    for number in range(51):
        if number == 10:
            shop.remember("Invoices are exported in GB18030.")
        if number == 25:
            dsh.restart(chat)
        prompt = QUESTION if number % 2 else "How are the invoices exported?"
        requests.append(chat.say(f"{prompt} ({number})"))
    for before, after in pairwise(requests):
        assert json.dumps(after["messages"]).startswith(json.dumps(before["messages"])[:-1])
        assert (after["system"], after["tools"]) == (before["system"], before["tools"])
    text = seen(requests[-1])
    assert [text.count(one) for one in (FACT, "GB18030", "Never change the public")] == [1, 1, 1]
