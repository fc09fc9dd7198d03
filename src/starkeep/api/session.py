"""One conversation, as its host serves it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from starkeep.context import news, serving
from starkeep.context.prompts import Prompt
from starkeep.domain.clock import When, moment
from starkeep.domain.errors import ForbiddenError
from starkeep.domain.hits import Context, check_limit
from starkeep.domain.ids import new_id
from starkeep.domain.memories import Saved
from starkeep.domain.messages import USER, Message, SessionDetails, check_name
from starkeep.domain.receipts import Receipt
from starkeep.domain.sessions import HeldInput
from starkeep.domain.startup import LateModule
from starkeep.domain.workspaces import OffPeriod
from starkeep.memory import recording, workspaces
from starkeep.memory.writing import Writing
from starkeep.store import receipts, states
from starkeep.store.changes import Change
from starkeep.store.states import Served

if TYPE_CHECKING:
    from starkeep.api.tools import calling
    from starkeep.api.workspace import Workspace
    from starkeep.context import continuity
    from starkeep.context import status as session_status
    from starkeep.context.status import SessionStatus
    from starkeep.domain.tasks import Task
    from starkeep.memory import distilling
    from starkeep.memory.distilling import DistilRequest
    from starkeep.store import tasks
    from starkeep.tasks import checkpoints
else:
    calling = LateModule("api.tools.calling")
    continuity = LateModule("context.continuity")
    session_status = LateModule("context.status")
    distilling = LateModule("memory.distilling")
    checkpoints = LateModule("tasks.checkpoints")
    tasks = LateModule("store.tasks")


class Session:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self.name = name
        self._db = workspace.library.db

    def _writing(self, now: When | None = None) -> AbstractContextManager[Writing]:
        return self.workspace.writing(now, self.name, create=True, owner=False)

    def _served(self) -> Served:
        return states.get(self._db, self.workspace.id, self.name)

    def status(self) -> SessionStatus:
        return session_status.status(self._db, self._served())

    @property
    def is_on(self) -> bool:
        return not self.off_periods()

    def off_periods(self, now: When | None = None) -> list[OffPeriod]:
        """Those that keep it off: its own, its workspace's, and those for everywhere."""
        home = self.workspace.reader().workspace_id
        return workspaces.off_now(self._db, home, moment(now), self.name)

    def switch(self, *, on: bool, until: When | None = None, now: When | None = None) -> None:
        """Stop or resume capture and recall in this session alone."""
        end = None if until is None else moment(until)
        with self._writing(now) as writing:
            home = writing.reader.workspace_id
            workspaces.switch(self._db, home, on, writing.now, session=self.name, until=end)

    def task(self) -> Task | None:
        return tasks.get(self._db, self._served().state.task)

    def context(self, prompt: str = "", now: When | None = None, *, turn: str = "") -> Context:
        """What to append to this prompt. With no prompt, only the standing block that is due.

        A retried turn gets the same again. `turn` is the host's id for it.
        """
        return self._serve(Prompt(prompt, moment(now)), turn)

    def _serve(self, prompt: Prompt, turn: str) -> Context:
        turn = "" if turn == "" else check_name("A turn's id", turn)
        reader = replace(self.workspace.reader(owner=False), session=self.name)
        writing = partial(self._writing, prompt.now)
        return serving.serve(self.workspace.library, reader, writing, prompt, turn)

    def turn(self, message_id: str, prompt: str, now: When | None = None) -> Context:
        """A whole turn: record the prompt, then serve it. In a stopped session, hold it instead."""
        asked, state = Prompt(prompt, moment(now)), self._served().state
        if state.is_stopped:
            self.hold(message_id, prompt, asked.now)
        else:
            self.workspace.record([Message(message_id, self.name, USER, prompt, asked.now)])
            if state.fence and any(held.message_id == message_id for held in self.held()):
                self.release(message_id)
        return self._serve(asked, message_id)

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        now: When | None = None,
        *,
        can_quote: bool = True,
    ) -> dict[str, Any]:
        """Run one of the model's tools. A refusal is a result too, with `ok` false.

        A host that records none of the person's words passes `can_quote=False`. What needs a
        quote then waits for the owner as a proposal.
        """
        if self.workspace.library.embeddings.may_be_on and not self.off_periods(now):
            reader = self.workspace.reader(self.name)
            calling.embed_query(self.workspace.library, reader, tool, arguments)
        begin_writing = partial(self._writing_while_on, moment(now))
        return calling.call(self.workspace, begin_writing, tool, arguments, can_quote=can_quote)

    @contextmanager
    def _writing_while_on(self, now: When) -> Iterator[Writing]:
        with self._writing(now) as writing:
            if self.off_periods(now):
                raise ForbiddenError("The user has turned memory off. Go on without it.")
            yield writing

    def distil_request(
        self, now: When | None = None, *, endpoint: bool = False
    ) -> DistilRequest | None:
        """What to ask a model about the last finished turn, if anything. Asking charges the cap.

        `endpoint` says that the model is not the host's own, which a sealed workspace forbids.
        """
        if not self.workspace.settings.policy().distil:
            return None
        with self._writing(now) as writing:
            return distilling.request(writing, endpoint=endpoint)

    def distil_answer(self, request_id: str, text: str, now: When | None = None) -> list[Saved]:
        """Check the model's answer, and return the memories that are new."""
        with self._writing(now) as writing:
            return distilling.answer(writing, request_id, text)

    def configure(
        self,
        *,
        window_tokens: int | None = None,
        output_tokens: int | None = None,
        cap_bytes: int | None = None,
        subscribed: bool | None = None,
    ) -> None:
        """Report the model's limits and the host's cap on injected text. Zero is for neither."""
        sizes = {
            "window_tokens": window_tokens,
            "output_tokens": output_tokens,
            "cap_bytes": cap_bytes,
        }
        with self._writing() as writing:
            continuity.configure(writing, subscribed, **sizes)

    def describe(
        self,
        *,
        host: str = "",
        branch: str = "",
        files: Iterable[str] = (),
        said: Iterable[Message] = (),
        now: When | None = None,
    ) -> None:
        """Note where a recorded session ran, and the files that it changed.

        A catch-up passes the messages that the files came with, as `said`. If Starkeep was off
        for any of them, the files are not kept.
        """
        paths = (files,) if isinstance(files, str) else tuple(files)
        with self.workspace.writing(now) as writing:
            details = SessionDetails(self.name, host, branch=branch, files=paths)
            times = [writing.now, *(moment(message.time) for message in said if message.time)]
            recording.describe(writing, details, times)

    def compact(self, now: When | None = None) -> None:
        """The host is compacting: checkpoint the task, and give the standing block again next."""
        with self._writing(now) as writing:
            continuity.compact(writing, self.workspace.branch)

    def end(self, now: When | None = None) -> None:
        """Checkpoint the task. The session can still be resumed."""
        with self._writing(now) as writing:
            checkpoints.checkpoint_if_moved_on(writing, self.workspace.branch)

    def fork(self, name: str) -> Session:
        with self._writing() as writing:
            continuity.fork(writing, name)
        return Session(self.workspace, name)

    def holds(self, receipt_ids: Iterable[str]) -> None:
        """Declare the receipts found in this session's history. An unknown one fences it."""
        ids = [receipt_ids] if isinstance(receipt_ids, str) else list(receipt_ids)
        with self._writing() as writing:
            continuity.hold_receipts(writing, ids)

    def hand_off(self, name: str = "", now: When | None = None) -> Session:
        """A clean, new session on the same task."""
        name = name or new_id("s")
        with self._writing(now) as writing:
            continuity.hand_off(writing, name, self.workspace.branch)
        return Session(self.workspace, name)

    def go_on(self) -> None:
        """Lift a fenced session's stop. It still gets no memory."""
        with self._writing() as writing:
            continuity.go_on(writing)

    def hold(self, message_id: str, text: str, now: When | None = None) -> None:
        """Keep input that could not be delivered, for the person to resend."""
        with self._writing(now) as writing:
            continuity.hold(writing, message_id, text)

    def held(self) -> list[HeldInput]:
        return [
            held for held in states.held(self._db, self.workspace.id) if held.session == self.name
        ]

    def release(self, message_id: str) -> None:
        """Drop held input, once it is delivered or no longer wanted."""
        with self._writing() as writing:
            continuity.release(writing, message_id)

    def receipts(self, limit: int = 20) -> list[Receipt]:
        """Latest first."""
        return receipts.latest(self._db, self._served().number, check_limit(limit))

    def take_back(self, receipts: list[Receipt]) -> None:
        """Count these receipts, latest first, as never delivered."""
        if receipts:
            with self._writing() as writing:
                continuity.take_back(writing, receipts)

    def broadcasts(self, after: int = 0) -> list[Change]:
        """Changes made elsewhere that it may hear of, after that place in the change log."""
        return news.broadcasts(
            self._db, self.workspace.reader(self.name, owner=False), self._served(), after
        )
