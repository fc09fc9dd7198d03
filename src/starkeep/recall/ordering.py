"""The final order: the six weights, the penalty for redundancy, and the relative cut."""

import math
from datetime import datetime, timedelta

import numpy as np

from starkeep.domain import decay
from starkeep.domain.weights import Weights
from starkeep.recall.candidate import Candidate
from starkeep.recall.pool import overlaps

# A hit is at least this relevant, relative to the best of its type and to the best of all.
CUT_WITHIN_TYPE = 0.42
CUT_OVERALL = 0.2
# What an unremarkable memory has, so that a message neither gains nor loses by it.
_MESSAGE_IMPORTANCE = 0.3


def relevant(candidates: list[Candidate]) -> list[Candidate]:
    best = {True: 0.0, False: 0.0}
    for candidate in candidates:
        is_memory = candidate.memory is not None
        best[is_memory] = max(best[is_memory], candidate.relevance)
    floor = CUT_OVERALL * max(best.values())
    return [
        candidate
        for candidate in candidates
        if candidate.relevance >= max(floor, CUT_WITHIN_TYPE * best[candidate.memory is not None])
    ]


def weigh(candidate: Candidate, weights: Weights, of_task: bool, now: datetime) -> None:
    memory = candidate.memory
    age = abs(now - candidate.time) / timedelta(days=weights.half_life_days)
    shares = {
        "words": weights.words + weights.meaning,
        "task": weights.task * of_task,
        "importance": weights.importance
        * (decay.accessibility(memory, now) if memory else _MESSAGE_IMPORTANCE),
        "recency": weights.recency * math.pow(0.5, age),
        "pinned": weights.pinned * bool(memory and memory.pinned),
    }
    scale = candidate.relevance / 100
    candidate.shares = {name: share * scale for name, share in shares.items()}
    candidate.score = sum(candidate.shares.values())


def pick(candidates: list[Candidate], redundancy: float, limit: int) -> list[Candidate]:
    """Best first, each losing a share of its score for its likeness to one already picked."""
    if len(candidates) < 2:
        return candidates
    candidates = sorted(candidates, key=lambda c: (c.score, c.order), reverse=True)
    # Squared, so that sharing the query's words costs little and saying the same thing costs all.
    likeness = redundancy * overlaps([candidate.terms for candidate in candidates]) ** 2
    scores = np.array([candidate.score for candidate in candidates])
    penalties = np.zeros(len(candidates))
    picked = []
    for _ in range(min(limit, len(candidates))):
        best = int((scores * (1 - penalties)).argmax())
        candidate = candidates[best]
        if penalties[best]:
            candidate.shares["redundancy"] = -float(penalties[best]) * candidate.score
            candidate.score += candidate.shares["redundancy"]
        picked.append(candidate)
        scores[best] = -1
        np.maximum(penalties, likeness[best], out=penalties)
    return picked
