"""Messages or notes as JSON objects: one to a line, in a list, or in chats' lists of `messages`."""

from collections.abc import Iterator
from functools import partial

from starkeep.domain.ids import digest
from starkeep.formats.fields import as_record, as_text
from starkeep.formats.notes import Noted
from starkeep.formats.readers.rows import Row, fields_of, read_rows
from starkeep.formats.reading import Item
from starkeep.formats.source import Record, Source
from starkeep.memory.cleaning import clean

NAME = "JSON records"

_NAMING = ("text", "role", "name")


def recognises(source: Source) -> bool:
    return any("text" in row for record in source.head for row in _rows_in(record))


def read(source: Source) -> Iterator[Item | Noted]:
    first = (row for record in source.head for row in _rows_in(record) if "text" in row)
    are_messages = "speaker" in next(first, {})
    return read_rows(source, partial(_rows, source), are_messages=are_messages)


def _rows(source: Source) -> Iterator[tuple[int, Row]]:
    for record in source.records(strict=True):
        line = source.line_number
        yield from ((line, row) for row in _rows_in(record))


def _rows_in(record: Record) -> list[Row]:
    own = _row(record)
    if not isinstance(said := record.get("messages"), list):
        return [own]
    rows = [_row(as_record(message)) for message in said]
    # A chat with no name goes by how it opens, which stays the same as it grows.
    opening = clean("\n".join(row.get("text", "") for row in rows[:3]))
    session = own.get("session") or own.get("id") or f"chat-{digest(opening)[:16]}"
    dates = {name: own[name] for name in ("date", "time") if name in own}
    return [{"session": session} | dates | row for row in rows]


def _row(record: Record) -> Row:
    values = list(record.values())
    row = {name: _written(values[at]) for name, at in fields_of(tuple(record)).items()}
    return {name: value for name, value in row.items() if value}


def _written(value: object) -> str:
    """A list is of tags or of blocks of text, and an object is a block or a speaker."""
    parts = value if isinstance(value, list) else [value]
    # Words with styled runs among them, as Telegram writes a message.
    if set(map(type, parts)) == {str, dict}:
        return "".join(as_text(as_record(part).get("text", part)) for part in parts).strip()
    flat = (_part(part) if isinstance(part, dict) else part for part in parts)
    texts = (str(part) if type(part) in (int, float) else as_text(part).strip() for part in flat)
    return "\n".join(filter(None, texts))


def _part(part: Record) -> object:
    if part.get("type") in ("thinking", "reasoning", "tool_use", "tool_result"):
        return None
    return part.get("text") if "type" in part else next(filter(None, map(part.get, _NAMING)), None)
