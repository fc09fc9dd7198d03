"""What is asked of the store only to write an export, or to read one in."""

from datetime import datetime

from starkeep.domain.clock import from_micros
from starkeep.domain.plain import to_json
from starkeep.domain.receipts import Receipt
from starkeep.store.database import Database
from starkeep.store.messages import key_of


def exposures(db: Database, session: int) -> dict[str, int]:
    return dict(db.rows("SELECT object_id, epoch FROM exposures WHERE session = ?", session))


def message_id_at(db: Database, session: int, position: int) -> str:
    """The caller's id of the last message up to a position."""
    sql = "SELECT message_id FROM messages WHERE key > ? AND key <= ? ORDER BY key DESC LIMIT 1"
    return str(db.value(sql, key_of(session, 0), key_of(session, position)) or "")


def position_of(db: Database, session: int, message_id: str) -> int:
    key = db.value(
        "SELECT key FROM messages WHERE session = ? AND message_id = ?", session, message_id
    )
    return int(key - key_of(session, 0)) if key else 0


def marks_by_id(db: Database, ids: list[str]) -> dict[str, tuple[str, str, str]]:
    """The id, hash and status of those messages that the store has."""
    rows = db.rows("SELECT id, hash, status FROM messages WHERE id = ANY(?)", ids)
    return {own_id: (own_id, hash, status) for own_id, hash, status in rows}


def marks_in_session(
    db: Database, session: int, message_ids: list[str]
) -> dict[str, tuple[str, str, str]]:
    """The same, by the caller's ids."""
    rows = db.rows(
        "SELECT message_id, id, hash, status FROM messages"
        " WHERE session = ? AND message_id = ANY(?)",
        *(session, message_ids),
    )
    return {message_id: (own_id, hash, status) for message_id, own_id, hash, status in rows}


def add_receipts(db: Database, session: int, receipts: list[Receipt]) -> None:
    db.run_many(
        "INSERT INTO receipts (id, session, turn, tool, record) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT DO NOTHING",
        [(r.id, session, r.turn, r.tool, to_json(r)) for r in receipts],
    )


def last_logged(db: Database, actions: list[str]) -> dict[tuple[str, str], datetime]:
    """When each of the actions was last done, by object and action."""
    rows = db.rows(
        "SELECT object_id, action, MAX(time) FROM changes WHERE action = ANY(?)"
        " GROUP BY object_id, action",
        actions,
    )
    return {(object_id, action): from_micros(time) for object_id, action, time in rows}


def is_empty(db: Database, workspace_id: str) -> bool:
    return not any(
        db.rows(f"SELECT 1 FROM {table} WHERE workspace_id = ? LIMIT 1", workspace_id)
        for table in ("sessions", "memories", "tasks")
    )
