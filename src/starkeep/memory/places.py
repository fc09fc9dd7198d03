"""Which project a folder belongs to. Git's files are read directly: running git takes too long."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

REMOTE, CHECKOUT, FOLDER = "remote:", "checkout:", "folder:"

_REMOTE_URL = re.compile(
    r'^\s*\[remote "(?P<name>[^"]*)"\][^\[]*?^\s*url\s*=\s*"?(?P<url>[^"\r\n]+)',
    re.MULTILINE | re.IGNORECASE,
)
_URL = re.compile(
    r"(?:[a-z+]+://(?:.*@)?(?P<host>[^/:@]+)(?::\d*)?/|(?:[^/]*@)?(?P<ssh_host>[^/\\:@]{2,}):(?!//))"
    r"(?P<path>[^?#]*)",
    re.IGNORECASE,
)
_CLONE_DEPTH = 4


@dataclass(frozen=True, slots=True)
class Place:
    """A project's root, and the keys that it goes by."""

    path: str
    remote: str = ""
    checkout: str = ""
    """Survives moving the folder and changing its remote."""

    @property
    def folder(self) -> str:
        return FOLDER + os.path.normcase(self.path)

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.remote, self.checkout, self.folder) if key]

    @property
    def name(self) -> str:
        # This flavour understands both kinds of slash.
        return PureWindowsPath(self.path).name or self.path


def locate(folder: str | os.PathLike[str], depth: int = 0) -> Place:
    path = Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111 (Path's can raise)
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111
    for root in (path, *path.parents):
        # Dotfiles kept in git must not make one project of everything under the home folder.
        if root == home != path:
            break
        if git := _git_folder(root):
            return _repository(git, root, depth)
    return Place(str(path))


def locate_logged(folder: str, remote: str) -> Place:
    """For a folder named in a host's log, which may be gone or on another machine."""
    place = locate(folder) if Path(folder).is_absolute() else Place(folder.rstrip("\\/") or folder)
    return place if place.checkout else Place(place.path, _remote_key(remote))


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace").strip()
    except (OSError, ValueError):
        return ""


def _git_folder(root: Path) -> Path | None:
    git = root / ".git"
    if (pointer := _read(git)).startswith("gitdir:"):
        git = root / pointer.removeprefix("gitdir:").strip()
    return Path(os.path.realpath(git / _read(git / "commondir"))) if _read(git / "HEAD") else None


def _repository(git: Path, root: Path, depth: int) -> Place:
    urls = {
        found["name"]: found["url"].strip() for found in _REMOTE_URL.finditer(_read(git / "config"))
    }
    url = urls.get("origin") or next(iter(urls.values()), "")
    # A linked worktree goes by its main checkout's path.
    root = git.parent if git.name == ".git" else root
    remote = _remote_key(url)
    if url and not remote:
        source = Path(os.path.realpath(root / url.removeprefix("file://")))
        if _git_folder(source) and depth < _CLONE_DEPTH:
            return locate(source, depth + 1)
        remote = REMOTE + os.path.normcase(source).removesuffix(".git")
    # Git writes `description` once, when the checkout is made; moving the folder keeps its time.
    made = git / "description"
    stat = made.stat() if made.exists() else None
    return Place(
        str(root), remote, CHECKOUT + (f"{stat.st_ino}:{stat.st_mtime_ns}" if stat else str(git))
    )


def _remote_key(url: str) -> str:
    """The same for HTTPS and SSH, and without credentials."""
    if url.startswith("file:") or not (found := _URL.match(url)):
        return ""
    path = found["path"].strip("/").removesuffix(".git")
    return f"{REMOTE}{found['host'] or found['ssh_host']}/{path}".lower()
