"""The owner's paged lists, and changes to many memories at once."""

import random
from datetime import timedelta
from pathlib import Path

import pytest

from starkeep import Message
from starkeep.store import listing
from tests.dashboard import stores
from tests.support import NOW


def every_page(post, **wanted):
    first = post("admin/memories/page", **wanted)
    later = [post("admin/memories/page", **wanted, page=n) for n in range(2, first["pages"] + 1)]
    found = [listed for page in (first, *later) for listed in page["memories"]]
    assert len(found) == first["total"]
    return found


def ids(listed):
    return [each["memory"]["id"] for each in listed]


def refusal(client, workspace, route, **body):
    return client.outcome("POST", f"/v1/admin/{route}", {"workspace": workspace.path, **body})[1]


def taking_back(changed):
    return [
        {"id": one["id"], "revision": one["earlier_revision"], "expected_revision": one["revision"]}
        for one in changed
    ]


@pytest.mark.parametrize("sealed", [False, True])
def test_the_pages_hold_exactly_what_the_owner_may_manage(post, keep, shop, blog, sealed):
    dice, homes = random.Random(6), [shop.create(), blog.create()]
    for number in range(45):
        scope = dice.choice(["workspace", "global", "selected", "session"])
        targets = {"selected": dice.sample(homes, dice.randint(1, 2)), "session": ["monday"]}
        home = dice.choice([shop, blog])
        saved = home.remember(
            f"note{number}",
            scope=scope,
            targets=targets.get(scope),
            kind=dice.choice(["fact", "event"]),
            weight=dice.choice([0.2, 0.8]),
            now=NOW + timedelta(days=dice.randint(0, 2)),
        )
        if scope != "selected" and dice.random() < 0.2:
            home.archive(saved.id)
    shop.seal(sealed)

    for wanted in ({}, {"kind": "fact"}, {"status": "archived"}, {"scope": "selected"}):
        managed = shop.memories(**wanted)
        assert managed or (sealed and "scope" in wanted)
        for order, field in (("updated", "updated_at"), ("weight", "weight")):
            managed.sort(key=lambda m, field=field: (getattr(m, field), m.updated_at, m.id))
            listed = every_page(post, **wanted, order=order, size=7)
            assert ids(listed) == [memory.id for memory in reversed(managed)]
    everywhere = {memory.id for each in keep.workspaces() for memory in each.memories()}
    assert set(ids(every_page(post, workspace=None))) == everywhere


def test_a_search_gives_the_rankers_best_and_then_all_that_hold_the_words(post, shop):
    stemmed = shop.remember("Refunding a parcel takes a day", title="Refunding")
    narrow = shop.remember("Two refunds are open", scope="session", targets=["monday"])
    expired = shop.remember("Double refunds in May", valid_to="2020-01-01")
    many = [shop.remember(f"Ledger {n * 37} lists refunds of region{n}") for n in range(30)]
    shop.remember("Coupons never stack")

    found = every_page(post, query="refunds")
    assert sorted(ids(found)) == sorted(m.id for m in (stemmed, narrow, expired, *many))
    assert (ids(found)[0], found[0]["marked"]) == (stemmed.id, ["refunds", "Refunding"])
    assert [bool(each["why"]) for each in found] == [True] * 24 + [False] * 9
    assert ids(every_page(post, query="refunds", scope="session")) == [narrow.id]


def test_words_and_tags_are_matched_as_they_stand(post, shop):
    texts = ["Save 50% on TEA", "Save 500 on cups", "a_b is set", "axb is set", "退款按分存储!"]
    saved = [shop.remember(text, tags=[text.split()[0], 'q"']) for text in texts]
    shop.archive(*(memory.id for memory in saved))
    for query, index in (("50% tea", 0), ("a_b", 2), ("按分", 4), ("!", 4)):
        assert ids(every_page(post, query=query, status="archived")) == [saved[index].id]
    assert ids(every_page(post, tag="a_b", status="")) == [saved[2].id]
    assert len(every_page(post, tag='q"', status="")) == len(texts)
    assert every_page(post, tag="Sav", status="") == []


def test_a_long_text_is_listed_by_the_part_that_matches(post, shop):
    shop.remember("filler words " * 500 + "the needle is here " + "more words " * 500)
    [listed] = every_page(post, query="needle")
    assert "needle" in listed["memory"]["text"]
    assert len(listed["memory"]["text"]) < 500


def test_a_page_past_the_end_is_the_last_and_bad_input_is_refused(client, post, shop):
    assert post("admin/memories/page") == {"total": 0, "page": 1, "pages": 1, "memories": []}
    shop.remember("One"), shop.remember("Two")
    assert post("admin/memories/page", page=9, size=1)["page"] == 2
    for bad in ({"page": 0}, {"size": 0}, {"order": "id; --"}, {"kind": "x"}, {"query": "q" * 201}):
        assert refusal(client, shop, "memories/page", **bad) == "invalid"


def test_a_change_to_many_is_all_or_nothing_and_can_be_taken_back(client, post, shop):
    one, other = shop.remember("Tea", tags=["Old", "kept"]), shop.remember("Cups", weight=0.9)
    gone = shop.remember("Pots")
    shop.forget(gone.id)
    change = {"pin": True, "weight": 0.1, "add_tags": ["new, 新"], "remove_tags": ["old"]}

    def state():
        return {m.id: (m.pinned, m.weight, m.tags) for m in shop.memories()}

    before = state()
    assert refusal(client, shop, "memories/edit-many", ids=[one.id, gone.id], **change) == "invalid"
    assert state() == before
    changed = post("admin/memories/edit-many", ids=[one.id, other.id], **change)
    assert state() == {
        one.id: (True, 0.1, ("kept", "new", "新")),
        other.id: (True, 0.1, ("new", "新")),
    }
    again = post("admin/memories/revert", memories=taking_back(changed))
    assert state() == before

    shop.edit(other.id, text="Mugs")
    stale = taking_back(again)
    assert refusal(client, shop, "memories/revert", memories=stale) == "revision_conflict"
    assert state() == before


def test_going_back_to_a_models_words_leaves_them_unverified(post, shop):
    shop.record([Message("1", "monday", "assistant", "The port is 5433", NOW)])
    memory = shop.promote(shop.search("port")[0].id)
    assert not shop.edit(memory.id, text="The port is 6432").unverified
    post(
        "admin/memories/revert", memories=[{"id": memory.id, "revision": 1, "expected_revision": 2}]
    )
    assert [(m.text, m.unverified) for m in shop.memories()] == [("The port is 5433", True)]


def test_a_memory_that_was_given_away_goes_back_home_unless_sealed_in(client, post, shop, blog):
    memory = shop.remember("Refunds are in cents")
    given = post(
        "admin/memories/edit-many", ids=[memory.id], scope="selected", targets=[blog.create()]
    )
    assert shop.memories() == []
    post("admin/memories/revert", workspace=blog.path, memories=taking_back(given))
    assert ([m.id for m in shop.memories()], blog.memories()) == ([memory.id], [])

    shop.edit(memory.id, scope="global")
    kept = blog.edit(memory.id, scope="session", targets=["monday"])
    blog.seal()
    back = [{"id": memory.id, "revision": 1, "expected_revision": kept.revision}]
    assert refusal(client, blog, "memories/revert", memories=back) == "invalid"


def test_an_audience_follows_scope_seals_fences_and_subscriptions(post, shop, blog):
    task = shop.tasks.new("Refunds")
    shop.tasks.bind(task.id, "monday")
    shop.session("tuesday").configure(subscribed=False)
    shop.session("fenced").holds(["unknown"])
    blog.session("elsewhere").configure(window_tokens=1000)
    wanted = [
        shop.remember("For the task", scope="task", targets=[task.id]).id,
        shop.remember("For the shop").id,
        shop.remember("For all", scope="global").id,
        blog.remember("For the blog").id,
    ]

    def reach():
        found = {each.pop("id"): each for each in post("admin/memories/audience", ids=wanted)}
        return [tuple(found[i].values()) for i in wanted if i in found]

    both = ["tuesday", "monday"]
    assert reach() == [(1, 1, ["monday"]), (2, 1, both), (3, 2, both)]
    blog.seal()
    assert reach()[2] == (2, 1, both)


def test_sessions_and_changes_come_in_pages_and_stay_in_their_workspace(post, shop, blog):
    for number in range(13):
        shop.session(f"s{number}").turn("1", "hello", NOW + timedelta(minutes=number))
    blog.session("elsewhere").hold("1", "Not the shop's")
    shop.session("s3").holds(["unknown"])
    shop.session("s3").hold("2", "And the refunds?")
    task = shop.tasks.new("Refunds")
    shop.tasks.bind(task.id, "s5")

    def names(**wanted):
        return [each["name"] for each in post("admin/activity/sessions", **wanted)["sessions"]]

    assert names() + names(page=2) == [f"s{number}" for number in reversed(range(13))]
    assert (names(fenced=True), names(task=task.id)) == (["s3"], ["s5"])
    assert [held["text"] for held in post("admin/activity/held")] == ["And the refunds?"]

    def headings():
        return [c["heading"] for c in post("admin/activity/changes")["changes"] if c["heading"]]

    assert headings() == ["Refunds"]
    shop.tasks.move(task.id, blog)
    assert headings() == []


@pytest.mark.parametrize("margin", [0, 3])
def test_a_sampled_list_has_the_same_pages_however_unlucky_the_sample(
    post, keep, shop, monkeypatch, margin
):
    stores.fill(keep, Path(shop.path), 100)
    wishes = [{"order": order, "size": 9} for order in listing.ORDERS] + [{"kind": "fact"}]
    sorted_whole = [ids(every_page(post, **wanted)) for wanted in wishes]
    monkeypatch.setattr(listing, "_LONGEST_SORTED_WHOLE", 0)
    monkeypatch.setattr(listing, "_SAMPLE", 20)
    monkeypatch.setattr(listing, "_SAMPLE_MARGIN", margin)
    assert [ids(every_page(post, **wanted)) for wanted in wishes] == sorted_whole
