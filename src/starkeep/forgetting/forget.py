"""Forgetting takes a memory or a message out of recall. It can be undone."""

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.workspaces import EVERYONE, NO_ONE, Tombstone
from starkeep.memory.lookup import find
from starkeep.memory.writing import Writing
from starkeep.recall.shelving import set_message_reach
from starkeep.store import changes, exclusions, memories, messages

FORGOTTEN, ACTIVE = "forgotten", "active"


def set_forgotten(writing: Writing, ids: list[str], forgotten: bool) -> list[str]:
    """Return the ids of all that changed, the memories captured from a message included."""
    if not ids:
        raise InvalidInputError("Name at least one id.")
    changed = []
    for given in ids:
        record = find(writing.db, writing.reader, given)
        if isinstance(record, Memory):
            changed += _set_memory(writing, record, forgotten)
        else:
            changed += _set_message(writing, *record, forgotten)
    return changed


def _set_memory(writing: Writing, memory: Memory, forgotten: bool) -> list[str]:
    if (memory.status == FORGOTTEN) == forgotten:
        return []
    home = "" if memory.scope in ("global", "selected") else memory.workspace_id
    print = memories.fingerprint(memory.text)
    if forgotten:
        writing.revise(memory, FORGOTTEN, status=FORGOTTEN)
        exclusions.bury(writing.db, Tombstone(home, print, writing.now))
    else:
        writing.revise(memory, "restored", status="superseded" if memory.successor else ACTIVE)
        exclusions.unbury(writing.db, home, print)
    return [memory.id]


def _set_message(writing: Writing, key: int, message: StoredMessage, forgotten: bool) -> list[str]:
    db, status = writing.db, FORGOTTEN if forgotten else ACTIVE
    if message.status == status:
        return []
    messages.set_status(db, key, status)
    set_message_reach(db, key, NO_ONE if forgotten else EVERYONE)
    changes.log(db, message.workspace_id, "message", message.id, status)
    changed = [message.id]
    quoting = memories.by_ids(db, [quote.memory_id for quote in memories.quoting(db, [key])])
    for memory in quoting.values():
        # A memory that only repeats what this message said goes and returns with it.
        others = [q.message for q in memory.quotes if q.message != message.id and not q.withdrawn]
        alone = all(m.status != ACTIVE for m in messages.by_ids(db, others).values())
        rests_on_it = any(q.message == message.id and not q.withdrawn for q in memory.quotes)
        if memory.source == "auto" and rests_on_it and alone:
            changed += _set_memory(writing, memory, forgotten)
    return changed
