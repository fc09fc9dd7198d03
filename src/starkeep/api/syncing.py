"""Keeping workspaces in step with other machines through a shared folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from starkeep.domain.errors import InvalidInputError
from starkeep.recall.library import Library
from starkeep.store import syncing
from starkeep.sync import choosing, exchange
from starkeep.sync.choosing import Offer
from starkeep.sync.exchange import Progress, SyncReport
from starkeep.system.files import create_private_folder

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace


class SyncFolder:
    """The choice of workspaces is remembered. Only `sync` reads or writes records."""

    def __init__(self, library: Library, path: str) -> None:
        self._library, self._db, self._given = library, library.db, path

    def _path(self, *, may_be_new: bool = False) -> Path:
        return exchange.checked_folder(self._library, self._given, may_be_new=may_be_new)

    @property
    def is_used(self) -> bool:
        """Whether any workspace was ever chosen for it, at this path or one that it moved from."""
        folder = Path(self._given).expanduser().resolve()
        is_named = any(share.folder == str(folder) for share in syncing.shares(self._db))
        return is_named or bool(folder.is_dir() and choosing.shares_in(self._library, folder))

    def offered(self) -> list[Offer]:
        """The workspaces in it that this machine does not sync."""
        return choosing.offers(self._db, self._path())

    def add(self, workspace: "Workspace", *, join: str = "", apart: bool = True) -> None:
        """Choose a workspace. It joins the one there with its git remote or its path, if any.

        `join` names another, by id or name. Without `apart`, one that joins none is refused if the
        folder has others that it might have been meant to join.
        """
        folder = self._path(may_be_new=True)
        found = choosing.offers(self._db, folder)
        with workspace.writing(create=True) as writing:
            home = writing.reader.workspace_id
            offer = (
                choosing.named(found, join) if join else choosing.matching(self._db, found, home)
            )
            if found and not offer and not apart:
                names = ", ".join(f"{each.name} ({each.id})" for each in found)
                raise InvalidInputError(
                    f"{workspace.path} matches no workspace in the folder: {names}. Use --join "
                    "NAME if it is one of them, --add to share it beside them, or --all for all."
                )
            choosing.add(self._db, folder, home, offer)
            _ensure(folder)

    def add_all(self) -> None:
        """Choose every workspace here that is not sealed, and every one in the folder."""
        folder = self._path(may_be_new=True)
        with self._db.writing():
            choosing.add_all(self._db, folder)
            _ensure(folder)

    def remove(self, workspace: "Workspace") -> None:
        """The next sync takes this machine's files of it away. Every store keeps what it has."""
        with self._db.writing():
            choosing.stop(self._db, Path(self._given).expanduser().resolve(), workspace.id or "-")

    def sync(self, progress: Progress = lambda _: None) -> SyncReport:
        folder = self._path()
        if not self.is_used:
            raise InvalidInputError(f"No workspace is chosen for {folder}. Add one first.")
        return exchange.sync(self._library, folder, progress)


def _ensure(folder: Path) -> None:
    if not folder.exists():
        create_private_folder(folder)
