"""Work that goes on until it is killed, and for each kind, what must hold afterwards."""

import shutil
from contextlib import contextmanager
from itertools import count

from starkeep import Keep, Message
from starkeep.memory import recording
from starkeep.recall.index import Index
from starkeep.store import backups, schema
from starkeep.text.terms import term_set
from tests.faults.rig import holders, word
from tests.store.support import claude_log
from tests.support import NOW, texts

BATCH = 40
LOG_LINES = 120


def said(run, step, size=BATCH):
    turns = [f"Remember that {word(run, step)} is packed"]
    turns += [f"Checked {word(run, step, n)} on the way" for n in range(1, size)]
    return [Message(str(n), f"s{run}.{step}", "user", text, NOW) for n, text in enumerate(turns)]


def opened(root, name="home", **options):
    keep = Keep.open(root / name, **options)
    return keep, keep.workspace(root / "shop")


def indexed(home, text):
    folders = [folder for folder in (home / "index").glob("*") if Index.exists(folder)]
    return sum(sum(Index(folder).frequencies(list(term_set(text)))) for folder in folders)


def save_one(shop, run, step):
    shop.record(said(run, step))
    memory = shop.remember(f"Crate {word(run, step, 0)}")
    return run, step, memory.id, shop.tasks.new(f"Ship {run} {step}").id


def saving(acknowledge, root, run):
    _, shop = opened(root)
    for step in count():
        acknowledge(save_one(shop, run, step))


def check_saving(root, acknowledged):
    keep, shop = opened(root)
    with keep:
        sizes = {session.name: session.messages for session in shop.recent(1000)}
        assert set(sizes.values()) <= {BATCH}, "A recording is there in part."
        ids = {record.id for record in (*shop.memories(), *shop.tasks.list())}
        for run, step, *own in acknowledged:
            assert f"s{run}.{step}" in sizes, "An acknowledged recording is lost."
            assert ids.issuperset(own), "An acknowledged save is lost."
        for run, step, *_ in acknowledged[-2:]:
            assert texts(shop.search(word(run, step, BATCH - 1))) == [said(run, step)[-1].text]
            assert f"{word(run, step)} is packed" in texts(shop.search(word(run, step)))


def _log(root, run, step):
    turns = [message.text for message in said(run, step, LOG_LINES)]
    unfinished = root / "unfinished"
    unfinished.unlink(missing_ok=True)
    claude_log(unfinished, root / "shop", turns, f"s{run}.{step}")
    return unfinished.replace(root / "latest.jsonl")


def importing(acknowledge, root, run):
    recording.BATCH_MESSAGES = BATCH
    keep, _ = opened(root)
    for step in count():
        keep.import_files(_log(root, run, step))
        acknowledge(f"s{run}.{step}")


def check_importing(root, acknowledged):
    keep, shop = opened(root)
    with keep:
        sizes = {session.name: session.messages for session in shop.recent(1000)}
        assert [sizes.get(name) for name in acknowledged] == [LOG_LINES] * len(acknowledged)
        keep.import_files(root / "latest.jsonl")
        sessions = shop.recent(1000)
        assert {session.messages for session in sessions} == {LOG_LINES}
        assert len(shop.memories()) == len(sessions), "A statement was captured twice, or never."
        shop.search("checked")


def indexing(acknowledge, root, run):
    keep, shop = opened(root)
    for step in count():
        saved = save_one(shop, run, step)
        acknowledge(saved)
        keep.reindex()


def check_indexing(root, acknowledged):
    check_saving(root, acknowledged)
    keep, shop = opened(root)
    shutil.rmtree(root / "twin", ignore_errors=True)
    (root / "twin").mkdir()
    keep.library.db.copy_to(root / "twin" / schema.STORE_FILE)
    unindexed, twin = opened(root, "twin", indexing=False)
    with keep, unindexed:
        query = f"checked {word(*acknowledged[-1][:2], 7)} crate"
        hits = [[(h.id, h.score) for h in each.search(query, now=NOW)] for each in (shop, twin)]
        assert hits[0] == hits[1] != []


def erasing(acknowledge, root, run):
    keep, shop = opened(root)
    for step in count():
        shop.record(said(run, step, 6))
        secret = word(run, step)
        [memory] = [memory for memory in shop.memories() if secret in memory.text]
        keep.reindex()
        (keep.home / "exports").mkdir(exist_ok=True)
        (keep.home / "exports" / "copy").write_text(memory.text)
        acknowledge(("saved", run, step))
        erased = keep.erase_text(secret) if step % 2 else shop.erase(memory.id)
        assert not erased.pending
        acknowledge(("erased", run, step))


def check_erasing(root, acknowledged):
    keep, shop = opened(root)
    with keep:
        latest = {(run, step): state for state, run, step in acknowledged}
        for (run, step), state in list(latest.items())[-4:]:
            secret, exported = word(run, step), "".join(keep.export())
            if state == "erased" or secret not in exported:
                assert holders(keep.home, secret) == [], "An erased text is on disk."
                assert indexed(keep.home, secret) == 0, "An erased text is in an index."
            else:
                assert said(run, step)[0].text in exported, "An erase was done in part."
                assert shop.search(secret)[0].type == "memory"
            assert texts(shop.search(word(run, step, 5))) == [said(run, step)[5].text]


# It rewrites a table, as a real one may, so half of it would lose the rows.
NEXT_FORMAT = """CREATE TABLE old_revisions AS SELECT * FROM task_revisions;
DELETE FROM task_revisions;
CREATE INDEX messages_by_speaker ON messages (speaker);
INSERT INTO task_revisions SELECT * FROM old_revisions;
DROP TABLE old_revisions"""


@contextmanager
def next_format(root):
    """As if this were the next version of Starkeep."""
    schema.MIGRATIONS.append(root / "next.sql")
    try:
        yield
    finally:
        schema.MIGRATIONS.pop()


def prepare_migrating(root):
    keep, shop = opened(root, "first")
    with keep:
        save_one(shop, 0, 0)
    (root / "next.sql").write_text(NEXT_FORMAT)


def migrating(acknowledge, root, run):
    with next_format(root):
        for step in count():
            home = root / f"home{run}.{step}"
            shutil.copytree(root / "first", home)
            acknowledge(home)
            Keep.open(home).close()


def check_migrating(root, acknowledged):
    """The last home is the one that was being migrated. It becomes the one to examine."""
    shutil.rmtree(root / "home", ignore_errors=True)
    acknowledged[-1].rename(root / "home")
    keep, shop = opened(root)
    with keep:
        assert keep.library.db.value("SELECT COUNT(*) FROM migrations") == len(schema.MIGRATIONS)
        [task] = shop.tasks.list()
        assert (len(shop.tasks.history(task.id)), shop.stats().messages) == (1, BATCH)
        assert backups.in_home(keep.home), "It was migrated with no backup."
    for home in root.glob("home?*"):
        shutil.rmtree(home)


def _pair(root):
    pair = [opened(root), opened(root, "other")]
    for keep, shop in pair:
        keep.sync_folder(root / "shared").add(shop)
        keep.sync_folder(root / "shared").sync()
    return pair


def syncing(acknowledge, root, run):
    pair = _pair(root)
    for step in count():
        _, shop = pair[step % 2]
        saved = save_one(shop, run, step)
        acknowledge(saved)
        if step % 3:
            shop.erase(shop.remember(f"Secret {word(run, step, 0, 0)}").id)
        for each, _ in pair:
            each.sync_folder(root / "shared").sync()


def check_syncing(root, acknowledged):
    (keep, shop), (other, twin) = _pair(root)
    with keep, other:
        assert keep.sync_folder(root / "shared").sync().waiting == []
        other.sync_folder(root / "shared").sync()
        assert sorted(texts(shop.memories())) == sorted(texts(twin.memories()))
        assert shop.stats().messages == twin.stats().messages
    check_saving(root, acknowledged)


def saving_carelessly(acknowledge, root, run):
    """It acknowledges before it commits, which the checks must catch."""
    keep, shop = opened(root)
    with keep.library.db.writing():
        for step in count():
            acknowledge(save_one(shop, run, step))
