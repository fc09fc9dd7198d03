"""Links between memories."""

from starkeep.domain.memories import Link
from starkeep.store.database import Database, Row

_SELECT = "SELECT source, target, kind, weight, automatic FROM links"


def _links(rows: list[Row]) -> list[Link]:
    return [Link(row[0], row[1], row[2], row[3], bool(row[4])) for row in rows]


def touching(db: Database, memory_ids: list[str]) -> dict[str, list[Link]]:
    """Each memory's links, strongest first."""
    sql = (
        f"{_SELECT} WHERE source = ANY(?) UNION {_SELECT} WHERE target = ANY(?)"
        " ORDER BY weight DESC, source, target"
    )
    found: dict[str, list[Link]] = {memory_id: [] for memory_id in memory_ids}
    for link in _links(db.rows(sql, memory_ids, memory_ids)) if memory_ids else ():
        for end in found.keys() & (link.source, link.target):
            found[end].append(link)
    return found


def between(db: Database, one: str, other: str) -> Link | None:
    sql = f"{_SELECT} WHERE (source = ? AND target = ?) OR (source = ? AND target = ?)"
    return next(iter(_links(db.rows(sql, one, other, other, one))), None)


def everything(db: Database) -> list[Link]:
    return _links(db.rows(f"{_SELECT} ORDER BY source, target"))


def ends(db: Database) -> list[Row]:
    """`(source, target)` of each."""
    return db.rows("SELECT source, target FROM links")


def of_kind(db: Database, kind: str) -> list[Link]:
    # With ORDER BY, SQLite would look up every link from its index.
    return _links(sorted(db.rows(f"{_SELECT} WHERE kind = ?", kind)))


def insert(db: Database, link: Link, import_id: str | None) -> None:
    db.run(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
        *(link.source, link.target, link.kind, link.weight, int(link.automatic), import_id),
    )


def delete(db: Database, link: Link) -> None:
    db.run("DELETE FROM links WHERE source = ? AND target = ?", link.source, link.target)
