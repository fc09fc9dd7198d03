"""Comparing vectors against the background of what is stored.

In one project everything is somewhat alike, and routine talk is near every request. So, as IDF does
for words, the directions in which the stored vectors commonly vary count for less (whitening).
"""

from typing import NamedTuple

import numpy as np

from starkeep.embeddings.calibration import Model
from starkeep.embeddings.vectors import Array

# A direction counts half once it has this many times the mean variance, on top of what a few texts
# on one subject give it. Without those few, a small store would damp each of its own notes.
_DAMPING, _FEW = 2.0, 3.0


class Closeness(NamedTuple):
    """Three readings of how near each text is to a query. None depends on the model's own scale."""

    cosine: Array
    """0 for an unrelated text, and 1 for one that usually bears on a request."""
    angle: Array
    """The cosine once the background is taken out."""
    standing: Array
    """Standard deviations above the stored texts."""

    def at(self, rows: Array | int) -> "Closeness":
        return Closeness(*(reading[rows] for reading in self))


class Background:
    def __init__(self, model: Model, sample: Array) -> None:
        self.model = model
        # The model's own notes stand in for a store that holds next to nothing.
        texts = model.in_no_language(np.concatenate([sample, model.notes]))
        self._centre = texts.mean(axis=0)
        self.sample = own = texts - self._centre
        gram = (own @ own.T).astype(np.float64)
        ridge = gram.trace() * (_DAMPING / model.dimensions + _FEW / len(own)) + 1e-6
        # Woodbury's identity: the cost follows the sample's size, and not the dimensions'.
        factor = np.linalg.cholesky(gram + ridge * np.eye(len(own)))
        self._common = np.linalg.solve(factor, own).astype(np.float32)

    def centred(self, vectors: Array) -> Array:
        own: Array = self.model.in_no_language(vectors) - self._centre
        return own

    def damped(self, centred: Array) -> Array:
        rest: Array = centred - centred @ self._common.T @ self._common
        return rest

    def lengths(self, centred: Array) -> Array:
        """After damping."""
        squares = np.square(centred).sum(axis=1) - np.square(centred @ self._common.T).sum(axis=1)
        return np.asarray(np.sqrt(np.maximum(squares, 1e-9)))


class Aim:
    """A query's parts, set against a background."""

    def __init__(self, background: Background, parts: Array) -> None:
        self._background, own = background, background.centred(parts)
        self.plain = background.model.in_no_language(parts)
        self.damped = background.damped(own)
        """The greater its product with a vector, the greater that vector's standing."""
        self._lengths = background.lengths(own)
        self._spread = (background.sample @ self.damped.T).std(axis=0) + 1e-9

    def closeness(self, vectors: Array) -> Closeness:
        """Each to the part that it is nearest."""
        background = self._background
        own = background.centred(vectors)
        products = own @ self.damped.T
        return Closeness(
            background.model.scaled((vectors @ self.plain.T).max(axis=1)),
            (products / self._lengths).max(axis=1) / background.lengths(own),
            (products / self._spread).max(axis=1),
        )
