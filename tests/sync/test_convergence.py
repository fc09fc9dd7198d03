"""Any order of edits and exchanges converges, and loses nothing."""

import os
import random
import shutil
from contextlib import suppress
from datetime import timedelta

import pytest

from starkeep import Message
from starkeep.domain.errors import InvalidInputError, NotFoundError, VerificationRequiredError
from starkeep.sync import sending
from tests.store.support import exported
from tests.support import NOW
from tests.sync.machines import assert_same, deliver, holders, settle

SEEDS = range(100) if os.environ.get("STARKEEP_SOAK") else (0, 1, 3, 11)


class Story:
    """Three people's worth of one person, each with a folder and a clock of their own."""

    def __init__(self, seed, machines, *, retiring):
        self.chance, self.machines, self.count = random.Random(seed), machines, 0
        self.skews = [timedelta(days=days) for days in (0, -400, 30)]
        self.written, self.replaced, self.erased, self.doomed = set(), set(), set(), set()
        self.edits = [self.say, self.save, self.save, self.edit, self.edit, self.mark, self.link]
        self.edits += [self.plan, self.progress, self.progress, self.say_the_same]
        if retiring:
            self.edits += [self.forget, self.restore, self.correct, self.resolve, self.erase]

    def word(self):
        self.count += 1
        return "zq" + "".join(chr(97 + int(digit)) for digit in f"{self.count:03}") + "xv"

    def fresh(self):
        word = self.word()
        self.written.add(word)
        return word

    def step(self):
        at = self.chance.randrange(len(self.machines))
        here, roll = self.machines[at], self.chance.random()
        if roll < 0.5:
            now = NOW + self.skews[at] + timedelta(minutes=self.count)
            with suppress(IndexError, InvalidInputError, NotFoundError, VerificationRequiredError):
                self.chance.choice(self.edits)(here, now)
        elif roll < 0.7:
            here.sync()
        else:
            here.sync()
            there = self.chance.choice([m for m in self.machines if m is not here])
            (deliver if roll < 0.85 else self.deliver_badly)(here, there)
            there.sync()

    def deliver_badly(self, source, target):
        own = source.own_files()
        for path in own:
            there, roll = target.folder / path.relative_to(source.folder), self.chance.random()
            there.parent.mkdir(parents=True, exist_ok=True)
            if roll < 0.5:
                shutil.copy(path, there)
            elif roll < 0.7:
                there.write_bytes(path.read_bytes()[: self.chance.randrange(path.stat().st_size)])
            elif roll < 0.8:
                shutil.copy(path, there.with_name(f"{there.stem} (1).jsonl"))
            elif roll < 0.9:
                there.unlink(missing_ok=True)

    def any_memory(self, here, status="active"):
        return self.chance.choice(sorted(here.shop.memories(status=status), key=lambda m: m.text))

    def any_task(self, here):
        return self.chance.choice(sorted(here.shop.tasks.list(), key=lambda task: task.title))

    def say(self, here, now):
        session, word = self.chance.choice(["monday", "tuesday"]), self.fresh()
        text = self.chance.choice(["Remember that {} is ready", "We looked at {} and {} today"])
        words = [word, *(self.fresh() for _ in range(text.count("{}") - 1))]
        here.shop.record([Message(f"id{self.count}", session, "user", text.format(*words), now)])

    def say_the_same(self, here, now):
        number = self.chance.randrange(3)
        text = f"Remember that crate {'abc'[number] * 5} holds fruit"
        here.shop.record([Message(f"same{number}", "copied", "user", text, NOW)])

    def save(self, here, now):
        here.shop.remember(f"Note {self.fresh()}", now=now)

    def edit(self, here, now):
        memory = self.any_memory(here)
        self.replaced.update(memory.text.split())
        here.shop.edit(memory.id, text=f"Note {self.fresh()}", now=now)

    def mark(self, here, now):
        memory = self.any_memory(here)
        change = self.chance.choice(
            [{"pin": not memory.pinned}, {"weight": self.chance.random()}, {}]
        )
        here.shop.edit(memory.id, now=now, **change or {"tags": [*memory.tags, self.fresh()]})

    def link(self, here, now):
        ends = self.any_memory(here).id, self.any_memory(here).id
        (here.shop.link if self.chance.random() < 0.7 else here.shop.unlink)(*ends)

    def plan(self, here, now):
        here.shop.tasks.new(f"Task {self.fresh()}", now=now)

    def progress(self, here, now):
        task = self.any_task(here)
        if self.chance.random() < 0.5:
            here.shop.tasks.update(task.id, constraints=[*task.constraints, self.fresh()], now=now)
        else:
            self.replaced.add(task.next_action)
            here.shop.tasks.update(task.id, next_action=self.fresh(), now=now)

    def forget(self, here, now):
        if self.chance.random() < 0.3:
            said = [r["id"] for r in exported(here.keep) if r["type"] == "message"]
            here.shop.forget(self.chance.choice(said), now=now)
        else:
            here.shop.forget(self.any_memory(here).id, now=now)

    def restore(self, here, now):
        here.shop.unforget(self.any_memory(here, "forgotten").id)

    def correct(self, here, now):
        old = self.any_memory(here)
        here.shop.remember(f"Note {self.fresh()}", replaces=old.id, now=now)

    def resolve(self, here, now):
        conflict = self.chance.choice(here.shop.review.waiting().conflicts)
        here.shop.review.resolve(*self.chance.sample([conflict.older.id, conflict.newer.id], 2))

    def erase(self, here, now):
        held = str(exported(here.keep))
        word = self.chance.choice(sorted(word for word in self.written if word in held))
        # A memory that goes takes its other wordings with it, on every machine.
        if self.chance.random() < 0.5:
            here.keep.erase_text(word)
        else:
            memory = self.chance.choice([m for m in here.shop.memories() if word in m.text])
            here.shop.erase(memory.id)
            self.doomed.add(memory.id)
        if word not in str(exported(here.keep)):
            self.erased.add(word)

    def end(self):
        for _ in range(10):
            reports = []
            for here in self.machines:
                reports.append(here.sync())
                for there in self.machines:
                    if there is not here:
                        deliver(here, there)
            if not any(r.sent or r.received or r.erased or r.holding or r.waiting for r in reports):
                return settle(*self.machines)
        raise AssertionError(f"The machines never fell quiet: {reports}")


@pytest.fixture
def machines(seed, machine, tmp_path, monkeypatch):
    # Ids and tags settle ties, so they follow the seed too.
    monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
    monkeypatch.setattr(sending, "SMALL_FILES", 5)
    made = []
    for name in ("desk", "laptop", "server"):
        folder = tmp_path / f"{name}-folder"
        shutil.copytree(made[0].folder, folder) if made else folder.mkdir()
        made.append(machine(name, folder=folder))
    return made


def told(seed, machines, *, retiring):
    story = Story(seed, machines, retiring=retiring)
    for _ in range(70):
        story.step()
    story.end()
    assert_same(*machines)
    return story


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_converge_and_whatever_no_one_replaced_is_current_or_in_review(seed, machines):
    story, [desk, *_] = told(seed, machines, retiring=False), machines
    everything = str(exported(desk.keep))
    assert [word for word in story.written if word not in everything] == []
    said = [r for r in exported(desk.keep) if r["type"] == "message" and r["session"] != "@owner"]
    shown = str([said, desk.shop.memories(), desk.shop.tasks.list(), desk.shop.review.waiting()])
    assert [word for word in story.written - story.replaced if word not in shown] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_forgetting_and_erasing_converge_and_erased_text_is_nowhere(
    seed, machines, machine, tmp_path
):
    story, [desk, *_] = told(seed, machines, retiring=True), machines
    assert [path for word in story.erased for path in holders(tmp_path, word)] == []
    everything = str(exported(desk.keep))
    assert [i for i in story.doomed if f"'id': '{i}'" in everything] == []
    if not story.erased and not story.doomed:
        assert [word for word in story.written if word not in everything] == []
    assert_same(desk, machine("new", folder=desk.folder))
