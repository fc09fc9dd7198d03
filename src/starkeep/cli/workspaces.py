"""Commands for workspaces, and the switch that stops capture and recall."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from starkeep.api import switching
from starkeep.cli.browsing import off_lines, stats_lines
from starkeep.cli.forgetting import erase_after_preview
from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Yes
from starkeep.cli.screen import BOLD, GOOD, ID, WARNING, Line, one_line
from starkeep.cli.wording import dotted, minute, shell_word
from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.plain import to_plain
from starkeep.domain.workspaces import WorkspaceRecord

if TYPE_CHECKING:
    from starkeep import Session, Workspace
    from starkeep.api.switching import Off

app = Typer(help="List, rename, merge, seal and erase workspaces.")

Everywhere = Annotated[bool, Option("--everywhere", help="In every workspace.")]
OneSession = Annotated[str | None, Option(metavar="ID", help="In this session alone.")]

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION_PART = r"([0-9]{1,4}(?:\.[0-9]+)?)([smhdw])"


def off(
    ctx: Context,
    session: OneSession = None,
    everywhere: Everywhere = False,
    exceptions: Annotated[
        list[str] | None,
        Option("--except", metavar="WORKSPACE", help="Everywhere but there. Can be repeated."),
    ] = None,
    duration: Annotated[
        str | None, Option("--for", metavar="TIME", help="For so long: 30m, 2h, 1d.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="TIME", help="Until then: 18:00, 2026-10-01T09:00.")
    ] = None,
    status: Annotated[bool, Option("--status", help="Only say what is off.")] = False,
) -> None:
    """Stop capture and recall."""
    run, end = Invocation.of(ctx), _end(duration, until)
    everywhere = everywhere or bool(exceptions)
    target = _target(run, session, everywhere)
    if status and (end or everywhere):
        raise InvalidInputError("--status changes nothing, so give it no more than --session.")
    if everywhere:
        kept_on = [run.find_workspace(named) for named in exceptions or ()]
        switching.turn_off_everywhere(run.keep, until=end, but=kept_on)
    elif not status:
        target.switch(on=False, until=end)
    _say_what_is_off(run, session, everywhere)


def on(ctx: Context, session: OneSession = None, everywhere: Everywhere = False) -> None:
    """Resume capture and recall."""
    run = Invocation.of(ctx)
    target = _target(run, session, everywhere)
    (run.keep if everywhere else target).switch(on=True)
    _say_what_is_off(run, session, everywhere)


@app.callback(invoke_without_command=True)
def _workspace(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        list_workspaces(ctx)


@app.command("list")
def list_workspaces(ctx: Context) -> None:
    """List every workspace."""
    run = Invocation.of(ctx)
    records = [record for each in run.keep.workspaces() if (record := each.stored())]
    here = run.workspace.id
    lines = [line for record in records for line in _lines(record, current=record.id == here)]
    run.answer(records, lines or [Line("No workspaces yet. The first save or import makes one.")])


@app.command()
def show(ctx: Context) -> None:
    """Show this workspace."""
    run = Invocation.of(ctx)
    here = run.workspace
    record = here.stored() or WorkspaceRecord("", Path(here.path).name, here.path)
    totals, is_on = here.stats(), here.is_on
    lines = [*_lines(record), *off_lines(is_on), Line(), *stats_lines(totals)]
    run.answer(to_plain(record) | {"on": is_on, "stats": totals}, lines)


@app.command()
def rename(ctx: Context, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Give this workspace another name."""
    run = Invocation.of(ctx)
    run.workspace.rename(name)
    _report(run, "Renamed.")


@app.command()
def attach(ctx: Context, folder: Annotated[str, Argument(metavar="FOLDER")]) -> None:
    """Add a folder, such as the place that the project moved to."""
    run = Invocation.of(ctx)
    run.workspace.attach(folder)
    _report(run, "Attached.")


@app.command()
def merge(ctx: Context, other: Annotated[str, Argument(metavar="WORKSPACE")]) -> None:
    """Move all that another workspace holds into this one."""
    run = Invocation.of(ctx)
    run.workspace.absorb(run.find_workspace(other))
    _report(run, "Merged.")


@app.command()
def seal(ctx: Context) -> None:
    """Share nothing with other workspaces, in either direction."""
    run = Invocation.of(ctx)
    run.workspace.seal()
    _report(run, "Sealed. It shares nothing, and what it had shared is taken back.")


@app.command()
def unseal(ctx: Context) -> None:
    """Read and save shared memories again."""
    run = Invocation.of(ctx)
    run.workspace.seal(False)
    _report(run, "Unsealed.")


@app.command()
def erase(ctx: Context, yes: Yes = False) -> None:
    """Erase all that this workspace holds, after a preview."""
    run = Invocation.of(ctx)
    erase_after_preview(run, run.workspace.erase_workspace, yes=yes)


def _target(run: Invocation, session: str | None, everywhere: bool) -> "Workspace | Session":
    if session is not None and everywhere:
        raise InvalidInputError("Choose one session or everywhere, not both.")
    return run.workspace if session is None else run.workspace.session(session)


def _end(duration: str | None, until: str | None) -> datetime | None:
    now = moment()
    if duration is not None and until is not None:
        raise InvalidInputError("Give --for or --until, not both.")
    if duration is not None:
        if not re.fullmatch(f"(?:{_DURATION_PART}){{1,5}}", duration):
            raise InvalidInputError(f"{duration!r} is no length of time. Write 30m, 2h or 1d12h.")
        parts = re.findall(_DURATION_PART, duration)
        return now + timedelta(seconds=sum(float(n) * _SECONDS[unit] for n, unit in parts))
    if until is not None and re.fullmatch("[0-9]{1,2}:[0-9]{2}", until):
        days = (now.date() + timedelta(days=ahead) for ahead in (0, 1, 2))
        return next(end for day in days if (end := moment(f"{day}T{until:0>5}")) > now)
    return None if until is None else moment(until)


def _say_what_is_off(run: Invocation, session: str | None, everywhere: bool) -> None:
    here, found = run.workspace, switching.switches(run.keep)
    is_on = _target(run, session, everywhere=False).is_on
    where = f"in {here.path}" if session is None else f"in session {session}"
    state = ("on", GOOD) if is_on else ("off", WARNING)
    lines = [Line("Capture and recall are ", state, f" {one_line(where)}.")]
    if session is not None:
        known = here.session(session).status()
        if not (known.messages or known.state.told):
            lines.append(Line((f"No such session has spoken in {here.path} yet.", WARNING)))
    lines += [line for each in found for line in _switch_lines(each, here.id)]
    run.answer({"on": is_on, "everywhere": everywhere, "off": found}, lines)


def _switch_lines(off: "Off", here: str) -> Iterator[Line]:
    until = f" until {minute(off.until)}" if off.until else ""
    resume = "starkeep on"
    if off.workspace is None:
        but = ", ".join(workspace.path for workspace in off.but)
        where, resume = "everywhere" + f" but in {but}" * bool(but), f"{resume} --everywhere"
    else:
        where = f"in session {off.session} of " if off.session else "in "
        where += off.workspace.path
        resume += f" --session {shell_word(off.session)}" * bool(off.session)
        resume += f" --workspace {off.workspace.id}" * (off.workspace.id != here)
    yield Line(("Off", WARNING), f" {one_line(where)}{until}.")
    yield Line(f"To resume: {one_line(resume)}", indent=2, wrap=False)


def _report(run: Invocation, done: str) -> None:
    record = run.workspace.stored()
    run.answer(record, [Line((done, GOOD)), *(_lines(record) if record else ())])


def _lines(record: WorkspaceRecord, current: bool = False) -> Iterator[Line]:
    yield Line(
        *dotted(
            (record.name, BOLD),
            (record.id, ID) if record.id else "nothing stored yet",
            ("sealed" * record.sealed, WARNING),
            ("current" * current, GOOD),
        )
    )
    yield Line(one_line(record.path), indent=2)
