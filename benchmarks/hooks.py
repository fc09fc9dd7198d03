"""Each hook as a whole process, in a large store, beside one that only loads the libraries."""

import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.datasets import Question, Store
from starkeep import Keep
from starkeep.hosts import health
from starkeep.hosts.hook_events import CLAUDE_CODE, PYTHON_ARGUMENTS

SESSIONS = 100
MAX_PROMPT_RATIO = 1.8
BASELINE, PROMPT = "import sqlite3, numpy, tantivy", "UserPromptSubmit"
_OUTPUT = "\n".join(f"tests/test_module_{n}.py::test_case_{n} PASSED" for n in range(60))


class Host:
    """Calls the hook as Claude Code does, and keeps a transcript for it to follow."""

    def __init__(self, folder: Path) -> None:
        self.home, self.project, self._folder = folder / "home", folder / "project", folder
        self.project.mkdir()
        self.times: dict[str, list[float]] = defaultdict(list)
        self._environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        # An installed package has its bytecode.
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def timed(self, name: str, *arguments: str, stdin: bytes = b"") -> bytes:
        command, start = [sys.executable, *arguments], perf_counter()
        done = subprocess.run(
            command, input=stdin, env=self._environment, stdout=subprocess.PIPE, check=True
        )
        self.times[name].append((perf_counter() - start) * 1e3)
        return done.stdout

    def send(self, session: str, event: str, **fields: object) -> str:
        """Return what the model is given."""
        payload = {"session_id": session, "hook_event_name": event, "cwd": str(self.project)}
        payload |= {"transcript_path": str(self._folder / f"{session}.jsonl"), **fields}
        command = (*PYTHON_ARGUMENTS, "hook", CLAUDE_CODE, "--home", str(self.home))
        answer = json.loads(self.timed(event, *command, stdin=json.dumps(payload).encode()) or "{}")
        assert not health.read(self.home).get(CLAUDE_CODE, (None, []))[1], answer
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def log(self, session: str, speaker: str, text: str) -> None:
        record = {"type": speaker, "uuid": os.urandom(8).hex(), "sessionId": session}
        record |= {"cwd": str(self.project), "message": {"content": text}}
        with (self._folder / f"{session}.jsonl").open("a", encoding="utf-8") as transcript:
            print(json.dumps(record), file=transcript)


def _session(host: Host, name: str, question: Question) -> bool:
    """Return whether the prompt hook gave the question's evidence."""
    host.send(name, "SessionStart", source="startup")
    for speaker, text in (("user", "hello"), ("assistant", "Hello.")):
        host.log(name, speaker, text)
    host.send(name, "Stop", last_assistant_message="Hello.")
    host.timed(BASELINE, "-c", BASELINE)
    given = host.send(name, PROMPT, prompt=question.text)
    # Held open, the store would spare the hooks the making and removing of its journal.
    with Keep.open(host.home, indexing=False) as keep:
        context = keep.workspace(host.project).session(name).receipts(1)[0].context
    host.log(name, "user", question.text)
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_use_id": "call"}
    host.send(name, "PostToolUse", **call, tool_response={"stdout": _OUTPUT})
    host.send(name, "PreCompact", trigger="auto")
    host.send(name, "SessionEnd", reason="other")
    found = {message_id for hit in context.hits for message_id in hit.message_ids}
    return given == context.text and bool(found & question.evidence)


def _measure(store: Store, folder: Path) -> tuple[dict[str, list[float]], list[bool]]:
    host = Host(folder)
    with Keep.open(host.home) as keep:
        keep.workspace(host.project).record(store.messages)
    first, *questions = random.Random(0).sample(store.questions, SESSIONS + 1)
    _session(host, "warm-up", first)
    host.times.clear()
    return host.times, [_session(host, f"session-{n}", each) for n, each in enumerate(questions)]


def report(store: Store) -> bool:
    """Print every hook's times, and return whether the prompt hook meets its target."""
    with TemporaryDirectory() as folder:
        times, right = _measure(store, Path(folder))
    # Only a prompt that was given its evidence is timed, with the baseline run just before it.
    for name in (BASELINE, PROMPT):
        times[name] = [ms for ms, is_right in zip(times[name], right, strict=True) if is_right]
    baseline = median(times[BASELINE])
    met = median(times[PROMPT]) <= MAX_PROMPT_RATIO * baseline
    print(f"\n{store.set + ', whole processes':42}{'median':>10}{'p99':>10}{'ratio':>8}  target")
    for name in (BASELINE, PROMPT, *sorted(times.keys() - {BASELINE, PROMPT})):
        middle, worst = median(times[name]), quantiles(times[name], n=100, method="inclusive")[-1]
        target = f"ratio <= {MAX_PROMPT_RATIO}{'' if met else ' MISSED'}" * (name == PROMPT)
        print(f"{name + ', ms':42}{middle:10.0f}{worst:10.0f}{middle / baseline:8.2f}  {target}")
    print(f"{'prompts given their evidence':42}{sum(right) / len(right):10.2f}")
    return met
