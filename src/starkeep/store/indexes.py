"""Which indexes were ever built, so that a lost one can be told from one that is yet to come."""

from contextlib import closing, suppress

from starkeep.domain.errors import StoreUnavailableError
from starkeep.store.database import Database


def was_built(db: Database, folder: str) -> bool:
    """Never on a shared store, where it may have been built in another home."""
    sql = "SELECT 1 FROM built_indexes WHERE folder = ?"
    return not db.is_shared and bool(db.rows(sql, folder))


def note_built(db: Database, folder: str) -> None:
    """A search must not wait for the lock, and the next commit tries again."""
    if not (db.is_shared or was_built(db, folder)):
        with suppress(StoreUnavailableError), closing(db.hasty()) as hasty, hasty.writing():
            hasty.run("DELETE FROM built_indexes WHERE folder NOT IN (SELECT folder FROM shelves)")
            hasty.run("INSERT INTO built_indexes VALUES (?) ON CONFLICT DO NOTHING", folder)
