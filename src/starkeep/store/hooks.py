"""What hooks carry from one process to the next."""

from typing import NamedTuple

from starkeep.store.database import Database

# Sorts after every digit and letter.
_LAST = "~"


class Hooked(NamedTuple):
    log: str = ""
    log_bytes: int = 0
    log_records: int = 0
    compacting: bool = False


class Sighting(NamedTuple):
    message_id: str
    by_hook: bool
    token: str


def get(db: Database, session: str) -> Hooked:
    sql = "SELECT log, log_bytes, log_records, compacting FROM hooked_sessions WHERE name = ?"
    rows = db.rows(sql, session)
    return Hooked(*rows[0]) if rows else Hooked()


def note_read(db: Database, session: str, log: str, size: int, records: int) -> None:
    db.run(
        "INSERT INTO hooked_sessions VALUES (?, ?, ?, ?, 0) ON CONFLICT (name) DO UPDATE SET"
        " log = excluded.log, log_bytes = excluded.log_bytes, log_records = excluded.log_records",
        *(session, log, size, records),
    )


def note_compacting(db: Database, session: str, compacting: bool) -> None:
    db.run(
        "INSERT INTO hooked_sessions VALUES (?, '', 0, 0, ?)"
        " ON CONFLICT (name) DO UPDATE SET compacting = excluded.compacting",
        *(session, int(compacting)),
    )


def is_described(db: Database, session: int, host: str, branch: str) -> bool:
    """An unknown branch, which is empty, is no news."""
    sql = "SELECT 1 FROM sessions WHERE number = ? AND host = ? AND ? IN ('', branch)"
    return bool(db.rows(sql, session, host, branch))


def sightings(db: Database, session: str, prefix: str) -> list[Sighting]:
    """Of the messages whose ids start so."""
    rows = db.rows(
        "SELECT message_id, by_hook, token FROM sightings"
        " WHERE session = ? AND message_id > ? AND message_id < ?",
        *(session, prefix, prefix + _LAST),
    )
    return [Sighting(*row) for row in rows]


def add_sightings(db: Database, session: str, seen: list[Sighting]) -> None:
    db.run_many(
        "INSERT INTO sightings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(session, message_id, int(by_hook), token) for message_id, by_hook, token in seen],
    )


def times(db: Database, session: int, prefix: str) -> dict[str, int]:
    """When each message whose id starts so was said, in the order stored."""
    sql = (
        "SELECT message_id, time FROM messages"
        " WHERE session = ? AND message_id > ? AND message_id < ? ORDER BY key + 0"
    )
    return dict(db.rows(sql, session, prefix, prefix + _LAST))
