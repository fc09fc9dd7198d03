"""A block being filled within a budget. It is cut between items, never inside one."""

from collections import Counter
from collections.abc import Iterable

from starkeep.context.quoting import wrapped
from starkeep.text.passages import byte_size

# For the line that counts what was left out.
_COUNT_BYTES = 190


class Block:
    def __init__(self, tag: str, notice: str, budget_bytes: int) -> None:
        self._tag, self._notice = tag, notice
        self._parts: list[str] = []
        self._heading = ""
        self.room = budget_bytes - byte_size(wrapped(tag, notice, [])) - _COUNT_BYTES
        self.given: list[str] = []
        self.glimpsed: list[str] = []
        self.left_out: Counter[str] = Counter()

    def section(self, heading: str) -> None:
        """The heading is written only if an item follows it."""
        self._heading = heading

    def add(
        self,
        text: str,
        counted_as: str = "",
        *,
        given: Iterable[str] = (),
        glimpsed: Iterable[str] = (),
        keep_free: int = 0,
        always: bool = False,
    ) -> bool:
        text = f"{self._heading}\n{text}" if self._heading else text
        size = byte_size(text) + 1
        if size > self.room - keep_free and not always:
            self.left_out.update([counted_as] if counted_as else [])
            return False
        self._parts.append(text)
        self._heading = ""
        self.room -= size
        self.given += given
        self.glimpsed += glimpsed
        return True

    @property
    def text(self) -> str:
        parts = self._parts
        if counts := ", ".join(f"{name}: {n:,}" for name, n in self.left_out.items() if n):
            parts = [*parts, f"Not shown ({counts}). Fetch with starkeep_search or starkeep_task."]
        return wrapped(self._tag, self._notice, parts) if parts else ""
