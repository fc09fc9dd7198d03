"""The PostgreSQL driver.

Writers take turns, as in SQLite, on one lock that each holds until its commit is visible. So
sequence numbers commit in order, and a reader that has seen number n has seen all before it.
"""

import math
import re
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from starkeep.domain.errors import StoreUnavailableError
from starkeep.domain.ids import new_id
from starkeep.store.database import LOCK_TIMEOUT_S, Database, Row, locked
from starkeep.store.postgres_connection import FAILURES, Address, Connection
from starkeep.store.postgres_pool import Pool
from starkeep.store.postgres_transaction import Transaction

# A laptop that sleeps inside a transaction would otherwise keep every machine from writing.
SILENT_WRITER_S = 60
_LOCK = "SELECT pg_advisory_xact_lock(hashtext('starkeep'), hashtext(current_schema()))"
_POLL_S = 0.05
_READERS_PATIENCE_S = 5.0
_PAGE = 2000
_NOW = "extract(epoch FROM clock_timestamp())::bigint"
_COMMITS_KEPT_S = 86_400
_OWN_TABLE = "relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))"

_COMMENT_TEXT_OR_PLACE = re.compile(r"--[^\n]*|'[^']*'|\?")
_TYPES = {"TEXT": 'TEXT COLLATE "C"', "INTEGER": "BIGINT"}


@lru_cache(maxsize=512)
def _dialect(sql: str) -> tuple[str, bool]:
    """The statement, and whether it writes."""
    numbers = count(1)

    def translated(found: re.Match[str]) -> str:
        return f"${next(numbers)}" if found[0] == "?" else found[0] * found[0].startswith("'")

    sql = _COMMENT_TEXT_OR_PLACE.sub(translated, sql).strip()
    if sql.startswith(("CREATE TABLE", "ALTER TABLE")):
        # SQLite orders text by its bytes, and all its integers have 64 bits.
        sql = re.sub(r"\b(?:TEXT|INTEGER)\b", lambda found: _TYPES[found[0]], sql)
    return sql, bool(re.match(r"(?!SELECT|WITH)|WITH.*\b(?:INSERT|UPDATE|DELETE)\b", sql, re.S))


class PostgresDatabase(Database):
    """A connection is borrowed for a statement or a transaction, so idle threads hold none."""

    def __init__(
        self, url: str | Address, machine: str, lock_timeout_s: float = LOCK_TIMEOUT_S
    ) -> None:
        self._address = url if isinstance(url, Address) else Address(url)
        self.place, self.machine = self._address.place, machine
        self._lock_timeout_s = lock_timeout_s
        self._local: threading.local | SimpleNamespace = threading.local()
        self._pool = Pool(self._address, lock_timeout_s)
        self._snapshots: set[Connection] = set()

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        statement, writes = _dialect(sql)
        try:
            if transaction := self.transaction:
                if writes:
                    return self._writer(statement).fetch(statement, parameters)
                self._use(transaction.connection)
                return transaction.read(statement, parameters)
            if writes:
                with self.writing():
                    return self.rows(sql, *parameters)
            connection, rows = self._start(statement, parameters)
            self._pool.give_back(connection)
            return rows
        except FAILURES as error:
            raise self._address.explain(error) from error

    def run(self, sql: str, *parameters: object) -> None:
        if not self._put_off(sql, [parameters]):
            self.rows(sql, *parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if not (listed := list(rows)) or self._put_off(sql, listed):
            return
        with self.writing(), self._explained():
            (connection := self._writer(sql)).flush()
            connection.statements.executemany(_dialect(sql)[0], listed)

    def _put_off(self, sql: str, rows: Sequence[Sequence[object]]) -> bool:
        transaction = None if self._is_patient else self.transaction
        return bool(transaction and transaction.put_off(_dialect(sql)[0], rows))

    @property
    def transaction(self) -> Transaction | None:
        return getattr(self._local, "transaction", None)

    @contextmanager
    def writing(self, *, commit: bool = True) -> Iterator[None]:
        if self.transaction:
            yield
            return
        silence_s = 0 if self._is_patient else SILENT_WRITER_S
        with self._explained():
            # At this level each statement sees all that was committed before the lock was won.
            connection, _ = self._start(
                "BEGIN ISOLATION LEVEL READ COMMITTED;"
                f" SET LOCAL idle_in_transaction_session_timeout = '{silence_s}s'; {_LOCK}"
            )
        transaction = self._local.transaction = Transaction(connection)
        try:
            yield
            self._local.transaction = None
            if commit and transaction.has_written:
                self._commit(connection)
            elif commit:
                # On a rollback psycopg would drop its prepared statements.
                with self._explained():
                    connection.script("COMMIT")
        finally:
            self._local.transaction = None
            self._pool.give_back(connection)

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        with self._explained():
            connection, _ = self._start("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1")
        view = PostgresDatabase(self._address, self.machine, self._lock_timeout_s)
        # A generator that reads it may be resumed by any thread.
        view._local = SimpleNamespace(transaction=Transaction(connection))
        self._snapshots.add(connection)
        try:
            yield view
        finally:
            self._snapshots.discard(connection)
            connection.close()

    @contextmanager
    def long_job(self) -> Iterator[None]:
        was_patient, self._local.is_patient = self._is_patient, True
        try:
            yield
        finally:
            self._local.is_patient = was_patient

    def hasty(self) -> Database:
        return PostgresDatabase(self._address, self.machine, 0)

    def tables(self) -> list[str]:
        return self.column(f"SELECT relname FROM pg_class WHERE {_OWN_TABLE}")

    def columns(self, table: str) -> list[str]:
        return list(self._types(table))

    def referenced_by(self, table: str) -> list[str]:
        return self.column(
            "SELECT relname FROM pg_constraint JOIN pg_class c ON c.oid = confrelid"
            " WHERE conrelid = to_regclass(?)",
            table,
        )

    def scan(self, table: str, columns: list[str]) -> Iterator[Row]:
        assert self.transaction
        connection, cursor = self._use(self.transaction.connection), new_id("c")
        with self._explained():
            connection.script(
                f"DECLARE {cursor} CURSOR FOR SELECT {', '.join(columns)} FROM {table}"
            )
            while rows := connection.fetch(f"FETCH {_PAGE} FROM {cursor}", (), prepare=False):
                yield from rows
            connection.script(f"CLOSE {cursor}")

    def load(self, table: str, columns: list[str], rows: Iterable[Row]) -> None:
        types = self._types(table)
        sql = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
        with self._explained(), self._writer(sql).cursor() as cursor, cursor.copy(sql) as copy:
            copy.set_types([types[column] for column in columns])
            for row in rows:
                copy.write_row(row)
        for column in columns:
            if sequence := self.value("SELECT pg_get_serial_sequence(?, ?)", table, column):
                # Never backwards: a rollback would not undo this.
                self.run(
                    f"SELECT setval(?, GREATEST(MAX({column}), nextval(?))) FROM {table}",
                    *(sequence, sequence),
                )
        self.run(f"ANALYZE {table}")

    def size_bytes(self) -> int:
        return sum(self.table_bytes().values())

    def table_bytes(self) -> dict[str, int]:
        sql = f"SELECT relname, pg_total_relation_size(oid) FROM pg_class WHERE {_OWN_TABLE}"
        return dict(self.rows(sql))

    def can_write(self) -> bool:
        is_primary = self.value("SELECT current_setting('transaction_read_only') = 'off'")
        return bool(is_primary and self.value("SELECT has_table_privilege('changes', 'INSERT')"))

    def problems(self) -> list[str]:
        """The server guards the pages. Reading every value makes it check them."""
        found = self.column(
            "SELECT 'invalid index ' || indexrelid::regclass FROM pg_index"
            f" JOIN pg_class c ON c.oid = indrelid WHERE {_OWN_TABLE} AND NOT indisvalid"
        )
        references = self.rows(
            "SELECT relname, a.attname, confrelid::regclass::text, b.attname FROM pg_constraint"
            " JOIN pg_class c ON c.oid = conrelid"
            " JOIN pg_attribute a ON a.attrelid = conrelid AND a.attnum = conkey[1]"
            " JOIN pg_attribute b ON b.attrelid = confrelid AND b.attnum = confkey[1]"
            f" WHERE {_OWN_TABLE} AND contype = 'f'"
        )
        with self.long_job():
            for table in self.tables():
                self.run(f"SELECT SUM(hash_record_extended(t, 0)) FROM {table} t")
            return found + [
                f"dangling row in {table}"
                for table, column, parent, key in references
                if self.rows(
                    f"SELECT 1 FROM {table} t WHERE t.{column} IS NOT NULL"
                    f" AND NOT EXISTS (SELECT 1 FROM {parent} p WHERE p.{key} = t.{column}) LIMIT 1"
                )
            ]

    def vacuum(self) -> None:
        self._outwait_readers()
        sql = f"SELECT 1 FROM pg_class WHERE {_OWN_TABLE} AND NOT pg_has_role(relowner, 'USAGE')"
        # PostgreSQL would pass over them with no more than a warning.
        if self.rows(sql):
            raise StoreUnavailableError(
                f"Only the owner of {self.place}'s tables can rewrite them."
            )
        # The planner's statistics hold samples of the rows, so they are taken afresh too.
        with self.long_job(), self._explained():
            connection, _ = self._start(f"VACUUM (FULL, ANALYZE) {', '.join(self.tables())}")
        self._pool.give_back(connection)

    def truncate_log(self) -> bool:
        """The log is the server's."""
        return True

    def copy_to(self, path: Path) -> None:
        from starkeep.store.transfer import copy_to_file

        with self.snapshot() as view, view.long_job():
            copy_to_file(view, path)

    def close(self) -> None:
        self._closed = True
        while self._snapshots:
            self._snapshots.pop().close()
        self._pool.close()

    @property
    def _is_patient(self) -> bool:
        return getattr(self._local, "is_patient", False)

    @property
    def _patience_s(self) -> float:
        return math.inf if self._is_patient else self._pool.patience_s

    def _use(self, connection: Connection) -> Connection:
        connection.patience_s = self._patience_s
        return connection

    def _writer(self, sql: str) -> Connection:
        assert self.transaction
        self.transaction.note_write(sql)
        return self._use(self.transaction.connection)

    def _start(
        self, sql: str, parameters: Sequence[object] | None = None
    ) -> tuple[Connection, list[Row]]:
        self._check_open()
        return self._pool.start(sql, parameters, self._patience_s)

    def _commit(self, connection: Connection) -> None:
        """A token goes in with the transaction, to look for if the answer is lost.

        The transaction's own id would not do: after a crash the server can give it to another.
        """
        token, was_open = new_id("c"), not connection.closed
        statements = [f"INSERT INTO commits VALUES ('{token}', {_NOW})", "COMMIT"]
        if token.endswith("00"):
            statements.insert(0, f"DELETE FROM commits WHERE time < {_NOW} - {_COMMITS_KEPT_S}")
        try:
            self._use(connection).script(*statements)
        except FAILURES as error:
            if not (was_open and connection.closed and self._was_committed(token)):
                raise self._address.explain(error) from error

    def _was_committed(self, token: str) -> bool:
        deadline = time.monotonic() + self._lock_timeout_s
        while True:
            try:
                # Once the lock is won, that transaction is over, one way or the other.
                with self.writing():
                    return bool(self.rows("SELECT 1 FROM commits WHERE token = ?", token))
            except StoreUnavailableError as error:
                if time.monotonic() > deadline:
                    raise StoreUnavailableError(
                        f"{self.place} went away during a commit, so the change may or may not "
                        "have been saved. Look before you repeat it."
                    ) from error
            time.sleep(_POLL_S)

    def _outwait_readers(self) -> None:
        """A rewrite keeps every deleted row that an older transaction could still see."""
        with self.writing():
            now = self.value("SELECT pg_current_xact_id()::xid::text")
        deadline = time.monotonic() + min(self._lock_timeout_s, _READERS_PATIENCE_S)
        while self.rows(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND pid <> pg_backend_pid() AND usename IS NOT NULL"
            " AND GREATEST(age(backend_xmin), age(backend_xid)) > age(?::xid)",
            now,
        ):
            if time.monotonic() > deadline:
                raise locked(self.place)
            time.sleep(_POLL_S)

    def _types(self, table: str) -> dict[str, int]:
        return dict(
            self.rows(
                "SELECT attname, atttypid FROM pg_attribute WHERE attrelid = to_regclass(?)"
                " AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
                table,
            )
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            raise self._address.explain(error) from error
