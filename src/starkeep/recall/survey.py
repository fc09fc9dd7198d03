"""A query set against the shelves: which of its terms to search by, and what each is worth."""

from datetime import datetime

import numpy as np

from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.recall.index import Request
from starkeep.recall.pool import Array
from starkeep.recall.shelf import Shelf
from starkeep.text.query import Query, Term

# A long prompt is searched by its most telling terms.
MAX_TERMS = 64
MAX_GATHER_TERMS = 24
# Rare terms choose the candidates, commoner ones order them, and the commonest wait for scoring.
# That bounds the time spent in the index, however large it is.
CHOOSING_POSTINGS = 10_000
ORDERING_POSTINGS = 60_000


@value_type
class Filters:
    before: datetime | None = None
    kind: str = ""
    layer: str = ""
    only_memories: bool = False
    about: tuple[int, ...] = ()
    """Terms and labels, one of which a hit must have."""
    own: range = range(0)
    """The keys of the messages that the asker said itself and still has."""


class Survey:
    def __init__(
        self, query: Query, shelves: list[Shelf], reader: Reader, filters: Filters, now: datetime
    ) -> None:
        self.query, self.reader, self.filters, self.now = query, reader, filters, now
        self._shelves = shelves
        self.size = sum(shelf.row.size for shelf in shelves)
        frequencies = self.frequencies([term.id for term in query.terms])
        rarities = np.array([term.rarity for term in query.terms])
        # A small store cannot tell a telling word from a common one, so the language has a say.
        worth = self.idf(frequencies) * [term.weight for term in query.terms]
        worth *= 0.7 + 0.3 * np.where(rarities > 0, rarities, 0.5)
        self.all_worth, self.all_rarities, self.all_frequencies = worth, rarities, frequencies
        seen = frequencies.nonzero()[0]
        self.columns = np.sort(seen[np.argsort(-worth[seen], kind="stable")[:MAX_TERMS]])
        self.terms: list[Term] = [query.terms[column] for column in self.columns.tolist()]
        self.ids = np.array([term.id for term in self.terms], np.uint32)
        self.leads = np.array([term.leads for term in self.terms], bool)
        self.worth: Array = worth[self.columns]
        self.total_worth = float(worth.sum()) or 1.0

    def frequencies(self, ids: list[int]) -> Array:
        return sum((shelf.frequencies(ids) for shelf in self._shelves), np.zeros(len(ids), int))

    def idf(self, frequencies: Array) -> Array:
        idf: Array = np.log1p((self.size + 1) / (frequencies + 0.5))
        return idf

    def term_worths(self) -> dict[int, float]:
        return dict(zip(self.ids.tolist(), self.worth.tolist(), strict=True))

    def gather_weights(self) -> tuple[dict[int, int], tuple[int, ...]]:
        """Whole-number weights of the terms that gather, and the rarest of them."""
        frequencies = self.all_frequencies[self.columns].tolist()
        order = [c for c in np.argsort(-self.worth, kind="stable").tolist() if self.leads[c]]
        order = order[:MAX_GATHER_TERMS]
        weights: dict[int, int] = {}
        rarest: list[int] = []
        postings = 0
        for column in sorted(order, key=frequencies.__getitem__):
            term = self.terms[column].id
            postings += 0 if self.filters.about else frequencies[column]
            if not rarest or postings <= CHOOSING_POSTINGS:
                rarest.append(term)
            elif postings > ORDERING_POSTINGS:
                break
            weights[term] = whole(self.worth[column])
        return weights, tuple(rarest)

    def request(
        self,
        weights: dict[int, int],
        *required: tuple[int, ...],
        times: tuple[int, int] | None = None,
    ) -> Request:
        if self.filters.before:
            start, stop = times or ALL_TIME
            times = (start, max(start, min(stop, to_micros(self.filters.before))))
        about = (self.filters.about,) if self.filters.about else ()
        return Request(weights, required + about, times)


def whole(worth: float) -> int:
    return int(worth * 100) + 1
