import hashlib

import pytest

from starkeep import Message, StarkeepError
from tests.support import chat, texts
from tests.tools.support import done, hear, message_id, refused, say

MONEY = "金额一律用整数分存储，不要用浮点数。We ship on Fridays."


def test_a_replay_adds_nothing_and_other_text_conflicts(shop):
    shop.record([Message("1", "a", "user", MONEY)])
    assert shop.record([Message("1", "a", "user", MONEY)]).added == 0
    with pytest.raises(StarkeepError) as raised:
        shop.record([Message("1", "a", "user", "other")])
    assert raised.value.code == "event_conflict"


def test_a_huge_message_keeps_its_length_and_hash(shop):
    text = "refund it " * 24_999 + "refund end"
    shop.record([Message("1", "a", "assistant", text)])
    stored = shop.show(shop.search("refund")[0].id)
    assert (len(stored.text), stored.length) == (200_000, 250_000)
    page = done(shop.session("b"), "read", id=stored.id)
    assert (page["hash"], page["truncated"]) == (hashlib.sha256(text.encode()).hexdigest(), True)


def test_a_quote_must_be_exact_and_from_this_work(shop, blog):
    session, other = shop.session("a"), blog.session("b")
    say(other, "Prefer short answers")
    say(session, MONEY)
    saved = done(session, "save", text="No floats for money", quote="不要用浮点数")
    assert [cited.text for cited in shop.show(saved["id"]).evidence] == ["不要用浮点数"]
    assert refused(session, "save", text="x", quote="不能用浮点数") == "invalid_evidence"
    foreign = message_id(other, "short")
    assert refused(session, "save", quote="short", message=foreign) == "forbidden"


def test_a_message_is_read_in_pages_that_join(shop):
    session, text = shop.session("a"), "退款 refund " * 449 + "0123456789"
    hear(session, "assistant", text)
    own = message_id(session, "refund")
    pages = [done(session, "read", id=own, offset=offset) for offset in (0, 2000, 4000)]
    assert [page["next_offset"] for page in pages] == [2000, 4000, None]
    assert "".join(page["text"] for page in pages) == text


def test_archiving_fences_no_one_and_an_edit_gets_its_own_source(shop):
    session = shop.session("a")
    say(session, "Remember: never run migrations against production.")
    [memory] = shop.memories()
    shop.archive(memory.id)
    assert shop.search("migrations") == []
    assert not say(session, "Go on").stopped
    shop.unforget(memory.id)
    assert shop.search("migrations")[0].id == memory.id
    shop.edit(memory.id, text="Run migrations on staging")
    details = shop.show(memory.id)
    assert [cited.text for cited in details.evidence] == ["Run migrations on staging"]
    assert details.history[-1].action == "edited"


def test_a_shared_memory_names_no_message_of_another_workspace(shop, blog):
    shop.record(chat("a", "Remember: my editor is Helix"))
    [memory] = shop.memories()
    assert shop.search("Helix")[0].message_ids == ["a-1"]
    assert blog.search("Helix")[0].message_ids == []
    details = blog.show(memory.id)
    assert details.evidence == details.memory.quotes == ()


def test_a_repeat_ties_its_span_to_the_memory_and_makes_no_revision(shop):
    for number in range(20):
        shop.record(chat(f"s{number}", "Remember: refunds are stored in cents"))
    [memory] = shop.memories()
    assert (memory.revision, len(memory.quotes)) == (1, 20)
    shop.forget(memory.id)
    assert shop.search("refunds cents") == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use flag -v", "Use flag -V"),
        ("Read userId first", "Read userID first"),
        ("Set http_proxy", "Set HTTP_PROXY"),
        ("加上-r参数", "加上-R参数"),
        ("Edit src/App.js", "Edit src/app.js"),
    ],
)
def test_case_tells_flags_and_identifiers_apart(shop, one, other):
    saved = [shop.remember(text).id for text in (one, other)]
    assert set(texts(shop.memories())) == {one, other}
    assert shop.merge(*saved).text == f"{one}\n\n{other}"


def test_case_does_not_matter_in_prose_or_titles(shop):
    shop.remember("Use PostgreSQL for well-Known jobs -v")
    assert shop.remember("use postgresql for well-known jobs -v").duplicate
    shop.remember("One", title="API_KEY notes")
    assert not shop.remember("Two", title="api_key notes").created
