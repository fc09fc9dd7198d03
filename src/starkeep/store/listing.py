"""The owner's long lists, a page at a time: memories, sessions and changes."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from starkeep.domain.clock import from_micros
from starkeep.domain.plain import to_json
from starkeep.store.changes import Change
from starkeep.store.database import Database, Row

# The id comes last in each, so that no memory is on two pages or on none.
ORDERS = {
    "updated": ("updated_at", "id"),
    "created": ("created_at", "id"),
    "weight": ("weight", "updated_at", "id"),
    "hits": ("hits", "updated_at", "id"),
}
_SHARED = "scope IN ('selected', 'global')"
_PLACE = "workspace_id || scope || targets"
_NOTABLE = "changes WHERE workspace_id = ? AND NOT (action = ANY(?))"
# What every turn does.
_CHATTER = ["recorded", "described", "used", "served", "distilled", "configured", "linked"]


class Condition(NamedTuple):
    sql: str
    parameters: tuple[object, ...] = ()

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"{self.sql} AND {other.sql}", self.parameters + other.parameters)


def shared_places(db: Database) -> list[Row]:
    """Each home, scope and list of targets that a shared memory has."""
    # The bare column would make SQLite walk the whole of its index, for the order.
    sql = f"SELECT DISTINCT workspace_id || '', scope, targets FROM memories WHERE {_SHARED}"
    return db.rows(sql)


def within(workspace_ids: list[str], shared: list[Row]) -> Condition:
    """The workspaces' own memories, and the shared ones in those of `shared_places`."""
    sql = f"CASE WHEN {_SHARED} THEN {_PLACE} = ANY(?) ELSE workspace_id = ANY(?) END"
    return Condition(sql, (["".join(place) for place in shared], workspace_ids))


def having(equal: Mapping[str, str | int], tag: str) -> Condition:
    """The keys are names of columns."""
    sql = " AND ".join(f"{column} = ?" for column in equal) or "1 = 1"
    found = Condition(sql, tuple(equal.values()))
    return found & _holding("tags", to_json(tag)) if tag else found


def containing(words: Sequence[str]) -> Condition:
    """Each word is somewhere in the title, the text or the tags."""
    parts = [_holding("title || ' ' || text || ' ' || tags", word) for word in words]
    return Condition(" AND ".join(p.sql for p in parts), tuple(p.parameters[0] for p in parts))


def _holding(column: str, text: str) -> Condition:
    pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", text.replace("\0", " ")) + "%"
    return Condition(f"lower({column}) LIKE lower(?) ESCAPE '!'", (pattern,))


def among(ids: list[str]) -> Condition:
    return Condition("id = ANY(?)", (ids,))


def count(db: Database, where: Condition) -> int:
    return int(db.value(f"SELECT COUNT(*) FROM memories WHERE {where.sql}", *where.parameters))


def ids(db: Database, where: Condition, order: str) -> list[str]:
    by = ", ".join(f"{column} DESC" for column in ORDERS[order])
    return db.column(f"SELECT id FROM memories WHERE {where.sql} ORDER BY {by}", *where.parameters)


def ids_at(db: Database, where: Condition, order: str, places: range, total: int) -> list[str]:
    """Those at these places in the order, of `total` in all. It counts from the nearer end."""
    from_end = total - places.stop < places.start
    by = ", ".join(f"{column} {'ASC' if from_end else 'DESC'}" for column in ORDERS[order])
    found = db.column(
        f"SELECT id FROM memories WHERE {where.sql} ORDER BY {by} LIMIT ? OFFSET ?",
        *(*where.parameters, len(places), total - places.stop if from_end else places.start),
    )
    return found[::-1] if from_end else found


def session_numbers(db: Database, workspace_id: str) -> list[int]:
    """Those that have not spoken yet, then the latest."""
    return db.column(
        "SELECT number FROM sessions WHERE workspace_id = ?"
        " ORDER BY ended_at IS NULL DESC, ended_at DESC, number DESC",
        workspace_id,
    )


def count_changes(db: Database, workspace_id: str) -> int:
    return int(db.value(f"SELECT COUNT(*) FROM {_NOTABLE}", workspace_id, _CHATTER))


def latest_changes(db: Database, workspace_id: str, offset: int, limit: int) -> list[Change]:
    rows = db.rows(
        f"SELECT {', '.join(Change._fields)} FROM {_NOTABLE}"
        " ORDER BY sequence DESC LIMIT ? OFFSET ?",
        *(workspace_id, _CHATTER, limit, offset),
    )
    return [Change(row[0], from_micros(row[1]), *row[2:]) for row in rows]
