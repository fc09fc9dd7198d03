"""What only export, import and undo ask of the store."""

from datetime import datetime

from starkeep.domain.clock import from_micros
from starkeep.domain.plain import to_json
from starkeep.domain.receipts import Receipt
from starkeep.store.database import Database
from starkeep.store.messages import key_of

_SESSION_PARTS = ("session_states", "receipts", "exposures", "withdrawals", "held_inputs")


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


def logged_by(db: Database, import_id: str, type: str) -> list[tuple[str, str, int]]:
    """The object, action and revision of each change that an import signed, in order."""
    rows = db.rows(
        "SELECT object_id, action, revision FROM changes WHERE session = ? AND type = ?"
        " AND sequence > (SELECT COALESCE(MAX(sequence), 0) FROM changes"
        " WHERE type = 'import' AND object_id = ? AND action = 'undone') ORDER BY sequence",
        *(import_id, type, import_id),
    )
    return [(object_id, action, revision) for object_id, action, revision in rows]


def sessions_changed_after(db: Database, import_id: str) -> set[int]:
    """Those that were bound, configured or the like, by anyone else, since an import began."""
    numbers = db.column(
        "SELECT DISTINCT object_id FROM changes WHERE type = 'session' AND session <> ?"
        " AND action NOT IN ('recorded', 'described', 'fenced')"
        " AND sequence > (SELECT MIN(sequence) FROM changes WHERE session = ?)",
        *(import_id, import_id),
    )
    return set(map(int, numbers))


def is_empty(db: Database, workspace_id: str) -> bool:
    return not any(
        db.rows(f"SELECT 1 FROM {table} WHERE workspace_id = ? LIMIT 1", workspace_id)
        for table in ("sessions", "memories", "tasks")
    )


def has_memories(db: Database, task_id: str) -> bool:
    sql = "SELECT 1 FROM memories WHERE scope = 'task' AND targets = ? LIMIT 1"
    return bool(db.rows(sql, to_json([task_id])))


def delete_task_revisions(db: Database, task_id: str, first: int) -> None:
    db.run("DELETE FROM task_revisions WHERE task_id = ? AND revision >= ?", task_id, first)


def delete_settings(db: Database, workspace_id: str, name: str, first: int) -> None:
    sql = "DELETE FROM settings WHERE workspace_id = ? AND name = ? AND revision >= ?"
    db.run(sql, workspace_id, name, first)


def delete_messages(db: Database, import_id: str, cited: list[str]) -> list[int]:
    """Return the session of each.

    One that is quoted or cited stays. So does a forgotten one, or the next import would revive it.
    """
    return db.column(
        "DELETE FROM messages WHERE import_id = ? AND status = 'active' AND NOT (id = ANY(?))"
        " AND NOT EXISTS (SELECT 1 FROM quotes WHERE message = key) RETURNING session",
        *(import_id, cited),
    )


def delete_empty_sessions(db: Database, numbers: list[int], *, with_state: bool) -> int:
    """A session can be bound or fenced before it has any message."""
    holders = ("messages",) if with_state else ("messages", *_SESSION_PARTS)
    empty = db.column(
        "SELECT number FROM sessions s WHERE number = ANY(?)"
        + "".join(f" AND NOT EXISTS (SELECT 1 FROM {t} WHERE session = s.number)" for t in holders),
        numbers,
    )
    db.run("DELETE FROM session_files WHERE session = ANY(?)", empty)
    db.run("DELETE FROM sessions WHERE number = ANY(?)", empty)
    return len(empty)
