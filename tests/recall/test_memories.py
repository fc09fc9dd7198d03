from datetime import UTC, datetime, timedelta

import pytest

from starkeep import Keep
from tests.samples.nebula import ids, with_graph
from tests.support import NOW, chat, texts


@pytest.fixture
def graph(keep, shop):
    return with_graph(keep, shop)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("b站", "m_skil01"),
        ("B 站", "m_skil01"),
        ("Ｂ站", "m_skil01"),
        ("猫", "m_pers01"),
        ("안녕하세요", "m_todo03"),
        ("спасибо", "m_othr01"),
        ("ありがとう", "m_othr01"),
    ],
)
def test_any_script_width_or_spacing_finds_the_memory(graph, query, first):
    assert graph.search(query, now=NOW)[0].id == first


@pytest.mark.parametrize("query", ["量子纠缠", "weather tomorrow"])
def test_an_unrelated_query_is_not_padded(graph, query):
    assert graph.search(query, now=NOW) == []


def test_only_matching_memories_return_and_a_date_narrows_them(graph):
    assert sorted(ids(graph.search("备份", now=NOW))) == ["m_even01", "m_todo02"]
    before = datetime(2026, 10, 1, tzinfo=UTC)
    assert ids(graph.search("备份", now=NOW, before=before)) == ["m_todo02"]


def test_a_fresh_copy_gives_the_same_order(graph, tmp_path):
    with Keep.open(tmp_path / "copy") as other:
        copy = with_graph(other, other.workspace(tmp_path))
        assert ids(copy.search("备份", now=NOW)) == ids(graph.search("备份", now=NOW))


def test_a_blank_query_gives_the_last_updated(graph):
    assert ids(graph.search(" ", now=NOW)) == ids(graph.memories(limit=6))


def test_a_title_outranks_a_tag_which_outranks_a_body(shop):
    body = shop.remember("kafka walnut", title="heron", tags=["amber"], now=NOW)
    title = shop.remember("maple cedar", title="kafka", tags=["ochre"], now=NOW)
    tag = shop.remember("birch aspen", title="plover", tags=["kafka"], now=NOW)
    assert ids(shop.search("kafka", now=NOW)) in ([title.id, tag.id, body.id], [title.id, tag.id])


def test_words_filed_together_stand_in_for_each_other(shop):
    shop.remember("第一篇笔记", tags=["鲸落", "深海"], now=NOW)
    shop.remember("另外的材料", tags=["鲸落", "深海"], now=NOW)
    third = shop.remember("热液喷口", title="深海", now=NOW)
    [last] = [hit for hit in shop.search("鲸落", now=NOW) if hit.id == third.id]
    assert [(m.word, m.through) for m in last.why.matched] == [("深海", "鲸落")]


def test_a_synonym_crosses_languages(shop):
    memory = shop.remember("数据库每晚备份", now=NOW)
    assert ids(shop.search("database backup", now=NOW)) == [memory.id]


def test_a_linked_memory_follows_the_one_that_matches(shop):
    one = shop.remember("pnpm", weight=0.5, now=NOW)
    other = shop.remember("Lockfiles are committed", weight=0.9, pin=True, now=NOW)
    shop.link(one.id, other.id, weight=0.9)
    hits = shop.search("pnpm", now=NOW)
    assert ids(hits) == [one.id, other.id]
    assert hits[1].why.via == one.id


@pytest.mark.parametrize("query", ["缓存", "过期时间", "订单缓存多久过期？"])
def test_short_chinese_words_find_their_fact(shop, query):
    for topic in "前端页面 周报模板 用户头像 客服排班 发票抬头 会议纪要".split():
        for fact in "由小王负责 放在共享盘里 需要两个人审核 每月整理一次 的截止时间是周五".split():
            shop.remember(topic + fact, now=NOW)
    wanted = shop.remember("订单服务的缓存过期时间改成了十五分钟", now=NOW)
    assert shop.search(query, now=NOW)[0].id == wanted.id


def test_punctuation_is_searched_and_never_parsed(shop):
    retry = shop.remember("Retry logic is in src/net/back-off.py")
    parser = shop.remember("The parser is built as C++20")
    for query in ("src/net/back-off.py", "back-off", "retry: where?", '"retry'):
        assert shop.search(query)[0].id == retry.id
    assert shop.search("C++20")[0].id == parser.id
    assert [shop.search(query) for query in ("(", "*", "NOT")] == [[], [], []]


def test_a_memory_and_the_message_it_quotes_are_shown_once(shop):
    shop.record(chat("a", "Remember that refunds are stored in cents"))
    for hits in (shop.search("refunds cents"), shop.preview("are refunds stored in cents?").hits):
        assert [(hit.type, hit.message_ids) for hit in hits] == [("memory", ["a-1"])]


def test_the_rest_of_a_quoted_message_is_still_found(shop):
    shop.record(chat("a", "Remember that refunds are in cents. The zeppelin banner flickers."))
    [hit] = shop.search("zeppelin banner")
    assert hit.type == "message"


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Invoices are rounded half-up", "how are invoices rounded?"),
        ("发票金额四舍五入到分", "发票金额"),
    ],
)
@pytest.mark.parametrize("age_days", [0, 300])
def test_a_memory_beats_a_message_that_matches_as_well(shop, text, query, age_days):
    shop.remember(text, now=NOW - timedelta(days=age_days))
    shop.record(chat("a", text))
    assert shop.search(query, now=NOW)[0].type == "memory"


def test_importance_recency_and_pins_make_nothing_relevant(shop):
    shop.remember("Never deploy on Fridays", weight=1, pin=True, now=NOW)
    shop.remember("Invoices are rounded half-up", weight=0, now=NOW - timedelta(days=900))
    assert texts(shop.search("invoices", now=NOW)) == ["Invoices are rounded half-up"]
    assert shop.preview("sort a list of tuples in Haskell", now=NOW).hits == []


@pytest.mark.parametrize("edge", [{"weight": 0.9}, {"pin": True}, {"now": NOW}])
def test_they_reorder_equally_relevant_memories(shop, edge):
    old = {"now": NOW - timedelta(days=90)}
    favoured = shop.remember("Invoices mention walnuts", **old | edge)
    shop.remember("Invoices mention almonds", **old)
    assert shop.search("invoices", now=NOW)[0].id == favoured.id
