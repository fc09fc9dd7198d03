"""The fitted weights by which meaning joins the ranker and the gate."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from starkeep.recall.pool import Array

FITTED_PATH = Path(__file__).with_name("meaning_fitted.json")


class Fitted(NamedTuple):
    ranker: dict[str, float]
    opening: dict[str, float]
    following: dict[str, float]


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads(FITTED_PATH.read_bytes()))


def weighed(weights: dict[str, float], features: dict[str, Array]) -> Array:
    total: Array = np.array([weights[name] for name in features]) @ np.array(
        [*features.values()], float
    )
    return total
