"""Scoring recall and the gate."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from statistics import fmean

from benchmarks.datasets import Loaded, Question, Store

Ask = Callable[[str, datetime], set[str]]
Scores = dict[str, list[float]]

TARGETS = {
    "LoCoMo recall@10": 0.82,
    "BEAM recall@10": 0.58,
    "LifeBench any@10": 0.95,
    "LifeBench recall@10": 0.61,
    "LoCoMo context holds evidence": 0.76,
    "LifeBench context holds evidence": 0.85,
    "BEAM context holds evidence": 0.62,
    "LoCoMo silent on coding, English": 0.95,
    "LifeBench silent on coding, English": 0.95,
    "BEAM silent on daily life, English": 0.95,
    "LoCoMo silent on coding and general, Chinese": 0.90,
    "LifeBench silent on coding and general, Chinese": 0.90,
    "BEAM silent on daily life, Chinese": 0.90,
}


def new_scores() -> Scores:
    return defaultdict(list)


def score(
    scores: Scores, store: Store, search: Ask, context: Ask, part: slice = slice(None)
) -> None:
    """Add one value for each question and off-topic prompt in `part`."""
    questions: Iterable[Question] = store.questions[part]
    for question in questions:
        found = search(question.text, question.time) & question.evidence
        given = context(question.text, question.time) & question.evidence
        scores[f"{store.set} recall@10"].append(len(found) / len(question.evidence))
        scores[f"{store.set} any@10"].append(bool(found))
        scores[f"{store.set} context holds evidence"].append(bool(given))
    for name, prompts in store.off_topic.items():
        scores[f"{store.set} silent on {name}"] += [
            not context(p, store.now) for p in prompts[part]
        ]


def score_starkeep(scores: Scores, loaded: Loaded, part: slice = slice(None)) -> None:
    workspace = loaded.workspace
    score(
        scores,
        loaded.store,
        lambda text, now: loaded.ids(workspace.search(text, limit=10, now=now)),
        lambda text, now: loaded.ids(workspace.preview(text, now=now).hits),
        part,
    )


def report(columns: dict[str, Scores]) -> bool:
    """Print the columns side by side, and return whether the first meets every target."""
    first = next(iter(columns.values()))
    print(f"{'':52}{'n':>6}", *(f"{name:>10}" for name in columns), f"{'target':>8}")
    met = True
    for measure, values in first.items():
        target = TARGETS.get(measure)
        missed = target is not None and fmean(values) < target
        met &= not missed
        print(
            f"{measure:52}{len(values):6}",
            *(f"{fmean(column[measure]):10.3f}" for column in columns.values()),
            f"{target:8.2f}" + " MISSED" * missed if target else "",
        )
    return met
