"""Calling an OpenAI-compatible endpoint. All that is slow to load is imported where it is used."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from starkeep.domain.errors import SettingError, StarkeepError

if TYPE_CHECKING:
    from ssl import SSLContext

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Reply(NamedTuple):
    status: int
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class Endpoint:
    """No error repeats the key, the URL, or anything that the endpoint sent."""

    def __init__(self, url: str, path: str, variables: str, failure: type[StarkeepError]) -> None:
        """`variables` is how the names of its environment variables begin."""
        self._variables, self._failure = variables, failure
        self.key = os.environ.get(f"{variables}_KEY", "").strip()
        try:
            parts = urlsplit(url)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url:
            raise SettingError(
                f"Set {variables}_URL to an endpoint, such as http://localhost:11434/v1."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise SettingError(f"{variables}_KEY holds a character that no key has. Set it again.")
        self.host = parts.hostname or ""
        self.url = parts._replace(path=parts.path.rstrip("/").removesuffix(path) + path).geturl()

    def post(self, payload: dict[str, Any], timeout_s: float, largest_bytes: int) -> Reply:
        """Raises TimeoutError once that time is up, whatever the endpoint or the resolver does."""
        import threading
        from concurrent.futures import Future

        reply: Future[Reply] = Future()

        def call() -> None:
            import asyncio

            try:
                # httpx limits each read, which an endpoint that trickles would never exceed.
                limited = asyncio.wait_for(self._post(payload, largest_bytes), timeout_s)
                reply.set_result(asyncio.run(limited))
            except Exception as error:
                reply.set_exception(error)

        # The caller may be inside an event loop of its own.
        threading.Thread(target=call, daemon=True).start()
        return reply.result(timeout_s)

    def refusal(self, reply: Reply) -> str:
        url, model, key = (f"{self._variables}_{name}" for name in ("URL", "MODEL", "KEY"))
        return f"The endpoint answered HTTP {reply.status}. Check {url}, {model} and {key}."

    async def _post(self, payload: dict[str, Any], largest_bytes: int) -> Reply:
        import httpx

        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        advice, body = f"Check {self._variables}_URL.", bytearray()
        try:
            client = httpx.AsyncClient(
                timeout=None,
                follow_redirects=False,
                # What is meant for this machine must not leave it by a proxy.
                trust_env=self.host not in _LOOPBACK,
                verify=_certificates(),
            )
            async with (
                client,
                client.stream("POST", self.url, json=payload, headers=headers) as got,
            ):
                async for chunk in got.aiter_bytes():
                    body += chunk
                    if len(body) > largest_bytes:
                        raise self._failure(f"The endpoint's answer is far too long. {advice}")
        # The last three come of the environment's proxy and certificate settings.
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError) as error:
            raise self._failure(
                f"The endpoint could not be reached ({type(error).__name__}). {advice}"
            ) from None
        return Reply(got.status_code, bytes(body))


@cache
def _certificates() -> "SSLContext":
    """Reading them takes longer than a call to a local endpoint."""
    import httpx

    return httpx.create_ssl_context()
