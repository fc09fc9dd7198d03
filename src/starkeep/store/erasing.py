"""Rewriting and deleting rows for good, and the record of erasing that is not finished."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from starkeep.domain.ids import new_id
from starkeep.domain.memories import Revision
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_json, to_json
from starkeep.domain.receipts import Withdrawal
from starkeep.domain.tasks import TaskRevision
from starkeep.domain.workspaces import NO_ONE
from starkeep.store import passages, workspaces
from starkeep.store.database import Database, Row
from starkeep.store.passages import Passage
from starkeep.store.sessions import SESSION_SHIFT

_PAGE = 2000


class Erasure(NamedTuple):
    id: str
    files: list[str]
    vacuumed: bool = False


def begin(db: Database, files: list[str]) -> None:
    db.run("INSERT INTO erasures VALUES (?, ?, 0)", new_id("x"), json.dumps(files))


def pending(db: Database) -> list[Erasure]:
    rows = db.rows("SELECT id, files, vacuumed FROM erasures")
    return [Erasure(own_id, json.loads(files), bool(done)) for own_id, files, done in rows]


def advance(db: Database, erasure: Erasure) -> None:
    sql = "UPDATE erasures SET files = ?, vacuumed = ? WHERE id = ?"
    db.run(sql, json.dumps(erasure.files), int(erasure.vacuumed), erasure.id)


def end(db: Database, ids: list[str]) -> None:
    db.run("DELETE FROM erasures WHERE id = ANY(?)", ids)


def note_copy(db: Database, path: str) -> None:
    db.run("INSERT INTO copies VALUES (?) ON CONFLICT DO NOTHING", path)


def copies(db: Database) -> list[str]:
    return db.column("SELECT path FROM copies ORDER BY path")


def drop_copies(db: Database, paths: list[str]) -> None:
    db.run("DELETE FROM copies WHERE path = ANY(?)", paths)


def _paged(db: Database, table: str, key: str, columns: str) -> Iterator[Row]:
    last = 0
    sql = f"SELECT {key}, {columns} FROM {table} WHERE {key} > ? ORDER BY {key} LIMIT {_PAGE}"
    while rows := db.rows(sql, last):
        yield from rows
        last = rows[-1][0]


def message_texts(db: Database, workspace_ids: list[str]) -> Iterator[Row]:
    """`(key, session, speaker, tool, text)`."""
    numbers = set(sessions_in(db, workspace_ids))
    rows = _paged(db, "messages", "key", "session, speaker, tool, text")
    return (row for row in rows if row[1] in numbers)


def memory_texts(db: Database) -> list[Row]:
    """`(id, title and text, tags and claims as JSON)`."""
    return db.rows("SELECT id, title || ' ' || text, tags || claims FROM memories ORDER BY id")


def unverified_ids(db: Database) -> list[str]:
    return db.column("SELECT id FROM memories WHERE unverified = 1")


def sessions_in(db: Database, workspace_ids: list[str]) -> list[int]:
    return db.column("SELECT number FROM sessions WHERE workspace_id = ANY(?)", workspace_ids)


def message_ids_in(db: Database, sessions: list[int]) -> list[str]:
    return db.column("SELECT id FROM messages WHERE session = ANY(?)", sessions)


def rewrite_message(db: Database, key: int, m: StoredMessage) -> None:
    db.run(
        "UPDATE messages SET speaker = ?, tool = ?, text = ?, hash = ?, length = ?, status = ?"
        " WHERE key = ?",
        *(m.speaker, m.tool, m.text, m.hash, m.length, m.status, key),
    )


def rewrite_revision(db: Database, revision: Revision) -> None:
    memory = revision.memory
    sql = "UPDATE memory_revisions SET snapshot = ? WHERE memory_id = ? AND revision = ?"
    db.run(sql, to_json(memory), memory.id, memory.revision)


def snapshots(db: Database) -> list[Row]:
    """`(memory id, JSON)` of every revision."""
    return db.rows("SELECT memory_id, snapshot FROM memory_revisions")


def rewrite_task_revision(db: Database, revision: TaskRevision) -> None:
    sql = "UPDATE task_revisions SET record = ? WHERE task_id = ? AND revision = ?"
    db.run(sql, to_json(revision), revision.task.id, revision.task.revision)


def receipts(db: Database) -> Iterator[Row]:
    """`(number, session, JSON)`."""
    return _paged(db, "receipts", "number", "session, record")


def drop_context(db: Database, number: int, record: str) -> None:
    bare = to_json(json.loads(record) | {"context": None})
    db.run("UPDATE receipts SET record = ? WHERE number = ?", bare, number)


def take_withdrawals(db: Database, ids: list[str]) -> list[tuple[int, Withdrawal]]:
    sql = "DELETE FROM withdrawals WHERE object_id = ANY(?) RETURNING session, record"
    return [(session, from_json(Withdrawal, record)) for session, record in db.rows(sql, ids)]


def rewrite_session(db: Database, number: int, branch: str, dropped_files: list[str]) -> None:
    db.run("UPDATE sessions SET branch = ? WHERE number = ?", branch, number)
    db.run("DELETE FROM session_files WHERE session = ? AND path = ANY(?)", number, dropped_files)


def rewrite_passages(db: Database, shelf: str, old: list[int], new: list[Passage]) -> None:
    """In place, as a shelf can have no gaps. A surplus passage is retired like a memory's."""
    from starkeep.store import vectors

    vectors.take_back(db, old)
    db.run_many(
        "UPDATE passages SET reach = ?, traits = ?, terms = ? WHERE key = ?",
        [(p.reach, p.traits, p.terms, p.key) for p in new[: len(old)]],
    )
    db.run(
        "UPDATE passages SET reach = ?, key = -(shelf * ? + serial) WHERE key = ANY(?)",
        *(NO_ONE, 1 << SESSION_SHIFT, old[len(new) :]),
    )
    if added := new[len(old) :]:
        passages.append(db, shelf, added)


def blank_retired(db: Database, traits: bytes, terms: bytes) -> list[str]:
    """Nothing says whose a retired passage was, so all lose their terms. Returns their shelves."""
    from starkeep.store import vectors

    vectors.erase_retired(db)
    numbers = db.column(
        "UPDATE passages SET traits = ?, terms = ? WHERE key < 0 AND memory_id IS NULL"
        " AND terms <> ? RETURNING shelf",
        *(traits, terms, terms),
    )
    return db.column("SELECT name FROM shelves WHERE number = ANY(?)", list(set(numbers)))


def delete_workspace(db: Database, workspace_id: str) -> None:
    """Its memories and shelves must be gone already."""
    numbers = sessions_in(db, [workspace_id])
    db.run(
        "DELETE FROM quotes WHERE message IN (SELECT key FROM messages WHERE session = ANY(?))",
        numbers,
    )
    for table in ("messages", "session_files"):
        db.run(f"DELETE FROM {table} WHERE session = ANY(?)", numbers)
    for table in ("sessions", "tasks", "off_periods"):
        db.run(f"DELETE FROM {table} WHERE workspace_id = ?", workspace_id)
    workspaces.delete(db, workspace_id)
    # The last entry stays, so that no sequence number is given out twice.
    db.run(
        "DELETE FROM changes WHERE workspace_id = ?"
        " AND sequence < (SELECT MAX(sequence) FROM changes)",
        workspace_id,
    )
