"""Passages as arrays, so that hundreds are scored at once."""

import math
from typing import Any

import numpy as np

from starkeep.recall.layout import TRAITS
from starkeep.store.database import Row
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.terms import TERM_BYTES

Array = np.ndarray[Any, np.dtype[Any]]

_SIEVE_BITS = 14
_MIX = np.uint32(0x9E3779B1)


def slots(ids: Array, bits: int = _SIEVE_BITS) -> Array:
    places: Array = ids * _MIX >> np.uint32(32 - bits)
    return places


def keys_at(passage_keys: Array, positions: Array) -> Array:
    """The key of the message at each position, in the session of each passage."""
    keys: Array = passage_keys >> SESSION_SHIFT << SESSION_SHIFT | positions
    return keys


class Pool:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        keys, traits, terms = zip(*rows, strict=True) if rows else ((), (), ())
        self.keys: Array = np.array(keys, np.int64)
        self.traits: Array = np.array(traits, f"S{TRAITS.itemsize}").view(TRAITS)
        self.tokens: Array = np.frombuffer(b"".join(terms), "<u4")
        self._sizes = np.fromiter(map(len, terms), np.int64, len(terms)) // TERM_BYTES
        self._ends = self._sizes.cumsum()

    def __len__(self) -> int:
        return len(self.rows)

    def terms(self, row: int) -> Array:
        """A passage's own terms, without its labels."""
        return np.frombuffer(self.rows[row][2], "<u4", self.traits["text_terms"][row])

    def own_terms(self, rows: Array) -> tuple[Array, Array]:
        """These passages' terms end to end, and how many each has. One with none keeps a label."""
        sizes = np.maximum(self.traits["text_terms"][rows], 1).astype(np.intp)
        ends = zip(rows.tolist(), (sizes * TERM_BYTES).tolist(), strict=True)
        return np.frombuffer(b"".join([self.rows[r][2][:end] for r, end in ends]), "<u4"), sizes

    def counts(self, ids: Array) -> Array:
        """How often each term occurs in each passage."""
        rows, columns, _ = self._find(ids)
        return self._tally(rows * len(ids) + columns, (len(self), len(ids)))

    def field_counts(self, ids: Array) -> Array:
        """The same by field: head, tags, body."""
        rows, columns, places = self._find(ids)
        past_head = places - (self._ends - self._sizes + self.traits["head_terms"])[rows]
        fields = (past_head >= 0).astype(np.int64) + (past_head >= self.traits["tag_terms"][rows])
        cells = (fields * len(self) + rows) * len(ids) + columns
        return self._tally(cells, (3, len(self), len(ids)))

    def _find(self, ids: Array) -> tuple[Array, Array, Array]:
        # A table look-up rules out nearly every token, far faster than searching for each.
        sieve = np.zeros(1 << _SIEVE_BITS, bool)
        sieve[slots(ids)] = True
        places = sieve.take(slots(self.tokens)).nonzero()[0]
        tokens, order = self.tokens[places], ids.argsort()
        columns = order.take(ids[order].searchsorted(tokens), mode="clip")
        real = ids[columns] == tokens
        places = places[real]
        return self._ends.searchsorted(places, "right"), columns[real], places

    @staticmethod
    def _tally(cells: Array, shape: tuple[int, ...]) -> Array:
        return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def overlaps(passages: list[Array]) -> Array:
    """The Jaccard overlap of every two passages' terms, near enough."""
    bits = 11
    marks = np.zeros((len(passages), 1 << bits), np.float32)
    rows = np.repeat(np.arange(len(passages)), [len(terms) for terms in passages])
    marks[rows, slots(np.concatenate(passages), bits)] = 1
    # A product over every slot would wake a caller's BLAS threads, at many times the cost.
    marks = marks[:, marks.any(axis=0)]
    shared = (marks @ marks.T).astype(np.float64)
    sizes = shared.diagonal()
    jaccard: Array = shared / np.maximum(sizes + sizes[:, None] - shared, 1)
    return jaccard
