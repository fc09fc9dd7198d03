import base64
import random
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

import pytest

from starkeep import Message, StarkeepError
from starkeep.domain.errors import EventConflictError, InvalidInputError
from starkeep.memory.recording import BATCH_MESSAGES
from tests.store.support import chatter, exported
from tests.support import chat, texts


def stored(keep):
    return [record for record in exported(keep) if record["type"] == "message"]


def test_a_replay_adds_nothing_and_other_text_is_a_conflict(keep, shop):
    said = chat("monday", "金额不要用浮点数")
    assert shop.record(said * 2).messages == 1
    before = exported(keep)
    assert shop.record(said).added == 0
    with pytest.raises(EventConflictError) as conflict:
        shop.record([replace(said[0], text="金额可以用浮点数")])
    assert conflict.value.code == "event_conflict"
    assert exported(keep) == before


def test_an_id_is_unique_only_within_its_session_and_workspace(shop, blog):
    said = [Message("1", session, "user", f"hello {session}") for session in "ab"]
    assert (shop.record(said).messages, blog.record(said).messages) == (2, 2)


def test_a_huge_message_is_cut_and_keeps_its_length_and_hash(keep, shop):
    text = ("word " * 50_000)[:-1] + "."
    shop.record(chat("monday", text))
    [message] = stored(keep)
    assert (len(message["text"]), message["length"]) == (200_000, 250_000)
    assert message["hash"] == sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    "last",
    ["not a message", *(Message("0", session, "user", "other") for session in ("old", "bulk"))],
)
def test_a_bad_item_late_in_a_long_list_changes_nothing(keep, shop, last):
    shop.record(chatter(1, "old"))
    before = exported(keep)
    with pytest.raises(StarkeepError):
        shop.record(iter([*chatter(2 * BATCH_MESSAGES + 1), last]))
    assert exported(keep) == before


@pytest.mark.parametrize("said", [None, "hello", Message("1", "s", "user", "hello")])
def test_only_a_list_of_messages_is_taken(keep, shop, said):
    with pytest.raises(InvalidInputError):
        shop.record(said)
    assert keep.workspaces() == []


def test_huge_tool_output_is_kept_small_and_keeps_its_failure(keep, shop):
    image = base64.b64encode(random.Random(1).randbytes(4_500_000)).decode()
    log = "collected test_refund ... ok\n" * 700_000 + "FAILED test_refund_rounding"
    turns = [("tool", f"data:image/png;base64,{image}"), ("tool", log)]
    shop.record(chat("monday", *turns, "Remember that refunds are stored in cents"))
    kept = "".join(texts(shop.show(message["id"]) for message in stored(keep)))
    assert "FAILED test_refund_rounding" in kept
    assert image[100:140] not in kept
    assert sum(file.stat().st_size for file in keep.home.rglob("*")) < 1_000_000
    assert [hit.type for hit in shop.search("refunds")] == ["memory"]


def test_text_that_no_database_takes_is_mended(shop):
    shop.record(chat("monday", "penguin \0 half \ud83d emoji"))
    assert texts(shop.search("penguin")) == ["penguin \ufffd half \ufffd emoji"]


def test_a_naive_time_is_local(shop):
    shop.record([Message("1", "s", "user", "penguins", datetime(2026, 3, 1, 9))])
    assert shop.search("penguins")[0].time == datetime(2026, 3, 1, 9).astimezone()


def test_a_session_gathers_its_details(shop):
    shop.record(chat("monday", "fix the refund form", ("assistant", "Done.")))
    shop.session("monday").describe(host="codex", branch="main", files="src\\a.py")
    shop.session("monday").describe(branch="fix", files=["b.py", "src/a.py"])
    [session] = shop.recent()
    assert (session.host, session.branch, session.files) == ("codex", "fix", ("b.py", "src/a.py"))
    assert (session.messages, session.first_request) == (2, "fix the refund form")


def test_reads_and_refused_writes_create_no_workspace(keep, shop, blog):
    shop.search("refunds", reinforce=True, everywhere=True)
    shop.preview("how are refunds stored?")
    shop.session("monday").describe(host="codex")
    assert (shop.memories(), shop.recent(), shop.record([]).added) == ([], [], 0)
    assert shop.stats().messages == 0
    exported(keep, workspace=shop)
    for refused in (
        lambda: shop.remember(" "),
        lambda: shop.remember("Refunds", kind="nonsense"),
        lambda: shop.edit("m_missing", scope="global"),
        lambda: shop.forget("m_missing"),
        lambda: shop.rename(""),
        lambda: shop.absorb(blog),
    ):
        with pytest.raises(StarkeepError):
            refused()
    assert keep.workspaces() == []
