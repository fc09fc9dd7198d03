"""The connections of one PostgreSQL store, lent for a statement or a transaction."""

from collections.abc import Sequence
from contextlib import suppress

import psycopg
from psycopg.pq import TransactionStatus

from starkeep.store.database import Row
from starkeep.store.postgres_connection import FAILURES, Address, Connection

_IDLE_CONNECTIONS = 4
# A server that waits for a lock is silent too, and should be the first to say so.
_GRACE_S = 1.0


class Pool:
    """psycopg's own keeps threads running, which a hook would have to wait for."""

    def __init__(self, address: Address, lock_timeout_s: float) -> None:
        self._address, self._lock_timeout_s = address, lock_timeout_s
        self.patience_s = lock_timeout_s + _GRACE_S
        """How long the server may usually stay silent."""
        self._idle: list[Connection] = []
        self._room = _IDLE_CONNECTIONS

    def start(
        self, sql: str, parameters: Sequence[object] | None, patience_s: float
    ) -> tuple[Connection, list[Row]]:
        """Borrow a connection, and run on it a query or a script that is safe to run twice."""
        try:
            connection, is_new = self._idle.pop(), False
        except IndexError:
            connection, is_new = self._address.connect(self._lock_timeout_s, self.patience_s), True
        connection.patience_s = patience_s
        try:
            if parameters is not None:
                return connection, connection.fetch(sql, parameters)
            connection.script(sql)
            return connection, []
        except BaseException as error:
            self.give_back(connection)
            if is_new or not (connection.closed and isinstance(error, psycopg.Error)):
                raise
        # The server has restarted since that one was last used.
        self._close_idle()
        return self.start(sql, parameters, patience_s)

    def give_back(self, connection: Connection) -> None:
        connection.unsent.clear()
        status = connection.pgconn.transaction_status
        if status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            with suppress(*FAILURES):
                connection.script("ROLLBACK")
            status = connection.pgconn.transaction_status
        if status == TransactionStatus.IDLE and len(self._idle) < self._room:
            self._idle.append(connection)
        else:
            connection.close()

    def close(self) -> None:
        """Those that are lent are closed when they come back."""
        self._room = 0
        self._close_idle()

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
