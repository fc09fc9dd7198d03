"""The hook as a process: whatever happens, it ends in time, with status 0 and valid output.

A host takes status 2 as an order to drop the prompt, and waits for a hook that hangs. So this
module starts on the standard library, and loads the rest where a failure can be caught.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from starkeep.hosts import health
from starkeep.hosts.health import UNKNOWN, HookError
from starkeep.hosts.hook_events import EVENTS

# Leaves room, within two seconds, for the interpreter to start and for the note to be written.
LIMIT_S = 1.7
LIMIT_VARIABLE = "STARKEEP_HOOK_SECONDS"
# Parsing more than this would hold the interpreter past the limit.
_MAX_INPUT_BYTES = 100_000_000
_CHUNK_BYTES = 1 << 20
_FAILING_S = 0.12
# Hosts show a hook's message for these.
_SHOWN_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop")


def run(arguments: Sequence[str]) -> NoReturn:
    """Handle the event on stdin, and end the process."""
    process = _Process()
    try:
        process.work(list(arguments))
    except BaseException as error:
        process.fail(error)
    finally:
        # Tearing the interpreter down would add a tenth to every prompt.
        os._exit(0)


class _Process:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._home = health.default_home()
        self._host = self._event = UNKNOWN
        self._session = ""
        self._payload: dict[str, Any] = {}
        self._stdout = -1
        self._failing_s = _FAILING_S
        self._answered, self._failed = threading.Lock(), threading.Lock()

    def work(self, arguments: list[str]) -> None:
        self._take_stdout()
        limit_s = LIMIT_S
        with suppress(ValueError):
            limit_s = min(600, max(limit_s, float(os.environ.get(LIMIT_VARIABLE, ""))))
        # A machine that needs more time to work needs more to note a failure, too.
        self._failing_s += limit_s - LIMIT_S
        self._watch(limit_s)
        is_understood = self._parse(arguments)
        payload = self._payload = _read_payload()
        event, session = payload.get("hook_event_name"), payload.get("session_id")
        if any(event == each.event for events in EVENTS.values() for each in events):
            self._event = str(event)
        self._session = session if isinstance(session, str) else ""
        if not is_understood:
            usage = f"starkeep hook {'|'.join(EVENTS)} [--home PATH]"
            raise HookError("bad_arguments", f"The hook's command must be: {usage}")
        if not (isinstance(event, str) and self._session):
            raise HookError("bad_input", "The host's input names no event or no session.")
        if self._event != UNKNOWN:
            self._handle(payload, limit_s)

    def _handle(self, payload: dict[str, Any], limit_s: float) -> None:
        from starkeep.hosts.hook_handling import Clock, handle

        clock = Clock(self._started, limit_s)
        handle(self._home, self._host, payload, clock, self._answer, lambda: os._exit(0))

    def fail(self, error: BaseException) -> None:
        # The timer and the signal can both get here. The second lets the first finish its answer.
        if not self._failed.acquire(timeout=self._failing_s):
            return
        health.note_failure(self._home, self._host, self._event, error)
        code, problem = health.describe(error)
        if code in ("store_unavailable", "timeout") and self._host != UNKNOWN:
            from starkeep.hosts import hook_missed

            hook_missed.note(self._home, self._host, self._payload)
        can_tell = self._event in _SHOWN_EVENTS and not self._answered.locked()
        if can_tell and health.is_news(self._home, self._host, self._session, code):
            self._answer("", f"Starkeep's memory is not working. {problem} Run: starkeep doctor")

    def _take_stdout(self) -> None:
        """Whatever else is printed, by any library, would spoil the answer."""
        self._stdout = os.dup(1)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)

    def _watch(self, limit_s: float) -> None:
        def give_up(*_: object) -> NoReturn:
            try:
                self.fail(HookError("timeout", f"The hook gave up after {limit_s:g} seconds."))
            finally:
                os._exit(0)

        # A thread gets past a wait in native code, and a signal past a regular expression.
        threading.Timer(limit_s, give_up).start()
        if sys.platform == "win32":
            _exit_natively_after(limit_s + 2 * self._failing_s)
        else:
            signal.signal(signal.SIGALRM, give_up)
            signal.setitimer(signal.ITIMER_REAL, limit_s + 0.1)

    def _parse(self, arguments: list[str]) -> bool:
        """Take what can be taken, so that even a wrong command is noted in the right place."""
        words, others = iter(arguments), []
        for word in words:
            option, _, value = word.partition("=")
            if option == "--home" and (value := value or next(words, "")):
                self._home = Path(value).expanduser()
            elif word in EVENTS and self._host == UNKNOWN:
                self._host = word
            else:
                others.append(word)
        return self._host != UNKNOWN and not others

    def _answer(self, for_model: str, for_person: str) -> None:
        """At most once. Codex discards an answer that has any other key."""
        answer: dict[str, Any] = {}
        if for_model:
            specific = {"hookEventName": self._event, "additionalContext": for_model}
            answer["hookSpecificOutput"] = specific
        if for_person and self._event in _SHOWN_EVENTS:
            answer["systemMessage"] = for_person
        if answer and self._answered.acquire(blocking=False):
            # As ASCII, it passes through any shell's code page.
            with os.fdopen(self._stdout, "wb") as stdout:
                stdout.write(json.dumps(answer).encode())


if sys.platform == "win32":

    def _exit_natively_after(delay_s: float) -> None:
        """Windows has no alarm. Its own timer calls ExitProcess(0), and needs no interpreter."""
        import ctypes

        kernel, timer = ctypes.WinDLL("kernel32"), ctypes.byref(ctypes.c_void_p())
        kernel.CreateTimerQueueTimer(
            timer, None, kernel.ExitProcess, None, int(delay_s * 1e3), 0, 0
        )


def _read_payload() -> dict[str, Any]:
    content = bytearray()
    while chunk := os.read(0, _CHUNK_BYTES):
        content += chunk
        if len(content) > _MAX_INPUT_BYTES:
            raise HookError("bad_input", "The host's input is over 100 MB.")
        # A wrapper may never close the pipe.
        may_be_whole = len(content) < _CHUNK_BYTES and chunk.rstrip().endswith(b"}")
        if may_be_whole and (payload := _parsed(content)):
            return payload
    if payload := _parsed(content):
        return payload
    raise HookError("bad_input", "The host's input is empty, cut off or not a JSON object.")


def _parsed(content: bytearray) -> dict[str, Any]:
    try:
        payload = json.loads(content.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}
