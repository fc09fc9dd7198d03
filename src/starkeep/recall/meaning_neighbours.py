"""Embedding a query, and finding the readable passages that are near it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from starkeep.domain.clock import to_micros
from starkeep.domain.errors import SettingError, StoreUnavailableError
from starkeep.domain.policy import Policy
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import Reader
from starkeep.embeddings.calibration import Model
from starkeep.embeddings.contrast import Aim, Closeness
from starkeep.embeddings.embedder import Embedder
from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.vectors import from_bytes
from starkeep.recall import layout, meaning_texts
from starkeep.recall.library import Library
from starkeep.recall.pool import Array, Pool, keys_at
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Survey
from starkeep.store import settings, vectors
from starkeep.store.database import Database

# Everything has neighbours. These are the least of each reading that can make a hit.
NEAR_COSINE, NEAR_ANGLE = 0.3, 0.1
# Where a store is all about one subject, nothing in it stands out. This is near regardless.
CLOSE_COSINE = 1.0
_WIDEST_SEARCH = 20_000


class Embedded(NamedTuple):
    embedder: Embedder
    model: Model
    parts: Array


def embed_query(library: Library, reader: Reader, text: str) -> Embedded | None:
    """None where meaning is not to be used. Raises EmbeddingError where it cannot be."""
    db, switch = library.db, library.embeddings
    if not settings.current(db, reader.workspace_id, Policy).embedding_enabled:
        return None
    try:
        if (embedder := switch.embedder()) is None or (reader.sealed and embedder.source.url):
            return None
        if not (parts := meaning_texts.of_query(text)):
            return None
        _embed_latest(library, embedder, reader)
        model, made = embedder.query(parts, reader.workspace_id, switch.deadline)
    except (SettingError, StoreUnavailableError) as error:
        raise EmbeddingError(str(error)) from error
    if model is None:
        raise EmbeddingError("This model has embedded nothing. Run: starkeep embeddings catch-up")
    return Embedded(embedder, model, made)


def embed_ahead(library: Library, reader: Reader, text: str) -> None:
    """For a search that will run under the write lock, where no model is waited for."""
    if settings.current(library.db, reader.workspace_id, Weights).meaning:
        with suppress(EmbeddingError):
            embed_query(library, reader, text)


def _embed_latest(library: Library, embedder: Embedder, reader: Reader) -> None:
    """A local model is quick enough that the last few writes need not wait for the background."""
    if not (embedder.source.url or library.embeddings.deadline or library.db.in_transaction):
        from starkeep.recall.meaning_backlog import Backlog

        with suppress(EmbeddingError, StoreUnavailableError):
            Backlog(library.db, embedder).top_up(layout.shelves_read_in(reader.workspace_id))


class Neighbours:
    """One query's closeness to passages. Every vector that is scored is read from the store."""

    def __init__(self, db: Database, shelves: list[Shelf], survey: Survey, query: Embedded) -> None:
        embedder, model, parts = query
        self._db, self._survey, self._model = db, survey, model
        self._shelves = {shelf.row.name: embedder.shelf(shelf.row, model) for shelf in shelves}
        self._aim = Aim(embedder.background(list(self._shelves.values()), model), parts)

    def closeness(self, keys: Array) -> Closeness:
        """NaN for a passage that has no vector."""
        stored = vectors.of_passages(self._db, self._model.fingerprint, keys.tolist())
        places = [place for place, key in enumerate(keys.tolist()) if key in stored]
        known = from_bytes((stored[key] for key in keys[places].tolist()), self._model.dimensions)
        table = np.full((len(Closeness._fields), len(keys)), np.nan)
        # Rounding keeps the order of equals from depending on how the sums were vectorised.
        table[:, places] = np.round(self._aim.closeness(known), 4)
        return Closeness(*table)

    def nearest(self, shelf: Shelf, wanted: int) -> Array:
        """The keys of the nearest passages that the reader may see and the filters let through."""
        queries, count = np.concatenate([self._aim.damped, self._aim.plain]), wanted
        while True:
            found = np.array(
                sorted({*self._shelves[shelf.row.name].nearest(queries, count).tolist()}), np.int64
            )
            keys = self._filtered(Pool(shelf.fetch(found, self._survey.reader.reaches)))
            # What is forgotten or out of scope must not crowd out what is not.
            if len(keys) >= wanted or len(found) < count or count > _WIDEST_SEARCH:
                break
            count *= 4
        closeness = self.closeness(keys)
        best = np.zeros(len(keys), bool)
        for reading in (closeness.standing, closeness.cosine):
            best[np.argsort(-reading, kind="stable")[:wanted]] = True
        near: Array = keys[best & is_near(closeness)]
        return near

    def _filtered(self, pool: Pool) -> Array:
        filters, kept = self._survey.filters, np.ones(len(pool), bool)
        for group in filter(None, [*filters.facets, filters.about]) if pool else ():
            kept &= pool.counts(np.array(group, np.uint32)).any(axis=1)
        if filters.before:
            kept &= pool.traits["time"] < to_micros(filters.before)
        kept &= filters.not_own(keys_at(pool.keys, pool.traits["position"]))
        keys: Array = pool.keys[kept]
        return keys


def is_near(closeness: Closeness) -> Array:
    stands_out = (closeness.cosine >= NEAR_COSINE) & (closeness.angle >= NEAR_ANGLE)
    near: Array = stands_out | (closeness.cosine >= CLOSE_COSINE)
    return near
