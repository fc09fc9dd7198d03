"""The gate: whether a hit is about the prompt at all, judged absolutely and not against other hits.

Ranking always has a winner. For injection the question is whether the words that a hit shares with
the prompt are too telling to be shared by chance, given how long the prompt is and how much is
stored. A logistic model, fitted on stores of every size, answers it.
"""

import math

import numpy as np

from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import HEAD
from starkeep.recall.pool import Array
from starkeep.recall.survey import Survey

JUDGED = 5
# Log-odds, relative to the fitted threshold, that a hit needs once another has opened the gate.
_FOLLOWING_MEMORY = -0.5
_FOLLOWING_MESSAGE = -3.0
_MOST_SENTENCES = 40


def describe(candidates: list[Candidate], survey: Survey) -> dict[str, Array]:
    """The gate's features, each with a value for every candidate."""
    rarities, frequencies = survey.all_rarities, survey.all_frequencies
    is_word = rarities > 0
    credit = np.array([candidate.credit for candidate in candidates])
    own = np.zeros_like(credit)
    own[:, survey.columns] = [candidate.fields.any(axis=0) for candidate in candidates]
    is_memory = np.array([candidate.memory is not None for candidate in candidates])
    own[is_memory] = credit[is_memory]
    worth = survey.all_worth * is_word
    # Rare in the language and in this store alike.
    telling = rarities * survey.idf(frequencies) / survey.idf(np.ones(1))
    telling = np.minimum(telling, rarities)
    total = rarities.sum() or 1.0
    unseen = rarities[frequencies == 0].sum() / total
    size = math.log1p(survey.size) / 10
    ids = [term.id for term in survey.query.terms]
    sentences = np.array(
        [[i in sentence for i in ids] for sentence in survey.query.sentences[:_MOST_SENTENCES]]
    )
    by_sentence = sentences * rarities
    everyone = np.ones(len(candidates))
    return {
        "constant": everyone,
        "coverage": credit @ worth / (worth.sum() or 1.0),
        "rare_coverage": own @ rarities / total,
        "sentence_coverage": (own @ by_sentence.T / (by_sentence.sum(axis=1) + 0.5)).max(axis=1),
        "evidence": np.log1p(own @ telling),
        "rarest": (own * telling).max(axis=1, initial=0),
        "rarest_in_language": (own * rarities).max(axis=1, initial=0),
        "words": np.log1p(own @ (rarities > 0.02)),
        "phrases": np.log1p(own @ (~is_word & [term.leads for term in survey.query.terms])),
        "unseen": everyone * unseen,
        "unseen_in_size": everyone * unseen * size,
        "store_size": everyone * size,
        "prompt_length": everyone * math.log1p(total),
        "hit_length": np.log1p([c.span[1] - c.span[0] for c in candidates]) / 5,
        "memory": is_memory,
        "speaker": np.array([c.fields[HEAD].any() for c in candidates]) & ~is_memory,
        "dated": everyone * bool(survey.query.periods),
    }


def log_odds(candidates: list[Candidate], survey: Survey, weights: dict[str, float]) -> Array:
    features = describe(candidates, survey)
    odds: Array = np.array(list(weights.values())) @ np.array([features[n] for n in weights])
    return odds


def admit(
    candidates: list[Candidate], survey: Survey, weights: dict[str, float]
) -> list[Candidate]:
    """Those worth injecting, in their order."""
    if not candidates or not survey.query.terms:
        return []
    odds = log_odds(candidates, survey, weights)
    if odds[:JUDGED].max() < 0:
        return []
    passed = {
        candidate
        for candidate, value in zip(candidates, odds.tolist(), strict=True)
        if value >= (_FOLLOWING_MEMORY if candidate.memory else _FOLLOWING_MESSAGE)
    }
    # An earlier word must never go out without the later one.
    passed |= {candidate.later for candidate in passed if candidate.later}
    return [candidate for candidate in candidates if candidate in passed]
