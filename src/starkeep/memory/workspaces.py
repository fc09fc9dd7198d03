"""Recognising a workspace by its place, who reads in it, and whether it is on."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.ids import new_id
from starkeep.domain.workspaces import NOWHERE, OffPeriod, Reader, WorkspaceRecord, in_force
from starkeep.memory.places import CHECKOUT, REMOTE, Place, is_copy
from starkeep.memory.writing import Writing
from starkeep.store import changes, exclusions, states, workspaces
from starkeep.store.database import Database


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
