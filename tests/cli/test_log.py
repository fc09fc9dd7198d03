import json

import pytest

from starkeep import Message
from starkeep.store import changes
from tests.support import chat

FACT = "Refunds go through the Zanzibar gateway"
ASKED = "Which gateway do refunds go through?"


def reasons(entries):
    return {entry["text"]: (entry["by"], entry["why"]) for entry in entries}


def test_a_turn_shows_what_it_was_given_and_what_it_saved(shop, cli):
    shop.settings.set_policy(distil=True)
    shop.remember(FACT)
    shop.remember("Never push to main", pin=True)
    session = shop.session("s")
    context = session.turn("1", ASKED)
    session.call("save", {"text": "The gateway times out after 30 s"})
    session.turn("2", "From now on, use pnpm. Our invoices are rounded half-up.")
    shop.record([Message("3", "s", "assistant", "Will do.")])
    picked = {"text": "Rounding is half-up", "quote": "rounded half-up"}
    session.distil_answer(session.distil_request().id, json.dumps({"memories": [picked]}))

    second, first = cli.json("log")
    assert (first["prompt"], first["size_bytes"]) == (ASKED, len(context.text.encode()))
    assert reasons(first["given"]) == {
        "Never push to main": ("standing", "pinned"),
        FACT: ("recall", context.hits[0].why.summary),
    }
    assert [e["by"] for e in first["saved"]] == ["tool"]
    assert [call["tool"] for call in first["calls"]] == ["save"]
    assert [e["by"] for e in second["saved"]] == ["rule", "distilling"]
    shown = cli("log")
    for words in (
        "automatic: a standing instruction",
        "starkeep_save",
        "1 of 50 calls",
        "unverified",
    ):
        assert words in shown


def test_turns_are_of_this_workspace_and_can_be_narrowed(shop, blog, cli):
    assert "No turns" in cli("log")
    shop.record(chat("imported", "Remember that walruses eat clams"))
    shop.session("s").context(ASKED)
    shop.record([Message("1", "s", "user", ASKED)])
    blog.session("s").turn("1", "Write a post")
    assert [turn["prompt"] for turn in cli.json("log", "--limit", 1)] == [ASKED]
    [recorded] = cli.json("log", "--session", "imported")
    assert (recorded["size_bytes"], len(recorded["saved"])) == (None, 1)
    assert len(cli.json("log")) == 2


def test_a_task_is_listed_only_when_it_was_given(shop, cli):
    task = cli.json("task", "new", "CSV export", "--constraint", "Keep the header")["id"]
    cli("task", "bind", task, "--session", "s")
    shop.session("s").turn("1", "start the export")
    shop.session("s").turn("2", "and the footer")
    assert [[e["id"] for e in turn["given"]] for turn in cli.json("log")] == [[], [task]]


@pytest.mark.parametrize("how", ["forget", "erase", "correct", "edit"])
def test_what_has_left_recall_does_not_show(shop, cli, how):
    shop.session("a").turn("1", f"Remember: {FACT}")
    shop.session("b").turn("1", ASKED)
    assert "Zanzibar" in cli("log")
    [memory] = shop.memories()
    if how == "correct":
        shop.remember("Refunds go through Stripe", replaces=memory.id)
    elif how == "edit":
        shop.edit(memory.id, text="Refunds go through Stripe")
    else:
        getattr(shop, how)(memory.id)
    assert "zanzibar" not in (cli("log") + cli("log", "--json")).lower()


def test_a_served_turn_is_in_the_change_log_and_its_retry_is_not(keep, shop):
    shop.remember(FACT)
    context = shop.session("s").turn("1", ASKED)
    last = changes.since(keep.library.db, 0)[-1]
    assert (last.action, last.object_id, last.session) == ("served", context.receipt, "s")
    shop.session("other").turn("1", "hello")
    head = changes.head(keep.library.db)
    assert shop.session("s").turn("1", ASKED) == context
    assert changes.head(keep.library.db) == head
