"""An assistant's claim comes with the person's objection, if one followed."""

import numpy as np

from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import PART_BITS
from starkeep.recall.sequel import Sequel
from starkeep.text.changes import is_objection
from starkeep.text.subjects import telling_words
from starkeep.text.terms import term_set

# How many messages after a claim its objection may come.
LOOK_AHEAD = 3
_SAME_CLAIM = 0.6


def mark_objections(sequel: Sequel, hits: list[Candidate]) -> None:
    claims = [hit for hit in hits if hit.flags & layout.BY_ASSISTANT]
    if not claims or not sequel.shelf:
        return
    steps = range(1, LOOK_AHEAD + 1)
    ahead = {c: [(c.key >> PART_BITS) + step << PART_BITS for step in steps] for c in claims}
    keys = np.array([key for following in ahead.values() for key in following])
    rows = {row[0]: row for row in sequel.shelf.fetch(keys, sequel.survey.reader.reaches)}
    flags = {key: layout.unpack_traits(row[1])[-1] for key, row in rows.items()}
    for claim, following in ahead.items():
        answer = next((k for k in following if not flags.get(k, 0) & layout.BY_ASSISTANT), 0)
        if not flags.get(answer, 0) & layout.OBJECTS:
            continue
        for objection in sequel.load([rows[answer]]):
            asked = bool(claim.flags & layout.ENDS_ASKING)
            if not is_objection(objection.text, after_question=asked):
                continue
            words = telling_words(sequel.sentence(claim))
            for other in claims:
                repeated = words.keys() & term_set(sequel.sentence(other))
                alike = sum(map(words.__getitem__, repeated)) > _SAME_CLAIM * sum(words.values())
                # The assistant's own acceptance of the objection shares the claim's words.
                if other is claim or (alike and other.order < objection.order):
                    other.later = other.later or objection
