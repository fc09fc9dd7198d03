"""Forgetting takes a memory or a message out of recall. It can be undone."""

from collections.abc import Iterator

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.workspaces import EVERYONE, NO_ONE, Tombstone
from starkeep.memory.lookup import find
from starkeep.memory.writing import Writing
from starkeep.recall.shelving import set_message_reach
from starkeep.recall.withheld import echoes
from starkeep.store import changes, exclusions, memories, messages
from starkeep.store.database import Database
from starkeep.text.statements import find_statements

FORGOTTEN, ACTIVE = "forgotten", "active"
_LONGEST_TURN = 500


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
        sources = _sources(db, memory)
        rests_on_it = sources.pop(message.id, "")
        if memory.source == "auto" and rests_on_it and ACTIVE not in sources.values():
            changed += _set_memory(writing, memory, forgotten)
    if message.speaker not in (ASSISTANT, TOOL):
        for reply_key, reply in _replies(db, key):
            if echoes(reply.text, message.text):
                changed += _set_message(writing, reply_key, reply, forgotten)
    return changed


def _sources(db: Database, memory: Memory) -> dict[str, str]:
    """The status of each message that the memory has its words from. "Remember this" is none."""
    quotes = {quote.message: quote for quote in memory.quotes if not quote.withdrawn}
    sources = {}
    for message in messages.by_ids(db, list(quotes)).values():
        said = message.text[quotes[message.id].start : quotes[message.id].stop]
        if [statement.cue for statement in find_statements(said)] != ["pointer"]:
            sources[message.id] = message.status
    return sources


def _replies(db: Database, key: int) -> Iterator[tuple[int, StoredMessage]]:
    following = messages.at(db, list(range(key + 1, key + _LONGEST_TURN)))
    for reply_key, message in sorted(following.items()):
        if message.speaker == ASSISTANT:
            yield reply_key, message
        elif message.speaker != TOOL:
            return
