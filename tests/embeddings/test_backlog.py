"""Embedding what is stored: retries, quota, and changes of model."""

import threading

import pytest

from starkeep import Keep
from starkeep.embeddings.errors import EmbeddingError
from tests.embeddings.endpoint import toy_model
from tests.support import chat, texts

FACT = "Refunds go out in cents"
DAY_S = 86_400


def test_a_write_calls_no_model_and_is_found_by_meaning_once_embedded(keep, shop, endpoint):
    shop.remember(FACT)
    shop.record(chat("monday", "Staging port changed") + chat("friday", "Let's switch to NATS"))
    assert endpoint.requests == []
    assert keep.embeddings.status(shop).pending == 3

    assert keep.embeddings.work() == 3
    assert texts(shop.search("zorbax")) == [FACT]
    assert texts(shop.search("quillet")) == ["Staging port changed"]
    assert keep.embeddings.status(shop).state == "ready"
    assert not keep.embeddings.is_due()


def test_others_can_write_while_the_model_works(keep, shop, endpoint):
    def write(texts):
        with Keep.open(keep.home, lock_timeout_s=0) as other:
            other.workspace(shop.path).remember("Written meanwhile")
        written.append(texts)

    shop.remember(FACT)
    written, endpoint.meddle = [], write
    keep.embeddings.catch_up()
    assert not shop.search("zorbax")[0].degraded
    assert shop.session("s").call("search", {"query": "zorbax again"})["hits"][0]["text"] == FACT
    assert len(written) == len(endpoint.requests)


@pytest.mark.parametrize("is_known", [True, False], ids=["known model", "never answered"])
def test_retries_wait_a_minute_and_double_up_to_an_hour(keep, shop, endpoint, clock, is_known):
    if is_known:
        keep.embeddings.turn_on()
    shop.remember(FACT)
    endpoint.fail()
    keep.embeddings.work()
    for wait in (60, 120, 240, 480, 960, 1920, 3600, 3600):
        endpoint.requests.clear()
        clock.advance(wait - 1)
        keep.embeddings.work()
        assert endpoint.requests == []
        clock.advance(1)
        keep.embeddings.work()
        assert len(endpoint.requests) == 1
    status = keep.embeddings.status(shop)
    assert (status.state, status.pending) == ("failing", 1)
    assert status.used_chars == 9 * len(FACT) * is_known

    endpoint.recover()
    clock.advance(3600)
    assert keep.embeddings.work() == 1
    assert keep.embeddings.status(shop).state == "ready"


def test_a_text_that_is_always_refused_holds_up_no_other(keep, shop, endpoint, clock):
    shop.record(chat("monday", *(f"note {n}" for n in range(12)), "poison"))
    endpoint.meddle = lambda texts: (400, b"{}") if "poison" in texts else None
    for _ in range(8):
        keep.embeddings.work()
        keep.embeddings.work()
        clock.advance(3600)
    assert keep.embeddings.status(shop).pending <= 1


def test_a_call_holds_no_more_than_the_batch_and_the_newest_go_first(
    keep, shop, endpoint, monkeypatch
):
    monkeypatch.setenv("STARKEEP_EMBEDDING_BATCH", "10")
    shop.record(chat("monday", *(f"note {n}" for n in range(40))))
    assert keep.embeddings.catch_up() == 40
    assert max(len(request["input"]) for request in endpoint.requests) == 10
    assert endpoint.sent == [f"note {n}" for n in reversed(range(40))]


def test_the_backlog_leaves_quota_for_searches_and_goes_on_the_next_day(
    keep, shop, blog, endpoint, clock
):
    shop.settings.set_policy(embedding_daily_chars=1000)
    shop.record(chat("monday", *(f"{n} refunds ".ljust(100, "x") for n in range(10))))
    blog.remember(FACT)
    assert keep.embeddings.catch_up() == 8 + 1
    status = keep.embeddings.status(shop)
    assert (status.state, status.used_chars, status.pending) == ("quota_spent", 800, 2)
    assert not shop.search("refunds")[0].degraded

    clock.advance(DAY_S - 1)
    assert keep.embeddings.work() == 0
    clock.advance(1)
    assert keep.embeddings.work() == 2


def test_the_smallest_quota_still_pays_for_a_long_passage(keep, shop, endpoint):
    shop.settings.set_policy(embedding_daily_chars=1000)
    shop.remember("refunds " * 150)
    assert keep.embeddings.catch_up() == 1


@pytest.mark.parametrize("renamed", [True, False], ids=["renamed", "under the same name"])
def test_vectors_of_different_models_never_meet(keep, shop, endpoint, monkeypatch, clock, renamed):
    facts = [f"Fact {chr(97 + n) * 4} holds" for n in range(20)]
    for fact in facts:
        shop.remember(fact)
    prints = set()
    for turn, (dimensions, seed) in enumerate([(8, 0), (12, 0), (8, 1)]):
        endpoint.model = toy_model(dimensions, seed)
        monkeypatch.setenv("STARKEEP_EMBEDDING_MODEL", f"toy{turn * renamed}")
        clock.advance(300)
        with Keep.open(keep.home) as reopened:
            here = reopened.workspace(shop.path)
            [hit] = here.search("cccc")
            assert (hit.text, hit.degraded, hit.why.signals) == (facts[2], True, ())
            status = reopened.embeddings.status(here)
            assert (status.embedded, status.pending, status.stale) == (0, 20, 20 * turn)
            assert ("another model" in status.summary) == bool(turn)

            assert reopened.embeddings.catch_up() == 20
            status = reopened.embeddings.status(here)
            assert (status.embedded, status.dimensions) == (20, dimensions)
            assert here.search("cccc")[0].text == facts[2]
            prints.add(status.fingerprint)
    assert len(prints) == 3

    endpoint.fail()
    shop.remember(FACT)
    with pytest.raises(EmbeddingError, match="HTTP 500"):
        keep.embeddings.catch_up()
    assert texts(shop.search("cents")) == [FACT]
    assert (keep.embeddings.prune(), len(shop.memories(limit=99))) == (40, 21)
    assert keep.embeddings.status(shop).embedded == 20


def test_a_model_swapped_in_the_middle_of_the_work_starts_afresh(keep, shop, endpoint):
    shop.remember(FACT)
    keep.embeddings.catch_up()
    endpoint.model = toy_model(seed=1)
    shop.remember("Staging port changed")
    keep.embeddings.catch_up()
    assert (keep.embeddings.status().embedded, keep.embeddings.status().stale) == (2, 1)
    assert texts(shop.search("zorbax")) == [FACT]


def test_a_new_revision_ignores_the_old_vectors(keep, shop, endpoint, monkeypatch):
    shop.remember(FACT)
    keep.embeddings.catch_up()
    monkeypatch.setenv("STARKEEP_EMBEDDING_REVISION", "2")
    assert shop.search("zorbax") == []
    assert keep.embeddings.catch_up() == 1
    assert texts(shop.search("zorbax")) == [FACT]


def test_only_one_background_run_works_at_a_time(keep, shop, endpoint):
    def try_another(texts):
        with Keep.open(keep.home) as other:
            seen.append((other.embeddings.is_due(), other.embeddings.work()))

    shop.remember(FACT)
    seen, endpoint.meddle = [], try_another
    assert keep.embeddings.work() == 1
    assert set(seen) == {(False, 0)}


def test_following_embeds_what_is_written_later(keep, shop, endpoint):
    arrived = threading.Event()
    endpoint.meddle = lambda texts: arrived.set() if FACT in texts else None
    with keep.embeddings.following(every_s=0.01):
        shop.remember(FACT)
        assert arrived.wait(60)
