"""Counts and pages for someone who is looking around, at a cost that suits a live page."""

from starkeep.domain.messages import OWNER_SESSION
from starkeep.store.database import Database

_SPOKEN = "workspace_id = ANY(?) AND ended_at IS NOT NULL AND name <> ?"
# Enough to reach back past a busy session to the ones before it.
_RECEIPTS_READ = 3000


def count_spoken(db: Database, workspace_ids: list[str]) -> int:
    sql = f"SELECT COUNT(*) FROM sessions WHERE {_SPOKEN}"
    return int(db.value(sql, workspace_ids, OWNER_SESSION))


def last_spoken(db: Database, workspace_ids: list[str], limit: int, offset: int = 0) -> list[int]:
    """Numbers of sessions, by their last message."""
    return db.column(
        f"SELECT number FROM sessions WHERE {_SPOKEN}"
        " ORDER BY ended_at DESC, number DESC LIMIT ? OFFSET ?",
        *(workspace_ids, OWNER_SESSION, limit, offset),
    )


def last_served(db: Database, workspace_ids: list[str], limit: int) -> list[int]:
    """Numbers of sessions, by their last receipt."""
    return db.column(
        "SELECT session FROM (SELECT number, session FROM receipts ORDER BY number DESC LIMIT ?) r"
        " JOIN sessions s ON s.number = session WHERE workspace_id = ANY(?)"
        " GROUP BY session ORDER BY MAX(r.number) DESC LIMIT ?",
        *(_RECEIPTS_READ, workspace_ids, limit),
    )


def origins(db: Database, numbers: list[int]) -> dict[int, tuple[str, str, int | None]]:
    """Each session's host and branch, and the time of its last message."""
    sql = "SELECT number, host, branch, ended_at FROM sessions WHERE number = ANY(?)"
    return {number: (host, branch, end) for number, host, branch, end in db.rows(sql, numbers)}


def may_expire(db: Database, workspace_id: str) -> list[str]:
    """Ids of current memories, here or shared, that have a period of validity or a claim."""
    return db.column(
        "SELECT id FROM memories WHERE status = 'active'"
        " AND (valid_to IS NOT NULL OR claims <> '[]')"
        " AND (workspace_id = ? OR scope IN ('selected', 'global'))",
        workspace_id,
    )
