"""Commands for tasks: the owner's contract, and the progress made on it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Id, Revision, Yes
from starkeep.cli.screen import BOLD, DIM, GOOD, ID, WARNING, Line, Part
from starkeep.cli.wording import (
    command_field,
    done,
    dotted,
    field,
    fields,
    minute,
    task_lines,
)
from starkeep.domain.errors import InvalidInputError, NotFoundError, VerificationRequiredError
from starkeep.domain.plain import to_plain
from starkeep.domain.tasks import LIST_FIELDS, STATUSES, TEXT_FIELDS, Task, TaskRevision

app = Typer(help="Carry a task's constraints across compaction and sessions.")

Goal = Annotated[str | None, Option(metavar="TEXT", help="What it is for.")]
Next = Annotated[str | None, Option("--next", metavar="TEXT", help="The next step.")]
Constraints = Annotated[
    list[str] | None, Option("--constraint", metavar="TEXT", help="Add a hard constraint.")
]
Criteria = Annotated[
    list[str] | None, Option("--accept", metavar="TEXT", help="Add an acceptance criterion.")
]
SessionName = Annotated[str, Option(metavar="ID", help="The host's id of the session.")]


@app.command()
def new(
    ctx: Context,
    title: Annotated[str, Argument(metavar="TITLE")],
    goal: Goal = None,
    constraints: Constraints = None,
    acceptance: Criteria = None,
    next_action: Next = None,
) -> None:
    """Open a task. --constraint and --accept can be repeated."""
    run = Invocation.of(ctx)
    task = run.workspace.tasks.new(
        title, goal=goal or "", constraints=constraints or (), acceptance=acceptance or (),
        next_action=next_action or "",
    )  # fmt: skip
    bind_it = command_field("To start", f"starkeep task bind {task.id} --session SESSION")
    run.answer(task, [done("Opened", task.id), *_body(task), Line(), bind_it])


@app.command()
def bind(ctx: Context, task_id: Id, session: SessionName) -> None:
    """Give a session this task from its next turn on."""
    run = Invocation.of(ctx)
    task = run.workspace.tasks.bind(task_id, session)
    bound = done("Bound", session, " to ", (task.id, ID))
    run.answer(to_plain(task) | {"session": session}, [bound])


@app.command()
def unbind(ctx: Context, session: SessionName) -> None:
    """Take a session off its task."""
    run = Invocation.of(ctx)
    task = run.workspace.session(session).task()
    if not task:
        raise NotFoundError(f"The session {session!r} has no task. See: starkeep session list")
    run.workspace.tasks.unbind(session)
    unbound = done("Unbound", session, " from ", (task.id, ID))
    run.answer(to_plain(task) | {"session": session}, [unbound])


@app.callback(invoke_without_command=True)
def _task(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        list_tasks(ctx)


@app.command("list")
def list_tasks(
    ctx: Context,
    closed: Annotated[bool, Option("--all", help="The completed and cancelled too.")] = False,
) -> None:
    """List open tasks, last worked on first."""
    run = Invocation.of(ctx)
    tasks = run.workspace.tasks.list(closed=closed)
    none = Line(f"No {'open ' * (not closed)}tasks here. To open one: starkeep task new TITLE")
    run.answer(tasks, [line for task in tasks for line in task_lines(task)] or [none])


@app.command()
def show(ctx: Context, task_id: Id) -> None:
    """Show a task with its sessions and history."""
    run = Invocation.of(ctx)
    task = run.workspace.tasks.get(task_id)
    history = run.workspace.tasks.history(task.id)
    sessions = [each.name for each in run.workspace.sessions() if each.state.task == task.id]
    lines = [
        *_body(task),
        field("Task", (task.id, ID)),
        *fields("Sessions", ([(name, ID)] for name in sessions)),
        *fields("History", _history(history)),
    ]
    run.answer(to_plain(task) | {"sessions": sessions, "history": history}, lines)


@app.command()
def update(
    ctx: Context,
    task_id: Id,
    status: Annotated[
        str | None, Option("--status", metavar="STATUS", help=", ".join(STATUSES))
    ] = None,
    next_action: Next = None,
    goal: Goal = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="Its name.")] = None,
    constraints: Constraints = None,
    acceptance: Criteria = None,
    blocker: Annotated[list[str] | None, Option(metavar="TEXT", help="Add a blocker.")] = None,
    decision: Annotated[list[str] | None, Option(metavar="TEXT", help="Add a decision.")] = None,
    failed: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Add something that did not work.")
    ] = None,
    evidence: Annotated[list[str] | None, Option(metavar="ID", help="Add a message.")] = None,
    remove: Annotated[
        list[str] | None,
        Option(metavar="ITEM", help="Remove an item, by its label (such as C2) or whole text."),
    ] = None,
    revision: Revision = None,
) -> None:
    """Change a task. Lists only grow, unless you --remove an item."""
    run = Invocation.of(ctx)
    old = run.workspace.tasks.get(task_id)
    added = {
        "constraints": constraints, "acceptance": acceptance, "blockers": blocker,
        "decisions": decision, "failed": failed,
        "evidence": [run.workspace.read(message).id for message in evidence or ()],
    }  # fmt: skip
    texts = {"status": status, "next_action": next_action, "goal": goal, "title": title}
    changes: dict[str, Any] = {name: text for name, text in texts.items() if text is not None}
    if not (changes or remove or any(added.values())):
        raise InvalidInputError("Say what to change, with an option such as --next or --status.")
    removed = [_item(old, named) for named in remove or ()]
    for name, items in added.items():
        kept = [text for text in getattr(old, name) if (name, text) not in removed]
        changes[name] = kept + (items or [])
    # The lists were built on this revision, so they must not overwrite a later one.
    expected = old.revision if revision is None else revision
    task = run.workspace.tasks.update(old.id, expected_revision=expected, **changes)
    lines = [
        done("Updated" if task != old else "Nothing changed in", task.id),
        *_body(task),
        *fields("Removed", ([(text, WARNING)] for _, text in removed)),
    ]
    if old.accepted and not task.accepted:
        lines.append(Line(("The contract changed, so it must be accepted again.", WARNING)))
    run.answer(task, lines)


@app.command()
def checkpoint(ctx: Context, task_id: Id, next_action: Next = None) -> None:
    """Mark where the work stands, for the next session."""
    run = Invocation.of(ctx)
    run.workspace.tasks.update(task_id, next_action=next_action)
    task = run.workspace.tasks.checkpoint(task_id)
    run.answer(task, [done("Checkpointed", task.id, f" at revision {task.revision}")])


@app.command()
def accept(
    ctx: Context,
    task_id: Id,
    criterion: Annotated[
        str | None, Argument(metavar="CRITERION", help="Its label, number or words. Else all.")
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="How you checked; kept as evidence.")] = "",
    complete: Annotated[bool, Option("--complete", help="Then complete the task.")] = False,
    yes: Yes = False,
) -> None:
    """Accept the work. Only you can."""
    run = Invocation.of(ctx)
    tasks = run.workspace.tasks
    task = tasks.get(task_id)
    if criterion is not None:
        named = _labelled(task, "acceptance").get(criterion.upper(), criterion)
        criterion = tasks.criterion(task.id, named)
        if complete and len(task.unaccepted) > 1:
            raise VerificationRequiredError(
                f"{len(task.unaccepted)} criteria are still open, and --complete needs them all. "
                "Name none to accept them all."
            )
    what = "all of this task" if criterion is None else f"“{criterion}”"
    run.confirm(f"Accept {what}{' and complete it' * complete}?", yes=yes, about=_body(task))
    task = tasks.accept(task.id, criterion, note=note, expected_revision=task.revision)
    if complete:
        task = tasks.update(task.id, status="completed")
    lines = [done("Completed" if complete else "Accepted", task.id), *_criteria(task)]
    if task.is_open and not task.unaccepted:
        lines.append(
            command_field("To close", f"starkeep task update {task.id} --status completed")
        )
    run.answer(task, lines)


@app.command()
def move(
    ctx: Context, task_id: Id, destination: Annotated[str, Argument(metavar="WORKSPACE")]
) -> None:
    """Move a task to another workspace."""
    run = Invocation.of(ctx)
    to = run.find_workspace(destination)
    task = run.workspace.tasks.move(task_id, to)
    stays = Line("Its sessions, memories, evidence and acceptance stay behind.")
    run.answer(task, [done("Moved", task.id, f" to {to.path}"), stays])


def _labelled(task: Task, name: str) -> dict[str, str]:
    """The items of one list, as C1, C2 and so on."""
    return {f"{name[0].upper()}{n}": text for n, text in enumerate(getattr(task, name), 1)}


def _item(task: Task, named: str) -> tuple[str, str]:
    """The list that holds it, and its text."""
    found = [
        (name, text)
        for name in LIST_FIELDS
        for label, text in _labelled(task, name).items()
        if named.upper() == label or named == text
    ]
    if len(found) > 1:
        raise InvalidInputError(f"Several items match {named!r}. Give a label, such as C2.")
    if not found:
        raise NotFoundError(f"The task has no item {named!r}. See: starkeep task show {task.id}")
    return found[0]


def _items(
    heading: str, task: Task, name: str, marks: dict[str, Part] | None = None
) -> Iterator[Line]:
    for index, (label, text) in enumerate(_labelled(task, name).items()):
        margin = f"{'' if index else heading:<12}{label} "
        yield Line(text, (marks or {}).get(text, ""), label=(margin, DIM), indent=len(margin))


def _criteria(task: Task) -> Iterable[Line]:
    return _items("Acceptance", task, "acceptance", {c.text: (" ✓", GOOD) for c in task.accepted})


def _body(task: Task) -> Iterator[Line]:
    yield Line((task.title, BOLD))
    branch = task.branch and f"branch {task.branch}"
    facts = (f"revision {task.revision}", minute(task.updated_at), branch)
    yield field("Status", *dotted((task.status, ""), *facts))
    if task.goal:
        yield field("Goal", task.goal)
    yield from _items("Constraints", task, "constraints")
    yield from _criteria(task)
    if task.unverified:
        yield field("Progress", ("unverified: a model wrote some of what follows", WARNING))
    if task.next_action:
        yield field("Next", task.next_action)
    for name in ("blockers", "decisions", "failed", "evidence"):
        yield from _items(name.capitalize(), task, name)


def _history(history: Sequence[TaskRevision]) -> Iterator[list[Part]]:
    before = None
    for revision in history:
        then = revision.task
        changed = [
            _change(name, getattr(before, name), getattr(then, name))
            for name in ("status", *TEXT_FIELDS, *LIST_FIELDS)
            if before and getattr(before, name) != getattr(then, name)
        ]
        what = f"{revision.action}: {', '.join(changed)}" if changed else revision.action
        yield dotted(f"{then.revision}", minute(revision.time), revision.actor, (what, ""))
        before = then


def _change(name: str, old: Any, new: Any) -> str:
    if name in TEXT_FIELDS:
        return "next step" if name == "next_action" else name
    if name not in LIST_FIELDS:
        return str(new)
    counts = (("+", len(set(new) - set(old))), ("-", len(set(old) - set(new))))
    return " ".join([name, *(f"{sign}{count}" for sign, count in counts if count)])
