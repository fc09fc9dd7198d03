"""A shelf as a search sees it: an index, and the tail that the index does not hold yet."""

from collections.abc import Callable

import numpy as np

from starkeep.domain.startup import value_type
from starkeep.recall.index import Index, Request, gather_unindexed
from starkeep.recall.pool import Array, Pool
from starkeep.store import passages
from starkeep.store.database import Database, Row
from starkeep.store.passages import ShelfRow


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

    def gather(
        self,
        request: Request,
        limit: int,
        reaches: list[str],
        widen: Callable[[Array], Array] = lambda keys: keys,
    ) -> list[Row]:
        """The best passages that the reader may see, and any that `widen` adds to them."""
        wanted = limit
        while True:
            keys, more = self._best(request, limit)
            rows = self.fetch(widen(keys), reaches)
            # What is forgotten or out of scope must not crowd out what is not.
            if not more or 2 * len({row[0] for row in rows}.intersection(keys.tolist())) >= wanted:
                return rows
            limit *= 4

    def fetch(self, keys: Array, reaches: list[str]) -> list[Row]:
        return passages.readable(self.db, self.row.number, keys.tolist(), reaches)

    def _best(self, request: Request, limit: int) -> tuple[Array, bool]:
        found = [self.index.gather(request, limit + 1)] if self.index else []
        if self.tail or not found:
            found.append(gather_unindexed(self.tail, self.indexed + 1, request))
        keys, scores = map(np.concatenate, zip(*found, strict=True))
        if len(keys) <= limit:
            return keys, False
        # tantivy orders ties by its segments, so all that tie with the first left out are left out.
        return keys[scores > np.sort(scores)[-limit - 1]], True
