"""What a tool's handler is given, and what it gives back."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from starkeep.domain.memories import Memory
from starkeep.domain.workspaces import Reader
from starkeep.memory.evidence import is_requested
from starkeep.memory.lookup import current_memory
from starkeep.memory.writing import Writing
from starkeep.store.database import Database


@dataclass(frozen=True, slots=True)
class Call:
    writing: Writing
    arguments: dict[str, Any]
    room_bytes: int
    branch: str

    @property
    def db(self) -> Database:
        return self.writing.db

    @property
    def reader(self) -> Reader:
        return self.writing.reader

    @property
    def home(self) -> Path:
        return self.db.path.parent

    def get(self, name: str, default: Any = None) -> Any:
        return self.arguments.get(name, default)

    def memory(self, given: str) -> Memory:
        return current_memory(self.db, self.reader, given)

    def if_requested(self, action: str, targets: list[Memory]) -> Writing:
        """The writing, with the person's leave if the quote asks for this."""
        asked = is_requested(self.db, self.reader, self.get("quote", ""), action, targets)
        return replace(self.writing, requested=asked)


@dataclass(slots=True)
class Result:
    data: dict[str, Any]
    given: list[str] = field(default_factory=list)
    """Ids of the memories and messages shown whole, and next of those shown in part."""
    glimpsed: list[str] = field(default_factory=list)
    droppable: str = ""
    """The key of a list of items with ids, whose last ones go if the result is too large."""


def brief(memory: Memory) -> dict[str, Any]:
    return {"id": memory.id, "heading": memory.heading} | only_set(unverified=memory.unverified)


def only_set(**values: Any) -> dict[str, Any]:
    """Empty fields would cost tokens and say nothing."""
    return {name: value for name, value in values.items() if value}
