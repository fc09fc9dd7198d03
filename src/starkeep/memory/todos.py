"""Closing todos."""

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.memories import COMPLETES, Link, Memory
from starkeep.domain.messages import check_name
from starkeep.memory.kinship import overlap
from starkeep.memory.lookup import current_memory
from starkeep.memory.writing import Writing
from starkeep.store import memories
from starkeep.text.outcomes import reports_done, reports_unfinished
from starkeep.text.subjects import telling_words
from starkeep.text.terms import fold, term_set

LEAST_OVERLAP = 0.4


def named(writing: Writing, name: str) -> Memory:
    """The todo with this id, or the one open todo that holds these words."""
    try:
        todo = current_memory(writing.db, writing.reader, name)
    except NotFoundError:
        words = fold(check_name("The todo to close", name))
        found = [
            todo
            for todo in memories.todos(writing.db, writing.reader.workspace_id)
            if writing.reader.may_read(todo) and words in fold(todo.title or todo.text)
        ]
        if not found:
            raise NotFoundError(f"No open todo matches {name!r}. Search for its id.") from None
        if len(found) > 1:
            ids = ", ".join(todo.id for todo in found[:5])
            raise InvalidInputError(f"Several todos match {name!r}. Name one: {ids}.") from None
        return found[0]
    if not todo.todo:
        raise InvalidInputError(f"{todo.id} is not a todo. Give a todo's id.")
    return todo


def finished_by(memory: Memory, others: list[Memory]) -> Memory | None:
    """The open todo that this memory reports as done, if it clearly is one."""
    waiting = [m for m in others if m.todo == "open" and m.created_at <= memory.updated_at]
    report = f"{memory.title}\n{memory.text[:400]}"
    if memory.todo or not waiting or reports_unfinished(report):
        return None
    if memory.kind != "event" and not reports_done(report):
        return None
    # A word of the todo that the report lacks makes it other work: staging is not production.
    said = term_set(report)
    scores = [
        overlap(memory.heading, todo.heading) * (telling_words(todo.heading).keys() <= said)
        for todo in waiting
    ]
    best = max(scores)
    return (
        waiting[scores.index(best)] if best >= LEAST_OVERLAP and scores.count(best) == 1 else None
    )


def close(writing: Writing, todo: Memory, by: Memory, *, asked: bool) -> None:
    writing.revise(todo, "closed", todo="done", updated_at=max(todo.updated_at, writing.now))
    if todo.id != by.id:
        writing.link(Link(by.id, todo.id, COMPLETES, 0.9 if asked else 0.8))
