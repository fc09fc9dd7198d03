"""Sessions, and the files that they changed."""

from dataclasses import dataclass

from starkeep.domain.clock import ALL_TIME, from_micros
from starkeep.domain.messages import OWNER_SESSION, SessionDetails, SessionSummary
from starkeep.store.database import Database

SESSION_SHIFT = 32


@dataclass(slots=True, eq=False, repr=False)
class Cursor:
    """Where a session's next message goes."""

    number: int
    positions: int = 0
    turns: int = 0
    asked: int = 0
    started_at: int | None = None
    ended_at: int | None = None

    def note(self, position: int, time: int) -> None:
        self.positions = position
        self.started_at = time if self.started_at is None else min(self.started_at, time)
        self.ended_at = time if self.ended_at is None else max(self.ended_at, time)


def find(db: Database, workspace_id: str, name: str) -> Cursor | None:
    rows = db.rows(
        "SELECT number, positions, turns, asked, started_at, ended_at FROM sessions"
        " WHERE workspace_id = ? AND name = ?",
        *(workspace_id, name),
    )
    return Cursor(*rows[0]) if rows else None


def ensure(db: Database, workspace_id: str, name: str) -> Cursor:
    if cursor := find(db, workspace_id, name):
        return cursor
    number = db.value("SELECT COALESCE(MAX(number), 0) + 1 FROM sessions")
    sql = "INSERT INTO sessions (number, workspace_id, name) VALUES (?, ?, ?)"
    db.run(sql, number, workspace_id, name)
    return Cursor(number)


def advance(db: Database, cursor: Cursor) -> None:
    db.run(
        "UPDATE sessions SET positions = ?, turns = ?, asked = ?, started_at = ?, ended_at = ?"
        " WHERE number = ?",
        *(cursor.positions, cursor.turns, cursor.asked, cursor.started_at, cursor.ended_at),
        cursor.number,
    )


def describe(db: Database, number: int, details: SessionDetails) -> bool:
    """Return whether any of it was news."""
    [had] = db.rows("SELECT host, branch FROM sessions WHERE number = ?", number)
    now = (details.host or had[0], details.branch or had[1])
    if now != had:
        db.run("UPDATE sessions SET host = ?, branch = ? WHERE number = ?", *now, number)
    sql = "INSERT INTO session_files VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING path"
    added = [path for path in details.files if db.rows(sql, number, path)]
    return now != had or bool(added)


def files(db: Database, number: int) -> tuple[str, ...]:
    return tuple(
        db.column("SELECT path FROM session_files WHERE session = ? ORDER BY path", number)
    )


def details(db: Database, workspace_id: str) -> list[tuple[int, SessionDetails]]:
    rows = db.rows(
        "SELECT number, name, host, branch FROM sessions WHERE workspace_id = ? ORDER BY number",
        workspace_id,
    )
    return [
        (number, SessionDetails(name, host, branch=branch, files=files(db, number)))
        for number, name, host, branch in rows
    ]


def changed_files(db: Database, workspace_id: str) -> list[tuple[int, str]]:
    rows = db.rows(
        "SELECT session, path FROM session_files JOIN sessions ON number = session"
        " WHERE workspace_id = ?",
        workspace_id,
    )
    return [(number, path) for number, path in rows]


def recent(
    db: Database, workspace_id: str, limit: int, times: tuple[int, int] = ALL_TIME
) -> list[tuple[int, SessionSummary]]:
    """The latest sessions within a period, by number, without their first requests."""
    rows = db.rows(
        "SELECT number, name, host, branch, started_at, ended_at, positions FROM sessions"
        " WHERE workspace_id = ? AND ended_at >= ? AND started_at < ? AND name <> ?"
        " ORDER BY ended_at DESC, number DESC LIMIT ?",
        *(workspace_id, *times, OWNER_SESSION, limit),
    )
    return [
        (
            number,
            SessionSummary(
                *(name, workspace_id, host, branch, from_micros(start), from_micros(end)),
                *(count, "", files(db, number)),
            ),
        )
        for number, name, host, branch, start, end, count in rows
    ]


def spoke(db: Database, number: int, times: tuple[int, int]) -> bool:
    sql = "SELECT 1 FROM messages WHERE key > ? AND key < ? AND time >= ? AND time < ? LIMIT 1"
    return bool(db.rows(sql, number << SESSION_SHIFT, number + 1 << SESSION_SHIFT, *times))


def branch(db: Database, number: int) -> str:
    return str(db.value("SELECT branch FROM sessions WHERE number = ?", number) or "")


def count(db: Database, workspace_ids: list[str]) -> tuple[int, int]:
    """How many sessions and messages the workspaces hold."""
    [(sessions, messages)] = db.rows(
        "SELECT COUNT(*), COALESCE(SUM((SELECT COUNT(*) FROM messages WHERE session = number)), 0)"
        " FROM sessions WHERE workspace_id = ANY(?) AND ended_at IS NOT NULL AND name <> ?",
        *(workspace_ids, OWNER_SESSION),
    )
    return sessions, messages
