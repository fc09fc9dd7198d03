"""What changed since a session's last turn: corrections, retractions, new rules, broadcasts."""

from collections import defaultdict

from starkeep.context.block import Block
from starkeep.context.quoting import memory_item, start_of
from starkeep.context.turn import Turn
from starkeep.domain.memories import Memory
from starkeep.domain.messages import USER
from starkeep.domain.workspaces import Reader
from starkeep.store import changes, memories, messages, receipts
from starkeep.store.changes import Change
from starkeep.store.database import Database
from starkeep.store.states import Served

_CORRECTION_BYTES = 600
_LINE_BYTES = 200
_MOST_NAMED = 12
_LONGEST_CHAIN = 50
_SOME_WITHDRAWN = "Some memory given earlier is withdrawn. Search before relying on any."


class News:
    def __init__(self, turn: Turn, since: int) -> None:
        self._turn, db, served = turn, turn.db, turn.served
        self._actions: dict[str, set[str]] = defaultdict(set)
        for change in changes.of_interest(db, since, served.number):
            if not _is_own(change, served):
                self._actions[change.object_id].add(change.action)
        ids = list(self._actions)
        found = memories.by_ids(db, ids)
        self._memories = [found[i] for i in ids if i in found]
        # What the person said here is as much in the model's mind as what it was given.
        all_said = range(messages.key_of(served.number, 0), served.next_key)
        self._seen = set(receipts.exposures(db, served.number, ids))
        self._seen |= receipts.quoting_within(db, list(found), all_said, withdrawn=True)
        self._messages = list(messages.by_ids(db, sorted(self._seen - found.keys())).values())

    @property
    def readable(self) -> list[Memory]:
        return [memory for memory in self._memories if self._turn.reader.may_read(memory)]

    def add_corrections(self, block: Block) -> None:
        """One line for each thing that the session has seen and that no longer holds."""
        withdrawn = [message.id for message in self._messages if message.status != "active"]
        corrected: dict[str, tuple[Memory, list[str]]] = {}
        block.section("")
        for memory in (m for m in self._memories if m.id in self._seen):
            actions, current = self._actions[memory.id], self._current(memory)
            if current is None:
                withdrawn.append(memory.id)
            elif memory.status == "superseded" or "edited" in actions:
                corrected.setdefault(current.id, (current, []))[1].append(memory.id)
            elif "restored" in actions:
                self._add(block, "Restored: ", current, _CORRECTION_BYTES)
            elif "closed" in actions:
                block.add(f"The todo {memory.id} is done.", "changes", glimpsed=[memory.id])
            elif "unpinned" in actions and not memory.is_standing:
                block.add(f"{memory.id} is no longer pinned.", "changes", glimpsed=[memory.id])
        for current, old in corrected.values():
            lead = f"Correction: {_named(old)} is out of date. Now: "
            if not self._add(block, lead, current, _CORRECTION_BYTES):
                withdrawn += old
        if withdrawn and not block.add(
            f"Withdrawn, so do not rely on or repeat: {_named(withdrawn)}.{self._said(withdrawn)}"
        ):
            block.add(_SOME_WITHDRAWN, always=True)

    def _said(self, withdrawn: list[str]) -> str:
        """What the user typed here has no id that the model knows, and must not be quoted again."""
        db, own = self._turn.db, self._turn.own_keys
        quoted = [q.message for m in self._memories if m.id in withdrawn for q in m.quotes]
        said = messages.by_ids(db, withdrawn + quoted)
        keys = sorted(key for key in said if key in own and said[key].speaker == USER)
        places = [
            str(messages.prompts_within(db, range(own.start, key + 1)))
            for key in keys[:_MOST_NAMED]
        ]
        since = "since the compaction" if self._turn.state.compacted_at else "of this chat"
        return f" Said in the user's message {', '.join(places)} {since}." if places else ""

    def add_broadcasts(self, block: Block, keep_free: int) -> None:
        said = {*block.given, *block.glimpsed}
        heard = [m for m in self.readable if m.broadcast and m.id not in said]
        block.section("Changed elsewhere:")
        for memory in heard if self._turn.state.subscribed else ():
            self._add(block, "", memory, _LINE_BYTES, keep_free)

    def _add(self, block: Block, lead: str, memory: Memory, size: int, keep_free: int = 0) -> bool:
        # Half a rule can say the opposite of the whole.
        text = memory.text if memory.is_standing else start_of(memory.text, size)
        return block.add(
            lead + memory_item(memory, self._turn.now.tzinfo, text),
            "changes",
            given=[memory.id] * (text.split() == memory.text.split()),
            glimpsed=[memory.id],
            keep_free=keep_free,
        )

    def _current(self, memory: Memory | None) -> Memory | None:
        for _ in range(_LONGEST_CHAIN):
            if memory and memory.status in ("superseded", "merged"):
                memory = memories.get(self._turn.db, memory.successor)
        return memory if memory and self._turn.reader.may_read(memory) else None


def _named(ids: list[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return ", ".join(ids[:_MOST_NAMED]) + f" and {more} more" * (more > 0)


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
