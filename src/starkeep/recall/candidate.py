"""A memory or message on its way to becoming a hit."""

from dataclasses import dataclass, field
from datetime import datetime

from starkeep.domain.hits import Match
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import StoredMessage
from starkeep.recall.pool import Array
from starkeep.store.database import Row
from starkeep.text.passages import Span, excerpt
from starkeep.text.subjects import Decision, read_decisions, unpacked


@dataclass(slots=True, eq=False, repr=False)
class Candidate:
    """Filled in as the search goes."""

    record: Memory | StoredMessage
    relevance: float
    """From its words and any vector, before the weights, on one scale for both types."""
    text: str
    """The record's, with whatever may not be shown blanked."""
    span: Span
    """Its best passage."""
    terms: Array
    """That passage's term ids."""
    fields: Array
    """How far its head, tags and body answer each of the survey's terms: 1 for the word itself."""
    credit: Array
    """From 0 to 1, how far it answers each of those terms, with its synonyms or neighbours."""
    key: int = 0
    """The key of a message's passage, or of the one that a memory stands in for."""
    message_key: int = 0
    flags: int = 0
    asked: int = 0
    """The key of the person's message that began its turn."""
    reading: bytes = b""
    """What its passage decides, as that was read when it was shelved."""
    lasting: int = 0
    """For a turn of a chat with an assistant, the log-odds that it lasts: see `text.lasting`."""
    other: Row | None = None
    """The passage on the other side of its exchange: a request's reply, or a reply's request."""
    source: int = 0
    """For a message that matches only through a neighbour, that message's key."""
    via: str | None = None
    signals: list[str] = field(default_factory=list)
    expansions: list[Match] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    shares: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    later: "Candidate | None" = None
    """The person's latest word on its subject, where that is not this."""
    follow_up: "Candidate | None" = None
    """What the person said later on its subject, which may or may not overrule it."""

    @property
    def memory(self) -> Memory | None:
        return self.record if isinstance(self.record, Memory) else None

    @property
    def time(self) -> datetime:
        return self.record.updated_at if isinstance(self.record, Memory) else self.record.time

    @property
    def order(self) -> tuple[datetime, int]:
        return self.time, self.key

    @property
    def decisions(self) -> tuple[Decision, ...]:
        is_whole = "\0" not in self.text
        return unpacked(self.reading) if self.reading and is_whole else read_decisions(self.passage)

    @property
    def passage(self) -> str:
        return excerpt(self.text, self.span)
