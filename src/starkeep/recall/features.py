"""The named features by which messages are ranked. `make fit` finds their weights."""

from typing import NamedTuple

import numpy as np

from starkeep.domain.clock import DAY_MICROS
from starkeep.recall import layout
from starkeep.recall.layout import MANNER_SHIFT, PART_BITS, TURN_BITS
from starkeep.recall.pool import Array, Pool
from starkeep.recall.survey import Survey
from starkeep.recall.wording import compare
from starkeep.text import lasting, manner

STEPS = np.array([-2, -1, 1, 2])
# Where the logarithm of a message's bytes starts to count against it: a remark, and an essay.
_SHORT, _LONG = 4.4, 5.8
# The same for its terms, each of which is a chance to match by accident.
_MANY = 4.0
# How much of a word's worth reaches a turn that many away.
_FADING = np.array([0.85**steps for steps in range(31)] + [0])
_FAR = 1 << 30
_LEADERS, _ECHOED = 12, 6
# Comparing whole passages is the costliest feature, so it is kept for the likeliest.
_READ_WHOLE = 64
_EPISODE_DAYS = 7
# These log-odds that a remark lasts make one unit of the feature.
_LASTING_ODDS = 3
LASTING_SCALE = _LASTING_ODDS * lasting.STEPS
# Features whose names begin so are zero unless the query orders work.
WORK = "work_"
_WEIGHED_AGAIN = (
    *("words", "any_words", "user_words", "coverage", "context"),
    *("session", "session_best", "echo", "many_terms", "lasting"),
)
FLAGS = {
    "user": layout.BY_USER,
    "assistant": layout.BY_ASSISTANT,
    "asking": layout.ENDS_ASKING,
    "time": layout.MENTIONS_TIME,
    "first_person": layout.FIRST_PERSON,
    "decides": layout.DECIDES,
    "rule": manner.RULE << MANNER_SHIFT,
    "denial": manner.DENIAL << MANNER_SHIFT,
    "reason": manner.REASON << MANNER_SHIFT,
    "change": manner.CHANGE << MANNER_SHIFT,
    "routine": manner.ROUTINE << MANNER_SHIFT,
    "amount": manner.AMOUNT << MANNER_SHIFT,
    "name": manner.NAME << MANNER_SHIFT,
}
_MASKS = np.array(list(FLAGS.values()))[:, None]


class Matched(NamedTuple):
    """One row for each turn, in order of key, and one column for each searched term."""

    pool: Pool
    rows: Array
    """Of each turn's best passage in the pool."""
    keys: Array
    traits: Array
    worth: Array
    scores: Array
    strength: Array
    """Of each term anywhere in the turn: it grows with repeats, and falls with length."""
    fields: Array
    nearby: Array
    neighbours: Array
    """The row of the turn at each of `STEPS` away, or one past the last for none."""
    other: Array
    """Likewise, the other side of its exchange: a request's reply, or a reply's request."""


def padded(rows: Array) -> Array:
    """With a last row of zeros, which stands for a neighbour that does not exist."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]), rows.dtype)])


def starts_of(groups: Array) -> Array:
    starts: Array = np.concatenate([[True], groups[1:] != groups[:-1]]).nonzero()[0]
    return starts


def _scaled(values: Array) -> Array:
    scaled: Array = values / (values.max() or 1)
    return scaled


def describe(matched: Matched, survey: Survey) -> dict[str, Array]:
    has = dict(zip(FLAGS, padded(matched.traits["flags"]) & _MASKS > 0, strict=True))
    own = padded(_scaled(matched.scores))
    features = _words(matched, survey, own, has) | _sort(matched, survey, has)
    features["during"], features["near_date"] = _closeness(matched.traits["time"], survey)
    features |= _second_look(matched, features)
    # A chat with an assistant is no diary, and its replies repeat the words of whatever was asked.
    features["episode"] *= ~(has["user"] | has["assistant"])[:-1]
    features["echo"] *= ~has["assistant"][:-1]
    if survey.query.orders_work:
        features |= _for_order(matched, survey, features, own, has)
    return features


def _words(matched: Matched, survey: Survey, own: Array, has: dict[str, Array]) -> dict[str, Array]:
    """The query's words in the turn, around it, and in its session."""
    *_, keys, _, worth, _, strength, fields, nearby, neighbours, _ = matched
    before2, before, after, after2 = neighbours
    around = padded(strength)
    window = np.maximum(strength, np.maximum(0.8 * around[before], 0.6 * around[after]))
    window = np.maximum(window, 0.6 * np.maximum(around[before2], around[after2]))

    turns, held = keys >> PART_BITS, strength > 0
    starts = starts_of(turns >> TURN_BITS)
    session = starts.searchsorted(np.arange(len(keys)), "right") - 1
    in_session = np.add.reduceat(held, starts, dtype=np.int64)
    # Places along a line on which every long gap is equally long, to keep the numbers small.
    at = np.zeros(len(turns), np.int32)
    at[1:] = np.minimum(turns[1:] - turns[:-1], len(_FADING)).cumsum()
    holds = np.ascontiguousarray(held.T)
    last = np.maximum.accumulate(np.where(holds, at, -_FAR), axis=1)
    following = np.minimum.accumulate(np.where(holds, at, _FAR)[:, ::-1], axis=1)[:, ::-1]
    reach = _FADING.take(np.minimum(at - last, following - at), mode="clip")
    is_new = np.ones_like(held)
    is_new[1:] = (last[:, :-1] < at[starts][session[1:]]).T

    # The person's own words usually matter most, unless they ask what the assistant said.
    own_side = not survey.query.asks_assistant
    has_several = len(survey.query.sentences) > 1
    return {
        "words": own[:-1],
        "any_words": np.sqrt(own[:-1]),
        "coverage": fields[1] @ worth / survey.total_worth,
        "sentence": survey.best_sentence(fields[1] + nearby, survey.columns) * has_several,
        "new_words": _scaled(fields[1] * is_new @ worth),
        "context": _scaled(window @ worth),
        "stretch": _scaled(worth @ reach),
        "answers": (own * has["asking"])[before],
        "next": own[after],
        "reply": (own * has["assistant"])[after] * own_side,
        "two_before": own[before2],
        "session": _scaled((in_session / (in_session + 1.0)) @ worth)[session],
        "session_best": np.maximum.reduceat(own[:-1], starts)[session],
        "speaker": fields[0].any(axis=1),
        "user_words": (own * has["user"])[:-1] * own_side,
        "opens_session": turns & (1 << TURN_BITS) - 1 == 1,
    }


def _sort(matched: Matched, survey: Survey, has: dict[str, Array]) -> dict[str, Array]:
    """Whether it is the sort of message that could answer."""
    query, size = survey.query, np.log1p(matched.traits["whole_bytes"])
    return {
        "first_person": has["first_person"][:-1] * (not query.asks_assistant),
        "question": has["asking"][:-1],
        "when": has["time"][:-1] * query.asks_when,
        "how_many": has["amount"][:-1] * query.asks_amount,
        "which": has["name"][:-1] * query.asks_name,
        "user": has["user"][:-1] * (not query.asks_assistant),
        "own_rule": (has["rule"] & has["user"])[:-1] * (not query.asks_assistant),
        "lasting": matched.traits["lasting"] / LASTING_SCALE,
        "many_terms": np.maximum(np.log1p(matched.traits["text_terms"], dtype=float) - _MANY, 0),
        "short": np.maximum(_SHORT - size, 0),
        "long": np.maximum(size - _LONG, 0) * (not query.asks_assistant),
    }


def _for_order(
    matched: Matched, survey: Survey, plain: dict[str, Array], own: Array, has: dict[str, Array]
) -> dict[str, Array]:
    """For an order: whether it says something that lasts, and how its exchange matches."""
    is_reply, other, held = has["assistant"][:-1], matched.other, padded(matched.fields[1])
    exchange = np.maximum(held[:-1], held[other])
    telling = _scaled(exchange @ survey.telling[survey.columns])
    features = {
        "rule": has["rule"][:-1],
        "denial": has["denial"][:-1],
        "reason": has["reason"][:-1],
        "change": has["change"][:-1],
        "decides": has["decides"][:-1],
        "routine": has["routine"][:-1],
        "question": has["asking"][:-1],
        "assistant": is_reply,
        "other_words": own[other],
        "exchange": _scaled(exchange @ matched.worth),
        "telling": telling,
        "any_telling": np.sqrt(telling),
        "both": _scaled(np.minimum(held[:-1], held[other]) @ matched.worth),
        "amount": has["amount"][:-1],
    }
    features |= of_lasting(plain["lasting"], padded(plain["lasting"])[other], is_reply)
    features |= {name: plain[name] for name in _WEIGHED_AGAIN}
    counts = (has["user"] | has["assistant"])[:-1]
    return {WORK + name: values * counts for name, values in features.items()}


def of_lasting(own: Array, other: Array, is_reply: Array) -> dict[str, Array]:
    """From how surely each side of an exchange lasts, in `LASTING_SCALE`."""
    return {
        "lasts": 1 / (1 + np.exp(-own * _LASTING_ODDS)),
        "reply_lasting": own * is_reply,
        "request_lasting": other * is_reply,
        "answer_lasting": other * ~is_reply,
    }


def _closeness(times: Array, survey: Survey) -> tuple[Array, Array]:
    """Whether each time lies in a period that the query names, and how near it comes."""
    during, close = np.zeros(len(times), bool), np.zeros(len(times))
    for start, stop in survey.periods:
        early, late = (start - times) / DAY_MICROS, (times - stop) / DAY_MICROS
        during |= (early <= 0) & (late < 0)
        days = np.maximum(0, np.maximum(early / 2, late / 5))
        close = np.maximum(close, 1 / (1 + days))
    return during, close


def _second_look(matched: Matched, features: dict[str, Array]) -> dict[str, Array]:
    """What the best matches lead to: others close to them in time, or in words not asked for."""
    times = matched.traits["time"]
    rough = 3 * (features["words"] + features["context"] + features["near_date"])
    rough += features["speaker"]
    order = np.lexsort((-times, -rough.round(9)))
    leaders, likely = order[:_LEADERS], order[:_READ_WHOLE]
    shares = np.exp(rough[leaders] - rough[leaders[0]])
    near = np.exp(np.abs(times[leaders, None] - times) / (-_EPISODE_DAYS * DAY_MICROS))
    echo, fresh = compare(*matched.pool.own_terms(matched.rows[likely]), shares[:_ECHOED])
    found = np.zeros((3, len(times)))
    found[0], found[1, likely], found[2, likely] = shares @ near / shares.sum(), echo, fresh
    # Rounded, as differences this small are noise and would decide between equals.
    return dict(zip(("episode", "echo", "fresh"), found.round(2), strict=True))
