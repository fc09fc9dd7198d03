"""Starkeep's own export: versioned JSON Lines, one record a line, read back exactly."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_plain, to_plain
from starkeep.domain.workspaces import OffPeriod, Reader, Tombstone, WorkspaceRecord
from starkeep.formats.exported import (
    Checker,
    Exported,
    ExportedMemory,
    ExportedSession,
    ExportedWorkspace,
)
from starkeep.formats.source import Source
from starkeep.memory.writing import every_memory
from starkeep.store import exclusions, links, memories, messages, sessions, workspaces
from starkeep.store.database import Database

NAME = "Starkeep export"
FORMAT = "starkeep"
VERSION = 1


_TYPES: dict[str, type[Exported]] = {
    "workspace": ExportedWorkspace,
    "message": StoredMessage,
    "session": ExportedSession,
    "memory": ExportedMemory,
    "link": Link,
    "tombstone": Tombstone,
    "off_period": OffPeriod,
}


def lines(
    db: Database, reader: Reader | None, equal: dict[str, str], now: datetime
) -> Iterator[str]:
    """The whole store, or one workspace's view. With `equal`, only memories with those values."""
    with db.snapshot() as view:
        yield from _framed(_records(view, reader, equal), now)


def memory_lines(
    home: WorkspaceRecord, found: Iterable[Memory], joined: list[Link], now: datetime
) -> Iterator[str]:
    """Memories as they stand, with no history or quotes, and no word of any other workspace."""
    bare = (
        replace(
            m,
            quotes=(),
            task="",
            workspace_id=home.id,
            targets=(home.id,) if m.scope == "selected" else m.targets,
        )
        for m in found
    )
    records = chain(
        [("workspace", to_plain(home))],
        (("memory", to_plain(m)) for m in bare),
        (("link", to_plain(link)) for link in joined),
    )
    return _framed(records, now)


def _framed(records: Iterable[tuple[str, dict[str, Any]]], now: datetime) -> Iterator[str]:
    count = 0
    yield _line("header", {"format": FORMAT, "version": VERSION, "exported_at": to_plain(now)})
    for name, plain in records:
        count += 1
        yield _line(name, plain)
    # Without this a file cut at the end of a line would look whole.
    yield _line("end", {"records": count})


def _line(name: str, plain: dict[str, Any]) -> str:
    line = json.dumps({"type": name, **plain}, ensure_ascii=False)
    # JSON allows these three raw, and many readers of lines break at them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _records(
    db: Database, reader: Reader | None, equal: dict[str, str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    homes = [w for w in workspaces.everything(db) if not reader or w.id == reader.workspace_id]
    for home in homes:
        yield "workspace", to_plain(home) | {"keys": workspaces.keys_of(db, home.id)}
    for home in () if equal else homes:
        for number, details in sessions.details(db, home.id):
            for _, message in messages.of_session(db, number):
                yield "message", to_plain(message)
            yield "session", to_plain(details) | {"workspace_id": home.id}
    chosen = set()
    for memory in every_memory(db):
        wanted = all(getattr(memory, name) == value for name, value in equal.items())
        if wanted and (not reader or reader.may_manage(memory)):
            chosen.add(memory.id)
            memory = replace(memory, quotes=()) if equal else memory
            history = to_plain(memories.revisions(db, memory.id))
            yield "memory", to_plain(memory) | {"history": history}
    for link in links.everything(db):
        if link.source in chosen and link.target in chosen:
            yield "link", to_plain(link)
    ids = {"", *(home.id for home in homes)}
    for name, found in (
        ("tombstone", exclusions.tombstones(db)),
        ("off_period", exclusions.off_periods(db)),
    ):
        yield from ((name, to_plain(r)) for r in found if r.workspace_id in ids and not equal)


def recognises(source: Source) -> bool:
    return bool(source.head) and source.head[0].get("format") == FORMAT


def read(source: Source) -> Iterator[Exported]:
    records = source.records(strict=True)
    version = next(records).get("version")
    if not isinstance(version, int):
        raise source.error(f"has the version {version!r:.20} on its first line, not a number.")
    if version != VERSION:
        raise source.error(
            f"is an export of version {version}, and this Starkeep reads version {VERSION}. "
            "Upgrade Starkeep to import it."
        )
    checker = Checker()
    for count, record in enumerate(records):
        if record.get("type") == "end":
            if record.get("records") != count:
                raise source.error(
                    f"has {count} records, but its last line counts {record.get('records')!r:.20}."
                )
            if next(records, None) is not None:
                raise source.error(f"goes on after its end, on line {source.line_number}.")
            return
        try:
            item = _item(record)
            checker.check(item)
        except InvalidInputError as error:
            raise source.error(f"has a bad record on line {source.line_number}. {error}") from None
        yield item
    raise source.error("is cut off: its last line is missing. Export it again.")


def _item(record: dict[str, Any]) -> Exported:
    name = record.get("type")
    if not isinstance(name, str) or name not in _TYPES:
        raise InvalidInputError(f"Its type {name!r:.40} is unknown.")
    return from_plain(_TYPES[name], record)
