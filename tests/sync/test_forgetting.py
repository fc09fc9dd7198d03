import shutil
from datetime import timedelta

import pytest

from starkeep import Message
from starkeep.domain.errors import InvalidInputError
from starkeep.store import exclusions
from tests.store.support import claude_log, exported
from tests.support import NOW, chat, texts
from tests.sync.machines import assert_same, deliver, holders, settle

SAID = chat(
    "s1",
    "Remember that the acquisition codename is plumwhistle. Remember that invoices go out Friday.",
    ("assistant", "Noted, plumwhistle it is. Invoices on Friday."),
)


@pytest.fixture
def codename(desk):
    """A captured memory, echoed in its own session and in one that was given it."""
    desk.shop.record(SAID)
    assert (
        "plumwhistle" in desk.shop.session("s2").turn("1", "What is the acquisition codename?").text
    )
    desk.shop.record([Message("2", "s2", "assistant", "It is plumwhistle. Lunch is at noon.")])
    return next(memory.id for memory in desk.shop.memories() if "plumwhistle" in memory.text)


def found(machine, word="plumwhistle"):
    return [text for text in texts(machine.shop.search(word)) if word in text.lower()]


def test_forgetting_and_restoring_travel_and_take_the_echoes(desk, laptop, codename, machine):
    settle(desk, laptop)
    assert len(found(laptop)) > 1
    laptop.shop.forget(codename)
    assert found(laptop) == []
    settle(desk, laptop)
    new = machine("new")
    assert found(desk) == found(new) == []
    desk.shop.unforget(codename)
    settle(desk, laptop, new)
    assert found(laptop) == found(new) == found(desk) != []


def test_forgetting_holds_against_an_edit_made_meanwhile(desk, laptop, codename):
    settle(desk, laptop)
    desk.shop.forget(codename)
    laptop.shop.edit(codename, text="The codename is plumwhistle two")
    settle(desk, laptop)
    assert found(desk) == found(laptop) == []
    assert texts(desk.shop.memories(status="forgotten")) == ["The codename is plumwhistle two"]


def test_a_revoked_message_quarantines_what_another_machine_built_on_it(desk, laptop):
    desk.shop.record(chat("s1", ("tool", "The staging port is 5433")))
    settle(desk, laptop)
    built = laptop.shop.promote(laptop.message("5433"))
    desk.shop.revoke(desk.message("5433"))
    settle(desk, laptop)
    assert desk.shop.show(built.id).memory.status == "quarantined"
    assert_same(desk, laptop)


@pytest.mark.parametrize("how", ["memory", "message", "text"])
@pytest.mark.parametrize("eraser", [0, 1])
def test_erased_text_leaves_every_home_and_the_folder(
    desk, laptop, codename, tmp_path, how, eraser
):
    task = desk.shop.tasks.new("Close the deal", next_action="Draft the Plumwhistle release")
    desk.shop.session("s2").describe(branch="feat/plumwhistle", files=["plumwhistle.md", "a.md"])
    settle(desk, laptop)
    here, there = (desk, laptop)[eraser], (laptop, desk)[eraser]
    assert "plumwhistle" in there.shop.session("s3").turn("1", "the acquisition codename?").text
    there.shop.record([Message("2", "s3", "assistant", "That is plumwhistle. Tea is at four.")])
    if how == "text":
        erased = here.keep.erase_text("PlumWhistle")
    else:
        erased = here.shop.erase(codename if how == "memory" else here.message("Remember that"))
    assert erased.sync_folders == [str(here.folder)]
    assert bool(here.sync().holding) == (here is laptop)
    assert there.sync().erased
    assert holders(tmp_path, "plumwhistle") == []
    assert there.shop.session("s3").status().state.fence
    settle(desk, laptop)
    assert_same(desk, laptop)
    assert (desk.sync().holding, laptop.sync().holding) == ([], [])
    assert found(here, "tea")
    assert there.shop.tasks.get(task.id).title == "Close the deal"


def test_the_folder_keeps_nothing_to_test_a_guess_against(desk, laptop, folder):
    turns = ["Remember that the vault opens with 480913", "and 480913 is the locker too"]
    desk.keep.import_files(claude_log(desk.root / "log.jsonl", desk.project, turns))
    said = [r for r in exported(desk.keep) if r["type"] == "message"]
    settle(desk, laptop)
    salts = {line.partition('"salt": "')[2][:24] for line in lines_with(folder, "480913")}
    desk.keep.erase_text("480913")
    settle(desk, laptop)
    prints = [t.print.rpartition(":")[2] for t in exclusions.tombstones(desk.keep.library.db)]
    hashes = [r[name] for r in said for name in ("id", "message_id", "hash")]
    secrets = {*prints, *hashes, *salts, desk.shop.id, "480913"} - {"erased"}
    assert len(secrets) > 12
    assert [secret for secret in secrets if holders(folder, secret)] == []


def lines_with(folder, text):
    files = folder.rglob("*.jsonl")
    return [line for path in files for line in path.read_text("utf-8").splitlines() if text in line]


def test_text_that_only_another_machine_has_goes_too_whatever_its_clock_says(
    desk, laptop, tmp_path
):
    ahead = NOW + timedelta(days=4000)
    laptop.shop.record(chat("s1", "the locker code is plumwhistle today", start=ahead))
    laptop.shop.remember("Plumwhistle", now=ahead)
    laptop.shop.tasks.new("Hide plumwhistle well", now=ahead)
    desk.keep.erase_text("plumwhistle")
    settle(desk, laptop)
    assert holders(tmp_path, "plumwhistle") == []
    assert texts(desk.shop.search("locker")) == ["the locker code is [erased] today"]
    assert_same(desk, laptop)


def test_saying_it_again_afterwards_is_meant_in_any_order_of_arrival(
    desk, codename, machine, tmp_path, monkeypatch
):
    laptop = machine("laptop")
    shutil.copytree(desk.folder, tmp_path / "slow-folder")
    desk.sync()
    slow = machine("slow", folder=tmp_path / "slow-folder")
    deliver(desk, slow), slow.sync()
    desk.keep.erase_text("plumwhistle")
    desk.sync()
    with monkeypatch.context() as slow_clock:
        slow_clock.setattr("starkeep.sync.ledger.moment", lambda: NOW - timedelta(days=4001))
        laptop.sync()
    laptop.shop.remember("Plumwhistle is public now", now=NOW - timedelta(days=4000))
    settle(desk, laptop)
    for source in (laptop, desk):
        deliver(source, slow), slow.sync()
    deliver(slow, desk), settle(desk, laptop)
    assert found(slow) == found(desk) == ["Plumwhistle is public now"]


@pytest.mark.parametrize("how", ["memory", "text"])
def test_an_old_log_read_by_a_machine_that_joined_later_brings_nothing_back(
    desk, codename, machine, tmp_path, how
):
    desk.sync()
    desk.keep.erase_text("plumwhistle") if how == "text" else desk.shop.erase(codename)
    desk.sync()
    late = machine("late")
    late.shop.erase(late.shop.remember("Otters float on their backs").id)
    late.shop.record(chat("old", "Remember that the plumwhistle papers are in the safe"))
    late.shop.session("old").describe(branch="feat/plumwhistle")
    settle(desk, late)
    assert holders(tmp_path, "plumwhistle") == []
    assert "the [erased] papers are in the safe" in desk.current()

    late.shop.record([Message("1", "new", "user", "Plumwhistle is public now")])
    settle(desk, late)
    assert found(desk) == found(late) == ["Plumwhistle is public now"]


def test_an_erasure_from_before_the_first_sync_holds_after_later_ones(machine, tmp_path):
    desk = machine("desk", joined=False)
    desk.shop.record(SAID)
    desk.keep.erase_text("plumwhistle")
    desk.shared.add(desk.shop)
    desk.sync()
    laptop = machine("laptop")
    laptop.shop.erase(laptop.shop.remember("Otters float on their backs").id)
    laptop.shop.record(chat("old", "The plumwhistle papers are in the safe"))
    settle(desk, laptop)
    assert holders(tmp_path, "plumwhistle") == []


def test_an_old_file_that_comes_back_brings_nothing_back(desk, laptop, codename, tmp_path):
    settle(desk, laptop)
    shutil.copytree(desk.folder, tmp_path / "old")
    laptop.shop.erase(codename)
    settle(desk, laptop)
    shutil.copytree(tmp_path / "old", desk.folder, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "old")
    assert laptop.sync().holding
    settle(desk, laptop)
    assert holders(tmp_path, "plumwhistle") == []


def test_erasures_on_two_machines_in_one_message_both_hold(desk, laptop, tmp_path):
    desk.shop.record(chat("s1", "first plumwhistle and then quokkanut, in that order"))
    settle(desk, laptop)
    desk.keep.erase_text("plumwhistle"), laptop.keep.erase_text("quokkanut")
    settle(desk, laptop)
    assert texts(desk.shop.search("order")) == ["first [erased] and then [erased], in that order"]
    assert holders(tmp_path, "plumwhistle") == holders(tmp_path, "quokkanut") == []


def test_tool_output_that_has_aged_out_here_is_erased_from_the_folder_too(desk, folder):
    desk.shop.record(chat("s1", ("tool", "plumwhistle.md")))
    desk.sync()
    assert desk.keep.tidy(now=NOW + timedelta(days=400)) == 1
    desk.keep.erase_text("plumwhistle")
    desk.sync()
    assert holders(folder, "plumwhistle") == []


def test_an_erased_workspace_goes_everywhere_and_can_start_afresh(desk, laptop, codename, tmp_path):
    settle(desk, laptop)
    laptop.shop.erase_workspace()
    assert laptop.sync().holding
    assert desk.sync().erased
    assert (holders(tmp_path, "plumwhistle"), desk.keep.workspaces()) == ([], [])
    desk.shop.remember("Otters float")
    desk.shared.add(desk.shop)
    desk.sync()
    laptop.shared.add(laptop.shop, join="shop")
    laptop.sync()
    assert laptop.current() == ["Otters float"]


def test_a_workspace_that_stopped_catches_up_with_erasures(desk, laptop, codename, tmp_path):
    settle(desk, laptop)
    desk.shared.remove(desk.shop)
    desk.sync()
    assert desk.own_files() == []
    desk.shop.erase(codename)
    settle(desk, laptop)
    assert found(laptop)
    desk.shared.add(desk.shop)
    settle(desk, laptop)
    assert holders(tmp_path, "plumwhistle") == []
    (tmp_path / "second").mkdir()
    with pytest.raises(InvalidInputError, match="already syncs"):
        desk.keep.sync_folder(tmp_path / "second").add(desk.shop)


def test_an_erased_task_goes_with_what_another_machine_added_to_it(desk, laptop, tmp_path):
    task = desk.shop.tasks.new("Buy plumwhistle")
    settle(desk, laptop)
    laptop.shop.tasks.update(task.id, next_action="Call quokkanut")
    laptop.sync()
    desk.shop.erase(task.id)
    settle(desk, laptop)
    assert holders(tmp_path, "plumwhistle") == holders(tmp_path, "quokkanut") == []


def test_an_erasure_from_before_the_first_sync_reaches_a_machine_with_the_same_log(
    machine, tmp_path
):
    pair = [machine(name, joined=False) for name in ("desk", "laptop")]
    for each in pair:
        each.shop.record(SAID)
    pair[0].shop.erase(next(m.id for m in pair[0].shop.memories() if "plumwhistle" in m.text))
    for each in pair:
        each.shared.add(each.shop, join="shop" * (each is pair[1]))
        each.sync()
    settle(*pair)
    assert holders(tmp_path, "plumwhistle") == []
    assert [each.current() for each in pair] == [["invoices go out Friday."]] * 2
    assert pair[0].shop.stats().messages == pair[1].shop.stats().messages == 2


@pytest.mark.parametrize("how", ["stop", "seal"])
def test_a_workspace_that_was_taken_out_is_erased_on_this_machine_alone(
    desk, laptop, codename, how
):
    settle(desk, laptop)
    desk.shared.remove(desk.shop) if how == "stop" else desk.shop.seal()
    assert desk.shop.erase_workspace().sync_folders == []
    files = desk.own_files()
    desk.sync(), laptop.sync()
    assert [path for path in files if path.exists()] == holders(desk.root, "plumwhistle") == []
    assert found(laptop)
