"""The off switch, across the whole store."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from starkeep.domain.clock import When, moment
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.store import exclusions
from starkeep.store import workspaces as stored_workspaces

if TYPE_CHECKING:
    from starkeep.api.keep import Keep
    from starkeep.api.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Off:
    workspace: WorkspaceRecord | None
    """None is everywhere, but for the workspaces in `but`."""
    session: str
    since: datetime
    until: datetime | None
    but: tuple[WorkspaceRecord, ...]


def turn_off_everywhere(
    keep: "Keep",
    *,
    until: When | None = None,
    but: "Iterable[Workspace]" = (),
    now: When | None = None,
) -> None:
    """Also in workspaces that do not exist yet. Earlier exceptions end."""
    # The write path loads NumPy, which a command's help should not wait for.
    from starkeep.memory import workspaces

    db, now, end = keep.library.db, moment(now), None if until is None else moment(until)
    with db.writing():
        workspaces.switch(db, "", False, now, until=end)
        for workspace in but:
            workspaces.switch(db, workspaces.ensure(db, workspace.where).id, True, now)


def switches(keep: "Keep", now: When | None = None) -> list[Off]:
    """All that is off, oldest first."""
    db, now = keep.library.db, moment(now)
    current = [period for period in exclusions.off_periods(db) if period.covers(now)]
    homes = {workspace.id: workspace for workspace in stored_workspaces.everything(db)}
    found = []
    for period in (period for period in current if not period.lifts):
        home = homes.get(period.workspace_id)
        but = () if home else (homes[p.workspace_id] for p in current if p.lifts == period.start)
        found.append(Off(home, period.session, period.start, period.stop, tuple(but)))
    return found
