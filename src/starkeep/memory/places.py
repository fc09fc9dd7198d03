"""Which project a folder belongs to. Git's files are read directly: running git takes too long."""

import os
import re
from dataclasses import field, replace
from pathlib import Path, PureWindowsPath

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.ids import digest
from starkeep.domain.startup import late_pattern, value_type
from starkeep.system.paths import real_path, without_prefix

REMOTE, CHECKOUT, FOLDER = "remote:", "checkout:", "folder:"

_REMOTE_URL = late_pattern(
    r'^\s*\[remote "(?P<name>[^"]*)"\][^\[]*?^\s*url\s*=\s*"?(?P<url>[^"\r\n]+)',
    re.MULTILINE | re.IGNORECASE,
)
_URL = late_pattern(
    r"(?:[\w+.-]+::)?"  # a remote helper, as in gcrypt::https://…
    r"(?:[\w+.-]+://(?:.*@)?(?P<host>[^/:@?#]+|\[[^\]]+\])(?::\d*)?(?:/|$)"
    r"|(?:[^/]*@)?(?P<ssh_host>[^/\\:@]{2,}):(?!//|:))"
    r"(?P<path>[^?#]*)",
    re.IGNORECASE,
)
_SHARE = late_pattern(r"(?:file:(?://)?)?[\\/]{2}(?!localhost/)(?P<place>[\w-][\w.@-]*[\\/].*)")
_CLONE_DEPTH = 4


@value_type
class Place:
    """A project's root, and the keys that it goes by."""

    path: str
    remote: str = ""
    checkout: str = ""
    """Survives moving the folder and changing its remote."""
    clones: tuple[str, ...] = ()
    """The checkouts of the local clones that led here, which may outlive their source."""

    head: str = field(default="", compare=False)
    """The path of this worktree's HEAD file."""

    @property
    def branch(self) -> str:
        """Checked out now; empty outside git and on a detached HEAD."""
        return _read(Path(self.head)).partition("refs/heads/")[2] if self.head else ""

    @property
    def folder(self) -> str:
        return FOLDER + os.path.normcase(self.path)

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.remote, self.checkout, self.folder, *self.clones) if key]

    @property
    def name(self) -> str:
        # This flavour understands both kinds of slash.
        return PureWindowsPath(self.path).name or self.path


def is_copy(checkout: str, other: str) -> bool:
    """A restored backup or a remounted disk has new inodes, but keeps its times."""
    return checkout.rpartition(":")[2] == other.rpartition(":")[2]


def locate(folder: str | os.PathLike[str], depth: int = 0) -> Place:
    if "\0" in os.fspath(folder):
        raise InvalidInputError(f"{folder!r:.80} cannot be the name of a folder.")
    path, home = real_path(folder), real_path("~")
    for root in (path, *path.parents):
        # Dotfiles kept in git must not make one project of everything under the home folder.
        if root == home != path:
            break
        if git := _git_folder(root):
            return replace(_repository(git, root, depth), head=str(_own_git_folder(root) / "HEAD"))
    return Place(str(path))


def locate_logged(folder: str, remote: str) -> Place:
    """For a folder named in a host's log, which may be gone or on another machine."""
    folder = without_prefix(folder.replace("\0", ""))
    place = locate(folder) if Path(folder).is_absolute() else Place(folder.rstrip("\\/") or folder)
    return place if place.checkout else Place(place.path, _remote_key(remote))


def after_step(current: Place, entered: Place) -> Place:
    """Stepping into a subfolder of a project that git does not mark is not leaving it."""
    # This flavour understands both kinds of slash, whichever system wrote the path.
    is_inside = PureWindowsPath(entered.path).is_relative_to(current.path)
    return current if is_inside and not entered.checkout else entered


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace").strip()
    except (OSError, ValueError):
        return ""


def _own_git_folder(root: Path) -> Path:
    pointer = _read(root / ".git")
    return root / (
        pointer.removeprefix("gitdir:").strip() if pointer.startswith("gitdir:") else ".git"
    )


def _git_folder(root: Path) -> Path | None:
    """The one that all of a repository's worktrees share."""
    git = _own_git_folder(root)
    return real_path(git / _read(git / "commondir")) if _read(git / "HEAD") else None


def _repository(git: Path, root: Path, depth: int) -> Place:
    urls = {
        found["name"]: found["url"].strip() for found in _REMOTE_URL.finditer(_read(git / "config"))
    }
    # Git doubles the backslashes of a Windows path.
    url = (urls.get("origin") or next(iter(urls.values()), "")).replace("\\\\", "\\")
    # A linked worktree goes by its main checkout's path.
    root = git.parent if git.name == ".git" else root
    remote, checkout = _remote_key(url), _checkout_key(git)
    if url and not remote:
        source = real_path(root / _local_path(url))
        if _git_folder(source) and depth < _CLONE_DEPTH:
            place = locate(source, depth + 1)
            return replace(place, clones=(*place.clones, checkout))
        if _read(source / "HEAD"):
            remote = REMOTE + os.path.normcase(source).removesuffix(".git")
        elif "://" in url and not url.startswith("file:"):
            # Where the form is unknown, so is the place of its password.
            remote = REMOTE + digest(url)[:32]
    return Place(str(root), remote, checkout)


def _checkout_key(git: Path) -> str:
    # Git writes `description` once, when the checkout is made; moving the folder keeps its time.
    made = git / "description"
    stat = made.stat() if made.exists() else None
    return CHECKOUT + (f"{stat.st_ino}:{stat.st_mtime_ns}" if stat else str(git))


def _local_path(url: str) -> str:
    if not url.startswith("file://"):
        return url
    # Slow to import, and rarely needed.
    from urllib.request import url2pathname

    return url2pathname(url.removeprefix("file://"))


def _remote_key(url: str) -> str:
    """The same for HTTPS and SSH, and without credentials."""
    if url.startswith(("//", "\\\\", "file:")) and (share := _SHARE.match(url)):
        # Never looked into: one that is out of reach would hold up every prompt.
        url = "smb://" + share["place"].replace("\\", "/")
    if not url or url.startswith("file:") or not (found := _URL.match(url)):
        return ""
    path = found["path"].strip("/").removesuffix(".git")
    return f"{REMOTE}{found['host'] or found['ssh_host']}/{path}".lower()
