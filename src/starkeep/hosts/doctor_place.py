"""Whether the home lies where a store is safe."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from starkeep.hosts.doctor_findings import NOTE, Finding
from starkeep.system.paths import real_path

_ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveConsumer", "OneDriveCommercial")
_SYNCED_FOLDERS = ("~/Dropbox", "~/Library/CloudStorage", "~/Library/Mobile Documents")
_MOVE = "Close your agents, move it to a local folder, set STARKEEP_HOME, and run: starkeep setup"


def check_place(home: Path) -> Iterator[Finding]:
    home = real_path(home)
    synced = filter(None, [*map(os.environ.get, _ONEDRIVE_VARIABLES), *_SYNCED_FOLDERS])
    if home.drive.startswith("\\\\") or any(home.is_relative_to(real_path(f)) for f in synced):
        message = (
            f"{home} is on the network or copied to a cloud, which can damage the store and keep "
            "what was erased. To share memory between machines, use starkeep sync."
        )
        yield Finding("home", NOTE, "home_synced", message, _MOVE)
    if sys.platform == "win32":
        from starkeep.system import access_lists

        if access_lists.is_open_to_all(home):
            message = f"Other users can read {home}, and Windows would not let that be changed."
            yield Finding("home", NOTE, "home_exposed", message, _MOVE)
