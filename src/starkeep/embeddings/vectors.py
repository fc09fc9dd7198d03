"""Vectors as arrays, and as they are stored: a byte for each dimension."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from starkeep.embeddings.errors import EmbeddingError

Array = np.ndarray[Any, np.dtype[Any]]


def unit(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


def checked(vectors: Array) -> Array:
    """What a model gave, at unit length."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=0)
    if not (np.isfinite(largest).all() and largest.all()):
        raise EmbeddingError("The model gave a vector that is empty or not made of numbers.")
    return unit(vectors / largest).astype(np.float32)


def to_bytes(vectors: Array) -> Array:
    """Only a vector's direction matters, so each uses the whole range."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


def from_bytes(stored: Iterable[bytes], dimensions: int) -> Array:
    return unit(np.frombuffer(b"".join(stored), np.int8).reshape(-1, dimensions).astype(np.float32))
