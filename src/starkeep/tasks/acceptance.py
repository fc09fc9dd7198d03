"""Only the owner accepts a criterion, with a note that becomes evidence."""

from starkeep.domain.errors import ForbiddenError, InvalidInputError, NotFoundError, check_revision
from starkeep.domain.tasks import Cited, Task
from starkeep.memory.notes import owner_note
from starkeep.memory.writing import Writing
from starkeep.tasks.revising import one_line, revise
from starkeep.text.terms import fold

_DEFAULT_NOTE = "Accepted by the owner."


def accept(
    writing: Writing,
    task: Task,
    criterion: str | int | None,
    note: str,
    expected_revision: int | None,
) -> Task:
    """Accept one criterion, by its number or words, or else all that remain."""
    if not writing.reader.owner:
        raise ForbiddenError("Only the owner accepts a criterion.")
    check_revision(task.id, task.revision, expected_revision)
    if not task.acceptance and criterion is None:
        # A task opened in passing has no criteria, and the owner's word on the whole will do.
        task = revise(writing, task, "updated", acceptance=(task.title,))
    named = task.unaccepted if criterion is None else [find_criterion(task, criterion)]
    if not (waiting := [text for text in named if text in task.unaccepted]):
        return task
    evidence = owner_note(writing, "acceptance", one_line(note) or _DEFAULT_NOTE)
    accepted = task.accepted + tuple(Cited(text, evidence.id) for text in waiting)
    return revise(writing, task, "accepted", accepted=accepted, updated_at=writing.now)


def find_criterion(task: Task, named: str | int) -> str:
    words = fold(str(named))
    found = [text for text in task.acceptance if fold(text) == words]
    found = found or [text for n, text in enumerate(task.acceptance, 1) if str(n) == words]
    found = found or [text for text in task.acceptance if words and words in fold(text)]
    if not found:
        raise NotFoundError(f"{task.id} has no criterion {named!r}.")
    if len(found) > 1:
        raise InvalidInputError(f"Several criteria match {named!r}. Give its number.")
    return found[0]
