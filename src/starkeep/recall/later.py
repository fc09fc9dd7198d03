"""Later words first: where the person has since changed their word, that leads."""

import numpy as np

from starkeep.domain.memories import CONFLICTS
from starkeep.recall.candidate import Candidate
from starkeep.recall.follow_ups import mark_follow_ups
from starkeep.recall.layout import BY_ASSISTANT, DECIDES
from starkeep.recall.objections import mark_objections
from starkeep.recall.sequel import Sequel
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Survey
from starkeep.recall.threads import mark_changes
from starkeep.store import memories
from starkeep.store.database import Database
from starkeep.text.subjects import telling_words
from starkeep.text.terms import term_set

_FOLLOWS = "said later on the same subject"
_PRECEDES = "said otherwise before that note was saved"


def later_first(
    db: Database, shelf: Shelf | None, survey: Survey, hits: list[Candidate]
) -> list[Candidate]:
    sequel = Sequel(db, shelf, survey, hits)
    mark_changes(sequel, hits)
    mark_objections(sequel, hits)
    _mark_corrections(sequel, hits)
    _mark_acknowledgements(sequel, hits)
    mark_follow_ups(sequel, hits)
    latest = {hit: _latest(hit) for hit in hits}
    ordered: list[Candidate] = []
    for hit in hits:
        lead = latest[hit]
        if lead not in ordered:
            ordered.append(lead)
            if lead is not hit:
                _lift(lead, hit, "the latest word on this")
        if lead is not hit:
            hit.later = lead
            ordered.append(hit)
    return _with_follow_ups(ordered)


def _with_follow_ups(hits: list[Candidate]) -> list[Candidate]:
    """Each comes straight after its hit, unless it has a better place."""
    ordered: dict[Candidate, None] = {}
    for hit in hits:
        ordered[hit] = None
        if (follow_up := hit.follow_up) and follow_up not in ordered and not follow_up.later:
            ordered[follow_up] = None
            is_later = follow_up.order > hit.order
            _lift(follow_up, hit, _FOLLOWS if is_later else _PRECEDES)
    return list(ordered)


def _latest(hit: Candidate) -> Candidate:
    while hit.later:
        hit = hit.later
    return hit


def _mark_acknowledgements(sequel: Sequel, hits: list[Candidate]) -> None:
    """What the assistant said in carrying out a decision goes out of date with it."""
    for hit in hits:
        request = sequel.known.get(hit.asked)
        if hit.flags & BY_ASSISTANT and request and request.later and request.flags & DECIDES:
            hit.later = hit.later or request.later


def _mark_corrections(sequel: Sequel, hits: list[Candidate]) -> None:
    """A corrected memory's old value may stand in messages that it never quoted."""
    noted = {hit.record.id: hit for hit in hits if hit.memory}
    for hit in noted.values():
        for link in hit.links:
            rival = noted.get(link.other(hit.record.id))
            newer = rival and rival.order > hit.order and rival.memory
            if link.kind == CONFLICTS and newer and not newer.unverified:
                hit.later = hit.later or rival
    if not noted or not sequel.known:
        return
    for old in memories.predecessors(sequel.db, list(noted)):
        current = noted[old.successor]
        if current.memory and current.memory.unverified:
            continue
        words, now = telling_words(old.text[:400]), term_set(current.passage)
        given_up, kept = words.keys() - now, words.keys() & now
        for hit in sequel.known.values() if old.status == "superseded" else ():
            said = set(hit.terms.tolist())
            if hit.order < current.order and said & given_up and said & kept:
                hit.later = hit.later or current


def _lift(latest: Candidate, earlier: Candidate, signal: str) -> None:
    """The later word answers the query as well as the hit that it replaces."""
    latest.signals.append(signal)
    latest.via = earlier.record.id
    latest.relevance = max(latest.relevance, earlier.relevance)
    latest.credit = np.maximum(latest.credit, earlier.credit)
    latest.shares["later"] = max(0.0, earlier.score - latest.score)
    latest.score = max(latest.score, earlier.score)
