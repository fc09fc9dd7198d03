"""A second hop: the person came back to a hit's subject, in words that the query does not have.

"Glide flickers, take Coil" may or may not overrule "use Glide for cover art". Grammar cannot always
tell, so the hit is not marked as earlier; but it never goes out without what was said later.
"""

from itertools import islice

import numpy as np

from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.recall.candidate import Candidate
from starkeep.recall.features import FLAGS
from starkeep.recall.layout import BY_ASSISTANT, BY_USER, PART_BITS, reading_of, trait
from starkeep.recall.pool import Array, Pool
from starkeep.recall.sequel import Sequel
from starkeep.recall.shelf import Ask
from starkeep.recall.survey import whole
from starkeep.store.database import Row
from starkeep.text import lasting, lexicon
from starkeep.text.subjects import telling_words, unpacked
from starkeep.text.terms import CHARACTER_IDS
from starkeep.text.usual import unusualness

ANCHORS = 3
GATHERED = 12
_STATEMENT_CHARS = 400
_REPLY_BYTES = 300
# It is on the same subject if it holds this share of what the hit's exchange is about. Each unit
# of log-odds that it lasts, up to a bound, takes a little off that.
_LEAST_SHARE, _SHARE_FOR_LASTING, _SURELY_LASTS = 0.15, 0.025, 3
# Added to the whole, as sharing all of one weak word shows little.
_PADDING = 0.5
# Only words that are in few passages of the store are searched by.
_FEW, _FEW_SHARE = 8, 0.01
_NO_STATEMENT = FLAGS["routine"] | FLAGS["asking"]
_SETS_SOMETHING = sum(FLAGS[name] for name in ("decides", "change", "denial", "rule", "amount"))
_REPORTS_WORK = FLAGS["routine"] | FLAGS["change"]
_TURN = 1 << PART_BITS


def mark_follow_ups(sequel: Sequel, hits: list[Candidate]) -> None:
    shelf, survey = sequel.shelf, sequel.survey
    anchors = [hit for hit in islice(hits, ANCHORS) if _is_statement(hit) and not hit.later]
    if not shelf or not anchors:
        return
    subjects = [_subject(sequel, anchor) for anchor in anchors]
    weights = {word: whole(share) for _, sought in subjects for word, share in sought.items()}
    if not weights:
        return
    since = min(ALL_TIME[0] if _is_undated(hit) else to_micros(hit.time) for hit in anchors)
    times = (since, ALL_TIME[1])
    ask = Ask(survey.request(weights, tuple(weights), times=times), GATHERED, _with_exchange)
    exchanges = _exchanges(Pool(shelf.gather(survey.reader.reaches, ask)))
    chosen = {}
    for anchor, (subject, _) in zip(anchors, subjects, strict=True):
        later = [
            (shared + leeway, time, row)
            for row, time, leeway, terms in exchanges
            if (time, row[0]) > (to_micros(anchor.time), anchor.key) or _gives_up(row, anchor)
            if (shared := sum(subject[word] for word in subject.keys() & terms))
        ]
        if later and max(later)[0] >= _LEAST_SHARE:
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
    elif hit.flags & BY_ASSISTANT:
        # "Understood, it is set to 30 days" stands for the statement that it answers.
        is_own = hit.other is not None and trait(hit.other[1], "lasting") > 0
    else:
        is_own = hit.flags & (BY_USER | _NO_STATEMENT) == BY_USER or hit.lasting > 0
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


def _subject(sequel: Sequel, anchor: Candidate) -> tuple[dict[int, float], dict[int, float]]:
    """Each word's share of what its exchange is about, and those words that are worth a search."""
    survey, words = sequel.survey, telling_words(anchor.passage)
    if anchor.other:
        words = _words_beside(anchor.other) | words
    ids = list(words)
    counts = survey.frequencies(ids)
    worths = survey.scarcity(counts) * [words[word] * unusualness(word) for word in ids]
    shares = dict(zip(ids, (worths / (worths.sum() + _PADDING)).tolist(), strict=True))
    few = _FEW + _FEW_SHARE * survey.size
    rare = (word for word, count in zip(ids, counts.tolist(), strict=True) if 1 < count <= few)
    return shares, {word: shares[word] for word in rare if shares[word]}


def _words_beside(other: Row) -> dict[int, float]:
    """A short reply names the subject that the statement took for granted. A long one wanders."""
    if trait(other[1], "whole_bytes") > _REPLY_BYTES:
        return {}
    terms = Pool([other]).terms(0).tolist()
    return {
        term: lexicon.rarity(term) for term in terms if term >= CHARACTER_IDS and lexicon.zipf(term)
    }


def _with_exchange(keys: Array) -> Array:
    firsts = keys >> PART_BITS << PART_BITS
    return np.concatenate([firsts - _TURN, firsts, firsts + _TURN])


def _exchanges(pool: Pool) -> list[tuple[Row, int, float, set[int]]]:
    """The person's statements that set something: each one's time, leeway and exchange's terms."""
    found, keys = [], pool.keys.tolist()
    traits = pool.traits[["time", "flags", "lasting"]].tolist()
    for row, (time, flags, odds) in enumerate(traits):
        if flags & BY_USER and (odds > 0 or not flags & _NO_STATEMENT):
            is_answered = keys[row + 1 : row + 2] == [keys[row] + _TURN]
            reply = traits[row + 1][1] if is_answered and traits[row + 1][1] & BY_ASSISTANT else 0
            # Work reported in answer to a statement shows that it changed something.
            if flags & _SETS_SOMETHING or reply & _REPORTS_WORK or odds > 0:
                terms = [pool.terms(at).tolist() for at in range(row, row + 1 + bool(reply))]
                leeway = _SHARE_FOR_LASTING * min(odds / lasting.STEPS, _SURELY_LASTS)
                found.append((pool.rows[row], time, leeway, set().union(*terms)))
    return found
