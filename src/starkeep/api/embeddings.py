"""Turning embeddings on and off, and keeping them up with the store."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from starkeep.domain.errors import SettingError, StarkeepError
from starkeep.embeddings import index, sources
from starkeep.embeddings.embedder import Embedder
from starkeep.embeddings.sources import DEFAULT_MODEL, MODELS_FOLDER, Source
from starkeep.embeddings.switch import URL
from starkeep.recall import meaning_status
from starkeep.recall.library import Library
from starkeep.recall.meaning_backlog import Backlog
from starkeep.recall.meaning_status import EmbeddingStatus
from starkeep.store import embeddings, passages, vectors

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace

FOLLOW_S = 10.0
_PARTING_S = 1.0


class Embeddings:
    def __init__(self, library: Library) -> None:
        self._library, self._db, self._home = library, library.db, library.home

    def status(self, workspace: "Workspace | None" = None) -> EmbeddingStatus:
        """For one workspace, with its policy and quota, or for the whole store."""
        return meaning_status.status(self._library, workspace.reader() if workspace else None)

    def turn_on(
        self,
        model: str | None = None,
        *,
        url: str | None = None,
        revision: str = "1",
        dimensions: int = 0,
        batch: int = sources.BATCH,
    ) -> None:
        """Use a local model, by its Hugging Face name or folder, or with `url` an endpoint's.

        With neither, use what was used last, or else the default. The model is tried first, and
        if it fails nothing changes.
        """
        named = Source(model or "", "", url or "", revision, dimensions, batch)
        if not url and named._replace(model="") != Source(""):
            raise SettingError(
                "A revision, dimensions and a batch are an endpoint's. Give its URL."
            )
        last, is_named = self._last_choice(), model is not None or url is not None
        if chosen := sources.in_environment():
            if is_named:
                raise SettingError(f"{URL} is set, and comes before any other choice. Unset it.")
        else:
            chosen = (named if is_named else last or Source(DEFAULT_MODEL)).checked()
            last = chosen = chosen if chosen.url else self._prepared(chosen.model)
        Embedder(self._db, self._home, chosen).introduce()
        sources.save(self._home, last, on=True)
        with self._db.writing():
            embeddings.set_state(self._db, chosen.print, failures=0, retry_at=0, problem="")

    def turn_off(self) -> None:
        """The vectors stay, for when they are turned on again."""
        sources.save(self._home, self._last_choice(), on=False)

    def catch_up(
        self, progress: Callable[[int], object] = lambda count: None, seconds: float | None = None
    ) -> int:
        """Embed what waits, as far as policy and quota allow, and return how many passages."""
        if (embedder := self._library.embeddings.embedder()) is None:
            raise SettingError("Embeddings are off. Run: starkeep embeddings on")
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        backlog = Backlog(self._db, embedder, eager=True)
        return backlog.work(progress, lambda: time.monotonic() > deadline)

    def is_due(self) -> bool:
        """Whether `work` would find anything to do."""
        with suppress(StarkeepError):
            embedder = self._library.embeddings.embedder()
            return bool(embedder and Backlog(self._db, embedder).is_due())
        return False

    def work(self, should_stop: Callable[[], bool] = lambda: False) -> int:
        """One run of the background work. It keeps to retry times, and tells only the status."""
        switch = self._library.embeddings
        with suppress(StarkeepError):
            if embedder := switch.embedder():
                return Backlog(self._db, embedder).work(
                    should_stop=lambda: should_stop() or switch.embedder() is not embedder
                )
        return 0

    @contextmanager
    def following(self, every_s: float = FOLLOW_S) -> Iterator[None]:
        """Do the background work in a thread, for as long as the block lasts."""
        stopped = threading.Event()

        def follow() -> None:
            while not stopped.is_set():
                self.work(stopped.is_set)
                stopped.wait(every_s)

        thread = threading.Thread(target=follow, name="starkeep-embeddings", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            # One that still waits for an endpoint finds the store closed, and ends.
            thread.join(_PARTING_S)

    def prune(self) -> int:
        """Delete the vectors and files of every model but the one in use. Returns the vectors."""
        embedder = self._library.embeddings.embedder()
        with self._db.writing():
            kept = embeddings.state(self._db, embedder.print).fingerprint if embedder else ""
            count = vectors.prune(self._db, kept)
        self._library.embeddings.release()
        for shelf in passages.shelves(self._db):
            index.prune(self._home, shelf, kept)
        for folder in (self._home / MODELS_FOLDER).glob("*"):
            if not embedder or folder.name != embedder.source.folder:
                shutil.rmtree(folder, ignore_errors=True)
        return count

    def _last_choice(self) -> Source | None:
        """A file that cannot be read is about to be replaced."""
        with suppress(SettingError):
            return sources.saved(self._home)[1]
        return None

    def _prepared(self, model: str) -> Source:
        from starkeep.embeddings import fetching

        name, models = fetching.full_name(model), self._home / MODELS_FOLDER
        last = self._last_choice()
        # A folder may have been changed. What was fetched by name needs no network again.
        if (
            last
            and last.model == name
            and not Path(name).is_dir()
            and not last.url
            and fetching.is_whole(models / last.folder)
        ):
            return last
        return Source(name, fetching.prepare(name, models).name)
