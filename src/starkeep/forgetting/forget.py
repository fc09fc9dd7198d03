"""Archiving and forgetting take a memory or a message out of recall. Both can be undone."""

from dataclasses import replace

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.workspaces import Tombstone, message_reach
from starkeep.memory import exposure
from starkeep.memory.lookup import find
from starkeep.memory.writing import Writing
from starkeep.recall.shelving import set_message_reach
from starkeep.store import changes, exclusions, memories, messages, receipts
from starkeep.store.database import Database
from starkeep.text.echoes import reply_spans, withdrawal
from starkeep.text.statements import find_statements

ACTIVE, ARCHIVED, FORGOTTEN = "active", "archived", "forgotten"
_FOR_GOOD = ("quarantined", "revoked", "erased")


def set_status(writing: Writing, ids: list[str], status: str) -> list[str]:
    """Return the ids of all that changed, the memories captured from a message included."""
    if not ids:
        raise InvalidInputError("Name at least one id.")
    changed = []
    for given in ids:
        found = find(writing.db, writing.reader, given)
        record = found if isinstance(found, Memory) else found[1]
        if record.status in _FOR_GOOD and status == ACTIVE:
            raise InvalidInputError(f"{record.id} is {record.status}, and cannot be restored.")
        if isinstance(found, Memory):
            changed += _set_memory(writing, found, status)
        else:
            changed += _set_turn(writing, *found, status)
    return changed


def _set_memory(writing: Writing, memory: Memory, status: str) -> list[str]:
    is_out = memory.status in (ARCHIVED, FORGOTTEN)
    if memory.status in (status, *_FOR_GOOD) or (status == ACTIVE and not is_out):
        return []
    home = "" if memory.scope in ("global", "selected") else memory.workspace_id
    print = memories.fingerprint(memory.text)
    if status == ACTIVE:
        writing.revise(memory, "restored", status="superseded" if memory.successor else ACTIVE)
    else:
        writing.revise(memory, status, status=status)
    if status == FORGOTTEN:
        exclusions.bury(writing.db, Tombstone(home, print, writing.now))
    else:
        exclusions.unbury(writing.db, home, print)
    return [memory.id]


def mark_message(writing: Writing, key: int, message: StoredMessage, status: str) -> set[int]:
    """Set the status of this message alone. Returns the sessions that know what it said."""
    db, print = writing.db, memories.fingerprint(message.text)
    messages.set_status(db, key, status)
    set_message_reach(db, key, message_reach(replace(message, status=status)))
    changes.log(db, message.workspace_id, "message", message.id, status)
    if status == ACTIVE:
        receipts.reinstate(db, message.id, print)
        return set()
    fact = withdrawal(message.id, print, message.text)
    messages.expose_to_own_session(db, key)
    return exposure.withdraw(db, fact, exposure.witnesses(db, [message.id], [key]))


def _set_turn(writing: Writing, key: int, message: StoredMessage, status: str) -> list[str]:
    db = writing.db
    if message.status in (status, *_FOR_GOOD):
        return []
    exposure.fence_if_policy_says(db, mark_message(writing, key, message, status))
    changed = [message.id]
    quoting = memories.by_ids(db, [quote.memory_id for quote in memories.quoting(db, [key])])
    for memory in quoting.values():
        # A memory that only repeats what this message said goes and returns with it.
        sources = _sources(db, memory)
        rests_on_it = sources.pop(message.id, "")
        if memory.source in ("auto", "tool") and rests_on_it and ACTIVE not in sources.values():
            changed += _set_memory(writing, memory, status)
    return changed + set_replies(writing, key, message, status)


def set_replies(writing: Writing, key: int, message: StoredMessage, status: str) -> list[str]:
    """Give the status to that turn's replies that repeat the message."""
    replies = {} if message.speaker in (ASSISTANT, TOOL) else messages.replies(writing.db, key)
    changed = []
    for reply_key, reply in replies.items():
        if reply_spans(reply.text, message.text):
            changed += _set_turn(writing, reply_key, reply, status)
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
