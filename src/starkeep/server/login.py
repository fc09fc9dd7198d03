"""One-time links, and the passes that browsers get for them. Both end with this process."""

import secrets
from dataclasses import dataclass

from fastapi import Request

from starkeep.domain.errors import ForbiddenError
from starkeep.server.bodies import Body

_RANDOM_BYTES = 24


class Login(Body):
    code: str


@dataclass(frozen=True, slots=True)
class Admission:
    token: str
    """It opens the admin channel."""
    folder: str
    """Where the dashboard was started."""


class Logins:
    def __init__(self) -> None:
        self._folders_by_code: dict[str, str] = {}
        self._passes: list[str] = []

    def invite(self, folder: str) -> str:
        code = secrets.token_urlsafe(_RANDOM_BYTES)
        self._folders_by_code[code] = folder
        return code

    def admit(self, code: str) -> Admission:
        for known in list(self._folders_by_code):
            if secrets.compare_digest(code.encode(), known.encode()):
                self._passes.append(secrets.token_urlsafe(_RANDOM_BYTES))
                return Admission(self._passes[-1], self._folders_by_code.pop(known))
        raise ForbiddenError("This link is used or unknown. Run `starkeep ui` for a new one.")

    def has_admitted(self, token: bytes) -> bool:
        return any(secrets.compare_digest(token, known.encode()) for known in self._passes)


async def log_in(request: Request, body: Login) -> Admission:
    """Trade the code in a link from `starkeep ui` for a token, once."""
    logins: Logins = request.app.state.logins
    return logins.admit(body.code)
