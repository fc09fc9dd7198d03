"""Memory Framework made a note of every message, for its session or task alone.

Here such a note only keeps its message from being recalled in the rest of the workspace.
"""

from dataclasses import replace
from datetime import datetime

from starkeep.domain.memories import Memory
from starkeep.memory.capture import capture, statements_in
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import (
    changes,
    imports,
    memories,
    messages,
    passages,
    receipts,
    states,
    workspaces,
)

RELEASED = "made a message"
_PER_COMMIT = 200


def to_messages(library: Library, now: datetime) -> int:
    """Remove those that nobody has changed, and return how many there were."""
    db, count = library.db, 0
    found = imports.automatic_notes(db)
    for start in range(0, len(found), _PER_COMMIT):
        with db.writing():
            ids = found[start : start + _PER_COMMIT]
            notes = [note for note in memories.by_ids(db, ids).values() if note.revision == 1]
            for note in sorted(notes, key=lambda note: note.created_at):
                home = reader_in(workspaces.get(db, note.workspace_id))
                _release(Writing(library, home, now, memories.last_import(db, note)), note)
        count += len(notes)
    library.catch_up()
    return count


def _release(writing: Writing, note: Memory) -> None:
    db = writing.db
    receipts.reinstate(db, note.id, memories.fingerprint(note.text))
    passages.retire_memory(db, note.id)
    memories.delete(db, note.id)
    changes.log(db, note.workspace_id, "memory", note.id, RELEASED)
    for key, message in messages.by_ids(db, [quote.message for quote in note.quotes]).items():
        # Whoever was shown the note has seen the message.
        receipts.pass_on(db, note.id, message.id)
        state = states.get(db, message.workspace_id, message.session).state
        if message.status == "active" and not state.fence:
            said = replace(writing, reader=replace(writing.reader, session=message.session))
            capture(said, key, message, statements_in(message), decides=False)
