"""What one import wrote, so that it can be taken back."""

from starkeep.store import changes
from starkeep.store.database import Database


def note_workspace(db: Database, import_id: str, workspace_id: str) -> None:
    changes.log(db, workspace_id, "import", import_id, "created")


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
