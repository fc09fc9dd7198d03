"""Fit the ranker and the gate, and report each figure with the scored store left out of the fit."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import corpus, quality
from benchmarks.datasets import (
    Loaded,
    Question,
    Store,
    loaded,
    project_stores,
    public_stores,
    tuning_stores,
)
from starkeep.context.recall_block import CANDIDATES
from starkeep.domain.clock import moment
from starkeep.domain.weights import Weights
from starkeep.recall import gate
from starkeep.recall.candidate import Candidate
from starkeep.recall.features import WORK
from starkeep.recall.messages import load_messages
from starkeep.recall.model import FITTED_PATH, Model
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.recall.turns import gather_turns

Fitted = dict[str, float]

FOLDS = 3
RANKER_PENALTY = 1e-3
GATE_PENALTY = 1e-4
# Against 1 for a public set.
RANKER_SET_WEIGHTS = {"BEAM": 1.5, "Projects": 0.3, "padded": 0.2, "long": 0.05}
# Requests in software projects are the real job.
GATE_GROUP_WEIGHTS = {
    "Projects on topic": 1.5,
    "Job on topic": 4.0,
    "Job other work in the project": 2.0,
    "Job irrelevant hit": 2.0,
    "BEAM on topic": 3.0,
    "LifeBench padded: on topic": 2.0,
    "Projects padded: on topic": 2.0,
    "BEAM daily life, English": 2.2,
    "LifeBench coding and general, Chinese": 4.0,
    "LifeBench in 50,000 coding and general, Chinese": 2.0,
}
# How much worse it is to speak up off topic than to keep quiet on topic.
INTRUSION_COST = 1.2
# The gate also learns from each store's first few messages and from grown stores, so that it holds
# at any size.
SHORTENED_SIZES = {"LoCoMo": (20, 100), "LifeBench": (20, 200), "BEAM": (20,), "Projects": (0,)}
JOB_SIZES = (10, 100, 1_000, 10_000)
HALVES = (slice(0, None, 2), slice(1, None, 2))


@dataclass(frozen=True)
class Example:
    """One prompt: a column of features for each candidate, and which of those are evidence."""

    store: str
    group: str
    names: list[str]
    table: np.ndarray
    evidence: np.ndarray
    half: int = 0


def begin(store: Loaded, text: str, now) -> Search:
    return Search.begin(store.keep.library, store.workspace.reader(), text, moment(now), Filters())


def ranker_examples(store: Loaded) -> Iterator[Example]:
    for question in store.store.questions:
        search = begin(store, question.text, question.time)
        search.add_meaning(Weights())
        if search.message_shelf and (
            turns := gather_turns(search.message_shelf, search.survey, 10)
        ):
            found = load_messages(store.keep.library.db, turns.pool, turns.keys, search.survey)
            evidence = np.array([c.record.message_id in question.evidence for c in found])
            if evidence.any():
                meaning = search.survey.meaning
                names, table = (
                    meaning.turn_features(turns) if meaning else (turns.names, turns.table)
                )
                table = np.nan_to_num(table)
                yield Example(question.origin, store.store.set, names, table, evidence)


def data_ids(store: Loaded, candidate: Candidate) -> set[str]:
    record = candidate.record
    if not candidate.memory:
        return {record.message_id}
    quoted = {store.workspace.show(quote.message).message_id for quote in record.quotes}
    return quoted | {store.note_ids.get(record.id, "")}


def gate_examples(store: Loaded) -> Iterator[Example]:
    data = store.store
    origin = data.questions[0].origin if data.questions else data.name
    groups = {"on topic": data.questions} | {
        name: [Question(prompt, frozenset(), data.now, origin) for prompt in prompts]
        for name, prompts in data.off_topic.items()
    }
    for name, questions in groups.items():
        for index, question in enumerate(questions):
            search = begin(store, question.text, question.time)
            candidates = search.candidates(CANDIDATES, Weights())
            if candidates and search.survey.query.terms:
                ids = [data_ids(store, candidate) for candidate in candidates]
                names, table = gate.describe(candidates, search.survey)
                if meaning := search.survey.meaning:
                    names, table = meaning.hit_features(candidates, names, table)
                    table = np.nan_to_num(table)
                for group, rows, evidence in judgements(name, question, ids):
                    columns = table[:, rows].reshape(len(names), -1)
                    wanted = np.full(columns.shape[1], evidence)
                    group = f"{data.set} {group}"
                    example = Example(question.origin, group, names, columns, wanted, index % 2)
                    yield example
                    if data.set == "Projects" and (asked := as_question(example)):
                        yield asked


def as_question(order: Example) -> Example | None:
    """The projects have few questions, and a question about the same thing needs the same hits."""
    plain = [row for row, name in enumerate(order.names) if not name.startswith(WORK)]
    if len(plain) == len(order.names):
        return None
    names = [order.names[row] for row in plain]
    return replace(order, group=f"{order.group}, asked", names=names, table=order.table[plain])


def judgements(
    group: str, question: Question, ids: list[set[str]]
) -> Iterator[tuple[str, list[int], bool]]:
    """Sets of candidates of which one should pass, or of which none should."""
    judged = range(min(len(ids), gate.JUDGED))
    if not question.evidence:
        yield group, list(judged), False
    # A question whose evidence was not found says nothing about when to speak up.
    elif rows := [row for row in judged if ids[row] & question.evidence]:
        yield group, rows, True
    if question.relevant and (
        rows := [row for row, own in enumerate(ids) if not own & question.relevant]
    ):
        yield "irrelevant hit", rows, False


def bounds_of(name: str, fixed: Fitted) -> tuple[float | None, float | None]:
    if name in fixed:
        return fixed[name], fixed[name]
    # For an order, a sign of a match may count for nothing, but never against a message.
    plain = fixed.get(name.removeprefix(WORK), 0)
    return -plain if plain > 0 else None, None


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


def for_gate_only(stores: list[Store]) -> Iterator[Store]:
    for store in stores:
        yield from map(store.shortened, SHORTENED_SIZES.get(store.set, ()))
    for set_name in ("LoCoMo", "LifeBench"):
        yield corpus.grown(stores, set_name, gate.LARGEST_FITTED_SIZE)
    yield from tuning_stores(JOB_SIZES[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--check", action="store_true", help="report, but write no weights")
    arguments = parser.parse_args()
    sources = public_stores(arguments.data) + project_stores(arguments.data)
    sources += [store for size in JOB_SIZES[1:] for store in tuning_stores(size)]
    origins = dict.fromkeys(store.questions[0].origin for store in sources)
    folds = {origin: number % FOLDS for number, origin in enumerate(origins)}
    with ExitStack() as stack:
        views = [view for store in sources for view in stack.enter_context(loaded(store)).views()]
        examples = [example for view in views for example in ranker_examples(view)]
        ranker = fit_ranker(examples)
        rankers = [fit_ranker([e for e in examples if folds[e.store] != k]) for k in range(FOLDS)]

        examples = []
        for view in views:
            view.keep.library.model = Model(rankers[folds[view.store.questions[0].origin]], {})
            examples += gate_examples(view)
        for source in for_gate_only(sources):
            with loaded(source) as store:
                store.keep.library.model = Model(ranker, {})
                examples += gate_examples(store)
        fitted = Model(ranker, fit_gate(examples))

        # Stores share their off-topic prompts, so those being scored are left out as well.
        scores = quality.new_scores()
        for fold in range(FOLDS):
            for half, part in enumerate(HALVES):
                kept = (e for e in examples if folds.get(e.store) != fold and e.half != half)
                held_out = Model(rankers[fold], fit_gate(kept))
                for view in views:
                    if folds[view.store.questions[0].origin] == fold:
                        view.keep.library.model = held_out
                        quality.score_starkeep(scores, view, part)
    if not arguments.check:
        FITTED_PATH.write_text(json.dumps(asdict(fitted), indent=2) + "\n", encoding="utf-8")
    return 0 if quality.report({"held out": scores}) else 1


if __name__ == "__main__":
    raise SystemExit(main())
