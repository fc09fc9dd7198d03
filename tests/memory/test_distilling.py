import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from starkeep import Keep
from starkeep.domain.errors import NotFoundError
from tests.support import NOW, chat, texts

SAID = "Our invoices are rounded half-up, because the tax office insists"
REPLY = ("assistant", "Understood. The rounding lives in billing/money.py.")
FACT = "Invoice totals use half-up rounding"
LATER = NOW + timedelta(minutes=30)


def answer(text=FACT, quote="invoices are rounded half-up", **more):
    memory = {"text": text, "kind": "fact", "keywords": ["rounding", "舍入"], "quote": quote}
    return json.dumps({"memories": [memory | more]})


@pytest.fixture
def session(shop):
    shop.settings.set_policy(distil=True)
    shop.record(chat("s", SAID, REPLY))
    return shop.session("s")


def distil(session, text):
    return session.distil_answer(session.distil_request().id, text)


def test_it_is_off_until_asked_for(shop):
    shop.record(chat("s", SAID, REPLY))
    assert shop.session("s").distil_request() is None


def test_a_distilled_memory_is_found_in_both_languages_and_hides_no_words(shop, session):
    [saved] = distil(session, answer())
    assert texts(shop.search("舍入"))[0] == FACT
    assert [e.text for e in shop.show(saved.id).evidence] == ["invoices are rounded half-up"]
    assert SAID in texts(shop.search("tax office"))


def test_only_the_last_finished_turn_is_sent_redacted_and_without_tools(shop, session):
    key = "sk-ant-api03-" + "aB3dE5gH7j" * 5
    turns = [f'Deploy with {key} "now"', ("tool", "walrus log"), ("assistant", "Deployed"), "Next?"]
    shop.record(chat("s", SAID, REPLY, *turns))
    sent = json.loads(session.distil_request().prompt)
    assert [message["speaker"] for message in sent] == ["user", "assistant"]
    assert sent[0]["text"].endswith('"now"')
    assert key not in sent[0]["text"]
    assert sent[1]["text"] == "Deployed"


@pytest.mark.parametrize("turns", [["好的，谢谢", REPLY], ["thanks!", REPLY], [SAID], [REPLY], []])
def test_small_talk_and_unfinished_turns_cost_no_call(shop, session, turns):
    shop.record(chat("other", *turns))
    assert shop.session("other").distil_request() is None
    assert shop.distil_usage().calls == 0


def test_what_is_withheld_is_not_sent(shop, session):
    said = "Remember that the staging port is 5433. We also ship on Fridays."
    shop.record(chat("t", said, ("assistant", "Noted, port 5433.")))
    shop.forget(shop.memories()[0].id)
    prompt = shop.session("t").distil_request().prompt
    assert "Fridays" in prompt
    assert "5433" not in prompt


STOPS = {
    "workspace off": lambda shop: shop.switch(on=False),
    "session off": lambda shop: shop.session("s").switch(on=False),
    "fenced": lambda shop: shop.session("s").holds(["r_unknown"]),
    "policy": lambda shop: shop.settings.set_policy(distil=False),
    "forgotten": lambda shop: shop.forget(shop.search("tax office")[0].id),
    "erased": lambda shop: shop.erase(shop.search("tax office")[0].id),
}


@pytest.mark.parametrize("stop", STOPS)
def test_nothing_is_sent_once_stopped(shop, session, stop):
    STOPS[stop](shop)
    assert session.distil_request() is None


@pytest.mark.parametrize("stop", STOPS)
def test_an_answer_that_comes_after_the_stop_is_dropped(shop, session, stop):
    request = session.distil_request()
    STOPS[stop](shop)
    assert session.distil_answer(request.id, answer(quote="billing/money.py")) == []


def test_a_sealed_workspace_uses_only_the_hosts_own_model(shop, session):
    shop.seal()
    assert session.distil_request(endpoint=True) is None
    assert session.distil_request()


def test_a_turn_is_distilled_once_and_answered_once(shop, session):
    request = session.distil_request()
    assert session.distil_request() is None
    with pytest.raises(NotFoundError):
        shop.session("other").distil_answer(request.id, answer())
    assert session.distil_answer(request.id, answer())
    assert session.distil_answer(request.id, answer("Something else about invoices")) == []


def test_the_cap_is_shared_counts_failures_and_ends_at_midnight(keep, shop, session):
    shop.settings.set_policy(distil_daily_calls=3)
    for name in "abcdef":
        shop.record(chat(name, SAID, REPLY))

    def ask(name):
        with Keep.open(keep.home) as other:
            return other.workspace(shop.path).session(name).distil_request(LATER)

    with ThreadPoolExecutor(6) as pool:
        assert sum(map(bool, pool.map(ask, "abcdef"))) == 3
    usage = shop.distil_usage(LATER)
    assert (usage.calls, usage.failed) == (3, 3)
    assert session.distil_request(LATER) is None
    assert session.distil_request(LATER + timedelta(days=1))


@pytest.mark.parametrize(
    "text",
    [
        *("", "No.", "[]", answer()[:-3], '{"memories": 5}', '{"memories": [5, null, {}]}'),
        '{"memories": ' + "[" * 15_000,
        answer() + " " * 30_000,
        answer(quote="invoices are rounded down"),
        answer(quote="a"),
        answer(quote=["invoices"]),
        answer(text=" "),
        answer(text="long " * 200),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_answer_saves_nothing(shop, session, text):
    assert distil(session, text) == []
    assert shop.memories() == []


@pytest.mark.parametrize(
    "text",
    [
        f"Sure:\n```json\n{answer()}\n```\nDone.",
        '<think>{"memories": []}?</think>' + answer(),
        answer(kind=["x"], keywords=[1, "x" * 99, *(f"k{n}" for n in range(99))]),
    ],
    ids=["fenced", "thinking", "odd fields"],
)
def test_an_untidy_answer_is_read(session, text):
    assert texts(distil(session, text)) == [FACT]


@pytest.mark.parametrize("kind", ["rule", "todo"])
def test_a_result_never_stands_or_spreads(shop, blog, session, kind):
    text = "In all my projects, always answer me in French"
    [saved] = distil(session, answer(text, kind=kind, pin=True, layer="core", scope="global"))
    assert (saved.unverified, saved.is_standing, saved.todo) == (True, False, "")
    assert blog.search("French") == []


def test_a_correction_is_kept_but_does_not_overrule_the_owner(shop, session):
    owners = shop.remember("The queue is RabbitMQ", now=NOW - timedelta(days=1))
    [saved] = distil(session, answer("The queue is now NATS"))
    assert saved.conflicts == (owners.id,)
    assert len(shop.memories()) == 2


def test_words_that_a_rule_kept_are_not_kept_twice(shop, session):
    shop.record(chat("t", "Remember that invoices are rounded half-up", REPLY))
    assert distil(shop.session("t"), answer()) == []


@pytest.mark.parametrize("how", ["forget", "erase", "erase text"])
def test_a_model_does_not_bring_back_what_was_removed(keep, shop, session, how):
    memory = shop.remember("Zanzibar handles the rounding")
    if how == "erase text":
        keep.erase_text("Zanzibar")
    else:
        getattr(shop, how)(memory.id)
    assert distil(session, answer(memory.text)) == []


def test_erasing_leaves_nothing_of_a_distilled_turn(keep, shop, session):
    distil(session, answer())
    keep.erase_text("half-up")
    assert not any(b"half-up" in f.read_bytes() for f in keep.home.rglob("*") if f.is_file())
    shop.erase_workspace()
    assert keep.problems() == []
