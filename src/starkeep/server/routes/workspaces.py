"""Workspaces, their totals, their activity and their switches."""

from dataclasses import dataclass

from pydantic import Field

from starkeep.api.keep import Keep
from starkeep.api.workspace import Workspace
from starkeep.context import overview
from starkeep.context.overview import ChangePage, SessionPage
from starkeep.domain.clock import moment
from starkeep.domain.sessions import HeldInput
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.memory.browsing import Stats
from starkeep.server.bodies import (
    Anywhere,
    Body,
    InWorkspace,
    WorkspaceName,
    absolute,
    find_workspace,
)
from starkeep.server.channels import ADMIN, HOST, operation
from starkeep.store import states


@dataclass(frozen=True, slots=True)
class WorkspaceStatus:
    record: WorkspaceRecord | None
    """Null until something has been written there."""
    path: str
    branch: str
    on: bool


class Renaming(InWorkspace):
    name: str


class Sealing(InWorkspace):
    sealed: bool


class Attachment(InWorkspace):
    path: str


class Absorption(InWorkspace):
    other: WorkspaceName


class Switch(Anywhere):
    on: bool


class Paging(InWorkspace):
    page: int = Field(1, ge=1, lt=2**31)


class Watching(Paging):
    fenced: bool | None = None
    task: str | None = None


def _status(workspace: Workspace) -> WorkspaceStatus:
    return WorkspaceStatus(workspace.stored(), workspace.path, workspace.branch, workspace.is_on)


@operation("/workspaces/list", ADMIN)
def list_workspaces(keep: Keep, body: Body) -> list[WorkspaceStatus]:
    return [_status(workspace) for workspace in keep.workspaces()]


@operation("/workspaces/get", HOST, ADMIN)
def get(keep: Keep, body: InWorkspace) -> WorkspaceStatus:
    return _status(body.place(keep))


@operation("/workspaces/create", ADMIN)
def create(keep: Keep, body: InWorkspace) -> WorkspaceStatus:
    return _status(keep.workspace_by_id(body.place(keep).create()))


@operation("/workspaces/rename", ADMIN)
def rename(keep: Keep, body: Renaming) -> None:
    body.place(keep).rename(body.name)


@operation("/workspaces/seal", ADMIN)
def seal(keep: Keep, body: Sealing) -> None:
    body.place(keep).seal(body.sealed)


@operation("/workspaces/attach", ADMIN)
def attach(keep: Keep, body: Attachment) -> None:
    body.place(keep).attach(absolute(body.path))


@operation("/workspaces/absorb", ADMIN)
def absorb(keep: Keep, body: Absorption) -> None:
    body.place(keep).absorb(find_workspace(keep, body.other))


@operation("/activity/sessions", ADMIN)
def watched_sessions(keep: Keep, body: Watching) -> SessionPage:
    reader = body.place(keep).reader()
    return overview.sessions(keep.library.db, reader, moment(), **body.options())


@operation("/activity/held", ADMIN)
def all_held(keep: Keep, body: InWorkspace) -> list[HeldInput]:
    return states.held(keep.library.db, body.place(keep).reader().workspace_id)


@operation("/activity/changes", ADMIN)
def latest_changes(keep: Keep, body: Paging) -> ChangePage:
    return overview.latest_changes(keep.library.db, body.place(keep).reader(), body.page)


@operation("/stats", ADMIN)
def stats(keep: Keep, body: Anywhere) -> Stats:
    return (body.chosen(keep) or keep).stats()


@operation("/switch", ADMIN)
def switch(keep: Keep, body: Switch) -> None:
    (body.chosen(keep) or keep).switch(on=body.on)
