import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.text.changes import (
    find_changes,
    is_objection,
    states_choice,
)
from starkeep.text.outcomes import is_negated, reports_done, reports_unfinished

PIECES = [
    *"switch | to |use | instead of | is now |, not |scratch that|correction: |NATS|the ".split(
        "|"
    ),
    *"改用 算了 还是 不是 是 现在 了 队列 , ， . 。 İ".split(),
    *[" ", "\n"],
]
messages = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "subject", "new", "old"),
    [
        ("switch the queue to NATS", "queue", "NATS", ""),
        ("switch to NATS", "", "NATS", ""),
        ("ok lets switch to nats for the queue", "queue", "nats", ""),
        ("for the queue, switch to NATS", "queue", "NATS", ""),
        ("change the timeout to 60s because CI is slow", "timeout", "60s", ""),
        ("Remember, the staging database port is now 6432", "staging database port", "6432", ""),
        ("the deadline has been pushed to March 3", "deadline", "March 3", ""),
        ("we now use uv for packaging", "packaging", "uv", ""),
        ("we no longer use Redis", "", "", "Redis"),
        ("use httpx instead of requests", "", "httpx", "requests"),
        ("don’t use npm, use pnpm", "", "pnpm", "npm"),
        ("replace Redis with Valkey", "", "Valkey", "Redis"),
        ("actually, let's go with Postgres", "", "Postgres", ""),
        ("scratch that, Redis", "", "Redis", ""),
        ("Scratch that, Kysely it is.", "", "Kysely", ""),
        ("We're moving the site to Vercel.", "site", "Vercel", ""),
        ("主题色不要蓝色了，改绿色", "主题色", "绿色", "蓝色"),
        ("make it 60 actually", "", "60", ""),
        ("Scratch that. Use Redis.", "", "Redis", ""),
        ("go back to RabbitMQ", "", "RabbitMQ", ""),
        ("we moved from Jenkins to GitHub Actions", "", "GitHub Actions", "Jenkins"),
        ("correction: the port is 6432", "port", "6432", ""),
        ("it's 6432, not 5433", "", "6432", "5433"),
        ("make it 30 seconds", "", "30 seconds", ""),
        ("消息队列改用 NATS", "消息队列", "NATS", ""),
        ("訊息佇列改用 NATS", "訊息佇列", "NATS", ""),
        ("消息队列的话，改用 NATS", "消息队列", "NATS", ""),
        ("性能测试改用 k6", "性能测试", "k6", ""),
        ("算了，还是 Redis", "", "Redis", ""),
        ("还是用回 RabbitMQ 吧", "", "RabbitMQ", ""),
        ("改成 1 度,不是 2 度", "", "1 度", "2 度"),
        ("我们已经把 CI 迁移到 Buildkite 了", "CI", "Buildkite", ""),
        ("超时从 30 秒改为 60 秒", "超时", "60 秒", "30 秒"),
        ("端口现在是 6432", "端口", "6432", ""),
        ("不再用 Redis", "", "", "Redis"),
        ("不用 Redis 了，用 Valkey", "", "Valkey", "Redis"),
        ("不是 5433，是 6432", "", "6432", "5433"),
    ],
)
def test_a_change_names_its_subject_and_values(text, subject, new, old):
    assert [(c.subject, c.new, c.old) for c in find_changes(text)] == [(subject, new, old)]


def test_a_change_spans_its_own_sentence():
    text = "Thanks. Switch to NATS. Then run the tests."
    assert [text[c.start : c.stop] for c in find_changes(text)] == ["Switch to NATS."]


@pytest.mark.parametrize(
    "text",
    [
        # Asked or supposed.
        "should we switch to NATS",
        "if we switch to NATS it breaks",
        "maybe switch to NATS",
        "we can switch to NATS later",
        "要不要换成 NATS",
        "如果改用 NATS 会更快",
        "改用 NATS 怎么样",
        "Redis 还是 NATS？",
        # Denied.
        "don't switch to NATS",
        "I haven't switched to NATS",
        "no need to replace Redis with Valkey",
        "别改成 NATS",
        "先不换成 NATS",
        # Status.
        "the build is now failing",
        "tests are now passing",
        "switching to NATS broke the build",
        "还是不行",
        "改成 NATS 以后报错了",
        "现在用户登录不了",
        # The same words in another sense.
        "Now add a test for X",
        "keep it for now",
        "right now I'm reading the docs",
        "switch statement to handle errors",
        "make it faster",
        "go back to the previous step",
        "it's a bug, not a feature",
        "never mind, thanks",
        "算了，下次再说",
        "修改用户信息",
        "把字符串转换成数字",
        "> switch to NATS",
    ],
)
def test_is_no_change(text):
    assert find_changes(text) == []


def table(yes, no):
    cases = [(text, True) for text in yes.split("|")] + [(text, False) for text in no.split("|")]
    return pytest.mark.parametrize(("text", "expected"), cases)


@table(
    yes="use RabbitMQ for the queue|let's go with X|we'll use Redis|set the timeout to 30"
    "|消息队列用 RabbitMQ|用 RabbitMQ|就用 X 吧|超时设为 30",
    no="how do I use Redis?|don't use Redis|set up the project|using Redis is slow"
    "|用户登录失败|费用太高了|不用了|用 Java 写一个排序",
)
def test_a_choice_picks_or_sets_something(text, expected):
    assert states_choice(text) is expected


@table(
    yes="no, it's 6432|no its 6432|that's wrong|you’re wrong|not true|不对|不對，是 6432|错了"
    "|不是 5433，是 6432",
    no="no problem|no worries|no, thanks|No module named x|wrong password error|不错|不对称加密"
    "|不是很急，但是要做",
)
def test_an_objection_opens_with_a_rejection(text, expected):
    assert is_objection(text) is expected


@table(
    yes="Do not run the linter on generated code|never push|don’t squash"
    "|不要提交 dist|禁止强推|別用 any",
    no="Run the linter on generated code|use tabs, not spaces|don't forget to lint"
    "|日志级别用 info|不错",
)
def test_negation_is_of_the_main_claim(text, expected):
    assert is_negated(text) is expected


@table(
    yes="续费域名证书失败|还没续费|续费推迟到下周|正在续费"
    "|could not renew|not done yet|still renewing|renewing it needs root",
    no="域名证书续费完成|renewed the certificate|fixed the failing test",
)
def test_failed_postponed_and_ongoing_work_is_unfinished(text, expected):
    assert reports_unfinished(text) is expected


@table(
    yes="域名证书续费完成|已续费|证书续好了|renewed the certificate|done|fixed the failing test",
    no="续费域名证书失败|证书已过期|完成后通知我|not done yet|is it done?|checked the certificate"
    "|completed 2 of 5|tell me when it is done",
)
def test_work_is_done_only_if_nothing_says_otherwise(text, expected):
    assert reports_done(text) is expected


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(messages)
def test_pieces_are_verbatim(text):
    for change in find_changes(text):
        assert 0 <= change.start < change.stop <= len(text)
        sentence = text[change.start : change.stop]
        assert all(piece in sentence for piece in (change.subject, change.new, change.old))
        assert change.new or change.old
    assert {test(text) for test in (states_choice, is_objection, is_negated)} <= {True, False}
    assert not (reports_done(text) and reports_unfinished(text))
