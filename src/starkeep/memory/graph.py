"""The memories, links and sessions of some workspaces in columns, or only what has changed."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache

from starkeep.domain import decay
from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.memories import HEADING_CHARS, heading_of
from starkeep.domain.workspaces import Reader
from starkeep.memory.browsing import first_requests
from starkeep.memory.listing import placed
from starkeep.store import changes, graph
from starkeep.store.database import Database, Row

# Past this many changes, reading everything is as quick as following them.
_MAX_CHANGES = 1000
# Changes of these types can reach records that the log does not name.
_SWEEPING = ("workspace", "import", "message", "store")
_MICROS = 10**6


@dataclass(frozen=True, slots=True)
class MemoryColumns:
    """One memory at each index. Times are Unix seconds."""

    ids: list[str] = field(default_factory=list)
    homes: list[int] = field(default_factory=list)
    """Indexes into `workspaces`, of one from which the memory can be read."""
    headings: list[str] = field(default_factory=list)
    layers: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    todos: list[str] = field(default_factory=list)
    tags: list[list[str]] = field(default_factory=list)
    pinned: list[bool] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    effective_weights: list[float] = field(default_factory=list)
    activations: list[float] = field(default_factory=list)
    hits: list[int] = field(default_factory=list)
    created: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class GraphSession:
    workspace_id: str
    workspace_name: str
    name: str
    heading: str
    """How the person's first request begins."""
    host: str
    branch: str
    messages: int
    started: int
    ended: int


@dataclass(frozen=True, slots=True)
class Graph:
    sequence: int
    """Give it as `since` to get what changes from here on."""
    changed: list[str] | None
    """Null when this is everything. Otherwise these memories, with all their links, replace the
    earlier ones, and those of them that `memories` lacks are gone."""
    workspaces: list[str]
    memories: MemoryColumns
    links: list[int]
    """Pairs of indexes into `memories`, end to end."""
    sessions: list[GraphSession]


def read(db: Database, readers: list[Reader], since: int | None, now: datetime) -> Graph:
    # Taken first, so that a write made meanwhile is sent again rather than missed.
    sequence = changes.head(db)
    changed, numbers = _changed(db, since, sequence)
    pairs = graph.links(db, changed)
    wanted = None if changed is None else list({*changed, *(end for p in pairs for end in p)})
    homes = [reader.workspace_id for reader in readers]
    columns = _columns(graph.memories(db, homes, wanted), readers, now)
    index = {memory_id: at for at, memory_id in enumerate(columns.ids)}
    links = [index[end] for pair in pairs if pair[0] in index and pair[1] in index for end in pair]
    sessions = _sessions(db, graph.sessions(db, homes, numbers), readers, now)
    return Graph(sequence, changed, homes, columns, links, sessions)


def _changed(
    db: Database, since: int | None, head: int
) -> tuple[list[str], list[int]] | tuple[None, None]:
    """The memories and sessions to read again, or None for all."""
    if since is None or not 0 <= head - since <= _MAX_CHANGES:
        return None, None
    log = changes.since(db, since, _MAX_CHANGES)
    if any(change.type in _SWEEPING or change.action in ("erased", "deleted") for change in log):
        return None, None
    ids = sorted({change.object_id for change in log if change.type == "memory"})
    numbers = {int(change.object_id) for change in log if change.type == "session"}
    # Forgetting a memory withholds the words that it quoted, which may head their session.
    return ids, [*numbers, *graph.sessions_quoted_by(db, ids)]


def _columns(rows: list[Row], readers: list[Reader], now: datetime) -> MemoryColumns:
    @cache
    def reader_of(home: str, scope: str, targets: str) -> int | None:
        blank = placed(home, scope, targets, now)
        able = [at for at, reader in enumerate(readers) if reader.may_manage(blank)]
        return min(able, key=lambda at: readers[at].workspace_id != home, default=None)

    read_tags = cache(json.loads)
    found, now_micros = MemoryColumns(), to_micros(now)
    for (
        home, scope, targets, memory_id, title, text, layer, kind, todo, tags,
        pinned, weight, activation, hits, created, updated, last_hit,
    ) in rows:  # fmt: skip
        if (reader := reader_of(home, scope, targets)) is None:
            continue
        idle_s = (now_micros - (last_hit or updated)) / _MICROS
        found.ids.append(memory_id)
        found.homes.append(reader)
        found.headings.append(heading_of(title, text))
        found.layers.append(layer)
        found.kinds.append(kind)
        found.todos.append(todo)
        found.tags.append(read_tags(tags))
        found.pinned.append(bool(pinned))
        found.weights.append(weight)
        found.effective_weights.append(round(decay.weight_after(idle_s, weight, pinned), 2))
        found.activations.append(
            activation and round(decay.activation_after(idle_s, activation), 2)
        )
        found.hits.append(hits)
        found.created.append(created // _MICROS)
        found.updated.append(updated // _MICROS)
    return found


def _sessions(
    db: Database, rows: list[Row], readers: list[Reader], now: datetime
) -> list[GraphSession]:
    numbers = defaultdict(list)
    for number, home, *_ in rows:
        numbers[home].append(number)
    headings = {
        number: heading_of("", request.lstrip()[: HEADING_CHARS + 1])
        for reader in readers
        for number, (_, request) in first_requests(
            db, replace(reader, now=now), numbers[reader.workspace_id], ALL_TIME
        ).items()
    }
    return [
        GraphSession(
            *(home, home_name, name, headings.get(number, ""), host, branch, messages),
            *(started // _MICROS, ended // _MICROS),
        )
        for number, home, home_name, name, host, branch, messages, started, ended in rows
    ]
