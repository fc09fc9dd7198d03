"""The six weights that order relevant hits."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    """Each multiplies a hit's relevance, so none but the words can make a hit relevant."""

    words: float = 55
    meaning: float = 20
    """Given to the words while there are no embeddings."""
    task: float = 10
    importance: float = 5
    recency: float = 5
    pinned: float = 5
    half_life_days: float = 60
    redundancy: float = 0.15
