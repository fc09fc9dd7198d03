"""The sync command."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import GOOD, WARNING, Line, progress_bar
from starkeep.cli.wording import command_field, counted, fields
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.sync.exchange import SyncReport


def sync(
    ctx: Context,
    folder: Annotated[str, Argument(metavar="FOLDER", help="One that your machines share.")],
    add: Annotated[bool, Option("--add", help="Sync this workspace too.")] = False,
    join: Annotated[
        str | None, Option(metavar="NAME", help="This workspace is that one in the folder.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="Sync every workspace, here and in the folder.")
    ] = False,
    stop: Annotated[bool, Option("--stop", help="Stop syncing this workspace.")] = False,
) -> None:
    """Keep workspaces in step with other machines."""
    if add + (join is not None) + every + stop > 1:
        raise InvalidInputError("Give only one of --add, --join, --all and --stop.")
    if join == "":
        raise InvalidInputError("--join takes the name or id of a workspace in the folder.")
    run = Invocation.of(ctx)
    shared = run.keep.sync_folder(folder)
    if stop:
        shared.remove(run.workspace)
    elif every:
        shared.add_all()
    elif add or join or run.chosen_workspace or not shared.is_used:
        shared.add(run.workspace, join=join or "", apart=add or shared.is_used)
    with progress_bar(quiet=run.json) as progress:
        report = shared.sync(lambda done: progress(f"Synced {counted(done, 'record')}", done, None))
    stopped = [Line(("Stopped syncing ", GOOD), run.workspace.path)] if stop else []
    run.answer(to_plain(report), [*stopped, *_lines(report)])


def _lines(report: "SyncReport") -> Iterator[Line]:
    yield Line(
        ("Sent ", GOOD), f"{counted(report.sent, 'record')} and received {report.received:,}."
    )
    yield from fields("Workspaces", ([path] for path in report.workspaces))
    yield from fields("Sealed", ([f"{path} was not synced"] for path in report.withheld))
    yield from fields("Not synced", ([f"{o.name} ({o.id})"] for o in report.offered))
    if report.offered:
        yield Line("To sync one of those too, run this in its project with --add or --join NAME.")
    yield from fields("Skipped", ([f"{why}: {n:,}"] for why, n in report.skipped.most_common()))
    yield from fields("Unreadable", ([(problem, WARNING)] for problem in report.problems))
    if report.waiting:
        files = counted(len(report.waiting), "file")
        yield Line((f"Waiting for the rest of {files}, or for what came before.", WARNING))
    if report.erased:
        yield Line(f"Erased from {counted(report.erased, 'record')}, as another machine did.")
    for place in report.holding:
        advice = " Sync on that machine or, if it is gone for good, delete the subfolder."
        yield Line((f"{place} still holds erased text.", WARNING), advice)
    if report.pending:
        yield Line(
            ("Erasing has not finished.", WARNING), " Close your agents and run: starkeep erase"
        )
    if report.conflicts:
        yield command_field(counted(report.conflicts, "conflict"), "starkeep review")
