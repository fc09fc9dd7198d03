"""Sessions whose hooks failed. One that ended during an outage gets no later hook of its own."""

import json
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starkeep.hosts import health
from starkeep.hosts.hook_events import launch_folder

if TYPE_CHECKING:
    from starkeep.api.keep import Keep

_SUFFIX = ".missed"
# Windows refuses a file that another process is deleting or reading.
_TAKEN = (FileNotFoundError, PermissionError)


def note(home: Path, host: str, payload: dict[str, Any]) -> None:
    """Where its log is, and nothing that was said. Never raises, and needs no store."""
    session, folder, log = map(payload.get, ("session_id", "cwd", "transcript_path"))
    if all(isinstance(part, str) and part for part in (session, folder, log)):
        launched_in = launch_folder(host, str(folder))
        content = json.dumps([host, session, folder, launched_in, log]).encode()
        with suppress(OSError):
            health.write_note(home, f"{zlib.crc32(content):08x}{_SUFFIX}", content)


def catch_up(keep: "Keep", deadline: float) -> None:
    """Read their logs, as far as time allows."""
    from starkeep.domain.errors import BadFileError, InvalidInputError
    from starkeep.formats.source import Source
    from starkeep.hosts.hook_capture import Capture, format_of

    for path in sorted((keep.home / health.FOLDER).glob(f"*{_SUFFIX}")):
        if time.monotonic() > deadline:
            return
        # The log may be gone, and the note cut off or taken by another hook.
        with suppress(BadFileError, InvalidInputError, ValueError, *_TAKEN):
            host, session, folder, launched_in, log = json.loads(path.read_bytes())
            host_format = format_of(host)
            if not host_format.is_subagent(source := Source(Path(log))):
                capture = Capture(keep, host, session, folder, launched_in)
                capture.catch_up(host_format, source, deadline)
        if time.monotonic() <= deadline:
            with suppress(*_TAKEN):
                path.unlink()
