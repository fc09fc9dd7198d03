"""Connecting to PostgreSQL, with a deadline on every answer and no password in any message."""

import logging
import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.abc import Buffer, PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8BinaryDumper, NumericBinaryLoader

from starkeep.domain.errors import InvalidInputError, StoreUnavailableError
from starkeep.store.database import Row, damaged, locked, not_unicode
from starkeep.store.location import URL_FILE, URL_VARIABLE

Answer = TypeVar("Answer")

FAILURES = (psycopg.Error, TimeoutError, UnicodeEncodeError)
_CONNECT_S = 5
# Even in a job with no deadline, each end notices within a minute that the other is gone.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_SETTINGS = {f"tcp_{name}": str(value) for name, value in _KEEPALIVES.items()} | {
    # Every query was written for index look-ups in nested loops, which is all that SQLite has.
    # A plan is made once, and one made freely for a small table would not suit it when grown.
    "enable_seqscan": "off",
    "plan_cache_mode": "force_generic_plan",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "jit": "off",
}

# It would print a second word on a failure that is raised anyway, and a hook must print none.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Address:
    """A URL, which is never shown. `place` is."""

    def __init__(self, url: str) -> None:
        try:
            parts = (
                conninfo_to_dict(url) if url.startswith(("postgres://", "postgresql://")) else None
            )
        except (psycopg.Error, UnicodeError):
            # Its message quotes the URL.
            parts = None
        host, port, name = (str((parts or {}).get(key, "")) for key in ("host", "port", "dbname"))
        # An unescaped password spills into the other parts.
        if parts is None or "@" in host + name or port.strip("0123456789,"):
            raise StoreUnavailableError(
                f"The URL in {URL_VARIABLE}, or in the home's {URL_FILE} file, must read "
                "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / % or space in the "
                "password written as %40 %2F %25 or %20."
            )
        self._parts: dict[str, Any] = parts | {"client_encoding": "UTF8"}
        self.place = f"postgresql://{host}{':' * bool(port)}{port}/{name}"
        # They can name a schema, and so another store.
        self.place += f" ({parts['options']})" if "options" in parts else ""

    def connect(self, lock_timeout_s: float, patience_s: float) -> "Connection":
        defaults: dict[str, Any] = _KEEPALIVES | {
            "application_name": "starkeep",
            "connect_timeout": math.ceil(min(_CONNECT_S, patience_s)),
        }
        try:
            connection = Connection.connect(
                **defaults | self._parts,
                autocommit=True,
                # Preparing costs a round trip, which a hook would not live to earn back.
                prepare_threshold=8,
            )
        except (psycopg.Error, UnicodeError) as error:
            raise StoreUnavailableError(
                f"Cannot reach {self.place}: {self._reason(error)}. Check the server and the URL."
            ) from None
        try:
            connection.set_up(self.place, lock_timeout_s, patience_s)
        except BaseException:
            connection.close()
            raise
        return connection

    def explain(self, error: Exception) -> Exception:
        reason = self._reason(error)
        if isinstance(error, UnicodeEncodeError):
            return not_unicode(error)
        if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
            return damaged(self.place, reason)
        if isinstance(error, errors.LockNotAvailable):
            return locked(self.place)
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

    def _reason(self, error: Exception) -> str:
        """The first line only: the details can quote a row."""
        first = str(error).strip().partition("\n")[0]
        reason = " ".join(first.rpartition(" failed: ")[2].removeprefix("FATAL:").split())
        password = self._parts.get("password")
        return (reason.replace(password, "***") if password else reason).rstrip(".")


class _WholeIfPossible(NumericBinaryLoader):
    """PostgreSQL sums integers as decimals, and SQLite does not."""

    def load(self, data: Buffer) -> Any:
        number = super().load(data)
        return int(number) if number == int(number) else float(number)


class Connection(psycopg.Connection[Row]):
    patience_s = math.inf
    """How long the server may stay silent. libpq itself would wait for ever."""

    def set_up(self, place: str, lock_timeout_s: float, patience_s: float) -> None:
        if self.info.parameter_status("server_encoding") != "UTF8":
            raise StoreUnavailableError(f"{place} must be created with ENCODING 'UTF8'.")
        self.patience_s = patience_s
        self.unsent: list[tuple[str, Sequence[object], bool | None]] = []
        """Writes whose answer no one needs. They travel with the next statement."""
        # As in SQLite, every whole number has 64 bits, and a flag is a number.
        for kind in (int, bool):
            self.adapters.register_dumper(kind, Int8BinaryDumper)
        self.adapters.register_loader("numeric", _WholeIfPossible)
        self.statements = psycopg.RawCursor(self)
        self.statements.format = psycopg.pq.Format.BINARY
        # Zero would mean no limit.
        settings = _SETTINGS | {"lock_timeout": max(1, int(lock_timeout_s * 1000))}
        self.script(
            "".join(f"SET {name} = {value}; " for name, value in settings.items())
            + "SELECT set_config('synchronous_commit', 'on', false)"
            " WHERE current_setting('synchronous_commit') = 'off'"
        )

    def fetch(
        self, sql: str, parameters: Sequence[object], prepare: bool | None = None
    ) -> list[Row]:
        self.unsent.append((sql, parameters, prepare))
        self.flush()
        return self.statements.fetchall() if self.statements.rownumber is not None else []

    def script(self, *statements: str) -> None:
        """Several statements in one round trip."""
        if self.unsent:
            self.unsent += [(sql, (), False) for sql in statements]
            self.flush()
        else:
            self.statements.execute("; ".join(statements), prepare=False, binary=False)

    def flush(self) -> None:
        sending, self.unsent = self.unsent, []
        try:
            with self.pipeline() if len(sending) > 1 else nullcontext():
                for sql, parameters, prepare in sending:
                    self.statements.execute(sql, parameters, prepare=prepare)
        except errors.PipelineAborted as error:
            # It says only that an earlier statement failed.
            raise error.__context__ or error from None

    def wait(self, gen: PQGen[Answer], *arguments: Any, **options: Any) -> Answer:
        return super().wait(self._until_silent(gen), *arguments, **options)

    def _until_silent(self, steps: PQGen[Answer]) -> PQGen[Answer]:
        try:
            wanted = next(steps)
            while True:
                deadline = time.monotonic() + self.patience_s
                while not (ready := (yield wanted)):
                    if time.monotonic() > deadline:
                        self.close()
                        raise TimeoutError(f"no answer in {self.patience_s:.3g} seconds")
                wanted = steps.send(ready)
        except StopIteration as stop:
            answer: Answer = stop.value
            return answer
