"""What a store offers, whichever driver is under it. Queries keep to the SQL that both share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from starkeep.domain.errors import InvalidInputError, StoreDamagedError, StoreUnavailableError

LOCK_TIMEOUT_S = 30.0

Row = tuple[Any, ...]


class Database(ABC):
    """One store. An instance can be shared between threads; a transaction is its thread's own."""

    place: str
    """Names the store in a message. It never holds a password."""
    machine = ""
    """Tells this home from the others that share the store. Empty where none can."""
    _closed = False

    @property
    def is_shared(self) -> bool:
        """Whether other machines may be using it."""
        return bool(self.machine)

    @abstractmethod
    def rows(self, sql: str, *parameters: object) -> list[Row]: ...

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def run(self, sql: str, *parameters: object) -> None:
        self.rows(sql, *parameters)

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    @property
    def in_transaction(self) -> bool:
        return self.transaction is not None

    @property
    @abstractmethod
    def transaction(self) -> object:
        """Stands for this thread's open transaction; None outside one."""

    @abstractmethod
    def writing(self, *, commit: bool = True) -> AbstractContextManager[None]:
        """All or nothing, and alone among writers. Inside another, it joins that one."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager["Database"]:
        """One moment of the store, on a connection of its own, so that no write can join it."""

    def expect_brief_use(self) -> None:  # noqa: B027 (a driver need do nothing)
        """The process is about to end, so what it reads is not worth keeping."""

    def long_job(self) -> AbstractContextManager[None]:
        """Inside this, this thread's work may take any time without being taken for a hang."""
        return nullcontext()

    @abstractmethod
    def hasty(self) -> "Database":
        """The same store, opened again so as to wait for no lock."""

    @abstractmethod
    def tables(self) -> list[str]: ...

    @abstractmethod
    def columns(self, table: str) -> list[str]: ...

    @abstractmethod
    def referenced_by(self, table: str) -> list[str]:
        """The tables that its rows point to."""

    @abstractmethod
    def scan(self, table: str, columns: list[str]) -> Iterator[Row]:
        """Every row, in no set order and in little memory. For a transaction or a snapshot."""

    @abstractmethod
    def load(self, table: str, columns: list[str], rows: Iterable[Row]) -> None:
        """Insert many rows in the fastest way. For a transaction."""

    @abstractmethod
    def size_bytes(self) -> int: ...

    @abstractmethod
    def table_bytes(self) -> dict[str, int]:
        """Each table with its indexes. Empty where the driver cannot tell."""

    @abstractmethod
    def can_write(self) -> bool: ...

    @abstractmethod
    def problems(self) -> list[str]:
        """What a full check finds; empty when the store is sound."""

    @abstractmethod
    def vacuum(self) -> None:
        """Write the tables afresh, so that no deleted row's bytes stay in them."""

    @abstractmethod
    def truncate_log(self) -> bool:
        """Empty the write-ahead log, where it is ours to. False if a reader is still using it."""

    @abstractmethod
    def copy_to(self, path: Path) -> None:
        """Write what is committed to a new SQLite file. Deleted rows leave no bytes in it."""

    @abstractmethod
    def close(self) -> None: ...

    def _check_open(self) -> None:
        if self._closed:
            raise StoreUnavailableError("This Keep is closed. Open another with Keep.open().")


def locked(place: str) -> StoreUnavailableError:
    return StoreUnavailableError(
        f"{place} is locked by another process. Try again when it has finished."
    )


def damaged(place: object, detail: str) -> StoreDamagedError:
    return StoreDamagedError(
        f"{place} is damaged ({detail}) and was left as it is. "
        "To put back a backup, run: starkeep restore"
    )


def not_unicode(error: UnicodeEncodeError) -> InvalidInputError:
    return InvalidInputError(f"{error.object!r:.80} is not valid Unicode text.")
