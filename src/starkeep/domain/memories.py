"""Memories, their quotes and the links between them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from starkeep.domain.errors import InvalidInputError

KINDS = {
    "fact": "事实",
    "preference": "偏好",
    "decision": "决定",
    "rule": "规矩",
    "todo": "待办",
    "event": "事件",
    "person": "人物",
    "project": "项目",
    "skill": "技能",
    "other": "其它",
}
LAYERS = {
    "core": "核心",
    "memory": "记忆",
    "command": "指令",
    "capability": "能力",
    "service": "服务",
    "data": "数据",
}
SCOPES = ("session", "task", "workspace", "selected", "global")
STATUSES = ("active", "superseded", "merged", "forgotten")
# In rising order of precedence when todos merge.
TODO_STATES = ("open", "parked", "done")
SOURCES = ("manual", "auto", "tool", "ui")

MAX_TEXT_CHARS = 100_000
MAX_TITLE_CHARS = 200
MAX_TAGS = 32
MAX_TAG_CHARS = 64

CONFLICTS = "conflicts"
COMPLETES = "completes"


def check_choice(what: str, value: object, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InvalidInputError(f"Unknown {what} {value!r}. Use one of: {', '.join(choices)}.")


def check_share(what: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InvalidInputError(f"{what} must be a number from 0 to 1, not {value!r}.")


@dataclass(frozen=True, slots=True)
class Quote:
    """The span `start:stop` of a stored message."""

    message: str
    """Starkeep's id of the message."""
    start: int
    stop: int
    withdrawn: bool = False
    """It supported text that the memory no longer has."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    id: str
    text: str
    created_at: datetime
    updated_at: datetime
    title: str = ""
    """Empty unless someone gave one; `heading` always has something to show."""
    kind: str = "other"
    layer: str = "memory"
    tags: tuple[str, ...] = ()
    weight: float = 0.5
    pinned: bool = False
    todo: str = ""
    """`open`, `parked` or `done`; empty for a memory that is no todo."""
    scope: str = "workspace"
    targets: tuple[str, ...] = ()
    """Whom a narrow scope reaches: a session's name, a task's id, or workspace ids."""
    workspace_id: str = ""
    """Where it was saved. Empty for a global memory that came from no workspace."""
    status: str = "active"
    successor: str = ""
    """The memory that superseded or absorbed this one."""
    source: str = "manual"
    unverified: bool = False
    """A model said or wrote it."""
    revision: int = 1
    quotes: tuple[Quote, ...] = ()
    hits: int = 0
    last_hit_at: datetime | None = None
    activation: float = 0.0
    """As of the last hit; `decay.activation` gives today's."""
    strength: float = 1.0

    def check(self) -> None:
        """Raise unless the memory may be stored."""
        check_choice("kind", self.kind, KINDS)
        check_choice("layer", self.layer, LAYERS)
        check_choice("scope", self.scope, SCOPES)
        check_choice("status", self.status, STATUSES)
        check_choice("source", self.source, SOURCES)
        check_share("A weight", self.weight)
        if self.todo:
            check_choice("todo state", self.todo, TODO_STATES)
        if not self.text.strip():
            raise InvalidInputError("A memory needs some text.")
        for what, size, limit in (
            ("characters of text", len(self.text), MAX_TEXT_CHARS),
            ("characters of title", len(self.title), MAX_TITLE_CHARS),
            ("tags", len(self.tags), MAX_TAGS),
            ("characters in a tag", max(map(len, self.tags), default=0), MAX_TAG_CHARS),
        ):
            if size > limit:
                raise InvalidInputError(f"A memory holds at most {limit:,} {what}, not {size:,}.")
        if self.scope in ("session", "task", "selected") and not self.targets:
            whom = "the workspaces" if self.scope == "selected" else f"the {self.scope}"
            raise InvalidInputError(f"Scope {self.scope!r} needs {whom} that it is for.")

    def values(self) -> dict[str, Any]:
        """A memory's own fields, without those that a subclass adds."""
        return {field.name: getattr(self, field.name) for field in fields(Memory)}

    @property
    def heading(self) -> str:
        line = self.title or self.text.partition("\n")[0]
        return line if self.title or len(line) <= 60 else line[:59] + "…"

    @property
    def belongs_to(self) -> str:
        return f"{LAYERS[self.layer]} · {KINDS[self.kind]}"


@dataclass(frozen=True, slots=True)
class Link:
    """At most one joins any two memories, whichever way it points."""

    source: str
    target: str
    kind: str = "related"
    weight: float = 0.6
    automatic: bool = False

    def check(self) -> None:
        check_share("A link's weight", self.weight)
        if len(self.kind) > MAX_TAG_CHARS:
            raise InvalidInputError(f"A link's kind holds at most {MAX_TAG_CHARS} characters.")
        if self.source == self.target:
            raise InvalidInputError("A memory cannot be linked to itself.")

    def other(self, memory_id: str) -> str:
        return self.target if self.source == memory_id else self.source

    def moved(self, old_id: str, new_id: str) -> "Link":
        return (
            replace(self, source=new_id) if self.source == old_id else replace(self, target=new_id)
        )


@dataclass(frozen=True, slots=True)
class Revision:
    """A memory as one change left it."""

    action: str
    time: datetime
    memory: Memory


@dataclass(frozen=True, slots=True)
class Saved(Memory):
    """A memory, with what saving it did."""

    created: bool = True
    duplicate: bool = False
    """The same text was already stored."""
    replaced: tuple[str, ...] = ()
    linked: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    similar: tuple[Memory, ...] = ()


def chosen(**filters: str | None) -> dict[str, str]:
    """The filters that are set, checked."""
    choices = {
        "kind": KINDS,
        "layer": LAYERS,
        "status": STATUSES,
        "todo": TODO_STATES,
        "scope": SCOPES,
    }
    given = {name: value for name, value in filters.items() if value}
    for name, value in given.items():
        check_choice(name, value, choices[name])
    return given
