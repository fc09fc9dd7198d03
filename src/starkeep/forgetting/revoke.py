"""Revoking disowns a message for good: nothing may rest on it, and whoever saw it is fenced."""

from dataclasses import dataclass, replace

from starkeep.domain.memories import Memory
from starkeep.forgetting.forget import FORGOTTEN, mark_message, set_replies
from starkeep.memory import exposure
from starkeep.memory.lookup import find
from starkeep.memory.writing import Writing
from starkeep.store import memories, receipts, tasks
from starkeep.tasks.revising import put

SAW_REVOKED = "it saw something that has been revoked"


@dataclass(frozen=True, slots=True)
class Revoked:
    id: str
    quarantined: list[str]
    tasks: list[str]
    fenced: list[str]
    """Names of sessions."""


def revoke(writing: Writing, given: str) -> Revoked:
    """A memory's id quarantines that memory alone."""
    db, found = writing.db, find(writing.db, writing.reader, given)
    if isinstance(found, Memory):
        record_id, citing, touched = found.id, [found], []
        sessions = exposure.witnesses_of(db, found) if found.status != "quarantined" else set()
    else:
        key, message = found
        if message.status in ("revoked", "erased"):
            return Revoked(message.id, [], [], [])
        record_id, sessions = message.id, mark_message(writing, key, message, "revoked")
        set_replies(writing, key, message, FORGOTTEN)
        quotes = [quote.memory_id for quote in memories.quoting(db, [key]) if not quote.withdrawn]
        citing = list(memories.by_ids(db, quotes).values())
        touched = release_tasks(writing, {message.id})
    citing = [memory for memory in citing if memory.status != "quarantined"]
    for memory in citing:
        writing.revise(memory, "quarantined", status="quarantined")
    ids = [memory.id for memory in citing]
    sessions |= {*receipts.sessions_exposed(db, ids), *receipts.sessions_withdrawn_from(db, ids)}
    fenced = exposure.fence(db, sessions, SAW_REVOKED)
    return Revoked(record_id, ids, touched, [served.name for served in fenced])


def release_tasks(writing: Writing, message_ids: set[str]) -> list[str]:
    """Tasks that cite the messages lose them, and with them their acceptance."""
    touched = []
    for task in tasks.of_workspace(writing.db, writing.reader.workspace_id, closed=True):
        if task.rests_on.isdisjoint(message_ids):
            continue
        gone = {line.text for line in task.quoted if line.message in message_ids}
        task = replace(
            task,
            goal="" if task.goal in gone else task.goal,
            # A title made of the goal's first words is those words too.
            title=task.id if any(text.startswith(task.title) for text in gone) else task.title,
            constraints=tuple(line for line in task.constraints if line not in gone),
            quoted=tuple(line for line in task.quoted if line.text not in gone),
            evidence=tuple(message for message in task.evidence if message not in message_ids),
            accepted=(),
            status="cancelled" if task.status == "cancelled" else "verifying",
            revision=task.revision + 1,
        )
        touched.append(put(writing, task, "evidence revoked").id)
    return touched
