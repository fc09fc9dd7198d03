"""A quoted span is recallable only where and while its memory is, and so is the reply to it."""

from collections import defaultdict
from typing import NamedTuple

from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, StoredMessage
from starkeep.domain.workspaces import Reader
from starkeep.store import memories, messages
from starkeep.store.database import Database
from starkeep.text.passages import Span, sentence_spans, without_spans
from starkeep.text.subjects import telling_words
from starkeep.text.terms import term_set


class Quoted(NamedTuple):
    memory: Memory
    span: Span


class Withheld:
    """What the memories that quote some messages mean for showing those messages to one reader."""

    def __init__(self, db: Database, reader: Reader, message_keys: list[int]) -> None:
        self._db = db
        self.current: dict[int, list[Quoted]] = defaultdict(list)
        self.hidden: dict[int, list[Span]] = defaultdict(list)
        quotes = memories.quoting(db, message_keys)
        owners = memories.by_ids(db, [quote.memory_id for quote in quotes])
        for quote in quotes:
            memory, span = owners[quote.memory_id], (quote.start, quote.stop)
            if reader.may_read(memory) and not quote.withdrawn:
                self.current[quote.message].append(Quoted(memory, span))
            else:
                self.hidden[quote.message].append(span)
        for key in self.hidden.keys() & self.current.keys():
            # Words that a current memory quotes too are still in recall.
            kept = {quoted.span for quoted in self.current[key]}
            self.hidden[key] = [span for span in self.hidden[key] if span not in kept]

    def text(self, key: int, message: StoredMessage, asked: int = 0) -> str:
        """The message with what is withheld blanked. `asked` is the message that it replies to."""
        spans = self.hidden.get(key, [])
        if message.speaker == ASSISTANT and self.hidden.get(asked):
            request = messages.at(self._db, [asked])[asked].text
            for start, stop in self.hidden[asked]:
                spans = spans + echoes(message.text, request[start:stop])
        return without_spans(message.text, spans)


def echoes(reply: str, fact: str) -> list[Span]:
    """The reply's sentences that repeat any of the fact's subject or value."""
    words = telling_words(fact).keys()
    return [
        (start, stop)
        for start, stop in sentence_spans(reply)
        if not words.isdisjoint(term_set(reply[start:stop]))
    ]
