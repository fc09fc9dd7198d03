"""Use keeps a memory fresh. It is no edit, so it makes no revision."""

from dataclasses import replace

from starkeep.domain.decay import activation, reinforced
from starkeep.domain.memories import Memory
from starkeep.memory.writing import Writing
from starkeep.store import changes, memories


def reinforce(writing: Writing, ids: list[str]) -> None:
    for memory in memories.by_ids(writing.db, ids).values():
        memories.put_activity(writing.db, reinforced(memory, writing.now), writing.now)
        changes.log(writing.db, memory.workspace_id, "memory", memory.id, "used", memory.revision)


def note_reading(writing: Writing, memory: Memory) -> None:
    """Reading counts as a hit and restarts the fading, but strengthens nothing."""
    read = replace(memory, hits=memory.hits + 1, activation=activation(memory, writing.now))
    memories.put_activity(writing.db, read, writing.now)
