"""One source's model: calling it, knowing which model answered, and remembering recent queries."""

import threading
import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from starkeep.domain.clock import moment, to_micros
from starkeep.domain.ids import digest
from starkeep.embeddings import quota, vectors
from starkeep.embeddings.calibration import CANARY, PROBES, Model
from starkeep.embeddings.contrast import Background
from starkeep.embeddings.errors import EmbeddingError, QuotaSpentError
from starkeep.embeddings.index import VectorShelf
from starkeep.embeddings.sources import MODELS_FOLDER, Source
from starkeep.embeddings.vectors import Array
from starkeep.store import embeddings
from starkeep.store.database import Database
from starkeep.store.passages import ShelfRow

if TYPE_CHECKING:
    from starkeep.embeddings.local import LocalModel
    from starkeep.embeddings.remote import RemoteModel

SECOND = 1_000_000
BATCH_TIMEOUT_S = 15.0
# Someone is waiting for the search.
QUERY_TIMEOUT_S = 3.0
REMEMBERED_QUERIES = 128
REMEMBERED_S = 300
_SAMPLED = 400


class Answer(NamedTuple):
    model: Model | None
    """None for one that the store does not know yet."""
    vectors: Array


class _Query:
    """One call, which every thread that asks the same waits for."""

    def __init__(self, expires_at: int) -> None:
        self.expires_at, self.done = expires_at, threading.Event()
        self.answer: Answer | None = None
        self.error = EmbeddingError("The model gave no answer in time.")


class Embedder:
    def __init__(self, db: Database, home: Path, source: Source) -> None:
        self.source, self.print = source, source.print
        self._db, self._home = db, home
        self._folder = home / MODELS_FOLDER / source.folder
        self._models: dict[str, Model] = {}
        self._shelves: dict[str, VectorShelf] = {}
        self._backgrounds: dict[str, tuple[object, Background]] = {}
        self._queries: dict[str, _Query] = {}
        self._lock = threading.Lock()

    def clock(self) -> int:
        """Now, as the store counts time."""
        return to_micros(moment())

    @cached_property
    def local(self) -> "LocalModel":
        from starkeep.embeddings.local import loaded

        return loaded(self._folder)

    @cached_property
    def remote(self) -> "RemoteModel":
        from starkeep.embeddings.remote import RemoteModel

        return RemoteModel(self.source)

    def missing_files(self) -> str:
        """What to tell the owner if the local model is not on this machine."""
        is_missing = not (self.source.url or self._folder.is_dir())
        return is_missing * "The local model's files are gone. Run: starkeep embeddings on"

    def model(self, fingerprint: str) -> Model | None:
        if fingerprint not in self._models:
            self._read_models()
        return self._models.get(fingerprint)

    def shelf(self, row: ShelfRow, model: Model) -> VectorShelf:
        known = self._shelves.get(row.name)
        if known is None or (known.folder_name, known.model) != (row.folder, model):
            known = self._shelves[row.name] = VectorShelf(self._db, self._home, row, model)
        return known

    def background(self, shelves: list[VectorShelf], model: Model) -> Background:
        """From an even sample, which stays the same while the shelves grow a little."""
        sizes = [shelf.size() for shelf in shelves]
        step = 1 << (sum(sizes) // _SAMPLED).bit_length()
        drawn = [(s, range(step, size + 1, step)) for s, size in zip(shelves, sizes, strict=True)]
        name = shelves[0].folder_name
        if (known := self._backgrounds.get(name)) is None or known[0] != drawn:
            sample = np.concatenate([shelf.sample(numbers) for shelf, numbers in drawn])
            known = self._backgrounds[name] = drawn, Background(model, sample)
        return known[1]

    def release(self) -> None:
        self._shelves, self._backgrounds, self._queries = {}, {}, {}

    def introduce(self) -> Model:
        """Calibrate whichever model answers now, and make it the source's."""
        size = self.source.batch
        parts = [self._call(PROBES[at : at + size]) for at in range(0, len(PROBES), size)]
        if len({part.shape[1] for part in parts}) > 1:
            raise EmbeddingError("The endpoint's vectors differ in length from call to call.")
        probes = np.concatenate(parts)
        with self._db.writing():
            if (model := self._recognise(probes[0])) is None:
                stored = vectors.to_bytes(probes).tobytes()
                fingerprint = digest(self.print + stored.hex())[:16]
                known = (fingerprint, self.print, self.source.model, probes.shape[1], stored)
                embeddings.add_model(self._db, row := embeddings.ModelRow(*known))
                model = Model(row)
            embeddings.set_state(self._db, self.print, fingerprint=model.fingerprint)
        return self._models.setdefault(model.fingerprint, model)

    def embed(self, texts: list[str], timeout_s: float | None = None) -> Answer:
        """The caller has taken the quota for them."""
        if texts and not self.source.url and len(known := [*self._models.values()]) == 1:
            # A local model's folder is named for its content, so no other can answer for it.
            return Answer(known[0], self._call(texts, timeout_s))
        made = self._call([CANARY, *texts], timeout_s)
        return Answer(self._recognise(made[0]), made[1:])

    def query(self, parts: list[str], workspace_id: str, deadline: float | None) -> Answer:
        """A repeat is answered from memory. Nothing else is while this thread holds up writers."""
        name, now = digest("\0".join([self.print, *parts])), self.clock()
        with self._lock:
            query = self._queries.pop(name, None)
            if is_mine := query is None or query.expires_at <= now:
                query = _Query(now + REMEMBERED_S * SECOND)
            assert query is not None
            self._queries[name] = query
            if len(self._queries) > REMEMBERED_QUERIES:
                del self._queries[next(iter(self._queries))]
        if is_mine:
            self._answer(query, name, parts, workspace_id, deadline)
        elif not self._db.in_transaction:
            query.done.wait(QUERY_TIMEOUT_S)
        if query.answer is None:
            raise query.error
        return query.answer

    def _answer(
        self, query: _Query, name: str, parts: list[str], workspace_id: str, deadline: float | None
    ) -> None:
        try:
            if self._db.in_transaction:
                raise EmbeddingError("The query could not be embedded before the store was locked.")
            if self.source.url:
                query.answer = self._ask_endpoint(query, name, parts, workspace_id, deadline)
            else:
                query.answer = self.embed(parts, deadline and deadline - time.monotonic())
        except EmbeddingError as error:
            query.error = error
        finally:
            if query.answer is None or query.answer.model is None:
                query.expires_at = 0
            query.done.set()

    def _ask_endpoint(
        self, query: _Query, name: str, parts: list[str], workspace_id: str, deadline: float | None
    ) -> Answer:
        db, now = self._db, self.clock()
        since = now - REMEMBERED_S * SECOND
        if (had := embeddings.recent_query(db, name, since)) and (model := self.model(had[0])):
            query.expires_at = had[1] + REMEMBERED_S * SECOND
            return Answer(model, np.frombuffer(had[2], "<f4").reshape(len(parts), -1))
        if not quota.take(db, workspace_id, now, sum(map(len, parts)), for_backlog=False):
            raise QuotaSpentError(
                "Today's embedding quota is spent. Wait for midnight UTC, "
                "or raise embedding_daily_chars with: starkeep config set"
            )
        answer = self.embed(parts, deadline - time.monotonic() if deadline else QUERY_TIMEOUT_S)
        # The background work learns from this that another model is answering.
        fingerprint = answer.model.fingerprint if answer.model else ""
        with db.writing():
            embeddings.set_state(db, self.print, fingerprint=fingerprint)
            if answer.model:
                kept = (fingerprint, now, answer.vectors.astype("<f4").tobytes())
                embeddings.note_query(db, name, kept, since, REMEMBERED_QUERIES)
        return answer

    def _call(self, texts: list[str], timeout_s: float | None = None) -> Array:
        if timeout_s is not None and timeout_s <= 0:
            raise EmbeddingError("No time was left to embed the query.")
        if self.source.url:
            return vectors.checked(self.remote.embed(texts, timeout_s or BATCH_TIMEOUT_S))
        if timeout_s is None:
            return vectors.checked(self.local.embed(texts))
        from starkeep.embeddings import isolated

        return vectors.checked(isolated.embed(self._folder, texts, timeout_s))

    def _recognise(self, canary: Array) -> Model | None:
        if not any(model.gave(canary) for model in self._models.values()):
            self._read_models()
        return next((model for model in self._models.values() if model.gave(canary)), None)

    def _read_models(self) -> None:
        rows = embeddings.models(self._db, self.print)
        known = self._models
        self._models = {row.fingerprint: known.get(row.fingerprint) or Model(row) for row in rows}
