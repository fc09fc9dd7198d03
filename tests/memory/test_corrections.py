from datetime import timedelta

import pytest

from starkeep.domain.errors import NotFoundError
from tests.samples.nebula import ids, with_graph
from tests.support import NOW, chat, texts

LATER = NOW + timedelta(days=1)
OLD, NEW = "消息队列用的是 RabbitMQ", "消息队列改用 NATS"
WAYS = {
    "by id": lambda shop, old: shop.remember(NEW, replaces=old.id, now=LATER),
    "by its cue": lambda shop, old: shop.remember(NEW, now=LATER),
    "by editing": lambda shop, old: shop.edit(old.id, text=NEW, now=LATER),
    "in chat": lambda shop, old: shop.record(chat("a", NEW, start=LATER)),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_correction_is_current_and_the_old_fact_is_history(shop, way):
    WAYS[way](shop, shop.remember(OLD, now=NOW))
    [hit] = shop.search("RabbitMQ 消息队列")
    assert hit.text == NEW
    assert texts(shop.preview("RabbitMQ 消息队列").hits) == [NEW]
    history = shop.show(hit.id).history
    assert (history[0].memory.text, history[-1].memory.text) == (OLD, NEW)
    assert history[-1].time >= LATER


def test_correcting_an_unknown_id_changes_nothing(shop):
    old = shop.remember(OLD)
    with pytest.raises(NotFoundError):
        shop.remember(NEW, replaces="m_nope")
    assert ids(shop.memories()) == [old.id]


def test_a_spoken_correction_overrules_an_imported_memory(keep, shop):
    with_graph(keep, shop).record(chat("a", "Remember, the staging database port is now 6432"))
    first, *rest = shop.search("staging database port", now=LATER)
    assert "6432" in first.text
    assert all(hit.earlier for hit in rest if hit.id == "m_fact01")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The staging port is 5433", "The staging port is now 6432"),
        ("We use npm", "We switched from npm to pnpm"),
        ("Standup is at 9:30", "Standup moved to 10:00"),
        ("The on-call lead is Priya", "The on-call lead is now Tomas"),
        ("Worker A listens on 7101", "Worker A now listens on 7201"),
        ("My editor is Vim", "My editor is now Helix"),
        ("缓存过期时间是十分钟", "缓存过期时间改成十五分钟"),
        ("缓存用 Redis", "缓存这块改用 Memcached 吧"),
        ("The staging port is 5433", "can you please change the staging port to 6432?"),
        ("周会在周一", "周会改到周三"),
        ("Use Flagomat for feature flags", "Use Togglr instead of Flagomat"),
        ("We use Postgres as our main database", "Switch the database to MySQL"),
    ],
)
def test_a_change_cue_with_one_match_supersedes_it(shop, old, new):
    first = shop.remember(old, now=NOW)
    assert shop.remember(new, now=LATER).replaced == (first.id,)


def test_a_change_that_matches_two_replaces_neither(shop):
    both = {shop.remember(f"The {x} port is 543{len(x)}", now=NOW).id for x in ("staging", "admin")}
    saved = shop.remember("The port is now 6432", now=LATER)
    assert (saved.replaced, set(saved.conflicts)) == ((), both)


@pytest.mark.parametrize(
    "old",
    [
        "The staging port is 5433. The admin is Priya.",
        "The staging port is 5433 and the admin is Priya",
        "The staging port is 5433, backups run at 3am",
    ],
)
def test_a_memory_that_holds_other_facts_is_not_replaced_unasked(shop, old):
    shop.remember(old, now=NOW)
    shop.remember("The staging port is now 6432", now=LATER)
    assert old in texts(shop.memories())
    assert "6432" in shop.search("staging port", now=LATER)[0].text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Postgres backups run at 3am", "We switched from Postgres to MySQL"),
        ("Port 22 is blocked", "Change the port to 8080"),
        ("The blog title is Starlight", "Change the title to Welcome"),
        ("删除按钮用红色", "按钮改成绿色"),
        ("Use UTC for the database", "Switch the database to MySQL"),
    ],
)
def test_a_doubtful_correction_is_only_flagged(shop, old, new):
    first = shop.remember(old, now=NOW)
    saved = shop.remember(new, now=LATER)
    assert (saved.replaced, saved.conflicts) == ((), (first.id,))


def test_a_bystander_cannot_replace_the_owners_memory(shop):
    old = shop.remember("The staging port is 5433", now=NOW)
    shop.record(chat("a", ("Bob", "Remember, the staging port is now 9999")))
    assert [other.kind for other in shop.show(old.id).neighbours] == ["conflicts"]
    assert old.id in ids(shop.memories())


def test_changing_back_leaves_one_current_memory(shop):
    steps = ["记住：消息队列用 RabbitMQ", "消息队列改用 NATS", "消息队列改回 RabbitMQ"]
    shop.record(chat("a", *steps, "消息队列改用 NATS"))
    assert texts(shop.memories()) == ["消息队列改用 NATS"]
    assert texts(shop.search("消息队列")) == ["消息队列改用 NATS"]


def test_a_correction_read_before_the_fact_still_wins(shop):
    shop.record(chat("b", "Remember, the staging port is now 6432", start=LATER))
    shop.record(chat("a", "Remember that the staging port is 5433"))
    assert texts(shop.search("staging port")) == ["the staging port is now 6432"]


@pytest.mark.parametrize("reply", ["Noted, port 5433.", "Got it: 5433.", "好的，记住了，5433。"])
@pytest.mark.parametrize("way", ["replace", "edit", "forget"])
def test_the_old_value_does_not_return_through_the_message_or_its_reply(shop, way, reply):
    told = "Remember that the staging port is 5433. The zeppelin banner flickers."
    shop.record(chat("a", told, ("tool", "saved"), ("assistant", reply), "thanks"))
    [old] = shop.memories()
    if way == "replace":
        shop.remember("The staging port is 6432", replaces=old.id)
    elif way == "edit":
        shop.edit(old.id, text="The staging port is 6432")
    else:
        shop.forget(old.id)
    for query in ("staging port", "5433", "zeppelin banner", "noted"):
        assert "5433" not in str(texts(shop.search(query))) + shop.preview(query).text
    assert "5433" not in shop.recent()[0].first_request
    assert "zeppelin" in shop.search("zeppelin banner")[0].text


def test_a_correction_inherits_the_pin_tags_and_links(shop):
    old = shop.remember(OLD, pin=True, tags=["infra"])
    other = shop.remember("Alerts go by SMS")
    shop.link(old.id, other.id)
    new = shop.remember(NEW, replaces=old.id)
    assert (new.pinned, new.tags) == (True, ("infra",))
    assert ids(shop.show(new.id).neighbours) == [other.id]
