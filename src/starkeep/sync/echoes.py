"""Hiding the echoes of a fact that had left recall before this store learnt who saw it."""

from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.memory import exposure
from starkeep.store import memories, messages
from starkeep.store.database import Database
from starkeep.store.memories import fingerprint
from starkeep.text.echoes import withdrawal


def hide_outdated(db: Database, ids: list[str], sessions: set[int]) -> None:
    for memory in memories.by_ids(db, ids).values():
        hide_memory(db, memory, sessions)
    for message in messages.by_ids(db, ids).values():
        if message.status != "active":
            hide_message(db, message, sessions)


def hide_message(db: Database, message: StoredMessage, sessions: set[int]) -> None:
    exposure.withdraw(db, withdrawal(message.id, fingerprint(message.text), message.text), sessions)


def hide_memory(db: Database, memory: Memory, sessions: set[int] | None = None) -> None:
    """Every text that it has had, but for the one that the whole workspace may recall now."""
    successor = memories.get(db, memory.successor) if memory.successor else None
    standing = memory if memory.status == "active" else successor
    is_public = memory.scope not in ("session", "task")
    kept = standing.text if standing and is_public else ""
    past = memories.revisions(db, memory.id) if memory.revision > 1 else []
    texts = {memory.text, *(revision.memory.text for revision in past)}
    if not (gone := [text for text in texts if text not in kept]):
        return
    if sessions is None:
        quoted = messages.by_ids(db, [quote.message for quote in memory.quotes])
        sessions = exposure.witnesses(db, [memory.id, *(m.id for m in quoted.values())], quoted)
    for text in gone:
        exposure.withdraw(db, withdrawal(memory.id, fingerprint(text), text, kept), sessions)
