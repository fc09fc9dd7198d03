"""What the nebula is told: all of it at first, and then what changes."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from starkeep import Message

NOW = datetime.now(UTC)


def pairs(graph):
    ends = [graph["memories"]["ids"][at] for at in graph["links"]]
    return {frozenset(pair) for pair in zip(ends[::2], ends[1::2], strict=True)}


def headings(graph):
    return dict(zip(graph["memories"]["ids"], graph["memories"]["headings"], strict=True))


def test_a_star_shows_what_its_memory_shows(post, shop):
    old = NOW - timedelta(days=90)
    memory = shop.remember("Refunds " * 20, kind="rule", tags=["billing"], weight=0.8, now=old)
    shop.search("refunds", now=NOW - timedelta(hours=12), reinforce=True)
    idle = shop.remember("Labels are printed at noon", now=old)
    columns = post("admin/graph")["memories"]
    for saved in (memory, idle):
        star = {name: values[columns["ids"].index(saved.id)] for name, values in columns.items()}
        details = shop.show(saved.id)
        assert (star["headings"], star["tags"]) == (saved.heading, list(saved.tags))
        assert star["effective_weights"] == pytest.approx(details.effective_weight, abs=0.006)
        assert star["activations"] == pytest.approx(details.activation, abs=0.006)
        assert star["created"] == int(old.timestamp())


def test_scope_and_sealing_decide_what_is_drawn(client, post, shop, blog):
    own = shop.remember("Refunds are in cents")
    shared = blog.remember("Answer in Chinese", scope="global")
    private = blog.remember("Posts are in Markdown")
    blog.link(shared.id, private.id)
    graph = post("admin/graph")
    assert (set(headings(graph)), graph["links"]) == ({own.id, shared.id}, [])

    shop.seal()
    assert set(headings(post("admin/graph", since=graph["sequence"]))) == {own.id}
    everything = client.post("admin/graph")
    columns = everything["memories"]
    homes = [everything["workspaces"][at] for at in columns["homes"]]
    assert dict(zip(columns["ids"], homes, strict=True)) == {
        own.id: shop.id,
        shared.id: blog.id,
        private.id: blog.id,
    }


def test_a_forgotten_memory_no_longer_heads_its_conversation(post, shop):
    shop.record([Message("1", "monday", "user", "Remember that the staging port is 5433.", NOW)])
    before = post("admin/graph")
    assert "5433" in before["sessions"][0]["heading"]
    shop.forget(*before["memories"]["ids"])
    [session] = post("admin/graph", since=before["sequence"])["sessions"]
    assert (session["name"], session["messages"]) == ("monday", 1)
    assert "5433" not in session["heading"]


def test_following_the_changes_ends_where_reading_everything_does(post, shop):
    rng = random.Random(6)
    shop.create()
    first = post("admin/graph")
    stars, links, sequence, followed = {}, set(), first["sequence"], 0
    for step in range(70):
        ids = [memory.id for memory in shop.memories()]
        gone = [memory.id for memory in shop.memories(status="forgotten")]
        one, other = rng.sample(ids, 2) if len(ids) > 3 else (None, None)
        match rng.randrange(9) if one else 0:
            case 1 | 2:
                shop.link(one, other)
            case 3 if links:
                shop.unlink(*sorted(rng.choice(sorted(links, key=sorted))))
            case 4:
                shop.edit(one, title=f"Edited at step {step}")
            case 5:
                shop.forget(one)
            case 6 if gone:
                shop.unforget(gone[0])
            case 7:
                shop.merge(one, other)
            case _:
                shop.remember(f"Parcel {step} weighs {step} kg", title=f"Parcel {step}")
        graph = post("admin/graph", since=sequence)
        changed = set(stars if graph["changed"] is None else graph["changed"])
        stars = {key: value for key, value in stars.items() if key not in changed} | headings(graph)
        links = {link for link in links if not link & changed} | pairs(graph)
        sequence, followed = graph["sequence"], followed + (graph["changed"] is not None)
        whole = post("admin/graph")
        assert (stars, links) == (headings(whole), pairs(whole)), step
    assert followed == 70


def test_everything_is_sent_again_after_an_erasure_or_from_an_unknown_place(post, shop):
    kept, erased = (shop.remember(text) for text in ("Refunds are in cents", "The door code"))
    sequence = post("admin/graph")["sequence"]
    shop.erase(erased.id)
    for since in (sequence, sequence + 10**6):
        graph = post("admin/graph", since=since)
        assert (graph["changed"], list(headings(graph))) == (None, [kept.id])
