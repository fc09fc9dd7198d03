"""What every request passes before it reaches a route."""

import asyncio
import json
import re

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from starkeep.domain.errors import ForbiddenError, InvalidInputError, StoreUnavailableError
from starkeep.server.dashboard import ASSETS
from starkeep.server.errors import IdentityRequiredError, TooLargeError, refusal
from starkeep.server.login import Logins
from starkeep.server.tokens import Tokens

# A window of a million tokens holds about 4 MB of text, and JSON's escapes can double that.
MAX_BODY_BYTES = 32 * 2**20
OPEN_PATHS = ("/", "/health", "/login", "/openapi.json")

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_PRIVATE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens, logins: Logins, port: int) -> None:
        self._app = app
        self._tokens = tokens
        self._logins = logins
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = []
        answered = False

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_privately(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                message["headers"] = [*message["headers"], *_PRIVATE]
            await send(message)

        try:
            request = Request(scope, receive)
            self._check_origin(request.headers)
            if scope["path"] not in OPEN_PATHS and not scope["path"].startswith(ASSETS):
                self._check_token(request.headers, scope["path"])
            unread.append({"type": "http.request", "body": _well_formed(await _body(request))})
            await self._app(scope, replay, send_privately)
        except ClientDisconnect:
            return
        except asyncio.CancelledError:
            if not answered:
                stopped = StoreUnavailableError(
                    "The server stopped before this was known to be done."
                )
                await refusal(stopped)(scope, receive, send_privately)
            raise
        except Exception as error:
            response = refusal(error)
            if not answered:
                await response(scope, receive, send_privately)

    def _check_origin(self, headers: Headers) -> None:
        """A web page can point a name of its own at 127.0.0.1, but cannot forge these."""
        host = ",".join(headers.getlist("host")).lower()
        if host not in self._hosts:
            raise ForbiddenError("Address this server as 127.0.0.1 or localhost, with its port.")
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            raise ForbiddenError("Pages from other origins may not use this server.")

    def _check_token(self, headers: Headers, path: str) -> None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        sent = token.strip().encode("latin-1")
        channel = "admin" if self._logins.has_admitted(sent) else self._tokens.channel_of(sent)
        if scheme.lower() != "bearer" or not channel:
            raise IdentityRequiredError(
                "Send 'Authorization: Bearer' with a token from this home's server/tokens.json."
            )
        if not path.startswith(f"/v1/{channel}/"):
            raise ForbiddenError(f"This token opens only /v1/{channel}/.")


async def _body(request: Request) -> bytearray:
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _check_size(len(body))
    return body


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise TooLargeError(f"A body holds at most {MAX_BODY_BYTES:,} bytes. Send it in parts.")


def _well_formed(body: bytearray) -> bytes:
    """JavaScript leaves half an emoji where it cuts a string, which must not cost a message."""
    try:
        text = body.decode("utf-8-sig")
        if _ESCAPED_SURROGATE.search(text):
            text = json.dumps(json.loads(text), ensure_ascii=False)
    except (ValueError, RecursionError):
        raise InvalidInputError("The body is not JSON in UTF-8.") from None
    return text.encode(errors="replace")
