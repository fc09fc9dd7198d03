"""One conversation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from starkeep.context.recall_block import recall_block
from starkeep.domain.clock import When, moment
from starkeep.domain.hits import Context
from starkeep.domain.messages import SessionDetails
from starkeep.domain.weights import Weights
from starkeep.memory import recording

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace


class Session:
    def __init__(self, workspace: "Workspace", name: str) -> None:
        self.workspace = workspace
        self.name = name

    def context(self, prompt: str, now: When | None = None) -> Context:
        """What to add to this prompt. The session's own messages are not given back to it."""
        reader = self.workspace.reader(self.name)
        return recall_block(self.workspace.library, reader, prompt, moment(now), Weights())

    def describe(self, *, host: str = "", branch: str = "", files: Iterable[str] = ()) -> None:
        """Note where a recorded session ran, and the files that it changed."""
        paths = (files,) if isinstance(files, str) else tuple(files)
        with self.workspace.writing() as writing:
            recording.describe(writing, SessionDetails(self.name, host, branch=branch, files=paths))
