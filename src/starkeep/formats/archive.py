"""Starkeep's own export: versioned JSON Lines, one record a line, read back exactly."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, starmap
from typing import Any

from starkeep.domain.errors import InvalidInputError, SettingError
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_plain, to_plain
from starkeep.domain.sessions import Proposal
from starkeep.domain.workspaces import OffPeriod, Reader, Tombstone, WorkspaceRecord
from starkeep.formats import exporting
from starkeep.formats.exported import (
    Checker,
    Exported,
    ExportedMemory,
    ExportedSession,
    ExportedSettings,
    ExportedState,
    ExportedTask,
    ExportedWorkspace,
    Header,
)
from starkeep.formats.selection import Selection
from starkeep.formats.source import Source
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
    "task": ExportedTask,
    "state": ExportedState,
    "proposal": Proposal,
    "settings": ExportedSettings,
    "tombstone": Tombstone,
    "off_period": OffPeriod,
}
# An import never erases or removes.
_FOR_SYNC = ("erasure", "removed")


def lines(db: Database, reader: Reader | None, wanted: Selection, now: datetime) -> Iterator[str]:
    """Of the whole store, or of one workspace's view."""
    with db.snapshot() as view:
        yield from framed(starmap(line, exporting.records(view, reader, wanted)), now)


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
    plains = chain(
        [("workspace", to_plain(home))],
        (("memory", to_plain(m)) for m in bare),
        (("link", to_plain(link)) for link in joined),
    )
    return framed(starmap(line, plains), now)


def framed(body: Iterable[str], now: datetime, **more: object) -> Iterator[str]:
    count, header = 0, {"format": FORMAT, "version": VERSION, "exported_at": to_plain(now)}
    yield line("header", header | more)
    for each in body:
        count += 1
        yield each
    # Without this a file cut at the end of a line would look whole.
    yield line("end", {"records": count})


def line(name: str, plain: dict[str, Any]) -> str:
    text = json.dumps({"type": name, **plain}, ensure_ascii=False)
    # JSON allows these three raw, and many readers of lines break at them.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"


def recognises(source: Source) -> bool:
    return bool(source.head) and source.head[0].get("format") == FORMAT


def read(source: Source) -> Iterator[Exported]:
    records = source.records(strict=True)
    header = next(records)
    version = header.get("version")
    if not isinstance(version, int):
        raise source.error(f"has the version {version!r:.20} on its first line, not a number.")
    if version != VERSION:
        raise source.error(
            f"is an export of version {version}, and this Starkeep reads version {VERSION}. "
            "Upgrade Starkeep to import it."
        )
    try:
        yield from_plain(Header, header)
    except InvalidInputError as error:
        raise source.error(f"has a bad first line. {error}") from None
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
        if record.get("type") in _FOR_SYNC:
            continue
        try:
            found = item(record)
            checker.check(found)
        except (InvalidInputError, SettingError) as error:
            raise source.error(f"has a bad record on line {source.line_number}. {error}") from None
        yield found
    raise source.error("is cut off: its last line is missing. Export it again.")


def item(record: dict[str, Any]) -> Exported:
    name = record.get("type")
    if not isinstance(name, str) or name not in _TYPES:
        raise InvalidInputError(f"Its type {name!r:.40} is unknown.")
    return from_plain(_TYPES[name], record)
