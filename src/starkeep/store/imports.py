"""What only importers ask of the store."""

from datetime import datetime

from starkeep.domain.clock import from_micros
from starkeep.store import changes
from starkeep.store.database import Database


def note_workspace(db: Database, import_id: str, workspace_id: str) -> None:
    changes.log(db, workspace_id, "import", import_id, "created")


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
