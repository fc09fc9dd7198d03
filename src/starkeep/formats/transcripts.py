"""What the readers of hosts' session logs share."""

import json
import ntpath
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath, PureWindowsPath

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.messages import ASSISTANT, TOOL, USER, Message, SessionDetails
from starkeep.formats.fields import as_record, as_text, as_time
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Record, Source

SUBAGENT = Skipped("subagent session")
UNREADABLE_LINE = Skipped("unreadable line")
MALFORMED_RECORD = Skipped("malformed record")
UNKNOWN_CALL = Skipped("tool output without its call")

_MAX_CALL_CHARS = 200
# The first of these that a call has says best what it was about.
_MAIN_ARGUMENTS = (
    "file_path notebook_path pattern path command cmd query queries url description".split()
)
_OWN_COMMAND = re.compile(r"(?:^|[;&|] *)(?:uvx |uv run )?starkeep(?:\.exe)? ")
# Their arguments choose a setting; they say nothing about the work.
_SETTINGS_COMMANDS = frozenset(
    "add-dir color config effort export fast login mcp model permission permissions plugin "
    "rename resume theme".split()
)
_WRAPPER = re.compile(
    r"(?<!`)<(system-reminder|ide[_-][a-z_]+|[a-z-]+-hook)(?: [^<>]*)?>(?:(?!<\1[ >]).)*?</\1>",
    re.DOTALL,
)
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
# What Windows puts before a canonical path: \\?\C:\… or \\?\UNC\server\….
_VERBATIM_PREFIX = re.compile(r"^\\\\\?\\(UNC\\)?")


@dataclass(frozen=True, slots=True)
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


def without_wrappers(text: str) -> str:
    """Remove the tagged blocks in which hosts, editors and hooks add their own text."""
    return _WRAPPER.sub("", text)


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
        self._announced: SessionDetails | None = None
        self._seen: set[str] = set()

    @abstractmethod
    def interpret(self, record: Record) -> Iterator[Item]:
        """Yield what `record` holds. Raise `InvalidInputError` if its shape is wrong."""

    def items(self) -> Iterator[Item]:
        for record in self.source.records():
            self.position += 1
            if not record:
                yield UNREADABLE_LINE
                continue
            self.time = as_time(record.get(self.time_field)) or self.time
            try:
                yield from self.interpret(record)
            except InvalidInputError:
                yield MALFORMED_RECORD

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
        return self._message(message_id, TOOL, text, tool="summary")

    def output(self, message_id: object, call: Call, text: str, *, failed: bool) -> Iterator[Item]:
        if not call.is_recall:
            text = f"{call.headline}\n{without_wrappers(text)}"
            yield from self._message(message_id, TOOL, text, tool=call.tool, failed=failed)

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
        message = Message(name, self.details.name, speaker, text.strip(), self.time, tool, failed)
        self._seen.add(name)
        if self._announced != self.details:
            self._announced = self.details
            yield self.details
        yield message
