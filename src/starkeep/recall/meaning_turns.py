"""How near each gathered turn is to the query, as features for the ranker."""

import numpy as np

from starkeep.embeddings.contrast import Closeness
from starkeep.recall import layout
from starkeep.recall.layout import PART_BITS, TURN_BITS
from starkeep.recall.pool import Array
from starkeep.recall.survey import Survey
from starkeep.recall.turns import Turns
from starkeep.text.passages import Span

# Below this, an angle is mostly noise.
_TELLING_ANGLE = 0.15
_USUAL_LOG_BYTES = 5


class NearTurns:
    """Each turn of a pool, by its nearest passage. A turn with no vector reads NaN."""

    def __init__(self, turns: Turns, of_passages: Closeness) -> None:
        self._turns, pool = turns, turns.pool
        numbers = pool.keys >> PART_BITS
        nearest = np.lexsort((-of_passages.angle, numbers))[_starts(numbers)]
        self._numbers, self._traits = numbers[nearest], pool.traits[nearest]
        self._closeness = of_passages.at(nearest)

    def closeness(self, keys: Array | int) -> Closeness:
        return self._closeness.at(self._numbers.searchsorted(keys >> PART_BITS))

    def span(self, key: int) -> Span:
        traits = self._traits[self._numbers.searchsorted(key >> PART_BITS)]
        return int(traits["start"]), int(traits["stop"])

    def describe(self, odds: Array, survey: Survey) -> tuple[dict[str, Array], dict[str, Array]]:
        """The features that come of the odds by words, and those that come of meaning."""
        turns, numbers, angles = self._turns, self._numbers, self._closeness.angle
        rows = numbers.searchsorted(turns.keys >> PART_BITS)
        cosine, angle, standing = self._closeness.at(rows)

        def beside(step: int) -> Array:
            at = (rows + step).clip(0, len(numbers) - 1)
            return np.where(numbers[at] == numbers[rows] + step, np.fmax(angles[at], 0), 0)

        sessions, flags = _starts(numbers >> TURN_BITS), turns.traits["flags"]
        coverage = (turns.fields.max(axis=0) @ survey.worth).max() / survey.total_worth
        # Where even the best turn holds few of the query's words, they say little.
        by_words = {"words": odds, "words_by_coverage": odds * coverage}
        return by_words, {
            "cosine": cosine,
            "angle": angle,
            "telling_angle": np.maximum(angle - _TELLING_ANGLE, 0),
            "standing": standing / 10,
            "before": beside(-1),
            "after": beside(1),
            "two_away": np.maximum(beside(-2), beside(2)),
            "session": np.fmax.reduceat(angles, sessions)[sessions.searchsorted(rows, "right") - 1],
            "by_assistant": angle * (flags & layout.BY_ASSISTANT > 0),
            "question": angle * (flags & layout.ENDS_ASKING > 0),
            "decides": angle * (flags & layout.DECIDES > 0),
            "length": angle * (np.log1p(turns.traits["whole_bytes"]) - _USUAL_LOG_BYTES),
        }


def _starts(groups: Array) -> Array:
    return np.flatnonzero(np.diff(groups, prepend=-1))
