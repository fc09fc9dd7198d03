"""Carrying a home's store to PostgreSQL, and back."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from starkeep.domain.errors import InvalidInputError, NotFoundError, StoreUnavailableError
from starkeep.forgetting import following
from starkeep.recall.library import Library
from starkeep.store import backups, location, schema, transfer, workspaces
from starkeep.store.database import Database
from starkeep.store.location import URL_FILE, URL_VARIABLE
from starkeep.store.schema import STORE_FILE

POSTGRES, SQLITE = "postgres", "sqlite"


@dataclass(frozen=True, slots=True)
class Moved:
    source: str
    target: str
    rows: int
    """Each was read back from the target and found the same."""
    backup: str = ""
    """Of the SQLite store, whose own file is gone."""


def move(home: Path, to: str, url: str | None, *, with_sealed: bool = False) -> Moved:
    if to not in (POSTGRES, SQLITE):
        # It may be a URL, so it is not repeated.
        raise InvalidInputError(
            f"A store moves to {POSTGRES} or to {SQLITE}. Put the URL in {URL_VARIABLE}, "
            "where other users of this machine cannot see it."
        )
    if not (url := url or location.url_for(home)):
        raise InvalidInputError(f"Set {URL_VARIABLE} to the PostgreSQL database's URL.")
    return _to_postgres(home, url, with_sealed) if to == POSTGRES else _to_sqlite(home, url)


def _to_postgres(home: Path, url: str, with_sealed: bool) -> Moved:
    if not schema.has_file_store(home):
        raise NotFoundError(
            f"{home} holds no SQLite store to move. To join the database, run: starkeep setup"
        )
    with (
        closing(schema.open_store(home, url="")) as source,
        closing(schema.open_store(home, url=url)) as target,
    ):
        # Writers wait, and then find the tables gone. None can write to what is left behind.
        with source.writing():
            sealed = [w.name for w in workspaces.everything(source) if w.sealed]
            if sealed and not with_sealed:
                raise InvalidInputError(
                    f"Everyone with the URL could read the sealed {', '.join(sealed)}. "
                    "Export and erase what must stay here, or add --with-sealed."
                )
            rows = _fill(source, target)
            backups.make(source, backup := backups.new_path(home, "before-move"))
            following.mark_as_followed(target, home)
            location.write_note(home, URL_FILE, url)
            transfer.drop_tables(source)
        # In case another process keeps the file from being deleted, as Windows lets it.
        with suppress(StoreUnavailableError):
            source.vacuum()
            source.truncate_log()
    with suppress(OSError):
        for file in sorted(home.glob(f"{STORE_FILE}*")):
            file.unlink()
    return Moved(source.place, target.place, rows, str(backup))


def _to_sqlite(home: Path, url: str) -> Moved:
    """Other machines may still be using the database, so it is left as it is."""
    with closing(schema.open_store(home, url=url)) as source:
        if transfer.is_empty(source):
            raise NotFoundError(f"{source.place} holds nothing to move.")
        following.follow(source, home)
        with closing(schema.open_store(home, url="")) as target:
            with source.snapshot() as view:
                rows = _fill(view, target)
            (home / URL_FILE).unlink(missing_ok=True)
            with closing(Library(target, home)) as library:
                library.sweep()
                library.catch_up()
    return Moved(source.place, target.place, rows)


def _fill(source: Database, target: Database) -> int:
    with source.long_job(), target.long_job(), target.writing():
        if transfer.is_empty(target):
            return transfer.replace_rows(source, target)
        # A move that was cut short may have got this far.
        if (found := transfer.checksums(target)) == transfer.checksums(source):
            return sum(checksum.rows for checksum in found.values())
    raise InvalidInputError(
        f"{target.place} holds a store already, and nothing was changed. "
        "To join the two, export from one and import into the other."
    )
