"""An export made before an erasing brings nothing back."""

from datetime import UTC, datetime, timedelta

import pytest

from starkeep import Keep
from tests.store.support import exported, save_export
from tests.support import chat

NAME = "quillfeather"
FACT = f"The acquisition is codenamed {NAME}"
EARLIER = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def other(tmp_path):
    with Keep.open(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def export(keep, shop, tmp_path):
    shop.record(
        chat("monday", f"Remember that {FACT}", ("assistant", f"Noted, {NAME}."), start=EARLIER)
    )
    task = shop.tasks.new("Close the deal", constraints=[FACT], next_action=f"Brief {NAME} team")
    shop.tasks.update(task.id, next_action="Sign", decisions=[f"{NAME} signs first"])
    shop.tasks.bind(task.id, "tuesday")
    shop.session("tuesday").context("what is the acquisition codenamed?")
    shop.session("tuesday").hold("t1", FACT)
    return save_export(keep, tmp_path / "before.jsonl")


def erase(keep, shop, way):
    if way == "text":
        keep.erase_text(NAME)
    elif way == "workspace":
        shop.erase_workspace()
    else:
        shop.erase(shop.memories()[0].id)


def holds_name(keep):
    return NAME in "".join(keep.export()).lower()


@pytest.mark.parametrize("way", ["id", "text", "workspace"])
def test_the_same_store_is_left_as_the_erasing_left_it(keep, shop, export, way):
    erase(keep, shop, way)
    before = exported(keep)
    report = keep.import_files(export)
    assert (report.added, report.updated) == (0, 0)
    assert exported(keep) == before
    assert not holds_name(keep)


@pytest.mark.parametrize("way", ["id", "text"])
def test_a_later_revision_does_not_carry_it_back(keep, other, shop, export, way):
    other.import_files(export)
    copy = other.workspace(shop.path)
    erase(other, copy, way)
    [task] = shop.tasks.list()
    shop.tasks.update(task.id, next_action="Announce", now=task.updated_at + timedelta(days=1))
    other.import_files(save_export(keep, export))
    assert copy.tasks.get(task.id).next_action == "Announce"
    assert not holds_name(other)


def test_records_that_were_never_here_arrive_without_it(other, export):
    other.erase_text(NAME)
    assert other.import_files(export).tasks == 1
    assert not holds_name(other)


def test_an_erased_task_stays_away(keep, shop, export):
    shop.erase(shop.tasks.list()[0].id)
    keep.import_files(export)
    assert (shop.tasks.list(), shop.session("tuesday").task()) == ([], None)


@pytest.mark.parametrize("way", ["id", "text"])
def test_an_erased_store_survives_a_round_trip(keep, other, shop, export, way):
    erase(keep, shop, way)
    other.import_files(save_export(keep, export.with_name("after.jsonl")))
    assert exported(other) == exported(keep)
    other.import_files(export)
    assert not holds_name(other)
