"""Use keeps a memory fresh. It is no edit, so it makes no revision."""

from starkeep.domain.decay import reinforced
from starkeep.memory.writing import Writing
from starkeep.store import changes, memories


def reinforce(writing: Writing, ids: list[str]) -> None:
    for memory in memories.by_ids(writing.db, ids).values():
        memories.put_activity(writing.db, reinforced(memory, writing.now), writing.now)
        changes.log(writing.db, memory.workspace_id, "memory", memory.id, "used", memory.revision)
