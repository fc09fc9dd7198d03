"""Workspaces and the keys by which they are recognised."""

from starkeep.domain.clock import to_micros
from starkeep.domain.messages import OWNER_SESSION
from starkeep.domain.workspaces import EVERYONE, NO_ONE, WorkspaceRecord
from starkeep.store import changes, messages, passages, sessions
from starkeep.store.database import Database, Row

_SELECT = "SELECT id, name, path, sealed FROM workspaces"


def _record(row: Row) -> WorkspaceRecord:
    return WorkspaceRecord(row[0], row[1], row[2], bool(row[3]))


def get(db: Database, workspace_id: str) -> WorkspaceRecord | None:
    return next(map(_record, db.rows(f"{_SELECT} WHERE id = ?", workspace_id)), None)


def everything(db: Database) -> list[WorkspaceRecord]:
    return [_record(row) for row in db.rows(f"{_SELECT} ORDER BY path, id")]


def by_keys(db: Database, keys: list[str]) -> dict[str, WorkspaceRecord]:
    rows = db.rows(
        "SELECT id, name, path, sealed, key FROM workspace_keys"
        " JOIN workspaces ON id = workspace_id WHERE key = ANY(?)",
        keys,
    )
    return {row[4]: _record(row) for row in rows}


def keys_of(db: Database, workspace_id: str) -> list[str]:
    sql = "SELECT key FROM workspace_keys WHERE workspace_id = ? ORDER BY key"
    return db.column(sql, workspace_id)


def put(db: Database, workspace: WorkspaceRecord, action: str) -> None:
    db.run(
        "INSERT INTO workspaces VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
        " SET name = excluded.name, path = excluded.path, sealed = excluded.sealed",
        *(workspace.id, workspace.name, workspace.path, int(workspace.sealed)),
    )
    changes.log(db, workspace.id, "workspace", workspace.id, action)


def attach(db: Database, workspace_id: str, keys: list[str]) -> None:
    db.run_many(
        "INSERT INTO workspace_keys VALUES (?, ?)"
        " ON CONFLICT (key) DO UPDATE SET workspace_id = excluded.workspace_id",
        [(key, workspace_id) for key in keys],
    )


def detach(db: Database, keys: list[str]) -> None:
    db.run("DELETE FROM workspace_keys WHERE key = ANY(?)", keys)


def delete(db: Database, workspace_id: str) -> None:
    detach(db, keys_of(db, workspace_id))
    db.run("DELETE FROM workspaces WHERE id = ?", workspace_id)
    changes.log(db, workspace_id, "workspace", workspace_id, "deleted")


def join_owner_notes(db: Database, kept_id: str, gone_id: str) -> None:
    """A workspace has one session of the owner's notes, so the other's go on the end of it."""
    kept, gone = (sessions.find(db, home, OWNER_SESSION) for home in (kept_id, gone_id))
    if not (kept and gone):
        return
    for old, note in list(messages.of_session(db, gone.number)):
        kept.note(kept.positions + 1, to_micros(note.time))
        new = messages.key_of(kept.number, kept.positions)
        # Its id is unique, and its quotes must have a row to point at throughout.
        db.run("UPDATE messages SET id = id || '@' WHERE key = ?", old)
        messages.insert(db, {new: note}, None)
        db.run("UPDATE quotes SET message = ? WHERE message = ?", new, old)
        db.run("DELETE FROM messages WHERE key = ?", old)
    sessions.advance(db, kept)
    db.run("DELETE FROM session_files WHERE session = ?", gone.number)
    db.run("DELETE FROM sessions WHERE number = ?", gone.number)


def rename_clashing_sessions(db: Database, kept_id: str, gone_id: str) -> dict[str, str]:
    """Both may have a session of one name, and they are different conversations."""
    suffix = f"@{gone_id}"
    renamed = {}
    for number, name in db.rows(
        "UPDATE sessions SET name = name || ? WHERE workspace_id = ?"
        " AND name IN (SELECT name FROM sessions WHERE workspace_id = ?) RETURNING number, name",
        *(suffix, gone_id, kept_id),
    ):
        renamed[name.removesuffix(suffix)] = name
        # What only this session may recall names it, at the end of its reach.
        db.run(
            "UPDATE passages SET reach = reach || ? WHERE key > ? AND key < ?"
            " AND reach NOT IN (?, ?)",
            *(suffix, messages.key_of(number, 0), messages.key_of(number + 1, 0), EVERYONE, NO_ONE),
        )
    return renamed


def move_passages(db: Database, gone: str, kept: str) -> None:
    """Put one shelf's passages after another's. They are indexed and embedded there anew."""
    for source in passages.shelves(db, [gone]):
        passages.append(db, kept, [])
        [target] = passages.shelves(db, [kept])
        for table in ("vectors", "vector_waits"):
            db.run(f"DELETE FROM {table} WHERE shelf = ?", source.number)
        # A negative key is made of the passage's place.
        db.run(
            "UPDATE passages SET shelf = ?, serial = serial + ?,"
            " key = CASE WHEN key < 0 THEN -(? + serial) ELSE key END WHERE shelf = ?",
            *(target.number, target.size),
            *((target.number << sessions.SESSION_SHIFT) + target.size, source.number),
        )
        db.run(
            "UPDATE shelves SET size = size + ?, bytes = bytes + ? WHERE name = ?",
            *(source.size, source.bytes, kept),
        )


def absorb(db: Database, kept_id: str, gone_id: str) -> None:
    """Give one workspace's sessions, keys and tombstones to another, and delete it."""
    for table in ("sessions", "workspace_keys"):
        db.run(f"UPDATE {table} SET workspace_id = ? WHERE workspace_id = ?", kept_id, gone_id)
    db.run(
        "INSERT INTO tombstones SELECT ?, print, time FROM tombstones WHERE workspace_id = ?"
        " ON CONFLICT DO NOTHING",
        *(kept_id, gone_id),
    )
    db.run("DELETE FROM tombstones WHERE workspace_id = ?", gone_id)
    db.run("DELETE FROM workspaces WHERE id = ?", gone_id)
    changes.log(db, kept_id, "workspace", gone_id, "merged")
