"""The PostgreSQL driver.

Writers take turns, as in SQLite, on one lock that each holds until its commit is visible. So
sequence numbers commit in order, and a reader that has seen number n has seen all before it.
"""

import math
import re
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import psycopg
from psycopg import errors
from psycopg.pq import TransactionStatus

from starkeep.domain.errors import InvalidInputError, StoreUnavailableError
from starkeep.domain.ids import new_id
from starkeep.store.database import LOCK_TIMEOUT_S, Database, Row, damaged, not_unicode
from starkeep.store.postgres_connection import Address, Connection

# A laptop that sleeps inside a transaction would otherwise keep every machine from writing.
SILENT_WRITER_S = 60
_LOCK = "SELECT pg_advisory_xact_lock(hashtext('starkeep'), hashtext(current_schema()))"
# A server that waits for a lock is silent too, and should be the first to say so.
_GRACE_S = 1.0
_POLL_S = 0.05
_READERS_PATIENCE_S = 5.0
_IDLE_CONNECTIONS = 4
_PAGE = 2000
_ANSWERS_KEPT, _SHORT_ANSWER = 64, 16
_MOST_UNSENT = 32
_NOW = "extract(epoch FROM clock_timestamp())::bigint"
_COMMITS_KEPT_S = 86_400
_OWN_TABLE = "relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))"
_FAILURES = (psycopg.Error, TimeoutError, UnicodeEncodeError)

_COMMENT_TEXT_OR_PLACE = re.compile(r"--[^\n]*|'[^']*'|\?")
_UNSENDABLE = re.compile(r"[\0\ud800-\udfff]")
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


@dataclass(slots=True)
class _Transaction:
    connection: Connection
    has_written: bool = False
    answers: dict[tuple[str, str], list[Row]] = field(default_factory=dict)
    """Short ones. No one else can change them meanwhile, and a turn asks the same many times."""

    def read(self, sql: str, parameters: Sequence[object]) -> list[Row]:
        question = (sql, repr(parameters))
        if (rows := self.answers.get(question)) is None:
            rows = self.connection.fetch(sql, parameters)
            if len(self.answers) >= _ANSWERS_KEPT:
                self.answers.clear()
            # The server's own tables and functions do change.
            if len(rows) <= _SHORT_ANSWER and "pg_" not in sql:
                self.answers[question] = rows
        return list(rows)

    def note_write(self, sql: str) -> None:
        """Anything but an insert can cascade to other tables."""
        self.has_written = True
        table = re.split(r"\W+", sql, maxsplit=3)[2] if sql.startswith("INSERT INTO ") else ""
        self.answers = {key: rows for key, rows in self.answers.items() if table not in key[0]}


class PostgresDatabase(Database):
    """A connection is borrowed for a statement or a transaction, so idle threads hold none."""

    def __init__(
        self, url: str | Address, machine: str, lock_timeout_s: float = LOCK_TIMEOUT_S
    ) -> None:
        self._address = url if isinstance(url, Address) else Address(url)
        self.place, self.machine = self._address.place, machine
        self._lock_timeout_s = lock_timeout_s
        self._local: threading.local | SimpleNamespace = threading.local()
        self._idle: list[Connection] = []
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
            self._give_back(connection)
            return rows
        except _FAILURES as error:
            raise self._explain(error) from error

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
        """So that small writes cost the lock no round trips of their own.

        One that the server refuses dooms the transaction, whenever that is heard.
        """
        transaction = self.transaction
        if not transaction or self._is_patient or not sql.startswith(("INSERT", "UPDATE")):
            return False
        fits = len(transaction.connection.unsent) + len(rows) <= _MOST_UNSENT
        if not (fits and all(_is_plain(value) for row in rows for value in row)):
            return False
        self._writer(sql).unsent += [(_dialect(sql)[0], row, None) for row in rows]
        return True

    @property
    def transaction(self) -> _Transaction | None:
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
        transaction = self._local.transaction = _Transaction(connection)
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
            self._give_back(connection)

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        with self._explained():
            connection, _ = self._start("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1")
        view = PostgresDatabase(self._address, self.machine, self._lock_timeout_s)
        # A generator that reads it may be resumed by any thread.
        view._local = SimpleNamespace(transaction=_Transaction(connection))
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
        self._give_back(connection)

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
        self._close_idle()

    @property
    def _is_patient(self) -> bool:
        return getattr(self._local, "is_patient", False)

    def _use(self, connection: Connection) -> Connection:
        connection.patience_s = math.inf if self._is_patient else self._lock_timeout_s + _GRACE_S
        return connection

    def _writer(self, sql: str) -> Connection:
        assert self.transaction
        self.transaction.note_write(sql)
        return self._use(self.transaction.connection)

    def _start(
        self, sql: str, parameters: Sequence[object] | None = None
    ) -> tuple[Connection, list[Row]]:
        """Borrow a connection, and run on it something that is safe to run twice."""
        self._check_open()
        try:
            connection, is_new = self._idle.pop(), False
        except IndexError:
            patience_s = self._lock_timeout_s + _GRACE_S
            connection, is_new = self._address.connect(self._lock_timeout_s, patience_s), True
        try:
            if parameters is not None:
                return connection, self._use(connection).fetch(sql, parameters)
            self._use(connection).script(sql)
            return connection, []
        except BaseException as error:
            self._give_back(connection)
            if is_new or not (connection.closed and isinstance(error, psycopg.Error)):
                raise
        # The server has restarted since that one was last used.
        self._close_idle()
        return self._start(sql, parameters)

    def _give_back(self, connection: Connection) -> None:
        connection.unsent.clear()
        status = connection.pgconn.transaction_status
        if status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            with suppress(*_FAILURES):
                connection.script("ROLLBACK")
            status = connection.pgconn.transaction_status
        has_room = not self._closed and len(self._idle) < _IDLE_CONNECTIONS
        if status == TransactionStatus.IDLE and has_room:
            self._idle.append(connection)
        else:
            connection.close()

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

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
        except _FAILURES as error:
            if not (was_open and connection.closed and self._was_committed(token)):
                raise self._explain(error) from error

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
                raise self._locked()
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
        except _FAILURES as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> Exception:
        reason = self._address.reason(error)
        if isinstance(error, UnicodeEncodeError):
            return not_unicode(error)
        if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
            return damaged(self.place, reason)
        if isinstance(error, errors.LockNotAvailable):
            return self._locked()
        if isinstance(error, psycopg.DataError | errors.ProgramLimitExceeded):
            return InvalidInputError(f"PostgreSQL cannot take this: {reason}.")
        if isinstance(
            error,
            TimeoutError
            | psycopg.OperationalError
            | psycopg.InternalError
            | errors.InsufficientPrivilege
            | errors.InvalidSchemaName,
        ):
            return StoreUnavailableError(f"Cannot use {self.place}: {reason}. Check the server.")
        return error


def _is_plain(value: object) -> bool:
    """Whether the driver is sure to take it, and it cannot change while it waits."""
    if isinstance(value, str):
        return not _UNSENDABLE.search(value)
    return value is None or isinstance(value, int | float | bytes)
