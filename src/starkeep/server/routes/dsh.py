"""What the DSH plugin calls. It forwards DSH's own events, and they are read here."""

import threading
from typing import Annotated, Any, Literal

from pydantic import Field

from starkeep.api.keep import Keep
from starkeep.api.session import Session
from starkeep.hosts import dsh_capture, dsh_commands, dsh_steps, health
from starkeep.hosts.dsh_commands import Reply
from starkeep.hosts.dsh_steps import Step
from starkeep.memory.distilling import DistilRequest
from starkeep.server.bodies import Body, Count, absolute
from starkeep.server.channels import ADMIN, HOST, MODEL, operation

# A request that the plugin gave up on may still be running when the session's next one comes.
_SESSION_LOCKS = [threading.Lock() for _ in range(64)]


class DshChat(Body):
    session: str
    folders: Annotated[
        list[str], Field(min_length=1, description="Each folder that it has been in, in order.")
    ]
    language: Literal["en", "zh"] = "en"

    def chat(self, keep: Keep) -> Session:
        folders = [absolute(folder) for folder in self.folders]
        return dsh_capture.workspace_of(keep, folders).session(self.session)

    def lock(self) -> threading.Lock:
        return _SESSION_LOCKS[hash(self.session) % len(_SESSION_LOCKS)]


class DshOpening(DshChat):
    parent: str = ""
    has_history: bool = False
    delivered: str = ""
    receipts: list[str] = Field(default_factory=list)


class DshEvents(DshChat):
    events: list[dict[str, Any]]
    edited: list[str] = Field(default_factory=list)


class DshStep(DshChat):
    events: list[dict[str, Any]]
    delivered: str = ""
    opens_turn: bool = False
    compacted: bool = False
    subagent: bool = False
    window_tokens: Count = 0
    output_tokens: Count = 0


class DshCall(DshChat):
    tool: str
    arguments: Any = None


class DshAnswer(DshChat):
    request_id: str
    text: str


class DshDelivered(DshChat):
    delivered: list[str] = Field(default_factory=list)


class DshCommand(DshDelivered):
    line: str
    nebula_file: str = ""


class DshHandoff(DshChat):
    name: str


@operation("/dsh/open", HOST)
def open_chat(keep: Keep, body: DshOpening) -> None:
    session = body.chat(keep)
    with body.lock():
        if body.parent:
            dsh_steps.branch_off(session, body.parent, body.delivered, has_history=body.has_history)
        if body.receipts:
            session.holds(body.receipts)


@operation("/dsh/events", HOST)
def capture(keep: Keep, body: DshEvents) -> None:
    """The events begin in the last of `folders`."""
    session = body.chat(keep)
    dsh_capture.capture(keep, body.session, body.folders, body.events)
    dsh_capture.revoke_edited(session, body.edited)
    health.note_capture(keep.home, dsh_capture.HOST)


@operation("/dsh/step", HOST)
def step(keep: Keep, body: DshStep) -> Step:
    """`events` holds the messages that are about to go to the model."""
    session = body.chat(keep)
    asked = dsh_capture.said_in(body.session, body.folders[-1], body.events)
    with body.lock():
        dsh_steps.set_window(session, body.window_tokens, body.output_tokens)
        return dsh_steps.step(
            session,
            asked,
            delivered=body.delivered,
            opens_turn=body.opens_turn,
            compacted=body.compacted,
            is_subagent=body.subagent,
            language=body.language,
        )


@operation("/dsh/checkpoint", HOST)
def checkpoint(keep: Keep, body: DshChat) -> None:
    session = body.chat(keep)
    if session.task():
        session.end()


@operation("/dsh/distil-request", HOST)
def distil_request(keep: Keep, body: DshChat) -> DistilRequest | None:
    return body.chat(keep).distil_request()


@operation("/dsh/distil-answer", HOST)
def distil_answer(keep: Keep, body: DshAnswer) -> None:
    body.chat(keep).distil_answer(body.request_id, body.text)


@operation("/dsh/call", MODEL)
def call(keep: Keep, body: DshCall) -> dict[str, Any]:
    return body.chat(keep).call(body.tool, body.arguments)


@operation("/dsh/command", ADMIN)
def command(keep: Keep, body: DshCommand) -> Reply:
    nebula_file = body.nebula_file and absolute(body.nebula_file)
    return dsh_commands.run(
        keep, body.chat(keep), body.line, body.delivered, body.language, nebula_file
    )


@operation("/dsh/hand-off", ADMIN)
def hand_off(keep: Keep, body: DshHandoff) -> Reply:
    return dsh_commands.hand_off(body.chat(keep), body.name, body.language)
