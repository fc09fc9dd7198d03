"""What one import wrote, so that it can be taken back."""

from starkeep.store.database import Database


def memories_touched(db: Database, import_id: str) -> dict[str, tuple[int, bool]]:
    """For each memory, the import's first revision, and whether nothing else revised it since."""
    rows = db.rows(
        "SELECT memory_id, MIN(r.revision), COUNT(*) = MAX(m.revision) - MIN(r.revision) + 1"
        " FROM memory_revisions r JOIN memories m ON id = memory_id"
        " WHERE import_id = ? GROUP BY memory_id",
        import_id,
    )
    return {memory_id: (first, bool(untouched)) for memory_id, first, untouched in rows}


def delete_links(db: Database, import_id: str) -> int:
    return len(db.rows("DELETE FROM links WHERE import_id = ? RETURNING source", import_id))


def delete_messages(db: Database, import_id: str) -> tuple[int, list[str]]:
    """All but those that a memory still quotes. Returns how many, and from which workspaces."""
    numbers = db.column(
        "DELETE FROM messages WHERE import_id = ?"
        " AND NOT EXISTS (SELECT 1 FROM quotes WHERE message = key) RETURNING session",
        import_id,
    )
    touched = list(set(numbers))
    homes = db.column("SELECT DISTINCT workspace_id FROM sessions WHERE number = ANY(?)", touched)
    for table, column in (("session_files", "session"), ("sessions", "number")):
        db.run(
            f"DELETE FROM {table} WHERE {column} = ANY(?)"
            f" AND NOT EXISTS (SELECT 1 FROM messages m WHERE m.session = {table}.{column})",
            touched,
        )
    return len(numbers), homes


def ids_of_messages(db: Database, import_id: str) -> set[str]:
    sql = "SELECT id FROM quotes JOIN messages ON key = message WHERE import_id = ?"
    return set(db.column(sql, import_id))
