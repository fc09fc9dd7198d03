import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.build_glossary import compiled, senses
from starkeep.text.glossary import GLOSSARY_PATH, read_sense
from starkeep.text.simplified import simplified
from starkeep.text.terms import locate, term_set
from tests.support import NOW, chat, texts

OTHERS = ("The logo is blue", "Thumbnails are square", "周五下午开会")


def test_the_shipped_table_is_built_from_its_source():
    assert GLOSSARY_PATH.read_bytes() == compiled()


def test_every_word_can_be_found_in_a_text_that_holds_it():
    for sense in senses():
        assert simplified(sense) == sense
        for word, _, _ in read_sense(sense):
            spellings = (word.text, word.text.replace(" ", "-"))
            assert any(term_set(text).issuperset(word.ids) for text in spellings), sense


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("Coupons expire after ninety days", "优惠券什么时候过期"),
        ("发票号必须连续，不能跳号", "how are invoices numbered?"),
        ("We rate limit by account", "限流是怎么做的"),
        ("网关按账号限流", "where is the rate limit?"),
        ("資料庫每天凌晨備份", "数据库备份"),
        ("登录接口超时了", "登入逾時"),
    ],
)
@pytest.mark.parametrize("saved", [False, True])
def test_the_other_language_and_script_find_it(shop, said, asked, saved):
    for number, text in enumerate((said, *OTHERS)):
        shop.remember(text) if saved else shop.record(chat(f"s{number}", text))
    assert texts(shop.search(asked)) == [said]


def test_a_phrase_needs_all_of_its_words(shop):
    shop.record(chat("a", "The exchange rate is fixed") + chat("b", "No limit on uploads"))
    assert shop.search("限流") == []


def test_the_word_itself_beats_a_translation_which_beats_a_synonym(shop):
    ranked = ["The coupon is single use", "优惠券只能用一次", "The voucher is single use"]
    for number, text in enumerate(ranked):
        shop.remember(text, title="", now=NOW.replace(minute=number))
    assert texts(shop.search("coupon", now=NOW)) == ranked


def test_a_kind_finds_its_members_and_not_the_reverse(shop):
    shop.record(chat("a", "Our turtle is called Bean") + chat("b", "No pets in the office"))
    assert len(shop.search("pets")) == 2
    assert texts(shop.search("turtle")) == ["Our turtle is called Bean"]


def test_a_reason_names_the_word_that_stood_in(shop):
    shop.record(chat("s", "Refunds take three days"))
    [hit] = shop.search("退款")
    assert [(match.word, match.through) for match in hit.why.matched] == [("refund", "退款")]


def test_a_reason_keeps_the_script_of_the_query(shop):
    shop.record(chat("s", "发票由财务开"))
    assert [match.word for match in shop.search("發票")[0].why.matched] == ["發票"]


def test_a_date_in_traditional_characters_is_understood(shop):
    shop.record(chat("s", "Moved the worker to its own machine"))
    assert shop.search("上個禮拜", now=NOW.replace(day=NOW.day + 7))


def test_a_forgotten_fact_is_not_found_by_its_translation(shop):
    shop.record(chat("s", "Remember that coupons never stack. The logo is blue."))
    [memory] = shop.memories()
    assert shop.search("优惠券")
    shop.forget(memory.id)
    assert shop.search("优惠券") == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("資料庫臺灣裡著後发票 ab，", max_size=20))
def test_folding_keeps_every_offset_and_every_term(text):
    folded = simplified(text)
    assert simplified(folded) == folded
    assert list(locate(text)) == list(locate(folded))
    assert {term for term, _, _ in locate(text)} == term_set(text)
