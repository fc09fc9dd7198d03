"""Machines that imported the same history, each by its own road."""

import pytest

from starkeep import Message
from starkeep.formats.twins import STAND_IN
from tests.formats.test_memory_framework import CENTS, REPLY, dsh_events
from tests.samples import SAMPLES, write_log
from tests.samples.memory_framework import build
from tests.store.support import exported
from tests.support import NOW
from tests.sync.machines import deliver, holders, settle


def take(machine, road):
    header = {"type": "session", "version": 4, "id": "a1", "createdAt": 1, "cwd": "/atlas"}
    log = write_log(machine.root / "session.jsonl", [header, *dsh_events()]).path
    source = build(machine.root / "plugin") if road == "plugin" else log
    return machine.keep.import_files(source, into=machine.shop)


def statuses(machine, text):
    said = (r for r in exported(machine.keep) if r["type"] == "message")
    return sorted(r["status"] for r in said if r["text"] == text)


@pytest.mark.parametrize(
    "roads", ["plugin log", "log plugin", "log log plugin", "plugin log plugin", "log plugin log"]
)
def test_a_message_from_memory_framework_and_from_dshs_log_is_one(machine, roads):
    machines = [machine(f"machine{n}") for n in range(len(roads.split()))]
    for each, road in zip(machines, roads.split(), strict=True):
        take(each, road)
    settle(*machines)
    machines.append(machine("late"))
    # The log has the same words once more, days later.
    assert [statuses(each, CENTS) for each in machines] == [["active"] * 2] * len(machines)
    machines[0].shop.revoke(machines[0].message(REPLY))
    settle(*machines)
    for each in machines:
        assert (statuses(each, REPLY), each.keep.problems()) == (["revoked"], [])
    assert take(machines[-1], "log").messages <= 1
    assert statuses(machines[-1], CENTS) == ["active"] * 2


@pytest.mark.parametrize("eraser", [0, 1])
@pytest.mark.parametrize("have_met", [False, True])
def test_erasing_reaches_the_message_by_either_road(desk, laptop, folder, eraser, have_met):
    take(desk, "plugin")
    take(laptop, "log")
    settle(*[desk, laptop] * have_met)
    (desk, laptop)[eraser].keep.erase_text(CENTS)
    settle(desk, laptop)
    assert not any(CENTS in str(exported(each.keep)) for each in (desk, laptop))
    assert holders(folder, CENTS.lower()) == []


def test_words_said_twice_pair_off_one_by_one(desk, laptop):
    laptop.shop.record([Message(f"u{n}", "a1", "user", "go on", NOW) for n in (1, 2)])
    for n in (1, 2, 3):
        desk.shop.record([Message(f"{STAND_IN}{n}", "a1", "user", "go on", NOW)])
        desk.sync()
    settle(laptop, desk)
    laptop.shop.forget(laptop.message("go on"))
    settle(laptop, desk)
    assert statuses(desk, "go on") == statuses(laptop, "go on") == ["active", "active", "forgotten"]


def test_passages_under_one_heading_are_no_conflict(desk, laptop):
    for each, page in ((desk, "- Use tabs\n- Prefer pnpm"), (laptop, "- Test first")):
        (each.project / "CLAUDE.md").write_text(f"# Style\n{page}")
        each.keep.import_files(each.project / "CLAUDE.md")
    settle(desk, laptop)
    assert (len(desk.current()), desk.shop.review.waiting().conflicts) == (3, [])


def test_workspaces_at_one_path_meet_though_neither_saw_the_other(machine, tmp_path):
    both = [machine(name, joined=False, folder=tmp_path / f"{name}.git") for name in ("a", "b")]
    for each in both:
        each.keep.import_files(SAMPLES / "chatgpt")
        each.keep.workspaces()[0].remember(f"Written on {each.root.name}")
        each.shared.add_all()
        each.sync()
    deliver(*both)
    assert both[1].sync().offered == []
    assert both[1].keep.workspaces()[0].search("written")[1:]
