"""The command that distils a turn through an endpoint, and shows the day's use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import DIM, GOOD, Line
from starkeep.cli.wording import counted, memory_lines
from starkeep.domain.memories import Saved
from starkeep.hosts import distilling

if TYPE_CHECKING:
    from starkeep.memory.distilling import DistilUsage


def distil(
    ctx: Context,
    session: Annotated[
        str | None, Option(metavar="ID", help="Distil this session's last finished turn.")
    ] = None,
) -> None:
    """Have a model pick memories from a turn, or show today's use of it."""
    run = Invocation.of(ctx)
    here = run.workspace
    saved = None if session is None else distilling.distil(run.keep.home, here.session(session))
    usage = here.distil_usage()
    lines = [*(() if session is None else _outcome_lines(saved)), usage_line(usage)]
    if not distilling.is_configured():
        lines.append(Line((f"No endpoint is set in {distilling.URL}. DSH needs none.", DIM)))
    run.answer({"called": saved is not None, "saved": saved or [], "usage": usage}, lines)


def usage_line(usage: "DistilUsage") -> Line:
    spent = f"{usage.calls:,} of {counted(usage.daily_calls, 'call')} used today"
    spent += f", {usage.failed:,} with no usable answer" * bool(usage.failed)
    if usage.on:
        return Line(f"Distilling is on here: {spent}.")
    return Line(f"Distilling is off here: {spent}. To turn it on: starkeep config set distil on")


def _outcome_lines(saved: list[Saved] | None) -> Iterator[Line]:
    if saved is None:
        yield Line(
            "No call was made. It takes a finished turn that is new and more than small talk, "
            "where memory is on and neither fenced nor sealed."
        )
        return
    yield Line(("Saved", GOOD), f" {counted(len(saved), 'memory')}.")
    for memory in saved:
        yield from memory_lines(memory)
