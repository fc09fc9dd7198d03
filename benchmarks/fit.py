"""Fit the ranker and the gate, and report each figure with the scored store left out of the fit."""

import argparse
import json
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import corpus, quality
from benchmarks.datasets import Loaded, loaded, project_stores, public_stores
from starkeep.context.recall_block import CANDIDATES
from starkeep.domain.clock import moment
from starkeep.domain.weights import Weights
from starkeep.recall import gate
from starkeep.recall.messages import load_messages
from starkeep.recall.model import FITTED_PATH, Model
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.recall.turns import gather_turns

RANKER_PENALTY = 1e-3
GATE_PENALTY = 1e-4
# The model-labelled projects are few, so they count for less than a public set.
RANKER_SET_WEIGHTS = {"Projects": 0.3}
# Requests in small projects are the real job.
GATE_GROUP_WEIGHTS = {"Projects on topic": 2.5}
# How much worse it is to speak up off topic than to keep quiet on topic.
INTRUSION_COST = 1.2
# The gate also learns from each store's first few messages and from grown stores, so that it holds
# at any size.
SHORTENED_SIZES = {"LoCoMo": (20, 100), "LifeBench": (20, 200), "BEAM": (20,), "Projects": (0,)}
HALVES = (slice(0, None, 2), slice(1, None, 2))


@dataclass(frozen=True)
class Example:
    """One prompt: a row of features for each candidate, and which of those are evidence."""

    store: str
    group: str
    features: dict[str, np.ndarray]
    evidence: np.ndarray
    half: int = 0


def begin(store: Loaded, text: str, now) -> Search:
    return Search.begin(store.keep.library, store.workspace.reader(), text, moment(now), Filters())


def ranker_examples(store: Loaded) -> list[Example]:
    examples = []
    for question in store.store.questions:
        search = begin(store, question.text, question.time)
        if turns := gather_turns(search.message_shelf, search.survey, 10):
            found = load_messages(store.keep.library.db, turns.pool, turns.keys, search.survey)
            evidence = np.array([c.record.message_id in question.evidence for c in found])
            if evidence.any():
                examples.append(
                    Example(store.store.name, store.store.set, turns.features, evidence)
                )
    return examples


def gate_examples(store: Loaded) -> list[Example]:
    data, examples = store.store, []
    groups = {"on topic": [(q.text, q.time, q.evidence, q.origin) for q in data.questions]}
    groups |= {
        name: [(p, data.now, (), data.name) for p in some] for name, some in data.off_topic.items()
    }
    for name, prompts in groups.items():
        for index, (text, now, wanted, origin) in enumerate(prompts):
            search = begin(store, text, now)
            candidates = search.candidates(CANDIDATES, Weights())[: gate.JUDGED]
            ids = [
                store.note_ids.get(c.record.id) or getattr(c.record, "message_id", "")
                for c in candidates
            ]
            evidence = np.array([found in wanted for found in ids])
            # A question whose evidence was not found says nothing about when to speak up.
            if candidates and search.survey.query.terms and (evidence.any() or not wanted):
                table = gate.describe(candidates, search.survey)
                features = {feature: values.ravel() for feature, values in table.items()}
                evidence = evidence.repeat(table["constant"].shape[1])
                examples.append(
                    Example(origin, f"{data.set} {name}", features, evidence, index % 2)
                )
    return examples


class Table:
    """Examples stacked into one matrix."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        self.names = list(examples[0].features)
        self.rows = np.vstack([np.array(list(e.features.values()), float).T for e in examples])
        self.evidence = np.concatenate([example.evidence for example in examples])
        self.sizes = np.array([len(example.evidence) for example in examples])
        self.starts = self.sizes.cumsum() - self.sizes

    def softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each example's log-sum-exp, and each row's share of it."""
        top = np.maximum.reduceat(scores, self.starts)
        raised = np.exp(scores - top.repeat(self.sizes))
        sums = np.add.reduceat(raised, self.starts)
        return top + np.log(sums), raised / sums.repeat(self.sizes)

    def solve(self, loss, penalty: float, start: dict[str, float] | None) -> dict[str, float]:
        def penalised(weights):
            value, gradient = loss(self.rows @ weights)
            return value + penalty * weights @ weights, gradient @ self.rows + 2 * penalty * weights

        first = [start[name] if start else 0.0 for name in self.names]
        result = minimize(penalised, first, jac=True, method="L-BFGS-B")
        return dict(zip(self.names, result.x.round(3).tolist(), strict=True))


def fit_ranker(table: Table, left_out: str = "", start=None) -> dict[str, float]:
    """A softmax over each question's candidates. Every set counts the same, whatever its size."""
    sizes = Counter(e.group for e in table.examples if e.store != left_out)
    share = np.array(
        [
            (e.store != left_out) * RANKER_SET_WEIGHTS.get(e.group, 1) / sizes[e.group] / len(sizes)
            for e in table.examples
        ]
    )
    wanted = table.evidence / np.add.reduceat(table.evidence, table.starts).repeat(table.sizes)
    row_share = share.repeat(table.sizes)

    def loss(scores):
        totals, chances = table.softmax(scores)
        return share @ totals - (row_share * wanted) @ scores, row_share * (chances - wanted)

    return table.solve(loss, RANKER_PENALTY, start)


def fit_gate(table: Table, left_out: str = "", half: int = -1, start=None) -> dict[str, float]:
    """On topic, some evidence should pass; off topic, no candidate should."""
    used = np.array([e.store != left_out and e.half != half for e in table.examples])
    on_topic = np.array([e.evidence.any() for e in table.examples])
    sizes = Counter(e.group for e, counts in zip(table.examples, used, strict=True) if counts)
    # Small groups count for more than their size, but a handful of examples cannot dominate.
    share = used / np.array([sizes[e.group] + 200 for e in table.examples])
    share *= [GATE_GROUP_WEIGHTS.get(e.group, 1) for e in table.examples]
    share[on_topic] /= share[on_topic].sum()
    share[~on_topic] *= INTRUSION_COST / share[~on_topic].sum()
    ignored = on_topic.repeat(table.sizes) & ~table.evidence
    sign, sharpness = np.where(on_topic, 1, -1), 4

    def loss(scores):
        totals, chances = table.softmax(np.where(ignored, -1e3, scores * sharpness))
        margins = sign * totals / sharpness
        slopes = -share * sign * expit(-margins)
        return share @ np.logaddexp(0, -margins), slopes.repeat(table.sizes) * chances

    return table.solve(loss, GATE_PENALTY, start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--check", action="store_true", help="report, but write no weights")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        stores = [
            stack.enter_context(loaded(s))
            for s in public_stores(arguments.data) + project_stores(arguments.data)
        ]
        table = Table([example for store in stores for example in ranker_examples(store)])
        ranker = fit_ranker(table)
        rankers = {s.store.name: fit_ranker(table, s.store.name, ranker) for s in stores}

        examples = []
        for store in stores:
            model = Model(rankers[store.store.name], {})
            store.keep.library.model = model
            examples += gate_examples(store) + gate_examples(store.padded())
            for size in SHORTENED_SIZES[store.store.set]:
                with loaded(store.store.shortened(size)) as short:
                    short.keep.library.model = model
                    examples += gate_examples(short)
        for set_name in ("LoCoMo", "LifeBench"):
            large = corpus.grown([s.store for s in stores], set_name, gate.LARGEST_FITTED_SIZE)
            with loaded(large) as store:
                store.keep.library.model = Model(ranker, {})
                examples += gate_examples(store)
        table = Table(examples)
        fitted = Model(ranker, fit_gate(table))

        # Stores share their off-topic prompts, so those being scored are left out as well.
        scores = quality.new_scores()
        for store in stores:
            name = store.store.name
            for half, part in enumerate(HALVES):
                held_out = Model(rankers[name], fit_gate(table, name, half, fitted.gate))
                store.keep.library.model = held_out
                quality.score_starkeep(scores, store, part)
                quality.score_starkeep(scores, store.padded(), part)
    if not arguments.check:
        FITTED_PATH.write_text(json.dumps(asdict(fitted), indent=2) + "\n", encoding="utf-8")
    return 0 if quality.report({"held out": scores}) else 1


if __name__ == "__main__":
    raise SystemExit(main())
