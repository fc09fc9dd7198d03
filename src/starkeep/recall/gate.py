"""The gate: whether a hit is about the prompt at all, judged absolutely and not against other hits.

Ranking always has a winner. For injection the question is whether the words that a hit shares with
the prompt are too telling to be shared by chance, given how long the prompt is and how much is
stored. A logistic model, fitted on stores of every size, answers it.
"""

import math
from typing import Any

import numpy as np

from starkeep.recall.candidate import Candidate
from starkeep.recall.features import FLAGS, LASTING_SCALE, WORK, of_lasting
from starkeep.recall.layout import BY_ASSISTANT, BY_USER, HEAD, trait
from starkeep.recall.ordering import CUT_WITHIN_TYPE
from starkeep.recall.pool import Array, overlaps
from starkeep.recall.survey import Survey
from starkeep.text import lexicon
from starkeep.text.glossary import is_generic

JUDGED = 5
# Past the largest store that it was fitted on, the model is not extrapolated.
LARGEST_FITTED_SIZE = 50_000
# Once a hit's log-odds pass zero and open the gate for a question, another follows if it is this
# close behind, as an answer may have several parts. For an order each hit must pass by itself.
_BEHIND = 3.0
# The bounds on what that asks of it.
_LEAST_ODDS, _ENOUGH_ODDS = -1.0, 2.0
_SENTENCES_TRIED = 4
_LEAST_TELLING = 0.5
# With less than this share of a prompt, the person's own words are also judged by themselves.
_DROWNED_SHARE = 0.15
_SIZE_DEPENDENT = ("coverage", "rarest", "words", "unseen", "prompt_length", "part")
_USUAL_RANK = 3
_CUES = "rule denial reason change decides routine asking assistant amount".split()
_CUE_MASKS = np.array([FLAGS[name] for name in _CUES])


def describe(candidates: list[Candidate], survey: Survey) -> tuple[list[str], Array]:
    """The gate's features by name, for each candidate (row) and reading of the prompt (column).

    The prompt is read whole, then without a long paste, and then by its best matched
    sentences, as one line of a long request may be all that the store knows about.
    """
    credit = np.array([candidate.credit for candidate in candidates])
    own = np.zeros_like(credit)
    own[:, survey.columns] = np.array([candidate.fields for candidate in candidates]).max(axis=1)
    features = _of_words(own, credit, survey) | _of_hits(candidates, own, survey)
    # Chance matches grow with the store, and so does what a match must show.
    size = features["store_size"]
    features |= {f"{name}_by_size": features[name] * size for name in _SIZE_DEPENDENT}
    if survey.query.orders_work:
        features |= _of_orders(candidates, features)
    table = np.empty((len(features), *features["evidence"].shape))
    for row, values in zip(table, features.values(), strict=True):
        row[:] = values
    return list(features), table


def _of_words(own: Array, credit: Array, survey: Survey) -> dict[str, Any]:
    query, rarities, frequencies = survey.query, survey.all_rarities, survey.all_frequencies
    wholes, parts = _whole_readings(survey), _best_sentences(survey, own[:JUDGED] * rarities)
    readings = np.hstack([wholes, parts])
    is_part = np.arange(readings.shape[1]) >= wholes.shape[1]

    def within(values: Array) -> Array:
        weighted: Array = readings * values[:, None]
        return weighted

    rare, worth = within(rarities), within(survey.all_worth * (rarities > 0))
    specific = within(rarities * [not is_generic(term.id) for term in query.terms])
    scarce = specific * survey.scarcity(frequencies)[:, None]
    telling = within(survey.telling)
    lifts = survey.lifts(np.array([lexicon.zipf(term.id) for term in query.terms]), frequencies)
    total = np.maximum(rare.sum(axis=0), 0.01)
    shared = own @ rare
    evidence = np.log1p(shared)
    words = np.log1p(own @ within(rarities > 0.02))
    return {
        "constant": 1.0,
        "coverage": credit @ worth / np.maximum(worth.sum(axis=0), 0.01),
        "rare_coverage": shared / total,
        "evidence": evidence,
        # The same without the words of every project, and then without those of this one.
        "specific": np.log1p(own @ specific),
        "scarce": np.log1p(own @ scarce),
        "scarcest": (own[:, :, None] * scarce).max(axis=1),
        "around": np.log1p(credit @ scarce),
        # And as far as each is unusual both in talk about software and in this store.
        "telling": np.log1p(own @ telling),
        "telling_around": np.log1p(credit @ telling),
        "most_telling": (credit[:, :, None] * telling).max(axis=1),
        "words_around": np.log1p(credit @ within(rarities > 0.02)),
        "stood_in": evidence - np.log1p((own == 1) @ rare),
        "rarest": (own[:, :, None] * rare).max(axis=1),
        # Everyday words alone are no evidence, however small the store.
        "only_everyday_words": np.maximum(0, 1 - shared / _LEAST_TELLING),
        "words": words,
        "phrases": np.log1p(own @ within((rarities == 0) & [term.leads for term in query.terms])),
        "unseen": (frequencies == 0) @ rare / total,
        "store_size": math.log1p(min(survey.size, LARGEST_FITTED_SIZE)) / 10,
        "prompt_length": np.log1p(total),
        "unread": -math.log(query.read_share) / 2,
        "suits_store": lifts @ rare / (total + 1),
        "own_subject": np.log1p((own @ within(lifts * rarities)).clip(0)),
        "dated": bool(query.periods),
        "part": is_part,
        "part_evidence": is_part * evidence,
        "part_words": is_part * words,
        "part_share": total / total[0] * is_part,
    }


def _of_hits(candidates: list[Candidate], own: Array, survey: Survey) -> dict[str, Any]:
    is_memory = np.array([candidate.memory is not None for candidate in candidates])
    relevance = np.array([candidate.relevance for candidate in candidates]) + 1e-9
    length = np.array([candidate.span[1] - candidate.span[0] for candidate in candidates])
    features = {
        "hit_length": np.log1p(length) / 5,
        "focus": own.sum(axis=1) / [len(candidate.terms) + 6 for candidate in candidates],
        "memory": is_memory,
        "behind": np.log(relevance.max() / relevance).clip(max=1),
        "lasting": np.array([candidate.lasting for candidate in candidates]) / LASTING_SCALE,
        "speaker": np.array([c.fields[HEAD].any() for c in candidates]) & ~is_memory,
    }
    return {name: values[:, None] for name, values in features.items()}


def _of_orders(candidates: list[Candidate], features: dict[str, Any]) -> dict[str, Any]:
    """An order shares words with much routine talk, and needs only what lasts."""
    flags = np.array([candidate.flags for candidate in candidates])
    counts = features["memory"] | (flags[:, None] & (BY_USER | BY_ASSISTANT) > 0)
    found = dict(zip(_CUES, flags & _CUE_MASKS[:, None] > 0, strict=True))
    found = {name: values[:, None] for name, values in (found | _among_hits(candidates)).items()}
    beside = np.array([[trait(c.other[1], "lasting") if c.other else 0] for c in candidates])
    found |= of_lasting(features["lasting"], beside / LASTING_SCALE, found["assistant"])
    lasts = found["lasts"] = np.maximum(found["lasts"], features["memory"])
    found["lasting_around"] = lasts * features["telling_around"]
    found["lasts_by_size"] = lasts * features["store_size"]
    found["telling_by_size"] = features["telling_around"] * features["store_size"]
    found |= features
    return {WORK + name: values * counts for name, values in found.items()}


def _among_hits(candidates: list[Candidate]) -> dict[str, Array]:
    """Whether the other hits bear it out, and whether any stands out from the rest."""
    requests = [candidate.asked for candidate in candidates]
    later = {word for c in candidates for word in (c.later, c.follow_up)}
    likeness = overlaps([candidate.terms for candidate in candidates])
    np.fill_diagonal(likeness, 0)
    relevance = sorted((c.relevance + 1e-9 for c in candidates), reverse=True)
    usual = relevance[_USUAL_RANK] / relevance[0] if relevance[_USUAL_RANK:] else CUT_WITHIN_TYPE
    return {
        "paired": np.array([bool(own) and requests.count(own) > 1 for own in requests]),
        "later": np.array([candidate in later for candidate in candidates]),
        "alike": 2 * likeness.max(axis=1),
        "first": np.arange(len(candidates)) == 0,
        "stands_out": np.full(len(candidates), -math.log(max(usual, CUT_WITHIN_TYPE))),
    }


def _whole_readings(survey: Survey) -> Array:
    """Which terms (rows) are the prompt's, and the person's own where a paste drowns them."""
    own, rarities = survey.sentences.any(axis=1), survey.all_rarities
    everything = np.ones(len(rarities))
    is_drowned = own.any() and rarities @ own <= _DROWNED_SHARE * rarities.sum()
    return np.column_stack([everything, own] if is_drowned else [everything])


def _best_sentences(survey: Survey, matched: Array) -> Array:
    parts = survey.sentences
    return parts[:, np.argsort(-(matched @ parts).max(axis=0), kind="stable")[:_SENTENCES_TRIED]]


def log_odds(candidates: list[Candidate], survey: Survey, weights: dict[str, float]) -> Array:
    names, table = describe(candidates, survey)
    odds = np.tensordot([weights[name] for name in names], table, 1)
    if survey.meaning:
        odds += survey.meaning.judge(candidates, names, table)
    return np.asarray(odds.max(axis=1))


def admit(
    candidates: list[Candidate], survey: Survey, weights: dict[str, float]
) -> list[Candidate]:
    """Those worth injecting, in their order."""
    if not candidates or not survey.query.terms:
        return []
    odds = log_odds(candidates, survey, weights)
    best = odds[:JUDGED].max()
    least = 0 if survey.query.orders_work else np.clip(best - _BEHIND, _LEAST_ODDS, _ENOUGH_ODDS)
    least = least if best >= 0 else math.inf
    passed = {c for c, value in zip(candidates, odds.tolist(), strict=True) if value >= least}
    # An earlier word must never go out without the later one.
    passed |= {candidate.follow_up for candidate in passed if candidate.follow_up}
    passed |= {candidate.later for candidate in passed if candidate.later}
    return [candidate for candidate in candidates if candidate in passed]
