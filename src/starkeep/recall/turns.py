"""Gathering candidate messages, and deciding which of them may be hits."""

import numpy as np

from starkeep.domain.clock import DAY_MICROS, to_micros
from starkeep.domain.startup import value_type
from starkeep.recall import layout
from starkeep.recall.features import STEPS, Matched, describe, padded, starts_of
from starkeep.recall.layout import BODY, HEAD, PART_BITS
from starkeep.recall.pool import Array, Pool, keys_at
from starkeep.recall.shelf import Ask, Shelf
from starkeep.recall.survey import Survey

GATHERED = 80
GATHERED_BY_DATE = 50
GATHERED_LASTING = 40
# People speak of a day shortly before it and for some days after.
DAYS_BEFORE, DAYS_AFTER = 1, 7
_MERE_ACKNOWLEDGEMENT_BYTES = 30
_K1, _B = 1.2, 0.7


@value_type
class Turns:
    """One row for each message that may be a hit."""

    keys: Array
    """Of each message's best passage."""
    traits: Array
    names: list[str]
    table: Array
    """A row for each of the features so named."""
    fields: Array
    """How far the speaker's name (first) and the passage (second) answer each term."""
    nearby: Array
    """How far the turn, or one next to it, answers each term."""
    other: Array
    """The pool's row for the other side of its exchange, or -1."""
    source: Array
    """The key of the neighbour that best explains the turn, or zero if its own words do."""
    pool: Pool


def gather_turns(shelf: Shelf, survey: Survey, limit: int) -> Turns | None:
    weights, rarest = survey.gathering
    asks = []
    if rarest:
        wanted = max(GATHERED, 2 * limit)
        asks.append(Ask(survey.request(weights, rarest), wanted, _with_neighbours))
    # Routine talk shares an order's words best, and must not crowd out what was decided.
    if rarest and survey.query.orders_work:
        request = survey.request(weights, rarest, (layout.LASTING_LABEL,))
        asks.append(Ask(request, GATHERED_LASTING, _with_neighbours))
    for start, stop in survey.periods:
        times = (start - DAYS_BEFORE * DAY_MICROS, stop + DAYS_AFTER * DAY_MICROS)
        wanted = max(GATHERED_BY_DATE // len(survey.periods), limit)
        if weights:
            request = survey.request(weights, tuple(weights), times=times)
            asks.append(Ask(request, wanted, _with_neighbours))
        # Whatever was said in a short period may be meant, in any words.
        if stop - start <= DAYS_AFTER * DAY_MICROS or not weights:
            asks.append(Ask(survey.request(weights, times=(start, stop)), wanted // 2 + 1))
    near = survey.meaning.near_passages(shelf, limit) if survey.meaning else None
    also = None if near is None else _with_neighbours(near)
    rows = shelf.gather(survey.reader.reaches, *asks, also=also)
    return _describe(Pool(rows), survey, shelf.row.bytes / shelf.row.size, near) if rows else None


def _with_neighbours(keys: Array) -> Array:
    return np.concatenate([keys, ((keys >> PART_BITS)[:, None] + STEPS).ravel() << PART_BITS])


def _other_sides(flags: Array, scores: Array, before: Array, after: Array) -> Array:
    """`flags` and `scores` are padded, and their last row stands for no other side."""
    by_user, by_assistant = flags & layout.BY_USER > 0, flags & layout.BY_ASSISTANT > 0
    other = np.where(by_user[:-1] & by_assistant[after], after, len(after))
    # What follows the assistant's question may answer it or be a new request.
    was_asked = (by_assistant & (flags & layout.ENDS_ASKING > 0))[before]
    answers = by_user[:-1] & was_asked & (scores[before] > scores[other])
    return np.where(answers | by_assistant[:-1] & by_user[before], before, other)


def _describe(pool: Pool, survey: Survey, usual_bytes: float, near: Array | None) -> Turns | None:
    """`near` holds the keys of passages that match by meaning."""
    worth = survey.worth
    counts = pool.field_counts(survey.sought)
    length = _K1 * (1 - _B + _B * pool.traits["bytes"] / max(usual_bytes, 1))
    strength = survey.stand_ins.fold(counts[BODY] / (counts[BODY] + length[:, None]))
    named = counts[HEAD, :, : len(worth)] > 0
    # A name that matches a speaker asks for what they said, not for where they are addressed.
    is_name = named.any(axis=0)
    worth = np.where(is_name, worth * 0.5, worth)
    scores = strength @ worth

    starts = starts_of(pool.keys >> PART_BITS)
    best = np.lexsort((-scores, pool.keys >> PART_BITS))[starts]
    keys, traits = pool.keys[best], pool.traits[best]
    fields = np.array([named[best], survey.stand_ins.fold(counts[BODY, best] > 0)])
    strength = np.maximum.reduceat(strength, starts) if len(worth) else strength[best]
    turns, count = keys >> PART_BITS, len(keys)

    wanted = turns + STEPS[:, None]
    rows = turns.searchsorted(wanted)
    rows[turns.take(rows, mode="clip") != wanted] = count
    _, before, after, _ = rows
    padded_flags, held = padded(traits["flags"]), padded(fields[1])
    nearby = np.maximum(fields[1], np.maximum(held[before], held[after]))
    other = _other_sides(padded_flags, padded(scores[best]), before, after)
    if survey.query.orders_work:
        # In a chat with an assistant, each request may open a new subject.
        apart = other < count
        nearby[apart] = np.maximum(fields[1], held[other])[apart]
    matched = Matched(
        pool, best, keys, traits, worth, scores[best], strength, fields, nearby, rows, other
    )
    features = describe(matched, survey)

    # With no word of its own, a turn is a hit only as the other side of an exchange that has one.
    matches = padded(fields[1] @ survey.leads > 0)
    if near is not None:
        matches[:-1] |= (turns[:, None] == near >> PART_BITS).any(axis=1)
    speakers = padded(traits["speaker"])
    has_content = traits["whole_bytes"] >= _MERE_ACKNOWLEDGEMENT_BYTES
    responds = matches[before] & (speakers[before] != speakers[:-1])
    responds &= has_content | (padded_flags[before] & layout.ENDS_ASKING > 0)
    prompts = matches[after] & (padded_flags[after] & layout.BY_ASSISTANT > 0) & has_content
    prompts &= speakers[after] != speakers[:-1]
    eligible = (
        matches[:-1] | responds | prompts | features["during"] | (fields[0] @ survey.leads > 0)
    )
    if survey.filters.before:
        eligible &= traits["time"] < to_micros(survey.filters.before)
    if survey.filters.own:
        eligible &= survey.filters.not_own(keys_at(keys, traits["position"]))
    if not eligible.any():
        return None
    source = keys.take(np.where(responds, before, after), mode="clip")
    return Turns(
        keys=keys[eligible],
        traits=traits[eligible],
        names=list(features),
        table=np.array(list(features.values()), float)[:, eligible],
        fields=fields[:, eligible],
        nearby=nearby[eligible],
        other=np.append(best, -1)[other[eligible]],
        source=np.where(~matches[:-1] & (responds | prompts), source, 0)[eligible],
        pool=pool,
    )
