"""Distilling through an OpenAI-compatible endpoint, in a process of its own.

A hook imports this module on every stop, so all that is slow to load is imported where it is used.
"""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starkeep.domain.errors import SettingError, StarkeepError
from starkeep.hosts import health

if TYPE_CHECKING:
    from starkeep.api.session import Session
    from starkeep.domain.memories import Saved
    from starkeep.memory.distilling import DistilRequest

URL, MODEL, KEY, TIMEOUT = (f"STARKEEP_DISTIL_{n}" for n in ("URL", "MODEL", "KEY", "TIMEOUT_S"))
HEALTH_NAME = "distil"

_TIMEOUT_S = 60
_LONGEST_TIMEOUT_S = 600
_LARGEST_RESPONSE_BYTES = 1_000_000
_NEW_LIMIT = "max_completion_tokens"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class EndpointError(StarkeepError):
    """Its message never repeats the key, the URL, or anything that the endpoint sent."""

    code = "distil_failed"


class _WantsNewLimitError(EndpointError):
    """OpenAI's newer models refuse `max_tokens`, the only limit that some other servers know."""


class Endpoint:
    """As the environment describes it."""

    def __init__(self) -> None:
        url, self.model, self._key, timeout = (
            os.environ.get(name, "").strip() for name in (URL, MODEL, KEY, TIMEOUT)
        )
        try:
            parts = urlsplit(url)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url:
            raise SettingError(f"Set {URL} to an endpoint, such as http://localhost:11434/v1.")
        if not self.model:
            raise SettingError(f"Set {MODEL} to the name of a model at that endpoint.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise SettingError(f"{KEY} holds a character that no key has. Set it again.")
        if timeout and not (timeout.isdecimal() and 0 < float(timeout) <= _LONGEST_TIMEOUT_S):
            raise SettingError(f"{TIMEOUT} must be a whole number from 1 to {_LONGEST_TIMEOUT_S}.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url = parts._replace(path=path).geturl()
        self._is_local = parts.hostname in _LOOPBACK
        self._timeout_s = float(timeout or _TIMEOUT_S)

    def ask(self, request: "DistilRequest") -> str:
        import asyncio

        import httpx

        try:
            # httpx limits each read, which an endpoint that trickles would never exceed.
            body = asyncio.run(asyncio.wait_for(self._complete(request), self._timeout_s))
        except TimeoutError:
            raise EndpointError(
                f"The endpoint gave no answer in {self._timeout_s:g} s. Raise {TIMEOUT}."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise EndpointError(
                f"The endpoint could not be reached ({type(error).__name__}). Check {URL}."
            ) from None
        try:
            text = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise EndpointError(f"The endpoint's answer is no chat completion. Check {URL}.")
        return text.replace(self._key, "[redacted]") if len(self._key) >= 8 else text

    async def _complete(self, request: "DistilRequest") -> bytes:
        try:
            return await self._post(request, "max_tokens")
        except _WantsNewLimitError:
            return await self._post(request, _NEW_LIMIT)

    async def _post(self, request: "DistilRequest", limit_field: str) -> bytes:
        import httpx

        said = (("system", request.system), ("user", request.prompt))
        payload = {
            "model": self.model,
            "messages": [{"role": role, "content": text} for role, text in said],
            limit_field: request.max_tokens,
        }
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # What is meant for this machine must not leave it by a proxy.
        client = httpx.AsyncClient(
            timeout=None, follow_redirects=False, trust_env=not self._is_local
        )
        async with client, client.stream("POST", self._url, json=payload, headers=headers) as reply:
            body = b""
            async for chunk in reply.aiter_bytes():
                if len(body := body + chunk) > _LARGEST_RESPONSE_BYTES:
                    raise EndpointError(f"The endpoint's answer is far too long. Check {URL}.")
        if not reply.is_success:
            wants_new_limit = reply.status_code == 400 and _NEW_LIMIT.encode() in body
            raise (_WantsNewLimitError if wants_new_limit else EndpointError)(
                f"The endpoint answered HTTP {reply.status_code}. Check {URL}, {MODEL} and {KEY}."
            )
        return body


def is_configured() -> bool:
    return bool(os.environ.get(URL, "").strip())


def start_in_background(home: Path, workspace_path: str | Path, session: str) -> None:
    """Return at once. The process outlives the hook, holds none of its pipes, and ends itself."""
    if not is_configured():
        return
    import subprocess
    import threading

    workspace = Path(workspace_path).absolute()
    command = ["distil", f"--session={session}", f"--workspace={workspace}"]
    try:
        process = subprocess.Popen(
            # Without -P, a module in the current folder could stand in for one of ours.
            [sys.executable, "-P", "-m", "starkeep", *command],
            env=os.environ | {"STARKEEP_HOME": str(Path(home).absolute())},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_windows_flags(),
        )
    except (OSError, ValueError) as error:
        health.note_failure(Path(home), HEALTH_NAME, "start", error)
        return
    # A caller that lives on would otherwise collect zombies.
    threading.Thread(target=process.wait, daemon=True).start()


def _windows_flags() -> int:
    flags = 0
    if sys.platform == "win32":
        import subprocess

        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return flags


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

    endpoint = Endpoint()
    if (request := session.distil_request(endpoint=True)) is None:
        return None
    text = endpoint.ask(request)
    saved = session.distil_answer(request.id, text)
    if candidates(text) is None:
        raise EndpointError(f"The model did not answer in the JSON asked for. Change {MODEL}.")
    health.note_capture(home, HEALTH_NAME)
    return saved
