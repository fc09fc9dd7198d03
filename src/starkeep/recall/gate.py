"""The gate: whether a hit is about the prompt at all, judged absolutely and not against other hits.

Ranking always has a winner. For injection the question is whether the words that a hit shares with
the prompt are too telling to be shared by chance, given how long the prompt is and how much is
stored. A logistic model, fitted on stores of every size, answers it.
"""

import math
from typing import Any

import numpy as np

from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import HEAD
from starkeep.recall.pool import Array
from starkeep.recall.survey import Survey

JUDGED = 5
# Past the largest store that it was fitted on, the model is not extrapolated.
LARGEST_FITTED_SIZE = 50_000
# The log-odds that a hit needs once another has passed zero and opened the gate.
_FOLLOWING = -0.5
_SENTENCES_TRIED = 4
_LEAST_TELLING = 0.5
_SIZE_DEPENDENT = ("coverage", "rarest", "words", "unseen", "prompt_length", "part")


def describe(candidates: list[Candidate], survey: Survey) -> dict[str, Array]:
    """The gate's features, for each candidate (row) and each reading of the prompt (column).

    The first reading is the whole prompt. The others are its best matched sentences, as one line
    of a long request may be all that the store knows about.
    """
    terms, rarities, frequencies = survey.query.terms, survey.all_rarities, survey.all_frequencies
    is_memory = np.array([[candidate.memory is not None] for candidate in candidates])
    credit = np.array([candidate.credit for candidate in candidates])
    own = np.zeros_like(credit)
    own[:, survey.columns] = [candidate.fields.max(axis=0) for candidate in candidates]
    own = np.where(is_memory, credit, own)
    readings = _readings(survey, own[:JUDGED] * rarities)
    is_part = np.arange(readings.shape[1]) > 0

    def within(values: Array) -> Array:
        weighted: Array = readings * values[:, None]
        return weighted

    rare, worth = within(rarities), within(survey.all_worth * (rarities > 0))
    total = np.maximum(rare.sum(axis=0), 0.01)
    unseen = (frequencies == 0) @ rare / total
    size = math.log1p(min(survey.size, LARGEST_FITTED_SIZE)) / 10
    evidence = np.log1p(own @ rare)
    words = np.log1p(own @ within(rarities > 0.02))
    features: dict[str, Any] = {
        "constant": 1.0,
        "coverage": credit @ worth / np.maximum(worth.sum(axis=0), 0.01),
        "rare_coverage": own @ rare / total,
        "evidence": evidence,
        "rarest": (own[:, :, None] * rare).max(axis=1),
        # Everyday words alone are no evidence, however small the store.
        "only_everyday_words": np.maximum(0, 1 - own @ rare / _LEAST_TELLING),
        "words": words,
        "phrases": np.log1p(own @ within((rarities == 0) & [term.leads for term in terms])),
        "unseen": unseen,
        "store_size": size,
        "prompt_length": np.log1p(total),
        "hit_length": np.log1p([[c.span[1] - c.span[0]] for c in candidates]) / 5,
        "memory": is_memory,
        "speaker": np.array([[c.fields[HEAD].any()] for c in candidates]) & ~is_memory,
        "dated": bool(survey.query.periods),
        "part": is_part,
        "part_evidence": is_part * evidence,
        "part_words": is_part * words,
        "part_share": total / total[0] * is_part,
    }
    # Chance matches grow with the store, and so does what a match must show.
    features |= {f"{name}_by_size": features[name] * size for name in _SIZE_DEPENDENT}
    return {name: np.broadcast_to(value, evidence.shape) for name, value in features.items()}


def _readings(survey: Survey, matched: Array) -> Array:
    """Which terms (rows) belong to each reading (columns)."""
    sentences = survey.query.sentences
    readings = np.zeros((len(survey.query.terms), len(sentences)))
    rows = {term.id: row for row, term in enumerate(survey.query.terms)}
    for column, sentence in enumerate(sentences):
        readings[[rows[term] for term in sentence], column] = 1
    partial = readings[:, readings.sum(axis=0) < len(rows)]
    best = np.argsort(-(matched @ partial).max(axis=0), kind="stable")[:_SENTENCES_TRIED]
    return np.hstack([np.ones((len(rows), 1)), partial[:, best]])


def log_odds(candidates: list[Candidate], survey: Survey, weights: dict[str, float]) -> Array:
    features = describe(candidates, survey)
    odds: Array = np.tensordot(list(weights.values()), [features[name] for name in weights], 1)
    return np.asarray(odds.max(axis=1))


def admit(
    candidates: list[Candidate], survey: Survey, weights: dict[str, float]
) -> list[Candidate]:
    """Those worth injecting, in their order."""
    if not candidates or not survey.query.terms:
        return []
    odds = log_odds(candidates, survey, weights)
    least = _FOLLOWING if odds[:JUDGED].max() >= 0 else math.inf
    passed = {c for c, value in zip(candidates, odds.tolist(), strict=True) if value >= least}
    if survey.meaning:
        passed = survey.meaning.admit(candidates, odds, passed)
    # An earlier word must never go out without the later one.
    passed |= {candidate.later for candidate in passed if candidate.later}
    return [candidate for candidate in candidates if candidate in passed]
