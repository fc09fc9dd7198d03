"""Which store a home uses, and the small private files in which the home notes such things."""

import os
import sys
from pathlib import Path

from starkeep.domain.errors import StoreUnavailableError
from starkeep.domain.ids import new_id
from starkeep.system import files

URL_VARIABLE = "STARKEEP_DATABASE_URL"
# A host may not pass the variable on, and its settings are no place for a password.
URL_FILE = "database-url"
_MACHINE_FILE = "machine"
# What holds text, keys or code. A home may be a folder that has other files too.
_PRIVATE = (
    *("starkeep.sqlite3*", "index", "backups", "exports", "dry-run-*", "server", URL_FILE),
    *("embeddings.json", "models", "runtime", "health", "dsh-missed", "setup.json"),
)


def url_for(home: Path) -> str:
    """Empty for the SQLite file in the home."""
    return url_in_environment() or read_note(home, URL_FILE)


def url_in_environment() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def make_home(home: Path) -> None:
    home.mkdir(mode=files.FOLDER_MODE, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)
    keep_private(home)


def keep_private(home: Path) -> None:
    """On Windows a file is as open as the folder where it was made, or to which it was copied."""
    if sys.platform == "win32":
        from starkeep.system import access_lists

        if access_lists.is_restricted(home):
            return
        for path in (path for pattern in _PRIVATE for path in home.glob(pattern)):
            if not access_lists.is_restricted(path):
                access_lists.restrict(path)
        # Last, so that the next opening finishes what was cut short. A whole drive is not ours.
        if home != home.parent:
            access_lists.restrict(home, with_contents=False)


def machine(home: Path) -> str:
    """It marks only what is derived, so little is lost if two first openings race."""
    if not (name := read_note(home, _MACHINE_FILE)):
        write_note(home, _MACHINE_FILE, name := new_id("h"))
    return name


def read_note(home: Path, name: str) -> str:
    try:
        return (home / name).read_bytes().decode(errors="replace").lstrip("\ufeff").strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise StoreUnavailableError(f"Cannot read {home / name}: {error.strerror}.") from error


def write_note(home: Path, name: str, text: str) -> None:
    """For its owner alone, and whole or not at all."""
    make_home(home)
    draft = home / f".{new_id(name)}"
    try:
        files.create_private(draft)
        draft.write_text(f"{text}\n", encoding="utf-8")
        files.put_in_place(draft, home / name)
    finally:
        draft.unlink(missing_ok=True)
