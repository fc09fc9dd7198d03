"""Claude Code's transcripts. Their format is internal, so unknown records are passed over."""

import re
from collections.abc import Iterator

from starkeep.domain.startup import late_pattern
from starkeep.formats.contents import (
    Call,
    Outcome,
    command_request,
    joined_text,
    readable_text,
    text_blocks,
    without_wrappers,
)
from starkeep.formats.fields import as_record, as_records, as_text
from starkeep.formats.reading import Item
from starkeep.formats.source import Record, Source
from starkeep.formats.transcripts import SUBAGENT, UNKNOWN_CALL, Occurrences, Transcript

NAME = "Claude Code session"

# A transcript can open with a long run of bookkeeping, so those records identify it too.
_TELLING_FIELD = {
    "user": "parentUuid",
    "assistant": "parentUuid",
    "system": "parentUuid",
    "attachment": "parentUuid",
    "summary": "leafUuid",
    "file-history-snapshot": "messageId",
    "queue-operation": "sessionId",
    "permission-mode": "sessionId",
    "last-prompt": "sessionId",
    "ai-title": "sessionId",
    "custom-title": "sessionId",
}
_WRITING_TOOLS = ("Edit", "MultiEdit", "NotebookEdit", "Write")
_PLAIN_NOTICES = (
    "[Request interrupted",
    "Caveat: The messages below",
    "Stop hook feedback:",
    "Another Claude session sent a message",
)
_HOST_NOTICE = late_pattern(
    r"<(?:local-command-|bash-(?:input|stdout|stderr|notification)|command-contents"
    r"|task-notification|system-reminder|(?:teammate|agent|cross-session)-message|tick>)"
)
_COMMAND_START = late_pattern(r"<command-(?:name|message|args)>")
_COMMAND_PART = late_pattern(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_PASTE_TAG = late_pattern(r"</?pasted_content(?: [^<>]*)?>")
# Early versions set no flag on a summary.
_SUMMARY_OPENING = "This session is being continued from a previous conversation"
_REJECTION = late_pattern(
    r"The user doesn't want to proceed with this tool use\.[^\n]{0,200}"
    r"To tell you how to proceed, the user said:\s(?!\s*The user wants to clarify)"
    r"(.*?)(?:\n\nNote: The user's next message .*)?",
    re.DOTALL,
)
# The host words the start of these tools' errors, so no command, page or server can.
_GUARDED_TOOLS = (
    *_WRITING_TOOLS,
    *"AskUserQuestion Bash EnterPlanMode ExitPlanMode Glob Grep PowerShell Read".split(),
)


def recognises(source: Source) -> bool:
    return any(_TELLING_FIELD.get(as_text(record.get("type"))) in record for record in source.head)


def read(source: Source) -> Iterator[Item]:
    return _Log(source).items()


def transcript(source: Source) -> Transcript:
    return _Log(source)


def is_subagent(source: Source) -> bool:
    return source.path.parent.name == "subagents"


def forked_from(source: Source) -> str:
    parents = (as_record(record.get("forkedFrom")).get("sessionId") for record in source.head)
    return as_text(next(filter(None, parents), ""))


def typed(prompt: str) -> str:
    """The person's words in the prompt that a hook is given."""
    text = _typed_part(prompt)
    if text.startswith("/") and (command := re.fullmatch(r"(?s)(/[\w:-]+)(?:\s+(.*))?", text)):
        # It stays whole, as only the host can tell a command from a path such as /tmp.
        return text if command_request(command[1], command[2] or "") else ""
    return text


def outcome(payload: Record) -> Outcome:
    """The call that a hook is told of."""
    call = Call.parse(payload.get("tool_name"), payload.get("tool_input"))
    failed = payload.get("hook_event_name") == "PostToolUseFailure"
    files = [] if failed else _written_files(call)
    # For an edit, the response repeats the whole file.
    response = "Written." if files else payload.get("error" if failed else "tool_response")
    return Outcome(
        as_text(payload.get("tool_use_id")), call, readable_text(response), failed, files
    )


class _Log(Transcript):
    def __init__(self, source: Source) -> None:
        super().__init__(source, "claude-code", as_text(source.path.stem))
        self.occurrences = Occurrences()
        self._met_subagent = False
        self._uuids: set[str] = set()

    def interpret(self, record: Record) -> Iterator[Item]:
        kind, uuid = record.get("type"), as_text(record.get("uuid"))
        if kind not in ("user", "assistant", "attachment") or uuid in self._uuids:
            return
        if uuid:
            # Forking and compaction can write a record again, and without its `forkedFrom`.
            self._uuids.add(uuid)
        if record.get("isSidechain") is True:
            if not self._met_subagent:
                self._met_subagent = True
                yield SUBAGENT
            return
        if record.get("forkedFrom"):
            return
        branch = record.get("gitBranch")
        self.move(
            name=record.get("sessionId"),
            folder=record.get("cwd"),
            branch="" if branch == "HEAD" else branch,
        )
        message = as_record(record.get("message"))
        if kind == "attachment":
            yield from self._queued_prompt(uuid, as_record(record.get("attachment")))
        elif kind == "user":
            yield from self._user_record(uuid, record, message.get("content"))
        elif message.get("model") != "<synthetic>" and not record.get("isApiErrorMessage"):
            yield from self._reply(uuid, message.get("content"))

    def _queued_prompt(self, uuid: str, attachment: Record) -> Iterator[Item]:
        """Yield what the person typed while the model was working."""
        is_prompt = attachment.get("commandMode") in ("prompt", None)
        if attachment.get("type") == "queued_command" and is_prompt and _is_human(attachment):
            yield from self.user(uuid, _typed_text(attachment.get("prompt")))

    def _user_record(self, uuid: str, record: Record, content: object) -> Iterator[Item]:
        text = joined_text(content)
        results = [block for block in as_records(content) if block.get("type") == "tool_result"]
        for result in results:
            yield from self._result(record, result)
        if record.get("isCompactSummary") or text.startswith(_SUMMARY_OPENING):
            yield from self.summary(uuid, text)
        elif _is_human(record):
            yield from self.user(uuid, _typed_text(content))

    def _reply(self, uuid: str, content: object) -> Iterator[Item]:
        for block in as_records(content):
            if block.get("type") == "tool_use":
                call = Call.parse(block.get("name"), block.get("input"))
                self.calls[as_text(block.get("id"))] = call
        return self.assistant(uuid, joined_text(content))

    def _result(self, record: Record, result: Record) -> Iterator[Item]:
        # One record can hold several results, so each goes by the id of its call.
        call_id = as_text(result.get("tool_use_id"))
        call = self.calls.pop(call_id, None)
        if call is None:
            yield UNKNOWN_CALL
            return
        failed = result.get("is_error") is True
        text = joined_text(result.get("content") or "")
        if failed and (typed := _typed_on_rejecting(record, call, text)):
            yield from self.output(call_id, call, "Rejected by the user.", failed=True)
            yield from self.user(f"{call_id}-said", typed)
            return
        yield from self.output(call_id, call, text, failed=failed)
        # A model can fill in `answers` itself.
        if call.tool == "AskUserQuestion" and not failed and not call.arguments.get("answers"):
            answers = as_record(as_record(record.get("toolUseResult")).get("answers"))
            for number, (question, answer) in enumerate(answers.items(), 1):
                yield from self.assistant(f"{call_id}-question-{number}", as_text(question))
                yield from self.user(f"{call_id}-answer-{number}", as_text(answer))
        if not failed:
            yield from self.changed(_written_files(call))


def _written_files(call: Call) -> list[str]:
    paths = map(call.arguments.get, ("file_path", "notebook_path"))
    return [as_text(path) for path in paths if path and call.tool in _WRITING_TOOLS]


def _typed_on_rejecting(record: Record, call: Call, error: str) -> str:
    """What the person typed when they turned a call down."""
    if denial := record.get("toolDenialKind"):
        is_genuine = denial == "user-rejected"
    else:
        has_run = isinstance(record.get("toolUseResult"), dict | list)
        is_early = as_text(record.get("version")).startswith(("0.", "1."))
        is_genuine = call.tool in _GUARDED_TOOLS and not has_run and not is_early
    found = is_genuine and _REJECTION.fullmatch(error)
    return found[1] if found else ""


def _is_human(record: Record) -> bool:
    origin = as_record(record.get("origin")).get("kind", "human")
    return origin == "human" and not record.get("isMeta")


def _typed_text(content: object) -> str:
    return "\n".join(filter(None, map(_typed_part, text_blocks(content))))


def _typed_part(block: str) -> str:
    text = without_wrappers(block).strip()
    if text.startswith(_PLAIN_NOTICES):
        return ""
    # Most prompts have no tag, and a hook then compiles none of these patterns.
    if "<" not in text:
        return text
    if _COMMAND_START.match(text):
        parts = dict(_COMMAND_PART.findall(text))
        text = command_request(parts.get("name", ""), parts.get("args", ""))
    return "" if _HOST_NOTICE.match(text) else _PASTE_TAG.sub("", text)
