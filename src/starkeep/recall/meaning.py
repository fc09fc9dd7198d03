"""What meaning adds to one search: candidates that share no word, and a say in every order."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.weights import Weights
from starkeep.embeddings.contrast import Closeness
from starkeep.embeddings.errors import EmbeddingError
from starkeep.recall.candidate import Candidate
from starkeep.recall.library import Library
from starkeep.recall.meaning_neighbours import Neighbours, embed_query, is_near
from starkeep.recall.meaning_turns import ANGLE_SCALE, NearTurns
from starkeep.recall.meaning_weights import Features, load_corrections
from starkeep.recall.memories import passes_filters, unmatched
from starkeep.recall.pool import Array, Pool
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Survey
from starkeep.recall.turns import Turns
from starkeep.recall.withheld import Withheld
from starkeep.store import memories, passages, vectors
from starkeep.store.database import Database

Amount = TypeVar("Amount", float, Array)

SIGNAL = "close in meaning"
GATHERED = 24
# The slider's usual share, at which the weights were fitted.
_USUAL_SHARE = Weights().meaning / (Weights().words + Weights().meaning)
# The relevance of a memory that is wholly about the query, and how near it then is.
_MEMORY_STRENGTH, _WHOLLY = 0.8, 0.6
_COSINE_WORTH = 0.1
# As with words, a message earns a little less than a memory that says the same.
_MESSAGE_SHARE = 0.85
_LANGUAGE_CHARS = 400


def begin(
    library: Library, shelves: list[Shelf], survey: Survey, text: str, weights: Weights
) -> "Meaning | None":
    """None if the search is to go by words alone. A failure marks it as degraded."""
    library.embeddings.problem = ""
    asker = replace(survey.reader, sealed=True) if survey.filters.sealed else survey.reader
    try:
        query = embed_query(library, asker, text) if shelves and weights.meaning else None
    except EmbeddingError as error:
        survey.degraded, library.embeddings.problem = True, str(error)
        return None
    if query is None:
        return None
    share = weights.meaning / (weights.words + weights.meaning)
    return Meaning(library.db, survey, text, Neighbours(library.db, shelves, survey, query), share)


def _strength(closeness: Closeness) -> float:
    """Of the nearest."""
    both = np.nanmax(np.maximum(closeness.angle, 0) + _COSINE_WORTH * closeness.cosine)
    return _MEMORY_STRENGTH * min(1.0, max(0.0, float(both) / _WHOLLY))


def _is_ascii(text: str) -> bool:
    """Mostly."""
    start = text[:_LANGUAGE_CHARS]
    return len(start.encode(errors="replace")) < 1.5 * len(start)


class Meaning:
    def __init__(
        self, db: Database, survey: Survey, query: str, neighbours: Neighbours, share: float
    ) -> None:
        self._db, self._survey, self._neighbours = db, survey, neighbours
        self._query, self._share, self._corrections = query, share, load_corrections()
        self._known: dict[str, Closeness] = {}
        self._turns: NearTurns

    def closeness(self, candidate: Candidate) -> Closeness | None:
        """None for one that has no vector, or whose vector may not speak for it."""
        return self._known.get(candidate.record.id)

    def near_passages(self, shelf: Shelf, limit: int) -> Array:
        return self._neighbours.nearest(shelf, max(GATHERED, limit))

    def with_memories(
        self, found: list[Candidate], shelves: list[Shelf], limit: int
    ) -> list[Candidate]:
        """Those found by their words and those that are near, each with a relevance from both."""
        db, by_id = self._db, {candidate.record.id: candidate for candidate in found}
        near = {key: s for s in shelves for key in self.near_passages(s, limit).tolist()}
        owners = passages.memory_ids(db, [*near, *vectors.keys_of_memories(db, list(by_id))])
        new = memories.by_ids(db, [own for own in owners.values() if own and own not in by_id])
        keys = np.array(sorted(owners), np.int64)
        closeness = self._neighbours.closeness(keys)
        # Nearest first, so that each memory is judged by its nearest passage.
        for row in np.argsort(-closeness.angle, kind="stable").tolist():
            key, own = int(keys[row]), closeness.at(row)
            candidate = by_id.get(owners[key]) or self._newcomer(new.get(owners[key]), near, key)
            is_open = candidate and candidate.memory and candidate.memory.embed
            if candidate and is_open and owners[key] not in self._known and not np.isnan(own.angle):
                by_id[owners[key]], self._known[owners[key]] = candidate, own
                candidate.relevance = self._blend(candidate.relevance, _strength(own))
        return sorted(by_id.values(), key=lambda candidate: -candidate.relevance)

    def _newcomer(
        self, memory: Memory | None, near: dict[int, Shelf], key: int
    ) -> Candidate | None:
        if memory is None or not passes_filters(memory, self._survey):
            return None
        candidate = unmatched(memory, self._survey)
        if len(memory.text) > candidate.span[1]:
            pool = Pool(near[key].fetch(np.array([key]), self._survey.reader.reaches))
            [candidate.span] = pool.traits[["start", "stop"]].tolist() or [candidate.span]
        return candidate

    def turn_features(self, turns: Turns) -> Features:
        self._turns = NearTurns(turns, self._neighbours.closeness(turns.pool.keys))
        return self._joined(Features(turns.names, turns.table), self._turns.describe())

    def reweigh(self, turns: Turns, odds: Array) -> Array:
        """From the turns' log-odds by words, those by words and meaning together."""
        correction, by_meaning = self.turn_features(turns).weighed(self._corrections.ranker)
        by_words = odds + correction
        if (waiting := np.isnan(by_meaning)).all():
            return odds
        # What has no vector yet must not lose by it: it gets what its equals in words get.
        by_meaning[waiting] = np.interp(
            odds[waiting], np.sort(odds[~waiting]), np.sort(by_meaning[~waiting])
        )
        both = self._blend(by_words / (1 - _USUAL_SHARE), by_meaning / _USUAL_SHARE)
        return both.round(9)

    def rescale(self, by_words: float, best: Array) -> float:
        """The best message's relevance. `best` holds the keys of the first few."""
        closeness = self._turns.closeness(best)
        if np.isnan(closeness.angle).all():
            return by_words
        return self._blend(by_words, _MESSAGE_SHARE * _strength(closeness))

    def sift(self, said: list[Candidate], noted: dict[str, Candidate]) -> list[Candidate]:
        """A vector stands for all of a text, so it cannot speak for one that is partly withheld."""
        keys = [key for c in said for key in (c.message_key, c.asked) if key]
        withheld, kept = Withheld(self._db, self._survey.reader, keys), []
        for candidate in said:
            message, key = candidate.record, candidate.message_key
            assert isinstance(message, StoredMessage)
            own = self._turns.closeness(candidate.key)
            quoting = [memory for memory, _ in withheld.current.get(key, ())]
            is_withheld = withheld.text(key, message, candidate.asked) is not message.text
            if is_withheld or np.isnan(own.angle) or not all(memory.embed for memory in quoting):
                # It stays only if something else speaks for it.
                if candidate.fields.any() or candidate.source or candidate.signals:
                    kept.append(candidate)
                continue
            self._known[message.id] = own
            if not candidate.fields.any():
                candidate.span = self._turns.span(candidate.key)
                # A memory that quotes it, and is near too, is shown in its place.
                if any(self._is_near(noted[m.id]) for m in quoting if m.id in noted):
                    continue
            kept.append(candidate)
        return kept

    def explain(self, picked: list[Candidate]) -> None:
        """Say which hits are near, and give meaning its share of each score."""
        for candidate in picked:
            if self._is_near(candidate):
                candidate.signals.insert(0, SIGNAL)
            if (own := self.closeness(candidate)) and "words" in candidate.shares:
                survey, near = self._survey, self._share * _strength(own)
                words = candidate.credit @ survey.all_worth / survey.total_worth * (1 - self._share)
                part = candidate.shares["words"] * near / (near + float(words) or 1)
                candidate.shares["words"] -= part
                candidate.shares["meaning"] = part

    def hit_features(self, candidates: list[Candidate], names: list[str], table: Array) -> Features:
        """For the gate, which has a column for each reading of the prompt."""
        unknown = [np.nan] * len(Closeness._fields)
        cosine, angle, _ = np.array([self.closeness(c) or unknown for c in candidates], float).T
        # Words can say little of a hit in the other language, for it or against it.
        across = np.array([_is_ascii(c.passage) != _is_ascii(self._query) for c in candidates])
        near = {"cosine": cosine, "angle": angle * ANGLE_SCALE, "across": across}
        return self._joined(
            Features(names, table), {name: row[:, None] for name, row in near.items()}
        )

    def judge(self, candidates: list[Candidate], names: list[str], table: Array) -> Array:
        """What meaning adds to the gate's log-odds. It adds nothing to a hit with no vector."""
        features = self.hit_features(candidates, names, table)
        return np.asarray(np.nan_to_num(np.add(*features.weighed(self._corrections.gate))))

    def _joined(self, by_words: Features, near: dict[str, Array]) -> Features:
        return by_words.joined(near, orders_work=self._survey.query.orders_work)

    def _is_near(self, candidate: Candidate) -> bool:
        own = self.closeness(candidate)
        return own is not None and bool(is_near(own))

    def _blend(self, by_words: Amount, by_meaning: Amount) -> Amount:
        blend: Amount = (1 - self._share) * by_words + self._share * by_meaning
        return blend
