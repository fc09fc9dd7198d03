"""Commands that work on the whole store: import, export and reindex."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Kind, Layer
from starkeep.cli.screen import GOOD, WARNING, Line, progress_bar
from starkeep.cli.wording import command_field, counted, field, fields, shell_word
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.formats.importing import ImportReport
    from starkeep.memory.recording import Tally

_USUAL_FOLDERS = "~/.dsh/sessions, ~/.claude/projects or ~/.codex/sessions"


def import_files(
    ctx: Context,
    paths: Annotated[
        list[str] | None, Argument(metavar="PATH", help=f"Such as {_USUAL_FOLDERS}.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count, and change nothing.")] = False,
    undo: Annotated[str | None, Option(metavar="IMPORT_ID", help="Take an import back.")] = None,
) -> None:
    """Import session logs, nebula files or an export."""
    run = Invocation.of(ctx)
    if undo is not None:
        if paths or dry_run:
            raise InvalidInputError("--undo takes an import's id, and no path or --dry-run.")
        undone = run.keep.undo_import(undo)
        restored = f", and undid {counted(undone.updated, 'update')}" * bool(undone.updated)
        run.answer(_totals(undone), [Line(("Removed ", GOOD), _contents(undone), restored, ".")])
        return
    # An empty argument would mean the current folder.
    if not paths or not all(paths):
        raise InvalidInputError(f"Name a file or folder to import, such as {_USUAL_FOLDERS}.")
    with progress_bar(quiet=run.json) as progress:
        report = run.keep.import_files(
            _expanded(paths), into=run.chosen_workspace, dry_run=dry_run, progress=progress
        )
    run.answer(_totals(report) | {"dry_run": dry_run}, _report_lines(report, dry_run))


def export(
    ctx: Context,
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="- is standard output.")
    ] = "-",
    kind: Kind = None,
    layer: Layer = None,
) -> None:
    """Export the store as JSON Lines, which import reads back."""
    run = Invocation.of(ctx)
    lines = run.keep.export(workspace=run.chosen_workspace, kind=kind or "", layer=layer or "")
    if output == "-":
        sys.stdout.writelines(lines)
        return
    file = _export_target(output, run.keep.home)
    _write_privately(file, lines)
    run.keep.note_copy(file)
    size = file.stat().st_size
    done = Line(("Exported ", GOOD), f"{counted(size, 'byte')} to {file}")
    run.answer({"file": str(file), "bytes": size}, [done])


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
        for found in ([] if os.path.lexists(path) else sorted(glob(path))) or [path]  # noqa: PTH207
    ]


def _totals(tally: "Tally") -> dict[str, Any]:
    return {"added": tally.added, "skipped": tally.skipped, **to_plain(tally)}


def _contents(tally: "Tally") -> str:
    links = f", with {counted(tally.links, 'link')}" * bool(tally.links)
    return f"{counted(tally.messages, 'message')} and {counted(tally.memories, 'memory')}{links}"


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


def _export_target(named: str, home: Path) -> Path:
    from starkeep.store.schema import STORE_FILE

    file = Path(os.path.realpath(os.path.expanduser(named)))  # noqa: PTH111 (Path's can raise)
    # By name, which also spares its journals and the stores of other homes.
    is_store = file.name.casefold().startswith(STORE_FILE)
    if is_store or file.is_relative_to((home / "index").resolve()):
        raise BadFileError(f"{named} is the place of a store's own files. Choose another name.")
    if file.exists() and not file.is_file():
        raise BadFileError(f"{named!r} is not a regular file. Name a file to write.")
    return file


def _write_privately(file: Path, lines: Iterable[str]) -> None:
    """For its owner alone, and whole or not at all."""
    from tempfile import mkstemp

    try:
        handle, temporary = mkstemp(prefix=".starkeep-", suffix=".tmp", dir=file.parent)
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(lines)
                stream.flush()
                os.fsync(handle)
            Path(temporary).replace(file)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise BadFileError(f"Cannot write {file}: {error.strerror}.") from error
