"""A shelf as a search sees it: an index, and the tail that the index does not hold yet."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from starkeep.domain.startup import value_type
from starkeep.recall.index import Index, Request, gather_unindexed
from starkeep.recall.pool import Array, Pool
from starkeep.store import passages
from starkeep.store.database import Database, Row
from starkeep.store.passages import ShelfRow


class Ask(NamedTuple):
    request: Request
    limit: int
    widen: Callable[[Array], Array] = lambda keys: keys
    """Adds other keys to those found."""


@value_type
class Shelf:
    db: Database
    row: ShelfRow
    index: Index | None
    tail: Pool

    @property
    def indexed(self) -> int:
        return self.index.size if self.index else 0

    def frequencies(self, ids: list[int]) -> Array:
        """How many passages hold each term."""
        found = np.zeros(len(ids), np.int64)
        if self.index and ids:
            found += self.index.frequencies(ids)
        if self.tail and ids:
            found += np.count_nonzero(self.tail.counts(np.array(ids, np.uint32)), axis=0)
        return found

    def gather(self, reaches: list[str], *asks: Ask, also: Array | None = None) -> list[Row]:
        """The best passages for each that the reader may see, and those in `also`, in one query."""
        limits = [ask.limit for ask in asks]
        while True:
            found = [self._best(ask.request, n) for ask, n in zip(asks, limits, strict=True)]
            wanted = [ask.widen(keys) for ask, (keys, _) in zip(asks, found, strict=True)]
            wanted += [] if also is None else [also]
            rows = self.fetch(np.concatenate(wanted), reaches) if wanted else []
            # What is forgotten or out of scope must not crowd out what is not.
            readable = {row[0] for row in rows}
            crowded = [
                more and 2 * len(readable.intersection(keys.tolist())) < ask.limit
                for ask, (keys, more) in zip(asks, found, strict=True)
            ]
            if not any(crowded):
                return rows
            limits = [n * 4 if short else n for n, short in zip(limits, crowded, strict=True)]

    def fetch(self, keys: Array, reaches: list[str]) -> list[Row]:
        wanted = sorted(set(keys.tolist()))
        return passages.readable(self.db, self.row.number, wanted, reaches) if wanted else []

    def _best(self, request: Request, limit: int) -> tuple[Array, bool]:
        found = [self.index.gather(request, limit + 1)] if self.index else []
        if self.tail or not found:
            found.append(gather_unindexed(self.tail, self.indexed + 1, request))
        keys, scores = map(np.concatenate, zip(*found, strict=True)) if found[1:] else found[0]
        if len(keys) <= limit:
            return keys, False
        # tantivy orders ties by its segments, so all that tie with the first left out are left out.
        return keys[scores > np.sort(scores)[-limit - 1]], True
