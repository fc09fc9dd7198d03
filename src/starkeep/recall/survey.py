"""A query set against the shelves: which of its terms to search by, and what each is worth."""

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.recall.index import Request
from starkeep.recall.layout import label
from starkeep.recall.pool import Array
from starkeep.recall.shelf import Shelf
from starkeep.recall.stand_ins import StandIn, StandIns, propose
from starkeep.text.query import Piece, Term, read_query
from starkeep.text.usual import unusualness

if TYPE_CHECKING:
    from starkeep.recall.meaning import Meaning

# A long prompt is searched by its most telling terms.
MAX_TERMS = 64
MAX_STAND_INS = 24
MAX_GATHER_TERMS = 28
# Rare terms choose the candidates, commoner ones order them, and the commonest wait for scoring.
# That bounds the time spent in the index, however large it is.
CHOOSING_POSTINGS = 10_000
ORDERING_POSTINGS = 60_000
# Answering one sentence counts this much, however long the rest or what is pasted beside it.
ONE_SENTENCE = 0.8
# Added to a sentence's worth, as matching all of a very short one shows little.
_SHORT_SENTENCE = 8
_BYTES_A_WORD = 6
_UNLISTED_ZIPF = 2.5
_LEAST_LIFT, _MOST_LIFT = -0.7, 6.0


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
    only_said: bool = False
    """Only messages, and the memories that stand for words of theirs."""
    sealed: bool = False
    """The query was made in a sealed workspace, whichever it searches."""

    @property
    def facets(self) -> list[tuple[int]]:
        """The labels that a memory's passage must have, each as a group of its own."""
        chosen = {"kind": self.kind, "layer": self.layer}
        return [(label(facet, value),) for facet, value in chosen.items() if value]

    def not_own(self, message_keys: Array) -> Array:
        outside: Array = (message_keys < self.own.start) | (message_keys >= self.own.stop)
        return outside


class _Offer(NamedTuple):
    """A term to gather by."""

    worth: float
    frequency: int
    term: int
    stand_in: StandIn | None = None


class Survey:
    def __init__(
        self, text: str, shelves: list[Shelf], reader: Reader, filters: Filters, now: datetime
    ) -> None:
        self.reader, self.filters, self.now = reader, filters, now
        self._shelves = shelves
        self.query = query = read_query(text, now, self._choose)
        self.periods = sorted({(to_micros(p.start), to_micros(p.stop)) for p in query.periods})
        self.meaning: Meaning | None = None
        self.degraded = False
        """Embeddings are on, but could not be used."""
        self.size = sum(shelf.row.size for shelf in shelves)
        stored = self.frequencies([term.id for term in query.terms])
        frequencies, standing = self._stand_in(stored)
        rarities = np.array([term.rarity for term in query.terms])
        # A small store cannot tell a telling word from a common one, so the language has a say.
        worth = self.idf(frequencies) * [term.weight for term in query.terms]
        worth *= 0.7 + 0.3 * np.where(rarities > 0, rarities, 0.5)
        self.all_worth, self.all_rarities, self.all_frequencies = worth, rarities, frequencies
        seen = frequencies.nonzero()[0]
        self.columns = np.sort(seen[np.argsort(-worth[seen], kind="stable")[:MAX_TERMS]])
        columns = {row: column for column, row in enumerate(self.columns.tolist())}
        self.terms: list[Term] = [query.terms[row] for row in columns]
        self.leads = np.array([term.leads for term in self.terms], bool)
        self.worth: Array = worth[self.columns]
        self.total_worth = float(worth.sum()) or 1.0

        worths = worth.tolist()
        offers = [
            _Offer(stand_in.weight * sum(worths[row] for row in stand_in.rows), *rarest, stand_in)
            for stand_in, rarest in standing
            if stand_in.rows[0] in columns
        ]
        offers = sorted(offers, key=lambda offer: -offer.worth)[:MAX_STAND_INS]
        self.stand_ins = StandIns(
            [offer.stand_in for offer in offers if offer.stand_in],
            *(columns, [term.id for term in self.terms]),
        )
        self.sought = np.array(self.stand_ins.sought, np.uint32)
        """The ids of `terms`, and then those of their stand-ins."""
        self._offers = offers + [
            _Offer(worths[row], frequency, term.id)
            for row, term in zip(columns, self.terms, strict=True)
            if term.leads and (frequency := int(stored[row]))
        ]

    def _choose(self, text: str, pieces: list[Piece]) -> list[Piece]:
        from starkeep.recall.gist import choose

        return choose(text, pieces, lambda ids, zipfs: self.lifts(zipfs, self.frequencies(ids)))

    def _stand_in(self, stored: Array) -> tuple[Array, list[tuple[StandIn, tuple[int, int]]]]:
        """The stand-ins that the store holds, each with the frequency and id of its rarest term.

        A word that is not stored takes the frequency of its best stand-in.
        """
        proposed = propose(self.query.terms)
        ids = list({one for stand_in in proposed for one in stand_in.word.ids})
        counts = dict(zip(ids, self.frequencies(ids).tolist(), strict=True))
        rarest = [min([(counts[one], one) for one in s.word.ids]) for s in proposed]
        held = [pair for pair in zip(proposed, rarest, strict=True) if pair[1][0]]
        frequencies, found = stored.tolist(), []
        for stand_in, (count, term) in sorted(held, key=lambda p: (-p[0].weight, -p[1][0])):
            for row in stand_in.rows:
                frequencies[row] = frequencies[row] or count
            # A common word says less than the rare one that it stands for.
            share = self.idf(count) / self.idf(frequencies[stand_in.rows[0]])
            if share < 1:
                stand_in = stand_in._replace(weight=stand_in.weight * float(share))
            found.append((stand_in, (count, term)))
        return np.array(frequencies, int), found

    def frequencies(self, ids: list[int]) -> Array:
        return sum((shelf.frequencies(ids) for shelf in self._shelves), np.zeros(len(ids), int))

    def idf(self, frequencies: Array | int) -> Array:
        return cast("Array", np.log1p((self.size + 1) / (frequencies + 0.5)))

    def scarcity(self, frequencies: Array) -> Array:
        """From 1 for a term that one passage holds, falling fast."""
        return np.asarray((self.idf(frequencies) / self.idf(1)).clip(max=1) ** 2)

    def lifts(self, zipfs: Array, frequencies: Array) -> Array:
        """The logarithm of how much commoner each word is here than in the language at large."""
        words = sum(shelf.row.bytes for shelf in self._shelves) / _BYTES_A_WORD
        expected = words * 10 ** (np.where(zipfs > 0, zipfs, _UNLISTED_ZIPF) - 9)
        lifts: Array = np.log((frequencies + 0.1) / (expected + 0.2)).clip(_LEAST_LIFT, _MOST_LIFT)
        return lifts

    def answered_by(self, terms: Array) -> Array:
        """How far a text with these terms answers each of the query's: 1 for the word itself."""
        held = set(terms.tolist())
        return self.stand_ins.fold(np.array([one in held for one in self.stand_ins.sought], bool))

    @cached_property
    def sentences(self) -> Array:
        """Which terms (rows) are in each sentence (columns) that is not the whole query."""
        rows = {term.id: row for row, term in enumerate(self.query.terms)}
        parts = [sentence for sentence in self.query.sentences if 0 < len(sentence) < len(rows)]
        table = np.zeros((len(rows), len(parts)))
        for column, sentence in enumerate(parts):
            table[[rows[term] for term in sentence], column] = 1
        return table

    def share_of_query(self, answered: Array, columns: Array | slice = slice(None)) -> Array:
        whole_query = answered @ self.all_worth[columns] / self.total_worth
        one_sentence = ONE_SENTENCE * self.best_sentence(answered, columns)
        return np.asarray(np.maximum(whole_query, one_sentence))

    def best_sentence(self, answered: Array, columns: Array | slice = slice(None)) -> Array:
        """For each row of answers to those terms, the most that it answers of any one sentence."""
        if not self.sentences.size:
            return np.zeros(len(answered))
        worths = self.sentences * self.all_worth[:, None]
        shares = answered @ worths[columns] / (worths.sum(axis=0) + _SHORT_SENTENCE)
        return np.asarray(shares.max(axis=1))

    @cached_property
    def telling(self) -> Array:
        """How far each term marks a subject: little if usual in software talk, or in this store."""
        terms = self.query.terms
        unusual = [t.weight * unusualness(t.id) * (t.rarity > 0.02) for t in terms]
        return np.asarray(unusual * self.scarcity(self.all_frequencies))

    def term_worths(self) -> dict[int, float]:
        own = {term.id: worth for term, worth in zip(self.terms, self.worth.tolist(), strict=True)}
        return {offer.term: offer.worth for offer in reversed(self._offers)} | own

    @cached_property
    def gathering(self) -> tuple[dict[int, int], tuple[int, ...]]:
        """Whole-number weights of the terms that gather, and the rarest of them."""
        offers = sorted(self._offers, key=lambda offer: -offer.worth)[:MAX_GATHER_TERMS]
        weights: dict[int, int] = {}
        rarest: list[int] = []
        postings = 0
        # The query's own words have the first claim on the budget.
        for offer in sorted(offers, key=lambda o: o.frequency * (4 if o.stand_in else 1)):
            if offer.term in weights:
                continue
            postings += 0 if self.filters.about else offer.frequency
            if not rarest or postings <= CHOOSING_POSTINGS:
                rarest.append(offer.term)
            elif postings > ORDERING_POSTINGS:
                break
            weights[offer.term] = whole(offer.worth)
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
