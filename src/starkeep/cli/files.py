"""Commands that work on the whole store: import and reindex."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation, ask
from starkeep.cli.options import Yes
from starkeep.cli.screen import GOOD, WARNING, Line, Screen, progress_bar
from starkeep.cli.wording import command_field, counted, field, fields, shell_word
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.formats.importing import ImportReport
    from starkeep.hosts.history import History
    from starkeep.memory.recording import Tally

_TO_MESSAGES = "--notes-to-messages"


def import_files(
    ctx: Context,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH", help="Files or folders. By default, what this machine has."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count, and change nothing.")] = False,
    undo: Annotated[str | None, Option(metavar="IMPORT_ID", help="Take an import back.")] = None,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as gbk or utf-16.")] = "UTF-8",
    dates: Annotated[
        str, Option(metavar="ORDER", help="day-first or month-first, for 01/02/2026.")
    ] = "",
    to_messages: Annotated[
        bool, Option(_TO_MESSAGES, help="Undo Memory Framework's one note for each message.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Import chats, session logs, notes, commits or another tool's memory."""
    run = Invocation.of(ctx)
    if undo is not None or to_messages:
        if paths or dry_run or (undo is not None and to_messages):
            raise InvalidInputError(
                f"--undo and {_TO_MESSAGES} each go alone, with no path or --dry-run."
            )
        return _to_messages(run) if undo is None else _undo(run, undo)
    # An empty argument would mean the current folder.
    if paths and not all(paths):
        raise InvalidInputError("Name a file or folder to import, or nothing to look for some.")
    chosen = _expanded(paths) if paths else _history(run, yes=yes or dry_run)
    with progress_bar(quiet=run.json) as progress:
        report = run.keep.import_files(
            chosen,
            into=run.chosen_workspace,
            dry_run=dry_run,
            progress=progress,
            encoding=encoding,
            dates=dates,
        )
    run.answer(_totals(report) | {"dry_run": dry_run}, _report_lines(report, dry_run))
    if report.automatic_notes and not (dry_run or run.json):
        _offer_messages(run, report.automatic_notes, may_ask=run.can_ask and not yes)
    return None


def _history(run: Invocation, *, yes: bool) -> list[str]:
    from starkeep.hosts.history import find_history

    if not (found := find_history()):
        raise NotFoundError(
            "Found no session logs or earlier memory on this machine. Name a file or folder."
        )
    if not run.json:
        Screen().show(fields("Found", ([_described(each)] for each in found)))
    run.confirm("Import all of these? They stay as they are.", yes=yes)
    return [each.path for each in found]


def _described(history: "History") -> str:
    size = f"{counted(history.files, 'file')}, {history.size_bytes / 1e6:,.1f} MB"
    return f"{history.name} in {history.path} ({size})"


def _undo(run: Invocation, import_id: str) -> None:
    undone = run.keep.undo_import(import_id)
    restored = f", and undid {counted(undone.updated, 'update')}" * bool(undone.updated)
    run.answer(_totals(undone), [Line(("Removed ", GOOD), _contents(undone), restored, ".")])


def _offer_messages(run: Invocation, count: int, *, may_ask: bool) -> None:
    about = (
        f"Memory Framework made {counted(count, 'note')} by copying messages, each for one session "
        "or task. As plain messages they would leave the list of memories, and be recalled in "
        "their whole workspace."
    )
    Screen().show([Line(), Line(about)])
    if may_ask and ask("Turn them back into messages? [y/N]") in ("y", "yes"):
        _to_messages(run)
    else:
        Screen().show([command_field("To do so", f"starkeep import {_TO_MESSAGES}")])


def _to_messages(run: Invocation) -> None:
    count = run.keep.notes_to_messages()
    done = Line(("Turned ", GOOD), f"{counted(count, 'note')} back into messages.")
    run.answer({"notes": count}, [done])


def reindex(ctx: Context) -> None:
    """Rebuild the search index from the store."""
    run, indexed = Invocation.of(ctx), 0
    with progress_bar(quiet=run.json) as progress:

        def advance(passages: int) -> None:
            nonlocal indexed
            indexed += passages
            progress(f"Indexed {counted(indexed, 'passage')}", indexed, None)

        run.keep.reindex(advance)
    done = Line(("Rebuilt", GOOD), f" the index of {counted(indexed, 'passage')}.")
    run.answer({"passages": indexed}, [done])


def _expanded(paths: list[str]) -> list[str]:
    """Shells on Windows leave wildcards to the program."""
    from glob import glob

    return [
        found
        for path in map(os.path.expanduser, paths)
        for found in ([] if os.path.lexists(path) else sorted(glob(path, recursive=True))) or [path]  # noqa: PTH207
    ]


def _totals(tally: "Tally") -> dict[str, Any]:
    return {"added": tally.added, "skipped": tally.skipped, **to_plain(tally)}


def _contents(tally: "Tally") -> str:
    links = f", with {counted(tally.links, 'link')}" * bool(tally.links)
    tasks = f", {counted(n, 'task')}" if (n := getattr(tally, "tasks", 0)) else ""
    said, noted = counted(tally.messages, "message"), counted(tally.memories, "memory")
    return f"{said}{tasks} and {noted}{links}"


def _report_lines(report: "ImportReport", dry_run: bool) -> Iterator[Line]:
    yield Line(("Would import " if dry_run else "Imported ", GOOD), _contents(report), ".")
    yield from fields(
        "Read", ([f"{name}: {counted(n, 'file')}"] for name, n in report.files.items())
    )
    if report.updated:
        yield field("Updated", f"{report.updated:,}")
    yield from fields("Skipped", ([f"{why}: {n:,}"] for why, n in report.reasons.most_common()))
    yield from fields("Unreadable", ([(problem, WARNING)] for problem in report.problems))
    yield from fields("Workspaces", ([path] for path in report.workspaces))
    if dry_run:
        yield Line("This was a dry run: nothing was changed.")
    elif report.added or report.updated or report.links or report.others:
        one = len(report.workspaces) == 1
        where = f"--workspace {shell_word(report.workspaces[0])}" if one else "--all"
        yield Line()
        yield command_field("To search", f"starkeep search {where} QUERY")
        yield command_field("To undo", f"starkeep import --undo {report.id}")
