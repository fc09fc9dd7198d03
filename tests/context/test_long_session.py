"""A host's side of a long session: it appends what it is given, and loses it on compaction."""

import random
from collections import Counter
from datetime import timedelta

from starkeep import Keep, Message
from tests.support import NOW

SUBJECTS = ["zeppelin", "marmalade", "trombone", "glacier", "origami", "熊猫", "瀑布", "灯笼"]


def test_two_hundred_turns_keep_the_constraints_and_repeat_nothing(tmp_path):
    rng, keep = random.Random(7), Keep.open(tmp_path / "home")
    shop = keep.workspace(tmp_path)
    facts = {
        s: shop.remember(f"The {s} service listens on port 7000", now=NOW).id for s in SUBJECTS
    }
    task = shop.tasks.new("Migrate", constraints=["Never drop a table", "不要改接口"], now=NOW)
    shop.tasks.bind(task.id, "first")
    name, view, hits, events = "first", [], Counter(), Counter()
    for number in range(200):
        now, session = NOW + timedelta(minutes=number), shop.session(name)
        subject = rng.choice(SUBJECTS)
        event = rng.choice(["compact", "restart", "constrain", "progress", "edit", *[""] * 9])
        if number == 120:
            session = session.hand_off("second", now)
            name, view, hits = session.name, [], Counter()
        elif event == "compact":
            session.compact(now)
            view, hits = [], Counter()
        elif event == "restart":
            keep.close()
            keep = Keep.open(tmp_path / "home")
            shop = keep.workspace(tmp_path)
            session = shop.session(name)
        elif event == "constrain":
            kept = shop.tasks.get(task.id).constraints[-5:]
            shop.tasks.update(task.id, constraints=[*kept, f"Leave table {number} alone"], now=now)
        elif event == "progress":
            shop.tasks.update(task.id, next_action=f"step {number}", now=now)
        elif event == "edit":
            text = f"The {subject} service listens on port {7000 + number}"
            shop.edit(facts[subject], text=text, now=now)
        events[event] += 1

        prompt = rng.choice([f"which port does the {subject} service use?", "continue", "fix it"])
        context = session.turn(f"u{number}", prompt, now)
        assert session.turn(f"u{number}", prompt, now) == context
        view.append(context)
        hits.update(hit.id for hit in context.hits)
        events["hits"] += len(context.hits)
        if subject in prompt:
            assert any(shop.show(facts[subject]).memory.text in given.text for given in view)
        if rng.random() < 0.03:
            session.compact(now)
            view, hits = [session.context(now=now)], Counter()
        shop.record([Message(f"a{number}", name, "assistant", f"Finished part {number}.", now)])

        seen, current = "\n".join(given.text for given in view), shop.tasks.get(task.id)
        assert all(line in seen for line in (*current.constraints, current.next_action))
        assert max(hits.values(), default=0) <= 1
        assert not context.warnings
        stored = {receipt.id: receipt.context.text for receipt in session.receipts(len(view) + 1)}
        assert [stored[given.receipt] for given in view] == [given.text for given in view]
    keep.close()
    assert (len(events), min(events.values()) > 5) == (7, True)
