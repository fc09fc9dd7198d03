"""A second hop: the person came back to a hit's subject, in words that the query does not have.

"Glide flickers, take Coil" may or may not overrule "use Glide for cover art". Grammar cannot always
tell, so the hit is not marked as earlier; but it never goes out without what was said later.
"""

from itertools import islice

import numpy as np

from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.recall.candidate import Candidate
from starkeep.recall.features import FLAGS
from starkeep.recall.layout import BY_ASSISTANT, BY_USER, PART_BITS, reading_of
from starkeep.recall.pool import Array, Pool
from starkeep.recall.sequel import Sequel
from starkeep.recall.shelf import Ask
from starkeep.recall.survey import whole
from starkeep.store.database import Row
from starkeep.text.glossary import is_generic
from starkeep.text.subjects import telling_words, unpacked

ANCHORS = 3
GATHERED = 12
_STATEMENT_CHARS = 400
# A word names the subject if it is this rare in the language, and in few passages of the store.
_LEAST_RARITY, _NAME_RARITY, _LEAST_SHARED = 0.4, 0.8, 0.65
_FEW, _FEW_SHARE = 6, 0.003
_NO_STATEMENT = FLAGS["routine"] | FLAGS["asking"]
_SETS_SOMETHING = sum(FLAGS[name] for name in ("decides", "change", "denial", "rule", "amount"))
_TURN = 1 << PART_BITS


def mark_follow_ups(sequel: Sequel, hits: list[Candidate]) -> None:
    shelf, survey = sequel.shelf, sequel.survey
    anchors = [hit for hit in islice(hits, ANCHORS) if _is_statement(hit) and not hit.later]
    if not shelf or not anchors:
        return
    subjects = [_subject(sequel, anchor) for anchor in anchors]
    weights = {word: whole(rarity) for subject in subjects for word, rarity in subject.items()}
    if not weights:
        return
    since = min(ALL_TIME[0] if _is_undated(hit) else to_micros(hit.time) for hit in anchors)
    times = (since, ALL_TIME[1])
    ask = Ask(survey.request(weights, tuple(weights), times=times), GATHERED, _with_exchange)
    exchanges = _exchanges(Pool(shelf.gather(survey.reader.reaches, ask)))
    chosen = {}
    for anchor, subject in zip(anchors, subjects, strict=True):
        later = [
            (shared, time, row)
            for row, time, terms in exchanges
            if (time, row[0]) > (to_micros(anchor.time), anchor.key) or _gives_up(row, anchor)
            if (shared := sum(subject[word] for word in subject.keys() & terms)) >= _LEAST_SHARED
        ]
        if later:
            chosen[anchor] = max(later)[-1]
    said = {c.key >> PART_BITS: c for c in sequel.load(sorted(set(chosen.values())))}
    quoting = {q.message: hit for hit in hits if hit.memory for q in hit.memory.quotes}
    for anchor, row in chosen.items():
        # What has been withdrawn from it may be just what tied it to the hit.
        if (found := said.get(row[0] >> PART_BITS)) and "\0" not in found.text:
            found = quoting.get(found.record.id, found)
            anchor.follow_up = None if found is anchor else found


def _is_statement(hit: Candidate) -> bool:
    if hit.memory:
        is_own = not hit.memory.unverified
    else:
        is_own = hit.flags & (BY_USER | _NO_STATEMENT) == BY_USER
    return is_own and len(hit.text) <= _STATEMENT_CHARS


def _is_undated(hit: Candidate) -> bool:
    """A note that quotes nothing is dated by its saving, and what it says may be far older."""
    return bool(hit.memory and not hit.memory.quotes)


def _gives_up(row: Row, hit: Candidate) -> bool:
    """Whether it gives up, by name, the value of a note that may only seem to be newer."""
    if not (_is_undated(hit) and (reading := reading_of(row[1]))):
        return False
    said = set(hit.terms.tolist())
    return any(
        d.old and d.old.keys() <= said and not d.new.keys() <= said for d in unpacked(reading)
    )


def _subject(sequel: Sequel, anchor: Candidate) -> dict[int, float]:
    """Its telling words that the query asks about, and the names of the things that it chose."""
    asked = sequel.survey.stand_ins.sought
    words = {
        word: rarity
        for word, rarity in telling_words(anchor.passage).items()
        if rarity >= (_LEAST_RARITY if word in asked else _NAME_RARITY) and not is_generic(word)
    }
    few = _FEW + _FEW_SHARE * sequel.survey.size
    counts = sequel.survey.frequencies(list(words)).tolist()
    return {
        word: words[word] for word, count in zip(words, counts, strict=True) if 1 < count <= few
    }


def _with_exchange(keys: Array) -> Array:
    firsts = keys >> PART_BITS << PART_BITS
    return np.concatenate([firsts - _TURN, firsts, firsts + _TURN])


def _exchanges(pool: Pool) -> list[tuple[Row, int, set[int]]]:
    """The person's statements that set something, each with its time and its exchange's terms."""
    found, keys = [], pool.keys.tolist()
    traits = pool.traits[["time", "flags"]].tolist()
    for row, (time, flags) in enumerate(traits):
        if flags & (BY_USER | _NO_STATEMENT) == BY_USER:
            is_answered = keys[row + 1 : row + 2] == [keys[row] + _TURN]
            reply = traits[row + 1][1] if is_answered and traits[row + 1][1] & BY_ASSISTANT else 0
            # Work reported in answer to a statement shows that it changed something.
            if flags & _SETS_SOMETHING or reply & FLAGS["routine"]:
                terms = [pool.terms(at).tolist() for at in range(row, row + 1 + bool(reply))]
                found.append((pool.rows[row], time, set().union(*terms)))
    return found
