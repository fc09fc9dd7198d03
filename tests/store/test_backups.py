import os
import sqlite3
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.cli import main
from starkeep.domain.errors import (
    BadFileError,
    NotFoundError,
    StoreDamagedError,
    StoreTooNewError,
    StoreUnavailableError,
)
from starkeep.domain.ids import new_id
from starkeep.store import backups, changes
from starkeep.store.schema import STORE_FILE
from tests.store.support import chatter, contents, exported, start
from tests.support import chat, texts

REFUNDS, INVOICES = "Refunds are stored in cents", "Invoices go out monthly"
SECRET = "The vault codename is plumwhistle"
SAVING_UNTIL_TOLD = """
import itertools, os
for n in itertools.count():
    print(shop.remember(f"Shelf{n}x holds crate{n}y").id)
    if os.path.exists(sys.argv[2]):
        break
"""


def holders(home, word):
    return [p for p in home.rglob("*") if p.is_file() and word.encode() in p.read_bytes()]


def damage(home):
    file = home / STORE_FILE
    file.write_bytes(b"\xa5" * 4096 + file.read_bytes()[4096:])
    return file.read_bytes()


def test_an_open_keep_sees_the_restored_store_and_can_undo_that(keep, shop):
    shop.remember(REFUNDS)
    shop.record(chatter(300))
    earlier, backup = exported(keep), keep.backup()
    shop.remember(INVOICES)
    shop.record(chatter(300, "later"))
    later, head = exported(keep), changes.head(keep.library.db)
    assert shop.search("invoices monthly")[0].text == INVOICES

    restored = Keep.restore()
    assert (restored.backup, restored.knew_erasures) == (str(backup), True)
    assert exported(keep) == earlier
    assert INVOICES not in texts(shop.search("invoices monthly"))
    shop.remember("Taxes are rounded down")
    assert [c.action for c in changes.since(keep.library.db, head)] == ["restored", "created"]

    Keep.restore(restored.replaced)
    assert exported(keep) == later
    assert shop.search("invoices monthly")[0].text == INVOICES
    assert keep.problems() == []


def test_a_backup_holds_every_row_and_restores_into_another_home(keep, shop, tmp_path):
    shop.record(chatter(300))
    shop.session("monday").turn("m1", "Remember that 退款按分存储")
    backup = keep.backup(tmp_path)
    assert contents(backup) == contents(keep)
    restored = Keep.restore(backup, home=tmp_path / "new")
    assert (restored.replaced, restored.knew_erasures) == ("", False)
    with Keep.open(tmp_path / "new") as new:
        assert exported(new) == exported(keep)
        assert texts(new.workspace(shop.path).search("退款")) == texts(shop.search("退款"))


def test_no_write_is_lost_to_a_restore(keep, shop, tmp_path):
    shop.remember(REFUNDS)
    backup = keep.backup()
    with start(SAVING_UNTIL_TOLD, shop.path, tmp_path / "stop") as writer:
        first = writer.stdout.readline()
        try:
            replaced = Keep.restore(backup).replaced
        finally:
            (tmp_path / "stop").touch()
        acknowledged = set((first + writer.stdout.read()).split())
    Keep.restore(replaced, home=tmp_path / "old")
    with Keep.open(tmp_path / "old") as old:
        before = {memory.id for memory in old.workspace(shop.path).memories()}
    after = {memory.id for memory in shop.memories()}
    assert first.strip() in before - after
    assert acknowledged <= before | after


@pytest.mark.parametrize("way", ["text", "memory", "message", "workspace"])
def test_what_was_erased_since_stays_erased(keep, shop, blog, tmp_path, way):
    blog.remember(REFUNDS)
    shop.record(chat("monday", SECRET, ("assistant", f"Noted. {SECRET}")))
    if way != "message":
        memory = shop.remember(SECRET)
    backup = keep.backup(tmp_path)
    [said] = [h.id for h in shop.search("vault") if h.message_ids == ["monday-1"]] or [""]
    erased = {
        "text": lambda: keep.erase_text("plumwhistle"),
        "memory": lambda: shop.erase(memory.id),
        "message": lambda: shop.erase(said),
        "workspace": shop.erase_workspace,
    }[way]()
    assert erased.outside == [str(backup)]
    Keep.restore(backup)
    assert "plumwhistle" not in str(exported(keep))
    assert holders(keep.home, "plumwhistle") == []
    assert texts(blog.search("refunds")) == [REFUNDS]


def test_sealing_and_turning_off_outlast_a_restore(keep, shop, blog):
    shop.remember(REFUNDS, scope="global")
    blog.remember(INVOICES)
    backup = keep.backup()
    shop.seal()
    shop.switch(on=False)
    Keep.restore(backup)
    assert not shop.is_on
    assert texts(blog.search("refunds")) == []


def test_a_backup_that_an_erase_overtakes_is_made_again(keep, shop, tmp_path, monkeypatch):
    shop.remember(SECRET)
    copy_to = keep.library.db.copy_to

    def copy_and_erase(path):
        copy_to(path)
        monkeypatch.setattr(keep.library.db, "copy_to", copy_to)
        keep.erase_text("plumwhistle")

    monkeypatch.setattr(keep.library.db, "copy_to", copy_and_erase)
    (tmp_path / "disk").mkdir()
    assert keep.backup(tmp_path / "disk").exists()
    assert holders(tmp_path / "disk", "plumwhistle") == []


def test_a_row_that_arrives_changed_undoes_the_whole_restore(keep, shop, monkeypatch):
    shop.remember(REFUNDS)
    backup = keep.backup()
    shop.remember(INVOICES)
    before, driver = contents(keep), type(keep.library.db)
    load = driver.load

    def faulty(db, table, columns, rows):
        load(db, table, columns, rows)
        if db.place == keep.library.db.place:
            db.run("UPDATE memories SET text = text || '!'")

    monkeypatch.setattr(driver, "load", faulty)
    with pytest.raises(StoreDamagedError, match="memories did not arrive"):
        Keep.restore(backup)
    assert contents(keep) == before


@pytest.mark.parametrize("spoil", [lambda b: b"", lambda b: b[:-4096], lambda b: b'{"a": 1}\n'])
def test_a_bad_backup_is_refused(keep, shop, spoil):
    shop.remember(REFUNDS)
    backup, before = keep.backup(), contents(keep)
    backup.write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(BadFileError, match="Nothing was changed"):
        Keep.restore(backup)
    assert contents(keep) == before


def test_a_backup_from_a_newer_version_is_refused(keep):
    with closing(sqlite3.connect(backup := keep.backup())) as file:
        file.executescript("INSERT INTO migrations VALUES (999)")
    with pytest.raises(StoreTooNewError):
        Keep.restore(backup)


def test_a_backup_replaces_no_file(keep, tmp_path):
    (taken := tmp_path / "notes.txt").write_text("mine")
    for path in (taken, tmp_path / "nowhere" / "b", keep.home / f"{STORE_FILE}-journal"):
        with pytest.raises(BadFileError):
            keep.backup(path)
    assert taken.read_text() == "mine"
    with pytest.raises(NotFoundError, match="no backup"):
        Keep.restore()


@pytest.mark.sqlite
def test_a_damaged_store_is_kept_and_its_erasing_learnt_from_a_later_backup(tmp_path):
    with Keep.open() as keep:
        keep.workspace(tmp_path).remember(REFUNDS)
        keep.workspace(tmp_path).remember(SECRET)
        old = keep.backup(tmp_path)
        keep.erase_text("plumwhistle")
        keep.backup()
    broken = damage(keep.home)
    restored = Keep.restore(old)
    assert (restored.was_damaged, restored.knew_erasures) == (True, True)
    assert (keep.home / restored.replaced / STORE_FILE).read_bytes() == broken
    assert holders(keep.home, "plumwhistle") == []
    with Keep.open() as keep:
        assert texts(keep.workspace(tmp_path).search("refunds")) == [REFUNDS]


@pytest.mark.sqlite
def test_a_store_that_was_set_aside_takes_no_more_writes(keep, shop):
    shop.remember(REFUNDS)
    keep.backup()
    # As from a failing disk: only a full check finds it.
    with closing(sqlite3.connect(keep.home / STORE_FILE)) as file:
        file.executescript("INSERT INTO session_files VALUES (99, 'a.py')")
    try:
        assert Keep.restore().was_damaged
    except StoreUnavailableError as refusal:
        assert "Close your agents" in str(refusal)  # noqa: PT017 (only Windows refuses)
        return
    with pytest.raises(StoreUnavailableError, match="Start this program again"):
        shop.remember(INVOICES)
    with Keep.open() as fresh:
        assert fresh.problems() == []
        assert texts(fresh.workspace(shop.path).memories()) == [REFUNDS]


def test_the_commands_need_the_owner_and_name_the_way_back(keep, shop, capsys):
    shop.remember(REFUNDS)
    assert main(["backup"]) == 0
    shop.remember(INVOICES)
    assert main(["restore"]) == 1
    assert main(["restore", "--yes", "--workspace", shop.path]) == 1
    assert len(shop.memories()) == 2
    assert main(["restore", "--yes"]) == 0
    assert texts(shop.memories()) == [REFUNDS]
    assert backups.in_home(keep.home)[-1].name in capsys.readouterr().out


def test_a_folder_that_is_not_there_does_not_become_a_file(keep, tmp_path):
    with pytest.raises(BadFileError, match="no folder"):
        keep.backup(f"{tmp_path}/unmounted/")
    assert not (tmp_path / "unmounted").exists()


def test_a_backup_clears_the_draft_of_one_that_was_killed_and_not_of_one_at_work(keep, tmp_path):
    folder = tmp_path / "drive"
    folder.mkdir()
    killed, at_work, theirs = (folder / f".draft-{n}" for n in (new_id("b"), new_id("b"), "letter"))
    for file in (killed, at_work, theirs):
        file.touch()
    for file in (killed, theirs):
        os.utime(file, (0, 0))
    made = keep.backup(folder)
    assert set(folder.iterdir()) == {made.resolve(), at_work, theirs}
