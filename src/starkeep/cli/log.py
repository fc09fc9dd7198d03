"""The command that shows what recent turns were given and what was saved from them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from starkeep.cli.browsing import off_lines
from starkeep.cli.distil import usage_line
from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Limit
from starkeep.cli.screen import BOLD, ID, WARNING, Line, Part, one_line
from starkeep.cli.wording import counted, dotted, field, fields, minute, trust

if TYPE_CHECKING:
    from starkeep.context.turn_log import Entry, LoggedTurn

_DISTILLING = {
    "unanswered": "no answer has come",
    "answered": "answered",
    "malformed": "the answer was not the JSON asked for",
    "outdated": "the answer was dropped, as the turn or the settings had changed",
}


def log(
    ctx: Context,
    session: Annotated[str | None, Option(metavar="ID", help="Only this session's.")] = None,
    limit: Limit = 10,
) -> None:
    """Show what each recent turn was given and what was saved from it, and why."""
    run = Invocation.of(ctx)
    here = run.workspace
    chosen = None if session is None else here.session(session)
    turns = here.log(limit, session=session or "")
    lines = list(off_lines(here.is_on))
    if chosen and not lines and not chosen.is_on:
        lines.append(Line(("This session is off: nothing is captured or recalled.", WARNING)))
    if (usage := here.distil_usage()).on or usage.calls:
        lines.append(usage_line(usage))
    for turn in turns:
        lines += [*[Line()] * bool(lines), *_turn_lines(turn)]
    run.answer(turns, lines if turns else [*lines, Line("No turns here yet.")])


def _turn_lines(turn: "LoggedTurn") -> Iterator[Line]:
    yield Line((one_line(turn.prompt) or "(a session's start, or a prompt not kept)", BOLD))
    size = (
        "only recorded" if turn.size_bytes is None else f"given {counted(turn.size_bytes, 'byte')}"
    )
    yield Line(*dotted(minute(turn.time), f"session {turn.session}", size))
    yield from fields("Given", (row for entry in turn.given for row in _rows(entry)))
    yield from fields("Saved", (row for entry in turn.saved for row in _rows(entry)))
    yield from fields(
        "Tools",
        (
            dotted(
                (f"starkeep_{call.tool}", ""),
                counted(call.size_bytes, "byte"),
                f"showed {counted(len(call.shown), 'record')}" * bool(call.shown),
            )
            for call in turn.calls
        ),
    )
    if turn.distilling:
        yield field("Distilling", _DISTILLING[turn.distilling])


def _rows(entry: "Entry") -> Iterator[list[Part]]:
    if entry.text:
        yield [one_line(entry.text)]
    status = "" if entry.status == "active" else f"now {entry.status}"
    # Beside a memory, "rule" would read as its kind.
    by = "automatic" if entry.by == "rule" else entry.by
    reason = ": ".join(filter(None, (by, entry.why)))
    yield dotted((entry.id, ID), reason, trust(entry.unverified), (status, WARNING))
