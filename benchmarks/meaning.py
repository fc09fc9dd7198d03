"""Recall with a local embedding model, with each scored store left out of the fit."""

import argparse
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import fit, job_data, job_run, job_stores, quality
from benchmarks.datasets import Loaded, Store, loaded, project_stores, public_stores, tuning_stores
from benchmarks.meaning_cache import embed
from starkeep import Keep
from starkeep.embeddings.sources import DEFAULT_MODEL
from starkeep.recall import meaning
from starkeep.recall.features import WORK
from starkeep.recall.meaning_weights import FITTED_PATH, load_corrections
from starkeep.recall.model import Model, load_model

TARGETS = quality.TARGETS | {"LoCoMo recall@10": 0.85, "BEAM recall@10": 0.61}
# The fit spends what meaning gains for orders on silence. This log-odds spends it on giving more.
ORDER_LEEWAY = 0.3
# Of the long prompts only one in so many is used, as each takes several passages to embed.
LONG_PROMPT_STEP = 3


def using(corrections: Model) -> AbstractContextManager:
    return patch.object(meaning, "load_corrections", lambda: corrections)


def corrections_for(ranker: fit.Fitted, gate: fit.Fitted) -> Model:
    """As differences, they stay about right when the weights for words are fitted again."""

    def less(both: fit.Fitted, words: fit.Fitted) -> fit.Fitted:
        return {name: round(weight - words.get(name, 0), 3) for name, weight in both.items()}

    if gate:
        gate = gate | {f"{WORK}constant": gate[f"{WORK}constant"] + ORDER_LEEWAY}
    return Model(less(ranker, load_model().ranker), less(gate, load_model().gate))


@contextmanager
def embedded(store: Store, model: str) -> Iterator[Loaded]:
    with loaded(store) as opened:
        embed(opened.keep, model)
        yield opened


def views_of(store: Loaded) -> list[Loaded]:
    plain, *long = store.views()
    return [plain, *(replace(view, store=_thinned(view.store)) for view in long)]


def _thinned(store: Store) -> Store:
    off_topic = {name: prompts[::LONG_PROMPT_STEP] for name, prompts in store.off_topic.items()}
    return replace(store, questions=store.questions[::LONG_PROMPT_STEP], off_topic=off_topic)


def origin_of(view: Loaded) -> str:
    return view.store.questions[0].origin


class Fit:
    """The ranker's and the gate's weights: from every store, and without each fold."""

    def __init__(self, views: list[Loaded], small: list[Store], model: str) -> None:
        origins = dict.fromkeys(map(origin_of, views))
        self.folds = folds = {origin: n % fit.FOLDS for n, origin in enumerate(origins)}
        examples = [example for view in views for example in fit.ranker_examples(view)]
        ranker = fit.fit_ranker(examples)
        rankers = [
            fit.fit_ranker([e for e in examples if folds[e.store] != fold])
            for fold in range(fit.FOLDS)
        ]
        examples = []
        for view in views:
            with using(corrections_for(rankers[folds[origin_of(view)]], {})):
                examples += fit.gate_examples(view)
        for store in small:
            with embedded(store, model) as view, using(corrections_for(ranker, {})):
                examples += fit.gate_examples(view)
        self.whole = corrections_for(ranker, fit.fit_gate(examples))
        # Stores share their off-topic prompts, so those being scored are left out as well.
        self._held_out = {
            (fold, half): corrections_for(
                rankers[fold],
                fit.fit_gate(e for e in examples if folds.get(e.store) != fold and e.half != half),
            )
            for fold in range(fit.FOLDS)
            for half in (0, 1, None)
        }

    def without(self, origin: str, half: int | None = None) -> Model:
        return self._held_out.get((self.folds.get(origin), half), self.whole)


def report_quality(views: list[Loaded], fitted: Fit | None) -> bool:
    ours, words = quality.new_scores(), quality.new_scores()
    for view in (view for view in views if view.store.set != "Job"):
        for half, part in enumerate(fit.HALVES):
            with using(fitted.without(origin_of(view), half) if fitted else load_corrections()):
                quality.score_starkeep(ours, view, part)
        view.workspace.settings.set_policy(embedding_enabled=False)
        quality.score_starkeep(words, view)
        view.workspace.settings.set_policy(embedding_enabled=True)
    print("`words` has embeddings off, and the weights as shipped, which saw these stores.")
    with patch.object(quality, "TARGETS", TARGETS):
        return quality.report({"meaning": ours, "words": words})


def report_job(model: str, sizes: list[int], fitted: Fit | None) -> bool:
    ours, words = [], []
    for project in job_data.projects():
        with using(fitted.without(project.name) if fitted else load_corrections()):
            for size in sizes:
                for store in job_stores.stores(project, size):
                    for results, settle in ((ours, partial(embed, model=model)), (words, None)):
                        given = job_run.ask_starkeep(project, store, Keep.open, settle)
                        asked = zip(store.requests, given, strict=True)
                        results += [job_run.Result(project, size, *pair) for pair in asked]
    print("\nHere the figure after each slash is Starkeep's with embeddings off, and not FTS5's.")
    return job_run.report(ours, words, job_run.EMBEDDING_TARGETS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a Hugging Face name, or a folder")
    parser.add_argument("--sets", nargs="*", help="only these, such as LoCoMo and Projects")
    parser.add_argument("--sizes", nargs="*", type=int, default=job_run.SIZES, help="of the job")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--write", action="store_true", help="ship the fitted weights")
    how.add_argument("--shipped", action="store_true", help="fit nothing: for another model")
    arguments = parser.parse_args()
    model, fitted = arguments.model, None
    sources = public_stores(arguments.data) + project_stores(arguments.data)
    sources = [store for store in sources if arguments.sets is None or store.set in arguments.sets]
    small = [s.shortened(size) for s in sources for size in fit.SHORTENED_SIZES[s.set][:1]]
    if not arguments.shipped:
        sources += [store for size in fit.JOB_SIZES[1:] for store in tuning_stores(size)]
    with ExitStack() as stack:
        views = [
            v for store in sources for v in views_of(stack.enter_context(embedded(store, model)))
        ]
        if not arguments.shipped:
            fitted = Fit(views, small + tuning_stores(fit.JOB_SIZES[0]), model)
        if fitted and arguments.write:
            FITTED_PATH.write_text(json.dumps(asdict(fitted.whole), indent=2) + "\n", "utf-8")
        met = report_quality(views, fitted)
    return 0 if report_job(model, arguments.sizes, fitted) and met else 1


if __name__ == "__main__":
    raise SystemExit(main())
