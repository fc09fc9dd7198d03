"""Leaving slow work to a process of its own. There is no daemon: it does one job, and ends."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from starkeep.hosts.hook_events import PYTHON_ARGUMENTS

if TYPE_CHECKING:
    from starkeep.api.keep import Keep


def start(home: Path, *command: str) -> None:
    """Return at once. The process outlives its caller, and holds none of its pipes."""
    import subprocess
    import threading

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        [sys.executable, *PYTHON_ARGUMENTS, *command],
        env=os.environ | {"STARKEEP_HOME": str(Path(home).absolute())},
        # Windows can neither rename nor delete a project while a process is in it.
        cwd=Path(sys.executable).parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    # A caller that lives on would otherwise collect zombies.
    threading.Thread(target=process.wait, daemon=True).start()


def embed_if_due(keep: "Keep") -> None:
    if keep.library.embeddings.may_be_on and keep.embeddings.is_due():
        # The next caller tries again, and meanwhile the status shows what waits.
        with suppress(OSError):
            start(keep.home, "embeddings", "catch-up", "--background")
