"""The export command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Kind, Layer, Scope
from starkeep.cli.screen import GOOD, Line
from starkeep.cli.wording import counted
from starkeep.domain.errors import BadFileError
from starkeep.domain.ids import new_id
from starkeep.domain.memories import STATUSES
from starkeep.system import files
from starkeep.system.paths import real_path

_STATUSES = ", ".join(STATUSES)


def export(
    ctx: Context,
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="- is standard output.")
    ] = "-",
    format: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", help="jsonl, or markdown as for a file named .md."),
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="TYPE", help="messages, memories or tasks. Repeatable.")
    ] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="From this date or time on.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", help="Up to it, and not on it.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Only its messages.")] = None,
    kind: Kind = None,
    layer: Layer = None,
    scope: Scope = None,
    status: Annotated[str | None, Option("--status", metavar="STATUS", help=_STATUSES)] = None,
    tag: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Repeat it to need several.")
    ] = None,
) -> None:
    """Export as JSON Lines, which import reads back, or as Markdown."""
    run = Invocation.of(ctx)
    is_markdown = output.casefold().endswith((".md", ".markdown"))
    lines = run.keep.export(
        workspace=run.chosen_workspace,
        format=format or ("markdown" if is_markdown else "jsonl"),
        only=only or (),
        since=since,
        before=before,
        session=session or "",
        kind=kind or "",
        layer=layer or "",
        scope=scope or "",
        status=status or "",
        tags=tag or (),
    )
    if output == "-":
        sys.stdout.writelines(lines)
        return
    file = _export_target(output, run.keep.home)
    _write_privately(file, lines)
    run.keep.note_copy(file)
    size = file.stat().st_size
    done = Line(("Exported ", GOOD), f"{counted(size, 'byte')} to {file}")
    run.answer({"file": str(file), "bytes": size}, [done])


def _export_target(named: str, home: Path) -> Path:
    from starkeep.store.schema import STORE_FILE

    file = real_path(named)
    # By name, which also spares its journals and the stores of other homes.
    is_store = file.name.casefold().startswith(STORE_FILE)
    if is_store or file.is_relative_to(real_path(home / "index")):
        raise BadFileError(f"{named} is the place of a store's own files. Choose another name.")
    if file.exists() and not file.is_file():
        raise BadFileError(f"{named!r} is not a regular file. Name a file to write.")
    return file


def _write_privately(file: Path, lines: Iterable[str]) -> None:
    """For its owner alone, and whole or not at all."""
    draft = file.with_name(f".starkeep-{new_id('d')}.tmp")
    try:
        try:
            files.create_private(draft)
            with draft.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(lines)
            files.put_in_place(draft, file)
        finally:
            files.remove(draft)
    except OSError as error:
        raise BadFileError(f"Cannot write {file}: {error.strerror}.") from error
