"""A checkpoint marks where the work stood, so that another session can take it up from there."""

from starkeep.domain.clock import ALL_TIME
from starkeep.domain.errors import check_revision
from starkeep.domain.messages import ASSISTANT
from starkeep.domain.tasks import Task
from starkeep.memory.writing import Writing
from starkeep.store import messages, sessions, states, tasks
from starkeep.tasks.revising import revise


def checkpoint(
    writing: Writing, task: Task, branch: str, expected_revision: int | None = None
) -> Task:
    check_revision(task.id, task.revision, expected_revision)
    where = _where_it_stands(writing, task, branch)
    return revise(writing, task, "checkpoint", updated_at=writing.now, **where)


def checkpoint_if_moved_on(writing: Writing, branch: str) -> Task | None:
    """For a session's end and its compaction. An idle session leaves its task's age alone."""
    task = tasks.get(writing.db, writing.reader.task)
    if not task or not task.is_open:
        return None
    where = _where_it_stands(writing, task, branch)
    if where["last_answer"] == task.last_answer:
        return task
    # A window can be closed weeks after the work in it was done.
    [answer] = messages.by_ids(writing.db, [where["last_answer"]]).values()
    return revise(
        writing, task, "checkpoint", updated_at=max(task.updated_at, answer.time), **where
    )


def _where_it_stands(writing: Writing, task: Task, branch: str) -> dict[str, str]:
    db = writing.db
    bound = states.of_task(db, task.id)
    own = [served for served in bound if served.name == writing.reader.session]
    answer = task.last_answer
    # The owner may stand on any branch. Only a session's work moves a task to another.
    branch = branch if own else task.branch or branch
    for served in (own or bound)[:1]:
        said = messages.by_speaker(db, served.number, ASSISTANT, 1, last=True, times=ALL_TIME)
        known = messages.by_ids(db, [answer]).values()
        for message in said.values():
            answer = message.id if all(message.time >= other.time for other in known) else answer
        branch = sessions.branch(db, served.number) or branch
    return {"last_answer": answer, "branch": branch or task.branch}
