"""Choosing what to read of a long prompt, so that it costs little more than a short one.

A piece is worth reading if its words are commoner in the store than in the language at large.
"""

import re
from collections.abc import Callable

import numpy as np

from starkeep.domain.startup import late_pattern
from starkeep.recall.pool import Array
from starkeep.text import lexicon
from starkeep.text.passages import byte_size
from starkeep.text.query import Piece
from starkeep.text.simplified import simplified
from starkeep.text.terms import TERM_BYTES, analyse

Lifts = Callable[[list[int], Array], Array]

BEST_PIECES = 4
# The person's own words are all read if they are this few, and otherwise at least their two ends.
OWN_BYTES = 900
EDGE_BYTES = 100
_LOOKED_UP = 1500
_EVERYDAY_ZIPF = 5.3
_LEAST_WEIGHT, _EDGE_WEIGHT = 0.3, 0.5
_FIRST_UNSPACED = 0x3041
# Numbers and single letters are in every store.
_WORD = late_pattern(r"[A-Za-zÀ-\u1fff][\wÀ-\u1fff'.-]{2,}", re.ASCII)


def choose(text: str, pieces: list[Piece], lifts_of: Lifts) -> list[Piece]:
    """In their order, each weighted by how well it suits the store."""
    scores = _scores(text, pieces, lifts_of) * [piece.weight for piece in pieces]
    best = np.argsort(-scores, kind="stable")[:BEST_PIECES].tolist()
    weights = {
        index: max(_LEAST_WEIGHT, float(scores[index] / scores[best[0]]) ** 2)
        for index in best
        if scores[index] > 0
    }
    own = [index for index, piece in enumerate(pieces) if piece.is_own]
    sizes = {index: byte_size(text[pieces[index].start : pieces[index].stop]) for index in own}
    if sum(sizes.values()) <= OWN_BYTES:
        weights |= dict.fromkeys(own, 1.0)
    for edge in (own, own[::-1]):
        room = EDGE_BYTES
        for index in edge:
            weights[index] = max(weights.get(index, 0), _EDGE_WEIGHT)
            if (room := room - sizes[index]) <= 0:
                break
    return [pieces[i]._replace(weight=pieces[i].weight * weights[i]) for i in sorted(weights)]


def _scores(text: str, pieces: list[Piece], lifts_of: Lifts) -> Array:
    owners, ids = map(np.concatenate, zip(_words(text, pieces), _pairs(text, pieces), strict=True))
    # Each term counts once in a piece.
    uses = np.sort(ids.astype(np.int64) << 16 | owners)
    uses = uses[np.diff(uses, prepend=-1) > 0]
    is_first = np.diff(uses >> 16, prepend=-1) > 0
    distinct = (uses[is_first] >> 16).astype(np.uint32)
    zipfs = _zipfs(distinct)
    telling = np.argsort(zipfs, kind="stable")[:_LOOKED_UP]
    telling = telling[zipfs[telling] < _EVERYDAY_ZIPF]
    lifts = np.zeros(len(distinct))
    lifts[telling] = lifts_of(distinct[telling].tolist(), zipfs[telling])
    lifts = lifts[is_first.cumsum() - 1]
    owners = uses & 0xFFFF
    counted = np.bincount(owners, lifts != 0, len(pieces))
    scores: Array = np.bincount(owners, lifts, len(pieces)) / np.sqrt(counted + 3)
    return scores


def _words(text: str, pieces: list[Piece]) -> tuple[Array, Array]:
    """The terms of spaced scripts, and the piece that each is in."""
    packed = [analyse(" ".join(_WORD.findall(text, p.start, p.stop))) for p in pieces]
    owners = np.repeat(np.arange(len(pieces)), [len(terms) // TERM_BYTES for terms in packed])
    return owners, np.frombuffer(b"".join(packed), "<u4")


def _pairs(text: str, pieces: list[Piece]) -> tuple[Array, Array]:
    """The same for pairs of characters that are words, or that no word beside them accounts for."""
    units = np.frombuffer(simplified(text).encode("utf-32-le"), "<u4")
    is_unspaced = (units >= _FIRST_UNSPACED) & (units <= 0xFFFF)
    places = (is_unspaced[:-1] & is_unspaced[1:]).nonzero()[0]
    ids = units[places] | units[places + 1] << 16
    listed = np.zeros(len(units) + 1, bool)
    listed[places] = _zipfs(ids) > 0
    kept = listed[places] | ~(listed[places - 1] | listed[places + 1])
    starts = np.array([piece.start for piece in pieces])
    return (starts.searchsorted(places[kept], "right") - 1).clip(0), ids[kept]


def _zipfs(ids: Array) -> Array:
    listed, levels = map(np.asarray, lexicon.table())
    at = listed.searchsorted(ids)
    found = levels.take(at, mode="clip") % lexicon.BEGINS_LONGER / lexicon.ZIPF_STEPS
    return np.asarray(np.where(listed.take(at, mode="clip") == ids, found, 0.0))
