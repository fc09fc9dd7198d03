"""What one import wrote, so that it can be taken back."""

from datetime import datetime

from starkeep.domain.clock import from_micros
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


def note_file(db: Database, memory_id: str, file: str) -> None:
    sql = "INSERT INTO note_files SELECT id, ? FROM memories WHERE id = ? ON CONFLICT DO NOTHING"
    db.run(sql, file, memory_id)


def notes_of_file(db: Database, file: str) -> list[str]:
    return db.column("SELECT memory_id FROM note_files WHERE file = ? ORDER BY memory_id", file)


def last_said(db: Database, session: int, prefix: str) -> datetime | None:
    """The time of the session's latest message whose id starts so."""
    sql = "SELECT MAX(time) FROM messages WHERE session = ? AND message_id > ? AND message_id < ?"
    time = db.value(sql, session, prefix, prefix + "~")
    return None if time is None else from_micros(time)


def rename_message(db: Database, own_id: str, message_id: str) -> None:
    db.run("UPDATE messages SET message_id = ? WHERE id = ?", message_id, own_id)


def automatic_notes(db: Database) -> list[str]:
    """Oldest first: untouched, narrow copies of a person's message. Starkeep makes none such."""
    return db.column(
        "SELECT id FROM memories WHERE source = 'auto' AND scope IN ('session', 'task')"
        " AND status = 'active' AND revision = 1 AND pinned = 0 AND unverified = 0"
        " AND EXISTS (SELECT 1 FROM memory_revisions WHERE memory_id = id AND action = 'imported')"
        " AND EXISTS (SELECT 1 FROM quotes WHERE memory_id = id) ORDER BY created_at, id"
    )
