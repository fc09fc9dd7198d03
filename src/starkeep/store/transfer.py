"""Carrying every row from one store to another, whatever its tables are, and checking it."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from starkeep.domain.errors import StoreDamagedError
from starkeep.store import schema
from starkeep.store.database import Database, Row
from starkeep.store.sqlite import SqliteDatabase
from starkeep.system import files

# These describe a database, and are no part of what it holds.
_BOOKKEEPING = {"migrations", "commits"}


@dataclass(slots=True)
class Checksum:
    """Of a table's rows in any order. Python salts its hashes, so it holds only in one process."""

    rows: int = 0
    total: int = 0

    def passing(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.rows += 1
            self.total += hash(row)
            yield row


def tables_in_order(db: Database) -> list[str]:
    """Each after those that it points to."""
    names = sorted(set(db.tables()) - _BOOKKEEPING)
    graph = {name: sorted(set(db.referenced_by(name)) - {name}) for name in names}
    return list(TopologicalSorter(graph).static_order())


def is_empty(db: Database) -> bool:
    return not any(db.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in tables_in_order(db))


def checksums(db: Database) -> dict[str, Checksum]:
    """For a transaction or a snapshot."""
    found = {table: Checksum() for table in tables_in_order(db)}
    for table, checksum in found.items():
        for _ in checksum.passing(db.scan(table, sorted(db.columns(table)))):
            pass
    return found


def replace_rows(source: Database, target: Database) -> int:
    """Make the target hold exactly the rows of a transaction or a snapshot, and count them.

    It commits only once every row has been read back and found the same.
    """
    sent = {table: Checksum() for table in tables_in_order(source)}
    with source.long_job(), target.long_job(), target.writing():
        for table in reversed(sent):
            target.run(f"DELETE FROM {table}")
        for table, checksum in sent.items():
            columns = sorted(source.columns(table))
            target.load(table, columns, checksum.passing(source.scan(table, columns)))
        if (arrived := checksums(target)) != sent:
            wrong = min(table for table in sent | arrived if sent.get(table) != arrived.get(table))
            raise StoreDamagedError(
                f"The table {wrong} did not arrive in {target.place} as it left {source.place}. "
                "Nothing was changed."
            )
    return sum(checksum.rows for checksum in sent.values())


def drop_tables(db: Database) -> None:
    with db.writing():
        for table in (*reversed(tables_in_order(db)), *_BOOKKEEPING):
            db.run(f"DROP TABLE {table}")


def copy_to_file(source: Database, path: Path) -> None:
    """In the source's own format, which may be an older one."""
    files.create_private(path)
    with closing(SqliteDatabase(path)) as copy:
        schema.migrate(copy, schema.version_of(source))
        replace_rows(source, copy)
