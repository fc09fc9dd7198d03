"""A record as parts that are edited apart, and the stamps that order a part's versions.

A stamp is `depth.rank+tag.knew`, and stamps compare as strings. The depth is one more than that of
the stamp it replaces, so an edit beats all that its machine had seen, with no clock. The rank
settles a tie in favour of the more cautious value, and the random tag settles the rest. `knew`
lists the latest erasures that the machine had heard of.
"""

import json
import os
import re
from collections.abc import Iterable
from typing import Any

from starkeep.domain.ids import digest
from starkeep.domain.memories import SCOPES

Plain = dict[str, Any]
Parts = dict[str, Any]

WHOLE = "whole"
HISTORY = "@"
STAMP = re.compile(r"\d{9}\.\w{1,40}\.[\w,]*", re.ASCII)

_GROUPS: dict[str, dict[str, tuple[str, ...]]] = {
    "message": {"said": ("hash",), "status": ("status",)},
    "session": {"host": ("host",), "branch": ("branch",), "files": ("files",), "saw": ("saw",)},
    "memory": {
        "wording": ("title", "text", "claims", "unverified"),
        "status": ("status", "successor"),
        "scope": ("scope", "targets", "workspace_id"),
        "period": ("valid_from", "valid_to"),
        "origin": ("source", "created_at", "task"),
    },
    "task": {
        "title": ("title", "named_by_model"),
        "status": ("status", "accepted"),
        "checkpoint": ("last_answer", "branch"),
    },
}
# Use is counted on each machine for itself, and so are the numbers of revisions.
_UNSHARED = {"id", "revision", "history", "hits", "last_hit_at", "activation", "strength"}
_CAUTION = {"active": 0, "superseded": 1, "merged": 1, "archived": 2, "forgotten": 3}
_FOR_GOOD = {"quarantined": 1, "revoked": 1, "erased": 2}
_DEPTH_FOR_GOOD = 10**8


def split(type: str, record: Plain | None) -> Parts:
    """None is a link or a proposal that was removed."""
    if record is None or type not in _GROUPS:
        return {WHOLE: record}
    parts = {part: {name: record[name] for name in names} for part, names in _GROUPS[type].items()}
    if type in ("memory", "task"):
        skipped = _UNSHARED.union(*_GROUPS[type].values())
        parts |= {name: {name: value} for name, value in record.items() if name not in skipped}
        parts |= {HISTORY + entry["name"]: entry for entry in record.get("history", ())}
    return parts


def joined(record: Plain, parts: Parts) -> Plain:
    """The record with these parts as its own."""
    whole, history = dict(record), []
    for part, value in parts.items():
        if part.startswith(HISTORY):
            history.append(value)
        else:
            whole |= value
    return whole | {"history": history}


def print_of(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))[:12]


def next_stamp(type: str, last: str, value: Any, knew: Iterable[str], least_depth: int = 1) -> str:
    depth, rank = max(int(last[:9] or 0) + 1, least_depth), 0
    if type in ("message", "memory") and value:
        status = value.get("status", "")
        rank = len(SCOPES) - SCOPES.index(value["scope"]) if "scope" in value else 0
        rank += _CAUTION.get(status, 0)
        depth = max(depth, _FOR_GOOD.get(status, 0) * _DEPTH_FOR_GOOD)
    return f"{depth:09}.{rank}{os.urandom(5).hex()}.{','.join(knew)}"


def knew(stamp: str) -> tuple[str, ...]:
    return tuple(filter(None, stamp.rpartition(".")[2].split(",")))


def least_depths(type: str, record: Plain | None) -> dict[str, int]:
    """How many values each part has had. Two stores may have shared a record before they synced."""
    if record is None or "history" not in record:
        return {"status": 1 + bool(record and record.get("status", "active") != "active")}
    depths: dict[str, int] = {}
    before: Parts = {}
    for entry in record["history"]:
        now = split(type, entry[type])
        for part, value in now.items():
            depths[part] = depths.get(part, 0) + (value != before.get(part))
        before = now
    return depths
