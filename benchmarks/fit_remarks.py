"""Fit the tables that tell a lasting remark from a routine one, and a usual word from a rare.

The files in remarks/ are written and labelled by a model, apart from every test set. A line is
`U+`, `U-`, `A+` or `A-` (the person or the assistant; it lasts or it does not), a space and the
remark, with \\n for a new line.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from starkeep.text.lasting import LASTING_PATH, SLOTS, STEPS, slots_of
from starkeep.text.manner import manner_of
from starkeep.text.terms import analyse, term_set
from starkeep.text.usual import MOST_USUAL, USUAL_PATH

REMARKS = Path(__file__).with_name("remarks")
PENALTY = 0.02
# Most words mean the same from either speaker, so what one adds is held down harder.
OWN_SHARE = 0.7
# A word in this share of the remarks says nothing of the subject.
USUAL_SHARE = 0.025


class Remark(NamedTuple):
    by_assistant: bool
    lasts: bool
    text: str


def remarks() -> list[Remark]:
    return [
        Remark(line[0] == "A", line[1] == "+", line[3:].replace("\\n", "\n"))
        for path in sorted(REMARKS.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def _features(examples: list[Remark]) -> sparse.csr_array:
    """A column for each slot as both speakers share it, and then as each has it alone."""
    cells = []
    for row, (by_assistant, _, text) in enumerate(examples):
        slots = slots_of(text, analyse(text), manner_of(text, by_assistant=by_assistant))
        value, own = len(slots) ** -0.5, SLOTS * (1 + by_assistant)
        cells += [(value, row, slot) for slot in slots]
        cells += [(value * OWN_SHARE, row, own + slot) for slot in slots]
    values, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((values, (rows, columns)), (len(examples), 3 * SLOTS))


def lasting_table(examples: list[Remark]) -> bytes:
    features = _features(examples)
    used = np.unique(features.indices)
    features, signs = features[:, used], np.array([1 if e.lasts else -1 for e in examples])

    def loss(weights):
        margins = signs * (features @ weights)
        slopes = features.T @ (-signs * expit(-margins)) + 2 * PENALTY * weights
        return np.logaddexp(0, -margins).sum() + PENALTY * weights @ weights, slopes

    weights = np.zeros(3 * SLOTS)
    weights[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    shared, *own = weights.reshape(3, SLOTS)
    table = STEPS * (shared + OWN_SHARE * np.array(own))
    return table.round().clip(-127, 127).astype(np.int8).tobytes()


def usual_table(examples: list[Remark]) -> bytes:
    slots = [term % SLOTS for example in examples for term in term_set(example.text)]
    shares = np.log1p(np.bincount(slots, minlength=SLOTS)) / np.log(USUAL_SHARE * len(examples))
    return (MOST_USUAL * shares.clip(max=1)).round().astype(np.uint8).tobytes()


if __name__ == "__main__":
    LASTING_PATH.write_bytes(lasting_table(remarks()))
    USUAL_PATH.write_bytes(usual_table(remarks()))
