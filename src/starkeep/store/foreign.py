"""Reading another program's SQLite database, which is never written to."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from starkeep.domain.errors import BadFileError


class ForeignDatabase:
    """Names of tables and columns come from our own code, never from the file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # Views are left out: reading one runs the file's own SQL.
        found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self.tables = {name for (name,) in found}

    def rows(
        self, table: str, order: str = "rowid", /, **equal: object
    ) -> Iterator[dict[str, Any]]:
        """None if this version of the program had no such table."""
        if table in self.tables:
            where = " AND ".join(f"{column} = ?" for column in equal) or "1"
            sql = f"SELECT * FROM {table} WHERE {where} ORDER BY {order}"
            yield from map(dict, self._connection.execute(sql, list(equal.values())))

    def row(self, table: str, **equal: object) -> dict[str, Any]:
        return next(self.rows(table, "rowid", **equal), {})

    def row_before(self, table: str, order: str, row: dict[str, Any], same: str) -> dict[str, Any]:
        """The one that precedes it among those with the same value in the column `same`."""
        sql = (
            f"SELECT * FROM {table} WHERE {same} = ? AND {order} < ? ORDER BY {order} DESC LIMIT 1"
        )
        return dict(self._connection.execute(sql, (row[same], row[order])).fetchone() or {})

    def aggregate(self, table: str, expression: str) -> Any:
        if table not in self.tables:
            return None
        return self._connection.execute(f"SELECT {expression} FROM {table}").fetchone()[0]


@contextmanager
def open_foreign(path: Path) -> Iterator[ForeignDatabase]:
    """One moment of the database, even while its program is running."""
    path = path.resolve()
    # Without a log nobody has it open, and even a reader would leave one behind.
    options = "mode=ro" if Path(f"{path}-wal").exists() else "mode=ro&immutable=1"
    # SQLite takes no host in a URI, so a Windows share goes into the path.
    uri = path.as_uri().replace("file://", "file:////" if path.drive[:2] == "\\\\" else "file://")
    try:
        with closing(sqlite3.connect(f"{uri}?{options}", uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.execute("BEGIN")
            yield ForeignDatabase(connection)
    except sqlite3.Error as error:
        raise BadFileError(f"{path} is a database that cannot be read: {error}.") from None
