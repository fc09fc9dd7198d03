"""Whether embeddings are on in a home, and with what. While they are off, no more than this loads.

The choice is a file and not a row, as it names what is on this machine, and a store can be shared.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starkeep.embeddings.embedder import Embedder
    from starkeep.store.database import Database

SETTINGS_FILE = "embeddings.json"
VARIABLES = "STARKEEP_EMBEDDING"
URL = f"{VARIABLES}_URL"


class Switch:
    def __init__(self, db: "Database", home: Path) -> None:
        self._db, self._home, self._file = db, home, home / SETTINGS_FILE
        self._embedder: Embedder | None = None
        self.deadline: float | None = None
        """For a process that must end in time: by when, on `time.monotonic()`, to give up."""
        self.problem = ""
        """Why the latest search went by words alone, if embeddings are on and it did."""

    @property
    def may_be_on(self) -> bool:
        return URL in os.environ or self._file.exists()

    def embedder(self) -> "Embedder | None":
        """As the settings stand now. Raises SettingError if they make no sense."""
        if not self.may_be_on:
            return None
        from starkeep.embeddings import sources

        if (source := sources.read(self._home)) is None:
            self._embedder = None
        elif self._embedder is None or self._embedder.source != source:
            from starkeep.embeddings.embedder import Embedder

            self._embedder = Embedder(self._db, self._home, source)
        return self._embedder

    def release(self) -> None:
        """Let go of index files, so that they can be deleted."""
        if self._embedder:
            self._embedder.release()
