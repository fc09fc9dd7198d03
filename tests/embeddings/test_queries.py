"""Embedding a query through an endpoint, and going on without it."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from starkeep import Keep
from starkeep.embeddings.embedder import REMEMBERED_QUERIES
from tests.support import texts

FACT = "Refunds go out in cents"
KEY = "sk-test-4f9a1c7e5b"


@pytest.fixture(autouse=True)
def embedded(keep, shop, endpoint, clock):
    shop.remember(FACT)
    keep.embeddings.catch_up()
    endpoint.requests.clear()


def answer(*vectors):
    return json.dumps({"data": [{"embedding": vector} for vector in vectors]}).encode()


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (500, b"{}"),
        (429, b""),
        (307, b""),
        (200, b"<html>"),
        (200, b'{"data": 3}'),
        (200, b'{"data": [1, 2]}'),
        (200, answer([1.0])),
        (200, answer([1.0], [1.0, 2.0])),
        (200, answer([], [])),
        (200, answer([0, 0], [0, 0])),
        (200, answer([1, float("nan")], [1, 2])),
        (200, answer([10**400], [1])),
        (200, answer("AAAA", "AAAA")),
        (200, answer([[1]], [[1]])),
    ],
    ids=range(14),
)
def test_a_failure_gives_the_hits_by_words_marked_and_is_charged(
    keep, shop, endpoint, status, body
):
    endpoint.fail(status, body)
    [hit] = shop.search("cents")
    assert (hit.text, hit.degraded) == (FACT, True)
    assert keep.embeddings.status(shop).used_chars == len(FACT + "cents")

    endpoint.recover()
    assert not shop.search("cents")[0].degraded


def test_an_endpoint_that_hangs_is_given_up_on(shop, endpoint, monkeypatch):
    monkeypatch.setattr("starkeep.embeddings.embedder.QUERY_TIMEOUT_S", 0.05)
    endpoint.hang()
    assert [hit.degraded for hit in shop.preview("refunds in cents").hits] == [True]


def test_a_query_is_embedded_once_in_five_minutes_by_all_processes(keep, shop, endpoint, clock):
    shop.search("zorbax")
    clock.advance(299)
    with Keep.open(keep.home) as other:
        there = other.workspace(shop.path)
        assert texts(shop.search("zorbax")) == texts(there.search("zorbax")) == [FACT]
        assert endpoint.sent == ["zorbax"]
        clock.advance(1)
        there.search("zorbax")
        shop.search("zorbax")
    assert endpoint.sent == ["zorbax"] * 2


def test_only_so_many_queries_are_remembered(keep, shop, endpoint, clock, monkeypatch):
    assert REMEMBERED_QUERIES == 128
    monkeypatch.setattr("starkeep.embeddings.embedder.REMEMBERED_QUERIES", 3)
    for query in ("one", "two", "three", "four", "four", "two", "one"):
        clock.advance(1)
        shop.search(query)
    assert endpoint.sent == ["one", "two", "three", "four", "one"]


def test_equal_queries_at_once_share_a_call(shop, endpoint):
    endpoint.meddle = lambda texts: time.sleep(0.2)
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda _: texts(shop.search("zorbax")), range(6)))
    assert (found, endpoint.sent) == ([[FACT]] * 6, ["zorbax"])


def test_a_spent_quota_stops_calls_until_the_next_utc_day(keep, shop, endpoint, clock):
    shop.settings.set_policy(embedding_daily_chars=1000)
    shop.search("x" * (1000 - len(FACT)))
    endpoint.requests.clear()
    clock.advance(86_399)
    with Keep.open(keep.home) as other:
        assert other.workspace(shop.path).search("cents")[0].degraded
    assert (endpoint.requests, keep.embeddings.status(shop).state) == ([], "quota_spent")
    clock.advance(1)
    assert not shop.search("cents")[0].degraded


def test_a_long_prompt_is_sent_by_its_ends(shop, endpoint):
    pasted = "".join(f"line {n} of a log\n" for n in range(5000))
    assert texts(shop.search(f"{pasted}\n\n{'zorbax ' * 130}")) == [FACT]
    assert sum(map(len, endpoint.sent)) < 5000


def test_a_search_inside_an_event_loop_works(shop):
    async def search():
        return shop.search("zorbax")

    assert texts(asyncio.run(search())) == [FACT]


def test_a_retried_turn_is_not_degraded(keep, shop):
    shop.session("s").context("refunds in cents", turn="t1")
    shop.edit(shop.memories()[0].id, text="Refunds go out in whole cents")
    with Keep.open(keep.home) as other:
        context = other.workspace(shop.path).session("s").context("refunds in cents", turn="t1")
        assert other.library.embeddings.problem == ""
    assert "whole cents" in context.text


def test_a_prompts_secrets_stay_here(shop, endpoint):
    shop.search("use password=hunter2hunter2 <private>my diagnosis</private> for refunds \ud800")
    [sent] = endpoint.sent
    assert "refunds" in sent
    assert "hunter2" not in sent
    assert "diagnosis" not in sent


def test_the_key_goes_to_the_endpoint_and_nowhere_else(keep, shop, endpoint, monkeypatch):
    monkeypatch.setenv("STARKEEP_EMBEDDING_KEY", KEY)
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    keep.embeddings.turn_on("other", url=endpoint.url)
    endpoint.fail(401, f"Incorrect key {KEY}".encode())
    keep.embeddings.work()
    shop.search("cents")

    assert f"Bearer {KEY}" in endpoint.keys
    told = repr([keep.embeddings.status(shop), keep.library.embeddings.problem, *keep.export()])
    assert "HTTP 401" in told
    assert KEY not in told
    assert not any(KEY.encode() in f.read_bytes() for f in keep.home.rglob("*") if f.is_file())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "ftp://x"),
        ("MODEL", ""),
        ("DIMENSIONS", "many"),
        ("DIMENSIONS", "7"),
        ("BATCH", "1"),
    ],
)
def test_a_wrong_setting_is_explained_and_stops_no_search(keep, shop, monkeypatch, name, value):
    monkeypatch.setenv(f"STARKEEP_EMBEDDING_{name}", value)
    assert shop.search("cents")[0].degraded
    keep.embeddings.work()
    status = keep.embeddings.status(shop)
    assert status.state == "failing"
    assert f"STARKEEP_EMBEDDING_{name}" in status.summary
