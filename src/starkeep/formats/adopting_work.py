"""Taking in an export's tasks, sessions' states, proposals and settings.

Each change is logged in the import's name, which is how undo finds it.
"""

import json
from dataclasses import replace
from datetime import datetime
from typing import Any

from starkeep.domain.clock import EPOCH
from starkeep.domain.messages import USER
from starkeep.domain.plain import to_json
from starkeep.domain.policy import Policy
from starkeep.domain.receipts import Receipt, Withdrawal
from starkeep.domain.sessions import Proposal, SessionState, Told
from starkeep.domain.tasks import OWNER, Cited, Task, TaskRevision
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import in_force
from starkeep.forgetting.revoke import SAW_REVOKED, release_tasks
from starkeep.forgetting.undo import ImportTally
from starkeep.formats.adopting import Adoption
from starkeep.formats.erased import is_same_change, scrubbed_history
from starkeep.formats.exported import (
    SIZES,
    ExportedSettings,
    ExportedState,
    ExportedTask,
    clean_task,
)
from starkeep.memory import exposure
from starkeep.memory.cleaning import clean, clean_message, cut
from starkeep.memory.recording import ALREADY_STORED, ERASED_HERE
from starkeep.memory.sessions import served_in
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.store import (
    changes,
    exclusions,
    exporting,
    memories,
    messages,
    proposals,
    receipts,
    settings,
    states,
    tasks,
    workspaces,
)
from starkeep.store.settings import Setting
from starkeep.store.states import Served
from starkeep.tasks.binding import move
from starkeep.text.echoes import withdrawal

# It equals no contract's hash, and only says that one was given.
_SOME_CONTRACT = "imported"


def adopt(
    adoption: Adoption,
    writing: Writing,
    item: ExportedSettings | ExportedTask | ExportedState | Proposal,
    tally: ImportTally,
) -> None:
    at_home = replace(writing, reader=reader_in(adoption.workspaces[item.workspace_id]))
    erased = Tombstones(writing.db, at_home.reader.workspace_id)
    if erased.bars_record(getattr(item, "id", ""), _time_of(item) or adoption.exported_at):
        tally.reasons[ERASED_HERE] += 1
        return
    work = _Work(adoption, at_home, erased, tally)
    match item:
        case ExportedSettings():
            work.versions(Policy, item.policies)
            work.versions(Weights, item.weights)
        case ExportedTask():
            work.task(item)
        case ExportedState():
            work.state(item)
        case Proposal():
            work.proposal(item)


def _time_of(item: object) -> datetime | None:
    if isinstance(item, Task):
        return item.created_at
    return item.time if isinstance(item, Proposal) else None


class _Work:
    def __init__(
        self, adoption: Adoption, writing: Writing, erased: Tombstones, tally: ImportTally
    ) -> None:
        self._erased = erased
        self._adoption, self._writing, self._tally = adoption, writing, tally
        self._db, self._home = writing.db, writing.reader.workspace_id

    def _log(
        self, type: str, object_id: object, action: str = "imported", revision: int = 0
    ) -> None:
        signed = self._writing.import_id or ""
        changes.log(self._db, self._home, type, str(object_id), action, revision, signed)

    def versions(self, kind: type[Setting], theirs: tuple[Setting, ...]) -> None:
        """Versions have no dates, so only a continuation of this store's own is newer."""
        ours = settings.versions(self._db, self._home, kind)[1:]
        if list(theirs[: len(ours)]) != ours[: len(theirs)]:
            self._tally.reasons["settings that were changed here"] += 1
            return
        for version in theirs[len(ours) :]:
            settings.add(self._db, self._home, version)
            self._log(kind.__name__.lower(), self._home, revision=version.revision)
            self._tally.others += 1

    def proposal(self, item: Proposal) -> None:
        db = self._db
        decided = (
            self._adoption.last_done(db, item.id, a) for a in ("approved", "rejected", "erased")
        )
        if any(decided) or any(p.id == item.id for p in proposals.of_workspace(db, self._home)):
            self._tally.reasons[ALREADY_STORED] += 1
            return
        stated = f"{to_json(json.loads(item.arguments))} {item.reason}"
        if self._erased.scrub(stated, item.time) != stated:
            self._tally.reasons[ERASED_HERE] += 1
            return
        arguments = {name: self._argument(v) for name, v in json.loads(item.arguments).items()}
        text = item.arguments if arguments == json.loads(item.arguments) else to_json(arguments)
        proposals.add(
            db, replace(item, workspace_id=self._home, arguments=text, reason=clean(item.reason))
        )
        self._log("proposal", item.id)
        self._tally.others += 1

    def _argument(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._argument(each) for each in value]
        return self._adoption.id_here(clean(value)) if isinstance(value, str) else value

    def task(self, item: ExportedTask) -> None:
        db, stored = self._db, tasks.get(self._db, item.id)
        task = self._placed(item)
        theirs = [
            TaskRevision(clean(r.action), r.actor, r.time, self._placed(r.task))
            for r in item.history
        ]
        time = theirs[-1].time if theirs else task.updated_at
        if not theirs or theirs[-1].task != task:
            theirs = [r for r in theirs if r.task.revision < task.revision]
            theirs.append(TaskRevision("imported", OWNER, time, task))
        ours = tasks.revisions(db, task.id)
        theirs = scrubbed_history(self._erased, theirs, ours)
        new = self._newer(stored, ours, theirs) if stored else theirs
        if not new:
            self._tally.reasons[ALREADY_STORED] += 1
            return
        tasks.put(db, new[-1].task)
        for revision in new:
            tasks.add_revision(db, revision)
            self._log("task", task.id, revision=revision.task.revision)
        self._tally.updated += bool(stored)
        self._tally.tasks += not stored
        cited = messages.by_ids(db, list(task.rests_on)).values()
        if revoked := {m.id for m in cited if m.status in ("revoked", "erased")}:
            release_tasks(self._writing, revoked)

    def _newer(
        self, stored: Task, ours: list[TaskRevision], theirs: list[TaskRevision]
    ) -> list[TaskRevision]:
        """The revisions to add: the rest of a shared history, or the later of two last words."""
        last = theirs[-1]
        if any(is_same_change(last, revision) for revision in ours):
            return []
        follows = any(is_same_change(ours[-1], revision) for revision in theirs)
        if not follows and (last.time, last.task.revision) <= (ours[-1].time, stored.revision):
            return []
        if follows and stored.workspace_id == self._home:
            return [revision for revision in theirs if revision.task.revision > stored.revision]
        task = last.task
        if stored.workspace_id != self._home:
            reader = reader_in(workspaces.get(self._db, stored.workspace_id))
            to = workspaces.get(self._db, self._home)
            if to and not reader.sealed:
                stored = move(replace(self._writing, reader=reader), stored, to)
            task = replace(task, workspace_id=stored.workspace_id)
        task = replace(task, revision=max(stored.revision + 1, task.revision))
        return [replace(last, action="imported", task=task)]

    def _placed(self, item: Task) -> Task:
        task, here = clean_task(item), self._adoption.id_here
        return replace(
            task,
            workspace_id=self._adoption.home(task.workspace_id),
            evidence=tuple(map(here, task.evidence)),
            last_answer=here(task.last_answer),
            accepted=tuple(Cited(line.text, here(line.message)) for line in task.accepted),
            quoted=tuple(Cited(line.text, here(line.message)) for line in task.quoted),
        )

    def state(self, item: ExportedState) -> None:
        """A session that has a state here keeps it, and gains a fence and what it saw there."""
        db, served = self._db, served_in(self._writing, item.session)
        number, is_new = served.number, served.state == SessionState()
        last_import = None if is_new else self._adoption.last_done(db, str(number), "imported")
        state = self._fresh_state(served, item) if is_new else served.state
        if item.fence and not state.fence:
            state = replace(state, fence=clean(item.fence), goes_on=item.goes_on)
        if self._may_bind(served, item.task):
            state = replace(state, task=item.task)
            self._log("session", number, "bound")
        if state != served.state:
            states.put(db, number, state)
        served = served._replace(state=state)
        gained = self._add_withdrawals(served, item)
        gained |= self._add_seen(served, item, is_new)
        gained |= self._add_held(served, item, last_import)
        if is_new and (gained or state != SessionState()):
            self._log("session", number)
            self._tally.others += 1

    def _fresh_state(self, served: Served, item: ExportedState) -> SessionState:
        """As after a compaction, so that its next turn gets the whole standing block."""
        db, parent = self._db, states.get(self._db, self._home, item.parent)
        forked_at = exporting.position_of(db, parent.number, item.forked_after)
        told = Told(changes.head(db), contract=_SOME_CONTRACT * item.saw_contract)
        return SessionState(
            subscribed=item.subscribed,
            parent=item.parent,
            forked_at=forked_at or (parent.positions if item.forked_after else 0),
            compacted_at=exporting.position_of(db, served.number, item.compacted_after),
            epoch=int(item.begun),
            told=told if item.begun else None,
            **{name: getattr(item, name) for name in SIZES},
        )

    def _may_bind(self, served: Served, task_id: str) -> bool:
        wanted, current = (tasks.get(self._db, i) for i in (task_id, served.state.task))
        if not wanted or wanted.workspace_id != self._home:
            return False
        if current:
            return wanted.is_open and not current.is_open
        return not self._adoption.last_done(self._db, str(served.number), "unbound")

    def _add_withdrawals(self, served: Served, item: ExportedState) -> bool:
        had = receipts.withdrawals(self._db, [served.number])[served.number]
        known = {(object_id, fact.print) for fact in had for object_id in (fact.object_id, "")}
        facts = (
            replace(w, object_id=self._adoption.id_here(w.object_id)) for w in item.withdrawals
        )
        new = [f for f in facts if (f.object_id, f.print) not in known and not self._is_moot(f)]
        for fact in new:
            receipts.withdraw(self._db, [served.number], fact)
        return bool(new)

    def _is_moot(self, fact: Withdrawal) -> bool:
        """It was erased here, words and all, or restored for the whole workspace to read."""
        if self._erased.bars_record(fact.object_id, self._adoption.exported_at):
            return True
        if memory := memories.get(self._db, fact.object_id):
            is_same = memories.fingerprint(memory.text) == fact.print
            return is_same and self._writing.reader.may_read(memory)
        return self._adoption.is_restored(self._db, fact.object_id)

    def _add_seen(self, served: Served, item: ExportedState, is_new: bool) -> bool:
        db, number, here = self._db, served.number, self._adoption.id_here
        exporting.add_receipts(
            db,
            number,
            [
                Receipt(
                    id=r.id,
                    time=r.time,
                    turn=r.turn,
                    tool=r.tool,
                    epoch=0,
                    size_bytes=r.size_bytes,
                    given=tuple(map(here, r.given)),
                    glimpsed=tuple(map(here, r.glimpsed)),
                )
                for r in item.receipts
            ],
        )
        had = exporting.exposures(db, number)
        new = tuple(i for i in map(here, item.given + item.glimpsed) if i not in had)
        given = tuple(map(here, item.given)) if is_new else ()
        seen = Receipt(id="", time=EPOCH, turn="", epoch=0, size_bytes=0, given=given, glimpsed=new)
        receipts.expose(db, number, seen, served.state.epoch)
        for object_id in self._adoption.overruled.keys() & new:
            text, for_good = self._adoption.overruled[object_id]
            # An erased text must not be kept even as hashed words.
            fact = withdrawal(object_id, memories.fingerprint(text), self._erased.scrub(text))
            reached = exposure.withdraw(db, fact, {number})
            if for_good:
                exposure.fence(db, reached, SAW_REVOKED)
        self._announce_outdated(number, list(new))
        return bool(new or item.receipts)

    def _announce_outdated(self, number: int, seen: list[str]) -> None:
        """The other store may not have told the session yet, so this one does."""
        db = self._db
        prints = {(w.object_id, w.print) for w in receipts.withdrawals(db, [number])[number]}
        for memory in memories.by_ids(db, seen).values():
            now = memories.fingerprint(memory.text)
            if memory.status != "active" or any(i == memory.id and p != now for i, p in prints):
                self._log("memory", memory.id, "edited", memory.revision)
        for message in messages.by_ids(db, seen).values():
            if message.status != "active":
                self._log("message", message.id, message.status)

    def _add_held(self, served: Served, item: ExportedState, since: datetime | None) -> bool:
        """Input from before the last import, or from this store itself, may have been released."""
        if since is None and served.state.turn:
            return False
        off = exclusions.off_periods(self._db, self._home)
        new = [
            replace(
                held, text=cut(USER, self._erased.scrub(clean_message(USER, held.text), held.time))
            )
            for held in item.held
            if held.time > (since or EPOCH) and not in_force(off, served.name, held.time)
        ]
        had = (
            {h.message_id for h in states.held(self._db, self._home) if h.session == served.name}
            if new
            else set()
        )
        new = [held for held in new if held.message_id not in had]
        for held in new:
            states.hold(self._db, served.number, held)
        return bool(new)
