import random
import time
from concurrent.futures import ThreadPoolExecutor

from starkeep import Keep
from tests.store.support import chatter, claude_log, exported, start
from tests.support import texts

SAVING = """
for n in range(25):
    shop.remember(f"Shelf{sys.argv[2]}x{n} holds crate{sys.argv[2]}y{n}")
"""
WRITING_FOREVER = """
for n in range(10**6):
    name = f"r{sys.argv[2]}n{n}"
    shop.record(Message(str(i), name, "assistant", f"{name}w{i} packed") for i in range(130))
    print(name, shop.remember(f"Crate {name}").id)
"""
INDEXING_FOREVER = """
while True:
    keep.reindex(lambda _: print("indexing"))
"""
RESTORING_FOREVER = """
while True:
    for backup in sys.argv[2:]:
        print(Keep.restore(backup).backup)
"""
IMPORTING = """
from starkeep.memory import recording
recording.BATCH_MESSAGES = 50
keep.import_files(sys.argv[2], progress=lambda stage, *_: stage == "Importing" and print(stage))
"""


def killed(process, delay_s):
    """Kill it a moment after its first line, and return the whole lines that it printed."""
    with process:
        first = process.stdout.readline()
        time.sleep(delay_s)
        process.kill()
        output = first + process.stdout.read()
    assert "Traceback" not in output
    return output.split("\n")[:-1]


def test_eight_processes_can_create_and_fill_one_store(tmp_path):
    processes = [start(SAVING, tmp_path, number) for number in range(8)]
    assert [(p.communicate()[0], p.returncode) for p in processes] == [("", 0)] * 8
    with Keep.open() as keep:
        [shop] = keep.workspaces()
        facts = texts(shop.memories())
        assert len(set(facts)) == 200
        assert all(shop.search(fact.split()[0])[0].text == fact for fact in facts)
        assert keep.problems() == []


def test_every_acknowledged_write_survives_a_kill(tmp_path):
    chance, acknowledged = random.Random(1), []
    for run in range(5):
        acknowledged += killed(start(WRITING_FOREVER, tmp_path, run), chance.uniform(0, 0.2))
    with Keep.open() as keep:
        shop = keep.workspace(tmp_path)
        saved = {memory.id for memory in shop.memories()}
        for name, memory_id in map(str.split, acknowledged):
            assert memory_id in saved
            assert shop.search(f"{name}w129")[0].text == f"{name}w129 packed"
        assert {session.messages for session in shop.recent(1000)} == {130}
        assert keep.problems() == []


def test_a_kill_while_indexing_changes_no_result(keep, shop):
    shop.record(chatter(1500))
    before = texts(shop.search("invoice batch7"))
    for delay_s in (0, 0.01, 0.04):
        killed(start(INDEXING_FOREVER, shop.path), delay_s)
        assert texts(shop.search("invoice batch7")) == before
    assert keep.problems() == []


def test_a_killed_import_resumes(keep, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, [f"look at part{n}" for n in range(1500)])
    for delay_s in (0, 0.03):
        killed(start(IMPORTING, shop.path, log), delay_s)
    kept = shop.stats().messages
    assert kept > 0
    assert keep.import_files(log).messages == 1500 - kept
    assert shop.search("part1499")[0].text == "look at part1499"
    assert keep.problems() == []


def test_a_killed_restore_leaves_one_store_or_the_other(keep, shop, tmp_path):
    states = {}
    for session in ("first", "second"):
        shop.record(chatter(300, session))
        states[keep.backup(tmp_path)] = exported(keep)
    for delay_s in (0.02, 0.07, 0.15):
        killed(start(RESTORING_FOREVER, shop.path, *states), delay_s)
        assert exported(keep) in states.values()
        assert shop.search("item299")
    assert keep.problems() == []


def test_threads_can_share_one_keep(keep, shop):
    def work(number):
        shop.record(chatter(100, f"s{number}"))
        fact = shop.remember(f"Shelf{number}x holds crate{number}y").text
        return shop.search(f"Shelf{number}x")[0].text == fact

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(24)))
    assert (shop.stats().messages, len(shop.memories())) == (2400, 24)
    assert keep.problems() == []
