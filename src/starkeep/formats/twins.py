"""One copy of a message that comes under two ids.

Memory Framework did not keep DSH's ids, so its messages get stand-in ids, and are known again by
their session, their words and their order. A rebased commit is known by its author, date and words.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter

from starkeep.domain.messages import TOOL, StoredMessage
from starkeep.store import imports, messages, sessions
from starkeep.store.database import Database
from starkeep.text.secret_answers import masked_answer

STAND_IN = "dsh-event-"
# The plugin dated a message when it heard of it, which is never before it was said.
_CLOCK_SLACK = timedelta(seconds=5)
_COMPARED_CHARS = 200
_AUTHORED = attrgetter("speaker", "time", "hash")


def is_stand_in(message: StoredMessage) -> bool:
    return message.message_id.startswith(STAND_IN)


class Twins:
    """Each stored message stands for one incoming message at most."""

    def __init__(self) -> None:
        self._claimed: set[str] = set()
        self._loaded = (0, False)
        self._waiting: dict[tuple[str, str], list[StoredMessage]] = {}

    def claim(self, stored_id: str) -> None:
        self._claimed.add(stored_id)

    def find(self, db: Database, session: int, message: StoredMessage) -> StoredMessage | None:
        """The same message under the other kind of id."""
        self._load(db, session, stand_ins=not is_stand_in(message))
        if not self._waiting:
            return None
        # The stored one may have been masked, as the answer to a request for a password.
        for text in filter(None, (message.text, masked_answer(message.text))):
            alike = self._waiting.get(_likeness(message.speaker, text), [])
            for index, stored in enumerate(alike):
                heard, said = (message, stored) if is_stand_in(message) else (stored, message)
                if stored.id not in self._claimed and _is_same(heard, said):
                    self.claim(stored.id)
                    return alike.pop(index)
        return None

    def _load(self, db: Database, session: int, *, stand_ins: bool) -> None:
        if self._loaded != (session, stand_ins):
            self._loaded, self._waiting = (session, stand_ins), defaultdict(list)
            if not stand_ins or imports.last_said(db, session, STAND_IN):
                for _, stored in messages.of_session(db, session):
                    if is_stand_in(stored) == stand_ins:
                        self._waiting[_likeness(stored.speaker, stored.text)].append(stored)

    def heard(
        self, db: Database, home: str, session: str, since: datetime, said: Iterable[StoredMessage]
    ) -> set[str]:
        """DSH's ids of those of its messages, none before `since`, that the plugin brought.

        Their twins take these ids, so that an edit in DSH finds them.
        """
        cursor = sessions.find(db, home, session)
        last = cursor and imports.last_said(db, cursor.number, STAND_IN)
        if not cursor or not last or last + _CLOCK_SLACK < since:
            return set()
        listed, found = list(said), set()
        with db.writing():
            known = messages.hashes(db, cursor.number, [m.message_id for m in listed])
            for message in (m for m in listed if m.message_id not in known):
                if twin := self.find(db, cursor.number, message):
                    found.add(message.message_id)
                    # With other text under its id, it would be a conflict when it next came.
                    if twin.hash == message.hash:
                        imports.rename_message(db, twin.id, message.message_id)
        return found


def rebased(db: Database, home: str, commits: list[StoredMessage]) -> set[str]:
    """The hashes of those that are stored, under this hash or an earlier one."""
    days = filter(None, (sessions.find(db, home, name) for name in {c.session for c in commits}))
    stored = {_AUTHORED(m) for day in days for _, m in messages.of_session(db, day.number)}
    return {commit.message_id for commit in commits if _AUTHORED(commit) in stored}


def _likeness(speaker: str, text: str) -> tuple[str, str]:
    """Of a tool's output only the end is alike, as a log has the call before it."""
    if speaker == TOOL:
        text = text.rstrip().rpartition("\n")[2][-_COMPARED_CHARS:]
    return speaker, text.strip()


def _is_same(heard: StoredMessage, said: StoredMessage) -> bool:
    ends_alike = said.speaker != TOOL or said.text.endswith(heard.text[-_COMPARED_CHARS:])
    return ends_alike and said.time <= heard.time + _CLOCK_SLACK
