"""Recognising a workspace by its place, and what the owner can do to one."""

from __future__ import annotations

import os
from dataclasses import replace
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.ids import new_id
from starkeep.domain.messages import check_name
from starkeep.domain.startup import LateModule
from starkeep.domain.workspaces import NOWHERE, OffPeriod, Reader, WorkspaceRecord, in_force
from starkeep.memory.cleaning import clean
from starkeep.memory.places import CHECKOUT, REMOTE, Place, is_copy, locate
from starkeep.memory.writing import Writing, every_memory
from starkeep.recall import layout
from starkeep.recall.shelving import reshelve_messages
from starkeep.store import changes, exclusions, passages, states, workspaces
from starkeep.store.database import Database

if TYPE_CHECKING:
    from starkeep.store import proposals, tasks
else:
    proposals = LateModule("store.proposals")
    tasks = LateModule("store.tasks")


def recognise(db: Database, place: Place | WorkspaceRecord) -> WorkspaceRecord | None:
    if isinstance(place, WorkspaceRecord):
        return workspaces.get(db, place.id)
    return _among(db, place, workspaces.by_keys(db, place.keys))


def _among(db: Database, place: Place, known: dict[str, WorkspaceRecord]) -> WorkspaceRecord | None:
    if workspace := known.get(place.remote):
        return workspace
    if not (workspace := known.get(place.checkout) or known.get(place.folder)):
        return None
    if not place.remote and (place.checkout in known or not place.checkout):
        return workspace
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
    if isinstance(place, WorkspaceRecord):
        if (workspace := recognise(db, place)) is None:
            raise NotFoundError(f"The workspace {place.id} is gone.")
        return workspace
    known = workspaces.by_keys(db, place.keys)
    if (workspace := _among(db, place, known)) is None:
        workspace = WorkspaceRecord(new_id("w"), place.name, place.path)
        workspaces.put(db, workspace, "created")
    if all(known.get(key) == workspace for key in place.keys):
        return workspace
    had = workspaces.keys_of(db, workspace.id)
    if place.checkout in had:
        stale = [key for key in had if key.startswith(REMOTE) and place.remote not in ("", *had)]
        left = Place(workspace.path).folder
        # Among several checkouts of a shared store, that path may be another machine's.
        is_ours = not db.is_shared or sum(key.startswith(CHECKOUT) for key in had) == 1
        is_gone = left not in had or not Path(workspace.path).exists()
        if is_ours and is_gone and workspace.path != place.path:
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


def off_now(db: Database, workspace_id: str, now: datetime, session: str = "") -> list[OffPeriod]:
    return in_force(exclusions.off_periods(db, workspace_id), session, now)


def is_off(db: Database, workspace_id: str, now: datetime, session: str = "") -> bool:
    return bool(off_now(db, workspace_id, now, session))


def switch(
    db: Database,
    workspace_id: str,
    on: bool,
    now: datetime,
    *,
    session: str = "",
    until: datetime | None = None,
) -> None:
    """Stop or resume capture and recall in a session, a workspace or, for an empty id, in all."""
    if not isinstance(on, bool):
        raise InvalidInputError(f"`on` is true or false, not {on!r:.60}.")
    if until and (on or until <= now):
        raise InvalidInputError("Only turning off takes an end, and that must be in the future.")
    running = [period for period in exclusions.off_periods(db) if not period.is_over(now)]
    # A merge or an import can leave more than one.
    own = [
        period
        for period in running
        if (period.session, period.lifts) == (session, None)
        if (period.bears_on(workspace_id) if session else period.workspace_id == workspace_id)
    ]
    stop = now if on else until
    for period in own:
        exclusions.put_off_period(db, replace(period, stop=stop and max(stop, period.start)))
    if not on and not any(period.covers(now) for period in own):
        exclusions.put_off_period(db, OffPeriod(workspace_id, now, until, session))
    if not workspace_id:
        for period in (period for period in running if period.lifts):
            exclusions.put_off_period(db, replace(period, stop=max(now, period.start)))
    elif on:
        for wider in off_now(db, workspace_id, now):
            if session:
                where = "in this whole workspace" if wider.workspace_id else "everywhere"
                raise InvalidInputError(f"Starkeep is off {where}. First run: starkeep on")
            exclusions.put_off_period(db, OffPeriod(workspace_id, now, lifts=wider.start))
    action = "on" if on else "off"
    changes.log(db, workspace_id, "workspace", workspace_id, action, session=session)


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
