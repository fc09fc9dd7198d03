"""The system's clock is set years back and years ahead between one action and the next."""

import random
from datetime import datetime, timedelta

import pytest

from starkeep import Message
from starkeep.domain import clock
from starkeep.domain.ids import new_id
from tests.faults.rig import SEED, faults, holders, rounds, word
from tests.support import texts


@pytest.fixture
def jump(monkeypatch):
    offset = [timedelta()]

    class AnyDatetime(type):
        def __instancecheck__(cls, value):
            return isinstance(value, datetime)

    class Jumping(datetime, metaclass=AnyDatetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + offset[0]

    monkeypatch.setattr(clock, "datetime", Jumping)
    return lambda **by: offset.__setitem__(0, timedelta(**by))


def say(shop, text, speaker="user"):
    return shop.record([Message("1", new_id("s"), speaker, text)]).messages


@pytest.mark.parametrize("number", range(rounds(3, 40)))
def test_no_jump_loses_a_write_or_undoes_one(keep, shop, jump, number):
    chance, current, gone = random.Random(f"{SEED} {number}"), {}, []
    say(shop, "ok, 12 passed", "tool")
    for step in range(40):
        jump(days=chance.choice([-3650, -1, 0, 0, 2, 3650]) * chance.random())
        new, action = (
            word(step),
            chance.choice(["say", "save", "edit", "correct", "forget", "erase"]),
        )
        old = chance.choice(sorted(current, key=current.get)) if current else None
        if action == "say":
            assert say(shop, f"Remember that {new} is packed")
            current[shop.search(new)[0].id] = new
        elif action == "save" or not old:
            current[shop.remember(f"Crate {new}").id] = new
        else:
            gone.append(current.pop(old))
            if action == "edit":
                current[shop.edit(old, text=f"Crate {new}").id] = new
            elif action == "correct":
                current[shop.remember(f"Crate {new}", replaces=old).id] = new
            elif action == "forget":
                shop.forget(old)
            else:
                assert not shop.erase(old).pending
                assert gone[-1] not in "".join(keep.export())
        shop.session("asker").context(f"where is {new}?")
    jump(days=0)
    assert {own_id: shop.search(w)[0].id for own_id, w in current.items()} == {
        i: i for i in current
    }
    assert [w for w in gone if any(w in text for text in texts(shop.search(w)))] == []
    assert faults(keep.home) == []


def test_a_jump_ahead_ages_nothing_out(shop, jump):
    say(shop, "ok, 12 passed", "tool")
    for step, days in enumerate((3650, 3651, 0, 3650)):
        jump(days=days)
        say(shop, f"hello {step}", "assistant")
    assert texts(shop.tool_outputs()) == ["ok, 12 passed"]


def test_off_stays_off_when_the_clock_goes_back(keep, shop, jump):
    shop.switch(on=False)
    jump(hours=-5)
    assert not shop.is_on
    assert not say(shop, f"Remember that {word(1)} is secret")
    shop.switch(on=True)
    assert say(shop, "penguins waddle")
    assert holders(keep.home, word(1)) == []


def test_a_workspace_erased_before_the_clock_went_back_takes_new_messages(shop, jump):
    jump(days=400)
    say(shop, "walruses eat clams")
    shop.erase_workspace()
    jump(days=0)
    assert shop.record([Message("1", "tuesday", "user", "penguins waddle")]).messages == 1
