import os
import random
import shutil

import pytest

from tests.sync.machines import assert_same, deliver, settle


@pytest.fixture
def frost(desk, laptop):
    memory = desk.shop.remember("Frost alert at 2 C", title="Frost")
    settle(desk, laptop)
    return memory.id


def in_review(machine):
    return [{c.older.text, c.newer.text} for c in machine.shop.review.waiting().conflicts]


def test_two_wordings_both_stay_until_the_owner_chooses(desk, laptop, frost):
    desk.shop.edit(frost, text="Frost alert at 1 C")
    laptop.shop.edit(frost, text="Frost alert at 3 C")
    desk.sync()
    assert laptop.sync().conflicts == 1
    settle(desk, laptop)
    assert in_review(desk) == in_review(laptop) == [{"Frost alert at 1 C", "Frost alert at 3 C"}]
    [conflict] = desk.shop.review.waiting().conflicts
    desk.shop.review.resolve(conflict.newer.id, conflict.older.id)
    settle(desk, laptop)
    assert (laptop.current(), in_review(laptop)) == ([conflict.newer.text], [])


def test_edits_to_different_parts_are_no_conflict(desk, laptop, frost):
    desk.shop.edit(frost, text="Frost alert at 1 C", tags=["weather"])
    laptop.shop.edit(frost, pin=True, tags=["orchard"])
    settle(desk, laptop)
    [memory] = desk.shop.memories()
    assert (memory.text, memory.pinned) == ("Frost alert at 1 C", True)
    assert sorted(memory.tags) == ["orchard", "weather"]
    assert_same(desk, laptop)


@pytest.mark.parametrize("how", ["edit", "correct"])
def test_a_correction_does_not_bury_what_another_machine_made_of_it(desk, laptop, frost, how):
    desk.shop.remember("Frost alert at 1 C", replaces=frost)
    if how == "edit":
        laptop.shop.edit(frost, text="Frost alert at 3 C")
    else:
        laptop.shop.remember("Frost alert at 3 C", replaces=frost)
    settle(desk, laptop)
    assert in_review(desk) == [{"Frost alert at 1 C", "Frost alert at 3 C"}]
    assert_same(desk, laptop)


def test_opposite_choices_in_review_bring_the_conflict_back(desk, laptop, frost):
    desk.shop.edit(frost, text="Frost alert at 1 C")
    laptop.shop.edit(frost, text="Frost alert at 3 C")
    settle(desk, laptop)
    ids = [memory.id for memory in desk.shop.memories()]
    desk.shop.review.resolve(*ids)
    laptop.shop.review.resolve(*reversed(ids))
    settle(desk, laptop)
    assert in_review(desk) == [{"Frost alert at 1 C", "Frost alert at 3 C"}]
    assert_same(desk, laptop)


def test_one_title_with_two_texts_is_a_conflict_and_one_text_is_one_memory(desk, laptop):
    for each, degrees in ((desk, 1), (laptop, 3)):
        each.shop.remember(f"At {degrees} C", title="Frost alert")
        each.shop.remember("Otters float", pin=each is desk)
    settle(desk, laptop)
    assert in_review(laptop) == [{"At 1 C", "At 3 C"}]
    assert [m.pinned for m in laptop.shop.memories() if m.text == "Otters float"] == [True]


def test_a_late_machine_does_not_join_memories_that_were_alike_only_in_the_past(
    desk, laptop, machine
):
    # Both ways round, as the order in which it reads the machines' files is a matter of chance.
    for one, other, past, now in (
        (desk, laptop, "Deploy on Fridays", "Otters float"),
        (laptop, desk, "Refunds are in cents", "Herons wade"),
    ):
        edited = one.shop.remember(past)
        settle(one, other)
        one.shop.edit(edited.id, text=now)
        settle(one, other)
        other.shop.remember(past)
        settle(other, one)

    late = machine("late")
    assert in_review(late) == []
    assert_same(desk, late)


@pytest.mark.parametrize("seed", range(4))
def test_a_side_that_two_machines_kept_has_the_tags_that_either_knew_of(
    desk, frost, machine, tmp_path, monkeypatch, seed
):
    apart = machine("apart", folder=shutil.copytree(desk.folder, tmp_path / "apart-folder"))
    monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
    desk.shop.remember("Frost alert at 3 C", replaces=frost)
    apart.shop.edit(frost, text="Frost alert at 1 C")
    desk.sync()
    apart.sync()
    deliver(desk, apart)
    deliver(apart, desk)
    apart.shop.edit(frost, tags=["orchard"])

    desk.sync()
    apart.sync()
    deliver(apart, desk)
    desk.sync()
    assert {m.text: m.tags for m in desk.shop.memories()}["Frost alert at 1 C"] == ("orchard",)


@pytest.mark.parametrize("merger_first", [True, False])
def test_a_pin_and_tags_follow_a_memory_that_was_merged_meanwhile(
    desk, laptop, frost, machine, merger_first
):
    fans = desk.shop.remember("Start the fans on an alert", tags=["old"]).id
    settle(desk, laptop)
    desk.shop.merge(frost, fans)
    desk.shop.edit(frost, tags=[])
    laptop.shop.edit(fans, pin=True, tags=["old", "orchard"])
    settle(*((desk, laptop) if merger_first else (laptop, desk)))
    assert [(m.id, m.pinned, m.tags) for m in desk.shop.memories()] == [(frost, True, ("orchard",))]

    desk.shop.edit(frost, pin=False, tags=[])
    settle(desk, laptop)
    late = machine("late")
    settle(late, desk, laptop)
    assert [(m.pinned, m.tags) for m in late.shop.memories()] == [(False, ())]
    assert_same(desk, laptop, late)


def test_a_running_session_hears_of_another_machines_correction(desk, laptop, frost):
    session = laptop.shop.session("monday")
    assert "2 C" in session.context("what is the frost alert at?").text
    desk.shop.edit(frost, text="Frost alert at 1 C")
    settle(desk, laptop)
    assert "Correction" in session.context("thanks, carry on").text


def test_a_task_keeps_both_sides_constraints_and_offers_the_other_goal(desk, laptop):
    task = desk.shop.tasks.new("Ship refunds", goal="Refunds", constraints=["Old", "Stays"])
    settle(desk, laptop)
    desk.shop.tasks.update(task.id, goal="Full refunds", constraints=["Stays", "Never round"])
    laptop.shop.tasks.update(
        task.id, goal="Partial refunds", constraints=["Old", "Stays", "No PII"]
    )
    settle(desk, laptop)
    merged = desk.shop.tasks.get(task.id)
    assert {"Stays", "Never round", "No PII"} <= set(merged.constraints)
    [proposal] = desk.shop.review.waiting().proposals
    desk.shop.review.approve(proposal.id)
    settle(desk, laptop)
    assert {merged.goal, laptop.shop.tasks.get(task.id).goal} == {"Full refunds", "Partial refunds"}
    assert laptop.shop.review.waiting().proposals == []


def test_a_task_is_not_completed_under_a_contract_that_no_one_accepted(desk, laptop):
    task = desk.shop.tasks.new("Ship refunds", acceptance=["CI passes"])
    settle(desk, laptop)
    desk.shop.tasks.accept(task.id)
    desk.shop.tasks.update(task.id, status="completed")
    laptop.shop.tasks.update(task.id, acceptance=["CI passes", "Docs are updated"])
    settle(desk, laptop)
    assert [each.shop.tasks.get(task.id).status for each in (desk, laptop)] == ["verifying"] * 2


def test_every_machine_is_told_of_a_conflict_once(desk, laptop, frost, machine):
    desk.shop.remember("Frost alert at 1 C", replaces=frost)
    laptop.shop.remember("Frost alert at 3 C", replaces=frost)
    shed = machine("shed")
    assert [m.sync().conflicts for m in (desk, laptop, desk, shed, laptop)] == [0, 1, 1, 1, 0]
