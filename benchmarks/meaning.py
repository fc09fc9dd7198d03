"""Recall with a local embedding model, with each scored store left out of the fit."""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import fit, job_run, quality
from benchmarks.datasets import Loaded, Store, loaded, project_stores, public_stores, tuning_stores
from benchmarks.fit_weights import Fitted
from benchmarks.meaning_cache import embed
from starkeep.embeddings.sources import DEFAULT_MODEL
from starkeep.recall import meaning
from starkeep.recall.features import WORK
from starkeep.recall.meaning_weights import FITTED_PATH
from starkeep.recall.model import Model, load_model

TARGETS = quality.TARGETS | {"LoCoMo recall@10": 0.85, "BEAM recall@10": 0.61}
# The fit spends what meaning gains for orders on silence. This log-odds spends it on giving more.
ORDER_LEEWAY = 0.3
# Of the long prompts only one in so many is used, as each takes several passages to embed.
LONG_PROMPT_STEP = 3
# The largest size would take half an hour to embed.
JOB_SIZES = fit.JOB_SIZES[:-1]


def using(_: Loaded | None, fitted: Model) -> AbstractContextManager:
    corrections = corrections_for(fitted)
    return patch.object(meaning, "load_corrections", lambda: corrections)


def corrections_for(fitted: Model) -> Model:
    """As differences, they stay about right when the weights for words are fitted again."""

    def less(both: Fitted, words: Fitted) -> Fitted:
        return {name: round(weight - words.get(name, 0), 3) for name, weight in both.items()}

    if gate := fitted.gate:
        gate = gate | {f"{WORK}constant": gate[f"{WORK}constant"] + ORDER_LEEWAY}
    return Model(less(fitted.ranker, load_model().ranker), less(gate, load_model().gate))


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


def report_quality(views: list[Loaded], fitted: fit.Fit | None) -> bool:
    ours, words = fitted.held_out_scores() if fitted else quality.new_scores(), quality.new_scores()
    for view in (view for view in views if view.store.set != "Job"):
        if not fitted:
            quality.score_starkeep(ours, view)
        view.workspace.settings.set_policy(embedding_enabled=False)
        quality.score_starkeep(words, view)
    print("`words` has embeddings off, and the weights as shipped, which saw these stores.")
    with patch.object(quality, "TARGETS", TARGETS):
        return quality.report({"meaning": ours, "words": words})


def report_job(model: str, sizes: list[int], fitted: fit.Fit | None) -> bool:
    with using(None, fitted.whole) if fitted else nullcontext():
        ours, baseline = job_run.measure(["held"], sizes, settle=partial(embed, model=model))
    return job_run.report(ours, baseline, job_run.EMBEDDING_TARGETS)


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
        sources += [
            store for size in JOB_SIZES[1:] for store in tuning_stores(arguments.data, size)
        ]
    with ExitStack() as stack:
        views = [
            v for store in sources for v in views_of(stack.enter_context(embedded(store, model)))
        ]
        if not arguments.shipped:
            small += tuning_stores(arguments.data, JOB_SIZES[0])
            fitted = fit.Fit(views, fit.in_turn(small, partial(embedded, model=model)), using)
        if fitted and arguments.write:
            fit.write_weights(corrections_for(fitted.whole), FITTED_PATH)
        met = report_quality(views, fitted)
    return 0 if report_job(model, arguments.sizes, fitted) and met else 1


if __name__ == "__main__":
    raise SystemExit(main())
