"""Three machines write, search, update one task and erase at once, while the server crashes."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from queue import Queue
from threading import Thread

from starkeep import Keep
from starkeep.store import changes
from tests.store.support import chatter, exported
from tests.support import NOW

ROUNDS = 6
MACHINE = """
import json, sys, time
from starkeep import Keep, Message
from starkeep.domain.errors import RevisionConflictError, StoreUnavailableError
from starkeep.store import changes

home, folder, task, me = sys.argv[1:]
keep = Keep.open(home, database=input())
shop, followed = keep.workspace(folder), [0]

def tell(*words):
    print(json.dumps(words), flush=True)

def insisting(work):
    while True:
        try:
            return work()
        except StoreUnavailableError as error:
            assert "may or may not" not in str(error)
            time.sleep(0.05)

def follow():
    followed.extend(c.sequence for c in changes.since(keep.library.db, followed[-1], 10**6))

def race(revision):
    try:
        shop.tasks.update(task, expected_revision=revision, next_action=f"step{revision} by {me}")
        tell("won", revision, me)
    except RevisionConflictError:
        tell("lost", revision, me)

for line in sys.stdin:
    revision = int(line)
    name = f"{me}{revision}"
    insisting(lambda: race(revision))
    for batch in range(3):
        said = [Message(f"{batch}-{n}", name, "assistant", f"Packed {name}b{batch}n{n} for invoice")
                for n in range(20)]
        insisting(lambda: shop.record(said))
        tell("recorded", name)
        assert insisting(lambda: shop.search(f"{name}b{batch}n7"))[0].text == said[7].text
        insisting(follow)
    tell("saved", insisting(lambda: shop.remember(f"Shelf{name}x holds crate{name}y")).id)
    if revision % 3 == "abc".index(me):
        insisting(lambda: shop.record([Message("s", name, "user", f"The code is quince{name}z")]))
        insisting(lambda: keep.erase_text(f"quince{name}z"))
        tell("erased", f"quince{name}z")
    tell("done")
follow()
tell("followed", followed[1:])
"""


def relay(process, told):
    for line in process.stdout:
        told.put(json.loads(line))
    told.put(["ended"])


def test_nothing_is_lost_one_update_wins_and_all_agree(keep, shop, url, postgres, tmp_path):
    shop.record(chatter(300))
    task, told, heard = shop.tasks.new("Refunds"), Queue(), []
    homes = [tmp_path / name for name in "abc"]

    def wait_for(word, times):
        while times:
            heard.append(told.get())
            assert heard[-1] != ["ended"] or word == "ended"
            times -= heard[-1][0] == word

    def tell(line):
        for machine in machines:
            print(line, file=machine.stdin, flush=True)

    with ExitStack() as stack:
        machines = []
        for home in homes:
            command = [sys.executable, "-c", MACHINE, home, shop.path, task.id, home.name]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            machines.append(stack.enter_context(subprocess.Popen(command, **pipes)))
            stack.callback(machines[-1].kill)
            Thread(target=relay, args=(machines[-1], told), daemon=True).start()
        tell(url)
        for revision in range(1, ROUNDS + 1):
            tell(revision)
            if revision in (2, 4):
                wait_for("recorded", 1)
                postgres.stop("immediate" if revision == 2 else "fast")
                postgres.start()
            wait_for("done", 3)
        for machine in machines:
            machine.stdin.close()
        wait_for("ended", 3)

    def all_told(word):
        return [words[1:] for words in heard if words[0] == word]

    winners = sorted(all_told("won"))
    assert [revision for revision, _ in winners] == list(range(1, ROUNDS + 1))
    steps = [revision.task.next_action for revision in shop.tasks.history(task.id)]
    assert set(steps) - {""} == {f"step{revision} by {who}" for revision, who in winners}
    assert {memory_id for [memory_id] in all_told("saved")} == {m.id for m in shop.memories()}
    records = exported(keep)
    packed = Counter(r["session"] for r in records if r.get("text", "").startswith("Packed"))
    assert packed == {f"{who}{n}": 60 for who in "abc" for n in range(1, ROUNDS + 1)}
    assert len(all_told("erased")) == ROUNDS
    assert "quince" not in str(records)
    logged = [change.sequence for change in changes.since(keep.library.db, 0, 10**6)]
    assert all_told("followed") == [[logged]] * 3

    queries = ["invoice batch7", "packed for invoice", "crateb3y", "the code", "quincea3z"]
    answers = []
    for home in homes:
        with Keep.open(home, database=url) as machine:
            answers.append([machine.workspace(shop.path).search(q, now=NOW) for q in queries])
            assert not machine.finish_erasing().pending
            assert any((home / "index").iterdir())
    assert answers[0] == answers[1] == answers[2]
    assert [bool(hits) for hits in answers[0]] == [True, True, True, True, False]
    assert keep.problems() == []
