"""Commands that write memories."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated, Any

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation, text_or_stdin
from starkeep.cli.options import Id, Ids, Kind, Layer, Limit, Scope, Todo
from starkeep.cli.screen import ID, WARNING, Line
from starkeep.cli.wording import (
    command_field,
    done,
    dotted,
    field,
    fields,
    memory_lines,
    message_lines,
    period,
    scope_of,
    trust,
)
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory, Saved

Title = Annotated[str | None, Option(metavar="TEXT", help="Saving under it again revises it.")]
Tags = Annotated[
    list[str] | None, Option("--tag", metavar="TAG", help="Repeat it, or separate with commas.")
]
Weight = Annotated[float | None, Option(metavar="0..1", help="How much it matters.")]
Pin = Annotated[bool | None, Option("--pin/--no-pin", help="Give it to every session, for good.")]
ForSession = Annotated[str | None, Option(metavar="ID", help="Keep it to this session.")]
ForWorkspaces = Annotated[
    list[str] | None, Option(metavar="WORKSPACE", help="Keep it to these workspaces. Repeatable.")
]
ForTask = Annotated[str | None, Option(metavar="ID", help="Keep it to this task's sessions.")]
Broadcast = Annotated[
    bool | None, Option("--broadcast/--no-broadcast", help="Tell running sessions of changes.")
]
Embed = Annotated[
    bool | None, Option("--embed/--no-embed", help="Whether an embedding model may read it.")
]
From = Annotated[str | None, Option("--from", metavar="DATE", help="Recall it from this time on.")]
Until = Annotated[str | None, Option("--until", metavar="DATE", help="Recall it before this time.")]
_TEXT_HELP = "The text, or - to read it from standard input."
_LONE_OPTION = re.compile(r"--?[a-zA-Z][\w-]*(=\S*)?")


def remember(
    ctx: Context,
    text: Annotated[str, Argument(metavar="TEXT", help=_TEXT_HELP)],
    title: Title = None,
    kind: Kind = None,
    layer: Layer = None,
    tags: Tags = None,
    weight: Weight = None,
    scope: Scope = None,
    session: ForSession = None,
    task: ForTask = None,
    to: ForWorkspaces = None,
    pin: Pin = None,
    broadcast: Broadcast = None,
    embed: Embed = None,
    valid_from: From = None,
    valid_to: Until = None,
    replaces: Annotated[str | None, Option(metavar="ID", help="The memory it corrects.")] = None,
    closes: Annotated[str | None, Option(metavar="ID", help="The todo it completes.")] = None,
) -> None:
    """Save a memory."""
    run, text = Invocation.of(ctx), _memory_text(text)
    with _audience(run, scope, session, task, to) as audience:
        saved = run.workspace.remember(
            text, title=title, kind=kind, layer=layer, tags=tags, weight=weight, pin=pin,
            broadcast=broadcast, embed=embed, valid_from=valid_from, valid_to=valid_to,
            replaces=replaces, closes=closes, **audience,
        )  # fmt: skip
    run.answer(saved, [*_saved_lines(saved), *_removals(saved, text, title, tags)])


def edit(
    ctx: Context,
    memory_id: Id,
    text: Annotated[str | None, Argument(metavar="TEXT", help=_TEXT_HELP)] = None,
    title: Title = None,
    kind: Kind = None,
    layer: Layer = None,
    tags: Tags = None,
    weight: Weight = None,
    scope: Scope = None,
    session: ForSession = None,
    task: ForTask = None,
    to: ForWorkspaces = None,
    pin: Pin = None,
    broadcast: Broadcast = None,
    embed: Embed = None,
    valid_from: From = None,
    valid_to: Until = None,
    todo: Todo = None,
) -> None:
    """Change a memory, and keep its history."""
    run, text = Invocation.of(ctx), text and _memory_text(text)
    changes = {
        "text": text, "title": title, "kind": kind, "layer": layer, "tags": tags,
        "weight": weight, "pin": pin, "todo": todo, "broadcast": broadcast, "embed": embed,
        "valid_from": valid_from, "valid_to": valid_to,
    }  # fmt: skip
    given: dict[str, Any] = {name: value for name, value in changes.items() if value is not None}
    with _audience(run, scope, session, task, to) as audience:
        if not (given or audience["scope"]):
            raise InvalidInputError("Give the new text, or an option such as --title.")
        memory = run.workspace.edit(memory_id, **given, **audience)
    edited = done("Edited", memory.id, f", now at revision {memory.revision}")
    run.answer(memory, [edited, *memory_lines(memory), *_removals(memory, text, title, tags)])


def pin(
    ctx: Context,
    memory_id: Id,
    pinned: Annotated[bool | None, Option("--on/--off", help="With neither, toggle.")] = None,
) -> None:
    """Pin a memory so that every session is given it, or unpin it."""
    run = Invocation.of(ctx)
    memory = run.workspace.pin(memory_id, pinned)
    run.answer(memory, [done("Pinned" if memory.pinned else "Unpinned", memory.id)])


def link(
    ctx: Context,
    source: Annotated[str, Argument(metavar="A")],
    target: Annotated[str, Argument(metavar="B")],
    kind: Annotated[str, Option(metavar="TEXT", help="How the two are related.")] = "related",
    weight: Annotated[float, Option(metavar="0..1", help="How closely.")] = 0.6,
    remove: Annotated[bool, Option("--remove", help="Take the link away.")] = False,
) -> None:
    """Link two memories, so that one leads to the other."""
    run = Invocation.of(ctx)
    if remove:
        made = run.workspace.unlink(source, target)
    else:
        made = run.workspace.link(source, target, kind=kind, weight=weight)
    rest = (" and ", (made.target, ID), f" ({made.kind}, {made.weight:g})")
    run.answer(made, [done("Unlinked" if remove else "Linked", made.source, *rest)])


def merge(ctx: Context, ids: Ids) -> None:
    """Join memories into the oldest of them."""
    run = Invocation.of(ctx)
    kept = run.workspace.merge(*ids)
    run.answer(kept, [done("Merged into", kept.id), *memory_lines(kept)])


def promote(
    ctx: Context,
    message_id: Annotated[
        str | None, Argument(metavar="ID", help="A message. With none, list tool output.")
    ] = None,
    limit: Limit = 20,
) -> None:
    """Make a memory of a tool's output or another message."""
    run = Invocation.of(ctx)
    if message_id is not None:
        saved = run.workspace.promote(message_id)
        run.answer(saved, _saved_lines(saved))
        return
    outputs = run.workspace.tool_outputs(limit)
    lines = [line for output in outputs for line in message_lines(output)]
    run.answer(outputs, lines or [Line("No tool output is stored here.")])


def _memory_text(given: str) -> str:
    if _LONE_OPTION.fullmatch(given):
        raise InvalidInputError(f"No such option: {given}. To save it as text, pipe it to -.")
    return text_or_stdin(given)


@contextmanager
def _audience(
    run: Invocation, scope: str | None, session: str | None, task: str | None, to: list[str] | None
) -> Iterator[dict[str, Any]]:
    """--to can create workspaces, which a refused memory must not leave behind."""
    with run.workspace.writing() if to else nullcontext():
        yield _scope_fields(run, scope, session, task, to)


def _scope_fields(
    run: Invocation, scope: str | None, session: str | None, task: str | None, to: list[str] | None
) -> dict[str, Any]:
    """The scope and its targets. --session, --task and --to each imply their scope."""
    if scope == "task" and session is not None and task is None:
        if not (bound := run.workspace.session(session).task()):
            raise InvalidInputError(f"The session {session!r} has no task. Name one with --task.")
        session, task = None, bound.id
    named = {"session": session, "task": task, "selected": to or None}
    implied = [name for name, target in named.items() if target is not None]
    if not implied and scope not in named:
        return {"scope": scope}
    if len(implied) != 1 or scope not in (None, *implied):
        raise InvalidInputError(
            "Scope session goes with --session ID, task with --task ID, and selected with "
            "--to WORKSPACE. Give one of them."
        )
    if task is not None:
        return {"scope": "task", "targets": [run.workspace.tasks.get(task).id]}
    if to:
        found = [run.find_workspace(each) for each in to]
        return {"scope": "selected", "targets": [workspace.create() for workspace in found]}
    return {"scope": "session", "targets": [session]}


def _saved_lines(saved: Saved) -> Iterator[Line]:
    if saved.duplicate:
        yield done("Already saved as", saved.id, " (an exact repeat)")
    elif saved.replaced:
        yield done("Saved a correction", saved.id)
    elif saved.created:
        yield done("Saved a new memory", saved.id)
    else:
        yield done("Revised", saved.id, f" (same title; now revision {saved.revision})")
    yield field("Scope", scope_of(saved))
    if saved.is_standing:
        yield field("Given", "to every session in that scope, at its start")
    elif saved.kind == "rule":
        yield field("Given", "when a prompt is about it; once pinned, to every session")
        yield command_field("To pin", f"starkeep pin {saved.id}")
    if valid := period(saved):
        yield field("Valid", valid)
    if saved.unverified:
        yield field("Trust", trust(saved.unverified))
    for name, ids in (
        ("Replaces", saved.replaced),
        ("Closes", saved.closed),
        ("Linked to", saved.linked),
    ):
        yield from fields(name, ([(each, ID)] for each in ids))
    yield from fields(
        "Conflicts",
        ([(each, ID), (" seems to say otherwise", WARNING)] for each in saved.conflicts),
    )
    yield from fields(
        "Similar", (dotted((m.id, ID), (m.heading, ""), trust(m.unverified)) for m in saved.similar)
    )
    yield from (
        command_field("To replace", f"starkeep review resolve {saved.id} {each}")
        for each in saved.conflicts
    )


def _removals(
    memory: Memory, text: str | None, title: str | None, tags: list[str] | None
) -> Iterator[Line]:
    from starkeep.text.redaction import PRIVATE, REDACTED

    pairs = (
        (text, memory.text),
        (title, memory.title),
        (",".join(tags or ()), ",".join(memory.tags)),
    )
    for marker, what in ((REDACTED, "A credential"), (PRIVATE, "A private passage")):
        if any(given and kept.count(marker) > given.count(marker) for given, kept in pairs):
            yield Line((f"{what} was removed before saving; {marker} marks the place.", WARNING))
