"""From the chat, a model can open a task or tighten one, but only in the person's own sentences."""

from typing import Any

from starkeep.domain.errors import ForbiddenError
from starkeep.domain.tasks import Cited, Task
from starkeep.memory.evidence import cite
from starkeep.memory.writing import Writing
from starkeep.tasks import binding, revising

_TITLE_CHARS = 80


def start(writing: Writing, title: str, goal: str, constraints: list[str], branch: str) -> Task:
    binding.check_free(writing)
    aim, *limits = (_said(writing, quote) for quote in (goal, *constraints))
    values = opening(title, aim.text, [limit.text for limit in limits], branch)
    named_by_model = not aim.text.startswith(revising.one_line(title))
    task = revising.create(writing, values, quoted=(aim, *limits), named_by_model=named_by_model)
    binding.bind(writing, writing.reader.session, task)
    return task


def opening(title: str, goal: str, constraints: list[str], branch: str) -> dict[str, Any]:
    """The fields of a task that begins in a chat."""
    return {
        "title": title or goal[:_TITLE_CHARS],
        "goal": goal,
        "constraints": constraints,
        "status": "active",
        "branch": branch,
    }


def constrain(writing: Writing, task: Task, constraints: list[str]) -> Task:
    if not task.is_open:
        raise ForbiddenError("That task is closed. Only the owner reopens one.")
    said = {cited.text: cited for cited in (_said(writing, quote) for quote in constraints)}
    new = [cited for text, cited in said.items() if text not in task.constraints]
    if not new:
        return task
    return revising.revise(
        writing,
        task,
        "constrained",
        constraints=task.constraints + tuple(cited.text for cited in new),
        quoted=task.quoted + tuple(new),
        updated_at=writing.now,
    )


def _said(writing: Writing, quote: str) -> Cited:
    citation = cite(writing.db, writing.reader, quote).whole_sentences()
    return Cited(revising.one_line(citation.text), citation.message.id)
