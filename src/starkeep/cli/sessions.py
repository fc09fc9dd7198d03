"""Commands for a session's life, which a host otherwise drives."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Limit
from starkeep.cli.screen import BOLD, ID, WARNING, Line, Part
from starkeep.cli.wording import (
    command_field,
    counted,
    done,
    dotted,
    field,
    fields,
    held_lines,
    minute,
    shell_word,
)
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.plain import to_plain
from starkeep.domain.receipts import Receipt

if TYPE_CHECKING:
    from starkeep import Session
    from starkeep.context.status import SessionStatus

app = Typer(help="See what a session was given; compact, fork or hand it off.")

Name = Annotated[str, Argument(metavar="SESSION", help="The host's id of the session.")]


@app.callback(invoke_without_command=True)
def _session(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        list_sessions(ctx)


@app.command("list")
def list_sessions(ctx: Context) -> None:
    """List the sessions that have been served."""
    run = Invocation.of(ctx)
    statuses = run.workspace.sessions()
    none = Line("No session has been served here. starkeep recent lists the recorded ones.")
    run.answer(list(map(_plain, statuses)), list(map(_brief, statuses)) or [none])


@app.command()
def show(ctx: Context, name: Name, limit: Limit = 10) -> None:
    """Show a session's task, budget and fence, and what it was given."""
    run = Invocation.of(ctx)
    session = _known(run, name)
    status, receipts, held = session.status(), session.receipts(limit), session.held()
    lines = [*_details(status), *fields("Receipts", map(_receipt, receipts))]
    if held:
        lines.append(field("Held", counted(len(held), "message"), "; see starkeep session held"))
    run.answer(_plain(status) | {"receipts": receipts, "held": held}, lines)


@app.command()
def compact(ctx: Context, name: Name) -> None:
    """Note a compaction: the next turn gets the standing block again."""
    run = Invocation.of(ctx)
    session = _known(run, name)
    session.compact()
    _report(run, session, done("Compacted", name, ". Its next turn gets the standing block again."))


@app.command()
def end(ctx: Context, name: Name) -> None:
    """End a session, and checkpoint its task."""
    run = Invocation.of(ctx)
    session = _known(run, name)
    session.end()
    _report(run, session, done("Ended", name, ". It can still be resumed."))


@app.command()
def fork(ctx: Context, name: Name, new: Annotated[str, Argument(metavar="NEW")]) -> None:
    """Start a session that has all that this one saw."""
    run = Invocation.of(ctx)
    child = _known(run, name).fork(new)
    _report(run, child, done("Forked", name, " as ", (child.name, ID)))


@app.command()
def handoff(ctx: Context, name: Name, new: Annotated[str, Argument(metavar="NEW")] = "") -> None:
    """Start a clean session on the same task."""
    run = Invocation.of(ctx)
    clean = _known(run, name).hand_off(new)
    _report(run, clean, done("Handed off", name, " to ", (clean.name, ID)))


@app.command("go-on")
def go_on(ctx: Context, name: Name) -> None:
    """Let a fenced session go on, without memory."""
    run = Invocation.of(ctx)
    session = _known(run, name)
    if not session.status().state.fence:
        raise InvalidInputError(f"The session {name!r} is not fenced, so nothing stops it.")
    session.go_on()
    _report(run, session, done("Resumed", name, ". It gets its task's contract, and no memory."))


@app.command()
def held(ctx: Context, name: Annotated[str | None, Argument(metavar="SESSION")] = None) -> None:
    """List what you typed into stopped sessions."""
    run = Invocation.of(ctx)
    inputs = run.workspace.review.waiting().held if name is None else _known(run, name).held()
    lines = [line for each in inputs for line in held_lines(each)]
    run.answer(inputs, lines or [Line("No input is held.")])


@app.command()
def release(
    ctx: Context, name: Name, message_id: Annotated[str, Argument(metavar="MESSAGE_ID")]
) -> None:
    """Drop held input that you have resent or no longer want."""
    run = Invocation.of(ctx)
    _known(run, name).release(message_id)
    run.answer({"session": name, "released": message_id}, [done("Released", message_id)])


@app.command()
def subscribe(
    ctx: Context,
    name: Name,
    on: Annotated[bool, Option("--on/--off", help="By default, on.")] = True,
) -> None:
    """Tell a session of broadcast changes, or stop."""
    run = Invocation.of(ctx)
    session = run.workspace.session(name)
    session.configure(subscribed=on)
    _report(run, session, done("Subscribed" if on else "Unsubscribed", name))


@app.command()
def window(
    ctx: Context,
    name: Name,
    tokens: Annotated[int, Argument(metavar="TOKENS", help="The model's window; 0 for unknown.")],
    output: Annotated[int | None, Option(metavar="TOKENS", help="Kept for its answer.")] = None,
    cap: Annotated[
        int | None, Option(metavar="BYTES", help="The host's limit on added text; 0 for none.")
    ] = None,
) -> None:
    """Set the model's window, from which the budget follows."""
    run = Invocation.of(ctx)
    session = run.workspace.session(name)
    session.configure(window_tokens=tokens, output_tokens=output, cap_bytes=cap)
    _report(run, session, *_details(session.status()))


def _known(run: Invocation, name: str) -> "Session":
    """A mistyped name must not start a session."""
    session = run.workspace.session(name)
    if session.status().messages or any(each.name == name for each in run.workspace.sessions()):
        return session
    raise NotFoundError(f"This workspace has no session {name!r}. See: starkeep session list")


def _report(run: Invocation, session: "Session", *lines: Line) -> None:
    run.answer(_plain(session.status()), lines)


def _plain(status: "SessionStatus") -> dict[str, object]:
    plain = to_plain(status)
    return {"id": status.name, **plain.pop("state"), **plain, "stopped": status.state.is_stopped}


def _brief(status: "SessionStatus") -> Line:
    state = status.state
    fence = "stopped" if state.is_stopped else "fenced" * bool(state.fence)
    sizes = (counted(state.turn_number, "turn"), counted(status.messages, "message"))
    return Line(*dotted((status.name, BOLD), *sizes, (state.task, ID), (fence, WARNING)))


def _details(status: "SessionStatus") -> Iterator[Line]:
    state, budget = status.state, status.budget
    yield _brief(status)
    if state.fence:
        yield field("Fenced", (f"It gets no more memory: {state.fence}.", WARNING))
        yield command_field("To leave", f"starkeep session handoff {shell_word(status.name)}")
    if state.is_stopped:
        yield command_field("To stay", f"starkeep session go-on {shell_word(status.name)}")
    if state.parent:
        yield field("Fork of", (state.parent, ID))
    if state.epoch:
        yield field("Compacted", counted(state.epoch, "time"))
    yield field(
        "Window", counted(state.window_tokens, "token") if state.window_tokens else "unknown"
    )
    capped = 0 < state.cap_bytes < budget.automatic
    cap = f" (the host takes {state.cap_bytes:,})" * capped
    yield field("Budget", f"{budget.automatic:,} bytes a turn{cap}, {budget.total:,} with tools")
    calls = f"{counted(state.calls, 'tool call')}, {counted(state.writes, 'write')}"
    yield field("Last turn", f"{counted(state.spent_bytes, 'byte')}, {calls}")
    yield field("Broadcasts", "on" if state.subscribed else "off")


def _receipt(receipt: Receipt) -> list[Part]:
    source, size = receipt.tool or f"turn {receipt.turn}", counted(receipt.size_bytes, "byte")
    parts = dotted(minute(receipt.time), source, size, receipt.id)
    for ids, how in ((receipt.given, ""), (receipt.glimpsed, " in part")):
        for record_id in ids:
            parts += [(f"\n  {record_id}", ID), how]
    return parts
