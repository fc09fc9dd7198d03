"""Bare rows of memories, links and sessions, for drawing them all at once."""

from starkeep.domain.memories import HEADING_CHARS
from starkeep.domain.messages import OWNER_SESSION
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT

_MEMORIES = (
    f"SELECT workspace_id, scope, targets, id, title, substr(text, 1, {HEADING_CHARS + 1}), layer,"
    " kind, todo, tags, pinned, weight, activation, hits, created_at, updated_at, last_hit_at"
    " FROM memories WHERE status = 'active' AND "
)
_LINKS = "SELECT source, target FROM links"
_SESSIONS = (
    "SELECT number, workspace_id, w.name, s.name, host, branch, positions, started_at, ended_at"
    " FROM sessions s JOIN workspaces w ON w.id = workspace_id"
    " WHERE workspace_id = ANY(?) AND s.name <> ? AND ended_at IS NOT NULL"
)


def memories(db: Database, workspace_ids: list[str], ids: list[str] | None) -> list[Row]:
    """The active ones among `ids`, or near the workspaces. `Reader` has the last word."""
    if ids is None:
        near = "(workspace_id = ANY(?) OR scope IN ('selected', 'global'))"
        return db.rows(_MEMORIES + near, workspace_ids)
    return db.rows(_MEMORIES + "id = ANY(?)", ids)


def links(db: Database, touching: list[str] | None) -> list[Row]:
    if touching is None:
        return db.rows(_LINKS)
    sql = f"{_LINKS} WHERE source = ANY(?) UNION {_LINKS} WHERE target = ANY(?)"
    return db.rows(sql, touching, touching)


def sessions(db: Database, workspace_ids: list[str], numbers: list[int] | None) -> list[Row]:
    if numbers is None:
        return db.rows(_SESSIONS, workspace_ids, OWNER_SESSION)
    return db.rows(f"{_SESSIONS} AND number = ANY(?)", workspace_ids, OWNER_SESSION, numbers)


def sessions_quoted_by(db: Database, memory_ids: list[str]) -> list[int]:
    keys = db.column("SELECT message FROM quotes WHERE memory_id = ANY(?)", memory_ids)
    return list({key >> SESSION_SHIFT for key in keys})
