"""Watching, renaming, linking, deleting and flushing files, and keeping them to their owner."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# On Windows a folder takes the home's access list. Given 0o700, Python would write another, which
# shuts the person out of whatever they made from an administrator's terminal.
FOLDER_MODE = 0o777 if sys.platform == "win32" else 0o700

_PATIENCE_S = 2.0
_POLL_S = 0.02


def stamp_of(path: str | Path) -> tuple[int, int] | None:
    """Its size and time, by which a change shows. None if it cannot be reached."""
    try:
        status = os.stat(path)  # noqa: PTH116 (runs on every search, and Path is slower)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def replace(draft: Path, path: Path) -> None:
    _when_let_go(lambda: draft.replace(path))


def remove(path: Path, patience_s: float = _PATIENCE_S) -> None:
    """It need not exist."""

    def attempt() -> None:
        try:
            path.unlink(missing_ok=True)
        except PermissionError:
            if sys.platform == "win32":
                # There a read-only file cannot be deleted.
                with suppress(OSError):
                    path.chmod(0o600)
            raise

    _when_let_go(attempt, patience_s)


def remove_folder(path: Path, patience_s: float = _PATIENCE_S) -> bool:
    """As much of it as will go. Return whether it is gone."""
    # Slow to import, and a turn never needs it.
    import shutil

    def attempt() -> None:
        shutil.rmtree(path, ignore_errors=True)
        if path.exists():
            raise PermissionError(path)

    with suppress(PermissionError):
        _when_let_go(attempt, patience_s)
        return True
    return False


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file so that it outlasts a power cut."""
    _when_let_go(lambda: _flush(draft, os.O_RDWR))
    replace(draft, path)
    # Windows cannot open a folder, and some file systems cannot flush one.
    with suppress(OSError):
        _flush(path.parent, os.O_RDONLY)


def link_folder(link: Path, target: Path) -> None:
    if sys.platform == "win32":
        import _winapi

        # Unlike a symbolic link, a junction needs no privilege.
        try:
            _winapi.CreateJunction(str(target), str(link))
        except OSError:
            # It makes an empty folder first.
            with suppress(OSError):
                link.rmdir()
            raise
    else:
        link.symlink_to(target)


def create_private(path: Path) -> None:
    """An empty file for its owner alone, in whatever folder. Raises if the name is taken."""
    path.touch(mode=0o600, exist_ok=False)
    _restrict(path)


def create_private_folder(path: Path) -> None:
    """For one outside the home."""
    path.mkdir(mode=FOLDER_MODE)
    _restrict(path)


def _restrict(path: Path) -> None:
    if sys.platform == "win32":
        from starkeep.system import access_lists

        access_lists.restrict(path)


def _flush(path: Path, mode: int) -> None:
    handle = os.open(path, mode)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":
            import fcntl

            # There fsync stops at the drive's cache. Not every file system can do more.
            with suppress(OSError):
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)


def _when_let_go(action: Callable[[], object], patience_s: float = _PATIENCE_S) -> None:
    """Windows refuses while any reader, virus scanner or sync client has the file open."""
    deadline = time.monotonic() + patience_s
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            action()
            return
        time.sleep(_POLL_S)
    action()
