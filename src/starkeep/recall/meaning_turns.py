"""How near each gathered turn is to the query, as features for the ranker."""

import numpy as np

from starkeep.embeddings.contrast import Closeness
from starkeep.recall.features import starts_of
from starkeep.recall.layout import PART_BITS, TURN_BITS
from starkeep.recall.pool import Array
from starkeep.recall.turns import Turns
from starkeep.text.passages import Span

# Angles are small, and the fit's penalty would hold their weights down.
ANGLE_SCALE = 4


class NearTurns:
    """Each turn of a pool, by its nearest passage. A turn with no vector reads NaN."""

    def __init__(self, turns: Turns, of_passages: Closeness) -> None:
        self._keys, pool = turns.keys, turns.pool
        numbers = pool.keys >> PART_BITS
        nearest = np.lexsort((-of_passages.angle, numbers))[starts_of(numbers)]
        self._numbers, self._traits = numbers[nearest], pool.traits[nearest]
        self._closeness = of_passages.at(nearest)

    def closeness(self, keys: Array | int) -> Closeness:
        return self._closeness.at(self._numbers.searchsorted(keys >> PART_BITS))

    def span(self, key: int) -> Span:
        traits = self._traits[self._numbers.searchsorted(key >> PART_BITS)]
        return int(traits["start"]), int(traits["stop"])

    def describe(self) -> dict[str, Array]:
        numbers, angles = self._numbers, self._closeness.angle * ANGLE_SCALE
        rows = numbers.searchsorted(self._keys >> PART_BITS)
        sessions = starts_of(numbers >> TURN_BITS)

        def beside(step: int) -> Array:
            at = (rows + step).clip(0, len(numbers) - 1)
            is_next = numbers[at] == numbers[rows] + step
            return np.asarray(np.where(is_next, np.fmax(angles[at], 0), 0))

        return {
            "cosine": self._closeness.cosine[rows],
            "angle": angles[rows],
            "before": beside(-1),
            "after": beside(1),
            "session": np.fmax.reduceat(angles, sessions)[sessions.searchsorted(rows, "right") - 1],
        }
