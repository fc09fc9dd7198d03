"""Memory Framework's workspaces, sessions and sources, and the ids that they have here."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote

from starkeep.domain.ids import derived_id, digest
from starkeep.domain.messages import (
    ASSISTANT,
    MAX_NAME_CHARS,
    OWNER_SESSION,
    TOOL,
    USER,
    StoredMessage,
)
from starkeep.formats.dsh import HOST
from starkeep.formats.exported import Exported, ExportedSession, ExportedWorkspace
from starkeep.formats.fields import as_number, as_record, as_text, as_time
from starkeep.formats.notes import label
from starkeep.formats.reading import MALFORMED_RECORD, Skipped
from starkeep.formats.source import Record, Source
from starkeep.formats.twins import STAND_IN
from starkeep.memory.cleaning import clean_message, cut
from starkeep.memory.places import locate_logged
from starkeep.store.foreign import ForeignDatabase
from starkeep.text.secret_answers import asks_for_secret, masked_answer

_NOTE_KINDS = {"memory_edit": "edit", "acceptance": "acceptance"}


def parsed(column: object) -> object:
    """What a column of JSON text holds."""
    try:
        return json.loads(as_text(column))
    except (ValueError, RecursionError):
        return None


def own_id(prefix: str, *parts: object) -> str:
    return derived_id(prefix, "memory-framework", *map(str, parts))


def revision_of(row: Record) -> int:
    return int(as_number(row.get("revision")) or 1)


class Chat(NamedTuple):
    name: str
    """DSH's own id, without the name of the profile."""
    home: str
    row: Record


class Store:
    def __init__(self, db: ForeignDatabase, source: Source) -> None:
        self.db, self.source = db, source
        self.homes = {
            row.get("id"): own_id("w", row.get("id"), row.get("path"))
            for row in db.rows("workspaces")
        }
        self.chats = {
            row.get("id"): Chat(name, self.homes[row.get("workspace_id")], row)
            for row in db.rows("sessions")
            if row.get("workspace_id") in self.homes and (name := session_name(row.get("id")))
        }
        self.task_homes: dict[str, str] = {}
        """By our ids, of the tasks that have been read."""

    def time(self, row: Record, column: str = "created_at") -> datetime:
        return as_time(row.get(column)) or self.source.modified

    def workspaces(self) -> Iterator[Exported | Skipped]:
        for row in self.db.rows("workspaces"):
            name = label(as_text(row.get("name")), MAX_NAME_CHARS)
            place = locate_logged(as_text(row.get("path")) or name or "Memory Framework", "")
            yield ExportedWorkspace(self.homes[row.get("id")], name or place.name, place.path)

    def messages(self) -> Iterator[Exported | Skipped]:
        rows = self.db.rows("sources", "session_id, sequence, created_at")
        return (self.message(row) or MALFORMED_RECORD for row in rows)

    def sessions(self) -> Iterator[Exported | Skipped]:
        return (ExportedSession(c.name, HOST, workspace_id=c.home) for c in self.chats.values())

    def cited(self, source_id: object) -> tuple[Record, StoredMessage | None]:
        row = self.db.row("sources", id=as_text(source_id))
        return row, self.message(row)

    def message(self, row: Record) -> StoredMessage | None:
        chat, speaker = self.chats.get(row.get("session_id")), as_text(row.get("role"))
        if not chat or speaker not in (USER, ASSISTANT, TOOL):
            return None
        about, message_id = as_record(parsed(row.get("metadata"))), own_id("e", row.get("id"))
        session, name = chat.name, f"{STAND_IN}{row.get('event_id')}"
        tool = as_text(about.get("tool_name")) or "unknown"
        if about.get("origin") == "dashboard":
            session, name, speaker = OWNER_SESSION, message_id, TOOL
            tool = _NOTE_KINDS.get(as_text(about.get("kind")), "note")
        # Cleaned here, so that quotes are spans of the text that will be stored.
        text = clean_message(speaker, as_text(row.get("content")).strip())
        if speaker == USER and (masked := masked_answer(text)) and self._answers_for_secret(row):
            text = masked
        return StoredMessage(
            *(message_id, chat.home, session, name, speaker, cut(speaker, text), self.time(row)),
            hash=digest(text),
            length=len(text),
            tool=label(tool, MAX_NAME_CHARS) if speaker == TOOL else "",
            failed=about.get("is_error") is True,
            status="active" if row.get("status") == "active" else "revoked",
        )

    def _answers_for_secret(self, row: Record) -> bool:
        """Recording would mask the message, but not the note that copies it."""
        asked = self.db.row_before("sources", "sequence", row, "session_id")
        while asked.get("role") == TOOL:
            asked = self.db.row_before("sources", "sequence", asked, "session_id")
        return asked.get("role") == ASSISTANT and asks_for_secret(as_text(asked.get("content")))


def session_name(session_id: object) -> str:
    return unquote(as_text(session_id).partition(":")[2]).strip()
