"""What uses the disk, and the command that gives some of it back."""

from collections.abc import Iterator

from typer import Context

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import GOOD, Line
from starkeep.cli.wording import counted, field


def tidy(ctx: Context) -> None:
    """Age out old tool output now, and shrink the store."""
    run = Invocation.of(ctx)
    before = sum(run.keep.disk_use().values())
    aged, used = run.keep.tidy(), run.keep.disk_use()
    freed = max(0, before - sum(used.values()))
    done = Line(("Freed ", GOOD), f"{_size(freed)}; {counted(aged, 'tool output')} aged out.")
    run.answer({"aged_out": aged, "freed_bytes": freed, "disk": used}, [done, *disk_lines(used)])


def disk_lines(used: dict[str, int]) -> Iterator[Line]:
    parts = ", ".join(f"{name} {_size(size)}" for name, size in used.items())
    yield field("Disk", f"{_size(sum(used.values()))} for all workspaces: {parts}")


def _size(size_bytes: int) -> str:
    return f"{size_bytes / 1e6:,.1f} MB" if size_bytes >= 1e6 else f"{size_bytes / 1e3:,.0f} kB"
