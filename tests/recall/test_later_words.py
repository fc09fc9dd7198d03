from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support import NOW, chat, texts

LATER = NOW + timedelta(days=30)
CHATTER = ["the footer looks misaligned on mobile", "顺便看下登录页的文案", "thanks, that helps"]

NAMED = {
    "which message queue do we use?": (
        "Use RabbitMQ for the message queue",
        "Switch the message queue to NATS",
        "Actually, use Kafka for the message queue",
    ),
    "消息队列用什么？": (
        "消息队列用 RabbitMQ",
        "消息队列改用 NATS",
        "算了，消息队列还是用 RabbitMQ",
    ),
    "what is the upload timeout?": (
        "Set the upload timeout to 30 seconds",
        "Change the upload timeout to 60 seconds",
        "The upload timeout is now 30 seconds",
    ),
    "what colour is the checkout button?": (
        "Make the checkout button teal",
        "Change the checkout button to orange",
        "Actually, make the checkout button purple",
    ),
    "结算按钮是什么颜色？": ("结算按钮用蓝色", "结算按钮改成绿色", "结算按钮还是改回蓝色吧"),
    "who is the release captain?": (
        "The release captain is Priya",
        "The release captain is now Tomas",
        "Correction: the release captain is Wei",
    ),
    "what do we use for feature flags?": (
        "We'll use Flagomat for feature flags",
        "Let's switch to Togglr for feature flags",
        "For feature flags, go back to Flagomat",
    ),
    "日志保留多少天？": ("日志保留 7 天", "日志保留改成 30 天", "日志还是保留 14 天吧"),
    "每页显示多少条订单？": (
        "订单列表每页 20 条",
        "订单列表改成每页 50 条",
        "订单列表每页改回 20 条",
    ),
    "what is the idle timeout?": tuple(f"Set the idle timeout to {n}s" for n in (30, 60, 45)),
    "连接超时是多少？": tuple(f"连接超时设为 {n} 秒" for n in (30, 60, 45)),
    "when is the weekly sync?": (
        "The weekly sync is on Monday",
        "We moved the weekly sync to Wednesday",
        "Let's move the weekly sync to Friday",
    ),
}
TOOLS = {
    "消息队列用什么？": ("消息队列用 RabbitMQ", "switch to NATS", "算了，还是 Redis"),
    "are we on RabbitMQ?": ("用 RabbitMQ", "switch to NATS", "算了，还是 Redis"),
    "which database do we use?": (
        "Let's use Postgres for the database",
        "switch to MySQL",
        "never mind, go back to Postgres",
    ),
    "打包工具用哪个？": ("打包工具用 webpack", "换成 vite 吧", "算了，还是用 webpack"),
}
OTHER_VALUES = {
    "what is the queue?": (
        "Use RabbitMQ for the queue",
        "hmm RabbitMQ is too heavy, let's go with NATS",
        "switch to Redpanda",
    ),
    "what is the upload timeout?": (
        "Set the upload timeout to 30 seconds",
        "make it 60",
        "actually, make it 45",
    ),
    "结算按钮是什么颜色？": ("结算按钮用蓝色", "改成绿色", "算了，还是蓝色"),
    "what do we use for feature flags?": (
        "Use Flagomat for feature flags",
        "switch to Togglr",
        "scratch that, go back to Flagomat",
    ),
    "what colour is the checkout button?": (
        "Make the checkout button teal",
        "change it to orange",
        "no, make it purple",
    ),
}


def say(shop, steps, *, apart=False, chatter=True):
    for day, (step, aside) in enumerate(zip(steps, CHATTER, strict=False)):
        turns = [step, ("assistant", f"OK: {step}" if day % 2 else "Done.")]
        turns += [aside, ("assistant", "Sure, fixed.")] if chatter else []
        said = chat(f"s{day}", *turns, start=NOW + timedelta(days=day))
        shop.record(said if apart else [replace(message, session="s") for message in said])


def assert_latest_leads(shop, query, steps):
    for hits in (shop.search(query, now=LATER), shop.preview(query, now=LATER).hits):
        assert texts(hits)[:1] == [steps[-1]]
        assert not hits[0].earlier
        assert all(hit.earlier for hit in hits if hit.text.removeprefix("OK: ") in steps[:-1])


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(("query", "steps"), [*NAMED.items(), *TOOLS.items()])
def test_the_latest_of_three_decisions_leads(shop, query, steps, apart):
    say(shop, steps, apart=apart)
    assert_latest_leads(shop, query, steps)


@pytest.mark.parametrize("chatter", [False, True])
@pytest.mark.parametrize(("query", "steps"), OTHER_VALUES.items())
def test_a_change_with_no_subject_is_about_what_was_being_decided(shop, query, steps, chatter):
    say(shop, steps, chatter=chatter)
    assert_latest_leads(shop, query, steps)


UNRELATED = [
    ("Use RabbitMQ for the queue", "switch to pnpm", "queue"),
    ("Use RabbitMQ for the queue", "Switch the cache to Redis", "queue"),
    ("Use RabbitMQ for the queue", "Should we switch to NATS?", "queue"),
    ("Use RabbitMQ for the queue", "If it gets slow we could switch to NATS", "queue"),
    ("Use RabbitMQ for the queue", "switch to the main branch", "queue"),
    ("Use RabbitMQ for the queue", "切到 main 分支", "queue"),
    ("Use Redis for the cache", "Replace Redis with NATS for the queue", "cache"),
    ("The staging port is 5433", "The production port is now 6432", "staging port"),
    ("Worker A listens on 7101", "Worker B now listens on 7102", "worker A"),
    ("订单服务的超时是 30 秒", "支付服务的超时改成 60 秒", "订单服务超时"),
    ("消息队列用 RabbitMQ", "按钮改成绿色", "消息队列"),
    ("The database is backed up nightly", "Switch the database to MySQL", "database backed up"),
    ("Postgres backups run at 3am", "The Postgres port is now 6432", "postgres backups"),
    ("The login page loads slowly", "Change the login page to dark mode", "login page slow"),
    ("数据库每晚三点备份", "数据库改用 MySQL", "数据库备份"),
    (
        "The upload timeout is 30 seconds",
        "The timeout is now 5 seconds for health checks",
        "upload",
    ),
    ("Use Postgres for billing", "Use SQLite for the tests", "billing"),
    ("The staging port is 5433", "The test port is now 6432", "staging port"),
    ("生产端口是 5433", "测试端口改成 6432", "生产端口"),
    ("Worker B listens on 7102", "Worker A now listens on 7201", "worker B"),
    ("Never set retries above 3", "Change the retries to 2", "retries"),
    ("Use Redis for sessions", "Switch the cache to Memcached", "redis sessions"),
    ("My name is Dana", "Change the name to Zork", "my name"),
    ("Use RabbitMQ for the queue", "I switched to Kafka at my last job", "queue"),
    ("Use RabbitMQ for the queue", "switch to English please", "queue"),
    ("Use RabbitMQ for the queue", "Don't switch to NATS", "queue"),
    ("The staging admin is Priya", "Staging moved to Frankfurt", "staging admin"),
    ("The staging port is 5433", "Staging is now on 10.0.0.4", "staging port"),
    ("订单服务的负责人是小王", "订单服务改用 Go", "订单服务负责人"),
    ("订单服务的超时是 30 秒", "订单服务改成 3 个副本", "订单服务超时"),
    ("The port is 5433", "For this test only, change the port to 9999", "port"),
    ("Never use npm", "We switched from npm to pnpm", "npm"),
    ("The npm token lives in Vault", "We switched from npm to pnpm", "npm token"),
    ("Set the upload timeout to 30s", "Set the download timeout to 60s", "upload timeout"),
]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(("fact", "change", "query"), UNRELATED)
def test_an_unrelated_change_marks_nothing(shop, fact, change, query, apart):
    say(shop, [fact, change], apart=apart)
    hits = shop.search(query, now=LATER)
    assert fact in texts(hits)
    assert [hit.text for hit in hits if hit.earlier] == []


@pytest.mark.parametrize(("fact", "change", "query"), UNRELATED)
def test_an_unrelated_change_supersedes_nothing(shop, fact, change, query):
    memory = shop.remember(fact, now=NOW - timedelta(days=1))
    shop.record(chat("a", change))
    shop.remember(change, now=LATER)
    assert [hit.earlier for hit in shop.search(query, now=LATER) if hit.id == memory.id] == [False]


def test_a_change_follows_the_nearer_of_two_decisions(shop):
    shop.record(
        chat("a", "Set the upload timeout to 30 seconds", "Set the page size to 20", "make it 50")
    )
    assert not any(hit.earlier for hit in shop.search("upload timeout", now=LATER))
    assert shop.search("page size", now=LATER)[0].text == "make it 50"


def test_a_change_passes_over_a_decision_that_it_cannot_be_about(shop):
    shop.record(
        chat("a", "Use RabbitMQ for the queue", "Set the page size to 20", "switch to NATS")
    )
    assert shop.search("queue", now=LATER)[0].text == "switch to NATS"
    assert not any(hit.earlier for hit in shop.search("page size", now=LATER))


@pytest.mark.parametrize(
    ("decision", "request_", "change"),
    [
        ("Set the upload timeout to 30 seconds", "show the last 10 commits", "make it 20"),
        ("Use Flagomat for upload flags", "why is the header so big?", "change it to bold"),
    ],
)
def test_a_change_to_a_nearer_request_leaves_the_decision(shop, decision, request_, change):
    shop.record(chat("a", decision, ("assistant", "done"), request_, ("assistant", "ok"), change))
    assert [hit.earlier for hit in shop.search("upload") if hit.text == decision] == [False]


def test_a_change_in_the_other_language_leads(shop):
    shop.remember("超时是 30 秒", now=NOW)
    shop.record(chat("a", "Change the timeout to 60s"))
    assert shop.search("超时", now=LATER)[0].text == "Change the timeout to 60s"


def test_a_bare_correction_leads_the_memory_just_captured(shop):
    told = "Remember that the staging port is 5433"
    shop.record(chat("a", told, ("assistant", "Noted"), "sorry, I meant 5434"))
    latest, earlier, *_ = shop.search("staging port", now=LATER)
    assert (latest.text, earlier.type, earlier.earlier) == ("sorry, I meant 5434", "memory", True)


def test_a_memory_is_not_overruled_by_the_message_it_quotes(shop):
    shop.record(chat("a", "记住：订单服务改用 Go"))
    assert [(hit.type, hit.earlier) for hit in shop.search("订单服务")] == [("memory", False)]


def test_a_change_in_another_project_marks_nothing(shop, blog):
    shop.record(chat("a", "Use RabbitMQ for the queue"))
    blog.record(chat("b", "Switch the queue to NATS", start=LATER))
    assert [hit.earlier for hit in shop.search("queue", now=LATER)] == [False]


def test_the_assistant_cannot_change_the_persons_word(shop):
    shop.record(chat("a", "Use RabbitMQ for the queue", ("assistant", "Switch the queue to NATS")))
    assert not any(hit.earlier for hit in shop.search("queue", now=LATER))


def test_a_forgotten_change_no_longer_leads(shop):
    shop.record(chat("a", "Use RabbitMQ for the queue", "switch to NATS"))
    shop.forget(shop.search("NATS")[0].id)
    assert [hit.earlier for hit in shop.search("queue")] == [False]


@pytest.mark.parametrize(
    ("claim", "objection", "query"),
    [
        ("The exporter retries five times.", "That's wrong, it's three", "exporter retries"),
        ("The exporter retries five times.", "No, three.", "exporter retries"),
        ("导出任务每天凌晨两点运行。", "不对，是四点", "导出任务几点运行"),
        ("The exporter retries five times. Anything else?", "That's wrong", "exporter retries"),
    ],
)
def test_a_claim_comes_with_the_objection_to_it(shop, claim, objection, query):
    shop.record(chat("a", "have a look", ("assistant", claim), ("tool", "exit 0"), objection))
    for hits in (shop.search(query, now=LATER), shop.preview(query, now=LATER).hits):
        assert texts(hits)[:2] == [objection, claim]
        assert hits[1].earlier
        assert hits[1].unverified


@pytest.mark.parametrize(
    ("claim", "answer", "query"),
    [
        ("The exporter retries five times. Shall I add jitter?", "No, leave it", "exporter"),
        ("The exporter retries five times. Want a test?", "No, we have one", "exporter"),
        ("导出任务凌晨两点运行。要我加个告警吗？", "不，先这样", "导出任务"),
        ("The exporter retries five times.", "No, do the docs first", "exporter"),
    ],
)
def test_a_no_that_answers_or_redirects_is_no_objection(shop, claim, answer, query):
    shop.record(chat("a", ("assistant", claim), answer))
    assert [hit.earlier for hit in shop.search(query, now=LATER) if hit.text == claim] == [False]
