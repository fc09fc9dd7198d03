"""Codex's rollouts.

A rollout holds the conversation twice: as events, which are what the person saw, and as response
items, which are what the model saw and give injected text the person's role. Messages come from
the events. So does tool output, except in older rollouts, which have no events for it.
"""

import json
import re
from collections.abc import Iterator
from datetime import timedelta

from starkeep.domain.startup import late_pattern
from starkeep.formats.contents import Call, Outcome, joined_text, readable_text, without_wrappers
from starkeep.formats.fields import as_record, as_text
from starkeep.formats.reading import Item
from starkeep.formats.source import Record, Source
from starkeep.formats.transcripts import SUBAGENT, UNKNOWN_CALL, Occurrences, Transcript

NAME = "Codex session"

# The editor and the app put open files and selections above this heading.
_REQUEST_HEADING = late_pattern(r"^## My request(?: for Codex)?:", re.MULTILINE)
_HOST_NOTICE = late_pattern(
    r"<(?:environment_context|user_instructions|user_shell_command|user_action|turn_aborted"
    r"|subagent_notification|hook_prompt|heartbeat|skill)[ >]|# AGENTS\.md instructions"
)
_SUMMARY_PREAMBLE = late_pattern(r"\AAnother language model started to solve this problem.*\n")
_COMPACTED_NOTICE = "Compact task completed"
_OUTPUT_HEADER = late_pattern(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+"
    r"Output:\n?"
)
_NONZERO_EXIT = late_pattern(r"^(?:Exit code:|Process exited with code) (?!0$)", re.MULTILINE)
_REFUSAL = late_pattern(r"apply_patch verification failed|(?:exec command|patch) rejected|aborted")
_PATCH_APPLIED = "Success. Updated the following files:"
_PATCHED_FILE = late_pattern(r"^[AMD] (.+?)\r?$", re.MULTILINE)
_TIME_ORDERED_ID = late_pattern(r"[0-9a-f]{8}-[0-9a-f]{4}-7")
_COPY_PAUSE = timedelta(seconds=1)


def recognises(source: Source) -> bool:
    return bool(_header(source))


def read(source: Source) -> Iterator[Item]:
    if is_subagent(source):
        yield SUBAGENT
    else:
        yield from transcript(source).items()


def transcript(source: Source) -> Transcript:
    return _Log(source, _header(source))


def is_subagent(source: Source) -> bool:
    header = _header(source)
    started_by = as_record(header.get("source")).keys()
    return bool(header.get("parent_thread_id") or started_by & {"subagent", "internal"})


def forked_from(source: Source) -> str:
    return as_text(_header(source).get("forked_from_id"))


def typed(prompt: str) -> str:
    """The person's words in the prompt that a hook is given."""
    return without_wrappers(_request(prompt))


def outcome(payload: Record) -> Outcome:
    """The call that a hook is told of. Only the rollout has a command's exit code."""
    tool, response = payload.get("tool_name"), payload.get("tool_response")
    call = Call.parse("exec_command" if tool == "Bash" else tool, payload.get("tool_input"))
    text, failed = _unwrap_output(readable_text(response))
    failed = failed or as_record(response).get("isError") is True
    call_id, files = payload.get("tool_use_id"), []
    if tool == "apply_patch":
        files = [] if failed else _patched_files(text)
        # The rollout knows a patch that came through the shell by that command's id.
        call_id, call = payload.get("parent_tool_use_id") or call_id, Call(tool, {"path": files})
    return Outcome(as_text(call_id), call, text, failed, files)


def _header(source: Source) -> Record:
    first = source.first
    return as_record(first.get("payload")) if first.get("type") == "session_meta" else {}


class _Log(Transcript):
    def __init__(self, source: Source, header: Record) -> None:
        git = as_record(header.get("git"))
        super().__init__(source, "codex", header.get("id"), remote=git.get("repository_url"))
        self.move(folder=header.get("cwd"), branch=git.get("branch"))
        self._has_tool_events = header.get("history_mode") == "paginated"
        self.occurrences = Occurrences()
        self._copying = False
        self._previous_time = self.time

    @property
    def is_at_rest(self) -> bool:
        return super().is_at_rest and not self._copying

    def interpret(self, record: Record) -> Iterator[Item]:
        kind, payload = record.get("type"), as_record(record.get("payload"))
        if self._is_inherited(kind, payload):
            return
        match kind, payload.get("type"):
            case "session_meta", _ if payload.get("id") == self.details.name:
                self.move(branch=as_record(payload.get("git")).get("branch"))
            case "turn_context", _:
                self.move(folder=payload.get("cwd"))
            case "compacted", _:
                summary = _SUMMARY_PREAMBLE.sub("", as_text(payload.get("message")))
                yield from self.summary(None, summary)
            case "event_msg", "item_completed":
                yield from self._item(as_record(payload.get("item")))
            case "event_msg", "user_message":
                yield from self.user(None, _request(payload.get("message")))
            case "event_msg", "agent_message" if payload.get("message") != _COMPACTED_NOTICE:
                yield from self.assistant(None, joined_text(payload.get("message")))
            case "response_item", _ if not self._has_tool_events:
                yield from self._response_item(payload)

    def _is_inherited(self, kind: object, payload: Record) -> bool:
        """Follow the copy of its parent's rollout with which an older fork begins.

        Nothing marks the end of the copy, and its lines get the time of copying. It ends with
        the first turn that is younger than the fork or, where turns have no ids, with a pause.
        """
        paused = self.time - self._previous_time > _COPY_PAUSE
        self._previous_time = self.time
        if kind == "session_meta" and payload.get("id") != self.details.name:
            self._copying = True
        elif self._copying:
            turn = as_text(payload.get("turn_id"))
            own_turn = _TIME_ORDERED_ID.match(turn) and turn > self.details.name
            self._copying = not (paused or own_turn)
        return self._copying

    def _item(self, item: Record) -> Iterator[Item]:
        item_id = item.get("id")
        failed = item.get("status") in ("failed", "declined")
        match item.get("type"):
            case "UserMessage":
                yield from self.user(item_id, _request(item.get("content")))
            case "AgentMessage":
                yield from self.assistant(item_id, joined_text(item.get("content")))
            case "Plan":
                yield from self.assistant(item_id, joined_text(item.get("text")))
            case "CommandExecution":
                call = Call("exec_command", {"command": item.get("command")})
                text = as_text(item.get("aggregated_output"))
                failed = failed or bool(item.get("exit_code"))
                yield from self.output(item_id, call, text, failed=failed)
            case "FileChange":
                changes = as_record(item.get("changes"))
                call = Call("apply_patch", {"path": list(changes)})
                text = as_text(item.get("stdout")) + as_text(item.get("stderr"))
                yield from self.output(item_id, call, text, failed=failed)
                if not failed:
                    moves = [as_record(change).get("move_path") for change in changes.values()]
                    yield from self.changed([*changes, *moves])
            case "McpToolCall":
                tool = f"mcp__{as_text(item.get('server'))}__{as_text(item.get('tool'))}"
                result = as_record(item.get("result"))
                error = as_text(as_record(item.get("error")).get("message"))
                yield from self.output(
                    item_id,
                    Call.parse(tool, item.get("arguments")),
                    joined_text(result.get("content") or error),
                    failed=failed or result.get("isError") is True,
                )

    def _response_item(self, item: Record) -> Iterator[Item]:
        call_id = as_text(item.get("call_id"))
        match item.get("type"):
            case "function_call" | "custom_tool_call":
                names = as_text(item.get("namespace")).rstrip("_"), as_text(item.get("name"))
                arguments = item.get("arguments") or item.get("input")
                self.calls[call_id] = Call.parse("__".join(filter(None, names)), arguments)
            case "local_shell_call":
                self.calls[call_id] = Call.parse("shell", item.get("action"))
            case "function_call_output" | "custom_tool_call_output":
                call = self.calls.pop(call_id, None)
                if call is None:
                    yield UNKNOWN_CALL
                    return
                text, failed = _unwrap_output(joined_text(item.get("output")))
                yield from self.output(call_id, call, text, failed=failed)
                if not failed:
                    workdir = as_text(call.arguments.get("workdir"))
                    yield from self.changed(_patched_files(text), within=workdir)


def _patched_files(output: str) -> list[str]:
    return _PATCHED_FILE.findall(output) if output.startswith(_PATCH_APPLIED) else []


def _request(content: object) -> str:
    text = _REQUEST_HEADING.split(joined_text(content))[-1].strip()
    return "" if _HOST_NOTICE.match(text) else text


def _unwrap_output(text: str) -> tuple[str, bool]:
    """Return a tool's own output and whether it failed, out of Codex's headers and envelope."""
    failed = bool(_REFUSAL.match(text))
    while header := _OUTPUT_HEADER.match(text):
        failed = failed or bool(_NONZERO_EXIT.search(header[0]))
        text = text[header.end() :]
    try:
        envelope = as_record(json.loads(text))
    except (ValueError, RecursionError):
        return text, failed
    if envelope.keys() != {"output", "metadata"}:
        return text, failed
    return as_text(envelope["output"]), bool(as_record(envelope["metadata"]).get("exit_code"))
