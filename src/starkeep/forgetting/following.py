"""Taking out of this home what another machine has erased from the store that they share."""

from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from starkeep.domain.ids import digest
from starkeep.forgetting import erase_files
from starkeep.memory.tombstones import Tombstones, of_id
from starkeep.recall.library import Library
from starkeep.store import backups, changes, exclusions, location, passages
from starkeep.store.database import Database
from starkeep.store.schema import CHECKED_ON_OPENING_BYTES

_BUT_BACKUPS = " but for backups"


def follow(db: Database, home: Path, *, hasty: bool = False, patient: bool = False) -> None:
    """A hasty caller leaves backups and large exports. Backing up a large store takes patience."""
    mark, followed = backups.erasure_mark(db), location.read_note(home, _note_name(db))
    with closing(Library(db, home, indexing=False)) as library:
        is_swept = library.sweep()
    if followed == mark:
        return
    # On first meeting a store, a home can hold no copy of it.
    if followed:
        back_up = patient or (not hasty and db.size_bytes() <= CHECKED_ON_OPENING_BYTES)
        if followed == mark + _BUT_BACKUPS and not back_up:
            return
        exports = (path.stat().st_size for path in (home / "exports").rglob("*") if path.is_file())
        if hasty and sum(exports) > CHECKED_ON_OPENING_BYTES:
            return
        left = erase_files.remove_files(db, home, _stale_copies(db, home, mark), back_up=back_up)
        if left != backups.among(left) or not is_swept:
            return
        mark += _BUT_BACKUPS * bool(left)
    # A full disk must not stop a search. This is only done again.
    with suppress(OSError):
        location.write_note(home, _note_name(db), mark)


def is_clear(db: Database, home: Path) -> bool:
    """Whether following would find nothing erased here."""
    mark = backups.erasure_mark(db)
    if location.read_note(home, _note_name(db)) in ("", mark):
        return True
    indexes = {folder.name for folder in (home / "index").glob("i_*")}
    is_swept = indexes <= {shelf.folder for shelf in passages.shelves(db)}
    return is_swept and not _stale_copies(db, home, mark)


def _stale_copies(db: Database, home: Path, mark: str) -> list[str]:
    names = erase_files.copies_holding(db, home, _Traces(db).show_in)
    return [name for name in names if backups.erasure_mark_of(home / name) != mark]


def mark_as_followed(db: Database, home: Path) -> None:
    if db.is_shared:
        location.write_note(home, _note_name(db), backups.erasure_mark(db))


def _note_name(db: Database) -> str:
    return f"followed-{digest(db.place)[:12]}"


class _Traces:
    """The erased text is gone. What is left to know it by are its records' ids, and hashes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @cached_property
    def _prints(self) -> set[str]:
        ids = changes.erased_ids(self._db)
        return {*exclusions.prints_starting(self._db, "id:"), *map(of_id, ids)}

    @cached_property
    def _tombstones(self) -> Tombstones:
        return Tombstones(self._db, "")

    def show_in(self, text: str) -> bool:
        ids = set(erase_files.RECORD_ID.findall(text))
        names_one = not self._prints.isdisjoint(map(of_id, ids))
        return names_one or self._tombstones.scrub(text) != text
