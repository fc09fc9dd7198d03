"""What many requests share."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from starkeep.api.keep import Keep
from starkeep.api.session import Session
from starkeep.api.workspace import Workspace
from starkeep.domain.errors import InvalidInputError

Count = Annotated[int, Field(ge=0, lt=2**53)]
Time = Annotated[str, Field(description="ISO 8601. Without an offset, the server's local time.")]
WorkspaceName = Annotated[str, Field(description="A folder's absolute path, or a workspace's id.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def options(self, *without: str) -> dict[str, Any]:
        """The fields that were given, as keywords, so that the API's defaults hold for the rest."""
        return self.model_dump(exclude_none=True, exclude={"workspace", "id", *without})


class Anywhere(Body):
    workspace: WorkspaceName | None = None

    def chosen(self, keep: Keep) -> Workspace | None:
        return None if self.workspace is None else find_workspace(keep, self.workspace)

    def places(self, keep: Keep) -> list[Workspace]:
        """The chosen workspace, or all."""
        chosen = self.chosen(keep)
        return [chosen] if chosen else keep.workspaces()

    def ids(self, keep: Keep) -> list[str]:
        """Of those in which anything is stored."""
        return [id for one in self.places(keep) if (id := one.id)]


class InWorkspace(Body):
    workspace: WorkspaceName

    def place(self, keep: Keep) -> Workspace:
        return find_workspace(keep, self.workspace)


class InSession(InWorkspace):
    session: str

    def chat(self, keep: Keep) -> Session:
        return self.place(keep).session(self.session)


class OneRecord(InWorkspace):
    id: str


class Latest(InWorkspace):
    limit: Count | None = None


def find_workspace(keep: Keep, name: str) -> Workspace:
    return keep.workspace(name) if Path(name).is_absolute() else keep.workspace_by_id(name)


def absolute(path: str) -> str:
    """The server's own folder means nothing to its callers."""
    if "\0" in path or not Path(path).is_absolute():
        raise InvalidInputError(f"{path!r:.200} is not an absolute path.")
    return path
