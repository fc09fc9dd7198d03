"""Messages. A key is the session's number in the high 32 bits and the position in the low."""

from collections.abc import Iterator

from starkeep.domain.clock import from_micros, to_micros
from starkeep.domain.messages import StoredMessage
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT

_SELECT = (
    "SELECT key, id, workspace_id, name, message_id, speaker, text, time, hash, length, tool,"
    " failed, status FROM messages JOIN sessions ON number = session"
)
_PAGE = 1000


def key_of(session: int, position: int) -> int:
    return session << SESSION_SHIFT | position


def _by_key(rows: list[Row]) -> dict[int, StoredMessage]:
    return {
        key: StoredMessage(
            *(id, workspace_id, session, message_id, speaker, text, from_micros(time)),
            *(hash, length, tool, bool(failed), status),
        )
        for (
            key, id, workspace_id, session, message_id, speaker, text, time,
            hash, length, tool, failed, status,
        ) in rows
    }  # fmt: skip


def insert(db: Database, messages: dict[int, StoredMessage], import_id: str | None) -> None:
    db.run_many(
        "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(key, m.id, key >> SESSION_SHIFT, m.message_id, m.speaker, to_micros(m.time)),
                *(m.hash, m.length, m.tool, int(m.failed), m.status, import_id, m.text),
            )
            for key, m in messages.items()
        ),
    )


def hashes(db: Database, session: int, message_ids: list[str]) -> dict[str, str]:
    """The hash of each of these that the session already holds."""
    sql = "SELECT message_id, hash FROM messages WHERE session = ? AND message_id = ANY(?)"
    return dict(db.rows(sql, session, message_ids))


def hashes_by_id(db: Database, ids: list[str]) -> dict[str, str]:
    return dict(db.rows("SELECT id, hash FROM messages WHERE id = ANY(?)", ids))


def at(db: Database, keys: list[int]) -> dict[int, StoredMessage]:
    return _by_key(db.rows(f"{_SELECT} WHERE key = ANY(?)", keys))


def by_ids(db: Database, ids: list[str]) -> dict[int, StoredMessage]:
    return _by_key(db.rows(f"{_SELECT} WHERE id = ANY(?)", ids))


def by_message_id(db: Database, session: int, message_id: str) -> dict[int, StoredMessage]:
    return _by_key(db.rows(f"{_SELECT} WHERE session = ? AND message_id = ?", session, message_id))


def ids_starting(db: Database, prefix: str) -> list[str]:
    sql = "SELECT id FROM messages WHERE id >= ? AND id < ? LIMIT 2"
    return db.column(sql, prefix, prefix + "~")


def before(db: Database, key: int, limit: int, *, tools: bool = False) -> dict[int, StoredMessage]:
    """The active messages that precede a key in its session, nearest first."""
    return _by_key(
        db.rows(
            f"{_SELECT} WHERE key < ? AND key > ? AND status = 'active'"
            " AND (speaker <> 'tool' OR ? = 1) ORDER BY key DESC LIMIT ?",
            *(key, key_of(key >> SESSION_SHIFT, 0), int(tools), limit),
        )
    )


def of_session(db: Database, session: int) -> Iterator[tuple[int, StoredMessage]]:
    last = key_of(session, 0)
    sql = f"{_SELECT} WHERE key > ? AND key < ? ORDER BY key LIMIT {_PAGE}"
    while page := _by_key(db.rows(sql, last, key_of(session + 1, 0))):
        yield from page.items()
        last = max(page)


def set_status(db: Database, key: int, status: str) -> None:
    db.run("UPDATE messages SET status = ? WHERE key = ?", status, key)
