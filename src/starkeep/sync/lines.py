"""A sync file is an export whose records each carry their version, in the field `sync`."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.messages import check_name
from starkeep.domain.plain import from_plain, to_plain
from starkeep.formats import archive
from starkeep.formats.exported import Checker, Exported, ExportedWorkspace
from starkeep.store.syncing import Entry, Notice
from starkeep.sync import parts
from starkeep.sync.parts import Plain

_NOTICE = b'{"type": "erasure"'
_REMOVABLE = ("task", "memory", "link", "proposal")
_RECORDS = ("message", "session", *_REMOVABLE)


@dataclass(frozen=True, slots=True)
class Version:
    key: str
    stamps: dict[str, str]
    salt: str
    cuts: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Line(NamedTuple):
    type: str
    record: Plain | None
    """None if it was removed or erased."""
    version: Version
    item: Any = None
    """The record as its own type."""


def record_line(entry: Entry, record: Plain | None) -> str:
    is_gone = record is None and entry.type in ("memory", "task")
    stamps = {} if is_gone else {p: entry.stamps[p] for p in parts.split(entry.type, record)}
    version: Plain = {"key": entry.key, "stamps": stamps, "salt": entry.salts[-1]}
    version |= {name: tags for name in ("cuts", "aliases") if (tags := getattr(entry, name))}
    if record is None:
        return archive.line("removed", {"was": entry.type, "sync": version})
    if "history" in record:
        record = _numbered(entry.type, record)
    return archive.line(entry.type, record | {"sync": version})


def _numbered(type: str, record: Plain) -> Plain:
    history = [e | {type: e[type] | {"revision": n}} for n, e in enumerate(record["history"], 1)]
    return record | {"history": history, "revision": len(history) + 1}


def notice_line(notice: Notice) -> str:
    plain = to_plain(notice)
    del plain["prints"], plain["unopened_at"]
    return archive.line("erasure", plain)


def framed(
    workspace: ExportedWorkspace | None, after: tuple[str, ...], lines: list[str]
) -> list[str]:
    """`after` are the latest erasures, which a reader must have carried out first."""
    own = [archive.line("workspace", to_plain(workspace))] if workspace else []
    return list(archive.framed(own + lines, moment(), after=list(after)))


def _object(line: bytes) -> Plain:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InvalidInputError("A line is not a JSON object.")
    return value


def _names(value: object) -> list[str]:
    if not isinstance(value, list):
        raise InvalidInputError(f"Expected a list of ids, not {value!r:.40}.")
    return [check_name("An id", each) for each in value]


def erasures_needed(lines: list[bytes]) -> set[str]:
    header = _object(lines[0] if lines else b"")
    if (header.get("format"), header.get("version")) != (archive.FORMAT, archive.VERSION):
        raise InvalidInputError("It is from a newer Starkeep. Upgrade this one.")
    return set(_names(header.get("after", [])))


def workspace_in(lines: list[bytes]) -> ExportedWorkspace | None:
    record = _object(lines[1]) if lines[1:] else {}
    return from_plain(ExportedWorkspace, record) if record.get("type") == "workspace" else None


def notices_in(lines: list[bytes]) -> list[Notice]:
    erasures_needed(lines)
    found = (from_plain(Notice, _object(line)) for line in lines if line.startswith(_NOTICE))
    return [replace(notice, prints=(), unopened_at=None) for notice in found]


def versions_in(lines: list[bytes]) -> list[Version]:
    """Of the records that have content."""
    records = (record for record in map(_object, lines) if record.get("type") != "removed")
    return [_version(record) for record in records if "sync" in record]


def records_in(lines: list[bytes]) -> list[Line]:
    """Checked as an import checks them."""
    return [_checked(record) for record in map(_object, lines) if "sync" in record]


def _version(record: Plain) -> Version:
    version = from_plain(Version, record["sync"])
    check_name("A key", version.key)
    if not all(map(parts.STAMP.fullmatch, version.stamps.values())):
        raise InvalidInputError(f"The record {version.key!r:.40} has a bad stamp.")
    return version


def _checked(plain: Plain) -> Line:
    version, is_removed = _version(plain), plain.get("type") == "removed"
    type: Any = plain.get("was" if is_removed else "type")
    if type not in (_REMOVABLE if is_removed else _RECORDS):
        raise InvalidInputError(f"The type {type!r:.40} is unknown.")
    item = None if is_removed else archive.item(plain)
    record = _normalised(type, plain, item) if item else None
    is_gone = is_removed and type in ("memory", "task")
    if not is_gone and not version.stamps.keys() >= parts.split(type, record).keys():
        raise InvalidInputError(f"The record {version.key!r:.40} lacks a stamp.")
    if record and record.get("id", version.key) != version.key:
        raise InvalidInputError(f"The record {version.key!r:.40} has another's id.")
    return Line(type, record, version, item)


def _normalised(type: str, plain: Plain, item: Exported) -> Plain:
    checker = Checker()
    if home := getattr(item, "workspace_id", ""):
        checker.check(ExportedWorkspace(home, "shared", ""))
    checker.check(item)
    record: Plain = to_plain(item)
    if type == "session":
        record["saw"] = _names(plain.get("saw"))
    if type == "link":
        record["workspaces"] = _names(plain.get("workspaces"))
    for entry, given in zip(record.get("history", ()), plain.get("history", ()), strict=False):
        entry["name"] = check_name("A revision's name", given.get("name"))
        entry[type]["revision"] = 1
    return record
