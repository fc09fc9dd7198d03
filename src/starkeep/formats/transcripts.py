"""What the readers of hosts' session logs share."""

import json
import ntpath
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple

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
from starkeep.domain.startup import late_pattern, value_type
from starkeep.formats.fields import as_record, as_text, as_time
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Record, Source
from starkeep.memory.cleaning import clean_message
from starkeep.text.secret_answers import masked_answer

SUBAGENT = Skipped("subagent session")
UNREADABLE_LINE = Skipped("unreadable line")
MALFORMED_RECORD = Skipped("malformed record")
UNKNOWN_CALL = Skipped("tool output without its call")

_MAX_CALL_CHARS = 200
# The first of these that a call has says best what it was about.
_MAIN_ARGUMENTS = (
    "file_path notebook_path pattern path command cmd query queries url description".split()
)
_NOT_OUTPUT = frozenset({"type", "mimeType", "blob", "base64", "_meta"})
_OWN_COMMAND = late_pattern(r"(?:^|[;&|] *)(?:uvx |uv run )?starkeep(?:\.exe)? ")
# Their arguments choose a setting; they say nothing about the work.
_SETTINGS_COMMANDS = frozenset(
    "add-dir color config effort export fast login mcp model permission permissions plugin "
    "rename resume theme".split()
)
_WRAPPER = late_pattern(
    r"(?<!`)<(system-reminder|ide[_-][a-z_]+|[a-z-]+-hook)(?: [^<>]*)?>(?:(?!<\1[ >]).)*?</\1>",
    re.DOTALL,
)
# A hook is given these as they were typed, and a log keeps them apart from the words.
_NOT_WORDS = r"\A\s*/[\w:-]+(?!\S)|\[Image #\d+\]"
_WINDOWS_PATH = late_pattern(r"[A-Za-z]:[\\/]|\\\\")
# What Windows puts before a canonical path: \\?\C:\… or \\?\UNC\server\….
_VERBATIM_PREFIX = late_pattern(r"^\\\\\?\\(UNC\\)?")


@value_type
class Call:
    """A call to a tool, kept until its output arrives."""

    tool: str
    arguments: Record

    @classmethod
    def parse(cls, tool: object, arguments: object) -> "Call":
        """Take the arguments as an object or as JSON, which a model does not always get right."""
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments)
            except (ValueError, RecursionError):
                arguments = {"input": arguments}
        return cls(as_text(tool) or "unknown", as_record(arguments))

    @property
    def is_recall(self) -> bool:
        """Whether the output is stored memory, which must not come back as new evidence."""
        return (
            "starkeep" in self.tool.lower()
            or self.tool.rpartition("__")[2].startswith("memory_")
            or bool(_OWN_COMMAND.search(self._main_argument))
        )

    def evidence(self, output: str) -> str:
        """What is kept of this call and its output, if anything."""
        return "" if self.is_recall else f"{self.headline}\n{without_wrappers(output)}".strip()

    @property
    def headline(self) -> str:
        whole = self._main_argument.strip()
        line = whole.partition("\n")[0].rstrip()
        if len(line) > _MAX_CALL_CHARS:
            # Redaction would not recognise the first half of a key, so no word is split.
            line = re.sub(r"[!-~]+$", "", line[:_MAX_CALL_CHARS]).rstrip()
        return line if line == whole else f"{line} …"

    @property
    def _main_argument(self) -> str:
        value = next(filter(None, map(self.arguments.get, _MAIN_ARGUMENTS)), "")
        if not isinstance(value, list):
            return as_text(value)
        words = [as_text(word) for word in value]
        through_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command", "/c")
        return words[-1] if through_shell else " ".join(words)


class Outcome(NamedTuple):
    """A finished call, as a hook is told of it."""

    id: str
    call: Call
    output: str
    failed: bool
    files: list[str]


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


def text_blocks(content: object) -> list[str]:
    """Return the text in a string or a list of blocks, without images, thinking or calls."""
    if isinstance(content, str):
        return [as_text(content)]
    if not isinstance(content, list) or not all(isinstance(block, dict) for block in content):
        raise InvalidInputError("Content must be a string or a list of blocks.")
    texts = [
        block.get("text")
        for block in content
        if block.get("type") in ("text", "Text", "input_text", "output_text")
    ]
    if not all(isinstance(text, str) for text in texts):
        raise InvalidInputError("A text block must hold a string.")
    return [as_text(text) for text in texts]


def joined_text(content: object) -> str:
    return "\n".join(text_blocks(content))


def readable_text(response: object) -> str:
    """Return the text in a tool's response of any shape, without its images and other media."""
    if isinstance(response, list):
        return "\n".join(filter(None, map(readable_text, response)))
    if not isinstance(response, dict):
        return as_text(response)
    if response.get("type") in ("image", "audio", "pdf") or response.get("isImage"):
        return ""
    if content := response.get("content"):
        return readable_text(content)
    return readable_text([value for key, value in response.items() if key not in _NOT_OUTPUT])


def without_wrappers(text: str) -> str:
    """Remove the tagged blocks in which hosts, editors and hooks add their own text."""
    return _WRAPPER.sub("", text) if "<" in text else text


def command_request(name: str, arguments: str) -> str:
    """Return what a person asked for through a slash command."""
    return "" if name.strip().removeprefix("/") in _SETTINGS_COMMANDS else arguments


def relative_path(path: str, folder: str, within: str = "") -> str:
    """Return `path` with forward slashes, and relative to `folder` if it lies inside.

    A relative `path` starts at `within`, if that is given. The log may come from another system,
    so the paths decide whose rules apply.
    """
    path, folder, within = (
        _VERBATIM_PREFIX.sub(lambda prefix: "\\\\" if prefix[1] else "", each)
        for each in (path, folder, within)
    )
    windows = _WINDOWS_PATH.match(folder) or _WINDOWS_PATH.match(path)
    rules, pure_path = (ntpath, PureWindowsPath) if windows else (posixpath, PurePosixPath)
    whole = pure_path(rules.normpath(rules.join(folder, within, path)))
    inside = folder and whole.is_relative_to(folder)
    return (whole.relative_to(folder) if inside else whole).as_posix()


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
