"""The six weights that order relevant hits."""

import math
from dataclasses import replace
from typing import Any, Self

from starkeep.domain.errors import SettingError
from starkeep.domain.policy import check_ranges
from starkeep.domain.startup import value_type

SLIDERS = ("words", "meaning", "task", "importance", "recency", "pinned")
_RANGES = {"half_life_days": (1, 36_500), "redundancy": (0, 1)} | dict.fromkeys(SLIDERS, (0, 100))


@value_type(kw_only=True)
class Weights:
    """The sliders sum to 100. Each multiplies a hit's relevance, so none can create any."""

    words: float = 55.0
    meaning: float = 20.0
    """Given to the words while there are no embeddings."""
    task: float = 10.0
    importance: float = 5.0
    recency: float = 5.0
    pinned: float = 5.0
    half_life_days: float = 60.0
    redundancy: float = 0.15
    revision: int = 0

    def check(self) -> None:
        check_ranges(self, _RANGES)
        if not math.isclose(total := sum(getattr(self, s) for s in SLIDERS), 100, abs_tol=0.01):
            raise SettingError(f"The six weights must sum to 100, not {total:g}.")

    def balanced(self, moved: set[str]) -> Self:
        """With the sliders that were not moved rescaled in proportion, to sum to 100 again."""
        rest = {name: getattr(self, name) for name in SLIDERS if name not in moved}
        room = max(0, 100 - sum(getattr(self, name) for name in SLIDERS if name in moved))
        had = sum(rest.values())
        shares = {name: value / had if had else 1 / len(rest) for name, value in rest.items()}
        rescaled: dict[str, Any] = {name: round(room * share, 4) for name, share in shares.items()}
        return replace(self, **rescaled)
