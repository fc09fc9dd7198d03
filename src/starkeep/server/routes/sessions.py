"""Conversations, as a host serves them and as the owner watches them."""

from typing import Annotated

from fastapi import Query, Request, Response

from starkeep.api.keep import Keep
from starkeep.context.status import SessionStatus
from starkeep.domain.hits import Context
from starkeep.domain.messages import Message, SessionSummary
from starkeep.domain.receipts import Receipt
from starkeep.domain.sessions import HeldInput
from starkeep.domain.tasks import Task
from starkeep.memory.recording import Tally
from starkeep.server import events
from starkeep.server.bodies import (
    Body,
    Count,
    InSession,
    InWorkspace,
    Latest,
    Time,
)
from starkeep.server.channels import ADMIN, HOST, operation
from starkeep.server.service import service_of


class NewMessage(Body):
    id: str
    speaker: str
    text: str
    time: Time | None = None
    tool: str = ""
    failed: bool = False


class Recording(InSession):
    messages: list[NewMessage]


class Description(InSession):
    host: str | None = None
    branch: str | None = None
    files: list[str] | None = None


class Configuration(InSession):
    window_tokens: Count | None = None
    output_tokens: Count | None = None
    cap_bytes: Count | None = None
    subscribed: bool | None = None


class OneInput(InSession):
    message_id: str


class Prompt(OneInput):
    prompt: str


class ContextRequest(InSession):
    prompt: str = ""
    turn: str = ""


class Fork(InSession):
    name: str


class Handoff(InSession):
    name: str = ""


class HeldReceipts(InSession):
    receipts: list[str]


class LatestReceipts(InSession, Latest):
    pass


@operation("/turn", HOST)
def turn(keep: Keep, body: Prompt) -> Context:
    return body.chat(keep).turn(body.message_id, body.prompt)


@operation("/context", HOST)
def context(keep: Keep, body: ContextRequest) -> Context:
    return body.chat(keep).context(body.prompt, turn=body.turn)


@operation("/record", HOST)
def record(keep: Keep, body: Recording) -> Tally:
    said = [Message(session=body.session, **message.model_dump()) for message in body.messages]
    return body.place(keep).record(said)


@operation("/sessions/describe", HOST)
def describe(keep: Keep, body: Description) -> None:
    body.chat(keep).describe(**body.options("session"))


@operation("/sessions/configure", HOST, ADMIN)
def configure(keep: Keep, body: Configuration) -> None:
    body.chat(keep).configure(**body.options("session"))


@operation("/sessions/status", HOST, ADMIN)
def status(keep: Keep, body: InSession) -> SessionStatus:
    return body.chat(keep).status()


@operation("/sessions/task", HOST, ADMIN)
def task(keep: Keep, body: InSession) -> Task | None:
    return body.chat(keep).task()


@operation("/sessions/compact", HOST)
def compact(keep: Keep, body: InSession) -> None:
    body.chat(keep).compact()


@operation("/sessions/end", HOST)
def end(keep: Keep, body: InSession) -> None:
    body.chat(keep).end()


@operation("/sessions/fork", HOST)
def fork(keep: Keep, body: Fork) -> SessionStatus:
    return body.chat(keep).fork(body.name).status()


@operation("/sessions/declare-receipts", HOST)
def declare_receipts(keep: Keep, body: HeldReceipts) -> SessionStatus:
    session = body.chat(keep)
    session.holds(body.receipts)
    return session.status()


@operation("/sessions/hand-off", HOST, ADMIN)
def hand_off(keep: Keep, body: Handoff) -> SessionStatus:
    return body.chat(keep).hand_off(body.name).status()


@operation("/sessions/go-on", HOST, ADMIN)
def go_on(keep: Keep, body: InSession) -> None:
    body.chat(keep).go_on()


@operation("/sessions/hold", HOST)
def hold(keep: Keep, body: Prompt) -> None:
    body.chat(keep).hold(body.message_id, body.prompt)


@operation("/sessions/held", HOST, ADMIN)
def held(keep: Keep, body: InSession) -> list[HeldInput]:
    return body.chat(keep).held()


@operation("/sessions/release", HOST, ADMIN)
def release(keep: Keep, body: OneInput) -> None:
    body.chat(keep).release(body.message_id)


@operation("/sessions/receipts", ADMIN)
def receipts(keep: Keep, body: LatestReceipts) -> list[Receipt]:
    return body.chat(keep).receipts(**body.options("session"))


@operation("/sessions/list", ADMIN)
def list_sessions(keep: Keep, body: InWorkspace) -> list[SessionStatus]:
    return body.place(keep).sessions()


@operation("/sessions/recent", ADMIN)
def recent(keep: Keep, body: Latest) -> list[SessionSummary]:
    return body.place(keep).recent(**body.options())


@HOST.get("/broadcasts", **events.DESCRIPTION)
async def broadcasts(
    request: Request, query: Annotated[InSession, Query()], last_event_id: events.LastEventId = None
) -> Response:
    service = service_of(request)
    session = await service.run(query.chat, service.keep)
    return await events.stream(service, session.broadcasts, last_event_id)
