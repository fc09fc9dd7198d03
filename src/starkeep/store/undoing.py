"""What one import wrote, and taking it back."""

from starkeep.domain.plain import to_json
from starkeep.store.database import Database

_SESSION_PARTS = ("session_states", "receipts", "exposures", "withdrawals", "held_inputs")


def unused_workspaces(db: Database, import_id: str) -> list[str]:
    """Those that the import created, in which nothing is stored and nothing was set since."""
    holders = ("sessions", "memories", "tombstones", "off_periods", "tasks", "settings")
    return db.column(
        "SELECT id FROM workspaces w WHERE id IN (SELECT workspace_id FROM changes"
        " WHERE type = 'import' AND object_id = ? AND action = 'created')"
        " AND id NOT IN (SELECT workspace_id FROM changes"
        " WHERE type = 'workspace' AND action <> 'created')"
        " AND NOT EXISTS (SELECT 1 FROM memories"
        " WHERE scope = 'selected' AND targets LIKE '%' || w.id || '%')"
        + "".join(f" AND id NOT IN (SELECT workspace_id FROM {table})" for table in holders),
        import_id,
    )


def memories_touched(db: Database, import_id: str) -> dict[str, tuple[int, bool]]:
    """For each memory, the import's first revision, and whether nothing else revised it since."""
    rows = db.rows(
        "SELECT memory_id, MIN(r.revision), MAX(r.revision) = MAX(m.revision)"
        " FROM memory_revisions r JOIN memories m ON id = memory_id"
        " WHERE import_id = ? GROUP BY memory_id",
        import_id,
    )
    return {memory_id: (first, bool(untouched)) for memory_id, first, untouched in rows}


def delete_links(db: Database, import_id: str) -> int:
    return len(db.rows("DELETE FROM links WHERE import_id = ? RETURNING source", import_id))


def ids_of_messages(db: Database, import_id: str) -> set[str]:
    sql = "SELECT id FROM quotes JOIN messages ON key = message WHERE import_id = ?"
    return set(db.column(sql, import_id))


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
