"""An erase takes the text out of the home's backups, and never the last backup with it."""

from pathlib import Path

import pytest

from starkeep import Keep
from starkeep.cli import main
from starkeep.store import backups
from tests.store.test_backups import REFUNDS, SECRET, holders
from tests.support import texts


@pytest.fixture
def old(keep, shop):
    shop.remember(REFUNDS)
    shop.remember(SECRET)
    # A name can hold the text too.
    return [keep.backup(), keep.backup(keep.home / backups.FOLDER / "plumwhistle.sqlite3")]


def test_a_clean_backup_takes_the_place_of_the_old_ones(keep, shop, old, tmp_path):
    assert keep.erase_text("plumwhistle", preview=True).backup == str(old[0].parent)
    assert backups.in_home(keep.home) == old
    erased = keep.erase_text("plumwhistle")
    assert (erased.pending, backups.in_home(keep.home)) == (False, [Path(erased.backup)])
    assert holders(keep.home, "plumwhistle") == []
    Keep.restore(erased.backup, home=tmp_path / "new")
    with Keep.open(tmp_path / "new") as new:
        assert REFUNDS in texts(new.workspace(shop.path).memories())


def test_the_old_ones_stay_until_a_clean_one_can_be_made(keep, old, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (export := keep.home / "exports" / "note.txt").parent.mkdir()
    export.write_text(SECRET)
    with monkeypatch.context() as patch:
        patch.setattr(keep.library.db, "copy_to", full_disk)
        erased = keep.erase_text("plumwhistle")
    assert (erased.pending, erased.backup, export.exists()) == (True, "", False)
    assert backups.in_home(keep.home) == old
    finished = keep.finish_erasing()
    assert (finished.pending, backups.in_home(keep.home)) == (False, [Path(finished.backup)])
    assert holders(keep.home, "plumwhistle") == []


def test_a_home_with_no_backup_is_given_none(keep, shop):
    shop.remember(SECRET)
    assert (keep.erase_text("plumwhistle").backup, backups.in_home(keep.home)) == ("", [])


@pytest.mark.usefixtures("old")
def test_the_command_names_the_new_backup(keep, capsys):
    assert main(["erase", "plumwhistle", "--yes"]) == 0
    [new] = backups.in_home(keep.home)
    assert new.name in capsys.readouterr().out
