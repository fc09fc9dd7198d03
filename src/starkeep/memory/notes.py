"""What the owner writes outside a chat is evidence too, and can be revoked like any other."""

from starkeep.domain.clock import to_micros
from starkeep.domain.ids import digest, new_id
from starkeep.domain.messages import OWNER_SESSION, TOOL, StoredMessage
from starkeep.memory.cleaning import clean
from starkeep.memory.writing import Writing
from starkeep.store import changes, messages, sessions


def owner_note(writing: Writing, kind: str, text: str) -> StoredMessage:
    """Stored as a tool's output, which is never recalled."""
    db, home, text = writing.db, writing.reader.workspace_id, clean(text)
    cursor = sessions.ensure(db, home, OWNER_SESSION)
    cursor.note(cursor.positions + 1, to_micros(writing.now))
    note_id = new_id("e")
    note = StoredMessage(
        note_id,
        home,
        OWNER_SESSION,
        note_id,
        TOOL,
        text,
        writing.now,
        digest(text),
        len(text),
        kind,
    )
    messages.insert(db, {messages.key_of(cursor.number, cursor.positions): note}, None)
    sessions.advance(db, cursor)
    changes.log(db, home, "session", str(cursor.number), "recorded", cursor.positions)
    return note
