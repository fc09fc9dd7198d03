from datetime import timedelta

import pytest

from starkeep.domain.errors import NotFoundError
from tests.samples.nebula import ids
from tests.support import NOW, chat, texts

FACT = "the staging port is 5433"
TOLD = f"Remember that {FACT}"
LATER = NOW + timedelta(days=1)


@pytest.fixture
def memory(shop):
    shop.record(chat("a", TOLD, ("assistant", "Noted, port 5433.")))
    return shop.memories()[0]


def test_a_forgotten_fact_survives_no_import_replay_or_rebuild(keep, shop, memory, tmp_path):
    export = tmp_path / "export.jsonl"
    export.write_text("".join(line.rstrip("\n") + "\n" for line in keep.export()), "utf-8")
    shop.forget(memory.id, now=LATER)
    report = keep.import_files(export)
    for session in ("a", "a-copy"):
        shop.record(chat(session, TOLD, ("assistant", "Noted, port 5433.")))
    keep.reindex()
    assert report.skipped
    assert shop.memories() == []
    assert shop.search("staging port 5433") == []


def test_saving_it_again_on_purpose_works(shop, memory):
    shop.forget(memory.id, now=LATER)
    assert shop.remember(FACT).created
    assert texts(shop.search("staging port")) == [FACT]


def test_saying_it_again_afterwards_works(shop, memory):
    shop.forget(memory.id, now=LATER)
    shop.record(chat("b", TOLD, start=LATER + timedelta(days=1)))
    assert texts(shop.search("staging port")) == [FACT]


def test_forgetting_can_be_undone(shop, memory):
    before = ids(shop.search("staging port", now=NOW))
    shop.forget(memory.id)
    shop.unforget(memory.id)
    assert ids(shop.search("staging port", now=NOW)) == before


def test_forgetting_a_message_takes_what_was_captured_from_it(shop, memory):
    message = shop.show(memory.id).evidence[0].id
    assert shop.forget(message)[:2] == [message, memory.id]
    assert shop.search("staging port 5433") == []


def test_forgetting_a_message_takes_what_a_pointer_saved_of_it(shop):
    shop.record(chat("a", "The staging port is 5433", "remember this"))
    shop.forget(shop.show(shop.memories()[0].id).evidence[0].id)
    assert shop.search("staging port") == []


def test_forgetting_a_plain_message_takes_the_reply_that_repeats_it(shop):
    shop.record(chat("a", "The staging port is 5433", ("assistant", "Noted, port 5433.")))
    shop.forget(shop.search("staging")[0].id)
    assert shop.search("port 5433") == []


def test_forgetting_a_correction_does_not_revive_the_old_value(shop, memory):
    shop.forget(shop.remember("The staging port is 6432", replaces=memory.id).id)
    assert shop.search("staging port") == []


def test_one_unknown_id_forgets_nothing(shop, memory):
    with pytest.raises(NotFoundError):
        shop.forget(memory.id, "m_nope")
    assert ids(shop.memories()) == [memory.id]
