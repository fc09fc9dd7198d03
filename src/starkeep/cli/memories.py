"""Commands that write memories."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation, text_or_stdin
from starkeep.cli.options import Id, Ids, Kind, Layer, Scope, Todo
from starkeep.cli.screen import GOOD, ID, WARNING, Line, Part, one_line
from starkeep.cli.wording import field, fields, memory_lines, scope_of
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.memories import Memory, Saved

Title = Annotated[str | None, Option(metavar="TEXT", help="Saving under it again revises it.")]
Tags = Annotated[
    list[str] | None, Option("--tag", metavar="TAG", help="Repeat it, or separate with commas.")
]
Weight = Annotated[float | None, Option(metavar="0..1", help="How much it matters.")]
Pin = Annotated[bool | None, Option("--pin/--no-pin", help="A pinned memory never fades.")]
ForSession = Annotated[str | None, Option(metavar="ID", help="Keep it to this session.")]
ForWorkspaces = Annotated[
    list[str] | None, Option(metavar="WORKSPACE", help="Keep it to these workspaces. Repeatable.")
]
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
    to: ForWorkspaces = None,
    pin: Pin = None,
    replaces: Annotated[str | None, Option(metavar="ID", help="The memory it corrects.")] = None,
    closes: Annotated[str | None, Option(metavar="ID", help="The todo it completes.")] = None,
) -> None:
    """Save a memory."""
    run, text = Invocation.of(ctx), _memory_text(text)
    saved = run.workspace.remember(
        text, title=title, kind=kind, layer=layer, tags=tags, weight=weight, pin=pin,
        replaces=replaces, closes=closes, **_audience(run, scope, session, to),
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
    to: ForWorkspaces = None,
    pin: Pin = None,
    todo: Todo = None,
) -> None:
    """Change a memory, and keep its history."""
    run, text = Invocation.of(ctx), text and _memory_text(text)
    changes = dict(
        text=text, title=title, kind=kind, layer=layer, tags=tags, weight=weight, pin=pin,
        todo=todo, **_audience(run, scope, session, to),
    )  # fmt: skip
    given: dict[str, Any] = {name: value for name, value in changes.items() if value is not None}
    if not given:
        raise InvalidInputError("Give the new text, or an option such as --title.")
    memory = run.workspace.edit(memory_id, **given)
    done = _done("Edited", memory.id, f", now at revision {memory.revision}")
    run.answer(memory, [done, *memory_lines(memory), *_removals(memory, text, title, tags)])


def pin(
    ctx: Context,
    memory_id: Id,
    pinned: Annotated[bool | None, Option("--on/--off", help="With neither, toggle.")] = None,
) -> None:
    """Pin a memory so that it never fades, or unpin it."""
    run = Invocation.of(ctx)
    memory = run.workspace.pin(memory_id, pinned)
    run.answer(memory, [_done("Pinned" if memory.pinned else "Unpinned", memory.id)])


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
    run.answer(made, [_done("Unlinked" if remove else "Linked", made.source, *rest)])


def merge(ctx: Context, ids: Ids) -> None:
    """Join memories into the oldest of them."""
    run = Invocation.of(ctx)
    kept = run.workspace.merge(*ids)
    run.answer(kept, [_done("Merged into", kept.id), *memory_lines(kept)])


def forget(
    ctx: Context,
    ids: Ids,
    undo: Annotated[bool, Option("--undo", help="Bring them back.")] = False,
) -> None:
    """Take memories or messages out of recall."""
    run = Invocation.of(ctx)
    changed = run.workspace.unforget(*ids) if undo else run.workspace.forget(*ids)
    lines = [_done("Restored" if undo else "Forgot", each) for each in changed]
    if not changed:
        lines = [Line("Nothing changed: ", "not forgotten." if undo else "already forgotten.")]
    elif not undo:
        lines.append(Line("The text stays in the store; --undo brings it back."))
    run.answer({"restored" if undo else "forgotten": changed}, lines)


def _memory_text(given: str) -> str:
    if _LONE_OPTION.fullmatch(given):
        raise InvalidInputError(f"No such option: {given}. To save it as text, pipe it to -.")
    return text_or_stdin(given)


def _audience(
    run: Invocation, scope: str | None, session: str | None, to: list[str] | None
) -> dict[str, Any]:
    """The scope and its targets. --session and --to each imply their scope."""
    if session is not None and not to and scope in (None, "session"):
        return {"scope": "session", "targets": [session]}
    if to and session is None and scope in (None, "selected"):
        return {"scope": "selected", "targets": [_stored_id(run, named) for named in to]}
    if to or session is not None or scope in ("session", "selected"):
        raise InvalidInputError(
            "Scope session goes with --session ID, and scope selected with --to WORKSPACE."
        )
    return {"scope": scope}


def _stored_id(run: Invocation, named: str) -> str:
    if workspace_id := run.find_workspace(named).id:
        return workspace_id
    raise NotFoundError(f"Nothing is stored for {named!r} yet. Save or import something there.")


def _done(verb: str, record_id: str, *rest: Part) -> Line:
    return Line((verb, GOOD), " ", (record_id, ID), *rest)


def _saved_lines(saved: Saved) -> Iterator[Line]:
    if saved.duplicate:
        yield _done("Already saved as", saved.id, " (an exact repeat)")
    elif saved.replaced:
        yield _done("Saved a correction", saved.id)
    elif saved.created:
        yield _done("Saved a new memory", saved.id)
    else:
        yield _done("Revised", saved.id, f" (same title; now revision {saved.revision})")
    yield field("Scope", scope_of(saved))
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
    yield from fields("Similar", ([(m.id, ID), " ", one_line(m.heading)] for m in saved.similar))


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
