"""The change log. Every write appends to it, in the same transaction."""

from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import from_micros, moment, to_micros
from starkeep.store.database import Database
from starkeep.store.messages import key_of

# The entries that every turn leaves.
ROUTINE = ["recorded", "described", "used", "served", "distilled"]
_ADDITIONS = [*ROUTINE, "created", "repeated", "linked", "unlinked"]
_OTHERS_WORK, _LOSSES = ["task", "session", "proposal"], ["erased", "deleted", "undone", "fenced"]


class Change(NamedTuple):
    sequence: int
    time: datetime
    workspace_id: str
    type: str
    object_id: str
    action: str
    revision: int
    session: str


def log(
    db: Database,
    workspace_id: str,
    type: str,
    object_id: str,
    action: str,
    revision: int = 0,
    session: str = "",
) -> None:
    db.run(
        "INSERT INTO changes (time, workspace_id, type, object_id, action, revision, session)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(to_micros(moment()), workspace_id, type, object_id, action, revision, session),
    )


def _select(db: Database, where: str, *parameters: object) -> list[Change]:
    columns = ", ".join(f"c.{name}" for name in Change._fields)
    rows = db.rows(f"SELECT {columns} FROM changes c WHERE {where}", *parameters)
    return [Change(row[0], from_micros(row[1]), *row[2:]) for row in rows]


def since(db: Database, sequence: int, limit: int = 1000) -> list[Change]:
    return _select(db, "sequence > ? ORDER BY sequence LIMIT ?", sequence, limit)


def head(db: Database) -> int:
    return int(db.value("SELECT COALESCE(MAX(sequence), 0) FROM changes"))


def of_interest(db: Database, sequence: int, session: int) -> list[Change]:
    """Later changes to what a session has seen or said, and to what all are told of unasked."""
    return _select(
        db,
        "sequence > ? AND type IN ('memory', 'message')"
        " AND action NOT IN ('used', 'linked', 'unlinked')"
        " AND (EXISTS (SELECT 1 FROM exposures e WHERE e.session = ? AND e.object_id = c.object_id)"
        " OR EXISTS (SELECT 1 FROM quotes q WHERE q.memory_id = c.object_id"
        " AND q.message + 0 BETWEEN ? AND ?)"
        " OR EXISTS (SELECT 1 FROM memories m WHERE m.id = c.object_id"
        " AND (broadcast = 1 OR standing = 1 OR todo = 'open'))) ORDER BY sequence",
        *(sequence, session, key_of(session, 1), key_of(session + 1, 0)),
    )


def any_edit_since(db: Database, sequence: int) -> bool:
    """Whether anything but talk and use has happened."""
    where = "sequence > ? AND NOT (action = ANY(?)) LIMIT 1"
    return bool(_select(db, where, sequence, ROUTINE))


def any_upset_since(db: Database, sequence: int, task: str) -> bool:
    """Whether that task has changed, or something may have been taken back, corrected or hidden.

    What is merely new, and other sessions' work, can wait for a session's next turn.
    """
    where = (
        "sequence > ? AND (object_id = ? OR action = ANY(?)"
        " OR NOT (action = ANY(?) OR type = ANY(?))) LIMIT 1"
    )
    return bool(_select(db, where, sequence, task, _LOSSES, _ADDITIONS, _OTHERS_WORK))


def erased_ids(db: Database) -> list[str]:
    return db.column("SELECT object_id FROM changes WHERE action = 'erased'")


def log_restoring(db: Database, replaced_head: int) -> None:
    """Numbered after every change of the store that it replaces, so that followers see it."""
    db.run(
        "INSERT INTO changes (sequence, time, workspace_id, type, object_id, action, revision,"
        " session) VALUES (?, ?, '', 'store', '', 'restored', 0, '')",
        *(max(head(db), replaced_head) + 1, to_micros(moment())),
    )
