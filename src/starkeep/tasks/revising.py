"""Creating and changing a task. Every change is a revision with a full snapshot and its actor."""

from dataclasses import replace
from typing import Any

from starkeep.domain.errors import (
    ForbiddenError,
    InvalidEvidenceError,
    InvalidInputError,
    NotFoundError,
    VerificationRequiredError,
    check_revision,
)
from starkeep.domain.ids import new_id
from starkeep.domain.messages import OWNER_SESSION, check_name
from starkeep.domain.tasks import (
    CONTRACT,
    LIST_FIELDS,
    OWNER,
    PROGRESS,
    TEXT_FIELDS,
    Task,
    TaskRevision,
)
from starkeep.domain.workspaces import Reader
from starkeep.memory.cleaning import clean
from starkeep.memory.lookup import SHORTEST_PREFIX
from starkeep.memory.writing import Writing
from starkeep.store import changes, messages, states, tasks
from starkeep.store.database import Database
from starkeep.store.sessions import SESSION_SHIFT


def find(db: Database, reader: Reader, given: str) -> Task:
    task_id = check_name("A task's id", given).strip()
    task = tasks.get(db, task_id)
    if (
        not task
        and len(task_id) >= SHORTEST_PREFIX
        and len(near := tasks.starting(db, task_id)) == 1
    ):
        task = near[0]
    if not task or task.workspace_id != reader.workspace_id:
        raise NotFoundError(f"No task in this workspace has the id {given!r}.")
    return task


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def cleaned(values: dict[str, Any]) -> dict[str, Any]:
    """The fields that a caller chose, as a task holds them."""
    chosen = {name: value for name, value in values.items() if value is not None}
    for name, value in chosen.items():
        if name in LIST_FIELDS:
            items = value if isinstance(value, list | tuple) else [value]
            chosen[name] = tuple(dict.fromkeys(filter(None, map(one_line, items))))
        elif name in ("title", "status", "branch"):
            chosen[name] = one_line(value)
        elif name in TEXT_FIELDS:
            chosen[name] = clean(value).strip()
        else:
            raise InvalidInputError(f"A task has no field {name!r} that can be set.")
    return chosen


def put(writing: Writing, task: Task, action: str) -> Task:
    task.check()
    session = writing.reader.session
    actor = f"session:{session}" if session else OWNER
    tasks.put(writing.db, task)
    tasks.add_revision(writing.db, TaskRevision(action, actor, writing.now, task))
    changes.log(writing.db, task.workspace_id, "task", task.id, action, task.revision, session)
    return task


def revise(writing: Writing, task: Task, action: str, **changed: Any) -> Task:
    """Store the next revision. A new contract has not been accepted."""
    revised = replace(task, **changed)
    if any(getattr(revised, name) != getattr(task, name) for name in CONTRACT):
        lines = {revised.goal, *revised.constraints}
        quoted = tuple(cited for cited in revised.quoted if cited.text in lines)
        revised = replace(unaccepted(revised), quoted=quoted)
    return put(writing, replace(revised, revision=task.revision + 1), action)


def unaccepted(task: Task) -> Task:
    return replace(
        task, accepted=(), status="verifying" if task.status == "completed" else task.status
    )


def create(writing: Writing, values: dict[str, Any], **settled: Any) -> Task:
    task = Task(
        id=new_id("t"),
        workspace_id=writing.reader.workspace_id,
        title="",
        created_at=writing.now,
        updated_at=writing.now,
    )
    task = replace(task, **cleaned(values), **settled)
    _check_completion(task)
    return put(writing, task, "created")


def update(
    writing: Writing, task: Task, values: dict[str, Any], expected_revision: int | None = None
) -> Task:
    """Set the given fields. A model may only report progress."""
    changed = {
        name: value for name, value in cleaned(values).items() if value != getattr(task, name)
    }
    if not writing.reader.owner:
        _check_model_update(task, changed)
    check_revision(task.id, task.revision, expected_revision)
    if not changed:
        return task
    _check_evidence(writing.db, task, changed.get("evidence", ()))
    if changed.get("status") == "completed":
        draft = replace(task, **changed)
        _check_completion(replace(draft, accepted=()) if changed.keys() & CONTRACT else draft)
    wrote = not writing.reader.owner and bool(changed.keys() - {"status", "evidence"})
    return revise(
        writing,
        task,
        "updated",
        **changed,
        unverified=task.unverified or wrote,
        named_by_model=task.named_by_model and "title" not in changed,
        updated_at=writing.now,
    )


def _check_model_update(task: Task, changed: dict[str, Any]) -> None:
    if changed.keys() - {*PROGRESS, "branch"}:
        raise ForbiddenError("Only the owner edits a task's contract. Ask them to.")
    if not task.is_open or changed.get("status") == "cancelled":
        raise ForbiddenError("Only the owner cancels or reopens a task. Ask them to.")


def _check_completion(task: Task) -> None:
    if task.status == "completed" and (not task.acceptance or task.unaccepted):
        raise VerificationRequiredError(
            "A task is completed only once the owner has accepted it, criterion by criterion. "
            f"Set the status to verifying; the owner then runs: starkeep task accept {task.id}"
        )


def _check_evidence(db: Database, task: Task, ids: tuple[str, ...]) -> None:
    new = [message_id for message_id in ids if message_id not in task.evidence]
    bound = states.numbers_of_task(db, task.id)
    usable = {
        message.id
        for key, message in messages.by_ids(db, new).items()
        if message.status == "active" and message.workspace_id == task.workspace_id
        if key >> SESSION_SHIFT in bound or message.session == OWNER_SESSION
    }
    if unusable := [message_id for message_id in new if message_id not in usable]:
        raise InvalidEvidenceError(
            f"{unusable[0]!r:.60} is no active message of this task's sessions. "
            "Give an id from a search or a transcript."
        )
