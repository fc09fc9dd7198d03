"""The table of commands, the options that they share, and how they fail."""

import sys
from importlib import import_module
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperArgument, TyperGroup

from starkeep.cli import is_closed_pipe
from starkeep.cli.invocation import Invocation
from starkeep.cli.late_checks import check_late
from starkeep.cli.screen import notify
from starkeep.domain.errors import BadFileError, InvalidInputError, StarkeepError


class Entry(NamedTuple):
    module: str
    function: str
    """Or a Typer application, for a command that has commands of its own."""
    takes_any_text: bool = False
    """An argument such as `--force` is then text, and no unknown option."""


SECTIONS = {
    "Get started": {
        "demo": Entry("demo", "demo"),
        "setup": Entry("setup", "setup"),
        "import": Entry("files", "import_files"),
        "ui": Entry("serve", "ui"),
        "doctor": Entry("doctor", "doctor"),
    },
    "Find": {
        "search": Entry("recall", "search", takes_any_text=True),
        "list": Entry("browsing", "list_memories"),
        "show": Entry("browsing", "show"),
        "recent": Entry("browsing", "recent"),
        "context": Entry("recall", "context", takes_any_text=True),
        "log": Entry("log", "log"),
        "stats": Entry("browsing", "stats"),
    },
    "Save and correct": {
        "remember": Entry("memories", "remember", takes_any_text=True),
        "edit": Entry("memories", "edit", takes_any_text=True),
        "pin": Entry("memories", "pin"),
        "link": Entry("memories", "link"),
        "merge": Entry("memories", "merge"),
        "promote": Entry("memories", "promote"),
        "review": Entry("review", "app"),
    },
    "Tasks and sessions": {
        "task": Entry("tasks", "app"),
        "session": Entry("sessions", "app"),
    },
    "Forget and pause": {
        "forget": Entry("forgetting", "forget"),
        "erase": Entry("forgetting", "erase_text"),
        "revoke": Entry("forgetting", "revoke"),
        "off": Entry("workspaces", "off"),
        "on": Entry("workspaces", "on"),
    },
    "Settings": {
        "workspace": Entry("workspaces", "app"),
        "config": Entry("settings", "config"),
        "weights": Entry("settings", "weights"),
        "embeddings": Entry("embeddings", "app"),
        "distil": Entry("distil", "distil"),
    },
    "Look after the store": {
        "backup": Entry("keeping", "backup"),
        "restore": Entry("keeping", "restore"),
        "export": Entry("export", "export"),
        "sync": Entry("sync", "sync"),
        "move": Entry("keeping", "move"),
        "tidy": Entry("tidy", "tidy"),
        "reindex": Entry("files", "reindex"),
    },
    "For other programs": {
        "hook": Entry("hook", "hook"),
        "mcp": Entry("mcp", "mcp"),
        "serve": Entry("serve", "serve"),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
# What other tools call the same thing, which no spelling suggestion would find.
_OTHER_NAMES = {
    "add": "remember", "save": "remember", "find": "search", "recall": "search", "ls": "list",
    "delete": "forget", "remove": "forget", "rm": "forget", "dashboard": "ui", "status": "doctor",
    "init": "setup", "install": "setup", "uninstall": "setup --remove", "version": "--version",
}  # fmt: skip
_SHARED_OPTIONS = ("workspace", "json")
# Plain help appears at once; Rich's takes longer to load than a search does to run.
_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class _LazyGroup(TyperGroup):
    """Builds only the command that is asked for, so that more commands cost no start-up time."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _OTHER_NAMES:
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {_OTHER_NAMES[cmd_name]!r}?")
        if cmd_name not in COMMANDS:
            # Typer suggests a spelling from among the commands that are built.
            self.commands = {name: self._build(name) for name in COMMANDS}
            return None
        return self._build(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def _summary(self, name: str) -> str:
        """Its first sentence, which Typer would cut to fit."""
        return str(self._build(name).get_short_help_str(sys.maxsize))

    def _build(self, name: str) -> Any:
        entry = COMMANDS[name]
        target = getattr(import_module(f"starkeep.cli.{entry.module}"), entry.function)
        holder = typer.Typer(**_PLAIN)
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=name)
        else:
            settings = {"ignore_unknown_options": entry.takes_any_text}
            holder.command(name, context_settings=settings)(target)
        command = typer.main.get_group(holder).commands[name]
        for each in (command, *getattr(command, "commands", {}).values()):
            _hide_python_types(each)
            each.params += [option for option in self.params if option.name in _SHARED_OPTIONS]
        return command


def _hide_python_types(command: Any) -> None:
    """Typer would print `ID <list[str]>` in the help."""
    for param in command.params:
        if isinstance(param, TyperArgument):
            param.display_type_rich = lambda ctx: ""  # type: ignore[method-assign]


def _note_workspace(ctx: typer.Context, named: str | None) -> None:
    if named is not None:
        Invocation.of(ctx).named_workspace = named


def _note_json(ctx: typer.Context, wanted: bool) -> None:
    Invocation.of(ctx).json |= bool(wanted)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"starkeep {version('starkeep')}")
        raise typer.Exit


app = typer.Typer(cls=_LazyGroup, **_PLAIN)


@app.callback(invoke_without_command=True, epilog="For more on one: starkeep COMMAND --help")
def starkeep(
    ctx: typer.Context,
    workspace: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="A project's folder or a workspace's id. By default, the current folder.",
            callback=_note_workspace,
            expose_value=False,
        ),
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print JSON.", callback=_note_json, expose_value=False)
    ] = False,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Long-term memory for AI agents. To see it work, run: starkeep demo"""
    if not ctx.invoked_subcommand:
        print(ctx.get_help())


def run(args: list[str]) -> int:
    if args[:1] in (["help"], ["-h"]):
        args = [*args[1:], "--help"]
    check_late()
    # Typer's own runner would box its errors and, on Windows, expand a query such as `*`.
    root = typer.main.get_command(app)
    try:
        try:
            with root.make_context("starkeep", args) as ctx:
                root.invoke(ctx)
        finally:
            sys.stdout.flush()
    except typer.Exit as done:
        return done.exit_code
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "starkeep")
        message = error.format_message()
        message += "" if message.endswith((".", "?")) else "."
        message += " Put quotes around text that has spaces." * ("extra argument" in message)
        return _fail(InvalidInputError.code, f"{message} See: {command} --help", status=2)
    except StarkeepError as error:
        return _fail(error.code, str(error))
    except OSError as error:
        if is_closed_pipe(error):
            raise
        where = f"{error.filename}: " if error.filename else ""
        return _fail(BadFileError.code, f"{where}{error.strerror or error}.")
    return 0


def _fail(code: str, message: str, status: int = 1) -> int:
    notify(code, message)
    return status
