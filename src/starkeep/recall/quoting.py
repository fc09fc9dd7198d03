"""Messages and the memories that quote them: each fact is shown once, and only while it holds."""

import numpy as np

from starkeep.domain.messages import StoredMessage
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import BODY
from starkeep.recall.memories import passes_filters, unmatched
from starkeep.recall.survey import Survey
from starkeep.recall.withheld import Withheld
from starkeep.store import messages
from starkeep.store.database import Database
from starkeep.text.passages import without_spans
from starkeep.text.terms import analyse

_MEMORY_LEAD = 1.01


def reconcile(
    db: Database, said: list[Candidate], noted: dict[str, Candidate], survey: Survey
) -> list[Candidate]:
    """Return the messages still worth showing. A memory in `noted` takes its message's place."""
    keys = [key for c in said for key in (c.message_key, c.asked, c.source) if key]
    withheld = Withheld(db, survey.reader, keys)
    sources = messages.at(db, wanted) if (wanted := [c.source for c in said if c.source]) else {}
    shown = []
    for candidate in said:
        message = candidate.record
        assert isinstance(message, StoredMessage)
        if candidate.source:
            if withheld.hidden.get(candidate.source) or candidate.source not in sources:
                continue
            candidate.via = sources[candidate.source].id
            after = candidate.source < candidate.message_key
            candidate.signals.append(f"{'follows' if after else 'precedes'} a matching message")
        text = withheld.text(candidate.message_key, message, candidate.asked)
        if text is not message.text and not _blank(candidate, text, survey):
            continue
        if all(
            _yield_to(
                candidate, noted.get(memory.id) or unmatched(memory, survey), span, noted, survey
            )
            for memory, span in withheld.current.get(candidate.message_key, ())
            if passes_filters(memory, survey)
        ):
            shown.append(candidate)
    return shown


def _blank(candidate: Candidate, text: str, survey: Survey) -> bool:
    """Give the candidate its blanked text. False if that leaves it nothing that matches."""
    before = candidate.fields[BODY] @ survey.worth
    candidate.text = text
    candidate.terms = np.frombuffer(analyse(text[slice(*candidate.span)]), "<u4")
    candidate.fields[BODY] = survey.answered_by(candidate.terms)
    candidate.credit = np.zeros_like(candidate.credit)
    candidate.credit[survey.columns] = candidate.fields[BODY]
    if not before:
        return len(candidate.terms) > 0
    candidate.relevance *= float(candidate.fields[BODY] @ survey.worth / before)
    return bool(candidate.fields[BODY] @ survey.leads)


def _yield_to(
    candidate: Candidate,
    note: Candidate,
    span: tuple[int, int],
    noted: dict[str, Candidate],
    survey: Survey,
) -> bool:
    """False if the memory says all that the query found in the message."""
    matched = (candidate.fields[BODY] > 0) & survey.leads
    quoted = survey.answered_by(np.frombuffer(analyse(candidate.text[slice(*span)]), "<u4")) > 0
    rest = without_spans(candidate.text, [span])
    has_more = (matched & ~quoted).any() if matched.any() else bool(analyse(rest))
    if not (matched & quoted).any() and has_more:
        return True
    if not note.relevance:
        note.fields[BODY], note.credit = candidate.fields[BODY] * quoted, candidate.credit
        note.via, note.signals = candidate.via, candidate.signals
    # It stands in the message's place, so what followed in that session can bear on it.
    note.key = max(note.key, candidate.key)
    noted[note.record.id] = note
    relevance = candidate.relevance
    still_shown = bool(has_more) and _blank(candidate, rest, survey)
    note.relevance = max(
        note.relevance, (candidate.relevance if still_shown else relevance) * _MEMORY_LEAD
    )
    return still_shown
