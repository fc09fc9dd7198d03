"""Arguments and options that several commands take. The API checks their values."""

from typing import Annotated

from typer import Argument, Option

from starkeep.domain.memories import KINDS, LAYERS, SCOPES, TODO_STATES

Id = Annotated[str, Argument(metavar="ID", help="An id, or its first 8 or more characters.")]
Ids = Annotated[list[str], Argument(metavar="ID", help="One or more ids.")]
Kind = Annotated[str | None, Option("--kind", metavar="KIND", help=", ".join(KINDS))]
Layer = Annotated[str | None, Option("--layer", metavar="LAYER", help=", ".join(LAYERS))]
Scope = Annotated[str | None, Option("--scope", metavar="SCOPE", help=", ".join(SCOPES))]
Todo = Annotated[str | None, Option(metavar="STATE", help=", ".join(TODO_STATES))]
Limit = Annotated[int, Option(metavar="N", help="Show at most this many.")]
AllWorkspaces = Annotated[bool, Option("--all", help="Cover every workspace.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
Revision = Annotated[
    int | None, Option(metavar="N", help="Fail if it is no longer at this revision.")
]
