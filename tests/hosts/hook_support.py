"""Claude Code as its documentation describes it: the payloads, and the transcript."""

import json
import os
import subprocess
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from starkeep.hosts.hook import LIMIT_VARIABLE
from starkeep.hosts.hook_events import CLAUDE_CODE, PYTHON_ARGUMENTS
from starkeep.hosts.hook_handling import Clock, handle
from starkeep.store import messages, states

CONSTRAINTS = ["Never change the public API.", "金额一律用分存储。"]
HOOK = [sys.executable, *PYTHON_ARGUMENTS, "hook"]


def environment(**more):
    """With time to spare, so that a busy machine fails no test."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    inherited.pop("CLAUDE_PROJECT_DIR", None)
    return inherited | {LIMIT_VARIABLE: "120"} | more


def run_hook(stdin, arguments=(CLAUDE_CODE,), cwd=None, **variables):
    """Run the real process, hold it to its promise, and return its answer."""
    content = stdin if isinstance(stdin, bytes) else json.dumps(stdin, ensure_ascii=False).encode()
    done = subprocess.run(
        [*HOOK, *arguments],
        input=content,
        capture_output=True,
        cwd=cwd,
        env=environment(**variables),
        timeout=150,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    answer = json.loads(done.stdout or "{}")
    assert answer.keys() <= {"hookSpecificOutput", "systemMessage"}
    return answer


def stored(workspace, session):
    db = workspace.library.db
    number = states.get(db, workspace.id, session).number
    return [message for _, message in messages.of_session(db, number)] if number else []


def bind(workspace, *sessions):
    task = workspace.tasks.new("Refunds", goal="Add partial refunds", constraints=CONSTRAINTS)
    for session in sessions:
        workspace.tasks.bind(task.id, session)
    return task


def has_constraints(text):
    return all(constraint in text for constraint in CONSTRAINTS)


class Claude:
    """One session. Its events are handled in this process."""

    def __init__(self, workspace, name=None):
        self.workspace, self.home = workspace, workspace.library.home
        self.name = name or str(uuid.uuid4())
        self.transcript = Path(self.home.parent, f"{self.name}.jsonl")
        self.shown = ""

    def payload(self, event, **fields):
        common = {"session_id": self.name, "transcript_path": str(self.transcript)}
        return common | {"cwd": self.workspace.path, "hook_event_name": event} | fields

    def send(self, event, answer=None, **fields):
        """Return what the model is given."""
        answers = [("", "")]
        answer = answer or (lambda *both: answers.append(both))
        clock = Clock(time.monotonic(), 600)
        handle(self.home, CLAUDE_CODE, self.payload(event, **fields), clock, answer)
        given, self.shown = answers[-1]
        return given

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text, **fields):
        return self.send("UserPromptSubmit", prompt=text, **fields)

    def stop(self, text):
        return self.send("Stop", last_assistant_message=text, stop_hook_active=False)

    def tool(self, name, given, response, call="call-1", **fields):
        fields |= {"tool_name": name, "tool_input": given, "tool_use_id": call}
        return self.send("PostToolUse", tool_response=response, **fields)

    def turn(self, prompt, reply="Noted."):
        given = self.prompt(prompt)
        self.log("user", prompt)
        self.log("assistant", reply)
        self.stop(reply)
        return given

    def log(self, kind, content, **fields):
        record = {"type": kind, "uuid": str(uuid.uuid4()), "parentUuid": None}
        record |= {"sessionId": self.name, "timestamp": datetime.now(UTC).isoformat()}
        record |= {"cwd": self.workspace.path, "message": {"content": content}} | fields
        with self.transcript.open("a", encoding="utf-8") as transcript:
            print(json.dumps(record), file=transcript)
        return record

    def log_call(self, name, given, call="call-1"):
        self.log("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])

    def log_result(self, text, call="call-1"):
        self.log("user", [{"type": "tool_result", "tool_use_id": call, "content": text}])

    def said(self):
        return [message.text for message in stored(self.workspace, self.name)]
