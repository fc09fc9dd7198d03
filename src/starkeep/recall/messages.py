"""Ranking candidate messages by their fitted features, and loading the best."""

from collections.abc import Iterator

import numpy as np

from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import BODY, HEAD
from starkeep.recall.pool import Array, Pool, keys_at
from starkeep.recall.survey import Survey
from starkeep.recall.turns import Turns
from starkeep.store import messages
from starkeep.store.database import Database
from starkeep.store.sessions import SESSION_SHIFT

# Just under what a memory earns for the same words in its body, so that the memory comes first.
MESSAGE_STRENGTH = 0.45
# The fitted score is a log-odds. This many of its units divide relevance by e.
TEMPERATURE = 8.0

_SIGNALS = {
    "during": "said at the time named",
    "speaker": "said by the person named",
    "when": "says when",
}


def rank_messages(
    db: Database, turns: Turns, survey: Survey, weights: dict[str, float], batch: int
) -> Iterator[list[Candidate]]:
    """Yield the messages best first, a batch at a time."""
    # Rounding keeps the order of equals from depending on how the sums were vectorised.
    odds = (np.array([weights[name] for name in turns.names]) @ turns.table).round(9)
    if survey.meaning:
        odds = survey.meaning.reweigh(turns, odds)
    order = np.lexsort((-turns.keys, -turns.traits["time"], -odds))
    covered = survey.share_of_query(turns.fields[:, order[:10]].max(axis=0), survey.columns)
    # A query that names only a time is wholly answered by that time's messages.
    scale = MESSAGE_STRENGTH * (covered.max() or 1.0)
    if survey.meaning:
        by_words = scale * bool(covered.any() or survey.query.periods)
        scale = survey.meaning.rescale(by_words, turns.keys[order[:10]])
    relevance = scale * np.exp((odds - odds[order[0]]) / TEMPERATURE)
    for start in range(0, len(order), batch):
        rows = order[start : start + batch]
        found = load_messages(db, turns.pool, turns.keys[rows], survey)
        credit = np.zeros((len(rows), len(survey.all_worth)))
        credit[:, survey.columns] = turns.nearby[rows]
        signals = {name: turns.table[turns.names.index(name), rows].tolist() for name in _SIGNALS}
        for index, (row, candidate) in enumerate(zip(rows.tolist(), found, strict=True)):
            if candidate:
                candidate.relevance = float(relevance[row])
                candidate.fields[HEAD], candidate.fields[BODY] = turns.fields[:, row]
                candidate.credit = credit[index]
                if (other := int(turns.other[row])) >= 0:
                    candidate.other = turns.pool.rows[other]
                candidate.signals = [say for name, say in _SIGNALS.items() if signals[name][index]]
                if source := int(turns.source[row]):
                    position = turns.pool.traits["position"][turns.pool.keys.searchsorted(source)]
                    candidate.source = messages.key_of(source >> SESSION_SHIFT, int(position))
        yield [candidate for candidate in found if candidate]


def load_messages(db: Database, pool: Pool, keys: Array, survey: Survey) -> list[Candidate | None]:
    """A candidate, not yet scored, for each passage; None where its message has just gone."""
    rows = pool.keys.searchsorted(keys)
    traits = pool.traits[rows]
    message_keys = keys_at(keys, traits["position"]).tolist()
    asked_keys = keys_at(keys, traits["asked"]).tolist()
    loaded = messages.at(db, message_keys)
    fields = np.zeros((len(rows), len(layout.FIELD_NAMES), len(survey.terms)))
    no_credit = np.zeros(len(survey.all_worth))
    found: list[Candidate | None] = []
    for index, (row, key, message_key, asked, (start, stop, flags, lasting)) in enumerate(
        zip(
            *(rows.tolist(), keys.tolist(), message_keys, asked_keys),
            traits[["start", "stop", "flags", "lasting"]].tolist(),
            strict=True,
        )
    ):
        message = loaded.get(message_key)
        found.append(
            Candidate(
                *(message, 0.0, message.text, (start, stop), pool.terms(row), fields[index]),
                *(no_credit, key, message_key, flags, asked, layout.reading_of(pool.rows[row][1])),
                lasting,
            )
            if message and survey.reader.may_hear(message)
            else None
        )
    return found
