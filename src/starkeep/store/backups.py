"""Backups: whole, checked SQLite files, whichever driver the store has."""

from contextlib import closing
from pathlib import Path

from starkeep.domain.clock import moment
from starkeep.domain.errors import BadFileError, StoreUnavailableError
from starkeep.domain.ids import new_id
from starkeep.store import location
from starkeep.store.database import Database, Row, damaged
from starkeep.store.sqlite import SqliteDatabase

FOLDER = "backups"
SUFFIX = ".sqlite3"
_TRIES = 3


def new_path(home: Path, reason: str = "") -> Path:
    """Names sort by time."""
    name = f"{moment():%Y%m%dT%H%M%S.%f}Z{'-' * bool(reason)}{reason}{SUFFIX}"
    return home / FOLDER / name


def make(db: Database, path: Path) -> None:
    """Writers go on meanwhile. The file appears only once it is whole and checked."""
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        for _ in range(_TRIES):
            if _try(db, path):
                return
    except OSError as error:
        raise BadFileError(f"Cannot write {path}: {error.strerror}.") from error
    raise StoreUnavailableError("Text was being erased during the backup. Try again.")


def _try(db: Database, path: Path) -> bool:
    # An upgrade that a hook's deadline cuts short begins again on each prompt.
    for left in path.parent.glob(".held-*") if db.in_transaction else ():
        left.unlink()
    draft = path.with_name(f".{'held' if db.in_transaction else 'draft'}-{new_id('b')}")
    try:
        db.copy_to(draft)
        with closing(SqliteDatabase(draft)) as copy:
            if problems := copy.problems():
                raise damaged(db.place, problems[0])
            erased = _erased(copy)
        # An erasing that began meanwhile has not seen this file, and the file has missed it.
        with db.writing():
            if _erased(db) != erased:
                return False
            location.put_in_place(draft, path)
        return True
    finally:
        draft.unlink(missing_ok=True)


def _erased(db: Database) -> list[Row]:
    return db.rows("SELECT print, time FROM tombstones WHERE workspace_id = '' ORDER BY print")
