"""Whether Codex trusts the hooks. It skips them in silence until it does, so ask Codex itself."""

import json
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from starkeep.hosts.doctor_findings import FAULT, NOTE, Finding
from starkeep.hosts.hook_events import CODEX
from starkeep.hosts.setup import TRUST_HOOKS
from starkeep.hosts.setup_commands import is_ours
from starkeep.system import paths

_ANSWER_TIMEOUT_S = 30
_EXIT_TIMEOUT_S = 5
_LISTING = 2


def check_trust() -> list[Finding]:
    if not (program := paths.program("codex")):
        message = "Its trust in the hooks is unknown, as codex is not on the PATH."
        return [Finding(CODEX, NOTE, "trust_unknown", message, TRUST_HOOKS)]
    try:
        own = [hook for hook in list_hooks(program) if is_ours(hook, f"hook {CODEX}")]
        skipped = [h for h in own if h["trustStatus"] != "trusted" or not h["enabled"]]
    except (OSError, ValueError, LookupError, TypeError):
        message = "Codex did not answer when asked whether it trusts the hooks."
        step = "Check that Codex starts and is up to date, then look at /hooks in it."
        return [Finding(CODEX, FAULT, "trust_unanswered", message, step)]
    if not own:
        step = "Start Codex and type /hooks to see why: hooks may be off, or another may be faulty."
        return [Finding(CODEX, FAULT, "hooks_disabled", "Codex does not load the hooks.", step)]
    if skipped:
        message = f"Codex skips {len(skipped)} of the {len(own)} hooks, as untrusted or disabled."
        return [Finding(CODEX, FAULT, "hooks_untrusted", message, TRUST_HOOKS)]
    return []


def list_hooks(program: str) -> Any:
    client = {"name": "starkeep", "version": "1"}
    requests = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": _LISTING, "method": "hooks/list", "params": {"cwds": [str(Path.home())]}},
    )
    server = subprocess.Popen(
        [program, "app-server"],
        bufsize=0,
        cwd=Path.home(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    incoming, outgoing = server.stdout, server.stdin
    answer: dict[str, Any] = {}
    assert incoming and outgoing  # noqa: PT018

    def read() -> None:
        with incoming, suppress(ValueError, AttributeError):
            replies = map(json.loads, incoming)
            answer.update(next((reply for reply in replies if reply.get("id") == _LISTING), {}))

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        # It ends when its input does, even with a request unanswered.
        with outgoing:
            outgoing.write("".join(json.dumps(request) + "\n" for request in requests).encode())
            reader.join(_ANSWER_TIMEOUT_S)
    finally:
        try:
            server.wait(_EXIT_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            # npm's launcher passes this signal on to Codex; a kill would orphan it.
            server.terminate()
    return answer["result"]["data"][0]["hooks"]
