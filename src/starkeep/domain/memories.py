"""Memories, their quotes and the links between them."""

from dataclasses import dataclass
from datetime import datetime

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


@dataclass(frozen=True, slots=True)
class Quote:
    """The span `start:stop` of a stored message."""

    message: str
    """Starkeep's id of the message."""
    start: int
    stop: int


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
    revision: int = 1
    quotes: tuple[Quote, ...] = ()
    hits: int = 0
    last_hit_at: datetime | None = None
    activation: float = 0.0
    """As of the last hit; `decay.activation` gives today's."""
    strength: float = 1.0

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
