"""Commands that read without a query."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import AllWorkspaces, Id, Kind, Layer, Limit, Scope, Todo
from starkeep.cli.screen import BOLD, DIM, ID, WARNING, Line, one_line
from starkeep.cli.wording import counted, dotted, field, fields, memory_lines, minute, scope_of
from starkeep.domain.memories import STATUSES
from starkeep.domain.messages import ASSISTANT, SessionSummary, StoredMessage
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.memory.browsing import MemoryDetails, Stats

_SHOWN_FILES = 5
_UNVERIFIED = ("unverified: a model said or wrote it", WARNING)


def show(ctx: Context, record_id: Id) -> None:
    """Show a memory with its history, or a message."""
    run = Invocation.of(ctx)
    found = run.workspace.show(record_id)
    plain = to_plain(found)
    if isinstance(found, StoredMessage):
        run.answer({"type": "message"} | plain, _message_lines(found))
    else:
        run.answer({"type": "memory"} | plain.pop("memory") | plain, _details_lines(found))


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
) -> None:
    """List memories, last updated first."""
    run = Invocation.of(ctx)
    memories = run.workspace.memories(
        kind=kind or "", layer=layer or "", scope=scope or "", todo=todo or "",
        status="" if status == "all" else status, limit=limit,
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
    run.answer(totals, [heading, *stats_lines(totals)])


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


def _message_lines(message: StoredMessage) -> Iterator[Line]:
    yield Line(message.text)
    yield Line()
    yield field("Message", (message.id, ID))
    yield field("Status", message.status)
    tool = f" ({message.tool}{', failed' * message.failed})" if message.tool else ""
    yield field("Speaker", message.speaker, tool)
    if message.speaker == ASSISTANT:
        yield field("Trust", _UNVERIFIED)
    yield field("Time", minute(message.time))
    yield field("Session", message.session)
    if message.length > len(message.text):
        yield field("Length", f"cut from {message.length:,} characters")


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
    if memory.tags:
        yield field("Tags", ", ".join(memory.tags))
    yield field("Weight", f"{memory.weight:g} ({details.effective_weight:.2f} today)")
    yield from fields(
        "Links",
        ([(n.id, ID), (f" {n.kind} ", DIM), one_line(n.heading)] for n in details.neighbours),
    )
    yield from fields(
        "Evidence",
        ([*dotted(minute(e.time), e.speaker, (e.id, ID)), f"\n{e.text}"] for e in details.evidence),
    )
    yield from fields("History", _history(details))


def _history(details: "MemoryDetails") -> Iterator[list[str | tuple[str, str]]]:
    """A revision's text is shown only where it differs from the one before."""
    shown = ""
    for revision in details.history:
        then = revision.memory
        other = then.id if then.id != details.memory.id else ""
        text = f"\n{then.text}" if then.text != shown and len(details.history) > 1 else ""
        yield [*dotted(minute(revision.time), revision.action, (other, ID)), text]
        shown = then.text
