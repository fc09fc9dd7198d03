"""Commands that read without a query."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from starkeep.cli import tasks
from starkeep.cli.invocation import Invocation
from starkeep.cli.options import AllWorkspaces, Id, Kind, Layer, Limit, Scope, Todo
from starkeep.cli.screen import BOLD, DIM, ID, WARNING, Line, Part, one_line
from starkeep.cli.tidy import disk_lines
from starkeep.cli.wording import (
    UNVERIFIED,
    command_field,
    counted,
    dotted,
    field,
    fields,
    memory_lines,
    minute,
    period,
    scope_of,
    trust,
)
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import STATUSES
from starkeep.domain.messages import ASSISTANT, SessionSummary, StoredMessage
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.memory.browsing import Evidence, MemoryDetails, Stats
    from starkeep.memory.evidence import Page

_SHOWN_FILES = 5
_UNVERIFIED = ("unverified: a model said or wrote it", WARNING)


def show(
    ctx: Context,
    record_id: Id,
    offset: Annotated[
        int | None, Option(metavar="N", help="Show a message's page from this character.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Show all of a long message.")] = False,
) -> None:
    """Show a memory or task with its history, or a message."""
    if full and offset is not None:
        raise InvalidInputError("Give --offset or --full, not both.")
    if record_id.startswith("t_") and offset is None:
        tasks.show(ctx, record_id)
        return
    run = Invocation.of(ctx)
    found = run.workspace.show(record_id)
    plain = to_plain(found)
    if not isinstance(found, StoredMessage):
        if offset is not None:
            raise InvalidInputError("--offset pages a message, and this is a memory.")
        run.answer({"type": "memory"} | plain.pop("memory") | plain, _details_lines(found))
        return
    page = run.workspace.read(found.id, offset or 0)
    # A program that asks for no page must not take one for the whole.
    if offset is None and (full or run.json):
        page = replace(page, text=found.text, next_offset=None)
    run.answer({"type": "message"} | plain | to_plain(page), _message_lines(found, page))


def list_memories(
    ctx: Context,
    kind: Kind = None,
    layer: Layer = None,
    scope: Scope = None,
    todo: Todo = None,
    status: Annotated[
        str, Option("--status", metavar="STATUS", help=", ".join((*STATUSES, "all")))
    ] = "active",
    limit: Annotated[int | None, Option(metavar="N", help="Show at most this many.")] = None,
    session: Annotated[
        str | None, Option(metavar="ID", help="Only what this session may read.")
    ] = None,
) -> None:
    """List memories, last updated first."""
    run = Invocation.of(ctx)
    memories = run.workspace.memories(
        kind=kind or "", layer=layer or "", scope=scope or "", todo=todo or "",
        status="" if status == "all" else status, limit=limit, session=session or "",
    )  # fmt: skip
    lines = (line for memory in memories for line in memory_lines(memory))
    run.answer(memories, lines if memories else [Line("No memories to list here.")])


def recent(ctx: Context, limit: Limit = 10) -> None:
    """List the latest sessions."""
    run = Invocation.of(ctx)
    sessions = run.workspace.recent(limit)
    lines = (line for session in sessions for line in _session_lines(session))
    none = [Line("No sessions here yet. starkeep import brings in your past ones.")]
    run.answer(sessions, lines if sessions else none)


def stats(ctx: Context, everywhere: AllWorkspaces = False) -> None:
    """Count what is stored."""
    run = Invocation.of(ctx)
    here = run.workspace
    totals = run.keep.stats() if everywhere else here.stats()
    heading = Line(("Every workspace" if everywhere else here.path, BOLD))
    on, used = here.is_on, run.keep.disk_use()
    lines = [heading, *off_lines(on), *stats_lines(totals), *disk_lines(used)]
    run.answer(to_plain(totals) | {"on": on, "disk": used}, lines)


def off_lines(on: bool) -> Iterator[Line]:
    if not on:
        resume = " To resume: starkeep on, or starkeep on --everywhere"
        yield Line(("Starkeep is off here: nothing is captured or recalled.", WARNING), resume)


def stats_lines(totals: "Stats") -> Iterator[Line]:
    yield field("Memories", f"{totals.memories:,} ({totals.pinned:,} pinned, {totals.hot:,} hot)")
    for name, counts in (("Kinds", totals.by_kind), ("Layers", totals.by_layer)):
        if counts:
            yield field(name, ", ".join(f"{each} {count:,}" for each, count in counts.items()))
    yield field("Todos", f"{totals.open_todos:,} open of {totals.todos:,}")
    yield field("Links", f"{totals.links:,} ({counted(totals.isolated, 'memory')} with none)")
    yield field("Messages", f"{totals.messages:,} in {counted(totals.sessions, 'session')}")
    yield field("Store", totals.store)


def _session_lines(session: SessionSummary) -> Iterator[Line]:
    yield Line((one_line(session.first_request or session.name), BOLD))
    size = counted(session.messages, "message")
    facts = dotted(minute(session.ended), session.host, session.branch, size, (session.name, ID))
    yield Line(*facts, indent=2)
    if session.files:
        unshown = len(session.files) - _SHOWN_FILES
        files = ", ".join(session.files[:_SHOWN_FILES]) + f" and {unshown} more" * (unshown > 0)
        yield Line((f"changed {one_line(files)}", DIM), indent=2)


def _message_lines(message: StoredMessage, page: "Page") -> Iterator[Line]:
    yield Line(page.text)
    yield Line()
    yield field("Message", (message.id, ID))
    yield field("Status", message.status)
    tool = f" ({message.tool}{', failed' * message.failed})" if message.tool else ""
    yield field("Speaker", message.speaker, tool)
    if page.unverified:
        yield field("Trust", _UNVERIFIED if message.speaker == ASSISTANT else UNVERIFIED)
    yield field("Time", minute(message.time))
    yield field("Session", message.session)
    if message.length > len(message.text):
        yield field("Length", f"cut from {message.length:,} characters")
    yield command_field("SHA-256", page.hash)
    if page.offset or page.next_offset:
        stop = page.next_offset or page.total_chars
        yield field("Page", f"characters {page.offset:,} to {stop:,} of {page.total_chars:,}")
    if page.next_offset:
        yield command_field("More", f"starkeep show {page.id} --offset {page.next_offset}")


def _details_lines(details: "MemoryDetails") -> Iterator[Line]:
    memory = details.memory
    if memory.title:
        yield Line((memory.title, BOLD))
    yield Line(memory.text)
    yield Line()
    yield field("Memory", (memory.id, ID))
    status = (memory.status, "" if memory.status == "active" else WARNING)
    yield field("Status", status, ", pinned" * memory.pinned)
    if memory.successor:
        yield field("Successor", (memory.successor, ID))
    if memory.unverified:
        yield field("Trust", _UNVERIFIED)
    yield field("Kind", memory.kind, f" ({memory.todo})" * bool(memory.todo))
    yield field("Layer", memory.layer)
    yield field("Scope", scope_of(memory))
    if valid := period(memory):
        yield field("Valid", valid)
    if memory.broadcast:
        yield field("Broadcast", "running sessions are told when it changes")
    if not memory.embed:
        yield field("Embedding", "never: it is found by its words alone")
    if memory.tags:
        yield field("Tags", ", ".join(memory.tags))
    yield field("Weight", f"{memory.weight:g} ({details.effective_weight:.2f} today)")
    yield from fields(
        "Links",
        (
            [(n.id, ID), (f" {n.kind} ", DIM), one_line(n.heading), trust(n.unverified)]
            for n in details.neighbours
        ),
    )
    yield from fields("Evidence", map(_quoted, details.evidence))
    yield from fields("History", _history(details))


def _quoted(quote: "Evidence") -> list[Part]:
    said = (minute(quote.time), quote.speaker, trust(quote.speaker == ASSISTANT))
    return [*dotted(*said, (quote.id, ID)), f"\n{quote.text}"]


def _history(details: "MemoryDetails") -> Iterator[list[Part]]:
    """A revision's text is shown only where it differs from the one before."""
    shown = ""
    for revision in details.history:
        then = revision.memory
        other = then.id if then.id != details.memory.id else ""
        text = f"\n{then.text}" if then.text != shown and len(details.history) > 1 else ""
        yield [
            *dotted(minute(revision.time), revision.action, trust(then.unverified), (other, ID)),
            text,
        ]
        shown = then.text
