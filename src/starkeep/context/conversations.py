"""Past and running sessions, as their owner reads them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil

from starkeep.context.status import status
from starkeep.domain.clock import ALL_TIME, from_micros
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.hits import MAX_LIMIT, Hit
from starkeep.domain.memories import Memory
from starkeep.domain.messages import OWNER_SESSION, StoredMessage
from starkeep.domain.policy import Budget
from starkeep.domain.sessions import SessionState
from starkeep.domain.workspaces import Reader
from starkeep.memory.browsing import first_request
from starkeep.memory.exposure import reader_of
from starkeep.memory.lookup import find
from starkeep.recall.asking import ask
from starkeep.recall.library import Library
from starkeep.recall.survey import Filters
from starkeep.recall.withheld import as_shown
from starkeep.store import memories, messages, overview, receipts, sessions, states
from starkeep.store.database import Database
from starkeep.store.states import Served
from starkeep.text.passages import excerpt

MESSAGES_A_PAGE = 60
_TITLE_CHARS = 140


@dataclass(frozen=True, slots=True)
class Conversation:
    name: str
    workspace_id: str
    title: str
    """The start of the first request that may still be shown."""
    host: str
    branch: str
    ended: datetime | None
    messages: int
    state: SessionState
    budget: Budget


@dataclass(frozen=True, slots=True)
class Conversations:
    total: int
    conversations: list[Conversation]


@dataclass(frozen=True, slots=True)
class QuotedSpan:
    start: int
    stop: int
    memory_id: str
    heading: str
    layer: str
    current: bool
    """False once the memory is out of recall, or no longer says this."""


@dataclass(frozen=True, slots=True)
class Said:
    message: StoredMessage
    quoted: list[QuotedSpan]


@dataclass(frozen=True, slots=True)
class Transcript:
    conversation: Conversation
    files: tuple[str, ...]
    page: int
    pages: int
    said: list[Said]


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    workspace_id: str
    speaker: str
    time: datetime
    text: str
    words: list[str]
    """Those that the query matched."""


@dataclass(frozen=True, slots=True)
class Findings:
    hits: list[Finding]
    more: bool
    """A higher limit may find more."""


def described(db: Database, served: list[Served], now: datetime) -> list[Conversation]:
    origins = overview.origins(db, [one.number for one in served])
    found = []
    for one in served:
        host, branch, end = origins.get(one.number, ("", "", None))
        reader = replace(reader_of(db, one), owner=True, now=now)
        _, request = first_request(db, reader, one.number, ALL_TIME)
        found.append(
            Conversation(
                *(one.name, one.workspace_id, excerpt(request, (0, _TITLE_CHARS)), host, branch),
                None if end is None else from_micros(end),
                *(one.positions, one.state, status(db, one).budget),
            )
        )
    return found


def listed(db: Database, homes: list[str], limit: int, offset: int, now: datetime) -> Conversations:
    """The last to speak comes first."""
    numbers = overview.last_spoken(db, homes, limit, offset)
    return Conversations(overview.count_spoken(db, homes), _in_order(db, numbers, now))


def live(db: Database, homes: list[str], limit: int, now: datetime) -> list[Conversation]:
    """The last to be served comes first, and those that were only recorded follow."""
    numbers = overview.last_served(db, homes, limit) + overview.last_spoken(db, homes, limit)
    return _in_order(db, list(dict.fromkeys(numbers))[:limit], now)


def _in_order(db: Database, numbers: list[int], now: datetime) -> list[Conversation]:
    served = {one.number: one for one in states.by_numbers(db, numbers)}
    return described(db, [served[number] for number in numbers if number in served], now)


def place_of(db: Database, reader: Reader, message_id: str) -> tuple[str, int]:
    """The session and the page that a message is on."""
    found = find(db, reader, message_id)
    if isinstance(found, Memory):
        raise InvalidInputError(f"{found.id} is a memory. Give a message's id.")
    key, message = found
    position = key - messages.key_of(key >> sessions.SESSION_SHIFT, 0)
    return message.session, ceil(position / MESSAGES_A_PAGE)


def transcript(db: Database, reader: Reader, name: str, page: int, now: datetime) -> Transcript:
    """A page past the end is the last."""
    served = states.get(db, reader.workspace_id, name)
    pages = max(1, ceil(served.positions / MESSAGES_A_PAGE))
    page = min(max(page, 1), pages)
    first = messages.key_of(served.number, (page - 1) * MESSAGES_A_PAGE + 1)
    said = messages.at(db, list(range(first, first + MESSAGES_A_PAGE)))
    spans = _quoted_spans(db, reader, list(said))
    [conversation] = described(db, [served], now)
    rows = [Said(said[key], spans[key]) for key in sorted(said)]
    return Transcript(conversation, sessions.files(db, served.number), page, pages, rows)


def _quoted_spans(db: Database, reader: Reader, keys: list[int]) -> dict[int, list[QuotedSpan]]:
    quotes = memories.quoting(db, keys)
    owners = memories.by_ids(db, [quote.memory_id for quote in quotes])
    spans = defaultdict(list)
    for quote in quotes:
        if reader.may_manage(memory := owners[quote.memory_id]):
            current = memory.status == "active" and not quote.withdrawn
            spans[quote.message].append(
                QuotedSpan(
                    quote.start, quote.stop, memory.id, memory.heading, memory.layer, current
                )
            )
    return spans


def search(
    library: Library, readers: list[Reader], query: str, limit: int, now: datetime
) -> Findings:
    hits = (
        ask(library, readers, query, limit, now, Filters(only_said=True)) if query.strip() else []
    )
    homes = [reader.workspace_id for reader in readers]
    return Findings(_said_behind(library.db, hits, homes), len(hits) == limit < MAX_LIMIT)


def _said_behind(db: Database, hits: list[Hit], homes: list[str]) -> list[Finding]:
    """A memory takes the place of the words that it quotes, so here it gives them back."""
    found: dict[str, Finding] = {}
    quoting = memories.by_ids(db, [hit.id for hit in hits if hit.type == "memory"])
    for hit in hits:
        words = [match.word for match in hit.why.matched]
        if hit.type == "message":
            finding = Finding(hit.id, hit.workspace_id, hit.speaker, hit.time, hit.text, words)
            found.setdefault(hit.id, finding)
        elif memory := quoting.get(hit.id):
            spans = {quote.message: quote for quote in memory.quotes if not quote.withdrawn}
            for m in messages.by_ids(db, list(spans)).values():
                if m.workspace_id in homes and m.session != OWNER_SESSION and m.status == "active":
                    text = m.text[spans[m.id].start : spans[m.id].stop]
                    finding = Finding(m.id, m.workspace_id, m.speaker, m.time, text, words)
                    found.setdefault(m.id, finding)
    return list(found.values())


def sent(db: Database, served: Served, receipt_ids: list[str], now: datetime) -> str:
    """A receipt's copy of a text must not bring back what has left recall since."""
    reader = replace(reader_of(db, served), now=now)
    stored = filter(None, (receipts.get(db, receipt_id) for receipt_id in receipt_ids))
    own = [receipt for number, receipt in stored if number == served.number]
    ids = [record_id for receipt in own for record_id in (*receipt.given, *receipt.glimpsed)]
    said = messages.by_ids(db, ids)
    shown = as_shown(db, reader, said)
    readable = all(map(reader.may_read, memories.by_ids(db, ids).values()))
    if not readable or any(shown.get(key) != message.text for key, message in said.items()):
        return ""
    return "\n".join(receipt.context.text for receipt in own if receipt.context)
