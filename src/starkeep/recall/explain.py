"""From candidates to hits, each with its reasons."""

from functools import partial

from starkeep.domain.hits import Hit, Match, Why
from starkeep.domain.memories import CONFLICTS, Memory
from starkeep.domain.messages import ASSISTANT
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import FIELD_NAMES
from starkeep.recall.survey import Survey
from starkeep.store import memories, messages
from starkeep.store.database import Database
from starkeep.text.passages import byte_size, excerpt
from starkeep.text.query import Term, readable

SHOWN_WHOLE_BYTES = 2000
SHOWN_WORDS = 8
SHOWN_LINKS = 3
_PLACES = {"title": "in the title", "tag": "in the tags", "speaker": "as the speaker", "body": ""}


def explain(db: Database, candidates: list[Candidate], survey: Survey) -> list[Hit]:
    noted = [candidate for candidate in candidates if candidate.memory]
    others = [link.other(c.record.id) for c in noted for link in c.links[: 4 * SHOWN_LINKS]]
    neighbours = {i: m for i, m in memories.by_ids(db, others).items() if survey.reader.may_read(m)}
    quoted = [quote.message for c in noted if c.memory for quote in c.memory.quotes]
    said = messages.by_ids(db, quoted).values() if quoted else ()
    caller_ids = {m.id: m.message_id for m in said if survey.reader.may_hear(m)}
    return [_hit(candidate, survey, neighbours, caller_ids) for candidate in candidates]


def _hit(
    candidate: Candidate, survey: Survey, neighbours: dict[str, Memory], caller_ids: dict[str, str]
) -> Hit:
    record = candidate.record
    whole = (
        len(candidate.text) <= SHOWN_WHOLE_BYTES >= byte_size(candidate.text[:SHOWN_WHOLE_BYTES])
    )
    hit = partial(
        Hit,
        id=record.id,
        text=excerpt(candidate.text) if whole else candidate.passage,
        score=round(candidate.score, 6),
        why=_why(candidate, survey),
        time=candidate.time,
        workspace_id=record.workspace_id,
        earlier=candidate.later is not None,
        degraded=survey.degraded,
        later=candidate.later.record.id if candidate.later else None,
    )
    if not isinstance(record, Memory):
        return hit(
            type="message",
            message_ids=[record.message_id],
            speaker=record.speaker,
            session=record.session,
            unverified=record.speaker == ASSISTANT,
        )
    linked = [
        (link.kind, neighbours[other])
        for link in candidate.links
        if (other := link.other(record.id)) in neighbours
    ]
    quoted = dict.fromkeys(
        caller_ids[q.message] for q in record.quotes if not q.withdrawn and q.message in caller_ids
    )
    return hit(
        type="memory",
        message_ids=list(quoted),
        unverified=record.unverified,
        title=record.title,
        kind=record.kind,
        layer=record.layer,
        belongs_to=record.belongs_to,
        scope=record.scope,
        tags=record.tags,
        pinned=record.pinned,
        todo=record.todo,
        links=tuple(
            f"{kind}: {other.heading}" + " (unverified)" * other.unverified
            for kind, other in linked[:SHOWN_LINKS]
        ),
        conflicts=tuple(other.id for kind, other in linked if kind == CONFLICTS),
    )


def _why(candidate: Candidate, survey: Survey) -> Why:
    names = FIELD_NAMES if candidate.memory else ("speaker", *FIELD_NAMES[1:])
    matched, phrases = [], []
    told: set[int] = set()
    fields, columns = (candidate.fields * survey.leads == 1).nonzero()
    literal: dict[int, list[Term]] = {}
    for field, column in zip(fields.tolist(), columns.tolist(), strict=True):
        literal.setdefault(field, []).append(survey.terms[column])
    for field, terms in literal.items():
        # Each word is named once, in the field where it counts most.
        words = readable([term for term in terms if term.id not in told])[:SHOWN_WORDS]
        told.update(term.id for term in terms)
        if words:
            matched += [Match(word, names[field]) for word in words]
            phrases.append(f"{', '.join(words)} {_PLACES[names[field]]}".rstrip())
    reasons = ["matches " + "; ".join(phrases)] if phrases else []
    expansions = _standing_in(candidate, survey, names) + candidate.expansions
    reasons += [f"{match.word} stands for {match.through}" for match in expansions]
    reasons += candidate.signals
    if candidate.later:
        reasons.append("earlier: the person has since said otherwise")
    return Why(
        summary="; ".join(reasons),
        matched=(*matched, *expansions),
        via=candidate.via,
        signals=tuple(candidate.signals),
        shares={name: round(share, 6) for name, share in candidate.shares.items() if share},
    )


def _standing_in(candidate: Candidate, survey: Survey, names: tuple[str, ...]) -> list[Match]:
    """The best stand-in for each of the query's words that the hit lacks."""
    if not survey.stand_ins.found or not candidate.fields.any():
        return []
    held = set(candidate.terms.tolist())
    found: dict[str, Match] = {}
    for word, through, rows, _ in survey.stand_ins.found:
        if held.issuperset(word.ids) and survey.query.terms[rows[0]].id not in held:
            field = candidate.fields[:, survey.columns.searchsorted(rows[0])].argmax()
            found.setdefault(through, Match(word.text, names[field], through=through))
    return list(found.values())[:SHOWN_WORDS]
