"""A request for work needs what lasts, however much routine talk shares its words."""

import random
from datetime import timedelta

import pytest

from starkeep import Message
from starkeep.text import manner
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
    ("text", "by_assistant", "lasts"),
    [
        ("Sessions must never be kept in the URL", False, True),
        ("It failed because the lock is per process", True, True),
        ("密钥一律不能进仓库", False, True),
        ("密鑰必須輪換", False, True),
        ("please add a footer", False, False),
        ("Added it, so the footer shows", True, False),
        ("帮我加个页脚", False, False),
    ],
)
def test_rules_and_causes_last_and_orders_and_reports_do_not(text, by_assistant, lasts):
    assert manner.may_last(manner.manner_of(text, by_assistant=by_assistant)) is lasts


@pytest.mark.parametrize(
    ("sentence", "orders"),
    [
        ("add partial refunds", True),
        ("can you add partial refunds?", True),
        ("给订单加个备注", True),
        ("how are refunds stored", False),
        ("summarise the refund work", False),
        ("退款存在哪张表", False),
    ],
)
def test_an_order_is_told_from_a_question(sentence, orders):
    assert manner.orders_work(sentence) is orders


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
