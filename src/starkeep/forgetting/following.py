"""Taking out of this home what another machine has erased from the store that they share."""

from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from starkeep.domain.ids import digest
from starkeep.forgetting import erase_files
from starkeep.memory.tombstones import Tombstones, of_id
from starkeep.recall.library import Library
from starkeep.store import backups, changes, exclusions, location
from starkeep.store.database import Database
from starkeep.store.schema import CHECKED_ON_OPENING_BYTES


def follow(db: Database, home: Path, *, hasty: bool = False) -> bool:
    """Return whether this home is now clear. A hasty caller leaves large exports to others."""
    mark, followed = backups.erasure_mark(db), location.read_note(home, _note_name(db))
    with closing(Library(db, home, indexing=False)) as library:
        is_clear = library.sweep()
    if followed == mark:
        return is_clear
    # On first meeting a store, a home can hold no copy of it.
    if followed:
        exports = (path.stat().st_size for path in (home / "exports").rglob("*") if path.is_file())
        if hasty and sum(exports) > CHECKED_ON_OPENING_BYTES:
            return False
        names = erase_files.copies_holding(db, home, _Traces(db).show_in)
        older = [name for name in names if backups.erasure_mark_of(home / name) != mark]
        if erase_files.remove_files(home, older):
            return False
    # A full disk must not stop a search. This is only done again.
    with suppress(OSError):
        location.write_note(home, _note_name(db), mark)
    return is_clear


def is_followed(db: Database, home: Path) -> bool:
    return location.read_note(home, _note_name(db)) in ("", backups.erasure_mark(db))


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
