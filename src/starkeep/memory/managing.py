"""What the owner can do to a workspace: rename, attach, merge and seal."""

import os
from dataclasses import replace
from itertools import product

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.messages import check_name
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.memory.cleaning import clean
from starkeep.memory.places import locate
from starkeep.memory.workspaces import own_workspace, recognise
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.store import exclusions, memories, passages, proposals, states, tasks, workspaces
from starkeep.store.database import Database


def rename(writing: Writing, name: str) -> None:
    name = clean(check_name("A workspace's name", name)).strip()
    workspaces.put(writing.db, replace(own_workspace(writing), name=name), "renamed")


def attach(writing: Writing, folder: str) -> None:
    if not (folder and os.path.isdir(os.path.expanduser(folder))):  # noqa: PTH111, PTH112 (Path's can raise)
        raise NotFoundError(f"There is no folder {folder!r}.")
    db, workspace, place = writing.db, own_workspace(writing), locate(folder)
    other = recognise(db, place)
    if other and other.id != workspace.id:
        raise InvalidInputError(
            f"{place.path} already has a workspace of its own. Merge the two instead."
        )
    workspaces.attach(db, workspace.id, place.keys)
    workspaces.put(db, replace(workspace, path=place.path), "attached")


def merge(writing: Writing, gone: WorkspaceRecord | None) -> None:
    kept = own_workspace(writing)
    if gone is None:
        raise NotFoundError(
            "Nothing is stored for the workspace to merge. Attach its folder instead."
        )
    if kept.id == gone.id:
        raise InvalidInputError("Those two are the same workspace already.")
    if kept.sealed != gone.sealed:
        raise InvalidInputError("One of the two is sealed. Seal or unseal both first.")
    db = writing.db
    for task in tasks.of_workspace(db, gone.id, closed=True):
        tasks.put(db, replace(task, workspace_id=kept.id))
    workspaces.join_owner_notes(db, kept.id, gone.id)
    renamed = workspaces.rename_clashing_sessions(db, kept.id, gone.id)
    _merge_off_periods(db, kept.id, gone.id, renamed)
    for served in states.with_state(db, gone.id):
        if parent := renamed.get(served.state.parent):
            states.put(db, served.number, replace(served.state, parent=parent))
    for proposal in proposals.of_workspace(db, gone.id):
        proposals.delete(db, proposal, "moved")
        session = renamed.get(proposal.session, proposal.session)
        proposals.add(db, replace(proposal, workspace_id=kept.id, session=session))
    workspaces.absorb(db, kept.id, gone.id)
    for memory in memories.near(db, gone.id):
        if gone.id in (memory.workspace_id, *memory.targets):
            home, *targets = (
                kept.id if held == gone.id else held
                for held in (memory.workspace_id, *memory.targets)
            )
            if memory.scope == "session":
                targets = [renamed.get(name, name) for name in targets]
            writing.revise(
                memory, "moved", workspace_id=home, targets=tuple(dict.fromkeys(targets))
            )
    workspaces.move_passages(db, layout.message_shelf(gone.id), layout.message_shelf(kept.id))
    passages.drop(db, [layout.message_shelf(gone.id), layout.memory_shelf(gone.id)])


def seal(writing: Writing, sealed: bool) -> None:
    """Sealing also takes back whatever the workspace had shared."""
    workspace = own_workspace(writing)
    workspaces.put(
        writing.db, replace(workspace, sealed=sealed), "sealed" if sealed else "unsealed"
    )
    for memory in memories.near(writing.db, workspace.id) if sealed else ():
        if memory.workspace_id == workspace.id and memory.scope in ("global", "selected"):
            writing.revise(memory, "rescoped", scope="workspace", targets=())


def _merge_off_periods(db: Database, kept_id: str, gone_id: str, renamed: dict[str, str]) -> None:
    """The whole was off whenever either was."""
    ours, theirs = (exclusions.take_off_periods(db, home) for home in (kept_id, gone_id))
    moved = [
        replace(period, workspace_id=kept_id, session=renamed.get(period.session, period.session))
        for period in theirs
    ]
    merged = [period for period in (*ours, *moved) if not period.lifts]
    for one, other in product(ours, theirs):
        start = max(one.start, other.start)
        if one.lifts and one.lifts == other.lifts and one.covers(start) and other.covers(start):
            stop = min(filter(None, (one.stop, other.stop)), default=None)
            merged.append(replace(one, start=start, stop=stop))
    # Of two that began together, the longer is put last.
    for period in sorted(merged, key=lambda p: (p.stop is None, p.stop or p.start)):
        exclusions.put_off_period(db, period)
