"""The fitted weights of the ranker and the gate. `make fit` writes `fitted.json`."""

import json
from functools import cache
from pathlib import Path

from starkeep.domain.startup import value_type

FITTED_PATH = Path(__file__).with_name("fitted.json")


@value_type
class Model:
    ranker: dict[str, float]
    gate: dict[str, float]


@cache
def load_model() -> Model:
    return Model(**json.loads(FITTED_PATH.read_bytes()))
