"""The fitted weights of the ranker and the gate. `make fit` writes `fitted.json`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FITTED_PATH = Path(__file__).with_name("fitted.json")


@dataclass(frozen=True, slots=True)
class Model:
    ranker: dict[str, float]
    gate: dict[str, float]


@cache
def load_model() -> Model:
    return Model(**json.loads(FITTED_PATH.read_bytes()))
