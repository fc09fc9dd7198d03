"""A request for work needs what lasts, however much routine talk shares its words."""

import random
from datetime import timedelta

import pytest

from starkeep import Message
from starkeep.text.ordering_work import orders_work
from tests.support import NOW, chat, recall_block, texts

LATER = NOW + timedelta(days=30)


def said_on(day, *turns):
    start = NOW + timedelta(days=day)
    return [
        Message(f"{day}-{n}", f"day-{day}", ("user", "assistant")[n % 2], text, start)
        for n, text in enumerate(turns)
    ]


def routine(count):
    rng = random.Random(0)
    for number in range(count):
        part = rng.choice(["header", "footer", "totals row", "address block", "preview"])
        yield from chat(
            f"r{number}",
            f"fix the invoice export {part}",
            ("assistant", f"Fixed the invoice export {part}."),
        )


@pytest.mark.parametrize(
    ("sentence", "orders"),
    [
        ("add partial refunds", True),
        ("can you add partial refunds?", True),
        ("Could the footer show the build number?", True),
        ("would you tidy the changelog?", True),
        ("when the upload fails, retry it twice", True),
        ("have the worker skip empty files", True),
        ("给订单加个备注", True),
        ("能不能在页面上显示还剩多少库存？", True),
        ("退出之前先保存草稿", True),
        ("can you tell me how refunds are stored?", False),
        ("is_active 字段改成布尔", True),
        ("Can you check which port the database uses?", False),
        ("帮我查一下数据库端口是多少", False),
        ("who's on call", False),
        ("have we chosen a queue", False),
        ("when did we move to NATS", False),
        ("Would Ana like the blue one?", False),
        ("帮我回忆一下端口是多少", False),
        ("我们之前定的端口", False),
        ("how are refunds stored", False),
        ("summarise the refund work", False),
        ("退款存在哪张表", False),
    ],
)
def test_an_order_is_told_from_a_question(sentence, orders):
    assert orders_work(sentence) is orders


def test_a_rule_is_found_under_more_routine_talk_than_is_gathered(shop):
    rule = "The auditors only accept an invoice export in PDF/A, as plain PDF can't be archived"
    shop.record([*said_on(-9, rule, "Understood."), *routine(150)])
    assert rule in texts(shop.search("add a due date to the invoice export", now=LATER))[:3]


@pytest.mark.parametrize(
    ("first", "later", "request_text"),
    [
        (
            "for map tiles lets go with Mapbox",
            "Mapbox tripled its prices. We'll serve Protomaps ourselves",
            "show map tiles on the depot page",
        ),
        ("短信通道就用 Twilio 吧", "Twilio 到达率太低，不要了，上云片", "给短信通道加个开关"),
    ],
)
def test_a_choice_never_goes_out_without_what_was_said_of_it_later(
    shop, first, later, request_text
):
    shop.record(said_on(0, first, "Done.") + said_on(5, later, "Done.") + said_on(6, "hi", "Hi."))
    assert {first, later} <= set(texts(shop.preview(request_text, now=LATER).hits))


@pytest.mark.parametrize(
    ("first", "reply", "later", "later_reply", "request_text"),
    [
        (
            "guests get two towels each",
            "Set the linen quota to two.",
            "housekeeping wants it at three from the summer",
            "The linen quota is three now.",
            "print the towels per guest on the room card",
        ),
        (
            "访客的毛巾每人两条",
            "布草配额已设为两条。",
            "客房部定了，以后一律三条",
            "布草配额已改为三条。",
            "房卡上印出访客的毛巾数",
        ),
    ],
)
def test_a_change_is_tied_to_what_it_changes_by_the_replies_to_both(
    shop, first, reply, later, later_reply, request_text
):
    shop.record(said_on(0, first, reply) + said_on(5, later, later_reply) + said_on(6, "hi", "Hi."))
    assert {first, later} <= set(texts(shop.preview(request_text, now=LATER).hits))


def test_one_word_in_common_makes_no_follow_up(shop):
    first = "Alerts go to the purchasing team's Slack channel, as nobody there reads email"
    later = "The supplier sent an email: we must wait three seconds between requests to their site"
    shop.record(said_on(0, first, "Understood.") + said_on(5, later, "Understood."))
    assert texts(shop.search("alerts channel", now=LATER))[:1] == [first]
    assert later not in texts(shop.search("alerts channel", now=LATER))


def test_a_request_does_not_borrow_the_words_of_the_answer_before_it(shop):
    lesson = "The payment webhook is sent twice after five seconds, so handlers must be idempotent."
    other = "Lunch orders close at 11:00 from now on, the kitchen says"
    shop.record(said_on(0, "an order was printed twice", lesson, other, "Changed."))
    given = texts(shop.preview("add loyalty points to the payment webhook", now=LATER).hits)
    assert lesson in given
    assert other not in given


def test_a_later_order_or_question_that_names_it_is_no_follow_up(shop):
    first = "for map tiles lets go with Mapbox"
    shop.record(said_on(0, first) + said_on(5, "bump Mapbox to 3.1") + said_on(6, "Is Mapbox up?"))
    assert texts(shop.search("map tiles", now=LATER)) == [first]


def test_a_forgotten_follow_up_stays_out(shop):
    first = "for map tiles lets go with Mapbox"
    shop.record(said_on(0, first) + said_on(5, "Mapbox tripled its prices, we can't keep it"))
    _, follow_up = shop.search("map tiles", now=LATER)
    shop.forget(follow_up.id)
    assert texts(shop.search("map tiles", now=LATER)) == [first]


def test_a_note_saved_late_comes_with_the_older_correction_of_its_value(shop):
    correction = "Switch from Mapbox to Protomaps"
    shop.record(said_on(0, correction))
    note = shop.remember("Map tiles come from Mapbox", now=LATER)
    hits = shop.search("map tiles", now=LATER)
    assert texts(hits) == [note.text, correction]
    assert not any(hit.earlier for hit in hits)


def test_a_note_does_not_bring_back_an_older_choice_that_it_replaced(shop):
    shop.record(said_on(0, "Switch from Leaflet to Mapbox"))
    note = shop.remember("Map tiles come from Mapbox", now=LATER)
    assert texts(shop.search("map tiles", now=LATER)) == [note.text]


def test_a_line_of_where_we_left_off_is_named_as_a_hit_but_not_quoted_again(shop):
    request = "The ledger webhook fires twice when the gateway retries"
    shop.record(said_on(0, request, "Looking."))
    context = shop.preview("why does the ledger webhook fire twice?", now=NOW + timedelta(days=1))
    assert texts(context.hits) == [request]
    assert context.text.count(request) == 1
    assert context.hits[0].id in recall_block(context)
