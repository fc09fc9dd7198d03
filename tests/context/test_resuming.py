from datetime import timedelta

import pytest

from starkeep import Keep, Message
from tests.support import NOW, chat

NOON = NOW + timedelta(hours=12)
YESTERDAY = NOON - timedelta(days=1)
REQUEST, ANSWER = "Add CSV export to the orders page", "The export works, but newlines break rows."
ERROR = "FAILED test_export_quotes_newlines"
CONSTRAINTS = ("Never change the ledger schema", "金额一律用分存储")
GO_ON, BY_TIME = ["continue", "继续", "fix it"], ["继续昨天的", "what did we do yesterday?"]


@pytest.fixture
def task(shop):
    task = shop.tasks.new(
        "Export", constraints=CONSTRAINTS, next_action="quote rows", now=YESTERDAY
    )
    shop.tasks.bind(task.id, "old")
    shop.record(chat("old", REQUEST, ("assistant", ANSWER), start=YESTERDAY))
    shop.record([Message("t", "old", "tool", ERROR, YESTERDAY + timedelta(hours=1), failed=True)])
    shop.session("old").describe(host="codex", branch="export", files=["orders/csv.py"])
    return task


@pytest.mark.parametrize("is_bound", [False, True])
@pytest.mark.parametrize("prompt", GO_ON + BY_TIME)
def test_a_new_session_is_told_what_a_colleague_would_need(shop, task, prompt, is_bound):
    if is_bound:
        shop.tasks.bind(task.id, "new")
    text = shop.session("new").turn("1", prompt, NOON).text
    assert all(
        part in text for part in (REQUEST, ANSWER, ERROR, task.id, "quote rows", "yesterday")
    )
    assert (CONSTRAINTS[0] in text) == is_bound
    assert text.count(ANSWER) == 1


@pytest.mark.parametrize("is_bound", [False, True])
@pytest.mark.parametrize("prompt", GO_ON + BY_TIME)
def test_in_mid_session_only_a_named_time_brings_other_work_back(shop, task, prompt, is_bound):
    if is_bound:
        shop.tasks.bind(task.id, "new")
    session = shop.session("new")
    for number, said in enumerate(("Restyle the login form", "Make its button blue")):
        session.turn(str(number), said, NOON)
    text = session.turn("3", prompt, NOON).text
    assert (ANSWER in text and "orders/csv.py" in text) if prompt in BY_TIME else text == ""


def test_fix_it_recalls_what_is_known_about_the_last_error(shop):
    shop.remember("EADDRINUSE from the webpack devserver means a stale watcher", now=NOW)
    session = shop.session("s")
    session.turn("1", "start the app", NOON)
    shop.record([Message("t", "s", "tool", "webpack devserver: EADDRINUSE", NOON, failed=True)])
    assert "stale watcher" in session.turn("2", "fix it", NOON).text


@pytest.mark.parametrize("prompt", ["continue", "继续", "继续昨天的"])
def test_old_work_comes_when_asked_for_even_after_a_silent_start(shop, task, prompt):
    session, later = shop.session("new"), NOON + timedelta(days=30)
    assert "Not shown (open tasks: 1, idle sessions: 1)" in session.context(now=later).text
    text = session.turn("1", prompt, later).text
    assert all(part in text for part in (task.id, ANSWER, "31 days ago"))
    assert ANSWER not in session.turn("2", "continue", later).text


def test_a_time_with_no_sessions_says_so(shop, task):
    text = shop.session("new").turn("1", "what did we do today?", NOON).text
    assert "No other session" in text
    assert ("what did we do" in text, ANSWER in text) == (False, True)


@pytest.mark.parametrize("said", [["ok"], ["what did we do yesterday?", ("assistant", "Exports.")]])
def test_sessions_with_no_work_in_them_do_not_hide_the_work(shop, task, said):
    for name in "abcd":
        shop.record(chat(name, *said, start=NOW))
    assert ANSWER in shop.preview("continue", NOON).text


@pytest.mark.parametrize("is_bound", [False, True])
@pytest.mark.parametrize(
    ("said", "later", "word"),
    [
        ("Use RabbitMQ for the queue", "Switch the queue to NATS", "NATS"),
        (
            "Add tests for the worker. Use RabbitMQ for the queue.",
            "Switch the queue to NATS",
            "NATS",
        ),
        ("消息队列用 RabbitMQ", "消息队列改用 NATS", "NATS"),
        (("assistant", "The retry limit is 5 attempts."), "No, that's wrong, it is 3.", "it is 3"),
    ],
)
def test_an_excerpt_that_was_overtaken_says_so(shop, said, later, word, is_bound):
    shop.record(chat("old", *["Look at the worker"] * isinstance(said, tuple), said, later))
    if is_bound:
        task = shop.tasks.new("Work", now=NOW)
        for name in ("old", "new"):
            shop.tasks.bind(task.id, name)
    text = shop.session("new").context(now=NOON).text
    assert (text.count("since changed"), text.count(word)) == (1, 1)


def test_a_handoff_gives_the_last_messages_in_order_and_once(shop, task):
    steps = [f"Step {n} of the zeppelin work" for n in range(10, 22)]
    shop.record(chat("steps", *steps, start=NOW))
    shop.tasks.bind(task.id, "steps")
    new = shop.session("steps").hand_off(now=NOON)
    text = new.turn("1", "continue", NOON).text
    standing = text.partition("<starkeep-recall>")[0]
    assert [line[8:] for line in standing.splitlines() if "zeppelin" in line] == steps[-8:]
    assert all(text.count(step) == 1 for step in steps[-8:])


def test_parallel_sessions_each_keep_their_task(shop):
    work = {
        "1": ("Add CSV export", "quote newlines"),
        "2": ("Fix login loop", "check cookie domain"),
    }
    for name, (title, step) in work.items():
        session = shop.session(name)
        session.turn("1", title, YESTERDAY)
        session.call("task", {"action": "start", "goal": title}, YESTERDAY)
        assert session.call("checkpoint", {"next_action": step}, YESTERDAY)["ok"]
    shop.session("1").compact(NOON)
    own, third = (shop.session(name).context(now=NOON).text for name in "13")
    assert ("quote newlines" in own, "cookie" in own) == (True, False)
    assert all(step in third for _, step in work.values())
    assert third.count("last worked on 2026-10-14, yesterday") == 2


def test_a_stale_task_is_dated_earlier_work_and_a_done_one_is_gone(shop, task):
    later = YESTERDAY + timedelta(days=30)
    shop.session("old").end(later)
    text = shop.session("old").turn("9", "what licence does this repository use?", later).text
    assert all(part in text for part in ("30 days ago", "Earlier work", "request comes first"))
    shop.tasks.accept(task.id)
    shop.tasks.update(task.id, status="completed")
    assert task.id not in shop.preview("continue", later).text


@pytest.fixture
def fenced(shop, task):
    shop.record(chat("leak", "The throttle passphrase is plumwhistle", start=YESTERDAY))
    session = shop.session("old")
    [hit] = session.turn("2", "what is the throttle passphrase?", NOON).hits
    shop.record([Message("3", "old", "assistant", "Spelled out: p-l-u-m and so on.", NOON)])
    shop.revoke(hit.id)
    return session


def test_a_fence_passes_to_forks_and_to_holders_of_its_receipts(shop, fenced):
    shop.session("copy").holds([receipt.id for receipt in fenced.receipts()])
    shop.session("stranger").holds(["r_unknown"])
    shop.session("clean").holds(shop.session("fine").context("hello", NOON).receipt)
    fenced.fork("fork")
    stopped = {s.name for s in shop.sessions() if s.state.is_stopped}
    assert stopped >= {"old", "copy", "stranger", "fork"}
    assert not stopped & {"clean", "fine"}


def test_input_to_a_stopped_session_is_held_across_a_restart(shop, fenced, tmp_path):
    text = "帮我再确认一下限流配置"
    assert fenced.turn("4", text, NOON).stopped
    with Keep.open(tmp_path / "home") as restarted:
        session = restarted.workspace(shop.path).session("old")
        assert [held.text for held in session.held()] == [text]
        assert text not in [hit.text for hit in shop.search(text, session="old")]
        session.go_on()
        assert not session.turn("4", text, NOON).stopped
        assert session.held() == []


def test_a_clean_handoff_has_the_contract_and_nothing_revoked(shop, task, fenced):
    new = fenced.hand_off(now=NOON)
    assert (new.task().id, new.status().messages) == (task.id, 0)
    first = new.turn("1", "continue", NOON).text
    new.compact(NOON)
    for text in (first, new.context(now=NOON).text):
        assert all(constraint in text for constraint in CONSTRAINTS)
        assert not any(word in text for word in ("plumwhistle", "p-l-u-m"))


def test_a_fork_is_not_given_what_its_parent_said_until_it_is_compacted(shop):
    parent, prompt = shop.session("parent"), "where is the zeppelin hangar?"
    parent.turn("1", "The zeppelin hangar is in Friedrichshafen", NOON)
    fork = parent.fork("child").fork("grandchild")
    assert fork.turn("2", prompt, NOON).text == ""
    fork.compact(NOON)
    assert "Friedrichshafen" in fork.turn("3", prompt, NOON).hits[0].text
