"""From examples to the weights of the ranker and of the gate."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.fit_examples import Example
from starkeep.recall.features import WORK

Fitted = dict[str, float]

RANKER_PENALTY = 1e-3
GATE_PENALTY = 1e-4
# Against 1 for a public set.
RANKER_SET_WEIGHTS = {"BEAM": 1.5, "LifeBench": 1.15, "Projects": 0.3, "padded": 0.2, "long": 0.05}
# Requests in software projects are the real job.
GATE_GROUP_WEIGHTS = {
    "Projects on topic": 1.5,
    "Job on topic": 4.0,
    "Job irrelevant hit": 7.0,
    "Projects the public off-topic prompts": 2.5,
    "Projects other projects' prompts": 1.5,
    "BEAM on topic": 4.5,
    "LifeBench padded: on topic": 2.0,
    "Projects padded: on topic": 2.0,
    "BEAM daily life, English": 2.6,
    "LifeBench coding and general, Chinese": 4.0,
    "LifeBench in 50,000 coding and general, Chinese": 2.0,
}
# How much worse it is to speak up off topic than to keep quiet on topic.
INTRUSION_COST = 1.2


def bounds_of(name: str, fixed: Fitted) -> tuple[float | None, float | None]:
    if name in fixed:
        return fixed[name], fixed[name]
    # For an order a feature may count for nothing, but never the other way. Otherwise length
    # would count for a message, only because the projects' routine talk is short.
    plain = fixed.get(name.removeprefix(WORK), 0)
    if plain < 0 and name == f"{WORK}many_terms":
        return None, -plain
    return -plain if plain > 0 and name != f"{WORK}lasting" else None, None


class Table:
    """Examples stacked into one matrix. A feature that an example lacks is zero."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self.examples = list(examples)
        self.names = max((example.names for example in self.examples), key=len)
        self.sizes = np.array([len(example.evidence) for example in self.examples])
        self.starts = self.sizes.cumsum() - self.sizes
        self.evidence = np.concatenate([example.evidence for example in self.examples])
        self.rows = np.zeros((len(self.evidence), len(self.names)), np.float32)
        for start, example in zip(self.starts, self.examples, strict=True):
            self.rows[start : start + len(example.evidence), : len(example.names)] = example.table.T

    def softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each example's log-sum-exp, and each row's share of it."""
        top = np.maximum.reduceat(scores, self.starts)
        raised = np.exp(scores - top.repeat(self.sizes))
        sums = np.add.reduceat(raised, self.starts)
        return top + np.log(sums), raised / sums.repeat(self.sizes)

    def solve(self, loss: Callable, penalty: float, fixed: Fitted) -> Fitted:
        def penalised(weights):
            value, slopes = loss((self.rows @ weights.astype(np.float32)).astype(float))
            gradient = slopes.astype(np.float32) @ self.rows
            return value + penalty * weights @ weights, gradient + 2 * penalty * weights

        first = [fixed.get(name, 0.0) for name in self.names]
        bounds = [bounds_of(name, fixed) for name in self.names]
        options = {"ftol": 1e-7}
        result = minimize(penalised, first, jac=True, bounds=bounds, options=options)
        return dict(zip(self.names, result.x.round(3).tolist(), strict=True))


def fit_ranker(examples: list[Example]) -> Fitted:
    """First on questions, and then what orders add, so that the few projects cannot sway it all."""
    weights: Fitted = {}
    sizes = Counter(example.group for example in examples)
    for orders in (False, True):
        chosen = (e for e in examples if e.names[-1].startswith(WORK) == orders)
        weights = fit_softmax(Table(chosen), sizes, weights)
    return weights


def fit_softmax(table: Table, sizes: Counter[str], fixed: Fitted) -> Fitted:
    """Over each question's candidates. A set's weight does not depend on its size."""
    share = np.array(
        [
            RANKER_SET_WEIGHTS.get(e.group.split()[-1].strip(":"), 1) / (sizes[e.group] + 30)
            for e in table.examples
        ]
    )
    share /= share.sum()
    wanted = table.evidence / np.add.reduceat(table.evidence, table.starts).repeat(table.sizes)
    row_share = share.repeat(table.sizes)

    def loss(scores):
        totals, chances = table.softmax(scores)
        return share @ totals - (row_share * wanted) @ scores, row_share * (chances - wanted)

    return table.solve(loss, RANKER_PENALTY, fixed)


def fit_gate(examples: Iterable[Example]) -> Fitted:
    """On topic, some evidence should pass; off topic, no candidate should."""
    table = Table(examples)
    on_topic = table.evidence[table.starts]
    sizes = Counter(example.group for example in table.examples)
    # Small groups count for more than their size, but a handful of examples cannot dominate.
    share = np.array(
        [GATE_GROUP_WEIGHTS.get(e.group, 1) / (sizes[e.group] + 200) for e in table.examples]
    )
    share[on_topic] /= share[on_topic].sum()
    share[~on_topic] *= INTRUSION_COST / share[~on_topic].sum()
    sign, sharpness = np.where(on_topic, 1, -1), 4

    def loss(scores):
        totals, chances = table.softmax(scores * sharpness)
        margins = sign * totals / sharpness
        slopes = -share * sign * expit(-margins)
        return share @ np.logaddexp(0, -margins), slopes.repeat(table.sizes) * chances

    return table.solve(loss, GATE_PENALTY, {})
