"""Evidence: quotes checked against their messages, and messages read page by page."""

from dataclasses import replace
from datetime import datetime

from starkeep.domain.clock import ALL_TIME
from starkeep.domain.errors import ForbiddenError, InvalidEvidenceError, InvalidInputError
from starkeep.domain.memories import Memory, Quote
from starkeep.domain.messages import ASSISTANT, TOOL, USER, StoredMessage
from starkeep.domain.policy import Policy
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory.cleaning import clean
from starkeep.memory.lookup import find
from starkeep.recall.withheld import as_shown
from starkeep.store import messages, sessions, settings, states
from starkeep.store.database import Database
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.passages import excerpt
from starkeep.text.prose import own_sentences
from starkeep.text.requests import asks_to, is_about

_SEARCHED_MESSAGES = 200
# A request is acted on when it is made, not dug up from an hour ago.
_RECENT_MESSAGES = 2
_COMPARED_CHARS = 2000


@value_type
class Citation:
    message: StoredMessage
    quote: Quote

    @property
    def text(self) -> str:
        return self.message.text[self.quote.start : self.quote.stop]

    def whole_sentences(self) -> "Citation":
        """Widened, so that "do not push to main" cannot be quoted as "push to main"."""
        start, stop = self.quote.start, self.quote.stop
        spans = [(a, b) for a, b in own_sentences(self.message.text) if a < stop and start < b]
        outside = self.text
        for a, b in spans:
            outside = outside.replace(self.message.text[max(a, start) : min(b, stop)], "", 1)
        if self.message.speaker != USER or not spans or any(c.isalpha() for c in outside):
            raise InvalidEvidenceError(
                "Quote a sentence that the person wrote themself, not code or pasted text."
            )
        return Citation(self.message, replace(self.quote, start=spans[0][0], stop=spans[-1][1]))


@value_type
class Page:
    id: str
    session: str
    speaker: str
    time: datetime
    status: str
    hash: str
    """SHA-256 of the whole redacted message."""
    text: str
    offset: int
    next_offset: int | None
    total_chars: int
    truncated: bool
    """Only the start of the message was kept."""
    unverified: bool


def cite(db: Database, reader: Reader, quote: str, message_id: str = "") -> Citation:
    """Find exact words of the person: in the message named, or their latest in this session."""
    wanted = clean(quote).strip()
    cursor = sessions.find(db, reader.workspace_id, reader.session)
    if message_id:
        said = _named(db, reader, cursor.number if cursor else 0, message_id)
    elif cursor:
        said = messages.by_speaker(
            db, cursor.number, USER, _SEARCHED_MESSAGES, last=True, times=ALL_TIME
        )
    else:
        said = {}
    holding = {k: m for k, m in said.items() if m.speaker == USER and wanted and wanted in m.text}
    for key, shown in as_shown(db, reader, holding).items():
        if (start := shown.find(wanted)) >= 0:
            return Citation(said[key], Quote(said[key].id, start, start + len(wanted)))
    where = "that message" if message_id else "this session"
    raise InvalidEvidenceError(
        f"The person did not say {wanted[:80]!r} in {where}. Quote their words exactly."
    )


def _named(db: Database, reader: Reader, session: int, given: str) -> dict[int, StoredMessage]:
    found = messages.by_ids(db, [given]) or messages.by_message_id(db, session, given)
    allowed = {session, *states.numbers_of_task(db, reader.task)}
    if not found or any(key >> SESSION_SHIFT not in allowed for key in found):
        raise ForbiddenError("Cite only messages of this session, or of its task's sessions.")
    return found


def is_requested(
    db: Database, reader: Reader, quote: str, message_id: str, action: str, targets: list[Memory]
) -> bool:
    """Whether the quote is the person, just now, asking for this action on these memories."""
    if not quote:
        return False
    citation = cite(db, reader, quote, message_id).whole_sentences()
    number = states.get(db, reader.workspace_id, reader.session).number
    recent = messages.by_speaker(db, number, USER, _RECENT_MESSAGES, last=True, times=ALL_TIME)
    key = next((key for key, m in recent.items() if m.id == citation.message.id), 0)
    if not key or not asks_to(action, citation.text):
        return False
    before = [m.text[:_COMPARED_CHARS] for m in messages.before(db, key, _RECENT_MESSAGES).values()]
    said_before = "\n".join(
        [*before, citation.message.text[: citation.quote.start][-_COMPARED_CHARS:]]
    )
    return all(
        memory.id in citation.text
        or is_about(citation.text, f"{memory.title}\n{memory.text[:_COMPARED_CHARS]}", said_before)
        for memory in targets
    )


def read(db: Database, reader: Reader, message_id: str, offset: int, most_chars: int = 0) -> Page:
    """The owner reads a message as stored; a model, without what is withheld."""
    found = find(db, reader, message_id)
    if isinstance(found, Memory):
        raise InvalidInputError(f"{found.id} is a memory, and this needs a message.")
    key, message = found
    chars = settings.current(db, reader.workspace_id, Policy).source_chars
    chars = min(chars, most_chars or chars)
    text = message.text if reader.owner else as_shown(db, reader, {key: message})[key]
    if type(offset) is not int or not 0 <= offset <= len(text):
        raise InvalidInputError(f"Give an offset from 0 to {len(text):,}.")
    stop = offset + chars
    return Page(
        *(message.id, message.session, message.speaker, message.time, message.status, message.hash),
        *(excerpt(text[offset:stop]), offset, stop if stop < len(text) else None, len(text)),
        truncated=message.length > len(text),
        unverified=message.speaker in (ASSISTANT, TOOL),
    )
