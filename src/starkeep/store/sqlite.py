"""The SQLite driver."""

import json
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace

from starkeep.domain.errors import StoreDamagedError, StoreUnavailableError
from starkeep.store.database import LOCK_TIMEOUT_S, Database, Row, damaged, locked, not_unicode
from starkeep.system import files

_LOCK_POLL_S = 0.002
_LOG_PATIENCE_S = 5.0
_PAGE = 500


@lru_cache(maxsize=512)
def _dialect(sql: str) -> str:
    # Only a key declared INTEGER orders SQLite's rows, and it has 64 bits.
    for key_type in ("BIGINT", "BIGSERIAL"):
        sql = sql.replace(f"{key_type} PRIMARY KEY", "INTEGER PRIMARY KEY")
    # Its LIKE ignores the case of ASCII letters, as ILIKE does in a column collated as "C".
    sql = sql.replace(" ILIKE ", " LIKE ")
    # A list is one parameter, so that a statement is prepared once for lists of any length.
    return sql.replace("= ANY(?)", "IN (SELECT value FROM json_each(?))")


class SqliteDatabase(Database):
    """Each thread gets its own connection."""

    def __init__(self, path: Path, lock_timeout_s: float = LOCK_TIMEOUT_S) -> None:
        self.path, self.place = path, str(path)
        self._lock_timeout_s = lock_timeout_s
        self._local: threading.local | SimpleNamespace = threading.local()
        self._connections: dict[threading.Thread, sqlite3.Connection] = {}
        self._snapshots: set[Database] = set()

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        values = [json.dumps(p) if isinstance(p, list) else p for p in parameters]
        try:
            return self._connection().execute(_dialect(sql), values).fetchall()
        except (sqlite3.DatabaseError, UnicodeEncodeError) as error:
            raise self._explain(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection().executemany(sql, rows)
        except (sqlite3.DatabaseError, UnicodeEncodeError) as error:
            raise self._explain(error) from error

    @property
    def in_transaction(self) -> bool:
        return self._connection().in_transaction

    @property
    def transaction(self) -> object:
        return self._local.transaction if self.in_transaction else None

    @contextmanager
    def writing(self, *, commit: bool = True) -> Iterator[None]:
        if self.in_transaction:
            yield
            return
        self._when_unlocked("BEGIN IMMEDIATE")
        self._local.transaction = object()
        try:
            # A file that was set aside stays open, and would take writes that no one reads.
            if _identity(self.path) != self._local.identity:
                raise self._moved()
            yield
            self.run("COMMIT" if commit else "ROLLBACK")
        finally:
            if self.in_transaction:
                self.run("ROLLBACK")

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        self._check_open()
        view = SqliteDatabase(self.path, self._lock_timeout_s)
        # A generator that reads it may be resumed by any thread.
        view._local = SimpleNamespace(transaction=object())
        self._snapshots.add(view)
        try:
            view.run("BEGIN")
            view.tables()
            yield view
        finally:
            self._snapshots.discard(view)
            view.close()

    def hasty(self) -> Database:
        return SqliteDatabase(self.path, 0)

    def tables(self) -> list[str]:
        sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        return self.column(sql)

    def columns(self, table: str) -> list[str]:
        return self.column("SELECT name FROM pragma_table_info(?)", table)

    def referenced_by(self, table: str) -> list[str]:
        return self.column('SELECT "table" FROM pragma_foreign_key_list(?)', table)

    def scan(self, table: str, columns: list[str]) -> Iterator[Row]:
        try:
            cursor = self._connection().execute(f"SELECT {', '.join(columns)} FROM {table}")
            while rows := cursor.fetchmany(_PAGE):
                yield from rows
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def load(self, table: str, columns: list[str], rows: Iterable[Row]) -> None:
        places = ", ".join("?" * len(columns))
        self.run_many(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})", rows)

    def size_bytes(self) -> int:
        return int(self.value("PRAGMA page_count") * self.value("PRAGMA page_size"))

    def table_bytes(self) -> dict[str, int]:
        # Not every build of SQLite has this table.
        with suppress(sqlite3.OperationalError):
            return dict(
                self.rows(
                    "SELECT tbl_name, SUM(pgsize) FROM dbstat('main', 1) JOIN sqlite_master"
                    " USING (name) GROUP BY tbl_name"
                )
            )
        return {}

    def prepare_for_many_processes(self) -> None:
        if self.value("PRAGMA journal_mode") != "wal":
            self._when_unlocked("PRAGMA journal_mode = WAL")

    def first_damage(self) -> str:
        """What a quick read of every page finds first; empty when it finds nothing."""
        found: str = self.value("PRAGMA quick_check(1)")
        return "" if found == "ok" else found.splitlines()[-1]

    def can_write(self) -> bool:
        return os.access(self.path, os.W_OK)

    def problems(self) -> list[str]:
        try:
            found = [line for line in self.column("PRAGMA integrity_check") if line != "ok"]
            dangling = self.column("PRAGMA foreign_key_check")
        except StoreDamagedError as error:
            return [str(error)]
        return found + [f"dangling row in {table}" for table in dangling]

    def vacuum(self) -> None:
        # `secure_delete` alone leaves words in pages that were split.
        self._when_unlocked("VACUUM")

    def truncate_log(self) -> bool:
        deadline = time.monotonic() + min(self._lock_timeout_s, _LOG_PATIENCE_S)
        # Waiting inside SQLite would keep every writer out meanwhile.
        with self._without_waiting():
            while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                if time.monotonic() > deadline:
                    return False
                time.sleep(_LOCK_POLL_S)
        return True

    def copy_to(self, path: Path) -> None:
        self._check_open()
        files.create_private(path)
        # It cannot run inside a transaction, and this thread may be in one.
        with closing(SqliteDatabase(self.path, self._lock_timeout_s)) as reader:
            reader.run("VACUUM INTO ?", str(path))

    def close(self) -> None:
        self._closed = True
        self._local = threading.local()
        while self._snapshots:
            self._snapshots.pop().close()
        while self._connections:
            self._connections.popitem()[1].close()

    def expect_brief_use(self) -> None:
        # Reusing a few buffers is quicker than touching new memory for every page.
        self.run("PRAGMA cache_size = 32")

    def _when_unlocked(self, sql: str) -> None:
        """SQLite's own waiting backs off to 100 ms and so misses the gaps in a long import."""
        connection = self._connection()
        deadline = time.monotonic() + self._lock_timeout_s
        with self._without_waiting():
            while True:
                try:
                    connection.execute(sql)
                    return
                except sqlite3.DatabaseError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise self._explain(error) from error
                time.sleep(_LOCK_POLL_S)

    @contextmanager
    def _without_waiting(self) -> Iterator[None]:
        connection = self._connection()
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            connection.execute(f"PRAGMA busy_timeout = {int(self._lock_timeout_s * 1000)}")

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = self._local.connection = self._connect()
            self._local.identity = _identity(self.path)
        return connection

    def _connect(self) -> sqlite3.Connection:
        self._check_open()
        for thread in list(self._connections):
            if not thread.is_alive() and (ended := self._connections.pop(thread, None)):
                ended.close()
        try:
            connection = sqlite3.connect(
                self.path,
                timeout=self._lock_timeout_s,
                isolation_level=None,
                check_same_thread=False,
            )
            self._connections[threading.current_thread()] = connection
            # In WAL mode anything less than FULL can lose acknowledged commits at a power cut.
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute(f"PRAGMA fullfsync = {int(sys.platform == 'darwin')}")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA cache_size = -65536")
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        return connection

    def _moved(self) -> StoreUnavailableError:
        return StoreUnavailableError(
            f"The store has moved from {self.path}. Start this program again to follow it."
        )

    def _explain(self, error: Exception) -> Exception:
        code = _code(error)
        if isinstance(error, UnicodeEncodeError):
            return not_unicode(error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "UTF-8" in str(error):
            return damaged(self.path, str(error))
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return locked(self.place)
        if "no such table" in str(error) and not self.tables():
            return self._moved()
        if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            return StoreUnavailableError(
                f"Cannot use {self.path}: {error}. Check the free space and the permissions."
            )
        return error


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
