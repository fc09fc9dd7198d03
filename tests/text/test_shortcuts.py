"""The quick tests that spare Chinese text slow work must not change any answer."""

import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.domain.startup import compiled
from starkeep.text.dates_chinese import RULES
from starkeep.text.subjects import telling_words
from starkeep.text.terms import normalise

TIME_PARTS = (
    "昨 今 明 大前 前 后 去 上 下 这 本 最近 过去 近",
    "_ _ 的 这 一 个 一个 3 十二 两 半 好几 几",
    "天 日 早 晚 年 周 周末 星期 礼拜 月 季度 分钟 小时",
    "_ _ 五 天 7 3号 二十日 前 多前 以前 之前",
)


def test_a_hint_hides_no_match():
    texts = [""]
    for parts in TIME_PARTS:
        texts = [text + part.strip("_") for text in texts for part in set(parts.split())]
    for rule in (rule for rule in RULES if rule.hint):
        matched = list(filter(compiled(rule.pattern).search, texts))
        assert matched
        assert all(map(compiled(rule.hint).search, matched))


@settings(deadline=None)
@given(st.text(st.sampled_from("，：；！？（）～…℃汉ｶﾞ\u0301\u0327\u0338") | st.characters()))
def test_normalising_is_nfkc(text):
    assert normalise(text) == unicodedata.normalize("NFKC", text).replace("’", "'")


def test_changing_telling_words_does_not_change_the_next_answer():
    telling_words("订单缓存").clear()
    assert telling_words("订单缓存")
