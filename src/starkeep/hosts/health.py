"""Notes on how each host's hooks are faring, in small files beside the store.

They must be writable when the store, or the rest of this package, is what failed. So this module
uses only `system` and the standard library. A note never holds what a person or a tool said.
"""

import json
import os
import time
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from starkeep.system.files import FOLDER_MODE
from starkeep.system.paths import real_path

FOLDER = "health"
# For a host or an event that a failing hook could not make out.
UNKNOWN = "unknown"
_MAX_FAILURES_BYTES = 32_000
_MAX_PROBLEM_CHARS = 300
_MAX_MARKS = 200
_PLAIN_FILE = getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)


class Failure(NamedTuple):
    time: datetime
    event: str
    code: str
    """A Starkeep error's code, or else the name of the exception's class."""
    problem: str


class Health(NamedTuple):
    last_capture: datetime | None
    failures: list[Failure]
    """Since the last capture, oldest first. Of a long run, only the latest."""


class HookError(Exception):
    """A failure of the hook itself, in words that quote none of its input."""

    def __init__(self, code: str, problem: str) -> None:
        super().__init__(problem)
        self.code = code


def default_home() -> Path:
    """As the API has it, which a failing hook cannot count on importing."""
    named = os.environ.get("STARKEEP_HOME") or "~/.starkeep"
    return Path(os.path.expanduser(named))  # noqa: PTH111 (Path's can raise)


def note_capture(home: Path, host: str) -> None:
    """Never raises."""
    with suppress(OSError):
        write_note(home, f"{host}.capture", b"")
        os.utime(home / FOLDER / f"{host}.capture")
        (home / FOLDER / f"{host}.failures").unlink(missing_ok=True)


def note_failure(home: Path, host: str, event: str, error: BaseException) -> None:
    """Never raises."""
    line = json.dumps([time.time(), event, *describe(error)]).encode() + b"\n"
    with suppress(OSError):
        if write_note(home, f"{host}.failures", line, os.O_APPEND) > _MAX_FAILURES_BYTES:
            lines = (home / FOLDER / f"{host}.failures").read_bytes().splitlines(keepends=True)
            write_note(home, f"{host}.failures", b"".join(lines[len(lines) // 2 :]))


def read(home: Path) -> dict[str, Health]:
    """By host, for those whose hooks have ever run."""
    notes = [*(home / FOLDER).glob("*.capture"), *(home / FOLDER).glob("*.failures")]
    return {
        host: Health(_last_capture(home, host), _failures(home, host))
        for host in sorted({note.stem for note in notes})
    }


def describe(error: BaseException) -> tuple[str, str]:
    """A code and a sentence. Only messages that cannot quote the conversation are passed on."""
    code = getattr(error, "code", None)
    code = code if isinstance(code, str) else type(error).__name__
    if isinstance(error, HookError | ImportError) or code.startswith(("store_", "disk_")):
        problem = str(error)
    elif isinstance(error, OSError) and error.strerror:
        problem = f"{error.strerror}."
    else:
        problem = f"{type(error).__name__}{_raised_at(error)}."
    return code, " ".join(problem.split())[:_MAX_PROBLEM_CHARS]


def is_news(home: Path, host: str, session: str, code: str) -> bool:
    """Whether this session has yet to be told of this trouble. From now on it has been."""
    mark = b"%08x\n" % zlib.crc32(ascii((str(home), session, code)).encode())
    with suppress(OSError):
        return _add_mark(home, host, mark)
    # Slow to import, and needed only if the home cannot be written to.
    from tempfile import gettempdir

    with suppress(OSError):
        spare = Path(gettempdir(), f"starkeep-{zlib.crc32(os.fsencode(home)):08x}")
        return _add_mark(spare, host, mark)
    return True


def _add_mark(home: Path, host: str, mark: bytes) -> bool:
    name, marks = f"{host}.told", b""
    with suppress(FileNotFoundError):
        marks = (home / FOLDER / name).read_bytes()
    if mark in marks:
        return False
    write_note(home, name, (marks + mark)[-_MAX_MARKS * len(mark) :])
    return True


def note_session(home: Path, host: str, folder: str | Path, session: str) -> None:
    """Say which session a host is running in a folder. Never raises."""
    if live_session(home, host, folder) != session:
        with suppress(OSError):
            write_note(home, _session_note(host, folder), session.encode())


def live_session(home: Path, host: str, folder: str | Path) -> str:
    """The session of that host, launched in that folder, that was active last, or "".

    A hook runs as a session starts, on each prompt and after each tool, so this is the caller of
    an MCP tool unless two sessions are at work in one folder at the same moment.
    """
    try:
        return (home / FOLDER / _session_note(host, folder)).read_text("utf-8")
    except (OSError, ValueError):
        return ""


def _session_note(host: str, folder: str | Path) -> str:
    place = os.fsencode(os.path.normcase(real_path(folder)))
    return f"{host}-{zlib.crc32(place):08x}.session"


def _raised_at(error: BaseException) -> str:
    place, trace = "", error.__traceback__
    while trace:
        place = f" in {trace.tb_frame.f_globals.get('__name__')}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return place


def _last_capture(home: Path, host: str) -> datetime | None:
    try:
        return datetime.fromtimestamp((home / FOLDER / f"{host}.capture").stat().st_mtime, UTC)
    except OSError:
        return None


def _failures(home: Path, host: str) -> list[Failure]:
    found = []
    with suppress(OSError):
        for line in (home / FOLDER / f"{host}.failures").read_bytes().splitlines():
            # A hook can be killed in the middle of a line.
            with suppress(ValueError, TypeError):
                seconds, *words = json.loads(line)
                found.append(Failure(datetime.fromtimestamp(seconds, UTC), *words))
    return found


def write_note(home: Path, name: str, content: bytes, mode: int = os.O_TRUNC) -> int:
    """Return the size of the note afterwards."""
    home.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
    (home / FOLDER).mkdir(FOLDER_MODE, exist_ok=True)
    flags = os.O_WRONLY | os.O_CREAT | mode | _PLAIN_FILE
    with os.fdopen(os.open(home / FOLDER / name, flags, 0o600), "wb", buffering=0) as note:
        note.write(content)
        return note.tell()
