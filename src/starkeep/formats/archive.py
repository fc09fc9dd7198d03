"""Starkeep's own export: versioned JSON Lines, one record a line, read back exactly."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain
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


def lines(
    db: Database, reader: Reader | None, equal: dict[str, str], now: datetime
) -> Iterator[str]:
    """The whole store, or one workspace's view. With `equal`, only memories with those values."""
    with db.snapshot() as view:
        yield from _framed(exporting.records(view, reader, equal), now)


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
    return _framed(plains, now)


def _framed(plains: Iterable[tuple[str, dict[str, Any]]], now: datetime) -> Iterator[str]:
    count = 0
    yield _line("header", {"format": FORMAT, "version": VERSION, "exported_at": to_plain(now)})
    for name, plain in plains:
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
        try:
            item = _item(record)
            checker.check(item)
        except (InvalidInputError, SettingError) as error:
            raise source.error(f"has a bad record on line {source.line_number}. {error}") from None
        yield item
    raise source.error("is cut off: its last line is missing. Export it again.")


def _item(record: dict[str, Any]) -> Exported:
    name = record.get("type")
    if not isinstance(name, str) or name not in _TYPES:
        raise InvalidInputError(f"Its type {name!r:.40} is unknown.")
    return from_plain(_TYPES[name], record)
