"""One project's memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from starkeep.api.session import Session
from starkeep.context import serving
from starkeep.domain.clock import When, moment
from starkeep.domain.errors import StoreUnavailableError
from starkeep.domain.hits import Context, Hit, check_limit
from starkeep.domain.memories import Claim, Link, Memory, Saved, chosen
from starkeep.domain.messages import Message, SessionSummary, StoredMessage, check_session
from starkeep.domain.startup import LateModule
from starkeep.domain.workspaces import OffPeriod, Reader, WorkspaceRecord
from starkeep.memory import recording, workspaces
from starkeep.memory.places import Place
from starkeep.memory.recording import Tally
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.library import BULK_TAIL, LONG_TAIL, Library
from starkeep.recall.survey import Filters
from starkeep.store import messages as stored_messages

if TYPE_CHECKING:
    from starkeep.api import review, settings, tasks
    from starkeep.api.review import Review
    from starkeep.api.settings import Settings
    from starkeep.api.tasks import Tasks
    from starkeep.context import status as session_status
    from starkeep.context import turn_log
    from starkeep.context.status import SessionStatus
    from starkeep.context.turn_log import LoggedTurn
    from starkeep.forgetting import erase as erasing
    from starkeep.forgetting import forget as forgetting
    from starkeep.forgetting import revoke as revoking
    from starkeep.forgetting import tidying
    from starkeep.forgetting.erase import Erased
    from starkeep.forgetting.revoke import Revoked
    from starkeep.memory import (
        activity,
        browsing,
        distilling,
        evidence,
        lookup,
        managing,
        merging,
        promotion,
        saving,
    )
    from starkeep.memory.browsing import MemoryDetails, Stats
    from starkeep.memory.distilling import DistilUsage
    from starkeep.memory.evidence import Page
    from starkeep.recall import asking
else:
    review = LateModule("api.review")
    settings = LateModule("api.settings")
    tasks = LateModule("api.tasks")
    turn_log = LateModule("context.turn_log")
    session_status = LateModule("context.status")
    erasing = LateModule("forgetting.erase")
    forgetting = LateModule("forgetting.forget")
    revoking = LateModule("forgetting.revoke")
    tidying = LateModule("forgetting.tidying")
    activity = LateModule("memory.activity")
    browsing = LateModule("memory.browsing")
    distilling = LateModule("memory.distilling")
    evidence = LateModule("memory.evidence")
    lookup = LateModule("memory.lookup")
    managing = LateModule("memory.managing")
    merging = LateModule("memory.merging")
    promotion = LateModule("memory.promotion")
    saving = LateModule("memory.saving")
    asking = LateModule("recall.asking")


class Workspace:
    """Wherever a method takes `now`, None is the present and a naive time is local."""

    def __init__(self, library: Library, where: Place | WorkspaceRecord) -> None:
        self.library = library
        self.where = where

    def stored(self) -> WorkspaceRecord | None:
        """None until something has been written here."""
        return workspaces.recognise(self.library.db, self.where)

    def _ensured(self) -> WorkspaceRecord:
        return workspaces.ensure(self.library.db, self.where)

    @property
    def id(self) -> str:
        record = self.stored()
        return record.id if record else ""

    @property
    def path(self) -> str:
        return self.where.path

    @property
    def branch(self) -> str:
        """The git branch that is checked out in its folder."""
        return self.where.branch if isinstance(self.where, Place) else ""

    @property
    def is_on(self) -> bool:
        return not self.off_periods()

    def off_periods(self, now: When | None = None) -> list[OffPeriod]:
        """Those that keep the whole of it off: its own, and those for everywhere."""
        return workspaces.off_now(self.library.db, self.reader().workspace_id, moment(now))

    @property
    def tasks(self) -> Tasks:
        return tasks.Tasks(self)

    @property
    def settings(self) -> Settings:
        return settings.Settings(self)

    @property
    def review(self) -> Review:
        return review.Review(self)

    def reader(self, session: str = "", *, owner: bool = True) -> Reader:
        return workspaces.session_reader(self.library.db, self.stored(), session, owner=owner)

    def session(self, name: str) -> Session:
        return Session(self, check_session(name))

    def sessions(self) -> list[SessionStatus]:
        """Every session that has been served, with its task, budget and fence."""
        return session_status.statuses(self.library.db, self.reader().workspace_id)

    @contextmanager
    def writing(
        self,
        now: When | None = None,
        session: str = "",
        *,
        create: bool = False,
        owner: bool = True,
        tail: int = LONG_TAIL,
    ) -> Iterator[Writing]:
        """One transaction. Afterwards the indexes catch up, if they are far enough behind."""
        db = self.library.db
        with db.writing():
            record = self._ensured() if create else self.stored()
            reader = workspaces.session_reader(db, record, session, owner=owner)
            yield Writing(self.library, reader, moment(now))
        # It has been saved, and must not seem to have failed.
        with suppress(StoreUnavailableError):
            self.library.catch_up(layout.shelves_read_in(reader.workspace_id), tail)

    def create(self) -> str:
        """Make sure that the workspace exists, and return its id."""
        with self.writing(create=True) as writing:
            return writing.reader.workspace_id

    def record(self, messages: Iterable[Message]) -> Tally:
        """Keep what was said, and capture what it asks to be remembered. Repeats are harmless."""
        tally, now = Tally(), moment()
        said = recording.checked(self.library.db, self.id, messages, now)
        for batch, is_last in recording.batches(said, now):
            with self.writing(
                now, create=True, tail=LONG_TAIL if is_last else BULK_TAIL
            ) as writing:
                recording.record(writing, batch, tally)
        # After the person's words, a chat is waiting for its context.
        if tally.messages and self.library.indexing and said[-1].speaker != "user":
            tidying.tidy_if_due(self.library.db, now)
        return tally

    def remember(
        self,
        text: str,
        *,
        title: str | None = None,
        kind: str | None = None,
        layer: str | None = None,
        tags: Iterable[str] | None = None,
        weight: float | None = None,
        pin: bool | None = None,
        todo: str | None = None,
        scope: str | None = None,
        targets: Iterable[str] | None = None,
        broadcast: bool | None = None,
        embed: bool | None = None,
        claims: Iterable[Claim] | None = None,
        valid_from: When | None = None,
        valid_to: When | None = None,
        replaces: str | None = None,
        closes: str | None = None,
        now: When | None = None,
    ) -> Saved:
        """Save a memory. `replaces` corrects another, and `closes` marks a todo as done."""
        given = saving.given(
            title=title, kind=kind, layer=layer, tags=tags, weight=weight, pinned=pin,
            todo=todo, scope=scope, targets=targets, broadcast=broadcast, claims=claims,
            valid_from=valid_from, valid_to=valid_to, embed=embed,
        )  # fmt: skip
        with self.writing(now, create=True) as writing:
            return saving.save(writing, saving.Draft(text, given, {}, (), replaces, closes))

    def edit(
        self,
        memory_id: str,
        *,
        expected_revision: int | None = None,
        now: When | None = None,
        **changes: Any,
    ) -> Memory:
        """Change `text`, or any field that `remember` takes. The old revision stays in history."""
        changes["pinned"] = changes.pop("pin", None)
        with self.writing(now, create=True) as writing:
            memory = lookup.current_memory(writing.db, writing.reader, memory_id)
            return saving.edit(writing, memory, saving.given(**changes), expected_revision)

    def pin(self, memory_id: str, pinned: bool | None = None) -> Memory:
        """Without a value, toggle."""
        with self.writing() as writing:
            memory = lookup.current_memory(writing.db, writing.reader, memory_id)
            pinned = not memory.pinned if pinned is None else pinned
            return writing.revise(memory, "pinned" if pinned else "unpinned", pinned=pinned)

    def link(self, source: str, target: str, *, kind: str = "related", weight: float = 0.6) -> Link:
        with self.writing() as writing:
            one, other = (
                lookup.current_memory(writing.db, writing.reader, i).id for i in (source, target)
            )
            return writing.link(Link(one, other, kind, weight))

    def unlink(self, source: str, target: str) -> Link:
        with self.writing() as writing:
            one, other = (
                lookup.current_memory(writing.db, writing.reader, i).id for i in (source, target)
            )
            return writing.unlink(one, other)

    def merge(self, *memory_ids: str, now: When | None = None) -> Memory:
        """Join memories into the oldest of them, and return that one."""
        with self.writing(now) as writing:
            return merging.merge(writing, list(memory_ids))

    def forget(self, *ids: str, now: When | None = None) -> list[str]:
        """Take memories or messages out of recall. Returns the ids of all that went."""
        with self.writing(now) as writing:
            return forgetting.set_status(writing, list(ids), forgetting.FORGOTTEN)

    def archive(self, *ids: str, now: When | None = None) -> list[str]:
        """Like `forget`, but with no tombstone: an import may bring the same text again."""
        with self.writing(now) as writing:
            return forgetting.set_status(writing, list(ids), forgetting.ARCHIVED)

    def unforget(self, *ids: str) -> list[str]:
        """Bring back what was forgotten or archived."""
        with self.writing() as writing:
            return forgetting.set_status(writing, list(ids), forgetting.ACTIVE)

    def revoke(self, record_id: str, *, now: When | None = None) -> Revoked:
        """Disown a message: quarantine what cites it, and fence the sessions that saw it."""
        with self.writing(now) as writing:
            return revoking.revoke(writing, record_id)

    def erase(self, *ids: str, preview: bool = False) -> Erased:
        """Remove memories, messages or tasks, and their echoes, from every file in the home."""
        plan = partial(erasing.of_records, ids)
        return erasing.erase(self.library, self.reader(), plan, preview=preview)

    def erase_workspace(self, *, preview: bool = False) -> Erased:
        """Erase everything of this workspace, the global memories saved in it included."""
        return erasing.erase(self.library, self.reader(), erasing.of_workspace, preview=preview)

    def promote(self, message_id: str, *, now: When | None = None) -> Saved:
        """Make a memory of a whole message, such as a tool's output."""
        with self.writing(now) as writing:
            return promotion.promote(writing, message_id)

    def tool_outputs(self, limit: int = 200) -> list[StoredMessage]:
        """The latest, for choosing what to promote."""
        home = self.reader().workspace_id
        return list(
            stored_messages.latest_tool_output(self.library.db, home, check_limit(limit)).values()
        )

    def read(self, message_id: str, offset: int = 0) -> Page:
        """One page of a message, with the hash of the whole."""
        return evidence.read(self.library.db, self.reader(), message_id, offset)

    def search(
        self,
        query: str,
        limit: int = 10,
        now: When | None = None,
        *,
        before: When | None = None,
        kind: str = "",
        layer: str = "",
        file: str = "",
        session: str = "",
        everywhere: bool = False,
        reinforce: bool = False,
    ) -> list[Hit]:
        """Memories and messages, best first. With `reinforce`, the memories found grow stronger."""
        chosen(kind=kind, layer=layer)
        filters = Filters(None if before is None else moment(before), kind, layer)
        readers = [self.reader(session)]
        if everywhere:
            readers += workspaces.other_readers(self.library.db, readers[0])
        hits = asking.ask(self.library, readers, query, limit, moment(now), filters, file)
        if reinforce and any(hit.type == "memory" for hit in hits):
            with self.writing(now) as writing:
                activity.reinforce(writing, [hit.id for hit in hits])
        return hits

    def preview(self, prompt: str, now: When | None = None) -> Context:
        """What a new session would be given for this prompt. Nothing is recorded."""
        return serving.preview(self.library, self.reader(owner=False), prompt, moment(now))

    def show(self, record_id: str, *, now: When | None = None) -> MemoryDetails | StoredMessage:
        """A memory with its links, evidence and history, or a message."""
        return browsing.show(self.library.db, self.reader(), record_id, moment(now))

    def memories(
        self,
        *,
        kind: str = "",
        layer: str = "",
        scope: str = "",
        todo: str = "",
        status: str = "active",
        limit: int | None = None,
        session: str = "",
    ) -> list[Memory]:
        """Last updated first. With a session, only what it may read now: if fenced, nothing."""
        equal = chosen(kind=kind, layer=layer, scope=scope, todo=todo, status=status)
        if session and self.session(session).status().state.fence:
            return []
        reader = replace(self.reader(session, owner=not session), now=moment() if session else None)
        listed = browsing.listed(self.library.db, reader, equal)
        return list(islice(listed, None if limit is None else check_limit(limit)))

    def recent(self, limit: int = 10) -> list[SessionSummary]:
        return browsing.recent(self.library.db, self.reader(), check_limit(limit))

    def stats(self, *, now: When | None = None) -> Stats:
        reader = self.reader()
        return browsing.stats(self.library.db, reader, [reader.workspace_id], moment(now))

    def switch(self, *, on: bool, until: When | None = None, now: When | None = None) -> None:
        """Stop or resume capture and recall here. What is said while off is never stored.

        While Starkeep is off everywhere, turning it on makes this workspace an exception.
        """
        end = None if until is None else moment(until)
        with self.writing(now, create=True) as writing:
            workspaces.switch(writing.db, writing.reader.workspace_id, on, writing.now, until=end)

    def log(self, limit: int = 10, *, session: str = "") -> list[LoggedTurn]:
        """The latest turns, latest first: what each was given and what was saved from it."""
        name = session and check_session(session)
        return turn_log.latest_turns(
            self.library.db, self.reader(), name, check_limit(limit), moment()
        )

    def distil_usage(self, now: When | None = None) -> DistilUsage:
        return distilling.usage(self.library.db, self.reader().workspace_id, moment(now))

    def rename(self, name: str) -> None:
        with self.writing(create=True) as writing:
            managing.rename(writing, name)

    def seal(self, sealed: bool = True) -> None:
        """A sealed workspace shares nothing with the others, in either direction."""
        with self.writing(create=True) as writing:
            managing.seal(writing, sealed)

    def attach(self, path: str) -> None:
        """Make another folder, such as the place that the project moved to, part of this one."""
        with self.writing(create=True) as writing:
            managing.attach(writing, path)

    def absorb(self, other: Workspace) -> None:
        """Merge another workspace into this one."""
        with self.library.db.long_job(), self.writing(create=True) as writing:
            managing.merge(writing, other.stored())
        self.library.sweep()
