"""Gathering candidate messages, and describing each by named features."""

import numpy as np

from starkeep.domain.clock import DAY_MICROS, to_micros
from starkeep.domain.startup import value_type
from starkeep.recall import layout
from starkeep.recall.layout import BODY, HEAD, PART_BITS, TURN_BITS
from starkeep.recall.pool import Array, Pool
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Survey
from starkeep.store.sessions import SESSION_SHIFT

GATHERED = 80
GATHERED_BY_DATE = 50
# People speak of a day shortly before it and for some days after.
DAYS_BEFORE, DAYS_AFTER = 1, 7
_MERE_ACKNOWLEDGEMENT_BYTES = 30
_STEPS = np.array([-2, -1, 1, 2])
_K1, _B = 1.2, 0.7
# Where the logarithm of a message's bytes starts to count against it: a remark, and an essay.
_SHORT, _LONG = 4.4, 6.8


@value_type
class Turns:
    """One row for each message that may be a hit."""

    keys: Array
    """Of each message's best passage."""
    traits: Array
    features: dict[str, Array]
    fields: Array
    """How far the speaker's name (first) and the passage (second) answer each term."""
    nearby: Array
    """Whether each term is in the turn or one next to it."""
    source: Array
    """The key of the neighbour that best explains the turn, or zero if its own words do."""
    pool: Pool


def gather_turns(shelf: Shelf, survey: Survey, limit: int) -> Turns | None:
    weights, rarest = survey.gathering
    reaches = survey.reader.reaches
    rows = []
    if rarest:
        request = survey.request(weights, rarest)
        rows = shelf.gather(request, max(GATHERED, 2 * limit), reaches, _with_neighbours)
    periods = _periods(survey)
    for start, stop in periods:
        times = (start - DAYS_BEFORE * DAY_MICROS, stop + DAYS_AFTER * DAY_MICROS)
        wanted = max(GATHERED_BY_DATE // len(periods), limit)
        if weights:
            request = survey.request(weights, tuple(weights), times=times)
            rows += shelf.gather(request, wanted, reaches, _with_neighbours)
        # Whatever was said in a short period may be meant, in any words.
        if stop - start <= DAYS_AFTER * DAY_MICROS or not weights:
            request = survey.request(weights, times=(start, stop))
            rows += shelf.gather(request, wanted // 2 + 1, reaches)
    near = survey.meaning.near_passages(shelf, limit) if survey.meaning else None
    if near is not None:
        rows += shelf.fetch(_with_neighbours(near), reaches)
    if periods or near is not None:
        rows = sorted({row[0]: row for row in rows}.values())
    return _describe(Pool(rows), survey, shelf.row.bytes / shelf.row.size, near) if rows else None


def _with_neighbours(keys: Array) -> Array:
    turns = keys >> PART_BITS
    found = np.concatenate([keys, (turns[:, None] + _STEPS).ravel() << PART_BITS])
    # `np.unique` imports `numpy.ma`, which takes a hook 8 ms.
    return np.array(sorted(set(found.tolist())), found.dtype)


def _periods(survey: Survey) -> list[tuple[int, int]]:
    return sorted({(to_micros(p.start), to_micros(p.stop)) for p in survey.query.periods})


def _starts(groups: Array) -> Array:
    starts: Array = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
    return starts


def _padded(rows: Array) -> Array:
    """With a last row of zeros, which stands for a neighbour that does not exist."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]), rows.dtype)])


def _scaled(values: Array) -> Array:
    scaled: Array = values / (values.max() or 1)
    return scaled


def _describe(pool: Pool, survey: Survey, usual_bytes: float, near: Array | None) -> Turns | None:
    """`near` holds the keys of passages that match by meaning."""
    worth, query = survey.worth, survey.query
    counts = pool.field_counts(survey.sought)
    length = _K1 * (1 - _B + _B * pool.traits["bytes"] / max(usual_bytes, 1))
    strength = survey.stand_ins.fold(counts[BODY] / (counts[BODY] + length[:, None]))
    named = counts[HEAD, :, : len(worth)] > 0
    # A name that matches a speaker asks for what they said, not for where they are addressed.
    is_name = named.any(axis=0)
    worth = np.where(is_name, worth * 0.5, worth)
    scores = strength @ worth

    starts = _starts(pool.keys >> PART_BITS)
    best = np.lexsort((-scores, pool.keys >> PART_BITS))[starts]
    keys, traits, own = pool.keys[best], pool.traits[best], _scaled(scores[best])
    fields = np.array([named[best], survey.stand_ins.fold(counts[BODY, best] > 0)])
    strength = np.maximum.reduceat(strength, starts) if len(worth) else strength[best]
    turns, count = keys >> PART_BITS, len(keys)

    wanted = turns + _STEPS[:, None]
    rows = turns.searchsorted(wanted)
    rows[turns.take(rows, mode="clip") != wanted] = count
    before2, before, after, after2 = rows
    padded = _padded(strength)
    padded_own = _padded(own)
    flags = traits["flags"]
    padded_flags = _padded(flags)
    window = np.maximum(strength, np.maximum(0.8 * padded[before], 0.6 * padded[after]))
    wide = np.maximum(window, 0.6 * np.maximum(padded[before2], padded[after2]))

    session_starts = _starts(turns >> TURN_BITS)
    session = session_starts.searchsorted(np.arange(count), "right") - 1
    in_session = np.add.reduceat(strength > 0, session_starts, dtype=np.int64)

    # The person's own words usually matter most, unless they ask what the assistant said.
    own_side = not query.asks_assistant
    size = np.log1p(traits["whole_bytes"])
    during, close = _closeness(traits["time"], survey)
    features = {
        "words": own,
        "any_words": np.sqrt(own),
        "context": _scaled(wide @ worth),
        "answers": padded_own[before] * (padded_flags[before] & layout.ENDS_ASKING > 0),
        "next": padded_own[after],
        "reply": padded_own[after] * (padded_flags[after] & layout.BY_ASSISTANT > 0) * own_side,
        "two_before": padded_own[before2],
        "session": _scaled((in_session / (in_session + 1.0)) @ worth)[session],
        "session_best": np.maximum.reduceat(own, session_starts)[session],
        "speaker": fields[0].any(axis=1),
        "user_words": own * (flags & layout.BY_USER > 0) * own_side,
        "first_person": (flags & layout.FIRST_PERSON > 0) * own_side,
        "question": flags & layout.ENDS_ASKING > 0,
        "during": during,
        "near_date": close,
        "when": (flags & layout.MENTIONS_TIME > 0) * query.asks_when,
        "short": np.maximum(_SHORT - size, 0),
        "long": np.maximum(size - _LONG, 0) * own_side,
    }

    # With no word of its own, a turn is a hit only as the other side of an exchange that has one.
    matches = _padded(fields[1] @ survey.leads > 0)
    if near is not None:
        matches[:-1] |= (turns[:, None] == near >> PART_BITS).any(axis=1)
    speakers = _padded(traits["speaker"])
    has_content = traits["whole_bytes"] >= _MERE_ACKNOWLEDGEMENT_BYTES
    responds = matches[before] & (speakers[before] != speakers[:-1])
    responds &= has_content | (padded_flags[before] & layout.ENDS_ASKING > 0)
    prompts = matches[after] & (padded_flags[after] & layout.BY_ASSISTANT > 0) & has_content
    prompts &= speakers[after] != speakers[:-1]
    eligible = matches[:-1] | responds | prompts | during | (fields[0] @ survey.leads > 0)
    if survey.filters.before:
        eligible &= traits["time"] < to_micros(survey.filters.before)
    if own_keys := survey.filters.own:
        message_keys = keys >> SESSION_SHIFT << SESSION_SHIFT | traits["position"]
        eligible &= (message_keys < own_keys.start) | (message_keys >= own_keys.stop)
    if not eligible.any():
        return None
    source = keys.take(np.where(responds, before, after), mode="clip")
    return Turns(
        keys=keys[eligible],
        traits=traits[eligible],
        features={name: values[eligible] for name, values in features.items()},
        fields=fields[:, eligible],
        nearby=(window > 0)[eligible],
        source=np.where(~matches[:-1] & (responds | prompts), source, 0)[eligible],
        pool=pool,
    )


def _closeness(times: Array, survey: Survey) -> tuple[Array, Array]:
    """Whether each time lies in a period that the query names, and how near it comes."""
    during, close = np.zeros(len(times), bool), np.zeros(len(times))
    for start, stop in _periods(survey):
        early, late = (start - times) / DAY_MICROS, (times - stop) / DAY_MICROS
        during |= (early <= 0) & (late < 0)
        days = np.maximum(0, np.maximum(early / 2, late / 5))
        close = np.maximum(close, 1 / (1 + days))
    return during, close
