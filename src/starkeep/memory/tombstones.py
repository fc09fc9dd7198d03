"""What was erased, as hashes. What is older than its tombstone stays out; the newer is meant."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from starkeep.domain.clock import EPOCH, is_set_back
from starkeep.domain.ids import digest
from starkeep.domain.memories import MAX_TITLE_CHARS, Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.tasks import LIST_FIELDS, TEXT_FIELDS, Task
from starkeep.domain.workspaces import Tombstone
from starkeep.recall.pool import Array
from starkeep.store import exclusions, workspaces
from starkeep.store.database import Database
from starkeep.store.memories import fingerprint
from starkeep.text.erasing import cut_out, flat, is_nothing, phrase_spans

# Its time is that of the latest erasing, so one look-up clears everything that is new.
_ANY = "erased"
PHRASE = "phrase:"


def _print(kind: str, value: str) -> str:
    return f"{kind}:{digest(value)[:32]}"


def of_id(record_id: str) -> str:
    return _print("id", record_id)


def of_place(key: str) -> str:
    return _print("place", key)


def of_session(name: str) -> str:
    return _print("session", name)


def of_said(text: str) -> str:
    return f"said:{fingerprint(text)}"


def of_phrase(phrase: str) -> str:
    [hint] = _hints(_sums(phrase), len(phrase))
    return _print(f"{PHRASE}{len(phrase)}:{hint}", phrase)


def is_from_erasing(print: str) -> bool:
    """Forgetting leaves a bare hash."""
    return ":" in print or print == _ANY


def _sums(text: str) -> Array:
    codes = np.frombuffer(f"\0{text}".encode("utf-32-le"), np.uint32) * np.uint32(2654435761)
    return np.cumsum((codes ^ codes >> 15) * codes, dtype=np.uint32)


def _hints(sums: Array, size: int) -> Array:
    """A weak hash of every window of that size, so that few need the strong one."""
    return np.asarray((sums[size:] - sums[:-size]) >> 20, np.uint32)


def bury(db: Database, prints: Iterable[str], time: datetime) -> None:
    for print in (*prints, _ANY):
        exclusions.bury(db, Tombstone("", print, time))


def with_text(message: StoredMessage, text: str) -> StoredMessage:
    return replace(message, text=text, hash=digest(text), length=len(text))


def scrubbed_memory(memory: Memory, scrub: Callable[[str], str]) -> Memory:
    def is_clear(*parts: str) -> bool:
        return all(scrub(part) == part for part in parts)

    title = scrub(memory.title)
    return replace(
        memory,
        text=scrub(memory.text),
        title="" if title != memory.title and is_nothing(title) else title[:MAX_TITLE_CHARS],
        tags=tuple(filter(is_clear, memory.tags)),
        claims=tuple(c for c in memory.claims if is_clear(c.subject, c.predicate, c.value)),
    )


def scrubbed_task(task: Task, scrub: Callable[[str], str]) -> Task:
    new: dict[str, Any] = {name: scrub(getattr(task, name)) for name in (*TEXT_FIELDS, "branch")}
    new["title"] = new["title"][:MAX_TITLE_CHARS]
    for name in set(LIST_FIELDS) - {"evidence"}:
        lines = ((line, scrub(line)) for line in getattr(task, name))
        new[name] = tuple(kept for line, kept in lines if kept == line or not is_nothing(kept))
    for name in ("accepted", "quoted"):
        new[name] = tuple(replace(line, text=scrub(line.text)) for line in getattr(task, name))
    return replace(task, **new)


class Tombstones:
    """Those that bear on what is written to one workspace."""

    def __init__(self, db: Database, workspace_id: str, *, heeded: bool = True) -> None:
        self._db, self._workspace_id = db, workspace_id
        self._latest = exclusions.buried_at(db, "", _ANY) if heeded else None

    def _at(self, print: str) -> datetime | None:
        return self._latest and exclusions.buried_at(self._db, "", print)

    def _covers(self, print: str, time: datetime) -> bool:
        buried = self._at(print)
        return buried is not None and time <= buried

    @cached_property
    def _place_erased(self) -> datetime | None:
        keys = workspaces.keys_of(self._db, self._workspace_id) if self._latest else []
        times = map(self._at, (of_id(self._workspace_id), *map(of_place, keys)))
        return max(filter(None, times), default=None)

    @cached_property
    def _phrases(self) -> dict[int, set[int]]:
        """For each length, the hints."""
        found = defaultdict(set)
        for print in exclusions.prints_starting(self._db, PHRASE) if self._latest else ():
            size, _, rest = print.removeprefix(PHRASE).partition(":")
            hint = rest.partition(":")[0]
            # An export may have been edited.
            if all(part.isdecimal() and len(part) < 9 for part in (size, hint)) and int(size):
                found[int(size)].add(int(hint))
        return found

    def _was_here(self, time: datetime) -> bool:
        erased = self._place_erased
        return erased is not None and time <= erased and not is_set_back(time, erased)

    def has_id(self, record_id: str) -> bool:
        return self._at(of_id(record_id)) is not None

    def bars_record(self, record_id: str, time: datetime) -> bool:
        """Whether it was erased, by itself or with its workspace."""
        return self.has_id(record_id) or self._was_here(time)

    def has_said(self, text: str) -> bool:
        return self._latest is not None and self._at(of_said(text)) is not None

    def has_session(self, name: str) -> bool:
        """Whether it ran here before the workspace was erased."""
        return bool(self._place_erased and self._at(of_session(name)))

    def bars(self, message: StoredMessage) -> bool:
        if self._latest is None or self._latest < message.time:
            return False
        prints = [of_said(message.text)]
        # Only a message from an export says where it was.
        prints += [of_id(message.workspace_id)] if message.workspace_id else []
        return self._was_here(message.time) or any(self._covers(p, message.time) for p in prints)

    def scrub(self, text: str, time: datetime | None = None) -> str:
        """Without the phrases that were erased since that time, or ever."""
        erased = self.phrases_in(text, time)
        return cut_out(text, phrase_spans(text, erased)) if erased else text

    def phrases_in(self, text: str, time: datetime | None = None) -> list[str]:
        """Those of its phrases, flat, that were erased since that time, or ever."""
        if self._latest is None or (time and self._latest < time) or not self._phrases:
            return []
        flattened = flat(text)
        sums, windows = _sums(flattened), set()
        for size, hints in self._phrases.items():
            found = _hints(sums, size)
            for hint in hints:
                windows |= {flattened[at : at + size] for at in (found == hint).nonzero()[0]}
        return [w for w in windows if self._covers(of_phrase(w), time or EPOCH)]

    def admit(self, memory: Memory) -> Memory | None:
        """An imported memory without what has been erased, or None if that is all of it."""
        if self._latest is None:
            return memory
        if self.bars_record(memory.id, memory.updated_at):
            return None
        if self._covers(of_said(memory.text), memory.updated_at):
            return None
        kept = scrubbed_memory(memory, lambda text: self.scrub(text, memory.updated_at))
        return None if kept.text != memory.text and is_nothing(kept.text) else kept
