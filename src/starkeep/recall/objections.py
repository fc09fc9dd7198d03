"""An assistant's claim comes with the person's objection, if one followed."""

import numpy as np

from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import PART_BITS
from starkeep.recall.sequel import Sequel
from starkeep.recall.shelf import Ask, Shelf
from starkeep.store.database import Row
from starkeep.text.changes import is_objection
from starkeep.text.subjects import telling_words
from starkeep.text.terms import term_set

# How many messages after a claim its objection may come.
LOOK_AHEAD = 3
_SAME_CLAIM = 0.6
# The person may have objected to another saying of the claim than the one that ranks.
_ANCHORS = 2
_SAYINGS = 12
_REQUIRED_WORDS = 4


def mark_objections(sequel: Sequel, hits: list[Candidate]) -> None:
    claims = [hit for hit in hits if hit.flags & layout.BY_ASSISTANT]
    if not claims or not sequel.shelf:
        return
    ranked = {claim.key: claim for claim in claims}
    others = {
        row[0]: row
        for claim in claims[:_ANCHORS]
        for row in _other_sayings(sequel, sequel.shelf, claim)
        if row[0] not in ranked
    }
    for key, answer in _objections_after(sequel, sequel.shelf, [*ranked, *others]).items():
        for claim in [ranked[key]] if key in ranked else sequel.load([others[key]]):
            asked = bool(claim.flags & layout.ENDS_ASKING)
            for objection in sequel.load([answer]):
                if is_objection(objection.text, after_question=asked):
                    for other in claims:
                        if other is claim or _repeats(sequel, other, claim, objection):
                            other.later = other.later or objection


def _other_sayings(sequel: Sequel, shelf: Shelf, claim: Candidate) -> list[Row]:
    words = telling_words(sequel.sentence(claim))
    if len(words) < 2:
        return []
    lead, *rest = sorted(words, key=lambda word: (-words[word], word))[:_REQUIRED_WORDS]
    request = sequel.survey.request(dict.fromkeys(words, 1), (lead,), *((word,) for word in rest))
    rows = shelf.gather(sequel.survey.reader.reaches, Ask(request, _SAYINGS))
    return [row for row in rows if _flags(row) & layout.BY_ASSISTANT]


def _flags(row: Row) -> int:
    return layout.trait(row[1], "flags")


def _objections_after(sequel: Sequel, shelf: Shelf, keys: list[int]) -> dict[int, Row]:
    """The person's answer to each passage, where that may be an objection."""
    steps = range(1, LOOK_AHEAD + 1)
    ahead = {key: [(key >> PART_BITS) + step << PART_BITS for step in steps] for key in keys}
    wanted = np.array(sorted({key for following in ahead.values() for key in following}))
    rows = {row[0]: row for row in shelf.fetch(wanted, sequel.survey.reader.reaches)}
    flags = {key: _flags(row) for key, row in rows.items()}
    answers = {
        key: next((k for k in following if not flags.get(k, 0) & layout.BY_ASSISTANT), 0)
        for key, following in ahead.items()
    }
    return {key: rows[k] for key, k in answers.items() if flags.get(k, 0) & layout.OBJECTS}


def _repeats(sequel: Sequel, other: Candidate, claim: Candidate, objection: Candidate) -> bool:
    words, said = telling_words(sequel.sentence(claim)), term_set(sequel.sentence(other))
    if other.order < objection.order:
        return sum(words[word] for word in words.keys() & said) > _SAME_CLAIM * sum(words.values())
    # Accepting the objection shares the claim's words too, so a later repeat must be the very same.
    is_reply = other.asked == objection.message_key
    return (
        not is_reply
        and bool(words)
        and words.keys() == telling_words(sequel.sentence(other)).keys()
    )
