"""Taking back an import. Whatever was edited or quoted since stays."""

from dataclasses import replace

from starkeep.domain.errors import NotFoundError
from starkeep.domain.memories import Memory
from starkeep.memory.recording import Tally
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.shelving import reshelve_messages
from starkeep.store import changes, imports, memories, passages, workspaces


def undo_import(writing: Writing, import_id: str) -> Tally:
    db, undone = writing.db, Tally()
    undone.links = imports.delete_links(db, import_id)
    touched = imports.memories_touched(db, import_id)
    imported_messages = imports.ids_of_messages(db, import_id)
    for memory in memories.by_ids(db, list(touched)).values():
        first, untouched = touched[memory.id]
        earlier = [r.memory for r in memories.revisions(db, memory.id) if r.memory.revision < first]
        if not untouched:
            undone.reasons["changed since the import"] += 1
        elif earlier:
            _put_back(writing, memory, earlier[-1], imported_messages)
            undone.updated += 1
        else:
            passages.retire_memory(db, memory.id)
            memories.delete(db, memory.id)
            changes.log(db, memory.workspace_id, "memory", memory.id, "deleted")
            undone.memories += 1
    undone.messages, workspace_ids = imports.delete_messages(db, import_id)
    for workspace_id in workspace_ids:
        reshelve_messages(db, workspace_id)
        changes.log(db, workspace_id, "import", import_id, "undone")
    for workspace_id in imports.unused_workspaces(db, import_id):
        passages.drop(db, [layout.message_shelf(workspace_id), layout.memory_shelf(workspace_id)])
        workspaces.delete(db, workspace_id)
    if not (undone.added or undone.updated or undone.links):
        raise NotFoundError(f"Nothing is left to undo of an import with the id {import_id!r}.")
    return undone


def _put_back(writing: Writing, memory: Memory, before: Memory, imported: set[str]) -> None:
    quotes = tuple(quote for quote in memory.quotes if quote.message not in imported)
    before = replace(before, quotes=quotes, revision=memory.revision)
    writing.revise(memory, "undone", **before.values())
