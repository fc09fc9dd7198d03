"""Messages. A key is the session's number in the high 32 bits and the position in the low."""

from collections.abc import Iterator

from starkeep.domain.clock import ALL_TIME, from_micros, to_micros
from starkeep.domain.messages import ASSISTANT, OWNER_SESSION, TOOL, USER, StoredMessage
from starkeep.domain.receipts import GLIMPSED
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT

_SELECT = (
    "SELECT key, id, workspace_id, name, message_id, speaker, text, time, hash, length, tool,"
    " failed, status, scope FROM messages JOIN sessions ON number = session"
)
_PAGE = 1000
_EVERY = 2**62
_LONGEST_TURN = 500


def key_of(session: int, position: int) -> int:
    return session << SESSION_SHIFT | position


def _by_key(rows: list[Row]) -> dict[int, StoredMessage]:
    return {
        key: StoredMessage(
            *(id, workspace_id, session, message_id, speaker, text, from_micros(time)),
            *(hash, length, tool, bool(failed), status, scope),
        )
        for (
            key, id, workspace_id, session, message_id, speaker, text, time,
            hash, length, tool, failed, status, scope,
        ) in rows
    }  # fmt: skip


def insert(db: Database, messages: dict[int, StoredMessage], import_id: str | None) -> None:
    db.run_many(
        "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(key, m.id, key >> SESSION_SHIFT, m.message_id, m.speaker, to_micros(m.time)),
                *(m.hash, m.length, m.tool, int(m.failed), m.status, m.scope, import_id, m.text),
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


def asked(db: Database, key: int) -> int:
    """The key of the person's message that began this one's turn, or zero."""
    found = db.value(
        "SELECT key FROM messages WHERE key < ? AND key > ?"
        " AND speaker NOT IN ('assistant', 'tool') ORDER BY key DESC LIMIT 1",
        *(key, key_of(key >> SESSION_SHIFT, 0)),
    )
    return int(found or 0)


def replies(db: Database, key: int) -> dict[int, StoredMessage]:
    """The assistant's messages, in any status, from this one up to the person's next."""
    found = {}
    for later, message in sorted(at(db, list(range(key + 1, key + _LONGEST_TURN))).items()):
        if message.speaker == ASSISTANT:
            found[later] = message
        elif message.speaker != TOOL:
            break
    return found


def by_speaker(
    db: Database, session: int, speaker: str, limit: int, *, last: bool, times: tuple[int, int]
) -> dict[int, StoredMessage]:
    """The first or last active messages of one speaker in a session, within a period."""
    return _by_key(
        db.rows(
            f"{_SELECT} WHERE key > ? AND key < ? AND speaker = ? AND status = 'active'"
            f" AND time >= ? AND time < ? ORDER BY key {'DESC' if last else 'ASC'} LIMIT ?",
            *(key_of(session, 0), key_of(session + 1, 0), speaker, *times, limit),
        )
    )


def nth_requests(
    db: Database, sessions: list[int], skipped: int, times: tuple[int, int]
) -> dict[int, StoredMessage]:
    """In each session, the person's active message that follows so many others in a period."""
    keys = 1 << SESSION_SHIFT
    nth = (
        f"SELECT key FROM messages WHERE key > s.number * {keys} AND key < (s.number + 1) * {keys}"
        " AND speaker = ? AND status = 'active' AND time >= ? AND time < ?"
        " ORDER BY key LIMIT 1 OFFSET ?"
    )
    sql = f"{_SELECT} WHERE key IN (SELECT ({nth}) FROM sessions s WHERE s.number = ANY(?))"
    return _by_key(db.rows(sql, USER, *times, skipped, sessions))


def latest_tool_output(db: Database, workspace_id: str, limit: int) -> dict[int, StoredMessage]:
    """The latest sessions' output shows how far back any other's could be among it."""
    is_output = "speaker = 'tool' AND status = 'active'"
    sql = (
        f"{_SELECT} WHERE {is_output} AND session IN (SELECT s.number FROM sessions s"
        " WHERE workspace_id = ? AND name <> ? AND ended_at >= ?"
        f" AND EXISTS (SELECT 1 FROM messages WHERE session = s.number AND {is_output})"
        " ORDER BY ended_at DESC LIMIT ?) ORDER BY time DESC, key DESC LIMIT ?"
    )
    start, _ = ALL_TIME
    found = _by_key(db.rows(sql, workspace_id, OWNER_SESSION, start, limit, limit))
    if len(found) == limit:
        start = min(to_micros(message.time) for message in found.values())
    return _by_key(db.rows(sql, workspace_id, OWNER_SESSION, start, _EVERY, limit))


def count_heard(db: Database, workspace_id: str, session: str) -> int:
    return int(
        db.value(
            "SELECT COUNT(*) FROM messages JOIN sessions ON number = session WHERE workspace_id = ?"
            " AND status = 'active' AND (scope = 'workspace' OR name = ?)",
            *(workspace_id, session),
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


def expose_to_own_session(db: Database, key: int) -> None:
    """Saying a thing leaves no receipt, yet its session must hear of what becomes of it."""
    db.run(
        "INSERT INTO exposures SELECT session, id, ?, '' FROM messages WHERE key = ?"
        " ON CONFLICT DO NOTHING",
        *(GLIMPSED, key),
    )


def prompts_within(db: Database, keys: range) -> int:
    sql = "SELECT COUNT(*) FROM messages WHERE key >= ? AND key < ? AND speaker = ?"
    return int(db.value(sql, keys.start, keys.stop, USER))
