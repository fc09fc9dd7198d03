from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from starkeep.text.lexicon import rarity, segment
from starkeep.text.passages import best_excerpt, byte_size, matching_spans, split_passages
from starkeep.text.query import read_query, readable
from starkeep.text.terms import analyse, run_id, stem, term_set, word_id
from tests.support import NOW

MIXED = st.text(st.sampled_from("ab C.-_/+#1'\n订单缓存的猫，。안녕ありがとうéЯ🚀"), max_size=120)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Refunds", "refunded"),
        ("Ｂ站", "b 站"),
        ("café", "CAFE"),
        ("Đà Nẵng", "da nang"),
        ("bought", "buy"),
        ("Mira’s", "mira"),
        ("спасибо", "Спасибо"),
        ("10,000", "10000"),
        ("src\\net\\retry.py", "src/net/retry.py"),
    ],
)
def test_two_spellings_are_one_term(one, other):
    assert term_set(one) == term_set(other) != set()


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ("src/net/back-off.py", "back-off"),
        ("src/net/back-off.py", "back-off.py"),
        ("src/net/back-off.py", "net"),
        ("getUserById", "user"),
        ("MAX_RETRY_COUNT", "retries"),
        ("HTTPServer", "server"),
        ("C++20", "c++"),
        ("订单服务的缓存", "缓存"),
        ("她养了一只猫", "猫"),
    ],
)
def test_an_identifier_is_found_by_its_parts(whole, part):
    assert term_set(part) < term_set(whole)


def test_languages_with_a_symbol_stay_apart():
    assert len({frozenset(term_set(name)) for name in ("C", "C++", "C#")}) == 3


def test_a_run_gives_each_character_and_each_adjacent_pair():
    expected = Counter(map(run_id, ["缓", "存", "缓", "存", "缓存", "存缓", "缓存"]))
    assert Counter(memoryview(analyse("缓存缓存")).cast("I")) == expected


def test_chinese_splits_into_words():
    assert segment("订单缓存多久过期") == ["订单", "缓存", "多久", "过期"]


def test_rarity_tells_a_subject_from_an_everyday_word():
    assert rarity(word_id(stem("thumbnail"))) > rarity(word_id(stem("people")))
    assert rarity(run_id("缓存")) > rarity(run_id("问题"))


def test_a_single_character_leads_only_where_it_stands_as_a_word():
    def leading(query):
        return {term.text for term in read_query(query, NOW).terms if term.leads}

    assert leading("我的猫") == {"猫"}
    assert leading("熊猫") == {"熊猫"}


def test_overlapping_pairs_rejoin_into_the_words_typed():
    assert readable(read_query("桌面端插件 src/app.py", NOW).terms) == ["src/app.py", "桌面端插件"]


def test_the_best_excerpt_holds_the_match_and_marks_its_cuts():
    text = "Filler sentence here. " * 40 + "The ledger closes on Friday. " + "More filler. " * 40
    shown = best_excerpt(text, dict.fromkeys(term_set("ledger"), 1.0), 120)
    assert shown.startswith("…The ledger closes on Friday.")
    assert shown.endswith("…")
    assert byte_size(shown) <= 120


def test_matches_are_located_in_the_text_as_written():
    text = "先看 Ｂ站 的 Refunds"
    assert [text[a:b] for a, b in matching_spans(text, term_set("b站 refund"))] == [
        "Ｂ站",
        "Refunds",
    ]


@given(MIXED)
def test_a_text_holds_every_term_of_itself_as_a_query(text):
    assert {term.id for term in read_query(text, NOW).terms} <= term_set(text)


@given(MIXED, st.integers(8, 60))
def test_passages_cover_the_text_exactly(text, size):
    assert "".join(text[a:b] for a, b in split_passages(text, size)) == text


@given(MIXED, st.integers(50, 200))
def test_an_excerpt_keeps_to_its_budget(text, size):
    assert byte_size(best_excerpt(text, dict.fromkeys(term_set("订单 ab"), 1.0), size)) <= size
