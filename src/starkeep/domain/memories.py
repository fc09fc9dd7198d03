"""Memories, their quotes and the links between them."""

from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.startup import value_type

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
STATUSES = ("active", "superseded", "merged", "archived", "forgotten", "quarantined")
# In rising order of precedence when todos merge.
TODO_STATES = ("open", "parked", "done")
QUALIFIERS = ("self_report", "reported", "uncertain", "denied", "hypothetical", "joke", "plan")
SOURCES = ("manual", "auto", "tool", "ui")

MAX_TEXT_CHARS = 100_000
MAX_TITLE_CHARS = 200
MAX_TAGS = 32
MAX_CLAIMS = 30
MAX_TAG_CHARS = 64
HEADING_CHARS = 60

CONFLICTS = "conflicts"
COMPLETES = "completes"


def check_choice(what: str, value: object, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InvalidInputError(f"Unknown {what} {value!r}. Use one of: {', '.join(choices)}.")


def heading_of(title: str, text: str) -> str:
    line = title or text.partition("\n")[0]
    return line if title or len(line) <= HEADING_CHARS else line[: HEADING_CHARS - 1] + "…"


def check_share(what: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InvalidInputError(f"{what} must be a number from 0 to 1, not {value!r}.")


@value_type
class Quote:
    """The span `start:stop` of a stored message."""

    message: str
    """Starkeep's id of the message."""
    start: int
    stop: int
    withdrawn: bool = False
    """It supported text that the memory no longer has."""


@value_type
class Claim:
    """What a memory asserts, in a form that can be compared."""

    subject: str
    predicate: str
    value: str
    qualifier: str = "self_report"
    valid_from: datetime | None = None
    valid_to: datetime | None = None

    def check(self) -> None:
        check_choice("qualifier", self.qualifier, QUALIFIERS)
        parts = (self.subject, self.predicate, self.value)
        if not all(0 < len(part.strip()) <= MAX_TITLE_CHARS for part in parts):
            raise InvalidInputError(
                f"A claim needs a subject, a predicate and a value, each of up to "
                f"{MAX_TITLE_CHARS} characters. Give all three."
            )
        _check_period(self.valid_from, self.valid_to)


def _check_period(start: datetime | None, stop: datetime | None) -> None:
    if start and stop and stop <= start:
        raise InvalidInputError("A validity period must end after it starts.")


def _holds_at(record: "Claim | Memory", now: datetime) -> bool:
    started = record.valid_from is None or record.valid_from <= now
    return started and (record.valid_to is None or now < record.valid_to)


@value_type(kw_only=True)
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
    claims: tuple[Claim, ...] = ()
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    task: str = ""
    """The task that its session was bound to when it was saved."""
    broadcast: bool = False
    """Whether running sessions are told when it changes."""
    embed: bool = True
    """Whether it may be given to an embedding model, and so be found by meaning."""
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
        _check_period(self.valid_from, self.valid_to)
        for claim in self.claims:
            claim.check()
        if not self.text.strip():
            raise InvalidInputError("Give the memory some text.")
        for what, size, limit in (
            ("characters of text", len(self.text), MAX_TEXT_CHARS),
            ("characters of title", len(self.title), MAX_TITLE_CHARS),
            ("tags", len(self.tags), MAX_TAGS),
            ("claims", len(self.claims), MAX_CLAIMS),
            ("characters in a tag", max(map(len, self.tags), default=0), MAX_TAG_CHARS),
        ):
            if size > limit:
                raise InvalidInputError(
                    f"A memory holds at most {limit:,} {what}, not {size:,}. Send fewer."
                )
        if self.scope in ("session", "task", "selected") and not self.targets:
            whom = "the workspaces" if self.scope == "selected" else f"the {self.scope}"
            raise InvalidInputError(f"Scope {self.scope!r} needs {whom} that it is for.")

    def is_valid(self, now: datetime) -> bool:
        claimed = not self.claims or any(_holds_at(claim, now) for claim in self.claims)
        return claimed and _holds_at(self, now)

    @property
    def is_standing(self) -> bool:
        """Whether every session is given it at its start: a pin, or the person's own rule."""
        is_rule = self.kind == "rule" and self.layer == "core" and not self.unverified
        return self.pinned or is_rule

    def values(self) -> dict[str, Any]:
        """A memory's own fields, without those that a subclass adds."""
        return {field.name: getattr(self, field.name) for field in fields(Memory)}

    @property
    def heading(self) -> str:
        return heading_of(self.title, self.text)

    @property
    def belongs_to(self) -> str:
        return f"{LAYERS[self.layer]} · {KINDS[self.kind]}"


@value_type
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
            raise InvalidInputError(
                f"A link's kind holds at most {MAX_TAG_CHARS} characters. Use a word or two."
            )
        if self.source == self.target:
            raise InvalidInputError("A memory cannot be linked to itself. Name two.")

    def other(self, memory_id: str) -> str:
        return self.target if self.source == memory_id else self.source

    def moved(self, old_id: str, new_id: str) -> "Link":
        return (
            replace(self, source=new_id) if self.source == old_id else replace(self, target=new_id)
        )


@value_type
class Revision:
    """A memory as one change left it."""

    action: str
    time: datetime
    memory: Memory


@value_type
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
