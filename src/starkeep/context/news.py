"""What changed since a session's last turn: corrections, retractions, new rules, broadcasts."""

from collections import defaultdict
from datetime import datetime

from starkeep.context.block import Block
from starkeep.context.quoting import memory_item, start_of
from starkeep.domain.memories import Memory
from starkeep.domain.workspaces import Reader
from starkeep.store import changes, memories, messages, receipts
from starkeep.store.changes import Change
from starkeep.store.database import Database
from starkeep.store.states import Served

_CORRECTION_BYTES = 600
_LINE_BYTES = 200
_MOST_NAMED = 12
_LONGEST_CHAIN = 50


class News:
    def __init__(
        self, db: Database, reader: Reader, served: Served, since: int, now: datetime
    ) -> None:
        self._db, self._reader, self._served, self._now = db, reader, served, now
        self._actions: dict[str, set[str]] = defaultdict(set)
        for change in changes.of_interest(db, since, served.number):
            if not _is_own(change, served):
                self._actions[change.object_id].add(change.action)
        ids = list(self._actions)
        self._memories = memories.by_ids(db, ids)
        self._seen = receipts.exposures(db, served.number, ids)

    def add_corrections(self, block: Block) -> None:
        """One line for each thing that the session was given and that no longer holds."""
        said = messages.by_ids(self._db, [i for i in self._seen if i not in self._memories])
        withdrawn = [message.id for message in said.values() if message.status != "active"]
        block.section("")
        for memory in (
            self._memories[i] for i in self._actions if i in self._seen and i in self._memories
        ):
            actions, current = self._actions[memory.id], self._current(memory)
            if current is None:
                withdrawn.append(memory.id)
            elif memory.status == "superseded" or "edited" in actions:
                item = memory_item(
                    current, self._now.tzinfo, start_of(current.text, _CORRECTION_BYTES)
                )
                if not block.add(
                    f"Correction: {memory.id} is out of date. Now: {item}", given=[current.id]
                ):
                    withdrawn.append(memory.id)
            elif "closed" in actions:
                block.add(f"The todo {memory.id} is done.", "changes")
            elif "unpinned" in actions and not memory.is_standing:
                block.add(f"{memory.id} is no longer pinned.", "changes")
        if withdrawn:
            more = len(withdrawn) - _MOST_NAMED
            names = ", ".join(withdrawn[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
            block.add(f"Withdrawn, so do not rely on or repeat: {names}.", always=True)

    def fresh(self, block: Block) -> list[Memory]:
        """Changed memories that the session may read and does not have as they are."""
        return [
            memory
            for memory_id in self._actions
            if (memory := self._memories.get(memory_id)) and self._reader.may_read(memory)
            if memory_id not in block.given
            and self._seen.get(memory_id) != self._served.state.epoch
        ]

    def add_broadcasts(self, block: Block, keep_free: int) -> None:
        block.section("Changed elsewhere:")
        for memory_id in self._actions if self._served.state.subscribed else ():
            memory = self._memories.get(memory_id)
            if (
                memory
                and memory.broadcast
                and self._reader.may_read(memory)
                and memory_id not in block.given
            ):
                item = memory_item(memory, self._now.tzinfo, start_of(memory.text, _LINE_BYTES))
                block.add(item, "changes", glimpsed=[memory_id], keep_free=keep_free)

    def _current(self, memory: Memory | None) -> Memory | None:
        for _ in range(_LONGEST_CHAIN):
            if memory and memory.status in ("superseded", "merged"):
                memory = memories.get(self._db, memory.successor)
        return memory if memory and self._reader.may_read(memory) else None


def _is_own(change: Change, served: Served) -> bool:
    return (change.workspace_id, change.session) == (served.workspace_id, served.name)


def broadcasts(db: Database, reader: Reader, served: Served, since: int) -> list[Change]:
    """What a subscribed session may hear of. An event names what changed, and holds no text."""
    if not served.state.subscribed or served.state.fence:
        return []
    found = [c for c in changes.of_interest(db, since, 0) if not _is_own(c, served)]
    changed = memories.by_ids(db, [change.object_id for change in found])
    heard = {i for i, memory in changed.items() if memory.broadcast and reader.may_read(memory)}
    return [change for change in found if change.object_id in heard]
