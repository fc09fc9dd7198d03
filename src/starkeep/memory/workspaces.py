"""Recognising a workspace by its place, and what the owner can do to one."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.ids import new_id
from starkeep.domain.messages import check_name
from starkeep.domain.workspaces import NOWHERE, OffPeriod, Reader, WorkspaceRecord
from starkeep.memory.cleaning import clean
from starkeep.memory.places import CHECKOUT, REMOTE, Place, is_copy
from starkeep.memory.writing import Writing, every_memory
from starkeep.recall import layout
from starkeep.recall.shelving import reshelve_messages
from starkeep.store import changes, exclusions, passages, proposals, states, tasks, workspaces
from starkeep.store.database import Database


def recognise(db: Database, place: Place | WorkspaceRecord) -> WorkspaceRecord | None:
    if isinstance(place, WorkspaceRecord):
        return workspaces.get(db, place.id)
    known = workspaces.by_keys(db, place.keys)
    if workspace := known.get(place.remote):
        return workspace
    if not (workspace := known.get(place.checkout) or known.get(place.folder)):
        return None
    keys = workspaces.keys_of(db, workspace.id)
    checkouts = [key for key in keys if key.startswith(CHECKOUT)]
    other_remote = bool(place.remote) and any(key.startswith(REMOTE) for key in keys)
    if place.checkout in known:
        # Its remote changed. Alone, the project has moved; among clones, this one has left them.
        return None if other_remote and len(checkouts) > 1 else workspace
    # Only the folder is known, and another repository may now stand where that one stood.
    copies = [is_copy(place.checkout, checkout) for checkout in checkouts if place.checkout]
    return None if other_remote or (copies and not any(copies)) else workspace


def ensure(db: Database, place: Place | WorkspaceRecord) -> WorkspaceRecord:
    """Recognise or create the workspace, and note the keys that it goes by today."""
    workspace = recognise(db, place)
    if isinstance(place, WorkspaceRecord):
        if workspace is None:
            raise NotFoundError(f"The workspace {place.id} is gone.")
        return workspace
    if workspace is None:
        workspace = WorkspaceRecord(new_id("w"), place.name, place.path)
        workspaces.put(db, workspace, "created")
    had = workspaces.keys_of(db, workspace.id)
    if set(place.keys) <= set(had):
        return workspace
    if place.checkout in had:
        stale = [key for key in had if key.startswith(REMOTE) and place.remote not in ("", *had)]
        left = Place(workspace.path).folder
        if left not in had or not Path(workspace.path).exists():
            stale += [key for key in had if key == left]
            workspace = replace(workspace, path=place.path)
            workspaces.put(db, workspace, "moved")
        workspaces.detach(db, stale)
    workspaces.attach(db, workspace.id, place.keys)
    return workspace


def reader_in(workspace: WorkspaceRecord | None, session: str = "") -> Reader:
    """A folder in which nothing was ever stored still reads what is global."""
    return Reader(workspace.id, workspace.sealed, session) if workspace else Reader(NOWHERE)


def session_reader(
    db: Database, workspace: WorkspaceRecord | None, session: str, *, owner: bool
) -> Reader:
    reader = reader_in(workspace, session)
    task = states.get(db, reader.workspace_id, session).state.task if session else ""
    return replace(reader, task=task, owner=owner)


def other_readers(db: Database, reader: Reader) -> list[Reader]:
    """For a search of every workspace. A sealed one is searched only from inside."""
    others = (w for w in workspaces.everything(db) if w.id != reader.workspace_id and not w.sealed)
    return [reader_in(workspace) for workspace in others]


def own_workspace(writing: Writing) -> WorkspaceRecord:
    workspace = workspaces.get(writing.db, writing.reader.workspace_id)
    assert workspace is not None
    return workspace


def rename(writing: Writing, name: str) -> None:
    name = clean(check_name("A workspace's name", name)).strip()
    workspaces.put(writing.db, replace(own_workspace(writing), name=name), "renamed")


def attach(writing: Writing, place: Place) -> None:
    db, workspace = writing.db, own_workspace(writing)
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
    renamed = workspaces.rename_clashing_sessions(db, kept.id, gone.id)
    for served in states.with_state(db, gone.id):
        if parent := renamed.get(served.state.parent):
            states.put(db, served.number, replace(served.state, parent=parent))
    for proposal in proposals.of_workspace(db, gone.id):
        proposals.delete(db, proposal, "moved")
        session = renamed.get(proposal.session, proposal.session)
        proposals.add(db, replace(proposal, workspace_id=kept.id, session=session))
    workspaces.absorb(db, kept.id, gone.id)
    for memory in every_memory(db):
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
    passages.drop(db, [layout.message_shelf(gone.id), layout.memory_shelf(gone.id)])
    reshelve_messages(db, kept.id)


def seal(writing: Writing, sealed: bool) -> None:
    """Sealing also takes back whatever the workspace had shared."""
    workspace = own_workspace(writing)
    workspaces.put(
        writing.db, replace(workspace, sealed=sealed), "sealed" if sealed else "unsealed"
    )
    for memory in every_memory(writing.db) if sealed else ():
        if memory.workspace_id == workspace.id and memory.scope in ("global", "selected"):
            writing.revise(memory, "rescoped", scope="workspace", targets=())


def switch(db: Database, workspace_id: str, on: bool, now: datetime) -> None:
    """Stop or resume capture and recall in one workspace or, for an empty id, in all."""
    running = [p for p in exclusions.off_periods(db, workspace_id) if p.stop is None]
    own = [period for period in running if period.workspace_id == workspace_id]
    if on and running and not own:
        raise InvalidInputError("Starkeep is off everywhere. Turn it on everywhere.")
    if on:
        # A merge can leave more than one.
        for period in own:
            exclusions.put_off_period(db, replace(period, stop=max(now, period.start)))
    elif not own:
        exclusions.put_off_period(db, OffPeriod(workspace_id, now))
    changes.log(db, workspace_id, "workspace", workspace_id, "on" if on else "off")
