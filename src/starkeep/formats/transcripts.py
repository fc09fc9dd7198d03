"""One pass over a host's session log, and the ids of the messages in it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.ids import digest
from starkeep.domain.messages import (
    ASSISTANT,
    SUMMARY,
    TOOL,
    USER,
    Message,
    SessionDetails,
    check_name,
)
from starkeep.formats.contents import Call, relative_path, without_wrappers
from starkeep.formats.fields import as_text, as_time
from starkeep.formats.reading import MALFORMED_RECORD, Item, Skipped
from starkeep.formats.source import Record, Source
from starkeep.memory.cleaning import clean_message
from starkeep.text.secret_answers import masked_answer

SUBAGENT = Skipped("subagent session")
UNREADABLE_LINE = Skipped("unreadable line")
UNKNOWN_CALL = Skipped("tool output without its call")

# A hook is given these as they were typed, and a log keeps them apart from the words.
_NOT_WORDS = r"\A\s*/[\w:-]+(?!\S)|\[Image #\d+\]"


class Occurrences:
    """Ids for what a person or a model said, on which a hook and the host's log agree.

    The two share no id, so a message goes by its words and by how often they have been said.
    """

    def __init__(self, earlier: Callable[[str], dict[str, str]] = lambda _: {}) -> None:
        """For a log read in parts, `earlier` gives a prefix's ids so far, by the log's own ids."""
        self._earlier = earlier
        self._ids: dict[tuple[str, str], dict[str, str]] = {}
        self.new: dict[str, str] = {}
        """The ids given out here, by the log's own."""

    @staticmethod
    def prefix(speaker: str, text: str) -> str:
        # Redacted first, or the id would let someone test guesses at a password.
        cleaned = clean_message(speaker, text)
        words = masked_answer(cleaned) or cleaned
        if "[Image #" in words or words.lstrip().startswith("/"):
            words = re.sub(_NOT_WORDS, "", words)
        return f"{speaker}-{digest(''.join(words.split()))[:10]}-"

    def id_of(self, session: str, logged_id: str, speaker: str, text: str) -> str:
        prefix = self.prefix(speaker, text)
        if (ids := self._ids.get((session, prefix))) is None:
            ids = self._ids[session, prefix] = self._earlier(prefix)
        if logged_id not in ids:
            ids[logged_id] = self.new[logged_id] = f"{prefix}{len(ids) + 1}"
        return ids[logged_id]


class Transcript(ABC):
    """One pass over a log. A host's subclass says what each of its records means."""

    time_field = "timestamp"

    def __init__(self, source: Source, host: str, name: object, *, remote: object = "") -> None:
        self.source = source
        try:
            self.details = SessionDetails(as_text(name), host, remote=as_text(remote))
        except InvalidInputError:
            raise source.error("has no usable session id in its header.") from None
        self.time = source.modified
        """The latest time logged, which also serves for a record that has none."""
        self.position = 0
        """The number of the current record, which stays the same as the log grows."""
        self.calls: dict[str, Call] = {}
        self.occurrences: Occurrences | None = None
        """Set for a host whose messages a hook records too."""
        self._announced: SessionDetails | None = None
        self._seen: set[str] = set()

    @abstractmethod
    def interpret(self, record: Record) -> Iterator[Item]:
        """Yield what `record` holds. Raise `InvalidInputError` if its shape is wrong."""

    def items(self) -> Iterator[Item]:
        for record in self.source.records():
            yield from self.take(record)

    def take(self, record: Record) -> Iterator[Item]:
        """Yield what the next record holds."""
        self.position += 1
        if not record:
            yield UNREADABLE_LINE
            return
        self.time = as_time(record.get(self.time_field)) or self.time
        try:
            yield from self.interpret(record)
        except InvalidInputError:
            yield MALFORMED_RECORD

    @property
    def is_at_rest(self) -> bool:
        """Whether a new pass could go on from here."""
        return not self.calls

    def move(self, *, name: object = "", folder: object = "", branch: object = "") -> None:
        """Note where the session is now. What a record leaves out stays as it was."""
        self.details = replace(
            self.details,
            name=as_text(name) or self.details.name,
            folder=as_text(folder) or self.details.folder,
            branch=as_text(branch) or self.details.branch,
        )

    def user(self, message_id: object, text: str) -> Iterator[Item]:
        return self._message(message_id, USER, without_wrappers(text))

    def assistant(self, message_id: object, text: str) -> Iterator[Item]:
        return self._message(message_id, ASSISTANT, text)

    def summary(self, message_id: object, text: str) -> Iterator[Item]:
        return self._message(message_id, TOOL, text, tool=SUMMARY)

    def output(self, message_id: object, call: Call, text: str, *, failed: bool) -> Iterator[Item]:
        return self._message(message_id, TOOL, call.evidence(text), tool=call.tool, failed=failed)

    def changed(self, paths: Iterable[object], *, within: str = "") -> Iterator[Item]:
        folder = self.details.folder
        files = [relative_path(path, folder, within) for path in map(as_text, paths) if path]
        if files:
            self._announced = self.details
            yield replace(self.details, files=tuple(dict.fromkeys(files)))

    def _message(
        self, message_id: object, speaker: str, text: str, *, tool: str = "", failed: bool = False
    ) -> Iterator[Item]:
        name = as_text(message_id) or f"record-{self.position}"
        if not text.strip() or name in self._seen:
            return
        session, own_id = self.details.name, check_name("A message's id", name)
        if self.occurrences and speaker != TOOL:
            own_id = self.occurrences.id_of(session, name, speaker, text)
        message = Message(own_id, session, speaker, text.strip(), self.time, tool, failed)
        self._seen.add(name)
        if self._announced != self.details:
            self._announced = self.details
            yield self.details
        yield message
