"""Keeping what was erased here out of the tasks that an export brings."""

from dataclasses import replace
from typing import Any

from starkeep.domain.tasks import LIST_FIELDS, TEXT_FIELDS, Task, TaskRevision
from starkeep.memory.tombstones import Tombstones
from starkeep.text.erasing import ERASED, is_nothing

_TEXTS = (*TEXT_FIELDS, "branch")
_LISTS = tuple(name for name in LIST_FIELDS if name != "evidence")


def is_same_change(one: TaskRevision, other: TaskRevision) -> bool:
    """Not judged by its text, which an erasing may have changed in one store."""
    same_moment = (one.time, one.action) == (other.time, other.action)
    return same_moment and one.task.revision == other.task.revision


def scrubbed_history(
    erased: Tombstones, theirs: list[TaskRevision], ours: list[TaskRevision]
) -> list[TaskRevision]:
    """A line is as old as the first revision that has it, however long it was carried along."""
    own = {revision.task.revision: revision for revision in ours}
    kept: dict[str, str] = {}
    for revision in theirs:
        twin = own.get(revision.task.revision)
        survivors = _lines(twin.task) if twin and is_same_change(twin, revision) else None
        for line in _lines(revision.task) - kept.keys():
            kept[line] = erased.scrub(line, revision.time)
            # Erasing also takes echoes in other words, of which no tombstone knows.
            if survivors is not None and survivors.isdisjoint({line, kept[line]}):
                kept[line] = ERASED if line else ""
    return [replace(revision, task=_reworded(revision.task, kept)) for revision in theirs]


def _lines(task: Task) -> set[str]:
    listed = (line for name in _LISTS for line in getattr(task, name))
    cited = (line.text for line in task.accepted + task.quoted)
    return {*(getattr(task, name) for name in _TEXTS), *listed, *cited}


def _reworded(task: Task, kept: dict[str, str]) -> Task:
    new: dict[str, Any] = {name: kept[getattr(task, name)] for name in _TEXTS}
    for name in _LISTS:
        lines = getattr(task, name)
        new[name] = tuple(kept[x] for x in lines if kept[x] == x or not is_nothing(kept[x]))
    for name in ("accepted", "quoted"):
        new[name] = tuple(replace(line, text=kept[line.text]) for line in getattr(task, name))
    return replace(task, **new)
