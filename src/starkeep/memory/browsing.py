"""Reading without a query: one record, a list, the latest sessions, the totals."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from starkeep.domain import decay
from starkeep.domain.clock import ALL_TIME, from_micros, moment
from starkeep.domain.memories import Memory, Revision
from starkeep.domain.messages import SessionSummary, StoredMessage
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory.lookup import find
from starkeep.recall.withheld import as_shown
from starkeep.store import links, memories, messages, sessions
from starkeep.store.database import Database
from starkeep.text.passages import excerpt
from starkeep.text.prose import is_small_talk

_REQUEST_CHARS = 200
_OPENING_MESSAGES = 3


@value_type
class Neighbour:
    id: str
    heading: str
    kind: str
    """The link's, as is the weight."""
    weight: float
    unverified: bool


@value_type
class Evidence:
    id: str
    message_id: str
    session: str
    speaker: str
    time: datetime
    text: str


@value_type
class MemoryDetails:
    memory: Memory
    effective_weight: float
    activation: float
    neighbours: tuple[Neighbour, ...]
    evidence: tuple[Evidence, ...]
    history: tuple[Revision, ...]
    """Its own revisions and those of the memories that it replaced, oldest first."""


@value_type
class Stats:
    memories: int
    links: int
    pinned: int
    isolated: int
    hot: int
    todos: int
    open_todos: int
    average_strength: float
    by_layer: dict[str, int]
    by_kind: dict[str, int]
    sessions: int
    messages: int
    store: str


def show(db: Database, reader: Reader, given: str, now: datetime) -> MemoryDetails | StoredMessage:
    memory = find(db, reader, given)
    if not isinstance(memory, Memory):
        return memory[1]
    own_links = links.touching(db, [memory.id])[memory.id]
    others = memories.by_ids(db, [link.other(memory.id) for link in own_links])
    # A shared memory does not share the conversation that it came from.
    said = messages.by_ids(db, [quote.message for quote in memory.quotes]).values()
    quoted = {message.id: message for message in said if reader.may_look_up(message)}
    memory = replace(memory, quotes=tuple(q for q in memory.quotes if q.message in quoted))
    return MemoryDetails(
        memory,
        decay.effective_weight(memory, now),
        decay.activation(memory, now),
        tuple(
            Neighbour(other.id, other.heading, link.kind, link.weight, other.unverified)
            for link in own_links
            if (other := others[link.other(memory.id)]).status == "active"
            and reader.may_manage(other)
        ),
        tuple(
            Evidence(m.id, m.message_id, m.session, m.speaker, m.time, m.text[q.start : q.stop])
            for q in memory.quotes
            if not q.withdrawn and (m := quoted[q.message])
        ),
        _history(db, reader, memory),
    )


def _history(db: Database, reader: Reader, memory: Memory) -> tuple[Revision, ...]:
    chain, front = [memory.id], [memory.id]
    while front := [
        older.id
        for older in memories.predecessors(db, front)
        if older.id not in chain and reader.may_manage(older)
    ]:
        chain = front + chain
    return tuple(revision for memory_id in chain for revision in memories.revisions(db, memory_id))


def listed(db: Database, reader: Reader | None, equal: dict[str, str]) -> Iterator[Memory]:
    """Last updated first. No reader means the whole store."""
    near = memories.latest(db, reader.workspace_id if reader else None, equal)
    return (memory for memory in near if not reader or reader.may_manage(memory))


def recent(db: Database, reader: Reader, limit: int) -> list[SessionSummary]:
    found, reader = [], replace(reader, now=reader.now or moment())
    for number, summary in sessions.recent(db, reader.workspace_id, limit):
        _, request = first_request(db, reader, number, ALL_TIME)
        found.append(replace(summary, first_request=excerpt(request, (0, _REQUEST_CHARS))))
    return found


def first_request(
    db: Database, reader: Reader, session: int, times: tuple[int, int]
) -> tuple[str, str]:
    """The id and text of the first thing of substance that the person said there."""
    return first_requests(db, reader, [session], times).get(session, ("", ""))


def first_requests(
    db: Database, reader: Reader, numbers: list[int], times: tuple[int, int]
) -> dict[int, tuple[str, str]]:
    """`first_request` for each of these sessions that has one."""
    found = {}
    for skipped in range(_OPENING_MESSAGES):
        said = messages.nth_requests(db, numbers, skipped, times) if numbers else {}
        for key, text in as_shown(db, reader, said).items() if said else ():
            if text.strip("\0 ") and not is_small_talk(text):
                found[key >> sessions.SESSION_SHIFT] = said[key].id, excerpt(text)
        numbers = [n for key in said if (n := key >> sessions.SESSION_SHIFT) not in found]
    return found


def stats(db: Database, reader: Reader | None, workspace_ids: list[str], now: datetime) -> Stats:
    current = memories.counted(db, reader)
    ids = {memory.id for memory in current}
    joined = [ends for ends in links.ends(db) if ids.issuperset(ends)]
    activations = (
        decay.activation_after((now - from_micros(m.touched_at)).total_seconds(), m.activation)
        for m in current
        if m.activation
    )
    session_count, message_count = sessions.count(db, workspace_ids)
    return Stats(
        memories=len(current),
        links=len(joined),
        pinned=sum(memory.pinned for memory in current),
        isolated=len(ids - {end for ends in joined for end in ends}),
        hot=sum(activation > decay.HOT_ACTIVATION for activation in activations),
        todos=sum(bool(memory.todo) for memory in current),
        open_todos=sum(memory.todo == "open" for memory in current),
        average_strength=round(sum(m.strength for m in current) / (len(current) or 1), 3),
        by_layer=dict(Counter(memory.layer for memory in current).most_common()),
        by_kind=dict(Counter(memory.kind for memory in current).most_common()),
        sessions=session_count,
        messages=message_count,
        store=db.place,
    )
