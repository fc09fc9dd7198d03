"""The conversations in Claude.ai's data export."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from starkeep.domain.clock import EPOCH
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.messages import ASSISTANT, ATTACHMENT, TOOL, USER, Message, SessionDetails
from starkeep.formats.fields import as_record, as_records, as_text, as_time
from starkeep.formats.readers.chats import ABANDONED, EMPTY_CHAT, branch_to, conversations, leaves
from starkeep.formats.reading import MALFORMED_RECORD, Item
from starkeep.formats.source import Record, Source

NAME = "Claude.ai export"
HOST = "claude.ai"

_SPEAKERS = {"human": USER, "assistant": ASSISTANT}
_MESSAGES = re.compile(r'"chat_messages"\s*:\s*\[')


def recognises(source: Source) -> bool:
    return source.is_json and bool(_MESSAGES.search(source.opening))


def read(source: Source) -> Iterator[Item]:
    return conversations(source, partial(_conversation, source.modified))


def _conversation(modified: datetime, record: Record) -> Iterator[Item]:
    if not isinstance(record.get("chat_messages"), list):
        raise InvalidInputError("A conversation needs a list of messages.")
    details = SessionDetails(as_text(record.get("uuid")), HOST)
    listed = enumerate(as_records(record["chat_messages"]))
    said = {as_text(message.get("uuid")) or f"message-{n}": message for n, message in listed}
    time = as_time(record.get("created_at")) or modified
    yield details if said else EMPTY_CHAT
    for key in _current_branch(said):
        message = said.pop(key)
        time = as_time(message.get("created_at")) or time
        if not (speaker := _SPEAKERS.get(as_text(message.get("sender")))):
            yield MALFORMED_RECORD
            continue
        if text := _text(message):
            yield Message(key, details.name, speaker, text, time)
        # A file is evidence, and must not pass for the person's own words.
        for number, file in enumerate(as_records(message.get("attachments")), 1):
            if content := as_text(file.get("extracted_content")).strip():
                text = f"{as_text(file.get('file_name'))}\n{content}".strip()
                yield Message(f"{key}-{number}", details.name, TOOL, text, time, ATTACHMENT)
    yield from [ABANDONED] * len(said)


def _current_branch(said: dict[str, Record]) -> list[str]:
    parents = {key: as_text(message.get("parent_message_uuid")) for key, message in said.items()}
    if parents.keys().isdisjoint(parents.values()):
        return list(said)
    last = max(leaves(parents), key=lambda key: as_time(said[key].get("created_at")) or EPOCH)
    return branch_to(last, parents)


def _text(message: Record) -> str:
    """The flat text also has thinking and placeholders in it, so blocks come first."""
    if not (blocks := as_records(message.get("content"))):
        return as_text(message.get("text")).strip()
    return "\n".join(filter(None, map(_shown, blocks))).strip()


def _shown(block: Record) -> str:
    # An artifact is written as a call, and is often the whole of the answer.
    if (block.get("type"), block.get("name")) == ("tool_use", "artifacts"):
        return as_text(as_record(block.get("input")).get("content"))
    return as_text(block.get("text")) if block.get("type") in ("text", "voice_note") else ""
