"""Commands for workspaces, and the switch that stops capture and recall."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from starkeep.cli.browsing import off_lines, stats_lines
from starkeep.cli.forgetting import erase_after_preview
from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Yes
from starkeep.cli.screen import BOLD, GOOD, ID, WARNING, Line, one_line
from starkeep.cli.wording import dotted
from starkeep.domain.errors import NotFoundError
from starkeep.domain.plain import to_plain
from starkeep.domain.workspaces import WorkspaceRecord

app = Typer(help="List, rename, merge, seal and erase workspaces.")

Everywhere = Annotated[bool, Option("--everywhere", help="In every workspace.")]


def off(ctx: Context, everywhere: Everywhere = False) -> None:
    """Stop capture and recall."""
    _switch(Invocation.of(ctx), on=False, everywhere=everywhere)


def on(ctx: Context, everywhere: Everywhere = False) -> None:
    """Resume capture and recall."""
    _switch(Invocation.of(ctx), on=True, everywhere=everywhere)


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
    if not (folder and Path(folder).expanduser().is_dir()):
        raise NotFoundError(f"There is no folder {folder!r}.")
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


def _switch(run: Invocation, *, on: bool, everywhere: bool) -> None:
    here = run.workspace
    (run.keep if everywhere else here).switch(on=on)
    state = ("on", GOOD) if on else ("off", WARNING)
    where = "everywhere" if everywhere else f"in {here.path}"
    lines = [Line("Capture and recall are ", state, f" {where}.")]
    if not on:
        lines.append(Line("To resume: starkeep on" + " --everywhere" * everywhere))
    elif everywhere:
        lines.append(Line("A workspace that was turned off by itself stays off."))
    run.answer({"on": on, "everywhere": everywhere}, lines)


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
