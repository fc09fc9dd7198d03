"""Passages' vectors, and the passages that wait for one.

A shelf numbers one model's vectors in commit order, so an index is known by the last number that
it holds, and the rest is its tail.
"""

from typing import NamedTuple

from starkeep.domain.workspaces import NO_ONE
from starkeep.store.database import Database, Row

# A message's passage has no memory, and a memory's is asked for by the memory's own workspace.
_WANTED = (
    "FROM vector_waits w JOIN passages p ON p.key = w.key"
    " LEFT JOIN memories m ON m.id = p.memory_id"
    f" WHERE w.shelf = ? AND w.fingerprint = ? AND p.reach <> '{NO_ONE}'"
    " AND (m.id IS NULL OR (m.embed = 1 AND NOT (m.workspace_id = ANY(?))))"
)


class Progress(NamedTuple):
    serial: int = 0
    size: int = 0


class Waiting(NamedTuple):
    key: int
    failures: int
    traits: bytes
    memory_id: str | None


def progress(db: Database, shelf: int, fingerprint: str) -> Progress:
    sql = "SELECT serial, size FROM vector_shelves WHERE shelf = ? AND fingerprint = ?"
    return Progress(*next(iter(db.rows(sql, shelf, fingerprint)), ()))


def enqueue(db: Database, shelf: int, fingerprint: str, last: int) -> None:
    """Have the passages up to this serial wait for a vector, if they never have."""
    if (after := progress(db, shelf, fingerprint).serial) >= last:
        return
    db.run(
        "INSERT INTO vector_waits (key, fingerprint, shelf, serial)"
        " SELECT key, ?, shelf, serial FROM passages WHERE shelf = ? AND serial > ? AND serial <= ?"
        " AND (key > 0 OR memory_id IS NOT NULL)",
        *(fingerprint, shelf, after, last),
    )
    db.run(
        "INSERT INTO vector_shelves VALUES (?, ?, ?, 0)"
        " ON CONFLICT (shelf, fingerprint) DO UPDATE SET serial = excluded.serial",
        *(shelf, fingerprint, last),
    )


def due(
    db: Database, shelf: int, fingerprint: str, barred: list[str], time: int, limit: int
) -> list[Waiting]:
    """Newest first. The memories of `barred` workspaces are left waiting."""
    rows = db.rows(
        f"SELECT w.key, w.failures, p.traits, p.memory_id {_WANTED} AND w.retry_at <= ?"
        " ORDER BY w.serial DESC LIMIT ?",
        *(shelf, fingerprint, barred, time, limit),
    )
    return [Waiting(*row) for row in rows]


def waiting(db: Database, shelf: int, fingerprint: str, barred: list[str]) -> int:
    count: int = db.value(f"SELECT COUNT(*) {_WANTED}", shelf, fingerprint, barred)
    return count


def put_off(db: Database, fingerprint: str, retry_at: dict[int, int]) -> None:
    db.run_many(
        "UPDATE vector_waits SET failures = failures + 1, retry_at = ?"
        " WHERE key = ? AND fingerprint = ?",
        [(time, key, fingerprint) for key, time in retry_at.items()],
    )


def add(db: Database, shelf: int, fingerprint: str, made: dict[int, bytes | None]) -> None:
    """End the wait of those that still do. A passage with nothing to embed gets no vector."""
    sql = "DELETE FROM vector_waits WHERE key = ANY(?) AND fingerprint = ? RETURNING key"
    keys = sorted(key for key in db.column(sql, list(made), fingerprint) if made[key])
    size = progress(db, shelf, fingerprint).size
    db.run_many(
        "INSERT INTO vectors VALUES (?, ?, ?, ?, ?)",
        [(key, fingerprint, shelf, number, made[key]) for number, key in enumerate(keys, size + 1)],
    )
    sql = "UPDATE vector_shelves SET size = ? WHERE shelf = ? AND fingerprint = ?"
    db.run(sql, size + len(keys), shelf, fingerprint)


def numbered(db: Database, shelf: int, fingerprint: str, after: int, last: int) -> list[Row]:
    """`(key, vector)`, whoever may read them."""
    return db.rows(
        "SELECT key, vector FROM vectors"
        " WHERE shelf = ? AND fingerprint = ? AND number > ? AND number <= ? ORDER BY number",
        *(shelf, fingerprint, after, last),
    )


def sample(db: Database, shelf: int, fingerprint: str, numbers: list[int]) -> list[bytes]:
    return db.column(
        "SELECT vector FROM vectors WHERE shelf = ? AND fingerprint = ? AND number = ANY(?)"
        " ORDER BY number",
        *(shelf, fingerprint, numbers),
    )


def of_passages(db: Database, fingerprint: str, keys: list[int]) -> dict[int, bytes]:
    sql = "SELECT key, vector FROM vectors WHERE key = ANY(?) AND fingerprint = ?"
    return dict(db.rows(sql, keys, fingerprint))


def keys_of_memories(db: Database, memory_ids: list[str]) -> list[int]:
    return db.column("SELECT key FROM passages WHERE memory_id = ANY(?)", memory_ids)


def counts(db: Database, shelves: list[int]) -> dict[str, int]:
    """By fingerprint."""
    sql = "SELECT fingerprint, COUNT(*) FROM vectors WHERE shelf = ANY(?) GROUP BY fingerprint"
    return dict(db.rows(sql, shelves))


def opted_out(db: Database) -> list[int]:
    """The passages that have a vector although their memory may have none."""
    return db.column(
        "SELECT v.key FROM vectors v WHERE v.key IN (SELECT p.key FROM passages p"
        " WHERE p.memory_id IN (SELECT id FROM memories WHERE embed = 0))"
    )


def take_back(db: Database, keys: list[int]) -> None:
    """Delete these passages' vectors, of every model, and have them wait again."""
    db.run(
        "INSERT INTO vector_waits (key, fingerprint, shelf, serial)"
        " SELECT v.key, v.fingerprint, v.shelf, p.serial"
        " FROM vectors v JOIN passages p ON p.key = v.key WHERE v.key = ANY(?)",
        keys,
    )
    db.run("DELETE FROM vectors WHERE key = ANY(?)", keys)


def erase_retired(db: Database) -> None:
    """For erasing: delete every vector whose text is no longer on a shelf."""
    retired = "SELECT key FROM passages WHERE key < 0 AND memory_id IS NULL"
    for table in ("vectors", "vector_waits"):
        db.run(f"DELETE FROM {table} WHERE key IN ({retired})")
    db.run("DELETE FROM query_vectors")


def prune(db: Database, kept: str) -> int:
    """Delete all that other models than this one made. Returns the number of vectors."""
    count: int = db.value("SELECT COUNT(*) FROM vectors WHERE fingerprint <> ?", kept)
    for table in ("vectors", "vector_waits", "vector_shelves", "query_vectors"):
        db.run(f"DELETE FROM {table} WHERE fingerprint <> ?", kept)
    return count
