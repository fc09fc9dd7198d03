"""Spelling paths: one name for each folder, names past Windows' limit, and finding programs."""

import os
import sys
from pathlib import Path

_VERBATIM, _VERBATIM_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
# Windows allows 260 for a file, and keeps 12 of them from a folder.
_LONGEST_PLAIN = 247
_MACOS_PATH_BYTES = 1024


def real_path(path: str | os.PathLike[str]) -> Path:
    """The same for every way to name a place, even one that does not exist."""
    named = os.path.expanduser(path)  # noqa: PTH111 (Path's can raise)
    try:
        real = os.path.realpath(named)
    except OSError:
        # Some virtual drives on Windows cannot say.
        real = os.path.abspath(named)  # noqa: PTH100
    if sys.platform == "win32":
        real = without_prefix(real)
    elif sys.platform == "darwin":
        real = _as_on_disk(real)
    return Path(real)


def is_inside(file: Path, folder: Path) -> bool:
    """Wherever links may lead."""
    return real_path(openable(file).absolute()).is_relative_to(real_path(folder.absolute()))


def without_prefix(path: str) -> str:
    r"""Programs in Rust, such as Codex, may write `\\?\C:\shop` for `C:\shop`."""
    if path.startswith(_VERBATIM_SHARE):
        return "\\\\" + path.removeprefix(_VERBATIM_SHARE)
    return path.removeprefix(_VERBATIM) if path[5:6] == ":" else path


def openable(path: Path, *, to_any_depth: bool = False) -> Path:
    """Hosts write logs at any depth, but Python on Windows opens a long path only by a prefix."""
    if sys.platform == "win32":
        full = without_prefix(os.path.abspath(path))  # noqa: PTH100 (the prefix allows no "..")
        if to_any_depth or len(full) > _LONGEST_PLAIN:
            return Path(_VERBATIM_SHARE + full[2:] if full[:2] == "\\\\" else _VERBATIM + full)
    return path


def program(name: str) -> str:
    """Its path, or "". Windows and `shutil.which` would first try the current folder's files."""
    suffixes = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    for folder in (Path(entry.strip('"')) for entry in os.get_exec_path()):
        for file in (folder / f"{name}{suffix}" for suffix in suffixes if folder.is_absolute()):
            if os.path.isfile(file) and os.access(file, os.X_OK):  # noqa: PTH113 (Path's can raise)
                return str(file)
    return ""


if sys.platform == "darwin":

    def _as_on_disk(path: str) -> str:
        """The disk ignores case and how an accent is encoded, and `realpath` leaves both be."""
        import fcntl

        try:
            handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            try:
                found = fcntl.fcntl(handle, fcntl.F_GETPATH, bytes(_MACOS_PATH_BYTES))
            finally:
                os.close(handle)
        except OSError:
            parent, name = os.path.split(path)
            return str(Path(_as_on_disk(parent), name)) if name else path
        return os.fsdecode(found.partition(b"\0")[0])
