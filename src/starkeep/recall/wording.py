"""Comparing the likeliest passages by all of their words, and not only by those asked for."""

import numpy as np

from starkeep.recall.pool import Array, slots

_SLOT_BITS = 13
# Added to a passage's terms, so that a word or two cannot seem wholly fresh.
_PADDING_TERMS = 4
_USUAL_FRESHNESS = 3


def compare(tokens: Array, sizes: Array, shares: Array) -> tuple[Array, Array]:
    """How far each passage echoes the first few, and how fresh its words are among them all.

    `tokens` holds the passages' terms end to end, and `shares` the say of each of the first few.
    """
    places, count, leaders = slots(tokens, _SLOT_BITS).astype(np.intp), len(sizes), len(shares)
    starts = sizes.cumsum() - sizes
    scarcity = np.log((count + 1) / (np.arange(count + 1) + 0.5))
    weights = scarcity.take(np.bincount(places).take(places), mode="clip")
    squares = weights * weights
    lengths = np.sqrt(np.add.reduceat(squares, starts) + 1)
    theme = np.zeros(1 << _SLOT_BITS)
    pulls = np.sqrt(shares) / lengths[:leaders]
    for start, size, pull in zip(starts.tolist(), sizes.tolist(), pulls.tolist(), strict=False):
        theme[places[start : start + size]] += pull
    echo = np.add.reduceat(theme.take(places) * squares, starts) / lengths
    echo /= echo[leaders:].max(initial=0) or 1
    echo[:leaders] = 1
    return echo, np.add.reduceat(weights, starts) / (sizes + _PADDING_TERMS) / _USUAL_FRESHNESS
