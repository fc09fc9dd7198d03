"""Distilling through an OpenAI-compatible endpoint, in a process of its own.

A hook imports this module on every stop, so all that is slow to load is imported where it is used.
"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from starkeep.domain.errors import SettingError, StarkeepError
from starkeep.hosts import background, health

if TYPE_CHECKING:
    from starkeep.api.session import Session
    from starkeep.domain.memories import Saved
    from starkeep.endpoint import Reply
    from starkeep.memory.distilling import DistilRequest

_VARIABLES = "STARKEEP_DISTIL"
URL, MODEL, KEY, TIMEOUT = (f"{_VARIABLES}_{n}" for n in ("URL", "MODEL", "KEY", "TIMEOUT_S"))
HEALTH_NAME = "distil"

_TIMEOUT_S = 60
_LONGEST_TIMEOUT_S = 600
_LARGEST_RESPONSE_BYTES = 1_000_000
_NEW_LIMIT = "max_completion_tokens"


class EndpointError(StarkeepError):
    """Its message never repeats the key, the URL, or anything that the endpoint sent."""

    code = "distil_failed"


class ChatModel:
    """As the environment describes it."""

    def __init__(self) -> None:
        from starkeep.endpoint import Endpoint

        url, self.model, timeout = (os.environ.get(n, "").strip() for n in (URL, MODEL, TIMEOUT))
        self._endpoint = Endpoint(url, "/chat/completions", _VARIABLES, EndpointError)
        if not self.model:
            raise SettingError(f"Set {MODEL} to the name of a model at that endpoint.")
        if timeout and not (timeout.isdecimal() and 0 < float(timeout) <= _LONGEST_TIMEOUT_S):
            raise SettingError(f"{TIMEOUT} must be a whole number from 1 to {_LONGEST_TIMEOUT_S}.")
        self._timeout_s = float(timeout or _TIMEOUT_S)

    def ask(self, request: "DistilRequest") -> str:
        reply = self._post(request, "max_tokens")
        # OpenAI's newer models refuse `max_tokens`, the only limit that some other servers know.
        if reply.status == 400 and _NEW_LIMIT.encode() in reply.body:
            reply = self._post(request, _NEW_LIMIT)
        if not reply.is_success:
            raise EndpointError(self._endpoint.refusal(reply))
        try:
            text = json.loads(reply.body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise EndpointError(f"The endpoint's answer is no chat completion. Check {URL}.")
        key = self._endpoint.key
        return text.replace(key, "[redacted]") if len(key) >= 8 else text

    def _post(self, request: "DistilRequest", limit_field: str) -> "Reply":
        said = (("system", request.system), ("user", request.prompt))
        payload = {
            "model": self.model,
            "messages": [{"role": role, "content": text} for role, text in said],
            limit_field: request.max_tokens,
        }
        try:
            return self._endpoint.post(payload, self._timeout_s, _LARGEST_RESPONSE_BYTES)
        except TimeoutError:
            raise EndpointError(
                f"The endpoint gave no answer in {self._timeout_s:g} s. Raise {TIMEOUT}."
            ) from None


def is_configured() -> bool:
    return bool(os.environ.get(URL, "").strip())


def start_in_background(home: Path, workspace_path: str | Path, session: str) -> None:
    if not is_configured():
        return
    workspace = Path(workspace_path).absolute()
    try:
        background.start(home, "distil", f"--session={session}", f"--workspace={workspace}")
    except (OSError, ValueError) as error:
        health.note_failure(Path(home), HEALTH_NAME, "start", error)


def distil(home: Path, session: "Session") -> "list[Saved] | None":
    """Distil the session's last finished turn. None if no call was due."""
    try:
        return _distil(home, session)
    except Exception as error:
        # Nobody reads a background process's errors, so they go where `doctor` looks.
        ours = isinstance(error, EndpointError | SettingError)
        told = health.HookError(EndpointError.code, str(error)) if ours else error
        health.note_failure(home, HEALTH_NAME, "distil", told)
        raise


def _distil(home: Path, session: "Session") -> "list[Saved] | None":
    from starkeep.memory.distilling_prompt import candidates

    model = ChatModel()
    if (request := session.distil_request(endpoint=True)) is None:
        return None
    text = model.ask(request)
    saved = session.distil_answer(request.id, text)
    if candidates(text) is None:
        raise EndpointError(f"The model did not answer in the JSON asked for. Change {MODEL}.")
    health.note_capture(home, HEALTH_NAME)
    return saved
