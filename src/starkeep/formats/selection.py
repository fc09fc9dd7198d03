"""Which records an export holds."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from starkeep.domain.clock import When, moment
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory, check_choice, chosen
from starkeep.domain.messages import StoredMessage
from starkeep.domain.tasks import Task
from starkeep.memory.cleaning import clean_tags
from starkeep.store import messages, tasks
from starkeep.store.database import Database

TYPES = ("messages", "memories", "tasks")


class Selection:
    """Without `only`, a filter that applies to one type leaves the other types out."""

    def __init__(
        self,
        *,
        only: Iterable[str] = (),
        since: When | None = None,
        before: When | None = None,
        session: str = "",
        kind: str = "",
        layer: str = "",
        scope: str = "",
        status: str = "",
        tags: Iterable[str] = (),
    ) -> None:
        self._since, self._before = (None if t is None else moment(t) for t in (since, before))
        if self._since and self._before and self._before <= self._since:
            raise InvalidInputError("The period ends before it starts. Swap the two dates.")
        self._session, self._tags = session, {tag.casefold() for tag in clean_tags(tags)}
        self.equal = chosen(kind=kind, layer=layer, scope=scope, status=status)
        types = [only] if isinstance(only, str) else list(only)
        for name in types:
            check_choice("type", name, TYPES)
        implied = ["memories"] * bool(self.equal or self._tags) + ["messages"] * bool(session)
        self._types = set(types or implied or TYPES)
        self.is_everything = not (types or implied or self._since or self._before)

    def _covers(self, time: datetime) -> bool:
        has_begun = self._since is None or self._since <= time
        return has_begun and (self._before is None or time < self._before)

    def has_memory(self, memory: Memory) -> bool:
        return (
            "memories" in self._types
            and self._covers(memory.updated_at)
            and all(getattr(memory, name) == value for name, value in self.equal.items())
            and self._tags <= {tag.casefold() for tag in memory.tags}
        )

    def messages(self, db: Database, number: int, name: str) -> Iterator[tuple[int, StoredMessage]]:
        if "messages" in self._types and self._session in ("", name):
            yield from (
                each for each in messages.of_session(db, number) if self._covers(each[1].time)
            )

    def tasks(self, db: Database, workspace_id: str) -> list[Task]:
        found = tasks.of_workspace(db, workspace_id, closed=True) if "tasks" in self._types else []
        return [task for task in found if self._covers(task.updated_at)]
