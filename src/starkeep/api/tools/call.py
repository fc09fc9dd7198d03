"""What a tool's handler is given, and what it gives back."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from starkeep.domain.memories import Memory
from starkeep.domain.plain import to_json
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
        return self.writing.library.home

    def get(self, name: str, default: Any = None) -> Any:
        return self.arguments.get(name, default)

    def memory(self, given: str) -> Memory:
        return current_memory(self.db, self.reader, given)

    def if_requested(self, action: str, targets: list[Memory]) -> Writing:
        """The writing, with the person's leave if the quote asks for this."""
        quote, message = self.get("quote", ""), self.get("message", "")
        asked = is_requested(self.db, self.reader, quote, message, action, targets)
        return replace(self.writing, requested=asked)


@dataclass(slots=True)
class Result:
    data: dict[str, Any]
    given: list[str] = field(default_factory=list)
    """Ids of the memories and messages shown whole, and next of those shown in part."""
    glimpsed: list[str] = field(default_factory=list)
    droppable: str = ""
    """The key of a list of items with ids, whose last ones go if the result is too large."""

    def fit(self, room_bytes: int) -> None:
        """Whole items go, from the end. What a write did is always told."""
        dropped = set()
        while self.data.get(self.droppable) and json_bytes(self.data) > room_bytes:
            dropped.add(self.data[self.droppable].pop()["id"])
            self.data["truncated"] = True
        self.given = [i for i in self.given if i not in dropped]
        self.glimpsed = [i for i in self.glimpsed if i not in dropped]


def json_bytes(data: dict[str, Any]) -> int:
    return len(to_json(data).encode())


def brief(memory: Memory) -> dict[str, Any]:
    return {"id": memory.id, "heading": memory.heading} | only_set(unverified=memory.unverified)


def only_set(**values: Any) -> dict[str, Any]:
    """Empty fields would cost tokens and say nothing."""
    return {name: value for name, value in values.items() if value}
