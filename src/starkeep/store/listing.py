"""The owner's long lists, a page at a time: memories, sessions and changes."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from starkeep.domain.clock import from_micros
from starkeep.domain.plain import to_json
from starkeep.store.changes import ROUTINE, Change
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
# A long list is sampled, to find the stretch of it that holds a page without sorting the rest.
_LONGEST_SORTED_WHOLE = 10_000
_SAMPLE = 1000
# On each side of the page's place in the sample: three times what chance would shift it by.
_SAMPLE_MARGIN = 50
_NOTABLE = "changes WHERE workspace_id = ? AND NOT (action = ANY(?))"
_CHATTER = [*ROUTINE, "configured", "linked"]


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
    return found & _holding(["tags"], to_json(tag)) if tag else found


def containing(words: Sequence[str]) -> Condition:
    """Each word is somewhere in the title, the text or the tags."""
    # The longest is likely the rarest, and spares most rows the other tests.
    longest_first = sorted(words, key=len, reverse=True)
    return reduce(and_, (_holding(["text", "title", "tags"], word) for word in longest_first))


def _holding(columns: list[str], text: str) -> Condition:
    pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", text.replace("\0", " ")) + "%"
    sql = " OR ".join(f"{column} ILIKE ? ESCAPE '!'" for column in columns)
    return Condition(f"({sql})", (pattern,) * len(columns))


def among(ids: list[str]) -> Condition:
    return Condition("id = ANY(?)", (ids,))


def count(db: Database, where: Condition) -> int:
    return int(db.value(f"SELECT COUNT(*) FROM memories WHERE {where.sql}", *where.parameters))


def ids(db: Database, where: Condition, order: str, places: range | None = None) -> list[str]:
    by = ", ".join(f"{column} DESC" for column in ORDERS[order])
    sql = f"SELECT id FROM memories WHERE {where.sql} ORDER BY {by}"
    if places is None:
        return db.column(sql, *where.parameters)
    return db.column(f"{sql} LIMIT ? OFFSET ?", *where.parameters, len(places), places.start)


def ids_at(db: Database, where: Condition, order: str, places: range, total: int) -> list[str]:
    """Those at these places in the order, of `total` in all."""
    if total > _LONGEST_SORTED_WHOLE:
        first, last = _landmarks(db, where, order, places, total)
        ahead = count(db, _beyond(order, ">", first) & where) if first else 0
        stretch = _beyond(order, "<=", first) & _beyond(order, ">=", last) & where
        if ahead <= places.start:
            found = ids(db, stretch, order, range(places.start - ahead, places.stop - ahead))
            if len(found) == len(places):
                return found
    return ids(db, where, order, places)


def _landmarks(
    db: Database, where: Condition, order: str, places: range, total: int
) -> tuple[Row | None, Row | None]:
    """The keys of two memories that very likely enclose the places. None is an end of the list."""
    # Ids are random, so the lowest are a fair sample.
    sql = f"SELECT {', '.join(ORDERS[order])} FROM memories WHERE {where.sql} ORDER BY id LIMIT ?"
    sample = sorted(db.rows(sql, *where.parameters, _SAMPLE), reverse=True)
    first = places.start * len(sample) // total - _SAMPLE_MARGIN
    last = places.stop * len(sample) // total + _SAMPLE_MARGIN
    return sample[first] if first > 0 else None, sample[last] if last < len(sample) else None


def _beyond(order: str, sign: str, key: Row | None) -> Condition:
    if key is None:
        return Condition("1 = 1")
    return Condition(f"({', '.join(ORDERS[order])}) {sign} ({', '.join('?' * len(key))})", key)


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
