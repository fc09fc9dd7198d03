"""The change log. Every write appends to it, in the same transaction."""

from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import from_micros, moment, to_micros
from starkeep.store.database import Database


class Change(NamedTuple):
    sequence: int
    time: datetime
    workspace_id: str
    type: str
    object_id: str
    action: str
    revision: int


def log(
    db: Database, workspace_id: str, type: str, object_id: str, action: str, revision: int = 0
) -> None:
    db.run(
        "INSERT INTO changes (time, workspace_id, type, object_id, action, revision)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        *(to_micros(moment()), workspace_id, type, object_id, action, revision),
    )


def since(db: Database, sequence: int, limit: int = 1000) -> list[Change]:
    rows = db.rows(
        "SELECT sequence, time, workspace_id, type, object_id, action, revision FROM changes"
        " WHERE sequence > ? ORDER BY sequence LIMIT ?",
        *(sequence, limit),
    )
    return [Change(row[0], from_micros(row[1]), *row[2:]) for row in rows]
