"""ChatGPT's data export: `conversations.json`, or its numbered shards."""

import re
from collections.abc import Iterator
from datetime import datetime

from starkeep.domain.clock import EPOCH
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.messages import ASSISTANT, TOOL, USER, Message, SessionDetails
from starkeep.formats.contents import Call
from starkeep.formats.fields import as_record, as_text, as_time
from starkeep.formats.notes import Notebook, Noted, notes
from starkeep.formats.readers.chats import ABANDONED, EMPTY_CHAT, branch_to, conversations, leaves
from starkeep.formats.reading import Item, Skipped, place_of_host
from starkeep.formats.source import Record, Source

NAME = "ChatGPT export"
HOST = "chatgpt"

_NO_WORDS = Skipped("message with only an image, a sound or a file")
# Matched as text, so that a file that is cut off is still recognised and reported as such.
_TREE = re.compile(r'"mapping"\s*:\s*\{\s*"[^"]*"\s*:\s*\{\s*"(?:id|children|message|parent)"')
# Citations and widgets, between private characters or, earlier, lenticular brackets.
_MARKUP = re.compile(r" ?(?:\ue200[^\ue200\ue201]*\ue201|【[\d:]+†[^【】]*】)|[\ue203\ue204\ue206]")
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
# The service wraps what the person wrote about themself in directions for its model.
_WRAPPED = re.compile(r"The user provided [^`]*```(.*)```", re.DOTALL)
_PROFILE = {"user_profile": "person", "user_instructions": "preference"}


def recognises(source: Source) -> bool:
    return source.is_json and bool(_TREE.search(source.opening))


def read(source: Source) -> Iterator[Item | Noted]:
    export = _Export(source.modified)
    yield from conversations(source, export.conversation)
    # ChatGPT wrote these, and they may since have been deleted there: they stay with the chats.
    yield Notebook(place_of_host(HOST))
    for text, time in export.saved.items():
        yield from notes(f"{HOST}\n{text}", text, time, kind="fact", source="tool", unverified=True)
    yield Notebook()
    for field, (time, text) in export.profile.items():
        yield from notes(f"{HOST}\n{field}", text, time, kind=_PROFILE[field])


class _Export:
    def __init__(self, modified: datetime) -> None:
        self._modified = modified
        self.saved: dict[str, datetime] = {}
        self.profile: dict[str, tuple[datetime, str]] = {}
        """Every conversation repeats it as it then was, and the latest counts."""

    def conversation(self, record: Record) -> Iterator[Item]:
        if not isinstance(tree := record.get("mapping"), dict):
            raise InvalidInputError("A conversation needs a mapping.")
        nodes = {key: as_record(node) for key, node in tree.items()}
        said = {key: as_record(node.get("message")) for key, node in nodes.items()}
        parents = {key: as_text(node.get("parent")) for key, node in nodes.items()}
        if (last := as_text(record.get("current_node"))) not in nodes:
            last = max(leaves(parents), key=lambda key: _time(said[key]) or EPOCH, default="")
        name = as_text(record.get("conversation_id")) or as_text(record.get("id"))
        time = as_time(record.get("create_time")) or self._modified
        found: list[Item] = []
        for key in branch_to(last, parents):
            message = said.pop(key)
            time = _time(message) or time
            self._keep_memory(message, time)
            canvas = _canvas(message)
            if not (speaker := ASSISTANT if canvas else _speaker(message)):
                continue
            if text := canvas or _text(message, speaker):
                # Early exports give a conversation no id.
                name = name or key
                found.append(Message(key, name, speaker, text, time))
            elif speaker == USER:
                found.append(_NO_WORDS)
        has_words = any(isinstance(item, Message) for item in found)
        yield SessionDetails(name, HOST) if has_words else EMPTY_CHAT
        yield from found
        yield from (ABANDONED for message in said.values() if _speaker(message))

    def _keep_memory(self, message: Record, time: datetime) -> None:
        content = as_record(message.get("content"))
        if message.get("recipient") == "bio" and _role(message) == ASSISTANT:
            text = _sent_to_tool(message)
            self.saved[text] = min(time, self.saved.get(text, time))
        elif content.get("content_type") == "user_editable_context":
            for field in _PROFILE:
                text = as_text(content.get(field)).strip()
                text = wrapped[1] if (wrapped := _WRAPPED.match(text)) else text
                if text and (time, text) > self.profile.get(field, (EPOCH, "")):
                    self.profile[field] = (time, text)


def _time(message: Record) -> datetime | None:
    return as_time(message.get("create_time"))


def _role(message: Record) -> str:
    return as_text(as_record(message.get("author")).get("role"))


def _speaker(message: Record) -> str:
    """Empty unless the message was shown as a part of the dialogue."""
    role, kind = _role(message), as_record(message.get("content")).get("content_type")
    is_shown = (
        role in (USER, ASSISTANT)
        and kind in ("text", "multimodal_text")
        and message.get("recipient") in ("all", None)
        and not as_record(message.get("metadata")).get("is_visually_hidden_from_conversation")
    )
    return role if is_shown else ""


def _sent_to_tool(message: Record) -> str:
    return _text(message, TOOL) or as_text(as_record(message.get("content")).get("text")).strip()


def _canvas(message: Record) -> str:
    """A document beside the chat is written as a call, and is often the whole of the answer."""
    if (recipient := message.get("recipient")) != "canmore.create_textdoc":
        return ""
    return as_text(Call.parse(recipient, _sent_to_tool(message)).arguments.get("content")).strip()


def _text(message: Record, speaker: str) -> str:
    parts = as_record(message.get("content")).get("parts")
    # What was spoken aloud is an object with its transcript.
    texts = (
        as_text(part.get("text") if isinstance(part, dict) else part)
        for part in (parts if isinstance(parts, list) else [])
    )
    text = "\n".join(filter(None, texts))
    if speaker == ASSISTANT and not text.isascii():
        text = _MARKUP.sub("", _ENTITY.sub(r"\1", text))
    return text.strip()
