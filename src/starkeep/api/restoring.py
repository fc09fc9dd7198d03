"""Putting a backup in the store's place, in one transaction that other processes simply see."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from starkeep.domain.clock import moment
from starkeep.domain.errors import (
    BadFileError,
    NotFoundError,
    StoreDamagedError,
    StoreError,
    StoreUnavailableError,
)
from starkeep.forgetting import following, replay
from starkeep.forgetting.erase_files import DRY_RUN_PREFIX
from starkeep.memory import managing, workspaces
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import backups, changes, erasing, exclusions, location, schema, transfer
from starkeep.store import workspaces as stored_workspaces
from starkeep.store.database import Database
from starkeep.store.schema import STORE_FILE
from starkeep.store.sqlite import SqliteDatabase
from starkeep.system.files import FOLDER_MODE, replace


@dataclass(frozen=True, slots=True)
class Restored:
    backup: str
    replaced: str
    """Where the store that it replaced is kept. Empty if that held nothing."""
    was_damaged: bool
    knew_erasures: bool
    """False if no store could say what has been erased since the backup was made."""


def chosen_backup(home: Path, path: Path | None) -> Path:
    """By default, the home's latest."""
    if path is None:
        if latest := backups.in_home(home)[-1:]:
            return latest[0]
        raise NotFoundError(f"{home / backups.FOLDER} holds no backup. Name one to restore.")
    if not path.is_file():
        raise NotFoundError(f"There is no file {path}.")
    if (home / STORE_FILE).exists() and path.samefile(home / STORE_FILE):
        raise BadFileError(f"{path} is the store itself. Name a backup.")
    return path.resolve()


def restore(home: Path, path: Path | None, url: str | None) -> Restored:
    path, url = chosen_backup(home, path), location.url_for(home) if url is None else url
    location.make_home(home)
    # Under this name, erasing reaches whatever a crash leaves of it.
    with (
        TemporaryDirectory(prefix=DRY_RUN_PREFIX, dir=home, ignore_cleanup_errors=True) as folder,
        closing(_unpacked(path, Path(folder))) as db,
        closing(Library(db, Path(folder), indexing=False)) as staged,
    ):
        damaged, knew_erasures = None, path in backups.in_home(home.resolve())
        erasing.note_copy(db, str(path))
        if not url and _is_damaged(home / STORE_FILE):
            knew_erasures |= _salvage([home / STORE_FILE, *backups.in_home(home)[-1:]], staged)
            damaged = _set_aside(home)
        with closing(schema.open_store(home, url=url)) as live:
            replaced = _replace(live, home, staged)
            following.mark_as_followed(live, home)
            live.truncate_log()
            with closing(Library(live, home)) as library:
                library.sweep()
                library.catch_up()
    kept = str(damaged or replaced or "")
    return Restored(str(path), kept, bool(damaged), knew_erasures or bool(replaced))


def _unpacked(path: Path, folder: Path) -> Database:
    """A checked copy, in today's format."""
    try:
        with closing(schema.open_file(path)) as backup:
            if not schema.version_of(backup) or backup.problems():
                raise StoreDamagedError
            backup.copy_to(folder / STORE_FILE)
    except StoreDamagedError as error:
        raise BadFileError(
            f"{path} is damaged, or is no Starkeep backup. Nothing was changed. "
            "For an export, use: starkeep import"
        ) from error
    with closing(schema.open_file(folder / STORE_FILE)) as copy:
        schema.migrate(copy)
    return schema.open_store(folder, url="")


def _replace(live: Database, home: Path, staged: Library) -> Path | None:
    """Writers wait throughout, so that each write is either in the returned backup or kept."""
    with live.long_job(), live.writing():
        replaced = None if transfer.is_empty(live) else backups.new_path(home, "before-restore")
        if replaced:
            backups.make(live, replaced)
        _carry_over(live, staged)
        staged.discard()
        changes.log_restoring(staged.db, changes.head(live))
        with staged.db.snapshot() as view:
            transfer.replace_rows(view, live)
    return replaced


def _carry_over(source: Database, staged: Library) -> None:
    """Going back in time must not undo what was done to keep something out or in."""
    db = staged.db
    known = set(exclusions.tombstones(db))
    if buried := [stone for stone in exclusions.tombstones(source) if stone not in known]:
        replay.erase_buried(staged, buried)
    with db.writing():
        for period in exclusions.off_periods(source):
            exclusions.put_off_period(db, period)
        for workspace in stored_workspaces.everything(source):
            old = stored_workspaces.get(db, workspace.id)
            if old and workspace.sealed and not old.sealed:
                managing.seal(Writing(staged, workspaces.reader_in(old), moment()), True)
        for copy in erasing.copies(source):
            erasing.note_copy(db, copy)
        erasing.end(db, [erasure.id for erasure in erasing.pending(db)])
        for erasure in erasing.pending(source):
            erasing.begin(db, erasure.files)


def _is_damaged(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with closing(schema.open_file(file)) as db:
            return bool(db.problems())
    except StoreDamagedError:
        return True


def _salvage(files: list[Path], staged: Library) -> bool:
    """Carry over from the first that can still be read, and return whether there was one."""
    for file in files:
        with suppress(StoreError), closing(SqliteDatabase(file)) as db:
            if schema.version_of(db) == len(schema.MIGRATIONS):
                _carry_over(db, staged)
                return True
    return False


def _set_aside(home: Path) -> Path:
    folder = backups.new_path(home, "damaged").with_suffix("")
    try:
        folder.parent.mkdir(mode=FOLDER_MODE, exist_ok=True)
        folder.mkdir(mode=FOLDER_MODE)
        for file in sorted(home.glob(f"{STORE_FILE}*")):
            replace(file, folder / file.name)
    except OSError as error:
        raise StoreUnavailableError(
            f"Cannot move the damaged store aside: {error.strerror}. Close your agents first."
        ) from error
    return folder
