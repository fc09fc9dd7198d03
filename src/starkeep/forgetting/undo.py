"""Taking back an import. Whatever was edited or quoted since stays."""

from dataclasses import dataclass, replace

from starkeep.domain.errors import NotFoundError
from starkeep.domain.memories import Memory
from starkeep.domain.policy import Policy
from starkeep.domain.weights import Weights
from starkeep.memory.recording import Tally
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.shelving import reshelve_messages
from starkeep.store import (
    changes,
    memories,
    passages,
    proposals,
    settings,
    states,
    tasks,
    undoing,
    workspaces,
)
from starkeep.store.database import Database
from starkeep.store.settings import Setting
from starkeep.store.states import Served

CHANGED_SINCE = "changed since the import"


@dataclass(slots=True)
class ImportTally(Tally):
    tasks: int = 0
    others: int = 0
    """Sessions' states, proposals and versions of settings."""

    @property
    def added(self) -> int:
        return self.messages + self.memories + self.tasks


def undo_import(writing: Writing, import_id: str) -> ImportTally:
    db, undone = writing.db, ImportTally()
    _undo_memories(writing, import_id, undone)
    _undo_tasks(db, import_id, undone)
    _undo_sessions(db, import_id, undone)
    _undo_settings(db, import_id, Policy, undone)
    _undo_settings(db, import_id, Weights, undone)
    _undo_proposals(db, import_id, undone)
    for workspace_id in undoing.unused_workspaces(db, import_id):
        passages.drop(db, [layout.message_shelf(workspace_id), layout.memory_shelf(workspace_id)])
        workspaces.delete(db, workspace_id)
    if not (undone.added or undone.updated or undone.links or undone.others):
        raise NotFoundError(f"Nothing is left to undo of an import with the id {import_id!r}.")
    changes.log(db, "", "import", import_id, "undone")
    return undone


def _undo_memories(writing: Writing, import_id: str, undone: ImportTally) -> None:
    db = writing.db
    undone.links = undoing.delete_links(db, import_id)
    touched = undoing.memories_touched(db, import_id)
    imported_messages = undoing.ids_of_messages(db, import_id)
    for memory in memories.by_ids(db, list(touched)).values():
        first, untouched = touched[memory.id]
        earlier = [r.memory for r in memories.revisions(db, memory.id) if r.memory.revision < first]
        if not untouched:
            undone.reasons[CHANGED_SINCE] += 1
        elif earlier:
            _put_back(writing, memory, earlier[-1], imported_messages)
            undone.updated += 1
        else:
            passages.retire_memory(db, memory.id)
            memories.delete(db, memory.id)
            changes.log(db, memory.workspace_id, "memory", memory.id, "deleted")
            undone.memories += 1


def _spans(db: Database, import_id: str, type: str) -> dict[str, tuple[int, int]]:
    """The first and last revision that the import gave each object."""
    spans: dict[str, tuple[int, int]] = {}
    for object_id, _, revision in undoing.logged_by(db, import_id, type):
        spans[object_id] = (spans.get(object_id, (revision,))[0], revision)
    return spans


def _undo_tasks(db: Database, import_id: str, undone: ImportTally) -> None:
    for task_id, (first, last) in _spans(db, import_id, "task").items():
        if not (task := tasks.get(db, task_id)):
            continue
        earlier = [r.task for r in tasks.revisions(db, task_id) if r.task.revision < first]
        if task.revision != last or (not earlier and undoing.has_memories(db, task_id)):
            undone.reasons[CHANGED_SINCE] += 1
        elif earlier:
            undoing.delete_task_revisions(db, task_id, first)
            tasks.put(db, earlier[-1])
            changes.log(db, task.workspace_id, "task", task_id, "undone", earlier[-1].revision)
            undone.updated += 1
        else:
            for served in states.of_task(db, task_id):
                _unbind(db, served)
            tasks.delete(db, task_id)
            changes.log(db, task.workspace_id, "task", task_id, "deleted")
            undone.tasks += 1


def _unbind(db: Database, served: Served) -> None:
    states.put(db, served.number, replace(served.state, task=""))


def _undo_sessions(db: Database, import_id: str, undone: ImportTally) -> None:
    """A session that stays keeps its fence, and the record of what it saw."""
    cited = {
        message
        for home in workspaces.everything(db)
        for task in tasks.of_workspace(db, home.id, closed=True)
        for message in task.rests_on
    }
    emptied = undoing.delete_messages(db, import_id, list(cited))
    undone.messages, numbers = len(emptied), list(set(emptied))
    homes = {served.workspace_id for served in states.by_numbers(db, numbers)}
    logged = {(int(n), action) for n, action, _ in undoing.logged_by(db, import_id, "session")}
    untouched = {number for number, _ in logged} - undoing.sessions_changed_after(db, import_id)
    brought = []
    for served in states.by_numbers(db, list(untouched)):
        if (served.number, "bound") in logged and served.state.task:
            _unbind(db, served)
            undone.others += 1
        if (served.number, "imported") in logged and not served.state.turn:
            brought.append(served.number)
    undone.others += undoing.delete_empty_sessions(db, brought, with_state=True)
    undoing.delete_empty_sessions(db, numbers, with_state=False)
    for workspace_id in homes:
        reshelve_messages(db, workspace_id)


def _undo_settings(db: Database, import_id: str, kind: type[Setting], undone: ImportTally) -> None:
    for home, (first, last) in _spans(db, import_id, kind.__name__.lower()).items():
        if settings.current(db, home, kind).revision == last:
            undoing.delete_settings(db, home, kind.__name__, first)
            undone.others += 1
        else:
            undone.reasons[CHANGED_SINCE] += 1


def _undo_proposals(db: Database, import_id: str, undone: ImportTally) -> None:
    brought = _spans(db, import_id, "proposal")
    for home in workspaces.everything(db):
        for proposal in proposals.of_workspace(db, home.id):
            if proposal.id in brought:
                proposals.delete(db, proposal, "undone")
                undone.others += 1


def _put_back(writing: Writing, memory: Memory, before: Memory, imported: set[str]) -> None:
    quotes = tuple(quote for quote in memory.quotes if quote.message not in imported)
    before = replace(before, quotes=quotes, revision=memory.revision)
    writing.revise(memory, "undone", **before.values())
