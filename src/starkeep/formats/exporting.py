"""The records of an export, read from one moment of the store."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from starkeep.domain.memories import Memory
from starkeep.domain.plain import to_plain
from starkeep.domain.policy import Policy
from starkeep.domain.sessions import HeldInput
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import Reader, WorkspaceRecord
from starkeep.formats.exported import SIZES, ExportedReceipt, ExportedSettings, ExportedState
from starkeep.formats.selection import Selection
from starkeep.memory.writing import every_memory
from starkeep.store import (
    exclusions,
    exporting,
    links,
    memories,
    proposals,
    receipts,
    sessions,
    settings,
    states,
    tasks,
    workspaces,
)
from starkeep.store.database import Database
from starkeep.store.states import Served

Records = Iterator[tuple[str, dict[str, Any]]]

_EVERY_RECEIPT = 2**62


def records(db: Database, reader: Reader | None, wanted: Selection) -> Records:
    """In an order in which each record names only what came before it."""
    homes = homes_of(db, reader)
    export = _Export(db, reader, wanted)
    for home in homes:
        yield "workspace", to_plain(home) | {"keys": workspaces.keys_of(db, home.id)}
    for home in homes:
        yield from export.messages(home.id)
    yield from export.memories()
    for home in homes:
        yield from export.tasks(home.id)
        yield from export.work(home.id) if wanted.is_everything else ()
    if not wanted.is_everything:
        return
    ids = {"", *(home.id for home in homes)}
    for name, found in (
        ("tombstone", exclusions.tombstones(db)),
        ("off_period", exclusions.off_periods(db)),
    ):
        yield from ((name, to_plain(r)) for r in found if r.workspace_id in ids)


def homes_of(db: Database, reader: Reader | None) -> list[WorkspaceRecord]:
    return [w for w in workspaces.everything(db) if not reader or w.id == reader.workspace_id]


@dataclass(slots=True)
class _Export:
    db: Database
    reader: Reader | None
    wanted: Selection
    _own: set[str] = field(default_factory=set)
    """For an export of one workspace, the ids that it may name."""
    _spoke: set[int] = field(default_factory=set)
    _said: set[str] = field(default_factory=set)
    """For a filtered export, its messages: a quote of any other is left out."""

    def _names(self, record_id: str) -> bool:
        return not self.reader or record_id in self._own

    def messages(self, home: str) -> Records:
        for number, details in sessions.details(self.db, home):
            for _, message in self.wanted.messages(self.db, number, details.name):
                self._spoke.add(number)
                if self.reader:
                    self._own.add(message.id)
                if not self.wanted.is_everything:
                    self._said.add(message.id)
                yield "message", to_plain(message)
            if number in self._spoke:
                yield "session", to_plain(details) | {"workspace_id": home}

    def memories(self) -> Records:
        db, reader = self.db, self.reader
        chosen = {
            memory.id
            for memory in every_memory(db)
            if self.wanted.has_memory(memory)
            if not reader or reader.may_manage(memory)
        }
        self._own |= chosen
        if reader:
            self._own |= {t.id for t in tasks.of_workspace(db, reader.workspace_id, closed=True)}
        for memory in (memory for memory in every_memory(db) if memory.id in chosen):
            history = [
                replace(revision, memory=self._narrowed(revision.memory))
                for revision in memories.revisions(db, memory.id)
                if not reader or reader.may_manage(revision.memory)
            ]
            shown = self._narrowed(memory)
            if not self.wanted.is_everything:
                quotes = tuple(quote for quote in shown.quotes if quote.message in self._said)
                shown = replace(shown, quotes=quotes)
            yield "memory", to_plain(shown) | {"history": to_plain(history)}
        for link in links.everything(db):
            if link.source in chosen and link.target in chosen:
                yield "link", to_plain(link)

    def _narrowed(self, memory: Memory) -> Memory:
        """What is shared does not say where else it came from or goes."""
        if not self.reader:
            return memory
        home = self.reader.workspace_id
        return replace(
            memory,
            workspace_id=home if memory.workspace_id == home else "",
            targets=(home,) if memory.scope == "selected" else memory.targets,
            quotes=tuple(quote for quote in memory.quotes if self._names(quote.message)),
            task=memory.task if self._names(memory.task) else "",
            successor=memory.successor if self._names(memory.successor) else "",
        )

    def tasks(self, home: str) -> Records:
        db = self.db
        for task in sorted(self.wanted.tasks(db, home), key=lambda task: task.id):
            history = tasks.revisions(db, task.id)
            shown = [r for r in history if not self.reader or r.task.workspace_id == home]
            yield "task", to_plain(task) | {"history": to_plain(shown)}

    def work(self, home: str) -> Records:
        db = self.db
        details, held = dict(sessions.details(db, home)), states.held(db, home)
        for served in sorted(states.by_numbers(db, list(details)), key=lambda served: served.name):
            state = self._state(served, held)
            if state != ExportedState(workspace_id=home, session=served.name):
                yield "state", to_plain(state)
                if served.number not in self._spoke:
                    yield "session", to_plain(details[served.number]) | {"workspace_id": home}
        for proposal in proposals.of_workspace(db, home):
            yield "proposal", to_plain(proposal)
        # Revision zero is the defaults.
        policies = tuple(settings.versions(db, home, Policy)[1:])
        weights = tuple(settings.versions(db, home, Weights)[1:])
        if policies or weights:
            yield "settings", to_plain(ExportedSettings(home, policies, weights))

    def _state(self, served: Served, held: list[HeldInput]) -> ExportedState:
        db, number, state = self.db, served.number, served.state
        seen = {
            i: epoch
            for i, epoch in sorted(exporting.exposures(db, number).items())
            if self._names(i)
        }
        withdrawals = (
            fact if self._names(fact.object_id) else replace(fact, object_id="")
            for fact in receipts.withdrawals(db, [number])[number]
        )
        parent = states.get(db, served.workspace_id, state.parent)
        return ExportedState(
            workspace_id=served.workspace_id,
            session=served.name,
            task=state.task,
            subscribed=state.subscribed,
            fence=state.fence,
            goes_on=state.goes_on,
            parent=state.parent,
            forked_after=exporting.message_id_at(db, parent.number, state.forked_at),
            compacted_after=exporting.message_id_at(db, number, state.compacted_at),
            begun=state.told is not None,
            saw_contract=bool(state.told and state.told.contract),
            given=tuple(i for i, epoch in seen.items() if epoch == state.epoch),
            glimpsed=tuple(i for i, epoch in seen.items() if epoch != state.epoch),
            withdrawals=tuple(sorted(withdrawals, key=lambda fact: (fact.object_id, fact.print))),
            held=tuple(each for each in held if each.session == served.name),
            receipts=tuple(
                ExportedReceipt(
                    id=r.id,
                    time=r.time,
                    turn=r.turn,
                    tool=r.tool,
                    size_bytes=r.size_bytes,
                    given=tuple(filter(self._names, r.given)),
                    glimpsed=tuple(filter(self._names, r.glimpsed)),
                )
                for r in reversed(receipts.latest(db, number, _EVERY_RECEIPT))
            ),
            **{name: getattr(state, name) for name in SIZES},
        )
