from datetime import timedelta

import pytest

from starkeep import Keep, Message
from starkeep.domain.clock import moment
from starkeep.domain.messages import AGED_OUT
from starkeep.forgetting import tidying
from starkeep.store import changes
from tests.samples import SAMPLES
from tests.store.support import exported, save_export
from tests.support import NOW, chat, texts

DAY = timedelta(days=1)
LATER = NOW + 200 * DAY


def outputs(shop):
    return sorted(texts(shop.tool_outputs()))


def test_old_tool_output_goes_unless_it_is_cited(keep, shop, blog):
    said = chat("monday", "run it", ("tool", "idle"), ("tool", "quoted"), ("tool", "evidence"))
    for home in (shop, blog):
        home.record([*said, Message("new", "monday", "tool", "recent", LATER - 89 * DAY)])
    blog.settings.set_policy(tool_output_days=0)
    ids = {message.text: message.id for message in shop.tool_outputs()}
    shop.promote(ids["quoted"])
    task = shop.tasks.new("Ship refunds", acceptance=["CI passes"])
    shop.tasks.bind(task.id, "monday")
    shop.tasks.update(task.id, evidence=[ids["evidence"]])
    shop.tasks.accept(task.id, note="Seen on staging", now=NOW)
    assert keep.tidy(now=LATER) == 1
    assert outputs(shop) == [AGED_OUT, "evidence", "quoted", "recent"]
    assert "idle" in outputs(blog)
    assert "Seen on staging" in str(exported(keep))
    assert shop.search("run it")


def test_what_aged_out_does_not_come_back_and_survives_a_round_trip(keep, shop, tmp_path):
    said = chat("monday", ("tool", "12 passed"))
    shop.record(said)
    old = save_export(keep, tmp_path / "old.jsonl")
    keep.tidy(now=LATER)
    assert (shop.record(said).messages, keep.import_files(old).added) == (0, 0)
    assert outputs(shop) == [AGED_OUT]
    with Keep.open(tmp_path / "other") as other:
        other.import_files(save_export(keep, tmp_path / "new.jsonl"))
        assert exported(other) == exported(keep)


def test_recording_tidies_once_a_day_in_short_steps(keep, shop, monkeypatch):
    monkeypatch.setattr(tidying, "_BATCH", 2)
    shop.record(
        chat("monday", *[("tool", f"line {n}") for n in range(3)], start=moment() - 95 * DAY)
    )
    shop.record(chat("today", ("assistant", "hello")))
    assert AGED_OUT not in outputs(shop)
    monkeypatch.setattr("starkeep.api.workspace.moment", lambda when=None: moment(when) + 2 * DAY)
    for step, aged in enumerate((2, 3)):
        shop.record(chat(f"prompt{step}", "hello"))
        shop.record(chat(f"s{step}", ("assistant", "hello")))
        assert outputs(shop).count(AGED_OUT) == aged


def test_old_receipts_lose_their_text_and_the_log_its_routine(keep, shop):
    memory, session = shop.remember("Frost alert at 2 C"), shop.session("monday")
    for turn in range(5):
        session.turn(str(turn), "what is the frost alert at?")
    keep.tidy(now=moment() + 29 * DAY)
    assert all(receipt.context for receipt in session.receipts())
    keep.tidy(now=moment() + 31 * DAY)
    assert [receipt.context for receipt in session.receipts()] == [None] * 5
    logged = [change.action for change in changes.since(keep.library.db, 0)]
    assert "created" in logged
    assert len([action for action in logged if action in ("served", "recorded")]) == 1
    shop.edit(memory.id, text="Frost alert at 1 C")
    assert "Correction" in session.turn("9", "carry on").text


def test_sync_misses_nothing_that_the_log_has_let_go(keep, shop, tmp_path):
    shared = keep.sync_folder(tmp_path / "shared")
    shared.add(shop)
    shared.sync()
    shop.record(chat("monday", "penguins waddle"))
    shop.remember("Otters float")
    keep.tidy(now=moment() + 31 * DAY)
    assert shared.sync().sent == 3


@pytest.mark.sqlite
def test_disk_use_adds_up_and_shows_what_tidying_gives_back(keep, shop):
    shop.record(chat("monday", *[("tool", f"{n} passed " * 1500) for n in range(100)]))
    keep.backup()
    used = keep.disk_use()
    assert sum(used.values()) == sum(f.stat().st_size for f in keep.home.rglob("*") if f.is_file())
    assert used.get("tool output", used.get("database")) > 1_300_000 < used["backups"]
    keep.tidy(now=LATER)
    assert sum(keep.disk_use().values()) < sum(used.values()) - 1_300_000


def test_what_the_person_attached_to_a_chat_does_not_age_out(keep):
    keep.import_files(SAMPLES / "claude-ai")
    assert keep.tidy(now=LATER + 900 * DAY) == 0
    assert "North field pH 6.4" in str(exported(keep))
