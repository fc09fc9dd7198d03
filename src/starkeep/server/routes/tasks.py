"""Tasks, as their owner works with them."""

from starkeep.api.keep import Keep
from starkeep.domain.tasks import Task, TaskRevision
from starkeep.server.bodies import (
    Count,
    InSession,
    InWorkspace,
    OneRecord,
    WorkspaceName,
    find_workspace,
)
from starkeep.server.channels import ADMIN, operation


class TaskListing(InWorkspace):
    closed: bool = False


class TaskFields(InWorkspace):
    goal: str | None = None
    constraints: list[str] | None = None
    acceptance: list[str] | None = None
    next_action: str | None = None


class NewTask(TaskFields):
    title: str


class TaskChange(OneRecord):
    expected_revision: Count | None = None


class TaskUpdate(TaskFields, TaskChange):
    title: str | None = None
    status: str | None = None
    blockers: list[str] | None = None
    decisions: list[str] | None = None
    failed: list[str] | None = None
    evidence: list[str] | None = None


class Acceptance(TaskChange):
    criterion: Count | str | None = None
    note: str = ""


class Binding(OneRecord, InSession):
    pass


class TaskMove(OneRecord):
    to: WorkspaceName


@operation("/tasks/list", ADMIN)
def list_tasks(keep: Keep, body: TaskListing) -> list[Task]:
    return list(body.place(keep).tasks.list(closed=body.closed))


@operation("/tasks/new", ADMIN)
def new(keep: Keep, body: NewTask) -> Task:
    return body.place(keep).tasks.new(**body.options())


@operation("/tasks/get", ADMIN)
def get(keep: Keep, body: OneRecord) -> Task:
    return body.place(keep).tasks.get(body.id)


@operation("/tasks/history", ADMIN)
def history(keep: Keep, body: OneRecord) -> list[TaskRevision]:
    return list(body.place(keep).tasks.history(body.id))


@operation("/tasks/update", ADMIN)
def update(keep: Keep, body: TaskUpdate) -> Task:
    return body.place(keep).tasks.update(body.id, **body.options())


@operation("/tasks/checkpoint", ADMIN)
def checkpoint(keep: Keep, body: TaskChange) -> Task:
    return body.place(keep).tasks.checkpoint(body.id, **body.options())


@operation("/tasks/accept", ADMIN)
def accept(keep: Keep, body: Acceptance) -> Task:
    return body.place(keep).tasks.accept(body.id, **body.options())


@operation("/tasks/bind", ADMIN)
def bind(keep: Keep, body: Binding) -> Task:
    return body.place(keep).tasks.bind(body.id, body.session)


@operation("/tasks/unbind", ADMIN)
def unbind(keep: Keep, body: InSession) -> None:
    body.place(keep).tasks.unbind(body.session)


@operation("/tasks/move", ADMIN)
def move(keep: Keep, body: TaskMove) -> Task:
    return body.place(keep).tasks.move(body.id, find_workspace(keep, body.to))
