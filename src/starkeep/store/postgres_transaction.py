"""A transaction on PostgreSQL, in few round trips, since it holds the writers' lock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from starkeep.store.database import Row
from starkeep.store.postgres_connection import Connection

_ANSWERS_KEPT, _SHORT_ANSWER = 64, 16
_MOST_UNSENT = 32
_UNSENDABLE = re.compile(r"[\0\ud800-\udfff]")


@dataclass(slots=True)
class Transaction:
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

    def put_off(self, sql: str, rows: Sequence[Sequence[object]]) -> bool:
        """Let a small write travel with the next statement, and return whether it can.

        One that the server refuses dooms the transaction, whenever that is heard.
        """
        fits = len(self.connection.unsent) + len(rows) <= _MOST_UNSENT
        is_small = fits and sql.startswith(("INSERT", "UPDATE"))
        if not (is_small and all(_is_plain(value) for row in rows for value in row)):
            return False
        self.note_write(sql)
        self.connection.unsent += [(sql, row, None) for row in rows]
        return True


def _is_plain(value: object) -> bool:
    """Whether the driver is sure to take it, and it cannot change while it waits."""
    if isinstance(value, str):
        return not _UNSENDABLE.search(value)
    return value is None or isinstance(value, int | float | bytes)
