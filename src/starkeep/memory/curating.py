"""Changing many memories at once, and going back to an earlier revision."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.memories import Memory
from starkeep.domain.startup import value_type
from starkeep.memory import saving
from starkeep.memory.cleaning import clean_tags
from starkeep.memory.lookup import current_memory
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.store import memories, workspaces

_REVERTED = (
    "text title kind layer tags weight pinned todo scope targets broadcast embed claims"
    " valid_from valid_to"
).split()


@value_type
class Changed:
    """What `revert` needs to take a change back, and where the memory is now."""

    id: str
    earlier_revision: int
    revision: int
    workspace_id: str
    scope: str
    targets: tuple[str, ...]


def _changed(before: Memory, after: Memory) -> Changed:
    return Changed(
        after.id, before.revision, after.revision, after.workspace_id, after.scope, after.targets
    )


def edit_all(
    writing: Writing,
    ids: Sequence[str],
    given: dict[str, Any],
    add_tags: Sequence[str],
    remove_tags: Sequence[str],
) -> list[Changed]:
    removed, changed = {tag.casefold() for tag in clean_tags(remove_tags)}, []
    for memory_id in dict.fromkeys(ids):
        memory = current_memory(writing.db, writing.reader, memory_id)
        tags = clean_tags([*given.get("tags", memory.tags), *add_tags])
        kept = tuple(tag for tag in tags if tag.casefold() not in removed)
        changed.append(_changed(memory, saving.edit(writing, memory, given | {"tags": kept})))
    return changed


def revert(writing: Writing, memory_id: str, revision: int, expected_revision: int) -> Changed:
    """Save an earlier revision's fields again, as the newest."""
    memory = current_memory(writing.db, writing.reader, memory_id)
    history = {
        each.memory.revision: each.memory for each in memories.revisions(writing.db, memory.id)
    }
    if not (old := history.get(revision)):
        raise NotFoundError(f"{memory.id} has no revision {revision}.")
    given = {n: getattr(old, n) for n in _REVERTED if getattr(old, n) != getattr(memory, n)}
    # An edit would otherwise reset these, and a model's words would come back as the person's.
    given |= {"todo": old.todo, "claims": old.claims}
    given |= {"unverified": old.unverified} if "text" in given else {}
    if "scope" in given and old.scope != "global":
        writing = _at_home_of(writing, old)
    return _changed(memory, saving.edit(writing, memory, given, expected_revision))


def _at_home_of(writing: Writing, old: Memory) -> Writing:
    """A change of scope puts a memory in the writer's workspace."""
    home = workspaces.get(writing.db, old.workspace_id)
    if not home or home.id == writing.reader.workspace_id:
        return writing
    if writing.reader.sealed:
        raise InvalidInputError("This workspace is sealed, so nothing leaves it. Unseal it first.")
    return replace(writing, reader=reader_in(home))
