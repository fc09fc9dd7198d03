"""What waits for the owner: conflicts, proposals, stale items and held input."""

import json
from dataclasses import dataclass
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import CONFLICTS, Link, Memory
from starkeep.domain.sessions import HeldInput, Proposal
from starkeep.domain.tasks import IDLE, Task
from starkeep.domain.workspaces import Reader
from starkeep.memory.lookup import current_memory
from starkeep.memory.saving import supersede
from starkeep.memory.writing import Writing
from starkeep.store import links, memories, overview, proposals, states, tasks
from starkeep.store.database import Database
from starkeep.tasks import revising


@dataclass(frozen=True, slots=True)
class Conflict:
    older: Memory
    newer: Memory


@dataclass(frozen=True, slots=True)
class Waiting:
    conflicts: list[Conflict]
    proposals: list[Proposal]
    stale_tasks: list[Task]
    stale_todos: list[Memory]
    expired: list[Memory]
    held: list[HeldInput]


def waiting(db: Database, reader: Reader, now: datetime) -> Waiting:
    home = reader.workspace_id
    disputes = links.of_kind(db, CONFLICTS)
    ids = [end for link in disputes for end in (link.source, link.target)]
    ids += overview.may_expire(db, home) + [todo.id for todo in memories.todos(db, home)]
    candidates = sorted(memories.by_ids(db, ids).values(), key=lambda m: (m.updated_at, m.id))
    current = {
        memory.id: memory
        for memory in reversed(candidates)
        if memory.status == "active" and reader.may_manage(memory)
    }
    pairs = (
        sorted((current[link.source], current[link.target]), key=lambda memory: memory.updated_at)
        for link in disputes
        if link.source in current and link.target in current
    )
    return Waiting(
        conflicts=[Conflict(*pair) for pair in pairs],
        proposals=proposals.of_workspace(db, home),
        stale_tasks=[
            t for t in tasks.of_workspace(db, home, closed=False) if now - t.updated_at > IDLE
        ],
        stale_todos=[m for m in current.values() if m.todo == "open" and now - m.updated_at > IDLE],
        expired=[m for m in current.values() if not m.is_valid(now) and not _is_to_come(m, now)],
        held=states.held(db, home),
    )


def _is_to_come(memory: Memory, now: datetime) -> bool:
    starts = (memory.valid_from, *(claim.valid_from for claim in memory.claims))
    return any(start and start > now for start in starts)


def take_other_side(writing: Writing, proposal: Proposal) -> Task:
    values = json.loads(proposal.arguments)
    task = revising.find(writing.db, writing.reader, values.pop("task", ""))
    return revising.update(writing, task, values)


def resolve(writing: Writing, kept_id: str, other_id: str, *, keep_both: bool) -> Memory:
    """One supersedes the other, or both stay and are no longer flagged."""
    kept, other = (current_memory(writing.db, writing.reader, i) for i in (kept_id, other_id))
    link = links.between(writing.db, kept.id, other.id)
    if not link or link.kind != CONFLICTS:
        raise InvalidInputError(f"{kept.id} and {other.id} are not in conflict.")
    writing.unlink(kept.id, other.id)
    if keep_both:
        writing.link(Link(kept.id, other.id, automatic=True))
    else:
        supersede(writing, other, kept)
    return memories.get(writing.db, kept.id) or kept
