"""The gate with embeddings on, which can let through a hit that shares no word with the prompt.

Two logistic models read the gate's own odds beside each hit's closeness. The first asks whether
anything found is about the prompt, and the second which of the hits are.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.meaning_weights import weighed
from starkeep.recall.pool import Array
from starkeep.recall.survey import Survey

if TYPE_CHECKING:
    from starkeep.recall.meaning import Meaning

_LARGEST_FITTED_SIZE = 20_000
# Past this, odds by words say no more than that the words settle it.
_SURE = 6.0


def describe(
    candidates: list[Candidate], odds: Array, survey: Survey, meaning: "Meaning"
) -> dict[str, Array]:
    """The features of candidates that all have a closeness."""
    cosine, angle, standing = np.array([meaning.closeness(c) for c in candidates], float).T
    words = odds.clip(-2 * _SURE, _SURE)
    size = math.log1p(min(survey.size, _LARGEST_FITTED_SIZE)) / 10
    flags = np.array([candidate.flags for candidate in candidates])
    scores = np.array([candidate.score for candidate in candidates])
    is_chinese = _is_chinese(meaning.query)
    across = np.array([_is_chinese(c.passage) != is_chinese for c in candidates])
    features: dict[str, Any] = {
        "constant": 1.0,
        "words": words / 3,
        "near_words": np.maximum(words, -2) / 3,
        "words_behind": (words.max() - words) / 3,
        "cosine": cosine,
        "angle": angle * 4,
        "angle_behind": (angle.max() - angle) * 4,
        "standing": standing / 3,
        "score_behind": 1 - scores / (scores.max() or 1),
        "store_size": size,
        "angle_by_size": angle * 4 * size,
        "cosine_by_size": cosine * size,
        "prompt_length": math.log1p(len(survey.query.terms)) / 3,
        "hit_length": np.log1p([c.span[1] - c.span[0] for c in candidates]) / 5,
        "memory": np.array([candidate.memory is not None for candidate in candidates]),
        "decides": flags & layout.DECIDES > 0,
        "by_assistant": flags & layout.BY_ASSISTANT > 0,
        # Words can say little of a hit in the other language, for it or against it.
        "across": across,
        "across_words": across * words / 3,
        "across_angle": across * angle * 4,
    }
    return {name: np.broadcast_to(value, angle.shape) for name, value in features.items()}


def _is_chinese(text: str) -> bool:
    """Whether most of its bytes are outside ASCII."""
    start = text[:400]
    return len(start.encode(errors="replace")) > 1.5 * len(start)


def admit(
    candidates: list[Candidate],
    odds: Array,
    by_words: set[Candidate],
    survey: Survey,
    meaning: "Meaning",
) -> set[Candidate]:
    """`by_words` are those that words alone would admit, which holds for hits with no vector."""
    rows = [row for row, candidate in enumerate(candidates) if meaning.closeness(candidate)]
    judged = [candidates[row] for row in rows]
    passed = by_words.difference(judged)
    if judged:
        features = describe(judged, odds[rows], survey, meaning)
        if weighed(meaning.fitted.opening, features).max() >= 0:
            following = weighed(meaning.fitted.following, features)
            chosen = np.flatnonzero(following >= min(0, following.max()))
            passed.update(judged[row] for row in chosen)
    return passed
