"""A fact that has left recall must not return by another road.

With it go the spans that it quoted, that turn's reply, and its echoes in the sessions that saw it.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.receipts import Withdrawal
from starkeep.domain.workspaces import Reader
from starkeep.store import memories, messages, receipts
from starkeep.store.database import Database
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.echoes import echo_spans, reply_spans, withdrawal
from starkeep.text.passages import Span, without_spans


class Quoted(NamedTuple):
    memory: Memory
    span: Span


class Withheld:
    """What one reader may be shown of some messages."""

    def __init__(self, db: Database, reader: Reader, message_keys: list[int]) -> None:
        self._db, self._reader = db, reader
        self._sessions = list({key >> SESSION_SHIFT for key in message_keys})
        self.current: dict[int, list[Quoted]] = defaultdict(list)
        self.hidden: dict[int, list[Span]] = defaultdict(list)
        quotes = memories.quoting(db, message_keys)
        owners = memories.by_ids(db, [quote.memory_id for quote in quotes])
        owned: dict[int, set[Span]] = defaultdict(set)
        for quote in quotes:
            memory, span = owners[quote.memory_id], (quote.start, quote.stop)
            if reader.may_read(memory) and not quote.withdrawn:
                # A model's paraphrase never takes the place of the words that it cites.
                if not (memory.unverified and memory.source == "tool"):
                    self.current[quote.message].append(Quoted(memory, span))
                # Words that a current memory says too are still in recall. A model's mere citation
                # of them does not keep them there.
                owned[quote.message] |= set() if memory.unverified else {span}
            else:
                self.hidden[quote.message].append(span)
        for key in self.hidden.keys() & owned.keys():
            self.hidden[key] = [span for span in self.hidden[key] if span not in owned[key]]

    @cached_property
    def _withdrawn(self) -> dict[int, list[Withdrawal]]:
        """By session. Expiry and sealing change no memory, so they are judged here."""
        db, reader = self._db, self._reader
        found = defaultdict(list, receipts.withdrawals(db, self._sessions))
        for session, memory in memories.lapsing_known_to(db, self._sessions, reader.sealed):
            if not reader.may_read(memory):
                found[session].append(withdrawal(memory.id, "", memory.text))
        return found

    def text(self, key: int, message: StoredMessage, asked: int = 0) -> str:
        """The message with what is withheld blanked. `asked` is the message that it replies to."""
        spans = list(self.hidden.get(key, ()))
        if message.speaker == ASSISTANT and self.hidden.get(asked):
            request = messages.at(self._db, [asked])[asked].text
            for start, stop in self.hidden[asked]:
                spans += reply_spans(message.text, request[start:stop])
        if message.speaker in (ASSISTANT, TOOL) and (
            withdrawn := self._withdrawn.get(key >> SESSION_SHIFT)
        ):
            spans += echo_spans(message.text, withdrawn)
        return without_spans(message.text, spans)


def as_shown(db: Database, reader: Reader, said: dict[int, StoredMessage]) -> dict[int, str]:
    """The blanked text of those that the reader may hear, for messages that come by no search."""
    heard = {key: message for key, message in said.items() if reader.may_hear(message)}
    asked = {key: messages.asked(db, key) for key, m in heard.items() if m.speaker == ASSISTANT}
    withheld = Withheld(db, reader, [*heard, *filter(None, asked.values())])
    return {key: withheld.text(key, message, asked.get(key, 0)) for key, message in heard.items()}
