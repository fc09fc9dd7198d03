"""A store, opened. A hook loads this on every prompt, so the rarer jobs are imported late."""

import os
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from starkeep.api.workspace import Workspace
from starkeep.domain.clock import When, moment
from starkeep.domain.errors import BadFileError, InvalidInputError, NotFoundError
from starkeep.domain.memories import check_choice
from starkeep.domain.startup import LateModule
from starkeep.forgetting.erase_files import DRY_RUN_PREFIX, resume_if_quick
from starkeep.memory import places, workspaces
from starkeep.memory.recording import Tally
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library, Progress
from starkeep.store import erasing
from starkeep.store import workspaces as stored_workspaces
from starkeep.store.database import LOCK_TIMEOUT_S
from starkeep.store.schema import STORE_FILE, open_store

if TYPE_CHECKING:
    from starkeep.api import embeddings, moving, restoring, syncing
    from starkeep.api.embeddings import Embeddings
    from starkeep.api.moving import Moved
    from starkeep.api.restoring import Restored
    from starkeep.api.syncing import SyncFolder
    from starkeep.forgetting import erase, following, tidying, undo
    from starkeep.forgetting.erase import Erased
    from starkeep.formats import (
        archive,
        automatic_notes,
        importing,
        markdown_export,
        selection,
        text_file,
    )
    from starkeep.formats.importing import ImportReport
    from starkeep.memory import browsing, disk
    from starkeep.memory.browsing import Stats
    from starkeep.store import backups
else:
    embeddings = LateModule("api.embeddings")
    moving = LateModule("api.moving")
    restoring = LateModule("api.restoring")
    syncing = LateModule("api.syncing")
    erase = LateModule("forgetting.erase")
    following = LateModule("forgetting.following")
    tidying = LateModule("forgetting.tidying")
    undo = LateModule("forgetting.undo")
    archive = LateModule("formats.archive")
    automatic_notes = LateModule("formats.automatic_notes")
    importing = LateModule("formats.importing")
    markdown_export = LateModule("formats.markdown_export")
    selection = LateModule("formats.selection")
    text_file = LateModule("formats.text_file")
    browsing = LateModule("memory.browsing")
    disk = LateModule("memory.disk")
    backups = LateModule("store.backups")

PathLike = str | os.PathLike[str]

# How often a process that stays open looks for what other machines have erased.
FOLLOW_S = 10.0


def default_home() -> Path:
    return Path(os.environ.get("STARKEEP_HOME") or "~/.starkeep").expanduser()


def _chosen_home(home: PathLike | None) -> Path:
    return (Path(home).expanduser() if home else default_home()).absolute()


def _given_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(_checked_path(path)).expanduser()


def _checked_path(path: PathLike) -> str:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or "\0" in name:
        raise InvalidInputError(f"Expected the path of a file or folder, not {path!r:.60}.")
    return name


class Keep:
    """Safe to share between threads, and to open from many processes at once."""

    def __init__(self, home: Path, library: Library) -> None:
        self.home = home
        self.library = library
        self._followed_at = float("-inf")

    @classmethod
    def open(
        cls,
        home: PathLike | None = None,
        *,
        lock_timeout_s: float = LOCK_TIMEOUT_S,
        indexing: bool = True,
        database: str | None = None,
    ) -> Self:
        """Open the store in `home`, by default `$STARKEEP_HOME` or `~/.starkeep`, or create it.

        A caller that cannot wait turns `indexing` off, and leaves that work to others.
        `database` is a PostgreSQL URL, or empty for the home's SQLite file. By default it is
        `$STARKEEP_DATABASE_URL`, or else the URL that the home has saved.
        """
        folder = _chosen_home(home)
        db = open_store(folder, lock_timeout_s, database)
        try:
            resume_if_quick(db, folder)
            keep = cls(folder, Library(db, folder, indexing=indexing))
            keep._follow_erasing(hasty=not indexing)
        except BaseException:
            db.close()
            raise
        return keep

    @staticmethod
    def restore(
        path: PathLike | None = None, *, home: PathLike | None = None, database: str | None = None
    ) -> "Restored":
        """Put a backup, by default the latest, in place of a store, even one that will not open."""
        return restoring.restore(_chosen_home(home), _given_path(path), database)

    @staticmethod
    def move(
        to: str,
        *,
        home: PathLike | None = None,
        database: str | None = None,
        with_sealed: bool = False,
    ) -> "Moved":
        """Carry a store to `postgres` or back to `sqlite`, and check every row."""
        return moving.move(_chosen_home(home), to, database, with_sealed=with_sealed)

    def backup(self, path: PathLike | None = None) -> Path:
        """Copy the store to a checked file: in the home's `backups`, in a folder, or so named."""
        wanted = _given_path(path)
        # A Path drops the slash that says a folder is meant.
        if wanted and str(path).endswith(("/", os.sep)) and not wanted.is_dir():
            raise BadFileError(f"There is no folder {wanted}.")
        return backups.make_for_owner(self.library.db, self.home, wanted)

    def _follow_erasing(self, *, hasty: bool = True) -> None:
        if self.library.db.is_shared and time.monotonic() > self._followed_at + FOLLOW_S:
            self._followed_at = time.monotonic()
            following.follow(self.library.db, self.home, hasty=hasty)

    def close(self) -> None:
        self.library.close()
        self.library.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    @property
    def embeddings(self) -> "Embeddings":
        return embeddings.Embeddings(self.library)

    def workspace(self, path: PathLike = ".") -> Workspace:
        """The workspace that a folder belongs to. It is created by the first write."""
        self._follow_erasing()
        return Workspace(self.library, places.locate(_checked_path(path)))

    def workspace_by_id(self, workspace_id: str) -> Workspace:
        self._follow_erasing()
        if record := stored_workspaces.get(self.library.db, workspace_id):
            return Workspace(self.library, record)
        raise NotFoundError(f"No workspace has the id {workspace_id!r}.")

    def workspaces(self) -> list[Workspace]:
        return [Workspace(self.library, r) for r in stored_workspaces.everything(self.library.db)]

    def stats(self, *, now: When | None = None) -> "Stats":
        ids = [workspace.id for workspace in self.workspaces()]
        return browsing.stats(self.library.db, None, ids, moment(now))

    def switch(self, *, on: bool, now: When | None = None) -> None:
        """Stop or resume capture and recall in every workspace."""
        with self.library.db.writing():
            workspaces.switch(self.library.db, "", on, moment(now))

    def import_files(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        into: Workspace | None = None,
        dry_run: bool = False,
        progress: "importing.Progress" = lambda *_: None,
        encoding: str = "UTF-8",
        dates: str = "",
    ) -> "ImportReport":
        """Import files and folders. Sessions go to the workspace they ran in, or all `into` one.

        `dates` is `day-first` or `month-first`, for a table whose dates could be either.
        """
        import tempfile

        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        files = [Path(path).expanduser() for path in listed]
        if not files:
            raise InvalidInputError("Name at least one file or folder to import.")
        where, spelling = into.where if into else None, text_file.Spelling(encoding, dates)
        if not dry_run:
            self.finish_erasing()
            return importing.import_files(self.library, files, where, moment(), progress, spelling)
        # On a copy the counts are exact, and nobody waits for the lock.
        with tempfile.TemporaryDirectory(
            prefix=DRY_RUN_PREFIX, dir=self.home, ignore_cleanup_errors=True
        ) as folder:
            self.library.db.copy_to(Path(folder, STORE_FILE))
            with Keep.open(folder, database="") as copy:
                report = importing.import_files(
                    copy.library, files, where, moment(), progress, spelling
                )
        report.id = ""
        return report

    def notes_to_messages(self) -> int:
        """Turn Memory Framework's untouched automatic notes back into messages, and count them."""
        return automatic_notes.to_messages(self.library, moment())

    def undo_import(self, import_id: str) -> Tally:
        """Take back what an import added and updated, and count it."""
        with self.library.db.long_job(), self.library.db.writing():
            undone = undo.undo_import(
                Writing(self.library, workspaces.reader_in(None), moment()), import_id
            )
        self.library.sweep()
        self.library.catch_up()
        return undone

    def export(
        self, *, workspace: Workspace | None = None, format: str = "jsonl", **filters: Any
    ) -> Iterator[str]:
        """The lines of an export, of everything or of one workspace. See `Selection`."""
        writers = {"jsonl": archive.lines, "markdown": markdown_export.lines}
        check_choice("format", format, writers)
        reader = workspace.reader() if workspace else None
        return writers[format](self.library.db, reader, selection.Selection(**filters), moment())

    def sync_folder(self, path: PathLike) -> "SyncFolder":
        """A folder that other machines share, through which workspaces are kept in step."""
        return syncing.SyncFolder(self.library, _checked_path(path))

    def disk_use(self) -> dict[str, int]:
        """Bytes by what uses them, the largest first."""
        return disk.disk_use(self.library.db, self.home)

    def tidy(self, *, now: When | None = None) -> int:
        """Age out all that is due, give the space back, and count the tool outputs that went."""
        aged = tidying.tidy(self.library.db, moment(now))
        self.library.db.vacuum()
        self.library.db.truncate_log()
        return aged

    def note_copy(self, path: PathLike) -> None:
        """Remember where an export or backup was put, so that erasing can name it."""
        erasing.note_copy(self.library.db, str(Path(_checked_path(path)).expanduser().resolve()))

    def erase_text(self, text: str, *, preview: bool = False) -> "Erased":
        """Remove a text from every record, in every workspace, that repeats it."""
        plan = partial(erase.of_text, text)
        return erase.erase(self.library, workspaces.reader_in(None), plan, preview=preview)

    def finish_erasing(self) -> "Erased":
        """Complete whatever erasing is pending. With none, this is quick."""
        erased = erase.finish(self.library)
        if self.library.db.is_shared:
            following.follow(self.library.db, self.home, patient=True)
        return erased

    def reindex(self, progress: Progress | None = None) -> None:
        """Rebuild every index from the store. Results stay the same."""
        self.library.rebuild(progress)
        self.finish_erasing()

    def problems(self) -> list[str]:
        """Check the whole database. Empty when it is sound."""
        return self.library.db.problems()
