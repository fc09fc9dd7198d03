"""Commands that copy the whole store: backup, restore and move."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Yes
from starkeep.cli.screen import GOOD, WARNING, Line, progress_bar
from starkeep.cli.wording import command_field, counted, field, shell_word
from starkeep.domain.errors import InvalidInputError

if TYPE_CHECKING:
    from starkeep.api.moving import Moved
    from starkeep.api.restoring import Restored

_RESTART = "Restart the agents that are running, so that they follow."


def backup(
    ctx: Context,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="PATH", help="A new file or a folder, not the home's."),
    ] = None,
) -> None:
    """Copy the whole store to one checked file."""
    run = _whole_store(ctx)
    with _busy(run, "Backing up"):
        path = run.keep.backup(output)
    size_bytes = path.stat().st_size
    lines = [
        Line(("Backed up ", GOOD), f"{size_bytes / 1e6:,.1f} MB to {path}"),
        command_field("To restore", f"starkeep restore {shell_word(str(path))}"),
    ]
    run.answer({"path": str(path), "bytes": size_bytes}, lines)


def restore(
    ctx: Context,
    path: Annotated[
        str | None, Argument(metavar="FILE", help="By default, the home's latest backup.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Put a backup in the store's place. The store that it replaces is kept."""
    from starkeep.api.keep import Keep, default_home
    from starkeep.api.restoring import chosen_backup
    from starkeep.store.location import url_for

    run, home = _whole_store(ctx), default_home().absolute()
    file = chosen_backup(home, None if path is None else Path(path).expanduser())
    about = [field("Backup", str(file))]
    if url_for(home):
        about.append(Line(("The store is shared: this changes it for every machine.", WARNING)))
    run.confirm("Replace the whole store with it?", yes=yes, about=about)
    with _busy(run, "Restoring"):
        restored = Keep.restore(file)
    run.answer(restored, _restored_lines(restored))


def move(
    ctx: Context,
    to: Annotated[str, Argument(metavar="postgres|sqlite", help="Where the store goes.")],
    with_sealed: Annotated[
        bool, Option("--with-sealed", help="Let sealed workspaces go to PostgreSQL too.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Carry the store to the PostgreSQL database in $STARKEEP_DATABASE_URL, or back."""
    from starkeep.api.keep import Keep
    from starkeep.api.moving import POSTGRES

    run = _whole_store(ctx)
    if to == POSTGRES:
        about = [Line("Everyone with the database's URL will be able to read and change it all.")]
        run.confirm("Move the store there?", yes=yes, about=about)
    with _busy(run, "Moving"):
        moved = Keep.move(to, with_sealed=with_sealed)
    run.answer(moved, _moved_lines(moved))


def _whole_store(ctx: Context) -> Invocation:
    run = Invocation.of(ctx)
    if run.named_workspace is not None:
        raise InvalidInputError("This covers every workspace. For one, use export and import.")
    return run


@contextmanager
def _busy(run: Invocation, doing: str) -> Iterator[None]:
    with progress_bar(quiet=run.json) as progress:
        progress(doing, 0, None)
        yield


def _restored_lines(restored: "Restored") -> Iterator[Line]:
    yield Line(("Restored ", GOOD), restored.backup)
    if restored.was_damaged:
        yield Line(f"The damaged store is kept in {restored.replaced}")
        yield Line((_RESTART, WARNING))
    elif restored.replaced:
        yield command_field("To undo", f"starkeep restore {shell_word(restored.replaced)}")
    if not restored.knew_erasures:
        yield Line(("If you erased anything after that backup was made, erase it again.", WARNING))


def _moved_lines(moved: "Moved") -> Iterator[Line]:
    from starkeep.store.location import URL_VARIABLE, url_in_environment

    yield Line(("Moved and verified ", GOOD), f"{counted(moved.rows, 'row')}.")
    yield field("From", moved.source)
    yield field("To", moved.target)
    if moved.backup:
        yield field("Backup", moved.backup)
    else:
        yield Line("The database still has its copy. Drop it when no machine needs it.")
        if url_in_environment():
            yield Line((f"Unset {URL_VARIABLE}, or Starkeep goes on using the database.", WARNING))
    yield Line(_RESTART)
