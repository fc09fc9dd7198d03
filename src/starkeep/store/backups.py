"""Backups: whole, checked SQLite files, whichever driver the store has."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from starkeep.domain.clock import moment
from starkeep.domain.errors import BadFileError, StoreError, StoreUnavailableError
from starkeep.domain.ids import new_id
from starkeep.store import erasing, schema
from starkeep.store.database import Database, damaged
from starkeep.store.sqlite import SqliteDatabase
from starkeep.system import files

FOLDER = "backups"
SUFFIX = ".sqlite3"
_TRIES = 3
_ABANDONED_S = 86_400


def new_path(home: Path, reason: str = "") -> Path:
    """Names sort by time."""
    name = f"{moment():%Y%m%dT%H%M%S.%f}Z{'-' * bool(reason)}{reason}{SUFFIX}"
    return home / FOLDER / name


def in_home(home: Path) -> list[Path]:
    """Oldest first."""
    return sorted((home / FOLDER).glob(f"*{SUFFIX}"), key=lambda p: (p.stat().st_mtime_ns, p))


def make_for_owner(db: Database, home: Path, wanted: Path | None) -> Path:
    """In the home, in a folder, or under a name that nothing has yet."""
    path = new_path(home)
    if wanted:
        path = (wanted / path.name if wanted.is_dir() else wanted).resolve()
        if path.exists():
            raise BadFileError(f"{path} exists, and a backup replaces nothing. Choose a new name.")
        if not path.parent.is_dir():
            raise BadFileError(f"There is no folder {path.parent}.")
        if path.is_relative_to(home.resolve()) and path.parent != home.resolve() / FOLDER:
            raise BadFileError(f"In the home, backups belong in {home / FOLDER}.")
        # A full disk must not stop a backup to another.
        with suppress(StoreUnavailableError):
            erasing.note_copy(db, str(path))
    make(db, path)
    return path


def among(names: list[str]) -> list[str]:
    """Of files named from the home, the backups. A draft is none yet."""
    paths = {name: Path(name) for name in names}
    return [n for n, path in paths.items() if path.parts[0] == FOLDER and path.name[0] != "."]


def stand_in(db: Database, home: Path, doomed: list[str]) -> Path | None:
    """The latest backup that has missed no erasing, and is not about to be deleted."""
    mark, going = erasure_mark(db), {home / name for name in doomed}
    kept = (path for path in reversed(in_home(home)) if path not in going)
    return next((path for path in kept if erasure_mark_of(path) == mark), None)


def lack_stand_in(db: Database, home: Path, doomed: list[str]) -> bool:
    """Whether deleting these files would take the owner's last backup."""
    return any((home / name).exists() for name in among(doomed)) and not stand_in(db, home, doomed)


def make_stand_in(db: Database, home: Path, doomed: list[str]) -> None:
    make(db, new_path(home, "after-erase"), [str(home.resolve() / name) for name in doomed])


def make(db: Database, path: Path, unnamed: Sequence[str] = ()) -> None:
    """Writers go on meanwhile. The file appears only once it is whole and checked.

    It does not mention the `unnamed` files, whose names can hold erased text.
    """
    try:
        path.parent.mkdir(mode=files.FOLDER_MODE, exist_ok=True)
        _clear_drafts(db, path.parent)
        for _ in range(_TRIES):
            if _try(db, path, unnamed):
                return
    except OSError as error:
        raise BadFileError(f"Cannot write {path}: {error.strerror}.") from error
    raise StoreUnavailableError("Text was being erased during the backup. Try again.")


def _clear_drafts(db: Database, folder: Path) -> None:
    """A backup that was killed leaves a hidden copy of the whole store."""
    # An upgrade that a hook's deadline cuts short begins again on each prompt.
    for left in folder.glob(".held-*") if db.in_transaction else ():
        files.remove(left)
    for left in folder.glob(".draft-b_*"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_S:
                files.remove(left)


def _try(db: Database, path: Path, unnamed: Sequence[str]) -> bool:
    draft = path.with_name(f".{'held' if db.in_transaction else 'draft'}-{new_id('b')}")
    try:
        db.copy_to(draft)
        if not draft.exists():
            return False
        with closing(SqliteDatabase(draft)) as copy:
            if unnamed:
                erasing.end(copy, [erasure.id for erasure in erasing.pending(copy)])
                erasing.drop_copies(copy, list(unnamed))
                copy.vacuum()
            if problems := copy.problems():
                raise damaged(db.place, problems[0])
            erased = erasure_mark(copy)
        # An erasing that began meanwhile has not seen this file, and the file has missed it.
        with db.writing():
            if erasure_mark(db) != erased:
                return False
            files.put_in_place(draft, path)
        return True
    finally:
        files.remove(draft)


def erasure_mark(db: Database) -> str:
    """Changes with every erasing, whatever the machines' clocks say. Forgetting leaves it be."""
    [(count, times)] = db.rows(
        "SELECT COUNT(*), COALESCE(SUM(time % 1000000007), 0) FROM tombstones"
        " WHERE workspace_id = '' AND (print = 'erased' OR print LIKE '%:%')"
    )
    return f"{count}:{times}"


def erasure_mark_of(path: Path) -> str:
    """Empty for anything but a backup."""
    with suppress(OSError, StoreError):
        if path.suffix == SUFFIX:
            with closing(schema.open_file(path)) as backup:
                return erasure_mark(backup)
    return ""
