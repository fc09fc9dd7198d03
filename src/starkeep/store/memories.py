"""Memories, with their quotes and revisions."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import from_micros, to_micros
from starkeep.domain.ids import digest
from starkeep.domain.memories import Claim, Memory, Quote, Revision
from starkeep.domain.plain import from_json, from_plain, to_json
from starkeep.domain.startup import late_pattern
from starkeep.domain.workspaces import Reader
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.terms import fold, normalise

_PLAIN = (
    "id workspace_id scope status successor kind layer weight todo source revision hits activation"
    " strength title text task"
).split()
_FLAGS = ["pinned", "unverified", "broadcast", "embed"]
_TIMES = ["created_at", "updated_at", "last_hit_at", "valid_from", "valid_to"]
_LISTS = ["targets", "tags", "claims"]
_COLUMNS = [*_PLAIN, *_FLAGS, *_TIMES, *_LISTS]
_WRITTEN = [*_COLUMNS, "standing", "text_print", "title_print"]
_UPSERT = (
    f"INSERT INTO memories ({', '.join(_WRITTEN)}) VALUES ({', '.join('?' * len(_WRITTEN))})"
    f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in _WRITTEN[1:])}"
)
_PAGE = 200
_FEW = 25
_NEWEST = "ORDER BY updated_at DESC, id"
_SHARED = "scope IN ('selected', 'global')"
# Current memories that agree in these have the same readers.
_REACH = "workspace_id, scope, targets, claims, valid_from, valid_to"
# Wider than any reader's scope; `Reader` has the last word.
_NEAR = f"(workspace_id = ? OR {_SHARED})"
# The same, for when another condition has a far smaller index.
_NEAR_UNINDEXED = "(workspace_id || '' = ? OR scope || '' IN ('selected', 'global'))"
# Code in backticks, flags, variables, paths, and names in snake or camel case.
_CASED = late_pattern(
    r"`[^`]{1,300}`|(?<![\w-])(?:--?|[$%])\w+|(?<!\w)(?:\w*+[/\\][\w./\\]*\w|[^\W_]*+_\w*|[a-z]++[A-Z]\w*)",
    re.ASCII,
)


class Quoted(NamedTuple):
    message: int
    memory_id: str
    start: int
    stop: int
    withdrawn: bool


class Counted(NamedTuple):
    """What totals need of a memory."""

    id: str
    kind: str
    layer: str
    todo: str
    pinned: int
    strength: float
    activation: float
    touched_at: int


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in width, spacing, a closing stop or the case of prose."""
    cased = [word for word in _CASED.findall(normalise(text)) if word != word.lower()]
    return label_print(f"{digest(' '.join(cased))} {text}" if cased else text)


def label_print(text: str) -> str:
    """For titles and topics, where case never matters."""
    return digest(fold(text).rstrip(".。!"))[:32] if text else ""


def _select(db: Database, where: str, *parameters: object, bare: bool = False) -> list[Memory]:
    rows = db.rows(f"SELECT {', '.join(_COLUMNS)} FROM memories WHERE {where}", *parameters)
    quotes = defaultdict(list)
    if rows and not bare:
        for memory_id, message, start, stop, withdrawn in db.rows(
            "SELECT memory_id, id, start, stop, withdrawn FROM quotes"
            " JOIN messages ON key = message WHERE memory_id = ANY(?) ORDER BY memory_id, ordinal",
            [row[0] for row in rows],
        ):
            quotes[memory_id].append(Quote(message, start, stop, bool(withdrawn)))
    return [_memory(row, tuple(quotes.get(row[0], ()))) for row in rows]


def _memory(row: Row, quotes: tuple[Quote, ...]) -> Memory:
    values = dict(zip(_COLUMNS, row, strict=True))
    for name in _FLAGS:
        values[name] = bool(values[name])
    for name in _TIMES:
        values[name] = None if values[name] is None else from_micros(values[name])
    for name in _LISTS:
        values[name] = () if values[name] == "[]" else tuple(json.loads(values[name]))
    values["claims"] = tuple(from_plain(Claim, claim) for claim in values["claims"])
    return Memory(**values, quotes=quotes)


def topic(claim: Claim) -> str:
    return label_print(f"{claim.subject}\n{claim.predicate}")


def get(db: Database, memory_id: str) -> Memory | None:
    return next(iter(_select(db, "id = ?", memory_id)), None)


def by_ids(db: Database, ids: list[str]) -> dict[str, Memory]:
    return {memory.id: memory for memory in _select(db, "id = ANY(?)", ids)} if ids else {}


def ids_starting(db: Database, prefix: str) -> list[str]:
    sql = "SELECT id FROM memories WHERE id >= ? AND id < ? LIMIT 2"
    return db.column(sql, prefix, prefix + "~")


def with_text(db: Database, text: str, *, bare: bool = False) -> list[Memory]:
    """`bare` leaves out the quotes, of which there can be thousands. Never `put` such a memory."""
    return _select(db, "text_print = ? ORDER BY created_at, id", fingerprint(text), bare=bare)


def with_title(db: Database, title: str) -> list[Memory]:
    where = "title_print = ? AND title_print <> '' ORDER BY created_at, id"
    return _select(db, where, label_print(title))


def predecessors(db: Database, ids: list[str]) -> list[Memory]:
    return _select(db, "successor = ANY(?) AND successor <> '' ORDER BY created_at, id", ids)


def todos(db: Database, workspace_id: str) -> list[Memory]:
    where = f"todo = 'open' AND status = 'active' AND {_NEAR_UNINDEXED} ORDER BY created_at, id"
    return _select(db, where, workspace_id)


def standing_ids(db: Database, reader: Reader) -> list[str]:
    """Pins and then rules, the weightiest first."""
    return _readable_ids(db, reader, "standing = 1", "pinned DESC, weight DESC, updated_at DESC")


def todo_ids(db: Database, reader: Reader, idle_before: datetime) -> list[str]:
    """The open todos, the weightiest first and the idle last."""
    order = "CASE WHEN updated_at < ? THEN 1 ELSE 0 END, weight DESC, updated_at DESC, created_at"
    where = "todo = 'open' AND status = 'active'"
    return _readable_ids(db, reader, where, order, to_micros(idle_before))


def _readable_ids(db: Database, reader: Reader, where: str, order: str, *more: object) -> list[str]:
    rows = db.rows(
        f"SELECT id, {_REACH} FROM memories WHERE {where} AND {_NEAR_UNINDEXED}"
        f" ORDER BY {order}, id",
        *(reader.workspace_id, *more),
    )
    return [row[0] for row in _allowed(db, rows, 1, reader.may_read)]


def _allowed(
    db: Database, rows: list[Row], reach_at: int, allows: Callable[[Memory], bool]
) -> list[Row]:
    """There can be thousands, so one memory of each reach is judged. A row starts with its id."""
    samples = {row[reach_at:]: row[0] for row in rows}
    allowed = {m.id for m in by_ids(db, list(samples.values())).values() if allows(m)}
    return [row for row in rows if samples[row[reach_at:]] in allowed]


def narrow_among(db: Database, ids: list[str]) -> list[Memory]:
    return _select(db, "id = ANY(?) AND scope IN ('session', 'task')", ids) if ids else []


def lapsing_known_to(db: Database, sessions: list[int], sealed: bool) -> list[tuple[int, Memory]]:
    """The current memories, bare, that each session knows and that can expire or be sealed out."""
    lapsing = 'valid_to IS NOT NULL OR claims LIKE \'%"valid_to":"%\''
    lapsing += " OR memories.scope IN ('global', 'selected')" * sealed
    holds = f"EXISTS (SELECT 1 FROM memories WHERE id = {{}} AND status = 'active' AND ({lapsing}))"
    keys = 1 << SESSION_SHIFT
    pairs = db.rows(
        "SELECT session, object_id FROM exposures"
        f" WHERE session = ANY(?) AND {holds.format('object_id')}"
        " UNION SELECT number, memory_id FROM sessions"
        f" JOIN quotes ON message > number * {keys} AND message < (number + 1) * {keys}"
        f" WHERE number = ANY(?) AND {holds.format('memory_id')}",
        *(sessions, sessions),
    )
    ids = [memory_id for _, memory_id in pairs]
    found = {m.id: m for m in _select(db, "id = ANY(?)", ids, bare=True)} if ids else {}
    return [(session, found[memory_id]) for session, memory_id in pairs if memory_id in found]


def claiming(db: Database, claims: tuple[Claim, ...]) -> list[Memory]:
    where = "id IN (SELECT memory_id FROM claims WHERE topic = ANY(?)) ORDER BY created_at, id"
    return _select(db, where, [topic(claim) for claim in claims])


def latest(db: Database, workspace_id: str | None, equal: dict[str, str]) -> Iterator[Memory]:
    """Last updated first, near a workspace or in all, with the given values in named columns."""
    where = " AND ".join(f"{column} = ?" for column in equal) or "1 = 1"
    values = list(equal.values())
    first = []
    # Most callers stop within a few, which the indexes give without reading the rest.
    if workspace_id is not None:
        few = f"SELECT id, updated_at FROM memories WHERE {where} AND {{}} {_NEWEST} LIMIT {_FEW}"
        first = db.column(
            f"SELECT * FROM ({few.format('workspace_id = ?')}) own"
            f" UNION SELECT * FROM ({few.format(_SHARED)}) shared {_NEWEST} LIMIT {_FEW}",
            *(*values, workspace_id, *values),
        )
        yield from in_order(db, first)
        if len(first) < _FEW:
            return
        where, values = f"{where} AND {_NEAR}", [*values, workspace_id]
    ids = db.column(f"SELECT id FROM memories WHERE {where} {_NEWEST}", *values)
    yield from in_order(db, [memory_id for memory_id in ids if memory_id not in first])


def in_order(db: Database, ids: list[str]) -> Iterator[Memory]:
    for start in range(0, len(ids), _PAGE):
        wanted = ids[start : start + _PAGE]
        page = by_ids(db, wanted)
        yield from (page[memory_id] for memory_id in wanted if memory_id in page)


def near(db: Database, workspace_id: str) -> Iterator[Memory]:
    """A workspace's own, and every shared one, in any status."""
    ids = db.column(
        "SELECT id FROM memories WHERE workspace_id = ?"
        f" UNION ALL SELECT id FROM memories WHERE {_SHARED}",
        workspace_id,
    )
    return in_order(db, sorted(set(ids)))


def counted(db: Database, reader: Reader | None) -> list[Counted]:
    """The current memories that the reader may manage, or all; last updated first."""
    where, values = (_NEAR, [reader.workspace_id]) if reader else ("1 = 1", [])
    rows = db.rows(
        "SELECT id, kind, layer, todo, pinned, strength, activation,"
        f" COALESCE(last_hit_at, updated_at), {_REACH} FROM memories"
        f" WHERE status = 'active' AND {where} {_NEWEST}",
        *values,
    )
    size = len(Counted._fields)
    if reader:
        rows = _allowed(db, rows, size, reader.may_manage)
    return [Counted(*row[:size]) for row in rows]


def page_after(db: Database, memory_id: str, limit: int = 1000) -> list[Memory]:
    return _select(db, "id > ? ORDER BY id LIMIT ?", memory_id, limit)


def put(db: Database, memory: Memory) -> None:
    db.run(
        _UPSERT,
        *(getattr(memory, column) for column in _PLAIN),
        *(int(getattr(memory, name)) for name in _FLAGS),
        *(time and to_micros(time) for time in (getattr(memory, name) for name in _TIMES)),
        *(to_json(getattr(memory, name)) for name in _LISTS),
        int(memory.is_standing and memory.status == "active"),
        fingerprint(memory.text),
        label_print(memory.title),
    )
    for table in ("quotes", "claims"):
        db.run(f"DELETE FROM {table} WHERE memory_id = ?", memory.id)
    db.run_many("INSERT INTO claims VALUES (?, ?)", {(topic(c), memory.id) for c in memory.claims})
    db.run_many(
        "INSERT INTO quotes SELECT ?, ?, key, ?, ?, ? FROM messages WHERE id = ?",
        [
            (memory.id, ordinal, quote.start, quote.stop, int(quote.withdrawn), quote.message)
            for ordinal, quote in enumerate(memory.quotes)
        ],
    )


def put_repeat(db: Database, memory_id: str, quotes: tuple[Quote, ...], time: datetime) -> None:
    db.run("UPDATE memories SET updated_at = ? WHERE id = ?", to_micros(time), memory_id)
    db.run_many(
        "INSERT INTO quotes SELECT ?,"
        " (SELECT COALESCE(MAX(ordinal), -1) + 1 FROM quotes WHERE memory_id = ?), key, ?, ?, 0"
        " FROM messages WHERE id = ?",
        [(memory_id, memory_id, quote.start, quote.stop, quote.message) for quote in quotes],
    )


def last_import(db: Database, memory: Memory) -> str | None:
    """The import that made its current revision, if one did."""
    sql = "SELECT import_id FROM memory_revisions WHERE memory_id = ? AND revision = ?"
    found: str | None = db.value(sql, memory.id, memory.revision)
    return found


def put_activity(db: Database, memory: Memory, now: datetime) -> None:
    db.run(
        "UPDATE memories SET hits = ?, activation = ?, strength = ?, last_hit_at = ? WHERE id = ?",
        *(memory.hits, memory.activation, memory.strength, to_micros(now), memory.id),
    )


def quoting(db: Database, message_keys: list[int]) -> list[Quoted]:
    sql = "SELECT message, memory_id, start, stop, withdrawn FROM quotes WHERE message = ANY(?)"
    return [Quoted(*row) for row in db.rows(sql, message_keys)]


def add_revision(db: Database, revision: Revision, import_id: str | None) -> None:
    db.run(
        "INSERT INTO memory_revisions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        *(revision.memory.id, revision.memory.revision, revision.action, to_micros(revision.time)),
        import_id,
        # Quotes only accumulate, so the memory's own list is their history.
        to_json(replace(revision.memory, quotes=())),
    )


def revisions(db: Database, memory_id: str) -> list[Revision]:
    rows = db.rows(
        "SELECT action, time, snapshot FROM memory_revisions WHERE memory_id = ? ORDER BY revision",
        memory_id,
    )
    return [
        Revision(action, from_micros(time), from_json(Memory, snapshot))
        for action, time, snapshot in rows
    ]


def delete(db: Database, memory_id: str) -> None:
    db.run("DELETE FROM links WHERE source = ? OR target = ?", memory_id, memory_id)
    for table in ("quotes", "memory_revisions"):
        db.run(f"DELETE FROM {table} WHERE memory_id = ?", memory_id)
    db.run("DELETE FROM memories WHERE id = ?", memory_id)
