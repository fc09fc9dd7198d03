"""How the features of meaning join those of words, in the ranker and in the gate alike."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from starkeep.recall.features import WORK
from starkeep.recall.model import Model
from starkeep.recall.pool import Array

FITTED_PATH = Path(__file__).with_name("meaning_fitted.json")
_MEANING = "meaning_"


@cache
def load_corrections() -> Model:
    """What embeddings add to each weight for words, and the weights of their own features."""
    return Model(**json.loads(FITTED_PATH.read_bytes()))


class Features(NamedTuple):
    names: list[str]
    table: Array
    """A row for each name. Those of meaning are NaN for a candidate that has no vector."""

    def joined(self, near: dict[str, Array], *, orders_work: bool) -> "Features":
        """As with words, an order weighs each again, and those features come last."""
        names = [_MEANING + name for name in near]
        rows = np.array([np.broadcast_to(row, self.table.shape[1:]) for row in near.values()])
        if orders_work:
            again = [WORK + name for name in names]
            return Features(names + self.names + again, np.concatenate([rows, self.table, rows]))
        return Features(names + self.names, np.concatenate([rows, self.table]))

    def weighed(self, corrections: dict[str, float]) -> tuple[Array, Array]:
        """What the features of words, and those of meaning, add to the log-odds by words alone."""
        weights = np.array([corrections.get(name, 0.0) for name in self.names])
        near = np.array([_MEANING in name for name in self.names])
        words, meaning = (np.tensordot(weights[own], self.table[own], 1) for own in (~near, near))
        return words, meaning
