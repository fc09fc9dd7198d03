import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from starkeep.api.tools.definitions import INSTRUCTION, TOOLS, definitions
from tests.support import NOW, chat
from tests.tools.support import done, refused, say

EXHAUSTED = "evidence_budget_exhausted"
ODD_VALUES = [
    *(None, "", " ", "x", "m_12345678", "\0", "\ud800", "汉" * 3000, "../..", "0001-01-01"),
    *(True, 0, -1, 1.5, 10**400, float("nan"), [], [""], [1], ["a", "b", " "], [["a"]], {"a": 1}),
]
ADVICE = re.compile(
    r"\b(?:use|give|send|ask|search|call|name|quote|cite|write|take|try|leave|read|must be)\b",
    re.IGNORECASE,
)


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def test_what_every_request_pays_is_small_flat_and_documented():
    total = size(definitions()) + len(INSTRUCTION.encode())
    assert total < 7000
    assert len(definitions()) == 14
    assert not re.search(r"anyOf|oneOf|allOf|\$ref|additionalProp", json.dumps(definitions()))
    for tool in definitions():
        assert "object" not in [p["type"] for p in tool["parameters"]["properties"].values()]
    docs = Path(__file__).parents[2] / "docs"
    assert f"{total:,} bytes" in (docs / "cost.md").read_text(encoding="utf-8")
    manual = (docs / "tools.md").read_text(encoding="utf-8")
    assert all(f"| `{name}` |" in manual for name in TOOLS)


@pytest.mark.parametrize("tool", TOOLS)
def test_bad_arguments_get_a_short_error_that_says_what_to_do(shop, tool):
    task, session = shop.tasks.new("Refunds"), shop.session("s")
    shop.tasks.bind(task.id, "s")
    shop.record(chat("s", "Refunds are in cents."))
    one, two = (done(session, "save", text=text)["id"] for text in ("Ship it", "Plant kale"))
    sound = {"text": "A note", "source": one, "target": two, "ids": [one, two], "file": "x"}
    sound |= {} if tool in ("save", "task") else {"id": one}
    sound = {name: value for name, value in sound.items() if name in TOOLS[tool].parameters}
    calls = [sound | {n: value} for n in (*TOOLS[tool].parameters, "odd") for value in ODD_VALUES]
    unhelpful = set()
    for minutes, arguments in enumerate([*calls, *ODD_VALUES, {1: 2}], 1):
        # A pause begins a new turn, so that no limit hides a fault.
        result = session.call(tool, arguments, task.created_at + timedelta(minutes=2 * minutes))
        size(result)
        if error := result.get("error"):
            assert error["code"] != EXHAUSTED
            assert len(error["message"]) < 600
            unhelpful |= set() if ADVICE.search(error["message"]) else {error["message"]}
    assert not unhelpful


def test_an_unknown_tool_is_answered_with_the_known_ones(shop):
    assert "starkeep_save" in shop.session("s").call("remember")["error"]["message"]


def test_a_turn_has_twelve_calls_and_three_writes_and_a_replay_has_no_more(shop):
    session = shop.session("s")
    session.turn("1", "Look into refunds")
    for text in ("Ship it", "Plant kale", "Feed cats"):
        done(session, "save", text=text)
    assert refused(session, "save", text="One more") == EXHAUSTED
    assert refused(session, "read", id="nothing") == "not_found"
    for _ in range(7):
        done(session, "stats")
    assert refused(session, "stats") == EXHAUSTED
    session.turn("1", "Look into refunds")
    assert refused(session, "stats") == EXHAUSTED
    session.turn("2", "Go on")
    done(session, "save", text="One more")


@pytest.fixture
def tight(shop):
    shop.settings.set_policy(evidence_bytes=4000, automatic_bytes=1000)
    return shop.session("reader")


def test_an_oversized_search_loses_whole_hits_which_count_as_unseen(shop, tight):
    notes = [shop.remember(f"Refund case {n}: " + f"word{n} " * 90) for n in range(12)]
    result = done(tight, "search", query="refund", limit=12)
    kept = [hit["id"] for hit in result["hits"]]
    assert result["truncated"]
    assert size(result) <= 4000
    assert kept
    assert {hit["text"] for hit in result["hits"]} < {note.text for note in notes}
    assert list(tight.receipts()[0].given) == kept
    assert {memory.id for memory in shop.memories() if memory.hits} == set(kept)


def test_a_transcript_cut_to_fit_skips_no_message(shop, tight):
    shop.record(chat("old", *(f"Step {n}: " + "退款" * 150 for n in range(12))))
    positions, before = [], None
    while before or not positions:
        say(tight, "ok")
        page = done(tight, "transcript", session="old", before=before)
        assert size(page) <= 4000
        positions += [item["position"] for item in page["latest_first"]]
        before = page["next_before"]
    assert positions == list(range(12, 0, -1))


@pytest.mark.parametrize("character", ["😀", "\x01", '"', "汉"])
def test_pages_fit_the_turn_whatever_a_character_costs(shop, tight, character):
    text = "Refunds " + character * 3000
    shop.record(chat("old", text))
    for record_id in (shop.search("refunds", now=NOW)[0].id, shop.remember(text).id):
        read, offset = "", 0
        while offset is not None:
            say(tight, "ok")
            page = done(tight, "read", id=record_id, offset=offset)
            assert size(page) <= 4000
            read, offset = read + page["text"], page["next_offset"]
        assert read == text
