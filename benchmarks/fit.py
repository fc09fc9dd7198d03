"""Fit the ranker and the gate, and report each figure with the scored store left out of the fit."""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from benchmarks import corpus, quality
from benchmarks.datasets import Loaded, Store, loaded, project_stores, public_stores, tuning_stores
from benchmarks.fit_examples import gate_examples, ranker_examples
from benchmarks.fit_weights import fit_gate, fit_ranker
from starkeep.recall import gate
from starkeep.recall.model import FITTED_PATH, Model

Using = Callable[[Loaded, Model], AbstractContextManager]

FOLDS = 3
# The gate also learns from each store's first few messages and from grown stores, so that it holds
# at any size.
SHORTENED_SIZES = {"LoCoMo": (20, 100), "LifeBench": (20, 200), "BEAM": (20,), "Projects": (0,)}
JOB_SIZES = (10, 100, 1_000, 10_000)
HALVES = (slice(0, None, 2), slice(1, None, 2))


def origin_of(view: Loaded) -> str:
    return view.store.questions[0].origin


class Fit:
    """The weights from every store, and those that have not seen a fold.

    The gate also learns from `others`. `using` has a store search by given weights for a while.
    """

    def __init__(self, views: list[Loaded], others: Iterable[Loaded], using: Using) -> None:
        self._views, self._using = views, using
        origins = dict.fromkeys(map(origin_of, views))
        self._folds = folds = {origin: n % FOLDS for n, origin in enumerate(origins)}
        examples = [example for view in views for example in ranker_examples(view)]
        ranker = fit_ranker(examples)
        self._rankers = [
            fit_ranker([e for e in examples if folds[e.store] != fold]) for fold in range(FOLDS)
        ]
        self._examples = []
        for view in views:
            with using(view, Model(self._rankers[folds[origin_of(view)]], {})):
                self._examples += gate_examples(view)
        for view in others:
            with using(view, Model(ranker, {})):
                self._examples += gate_examples(view)
        self.whole = Model(ranker, fit_gate(self._examples))

    def held_out_scores(self) -> quality.Scores:
        """Stores share their off-topic prompts, so those being scored are left out as well."""
        scores, folds = quality.new_scores(), self._folds
        for fold, ranker in enumerate(self._rankers):
            for half, part in enumerate(HALVES):
                kept = (e for e in self._examples if folds.get(e.store) != fold and e.half != half)
                model = Model(ranker, fit_gate(kept))
                for view in self._views:
                    if folds[origin_of(view)] == fold and view.store.set != "Job":
                        with self._using(view, model):
                            quality.score_starkeep(scores, view, part)
        return scores


def write_weights(model: Model, path: Path) -> None:
    path.write_text(json.dumps(asdict(model), indent=2) + "\n", encoding="utf-8")


def in_turn(stores: Iterable[Store], opening: Callable = loaded) -> Iterator[Loaded]:
    for store in stores:
        with opening(store) as opened:
            yield opened


def for_gate_only(stores: list[Store], data: Path) -> Iterator[Store]:
    for store in stores:
        yield from map(store.shortened, SHORTENED_SIZES.get(store.set, ()))
    for set_name in ("LoCoMo", "LifeBench"):
        yield corpus.grown(stores, set_name, gate.LARGEST_FITTED_SIZE)
    yield from tuning_stores(data, JOB_SIZES[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--check", action="store_true", help="report, but write no weights")
    arguments = parser.parse_args()
    sources = public_stores(arguments.data) + project_stores(arguments.data)
    sources += [store for size in JOB_SIZES[1:] for store in tuning_stores(arguments.data, size)]
    with ExitStack() as stack:
        views = [view for store in sources for view in stack.enter_context(loaded(store)).views()]
        fitted = Fit(views, in_turn(for_gate_only(sources, arguments.data)), _using)
        scores = fitted.held_out_scores()
    if not arguments.check:
        write_weights(fitted.whole, FITTED_PATH)
    return 0 if quality.report({"held out": scores}) else 1


def _using(view: Loaded, model: Model) -> AbstractContextManager:
    return patch.object(view.keep.library, "model", model)


if __name__ == "__main__":
    raise SystemExit(main())
