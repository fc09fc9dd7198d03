"""What waits for the owner's word: listed, or walked through in a terminal."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Context, Option, Typer

from starkeep.cli.invocation import Invocation, ask
from starkeep.cli.options import Yes
from starkeep.cli.screen import BOLD, DIM, GOOD, ID, WARNING, Line, Screen
from starkeep.cli.wording import (
    UNVERIFIED,
    command_field,
    counted,
    done,
    dotted,
    held_lines,
    memory_facts,
    minute,
    shell_word,
    task_lines,
)
from starkeep.domain.errors import InvalidInputError, NotFoundError, StarkeepError, StoreError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.sessions import Proposal
from starkeep.domain.tasks import TASK_CONFLICT

if TYPE_CHECKING:
    from starkeep import Workspace
    from starkeep.forgetting.review import Waiting

app = Typer(help="Settle conflicts, proposals and stale items.")

ProposalId = Annotated[str, Argument(metavar="PROPOSAL", help="Its id, from starkeep review.")]
_SHORTEST_PREFIX = 8


class Item(NamedTuple):
    id: str
    heading: str
    lines: list[Line]
    choices: dict[str, Callable[[], object]]
    """Each is chosen by its first letter."""
    commands: dict[str, str]
    """Ways to settle it without a terminal."""


@app.callback(invoke_without_command=True)
def review(
    ctx: Context,
    only_list: Annotated[bool, Option("--list", help="Only list, even in a terminal.")] = False,
) -> None:
    if ctx.invoked_subcommand:
        return
    run = Invocation.of(ctx)
    waiting = run.workspace.review.waiting()
    items = list(_items(run.workspace, waiting))
    if items and run.can_ask and sys.stdout.isatty() and not only_list:
        _walk(run.workspace, items)
        return
    lines = []
    for item in items:
        lines += [Line(), *_shown(item), *starmap(command_field, item.commands.items())]
    run.answer(waiting, lines[1:] or [Line("Nothing waits for you here.")])


@app.command()
def approve(ctx: Context, proposal_id: ProposalId, yes: Yes = False) -> None:
    """Carry out a proposal."""
    run = Invocation.of(ctx)
    proposal = _proposal(run.workspace, proposal_id)
    run.confirm("Carry it out?", yes=yes, about=_proposal_lines(run.workspace, proposal))
    result = run.workspace.review.approve(proposal.id)
    run.answer({"approved": proposal.id, "result": result}, [done("Approved", proposal.id)])


@app.command()
def reject(ctx: Context, proposal_id: ProposalId) -> None:
    """Drop a proposal."""
    run = Invocation.of(ctx)
    proposal = _proposal(run.workspace, proposal_id)
    run.workspace.review.reject(proposal.id)
    run.answer({"rejected": proposal.id}, [done("Rejected", proposal.id)])


@app.command()
def resolve(
    ctx: Context,
    kept: Annotated[str, Argument(metavar="KEPT", help="The memory that is right.")],
    other: Annotated[str, Argument(metavar="OTHER", help="The one that it replaces.")],
    both: Annotated[bool, Option("--both", help="Both are right; keep both.")] = False,
) -> None:
    """End a conflict between two memories."""
    run = Invocation.of(ctx)
    memory = run.workspace.review.resolve(kept, other, keep_both=both)
    run.answer(memory, [done("Kept", memory.id, " and " if both else " in place of ", (other, ID))])


def _proposal(here: "Workspace", given: str) -> Proposal:
    found = [each for each in here.review.waiting().proposals if each.id.startswith(given)]
    if len(found) != 1 or len(given) < _SHORTEST_PREFIX:
        raise NotFoundError(f"No proposal in this workspace has the id {given!r}.")
    return found[0]


def _walk(here: "Workspace", items: list[Item]) -> None:
    screen, settled = Screen(), 0
    for number, first_seen in enumerate(items, 1):
        # An earlier answer can settle a later item too.
        current = {each.id: each for each in _items(here, here.review.waiting())}
        if not (item := current.get(first_seen.id)):
            continue
        screen.show([Line(), *_shown(item, f" ({number} of {len(items)})")])
        choice = _choose([*item.choices, "skip", "quit"])
        if choice == "quit":
            break
        if choice == "skip":
            continue
        try:
            item.choices[choice]()
        except StoreError:
            raise
        except StarkeepError as error:
            screen.show([Line((str(error), WARNING))])
        else:
            settled += 1
    left = len(list(_items(here, here.review.waiting())))
    screen.show([Line(), Line(("Settled ", GOOD), f"{counted(settled, 'item')}; {left} left.")])


def _choose(choices: list[str]) -> str:
    question = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices) + "?"
    while (answer := ask(question)) is not None:
        for choice in choices:
            if choice.startswith(answer or "skip"):
                return choice
    return "quit"


def _shown(item: Item, place: str = "") -> list[Line]:
    return [Line((item.heading, WARNING), (place, DIM)), *item.lines]


def _items(here: "Workspace", waiting: "Waiting") -> Iterator[Item]:
    for conflict in waiting.conflicts:
        older, newer = conflict.older.id, conflict.newer.id
        yield Item(
            older + newer,
            "These seem to disagree. Which is right?",
            [*_whole(conflict.older, "Older"), *_whole(conflict.newer, "Newer")],
            {
                "older": partial(here.review.resolve, older, newer),
                "newer": partial(here.review.resolve, newer, older),
                "both": partial(here.review.resolve, newer, older, keep_both=True),
            },
            {
                "Keep older": f"starkeep review resolve {older} {newer}",
                "Keep newer": f"starkeep review resolve {newer} {older}",
            },
        )
    for proposal in waiting.proposals:
        yield Item(
            proposal.id,
            "Two machines changed this task at once"
            if proposal.tool == TASK_CONFLICT
            else "A model proposes a change",
            list(_proposal_lines(here, proposal)),
            {
                "approve": partial(here.review.approve, proposal.id),
                "reject": partial(here.review.reject, proposal.id),
            },
            {
                f"To {verb}": f"starkeep review {verb} {proposal.id}"
                for verb in ("approve", "reject")
            },
        )
    for task in waiting.stale_tasks:
        yield Item(
            task.id,
            "This task has been idle",
            list(task_lines(task)),
            {
                "keep": partial(here.tasks.checkpoint, task.id),
                "abandon": partial(here.tasks.update, task.id, status="cancelled"),
            },
            {
                "To keep": f"starkeep task checkpoint {task.id}",
                "To abandon": f"starkeep task update {task.id} --status cancelled",
            },
        )
    for todo in waiting.stale_todos:
        yield Item(
            todo.id,
            "This todo has been idle",
            list(_whole(todo, "Todo")),
            {
                "done": partial(here.edit, todo.id, todo="done"),
                "park": partial(here.edit, todo.id, todo="parked"),
                "archive": partial(here.archive, todo.id),
            },
            {"If done": f"starkeep edit {todo.id} --todo done"},
        )
    for memory in waiting.expired:
        yield Item(
            f"expired {memory.id}",
            "This memory has expired, and is no longer recalled",
            list(_whole(memory, "Memory")),
            {"archive": partial(here.archive, memory.id)},
            {"To archive": f"starkeep forget --archive {memory.id}"},
        )
    for held in waiting.held:
        names = f"{shell_word(held.session)} {shell_word(held.message_id)}"
        yield Item(
            names,
            "You typed this into a stopped session, and it was not sent",
            list(held_lines(held)),
            {"drop": partial(here.session(held.session).release, held.message_id)},
            {"To drop": f"starkeep session release {names}"},
        )


def _whole(memory: Memory, name: str) -> Iterator[Line]:
    title = f"{memory.title}\n" * bool(memory.title)
    yield Line((title, BOLD), memory.text, label=(name, DIM), indent=12)
    yield Line(*memory_facts(memory), indent=12)


def _named_memory(here: "Workspace", argument: str) -> Memory | None:
    with suppress(InvalidInputError, NotFoundError):
        found = here.show(argument)
        return None if isinstance(found, StoredMessage) else found.memory
    return None


def _task_sides(here: "Workspace", proposal: Proposal) -> Iterator[Line]:
    other = json.loads(proposal.arguments)
    with suppress(InvalidInputError, NotFoundError):
        yield from task_lines(here.tasks.get(other.pop("task", "")))
    for name, value in other.items():
        for each in value if isinstance(value, list) else [value]:
            yield Line(f"{name.replace('_', ' ')}: {each}", label=("Other side", DIM), indent=12)
    yield Line("Approve to use the other side instead.")


def _proposal_lines(here: "Workspace", proposal: Proposal) -> Iterator[Line]:
    """Every argument in full, with the memories that they name, so that nothing is unseen."""
    if proposal.tool == TASK_CONFLICT:
        yield from _task_sides(here, proposal)
        return
    facts = dotted((proposal.id, ID), minute(proposal.time), f"session {proposal.session}")
    yield Line(*dotted((proposal.tool, BOLD), UNVERIFIED), label=("Tool", DIM), indent=12)
    yield Line(*facts, indent=12)
    for name, value in json.loads(proposal.arguments).items():
        for each in value if isinstance(value, list) else [value]:
            text = each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)
            if memory := _named_memory(here, text):
                yield from _whole(memory, name)
            else:
                yield Line(text, label=(name, DIM), indent=12)
    yield Line(proposal.reason, label=("Why ask", DIM), indent=12)
