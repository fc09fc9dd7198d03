import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.domain.memories import KINDS
from starkeep.text.personal import holds_everywhere
from starkeep.text.statements import Statement, find_statements

PIECES = [
    *"remember this|Remember that |remember|always use |from now on|todo|can you |x is y".split(
        "|"
    ),
    *"记住 记一下 这个 以后都用 我叫 吗 It ``` : ： , ， . 。 ? İ".split(),
    *[" ", "\n", "\n- ", "\n  - ", "\r\n"],
]
messages = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)


def kept(text):
    return [statement.text for statement in find_statements(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Remember that we use DuckDB", "we use DuckDB"),
        (
            "Remember, the staging database port is now 6432",
            "the staging database port is now 6432",
        ),
        ("ok, remember we deploy on fridays", "we deploy on fridays"),
        ("pls remember: keys live in vault", "keys live in vault"),
        ("**Remember:** use uv", "use uv"),
        ("btw don’t forget that prod is read-only", "prod is read-only"),
        ("can you remember that the port is 6432?", "the port is 6432"),
        ("Remember that when CI fails we rerun once", "when CI fails we rerun once"),
        ("For future reference, staging is stg.example.com", "staging is stg.example.com"),
        ("keep in mind that we support Python 3.11", "we support Python 3.11"),
        ("remember to always lint before pushing", "always lint before pushing"),
        ("we use pnpm here, remember that", "we use pnpm here"),
        ("The port is 6432. Remember this.", "The port is 6432."),
        ("Remember this. The port is 6432.", "The port is 6432."),
        ("Remember this: the port is 6432", "the port is 6432"),
        ("```\nmake deploy\n```\nremember this", "```\nmake deploy\n```"),
        ("Remember that the key is in vault. It rotates.", "the key is in vault. It rotates."),
        ("Remember that we deploy so:\n```\nmake up\n```", "we deploy so:\n```\nmake up\n```"),
        ("记住：提交信息用中文写", "提交信息用中文写"),
        ("記住：提交訊息用中文寫", "提交訊息用中文寫"),
        ("记住：发布前通知 Đà Nẵng 团队 🚀", "发布前通知 Đà Nẵng 团队 🚀"),
        ("记住：怎么部署看 docs/deploy.md", "怎么部署看 docs/deploy.md"),
        ("记住我喜欢简短的回答", "我喜欢简短的回答"),
        ("对了，帮我记一下 周五发版", "周五发版"),
        ("端口是 6432，记一下", "端口是 6432"),
        ("端口是6432 记一下", "端口是6432"),
        ("你能记住我叫林岚吗？", "我叫林岚"),
        ("别忘了数据库是只读的", "数据库是只读的"),
        ("remember 端口是 6432", "端口是 6432"),
    ],
)
def test_a_request_is_kept_without_its_marker_and_quoted_with_it(text, expected):
    [statement] = find_statements(text)
    assert (statement.text, statement.cue) == (expected, "remember")
    assert (statement.start, statement.stop) == (0, len(text))


@pytest.mark.parametrize(
    "text",
    [
        "from now on answer in english",
        "use tabs from now on",
        "From now on, reply briefly, ok?",
        "Going forward, PRs need two approvals",
        "Starting today, deploys need approval",
        "never push to main",
        "Don't ever run migrations on prod",
        "In this repo, always run ruff before committing",
        "Always do these before a commit:\n- run ruff\n- run mypy",
        "Never use mocks. Except for the clock.",
        "以后都用 pnpm",
        "對了，以後別用 any",
        "以后回答简短一点",
        "以后都用 pnpm，好吗？",
        "从现在起提交前先跑测试",
        "今后所有接口必须加鉴权",
        "提交信息一律用中文",
        "永远不要 force push",
    ],
)
def test_a_rule_is_kept_whole(text):
    assert [(s.text, s.cue, s.kind) for s in find_statements(text)] == [(text, "rule", "rule")]


@pytest.mark.parametrize(
    "text",
    [
        "My editor is Helix",
        "call me Mira",
        "I always use tabs",
        "我叫林岚",
        "我习惯用 vim",
        "我用的是 Mac",
    ],
)
def test_what_people_say_of_themselves_holds_everywhere(text):
    assert [(s.text, s.cue, s.everywhere) for s in find_statements(text)] == [(text, "self", True)]


@pytest.mark.parametrize(
    "text", ["记住这个", "把这个记下来", "remember this", "save that", "note that down"]
)
def test_a_bare_pointer_is_left_to_the_caller(text):
    assert find_statements(text) == [Statement(0, len(text), "", "pointer", "fact", False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Remember:\n- we use pnpm\n- CI is slow\n\nNow fix it", ["we use pnpm", "CI is slow"]),
        ("Remember these:\nport is 6432\nhost is db1", ["port is 6432", "host is db1"]),
        ("Remember:\n- steps:\n  - build\n- port is 1", ["steps:\n  - build", "port is 1"]),
        ("from now on:\n- use uv\n- no emojis", ["use uv", "no emojis"]),
        ("记住以下几点：\n1. 用 pnpm\n2. 不要提交 dist", ["用 pnpm", "不要提交 dist"]),
        ("Remember that a is 1. Fix b. Remember that c is 2.", ["a is 1.", "c is 2."]),
    ],
)
def test_each_item_is_a_statement(text, expected):
    assert kept(text) == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Remember that refunds are stored in cents", "fact"),
        ("Remember that we decided on Redis", "decision"),
        ("Remember, don't touch vendor/", "rule"),
        ("记住：我的编辑器是 Helix", "preference"),
        ("My name is José García", "person"),
        ("remind me to renew the certificate", "todo"),
        ("todo: rotate keys", "todo"),
        ("待办：续费域名", "todo"),
        ("明天提醒我续费域名", "todo"),
    ],
)
def test_kind_follows_the_wording(text, kind):
    assert [statement.kind for statement in find_statements(text)] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        # Questions and recollections.
        "do you remember that we use duckdb",
        "remember when we used svn",
        "Remember that bug we fixed yesterday",
        "I can't remember the port",
        "I'll remember that",
        "还记得端口吗",
        "你记住了吗",
        "好的我记住了",
        "以后要不要都用 pnpm",
        # The same words in another sense.
        "remember-me checkbox is broken",
        "The app should remember that the user logged in",
        "save that to out.txt",
        "never mind",
        "Always fails on CI",
        "Never run it before",
        "Always Use HTTPS is enabled in Cloudflare",
        "记住密码功能坏了",
        "以后再说",
        "升级以后都不能用了",
        "每次启动都要等很久",
        # For the present task only.
        "remember to close the file in this function",
        "Write a parser. Note that the input may be empty. Always return a list.",
        "never do that again",
        "别忘了加测试",
        # Not lasting.
        "I prefer the second option",
        "my editor is frozen",
        "my browser is Chrome and the page is blank",
        "call me back later",
        "我叫他去看了",
        "好的，继续",
        # Someone else's words.
        'He said "from now on use tabs"',
        "> Remember that x is y",
        "```\n记住：端口是 1\n```",
        "Here's the README:\n\nAlways run make first.",
    ],
)
def test_stays_silent(text):
    assert find_statements(text) == []


def test_only_the_typed_line_among_host_notices_is_captured():
    notices = "[Sandbox policy] Always ask before writing files\nBackground job 12 finished\n"
    assert kept(notices + "记住：提交信息用中文写") == ["提交信息用中文写"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("我的编辑器是 Helix", True),
        ("always answer me in Chinese", True),
        ("以后用中文回答", True),
        ("In all my projects we use uv", True),
        ("所有项目都用 uv", True),
        ("use uv in all projects except this one", False),
        ("Remember that my branch is called x", False),
        ("I prefer Postgres for this project", False),
        ("we use DuckDB", False),
        ("提交信息用中文写", False),
        ("以后都用 pnpm", False),
    ],
)
def test_only_the_person_or_all_projects_hold_everywhere(sentence, expected):
    assert holds_everywhere(sentence) is expected


def test_items_share_their_headings_reach():
    found = find_statements("Remember this for all projects:\n- use uv\n- use ruff")
    assert [statement.everywhere for statement in found] == [True, True]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(messages)
def test_statements_are_verbatim_and_do_not_overlap(text):
    position = 0
    for statement in find_statements(text):
        assert position <= statement.start < statement.stop <= len(text)
        assert statement.text in text[statement.start : statement.stop]
        assert bool(statement.text) == (statement.cue != "pointer")
        assert statement.kind in KINDS
        position = statement.stop


@pytest.mark.parametrize("unit", ["remember ", "remember:\n", "from now on, ", "以后", " "])
def test_repetitive_input_takes_linear_time(unit):
    started = time.process_time()
    find_statements("Remember that " + unit * (200_000 // len(unit)))
    assert time.process_time() - started < 5
