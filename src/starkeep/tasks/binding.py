"""Which sessions work on a task, and moving a task to another workspace."""

from dataclasses import replace

from starkeep.domain.errors import ForbiddenError, InvalidInputError
from starkeep.domain.tasks import Task
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.memory import exposure
from starkeep.memory.sessions import change_state, served_in
from starkeep.memory.writing import Writing
from starkeep.store import states, tasks
from starkeep.store.database import Database
from starkeep.tasks.revising import put, unaccepted

TASK_MOVED = "its task moved to another workspace"


def bind(writing: Writing, session: str, task: Task | None) -> None:
    """None unbinds. A model can only take up an open task, and never leave one."""
    served = served_in(writing, session)
    wanted = task.id if task else ""
    if served.state.task == wanted:
        return
    if not writing.reader.owner:
        if not task or not task.is_open:
            raise ForbiddenError("That task is closed. Only the owner reopens one.")
        check_free(writing)
    change_state(writing, served, "bound" if task else "unbound", task=wanted)


def open_task(db: Database, task_id: str) -> Task | None:
    task = tasks.get(db, task_id)
    return task if task and task.is_open else None


def check_free(writing: Writing) -> None:
    """Leaving an open task would shed its constraints."""
    if current := open_task(writing.db, writing.reader.task):
        raise ForbiddenError(
            f"This session is working on {current.id}. Only the owner can move it to another task."
        )


def move(writing: Writing, task: Task, to: WorkspaceRecord) -> Task:
    """Its memories stay behind, and so do its sessions, evidence and acceptance."""
    if to.id == task.workspace_id:
        raise InvalidInputError(f"{task.id} is in that workspace already.")
    if writing.reader.sealed:
        raise InvalidInputError("This workspace is sealed, so nothing leaves it. Unseal it first.")
    bound = states.of_task(writing.db, task.id)
    for served in bound:
        change_state(writing, served, "unbound", task="")
    # Those that were given the task hold text that is no longer theirs to read.
    exposure.fence(
        writing.db, [s.number for s in bound if s.state.told and s.state.told.contract], TASK_MOVED
    )
    moved = replace(unaccepted(task), workspace_id=to.id, evidence=(), quoted=(), last_answer="")
    return put(writing, replace(moved, revision=task.revision + 1), "moved")
