"""Session logs of DeepSeek Harness: a header, then one event on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

from starkeep.domain.clock import moment
from starkeep.formats.contents import Call, command_request, joined_text
from starkeep.formats.fields import as_number, as_record, as_records, as_text
from starkeep.formats.reading import Item
from starkeep.formats.source import Record, Source
from starkeep.formats.transcripts import SUBAGENT, UNKNOWN_CALL, Transcript

NAME = "DSH session"
HOST = "dsh"
# The plugin forwards only these: all that a DSH of today logs and that `_Log` has a use for.
LIVE_EVENTS = (
    "working-directory/change user/message command/run assistant/message compaction/summary "
    "tool/call tool/result tool/ptc-dispatch"
).split()

_NEWEST_VERSION = 4
_LOG_NAME = re.compile(r"session(?:\.v([0-9]+))?\.jsonl(?:\.zstd)?")
# DSH's shell tools report a failed command in their text; `isError` stays false.
_FAILED_COMMAND = re.compile(
    r"^\[(?:exit code: (?!0\])|killed by signal: |timed out after )[^\]\n]*\]\s*\Z", re.MULTILINE
)
_SHELL_TOOLS = ("bash", "pwsh")
# DSH writes this in the person's name when they attach files to a goal.
_GOAL_ATTACHMENTS = "Reference attachments for the goal objective."


def recognises(source: Source) -> bool:
    header = source.first
    return header.get("type") == "session" and {"version", "createdAt"} <= header.keys()


def read(source: Source) -> Iterator[Item]:
    header = source.first
    version = header.get("version")
    if as_number(version) not in range(_NEWEST_VERSION + 1):
        raise source.error(
            f"is a DSH log of version {version!r:.40}; this Starkeep reads 0 to "
            f"{_NEWEST_VERSION}. Upgrade Starkeep to import it."
        )
    if header.get("origin") == "subagent":
        yield SUBAGENT
    else:
        yield from _Log(source, header, _inherited_events(source, header)).items()


def read_live(session: str, folder: str, events: list[Record]) -> Iterator[Item]:
    """Read a running session's own events, which begin in `folder`, just as its log would be."""
    return _Log(_Live(events), {"id": session, "cwd": folder}, 0).items()


class _Live(Source):
    """Events that are in no file yet."""

    def __init__(self, events: list[Record]) -> None:
        self.path, self.modified, self._events = Path(NAME), moment(), events

    def records(self, *, strict: bool = False, start: int = 0) -> Iterator[Record]:
        return iter(self._events)


def is_outdated(path: Path) -> bool:
    """Whether DSH has rewritten this log in a newer format, which it does beside the old one."""
    generation = _generation(path)
    return generation >= 0 and any(
        _generation(other) > generation for other in path.parent.glob("session.v*")
    )


def _generation(path: Path) -> int:
    name = _LOG_NAME.fullmatch(path.name)
    return int(name[1] or 0) if name else -1


def _inherited_events(source: Source, header: Record) -> float:
    """Return the `seq` at which a fork's own events begin."""
    if header.get("isSeeded") is not True:
        # Versions 0 and 1 give the count in the header.
        return as_number(header.get("seedLength")) or 0
    # A fork of a fork inherits its parent's marker too. With none, the copy is still going on.
    count = float("inf")
    for event in source.records():
        data = as_record(event.get("data"))
        if event.get("type") == "session/end-seed" and data.get("inherited"):
            count = as_number(event.get("seq")) or 0
    return count


class _Log(Transcript):
    time_field = "time"

    def __init__(self, source: Source, header: Record, inherited: float) -> None:
        super().__init__(source, HOST, header.get("id"))
        self.move(folder=header.get("cwd"))
        self._inherited = inherited

    def interpret(self, record: Record) -> Iterator[Item]:
        kind, data = record.get("type"), as_record(record.get("data"))
        if kind == "working-directory/change":
            self.move(folder=data.get("cwd"))
        seq = as_number(record.get("seq"))
        # A message that the person edited is new words of theirs; any other rewrite is DSH's.
        is_edit = kind == "user/message" and _is_typed(data)
        rewrites_history = isinstance(record.get("surfaceOp"), dict) and not is_edit
        if rewrites_history or (seq or 0) < self._inherited:
            return
        # Early logs have a message's fields in the event itself, and no id. This is the id that
        # DSH gives it when it upgrades the log.
        message = as_record(data.get("message")) or data
        message_id = message.get("id") or (
            seq is not None and f"legacy-message:{self.details.name}:{seq:.0f}"
        )
        match kind:
            case "user/message" | "steering/message":
                text = joined_text(message.get("content"))
                if _is_typed(message) and text != _GOAL_ATTACHMENTS:
                    yield from self.user(message_id, text)
            # The words after /plan are logged again as a message.
            case "command/run" if _is_typed(data) and data.get("name") != "plan":
                request = command_request(as_text(data.get("name")), as_text(data.get("args")))
                yield from self.user(data.get("commandId"), request)
            case "assistant/message":
                yield from self.assistant(message_id, joined_text(message.get("content")))
            case "compaction/summary" | "compact/summary":
                yield from self.summary(data.get("compactionId"), joined_text(data.get("summary")))
            case "tool/call":
                call = Call.parse(data.get("name"), data.get("arguments"))
                self.calls[as_text(data.get("callId"))] = call
            case "tool/result":
                yield from self._result(message_id, message)
            case "tool/ptc-dispatch" | "tool/code-dispatch":
                yield from self._call_from_script(data)

    def _result(self, message_id: object, message: Record) -> Iterator[Item]:
        # Before version 4 the result is a block inside the message.
        blocks = as_records(message.get("content"))
        result = next((block for block in blocks if block.get("type") == "tool-result"), message)
        call = self.calls.pop(as_text(result.get("toolCallId") or result.get("callId")), None)
        yield from self._outcome(message_id, call, result) if call else [UNKNOWN_CALL]

    def _call_from_script(self, data: Record) -> Iterator[Item]:
        call = Call.parse(data.get("name"), data.get("arguments"))
        if call.is_recall:
            # The script may print what it recalled, so its own output counts as recall too.
            self.calls[as_text(data.get("parentCallId"))] = call
        return self._outcome(data.get("subCallId"), call, data)

    def _outcome(self, message_id: object, call: Call, result: Record) -> Iterator[Item]:
        text = joined_text(result.get("content"))
        failed = result.get("isError") is True or (
            call.tool in _SHELL_TOOLS and bool(_FAILED_COMMAND.search(text))
        )
        yield from self.output(message_id, call, text, failed=failed)
        if not failed:
            yield from self.changed([_written_file(call)])


def _is_typed(message: Record) -> bool:
    return as_record(message.get("source")).get("kind") == "user"


def _written_file(call: Call) -> object:
    if call.tool == "str_replace_editor" and call.arguments.get("command") != "view":
        return call.arguments.get("path")
    return call.arguments.get("file_path") if call.tool in ("write", "edit") else None
