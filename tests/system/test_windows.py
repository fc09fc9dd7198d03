"""Access lists, and files that another program is holding."""

import errno
import sys
import threading
from contextlib import contextmanager

import pytest

from starkeep import Keep
from starkeep.cli import is_closed_pipe
from starkeep.store.schema import STORE_FILE
from starkeep.system import files
from tests.store.support import chatter

if sys.platform != "win32":
    pytest.skip("about Windows", allow_module_level=True)

import _winapi

from starkeep.system import access_lists

OPEN_TO_ALL = "D:(A;OICI;FA;;;WD)"


@contextmanager
def held(path):
    """As a scanner holds it, shared with no one."""
    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def exposed(*paths):
    return [path for path in paths if access_lists.is_open_to_all(path)]


@pytest.fixture
def public(tmp_path):
    """Like a second drive."""
    (folder := tmp_path / "public").mkdir()
    access_lists.write(folder, OPEN_TO_ALL)
    assert exposed(folder)
    return folder


def test_a_home_on_an_open_drive_is_private(public):
    with Keep.open(public / "home") as keep:
        keep.workspace(public).remember("Refunds are stored in cents")
        assert not exposed(keep.home, keep.home / STORE_FILE, keep.home / f"{STORE_FILE}-wal")
    assert exposed(public)


def test_a_home_that_was_copied_there_becomes_private_and_other_files_stay_as_they_are(public):
    Keep.open(home := public / "home").close()
    (home / "theirs.txt").touch()
    for path in (home, *home.iterdir()):
        access_lists.write(path, OPEN_TO_ALL)
    Keep.open(home).close()

    assert exposed(home, *home.iterdir()) == [home / "theirs.txt"]


def test_a_backup_on_an_open_drive_is_private(keep, public):
    keep.backup(public / "copy.sqlite3")
    assert not exposed(public / "copy.sqlite3")


def test_a_rename_waits_for_a_reader(tmp_path):
    draft, path = tmp_path / "draft", tmp_path / "settings"
    draft.write_text("new")
    path.write_text("old")
    with path.open() as reader:
        with pytest.raises(PermissionError):
            draft.replace(path)
        threading.Timer(0.2, reader.close).start()
        files.replace(draft, path)
    assert path.read_text() == "new"


def test_a_read_only_file_is_removed_and_a_held_one_is_reported(tmp_path):
    (path := tmp_path / "backup").touch()
    with held(path), pytest.raises(PermissionError):
        files.remove(path, patience_s=0.05)
    path.chmod(0o400)
    files.remove(path)
    assert not path.exists()


@pytest.mark.parametrize("pattern", ["meta.json", ".managed.json", "*.idx", "*.store"])
def test_an_index_that_is_held_is_not_taken_for_a_damaged_one(tmp_path, pattern):
    with Keep.open() as keep:
        keep.workspace(tmp_path).record(chatter(300))
    [file] = keep.home.glob(f"index/*/{pattern}")
    with held(file), Keep.open() as keep:
        assert keep.workspace(tmp_path).search("item299")

    assert list(keep.home.glob("index/*")) == [file.parent]


def test_an_error_of_windows_is_not_taken_for_a_closed_pipe():
    assert is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"))
    assert not is_closed_pipe(OSError(0, "The request is not supported", None, 50))


def test_a_folder_goes_once_its_files_are_let_go(tmp_path):
    (folder := tmp_path / "index").mkdir()
    with (folder / "segment").open("w") as reader:
        assert not files.remove_folder(folder, patience_s=0.05)
        threading.Timer(0.2, reader.close).start()
        assert files.remove_folder(folder)
    assert not folder.exists()
