"""Sentences that look alike and must be read differently."""

from datetime import timedelta

import pytest

from tests.support import NOW, chat, texts


@pytest.mark.parametrize(
    "said", ["For this session only, always answer in French", "In this chat, never use emojis"]
)
def test_an_order_for_one_session_is_no_lasting_rule(shop, said):
    shop.record(chat("s", said))
    assert shop.memories() == []


@pytest.mark.parametrize(
    ("fact", "remark"),
    [
        ("部署用 Docker", "这次部署先改用 rsync"),
        ("The release manager is Alice", "The release manager is now on holiday"),
        ("The release manager is Alice", "The release manager is now out of office"),
    ],
)
def test_a_passing_remark_replaces_no_fact(shop, fact, remark):
    shop.remember(fact, now=NOW)
    shop.record(chat("s", remark))
    assert texts(shop.memories()) == [fact]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("job queue", ["Let's use Postgres for the job queue", "Switch the job queue to SQS"]),
        ("图表库", ["图表库用 ECharts", "图表库换成 Recharts", "算了，图表还是用 ECharts"]),
        ("缓存过期", ["缓存过期时间设为 5 分钟", "缓存过期时间改成 30 分钟", "还是改回 5 分钟吧"]),
    ],
)
def test_the_last_choice_leads(shop, query, said):
    for day, text in enumerate(said):
        shop.record(chat(f"s{day}", text, start=NOW + timedelta(day)))
    latest, *earlier = shop.search(query, now=NOW + timedelta(9))
    assert latest.text == said[-1]
    assert [hit.earlier for hit in earlier] == [True] * (len(said) - 1)


def test_a_bare_answer_goes_with_the_fact_that_it_gave(shop):
    memory = shop.remember("发布负责人是王小明", now=NOW)
    assert shop.session("s").turn("1", "发布负责人是谁？", NOW).hits
    shop.record(chat("s", ("assistant", "是王小明。")))
    shop.forget(memory.id)
    assert shop.search("王小明") == []
    assert "王小明" not in shop.preview("继续", NOW).text


def test_a_number_corrected_in_the_other_language_leads(shop):
    said = ["Add a frost alert below 2 C.", "Send alerts by SMS.", "改成 1 度,不是 2 度。"]
    shop.record(chat("s", *said))
    shop.record(chat("other", "The frost took 2 trees", start=NOW - timedelta(1)))
    hits = shop.search("frost alert", now=NOW)
    assert hits[0].text == said[2]
    assert texts(hit for hit in hits if hit.earlier) == said[:1]


@pytest.mark.parametrize(
    ("said", "is_rule"),
    [
        ("In all my projects, use conventional commits", True),
        ("Use conventional commits in all my projects", True),
        ("For all projects: write commit messages in English", True),
        ("所有项目都用 pnpm", True),
        ("我所有的项目都要写中文注释", True),
        ("In all my projects, find the old logger", False),
        ("所有项目都用不了这个命令", False),
        ("所有项目都用 pnpm 吗？", False),
    ],
)
def test_a_way_of_working_for_all_projects_reaches_another(shop, blog, said, is_rule):
    shop.record(chat("s", said))
    assert (said in blog.preview("hello", NOW).text) == is_rule
