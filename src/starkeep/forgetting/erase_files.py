"""Taking erased bytes out of the home's files. Every step can be repeated after a crash."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from starkeep.domain.errors import BadFileError, StoreError, StoreUnavailableError
from starkeep.domain.startup import late_pattern
from starkeep.recall.library import Library
from starkeep.store import erasing
from starkeep.store.database import Database
from starkeep.store.schema import CHECKED_ON_OPENING_BYTES, STORE_FILE
from starkeep.system.files import remove

RECORD_ID = late_pattern(r"\b[a-z]_[0-9a-f]{20}\b")
DRY_RUN_PREFIX = "dry-run-"
_COPY_FOLDERS = ("exports", "backups")
_READ_CHARS = 1_000_000
# A hook may be the one to try, and a file that is left keeps the erase pending.
_PATIENCE_S = 0.05


def copies_holding(db: Database, home: Path, shows_in: Callable[[str], bool]) -> list[str]:
    """Relative to the home, which may be moved before they are removed."""
    home = home.resolve()
    files = {path for folder in _COPY_FOLDERS for path in (home / folder).rglob("*")}
    files |= {path for path in map(Path, erasing.copies(db)) if path.is_relative_to(home)}
    holding = [
        path
        for path in files
        if path.is_file() and not path.is_relative_to(home / "index")
        if not (path.parent == home and path.name.startswith(STORE_FILE))
        if _may_hold(path, shows_in)
    ]
    holding += home.glob(f"{DRY_RUN_PREFIX}*")
    return sorted(str(path.relative_to(home)) for path in holding)


def _may_hold(path: Path, shows_in: Callable[[str], bool]) -> bool:
    """Only plain text can be shown not to."""
    try:
        with path.open(encoding="utf-8") as file:
            while text := "".join(file.readlines(_READ_CHARS)):
                if "\0" in text or shows_in(text):
                    return True
    except (OSError, UnicodeError):
        return True
    return False


def copies_outside(db: Database, home: Path) -> list[str]:
    noted = map(Path, erasing.copies(db))
    return [str(p) for p in noted if not p.is_relative_to(home.resolve()) and _is_there(p)]


def _is_there(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return True


def finish(library: Library) -> bool:
    """Return whether nothing is pending any more."""
    db, home = library.db, library.home
    if not (erasures := erasing.pending(db)):
        return True
    # A lock or a full disk leaves it pending.
    with suppress(StoreUnavailableError):
        erasures = [_remove_copies(db, home, erasure) for erasure in erasures]
        if not all(erasure.vacuumed for erasure in erasures):
            db.vacuum()
            for erasure in erasures:
                erasing.advance(db, erasure._replace(vacuumed=True))
        is_truncated = db.truncate_log()
        is_swept = library.sweep()
        library.catch_up()
        if is_truncated and is_swept:
            erasing.end(db, [erasure.id for erasure in erasures if not erasure.files])
    return not erasing.pending(db)


def resume_if_quick(db: Database, home: Path) -> None:
    """For every opening, so it takes on only a small store, and waits for no one."""
    if not db.is_shared and erasing.pending(db) and db.size_bytes() <= CHECKED_ON_OPENING_BYTES:
        with closing(db.hasty()) as hasty, closing(Library(hasty, home)) as library:
            finish(library)


def remove_files(db: Database, home: Path, names: list[str], *, back_up: bool = True) -> list[str]:
    """Return those that are left. Backups go only once a clean one stands in their place."""
    from starkeep.store import backups

    if back_up and backups.lack_stand_in(db, home, names):
        with suppress(BadFileError, StoreError):
            backups.make_stand_in(db, home, names)
    left = backups.among(names) if backups.lack_stand_in(db, home, names) else []
    for name in [name for name in names if name not in left]:
        path = home / name
        try:
            if path.is_dir() and not path.is_symlink():
                # Loaded late, as every hook loads this module.
                import shutil

                shutil.rmtree(path)
            else:
                remove(path, patience_s=_PATIENCE_S)
        except OSError:
            left.append(name)
    return left


def _remove_copies(db: Database, home: Path, erasure: erasing.Erasure) -> erasing.Erasure:
    if len(left := remove_files(db, home, erasure.files)) == len(erasure.files):
        return erasure
    # A file's name can hold the text too, so the vacuum comes after it is struck off.
    removed = [str(home.resolve() / name) for name in erasure.files if name not in left]
    erasure = erasure._replace(files=left, vacuumed=False)
    with db.writing():
        erasing.drop_copies(db, removed)
        erasing.advance(db, erasure)
    return erasure
