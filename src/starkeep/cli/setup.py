"""The command that connects hosts."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from starkeep.cli.files import import_files
from starkeep.cli.invocation import Invocation, ask
from starkeep.cli.options import Yes
from starkeep.cli.screen import BOLD, DIM, GOOD, Line, Screen
from starkeep.cli.wording import command_field, field, fields, shell_word

if TYPE_CHECKING:
    from starkeep.hosts.setup import Plan

_HOSTS = "dsh, claude-code, codex, cursor, vscode, gemini or claude-desktop"


def setup(
    ctx: Context,
    host: Annotated[
        str | None, Argument(metavar="HOST", help=f"{_HOSTS}. By default, all that are installed.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Undo it. Memories stay.")] = False,
    yes: Yes = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan, and stop.")] = False,
) -> None:
    """Connect the agents on this machine."""
    from starkeep.api.keep import default_home
    from starkeep.hosts.setup import Plan

    run, home = Invocation.of(ctx), default_home().absolute()
    plan = Plan(home, host, remove=remove)
    applies, logs = plan.changes_anything and not dry_run, plan.past_sessions()
    report = {"hosts": plan.hosts, "applied": False, "past_sessions": [str(p) for p in logs]}
    if not (applies and yes and run.json):
        run.answer(report, _plan_lines(plan, remove))
    if applies:
        run.confirm("Make these changes?", yes=yes)
        # Hosts rewrite their settings as they run, and the question may have waited long.
        Plan(home, host, remove=remove).apply()
        run.answer(report | {"applied": True}, _done_lines(plan, home, remove))
        if logs and not run.json:
            _offer_import(ctx, logs, may_ask=run.can_ask and not yes)
    elif plan.changes_anything and not run.json:
        Screen().show([Line("This was a dry run: nothing was changed.")])


def _plan_lines(plan: "Plan", remove: bool) -> Iterator[Line]:
    if not plan.hosts:
        yield Line(f"Found no host. To name one, run starkeep setup with {_HOSTS}.")
    for planned in plan.hosts:
        yield Line((planned.title, BOLD))
        yield from (Line(change, indent=2) for change in planned.changes)
        if not planned.changes:
            yield Line(("Nothing to remove." if remove else "Connected already.", DIM), indent=2)


def _done_lines(plan: "Plan", home: Path, remove: bool) -> Iterator[Line]:
    yield Line()
    yield Line(("Done.", GOOD))
    yield from fields("Next", ([step] for planned in plan.hosts for step in planned.next_steps))
    if remove:
        yield field("Kept", f"Your memories stay in {home} until you delete that folder.")
    else:
        yield command_field("To check", "starkeep doctor")


def _offer_import(ctx: Context, logs: list[Path], *, may_ask: bool) -> None:
    folders = [str(folder) for folder in logs]
    question = f"Import past sessions from {', '.join(folders)}? [y/N]"
    if may_ask and ask(question) in ("y", "yes"):
        import_files(ctx, folders)
    else:
        command = " ".join(["starkeep import", *map(shell_word, folders)])
        Screen().show([command_field("To import", command)])
