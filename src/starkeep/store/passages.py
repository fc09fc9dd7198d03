"""Shelves and their passages: the analysed form of whatever can be recalled.

A shelf only grows, and numbers its passages 1, 2, 3 in commit order. An index that holds n
documents therefore holds exactly the first n, and the rest is its tail.
"""

from typing import NamedTuple

from starkeep.domain.ids import new_id
from starkeep.domain.workspaces import NO_ONE
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT

_OWN_FOLDER = (
    "COALESCE((SELECT o.folder FROM own_folders o"
    " WHERE shelf_folder = shelves.folder AND machine = ?), shelves.folder)"
)


class ShelfRow(NamedTuple):
    name: str
    number: int
    folder: str
    size: int
    bytes: int


class Passage(NamedTuple):
    key: int | None
    """None for a memory's passage, which is given a negative key."""
    reach: str
    memory_id: str | None
    traits: bytes
    terms: bytes
    size_bytes: int


def shelves(db: Database, names: list[str] | None = None) -> list[ShelfRow]:
    folder, own = (_OWN_FOLDER, [db.machine]) if db.is_shared else ("folder", [])
    sql = f"SELECT name, number, {folder}, size, bytes FROM shelves"
    if names is None:
        rows = db.rows(f"{sql} ORDER BY number", *own)
    else:
        rows = db.rows(f"{sql} WHERE name = ANY(?) ORDER BY name", *own, names)
    return [ShelfRow(*row) for row in rows]


def append(db: Database, name: str, passages: list[Passage]) -> None:
    if not (found := shelves(db, [name])):
        number = db.value("SELECT COALESCE(MAX(number), 0) + 1 FROM shelves")
        found = [ShelfRow(name, number, new_id("i"), 0, 0)]
        db.run("INSERT INTO shelves VALUES (?, ?, ?, ?, ?)", *found[0])
    [shelf] = found
    db.run_many(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (key or -(shelf.number << SESSION_SHIFT | serial), shelf.number, serial, *rest)
            for serial, (key, *rest, _) in enumerate(passages, shelf.size + 1)
        ),
    )
    db.run(
        "UPDATE shelves SET size = size + ?, bytes = bytes + ? WHERE name = ?",
        *(len(passages), sum(passage.size_bytes for passage in passages), name),
    )


def serial_range(db: Database, shelf: int, after: int, last: int) -> list[Row]:
    """`(key, traits, terms)`, in order, whoever may read them."""
    return db.rows(
        "SELECT key, traits, terms FROM passages WHERE shelf = ? AND serial > ? AND serial <= ?"
        " ORDER BY serial",
        *(shelf, after, last),
    )


def readable(db: Database, shelf: int, keys: list[int], reaches: list[str]) -> list[Row]:
    """`(key, traits, terms)` in order of key. This is where scope filters before ranking."""
    # The sum keeps the planner on the primary key.
    return db.rows(
        "SELECT key, traits, terms FROM passages WHERE key = ANY(?) AND shelf + 0 = ?"
        f" AND reach IN ({', '.join('?' * len(reaches))}) ORDER BY key",
        *(keys, shelf, *reaches),
    )


def memory_ids(db: Database, keys: list[int]) -> dict[int, str]:
    rows = db.rows("SELECT key, memory_id FROM passages WHERE key = ANY(?)", keys)
    return dict(rows)


def retire_memory(db: Database, memory_id: str) -> None:
    db.run("UPDATE passages SET reach = ?, memory_id = NULL WHERE memory_id = ?", NO_ONE, memory_id)


def of_session(db: Database, session: int) -> list[Row]:
    """`(key, traits)`."""
    sql = "SELECT key, traits FROM passages WHERE key > ? AND key < ?"
    return db.rows(sql, session << SESSION_SHIFT, (session + 1) << SESSION_SHIFT)


def set_reach(db: Database, keys: list[int], reach: str) -> None:
    db.run("UPDATE passages SET reach = ? WHERE key = ANY(?)", reach, keys)


def rename_folder(db: Database, name: str, folder: str) -> None:
    """Give the shelf a new, empty index in this home, unless another process just has."""
    with db.writing():
        if [shelf.folder for shelf in shelves(db, [name])] != [folder]:
            return
        if not db.is_shared:
            renew_folders(db, [name])
            return
        db.run(
            "INSERT INTO own_folders SELECT folder, ?, ? FROM shelves WHERE name = ?"
            " ON CONFLICT (shelf_folder, machine) DO UPDATE SET folder = excluded.folder",
            *(db.machine, new_id("i"), name),
        )


def renew_folders(db: Database, names: list[str]) -> None:
    """Give the shelves new, empty indexes in every home."""
    db.run_many("UPDATE shelves SET folder = ? WHERE name = ?", [(new_id("i"), n) for n in names])
    db.run("DELETE FROM own_folders WHERE shelf_folder NOT IN (SELECT folder FROM shelves)")


def drop(db: Database, names: list[str]) -> None:
    for shelf in shelves(db, names):
        db.run("DELETE FROM passages WHERE shelf = ?", shelf.number)
        db.run("DELETE FROM shelves WHERE name = ?", shelf.name)
