"""What the readers of notes yield: memories from a source that knows nothing of scopes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from starkeep.domain.memories import (
    MAX_TAG_CHARS,
    MAX_TAGS,
    MAX_TEXT_CHARS,
    MAX_TITLE_CHARS,
    Memory,
)
from starkeep.domain.startup import value_type
from starkeep.formats.reading import Skipped
from starkeep.memory.cleaning import clean, clean_tags
from starkeep.memory.places import Place
from starkeep.text.passages import split_passages

NO_TEXT = Skipped("memory without text")


@value_type
class Notebook:
    """Where the notes that follow belong. With no place, they are global."""

    place: Place | None = None
    file: str = ""
    """Set if they are all that this file now says, so that what it no longer says is archived."""


@value_type(kw_only=True)
class Note(Memory):
    """Its id is a key within its notebook, which a `Link` can name."""

    dated: bool = True
    """False if its time is only the file's, which says nothing of when it was written."""


@value_type
class Mention:
    """A link from a note to whichever memory has one of these titles when the import ends."""

    source: str
    titles: tuple[str, ...]
    kind: str


Noted = Notebook | Note | Mention


def notes(
    key: str, text: str, time: datetime, *, title: str = "", tags: Iterable[str] = (), **fields: Any
) -> Iterator[Note | Skipped]:
    """One note within a memory's limits, or several if its text is too long for one."""
    # Redacted first, so that no cut can split a credential.
    if not (text := clean(text).strip()):
        yield NO_TEXT
        return
    fields.setdefault("created_at", time)
    note = Note(
        id=key,
        text=text,
        title=label(title, MAX_TITLE_CHARS),
        tags=tuple(label(tag, MAX_TAG_CHARS) for tag in clean_tags(tags)[:MAX_TAGS]),
        scope="global",
        updated_at=time,
        **fields,
    )
    if len(text) <= MAX_TEXT_CHARS:
        yield note
        return
    for number, (start, stop) in enumerate(split_passages(text, MAX_TEXT_CHARS // 2)):
        if part := text[start:stop].strip():
            yield replace(note, id=f"{key}\n{number}" if number else key, text=part)


def label(text: str, max_chars: int) -> str:
    """One redacted line that fits."""
    line = " ".join(clean(text).split())
    # Redaction may lengthen what it finds in a line that has been cut.
    return line if len(line) <= max_chars else clean(line[: max_chars - 20])[: max_chars - 1] + "…"
