"""How meaning orders hits, and how its index follows the store."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from starkeep import Keep
from starkeep.embeddings import vectors
from tests.support import NOW, chat, texts

WORDS = "amber birch cedar dune ember fjord grove heath inlet juniper refunds port avatars".split()
QUERIES = ("zorbax", "quillet amber", "frindle dune grove", "cedar")


@pytest.fixture
def filled(keep, shop, endpoint):
    rng = random.Random(0)
    for session in range(4):
        shop.record(chat(f"s{session}", *(" ".join(rng.sample(WORDS, 4)) for _ in range(30))))
    keep.embeddings.catch_up()
    return shop


def answers(keep, workspace):
    with Keep.open(keep.home) as fresh:
        here = fresh.workspace(workspace.path)
        return [[(h.id, h.score) for h in here.search(query, now=NOW)] for query in QUERIES]


def test_a_hit_says_that_it_matched_by_meaning(keep, shop, endpoint):
    shop.remember("Refunds go out")
    shop.remember("Avatars live in buckets")
    keep.embeddings.catch_up()
    [hit] = shop.search("zorbax")
    assert (hit.why.summary, hit.why.matched) == ("close in meaning", ())
    assert hit.why.shares["meaning"] > 0 == hit.why.shares.get("words", 0)
    assert sum(hit.why.shares.values()) == pytest.approx(hit.score, abs=1e-5)
    assert shop.search("unheard nonsense") == []


@pytest.mark.parametrize("kind", ["memory", "message"])
def test_the_slider_moves_the_lead_between_words_and_meaning(keep, shop, endpoint, kind):
    by_words = "Zorbax was one name among a long list of others that we tried for the product"
    for number, text in enumerate([by_words, "Refunds"]):
        shop.remember(text) if kind == "memory" else shop.record(chat(f"s{number}", text))
    keep.embeddings.catch_up()

    def first(meaning):
        return texts(shop.settings.try_weights("zorbax", meaning=meaning).draft)[0]

    assert (first(2), first(90)) == (by_words, "Refunds")
    shop.settings.set_weights(meaning=0)
    endpoint.requests.clear()
    assert texts(shop.search("zorbax name")) == [by_words]
    assert endpoint.requests == []


def test_a_long_text_is_shown_by_its_nearest_passage(keep, shop, endpoint):
    long = "Amber birch cedar. " * 150 + "\n\n" + "Refunds. " * 90
    shop.record(chat("monday", long))
    shop.remember("Note. " + long)
    keep.embeddings.catch_up()
    hits = shop.search("zorbax")
    assert hits
    assert all("Refunds. Refunds." in hit.text for hit in hits)


def test_what_has_no_vector_yet_is_not_outranked_for_it(keep, filled):
    filled.record(chat("new", "kestrel amber birch cedar"))
    assert texts(filled.search("kestrel amber birch cedar"))[0] == "kestrel amber birch cedar"
    assert "kestrel" in filled.preview("kestrel amber birch cedar").text


def test_hits_are_the_same_before_indexing_after_it_and_after_damage(keep, filled, monkeypatch):
    before = answers(keep, filled)
    assert all(before)
    monkeypatch.setattr("starkeep.embeddings.index.LONG_TAIL", 50)
    assert keep.embeddings.is_due()
    keep.embeddings.work()
    [file] = keep.home.rglob("*.index")
    # With no tail to be read, the index alone finds them.
    with monkeypatch.context() as patch:
        patch.setattr("starkeep.embeddings.index.LONGEST_TAIL", 0)
        assert answers(keep, filled) == before

    file.write_bytes(file.read_bytes()[:999] + bytes(5000))
    assert answers(keep, filled) == before
    keep.embeddings.work()
    keep.reindex()
    keep.embeddings.work()
    assert len(list(keep.home.rglob("*.index"))) == 1
    assert answers(keep, filled) == before


def test_an_index_grows_and_an_open_store_follows_it(keep, filled, monkeypatch):
    monkeypatch.setattr("starkeep.embeddings.index.LONG_TAIL", 2)
    with Keep.open(keep.home) as other:
        for count in (1, 2, 3, 4):
            filled.record(chat(f"new{count}", f"hideout {count}"))
            other.embeddings.work()
            assert sum("hideout" in text for text in texts(filled.search("wuzzle"))) == count
    assert len(list(keep.home.rglob("*.index"))) == 1


@given(st.integers(0, 2**32), st.integers(2, 1536), st.integers(-300, 300))
def test_a_stored_vector_keeps_its_direction_at_any_scale(seed, dimensions, exponent):
    given = np.random.default_rng(seed).normal(size=(1, dimensions))
    made = vectors.checked(given * 10.0**exponent)
    [back] = vectors.from_bytes([vectors.to_bytes(made).tobytes()], dimensions)
    assert back @ vectors.unit(given)[0] == pytest.approx(1, abs=1e-3)
