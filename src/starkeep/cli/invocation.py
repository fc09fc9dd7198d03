"""What every command starts from: the shared options, the store and the workspace."""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import typer

import starkeep
from starkeep.cli.screen import Line, Screen, one_line, print_json
from starkeep.domain.errors import InvalidInputError, NotFoundError, StarkeepError

if TYPE_CHECKING:
    from starkeep import Keep, Workspace


class UnconfirmedError(StarkeepError):
    code = "confirmation_required"


class Invocation:
    def __init__(self, ctx: typer.Context) -> None:
        self._ctx = ctx
        self.named_workspace: str | None = None
        self.json = False
        self.starts_embedding = True

    @classmethod
    def of(cls, ctx: typer.Context) -> Self:
        """The same one for a command and for the groups above it."""
        invocation: Self = ctx.meta.setdefault(__name__, cls(ctx))
        return invocation

    @cached_property
    def keep(self) -> "Keep":
        keep: Keep = starkeep.Keep.open()
        self._ctx.find_root().call_on_close(keep.close)
        self._ctx.find_root().call_on_close(self._embed_in_background)
        return keep

    def _embed_in_background(self) -> None:
        from starkeep.hosts.background import embed_if_due

        if self.starts_embedding:
            embed_if_due(self.keep)

    @property
    def chosen_workspace(self) -> "Workspace | None":
        """None unless --workspace was given."""
        return None if self.named_workspace is None else self.find_workspace(self.named_workspace)

    @cached_property
    def workspace(self) -> "Workspace":
        return self.chosen_workspace or self.keep.workspace()

    def find_workspace(self, named: str) -> "Workspace":
        """By its id or its folder. Imported sessions can name folders that are gone."""
        folder = os.path.realpath(os.path.expanduser(named))  # noqa: PTH111 (Path's can raise)
        if named and os.path.isdir(folder):  # noqa: PTH112
            return self.keep.workspace(folder)
        paths = {os.path.normcase(path) for path in (named.rstrip("\\/"), folder) if named}
        for known in self.keep.workspaces():
            if known.id == named or os.path.normcase(known.path) in paths:
                return known
        raise NotFoundError(
            f"{named!r} is neither a folder nor a known workspace. See: starkeep workspace list"
        )

    def answer(self, data: Any, lines: Iterable[Line]) -> None:
        """Print the data for a program, or the lines for a person."""
        if self.json:
            print_json(data)
        else:
            Screen().show(lines)

    @property
    def can_ask(self) -> bool:
        return not self.json and sys.stdin is not None and sys.stdin.isatty()

    def confirm(self, question: str, *, yes: bool, about: Iterable[Line] = ()) -> None:
        """Go on only with the owner's word: an agent's shell has no terminal."""
        if yes:
            return
        if not self.can_ask:
            raise UnconfirmedError(
                "Nothing was changed. This needs the owner: confirm in a terminal, or add --yes."
            )
        Screen().show([*about, Line()])
        if ask(f"{question} [y/N]") not in ("y", "yes"):
            raise UnconfirmedError("Nothing was changed.")


def ask(question: str) -> str | None:
    """The answer in lower case, or None once input has ended."""
    sys.stdout.flush()
    print(one_line(question), end=" ", file=sys.stderr, flush=True)
    if answer := sys.stdin.buffer.readline():
        return answer.decode(errors="replace").strip().lower()
    print(file=sys.stderr)
    return None


def text_or_stdin(given: str) -> str:
    if given != "-":
        return given
    try:
        return sys.stdin.read() if sys.stdin else ""
    except UnicodeDecodeError:
        raise InvalidInputError("Standard input is not UTF-8 text.") from None
