"""Meaning is a new road in and out, and every rule holds on it."""

import pytest

from starkeep import Keep
from starkeep.embeddings.vectors import to_bytes
from tests.support import NOW, chat, texts

FACT = "Refunds go out in cents"
SECRET = "The hideout is walrus bay"

pytestmark = pytest.mark.usefixtures("endpoint")


def test_scope_holds_and_the_unreadable_crowd_nothing_out(keep, shop, blog):
    for n in range(120):
        shop.remember(f"refunds refunds {n}", scope="session", targets=["private"])
    shop.remember(FACT)
    blog.remember("Refunds elsewhere")
    blog.record(chat("other", "refunds"))
    keep.embeddings.catch_up()
    assert texts(shop.search("zorbax")) == [FACT]
    assert len(shop.search("zorbax", session="private")) == 10


def test_filters_hold(keep, shop):
    shop.remember(FACT, kind="rule", now=NOW)
    shop.remember("Refunds were late", kind="event", now=NOW)
    shop.remember("Refunds paused", valid_to="2020-01-01", now=NOW)
    shop.record(chat("old", "Refunds began", start=NOW.replace(year=2025)))
    keep.embeddings.catch_up()
    assert len(shop.search("zorbax")) == 3
    assert texts(shop.search("zorbax", kind="rule")) == [FACT]
    assert texts(shop.search("zorbax", before="2026-01-01")) == ["Refunds began"]
    assert shop.search("zorbax", file="billing.py") == []


def test_a_sealed_workspace_sends_nothing(keep, shop, blog, endpoint):
    shop.remember(SECRET, scope="global")
    shop.remember("Walrus for the blog", scope="selected", targets=[blog.create()])
    shop.record(chat("monday", "walrus talk"))
    shop.seal()
    blog.remember(FACT, scope="global")
    keep.embeddings.catch_up()
    assert [hit.degraded for hit in shop.search("walrus talk")][:1] == [False]
    shop.search("walrus everywhere", everywhere=True)
    shop.session("s").context("walrus prompt")
    shop.session("s").call("search", {"query": "walrus"})
    assert endpoint.sent == [FACT]
    assert keep.embeddings.status(shop).state == "sealed"

    shop.seal(False)
    keep.embeddings.catch_up()
    assert "walrus talk" in endpoint.sent


def test_sealing_stops_work_that_is_under_way(keep, shop, endpoint):
    shop.record(chat("monday", *(f"note {n}" for n in range(80))))
    endpoint.meddle = lambda texts: shop.seal() if "note 79" in texts else None
    assert keep.embeddings.catch_up() == len(endpoint.sent) < 40


def test_a_session_that_is_off_sends_nothing(keep, shop, endpoint):
    shop.remember(FACT)
    shop.switch(on=False)
    shop.session("s").context("a private prompt")
    shop.session("s").call("search", {"query": "a private query"})
    assert endpoint.requests == []


def test_policy_pauses_or_disables(keep, shop, endpoint):
    shop.remember(FACT)
    keep.embeddings.catch_up()
    shop.settings.set_policy(indexing_paused=True)
    shop.remember("Staging port changed", scope="global")
    assert keep.embeddings.catch_up() == 0
    assert texts(shop.search("zorbax")) == [FACT]
    assert keep.embeddings.status(shop).state == "paused"

    shop.settings.set_policy(indexing_paused=False, embedding_enabled=False)
    endpoint.requests.clear()
    assert (keep.embeddings.catch_up(), shop.search("zorbax zorbax")) == (0, [])
    assert not shop.search("cents")[0].degraded
    assert endpoint.requests == []


def test_a_memory_can_opt_out_with_the_words_that_it_quotes(keep, shop, endpoint):
    shop.record(chat("monday", f"Remember: {SECRET}", ("assistant", f"Noted. {SECRET}.")))
    [memory] = shop.memories()
    shop.edit(memory.id, embed=False)
    shop.remember("Walrus avatars", embed=False)
    keep.embeddings.catch_up()
    assert "walrus" not in " ".join(endpoint.sent).lower()
    assert shop.search("wuzzle") == []
    assert shop.search("hideout")[0].id == memory.id

    shop.edit(memory.id, embed=True)
    keep.embeddings.catch_up()
    assert shop.search("wuzzle")[0].id == memory.id


def test_telling_where_we_left_off_sends_none_of_it(shop, endpoint):
    shop.record(chat("monday", f"Remember: {SECRET}", ("assistant", "Refunds are next.")))
    [memory] = shop.memories()
    shop.edit(memory.id, embed=False)
    assert "walrus" in shop.session("tuesday").context("how do refunds go out?", now=NOW).text
    assert endpoint.sent == ["how do refunds go out?"]


@pytest.mark.parametrize("kept_back", ["", "forgotten", "opted out"])
def test_a_terse_prompt_sends_the_last_turn_only_if_none_of_it_is_kept_back(
    shop, endpoint, kept_back
):
    said = f"Refunds are late. Remember: {SECRET}"
    shop.record(chat("monday", said))
    [memory] = shop.memories()
    if kept_back == "forgotten":
        shop.forget(memory.id)
    elif kept_back:
        shop.edit(memory.id, embed=False)
    shop.session("tuesday").context("fix it", now=NOW)
    assert endpoint.sent == ([] if kept_back else [said])


def test_opting_out_later_holds_at_once_and_then_deletes_the_vector(keep, shop):
    shop.record(chat("monday", f"Remember: {SECRET}"))
    keep.embeddings.catch_up()
    [hit] = shop.search("wuzzle")
    shop.edit(hit.id, embed=False)
    assert shop.search("wuzzle") == []
    assert keep.embeddings.is_due()
    keep.embeddings.work()
    assert keep.embeddings.status().embedded == 1


def test_tool_output_promoted_by_hand_is_not_embedded(keep, shop, endpoint):
    shop.record(chat("monday", ("tool", SECRET)))
    shop.promote(shop.tool_outputs()[0].id)
    keep.embeddings.catch_up()
    assert endpoint.sent == []


@pytest.mark.parametrize("embedded_first", [True, False])
def test_a_forgotten_fact_returns_by_no_road(keep, shop, endpoint, embedded_first):
    shop.record(
        chat("monday", f"Lovely day. Remember: {SECRET}", ("assistant", f"Sure, yes. {SECRET}."))
    )
    [memory] = shop.memories()
    shop.session("tuesday").context("what is the walrus hideout?")
    shop.record(chat("tuesday", "go on", ("assistant", f"Right then. {SECRET}.")))
    endpoint.requests.clear()
    if embedded_first:
        keep.embeddings.catch_up()
        assert shop.search("wuzzle")
    shop.forget(memory.id)
    keep.embeddings.catch_up()
    assert shop.search("wuzzle") == []
    assert embedded_first or "walrus" not in " ".join(endpoint.sent)

    shop.unforget(memory.id)
    keep.embeddings.catch_up()
    assert memory.id in [hit.id for hit in shop.search("wuzzle")]


def test_a_forgotten_message_is_sent_only_once_it_is_restored(keep, shop, endpoint):
    shop.record(chat("monday", SECRET))
    said = shop.search("walrus")[0].id
    shop.forget(said)
    keep.embeddings.catch_up()
    assert SECRET not in endpoint.sent
    shop.unforget(said)
    keep.embeddings.catch_up()
    assert texts(shop.search("wuzzle")) == [SECRET]


def test_an_edited_memory_is_not_found_by_its_old_meaning(keep, shop):
    memory = shop.remember(FACT)
    keep.embeddings.catch_up()
    shop.edit(memory.id, text="Avatars live in buckets")
    assert shop.search("zorbax") == []
    keep.embeddings.catch_up()
    assert [hit.id for hit in shop.search("frindle")] == [memory.id]


def holds_vector(keep, endpoint, text):
    made = keep.library.embeddings.embedder().embed([text]).vectors[0]
    files = [file.read_bytes() for file in keep.home.rglob("*") if file.is_file()]
    return any(form.tobytes() in file for form in (made, to_bytes(made)) for file in files)


@pytest.mark.sqlite
@pytest.mark.parametrize("how", ["text", "records", "workspace"])
def test_erasing_leaves_no_vector_in_any_file(keep, shop, endpoint, monkeypatch, how):
    monkeypatch.setattr("starkeep.embeddings.index.LONG_TAIL", 1)
    said, noted, asked = f"Refunds aside. {SECRET}", f"Mind: {SECRET}", f"{SECRET}?"
    shop.record(chat("monday", said, "Staging port changed"))
    shop.remember(noted)
    keep.embeddings.catch_up()
    found = shop.search(asked, limit=2)
    assert list(keep.home.rglob("*.index"))
    assert all(holds_vector(keep, endpoint, text) for text in (said, noted, asked))

    erased = {
        "text": lambda: keep.erase_text(SECRET),
        "records": lambda: shop.erase(*(hit.id for hit in found)),
        "workspace": shop.erase_workspace,
    }[how]()
    assert not erased.pending
    assert not any(holds_vector(keep, endpoint, text) for text in (said, noted, asked))
    keep.embeddings.catch_up()
    assert shop.search("wuzzle") == []
    assert len(shop.search("zorbax")) == (how == "text")
    assert keep.problems() == []


@pytest.mark.sqlite
def test_text_erased_while_it_is_being_embedded_gets_no_vector(keep, shop, endpoint):
    def erase(texts):
        if said in texts:
            with Keep.open(keep.home) as other:
                other.erase_text(SECRET)

    said = f"Refunds aside. {SECRET}"
    shop.record(chat("monday", said))
    endpoint.meddle = erase
    keep.embeddings.catch_up()
    endpoint.recover()
    assert not holds_vector(keep, endpoint, said)
    assert len(shop.search("zorbax")) == 1


def test_merged_workspaces_are_embedded_again(keep, shop, blog):
    shop.record(chat("monday", "Staging port changed"))
    blog.record(chat("friday", FACT))
    keep.embeddings.catch_up()
    shop.absorb(blog)
    keep.embeddings.catch_up()
    assert texts(shop.search("zorbax")) == [FACT]
    assert keep.embeddings.status().embedded == 2
