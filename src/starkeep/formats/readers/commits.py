"""The commit messages of a git repository's current branch. Each day's commits are a session."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from starkeep.domain.messages import ASSISTANT, MAX_NAME_CHARS, TOOL, USER, SessionDetails
from starkeep.formats.fields import as_time
from starkeep.formats.reading import Item, Remark, Skipped
from starkeep.formats.source import Source
from starkeep.system import paths

NAME = "git history"
HOST = "git"

# A commit that moves or reformats a whole tree says nothing about any one file.
_MAX_FILES = 100
_CHUNK_BYTES = 64 * 1024
# No name of a file starts with a slash, so one marks where a commit does.
_LOG = (
    "-c log.showRoot=true log --no-merges --reverse -z --name-only --no-renames --no-color "
    "--no-notes --no-show-signature --encoding=UTF-8 --format=/%H%n%aI%n%aN%n%B --ignore-missing "
    "HEAD --"
).split()


def marker(git: Path) -> Path:
    """The file that stands for the history in `.git`, which in a worktree is a file itself."""
    return git / "HEAD" if git.is_dir() else git


def checkout(marker: Path) -> Path:
    return marker.absolute().parents[marker.name != ".git"]


def recognises(source: Source) -> bool:
    return source.path.name == ".git" or source.path.parts[-2:] == (".git", "HEAD")


def read(source: Source) -> Iterator[Item]:
    folder = checkout(source.path)
    for commit, files in _commits(source, folder):
        commit_id, date, author, text = commit.split("\n", 3)
        if not text.strip():
            yield Skipped("commit without a message")
            continue
        author = author.strip()[: MAX_NAME_CHARS // 2] or "unknown"
        # Nobody becomes the owner by taking that name.
        author += f" ({HOST})" * (author.lower() in (USER, ASSISTANT, TOOL))
        session = f"commits {date[:10]}".strip()
        yield SessionDetails(session, HOST, str(folder))
        yield Remark(commit_id, session, author, text.strip(), as_time(date) or source.modified)
        if 0 < len(files) <= _MAX_FILES:
            yield SessionDetails(session, HOST, str(folder), files=tuple(files))


def _commits(source: Source, folder: Path) -> Iterator[tuple[str, list[str]]]:
    commit = ""
    files: list[str] = []
    for field in _log(source, folder):
        if field.startswith("/"):
            if commit:
                yield commit, files
            commit, files = field[1:], []
        elif name := field.lstrip("\n"):
            files.append(name)
    if commit:
        yield commit, files


def _log(source: Source, folder: Path) -> Iterator[str]:
    # Inside a git hook these name another repository. A partial clone must fetch nothing.
    others = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in others}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    # With none found, starting it fails as for any missing program.
    program = paths.program("git")
    with tempfile.TemporaryFile() as errors:
        try:
            git = subprocess.Popen(
                [program, "-C", str(folder), *_LOG],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
            )
        except OSError:
            raise source.error("belongs to a repository. Install git to read it.") from None
        with git:
            assert git.stdout
            yield from _fields(git.stdout)
        if git.returncode:
            errors.seek(0)
            complaint = " ".join(errors.read(300).decode(errors="replace").split())
            raise source.error(f"belongs to a repository that git cannot read: {complaint}")


def _fields(stream: IO[bytes]) -> Iterator[str]:
    pending: list[bytes] = []
    while chunk := stream.read(_CHUNK_BYTES):
        *whole, rest = chunk.split(b"\0")
        for field in whole:
            yield b"".join([*pending, field]).decode(errors="replace")
            pending = []
        pending.append(rest)
