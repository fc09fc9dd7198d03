"""Which store a home uses, and the small private files in which the home notes such things."""

import os
from contextlib import suppress
from pathlib import Path

from starkeep.domain.errors import StoreUnavailableError
from starkeep.domain.ids import new_id

URL_VARIABLE = "STARKEEP_DATABASE_URL"
# A host may not pass the variable on, and its settings are no place for a password.
URL_FILE = "database-url"
_MACHINE_FILE = "machine"


def url_for(home: Path) -> str:
    """Empty for the SQLite file in the home."""
    return url_in_environment() or read_note(home, URL_FILE)


def url_in_environment() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def make_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)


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
        draft.touch(mode=0o600)
        draft.write_text(f"{text}\n", encoding="utf-8")
        put_in_place(draft, home / name)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file so that it outlasts a power cut."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    # Windows cannot open a folder, and some file systems cannot flush one.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
