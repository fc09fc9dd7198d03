"""Taking in tasks. Lists keep what either side added; a lost text waits as a proposal."""

from dataclasses import replace
from operator import itemgetter

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.ids import derived_id
from starkeep.domain.messages import OWNER_SESSION
from starkeep.domain.plain import from_plain, to_json
from starkeep.domain.sessions import Proposal
from starkeep.domain.tasks import (
    CONTRACT,
    LIST_FIELDS,
    TASK_CONFLICT,
    TEXT_FIELDS,
    Task,
    TaskRevision,
)
from starkeep.forgetting.revoke import release_tasks
from starkeep.formats.exported import clean_task
from starkeep.memory import exposure
from starkeep.memory.cleaning import clean
from starkeep.store import changes, erasing, messages, proposals, states, syncing, tasks
from starkeep.sync import parts
from starkeep.sync.intake import Intake
from starkeep.sync.ledger import MERGED
from starkeep.sync.lines import Line
from starkeep.sync.merging import Merge
from starkeep.sync.naming import cited
from starkeep.sync.parts import HISTORY, WHOLE, Plain
from starkeep.tasks.binding import TASK_MOVED

_REASON = "Two machines changed this task at once. Approve to use this side's {} instead."


def take_task(intake: Intake, line: Line) -> None:
    db, entry = intake.db, intake.entry(line, line.version.key)
    stored, mine = tasks.get(db, entry.key), intake.book.current([entry]).get(entry.key)
    if stored and not mine:
        return
    if line.record is None or intake.book.is_erased(entry):
        intake.reach.tasks |= {stored.id: stored} if stored else {}
        intake.bury(entry, line)
        return
    intake.require(cited("task", line.record))
    merge = intake.merge(entry, parts.split("task", mine) if mine else {}, line)
    if not merge:
        return
    lost = _reconcile(merge, mine, intake.knew) if mine else []
    if not merge.needs_storing:
        return
    task = _store(intake, merge, mine, stored)
    intake.done([merge])
    for name in lost:
        _propose(intake, merge, task, name)
    ids = list(task.rests_on)
    if gone := {m.id for m in messages.by_ids(db, ids).values() if m.status == "revoked"}:
        release_tasks(intake.book.writing(task.workspace_id), gone)


def _reconcile(merge: Merge, mine: Plain, knew: tuple[str, ...]) -> list[str]:
    """Returns the fields whose losing side found no room."""
    lost = []
    for name in TEXT_FIELDS:
        loser = merge.sides(name)[1]
        is_other = loser[name][name] not in ("", merge.values[name][name])
        if is_other and merge.is_unseen(loser, name, itemgetter(name)):
            lost.append(name)
    for name in (*LIST_FIELDS, "quoted"):
        united = merge.united(name)
        try:
            from_plain(Task, parts.joined(mine, merge.values) | united).check()
        except InvalidInputError:
            lost += [name] * (name != "evidence")
        else:
            merge.widen(name, united)
    accepter, state = merge.sides("status")[0], merge.values["status"]
    if state["accepted"] and any(accepter[name] != merge.values[name] for name in CONTRACT):
        status = "verifying" if state["status"] == "completed" else state["status"]
        merge.overrule("status", {"status": status, "accepted": []}, knew)
    return lost


def _revision(plain: Plain) -> TaskRevision:
    revision = from_plain(TaskRevision, plain)
    return replace(revision, task=clean_task(revision.task))


def _store(intake: Intake, merge: Merge, mine: Plain | None, stored: Task | None) -> Task:
    db, (record, new, rewritten) = intake.db, intake.localised(merge, mine)
    task = clean_task(from_plain(Task, record))
    if stored and stored.workspace_id != task.workspace_id:
        bound = states.of_task(db, task.id)
        for served in bound:
            states.put(db, served.number, replace(served.state, task=""))
        told = [s.number for s in bound if s.state.told and s.state.told.contract]
        exposure.fence(db, told, TASK_MOVED)
    tasks.put(db, task)
    for revision in rewritten:
        erasing.rewrite_task_revision(db, _revision(revision))
    if merge.rewrites_history:
        for own in (r for r in tasks.revisions(db, task.id) if r.action == MERGED):
            shown = replace(task, revision=own.task.revision)
            erasing.rewrite_task_revision(db, replace(own, task=shown))
        intake.note_cut(merge)
    for revision in new:
        tasks.add_revision(db, _revision(revision))
    action = new[-1]["action"] if new else MERGED
    changes.log(db, task.workspace_id, "task", task.id, action, task.revision)
    return task


def _propose(intake: Intake, merge: Merge, task: Task, name: str) -> None:
    """Under an id and a time that any machine that sees the conflict would give."""
    loser = merge.sides(name)[1]
    own_id = derived_id("p", task.id, merge.stamp_of(loser, name))
    if not syncing.by_keys(intake.db, [own_id]):
        arguments = to_json({"task": task.id, name: loser[name][name]})
        reason = _REASON.format(name.replace("_", " "))
        past = (entry for part, entry in loser.items() if part.startswith(HISTORY))
        times = [moment(e["time"]) for e in past if e["task"][name] == loser[name][name]]
        written = min(times, default=task.updated_at)
        fields = (OWNER_SESSION, TASK_CONFLICT, clean(arguments), reason, written)
        proposals.add(intake.db, Proposal(own_id, task.workspace_id, *fields))
        intake.counts.conflicts += 1


def take_proposal(intake: Intake, line: Line) -> None:
    db, entry = intake.db, intake.entry(line, line.version.key)
    if line.record and line.record["tool"] != TASK_CONFLICT:
        return
    current = intake.book.current([entry])
    mine = current.get(entry.key)
    merge = intake.merge(entry, {WHOLE: mine} if current else {}, line)
    if not merge or not merge.is_news:
        return
    own = {"workspace_id": entry.workspace_id}
    if mine:
        proposals.delete(db, from_plain(Proposal, mine | own), MERGED)
        if merge.is_cut:
            intake.note_cut(merge)
    if merged := merge.values[WHOLE]:
        proposal = from_plain(Proposal, merged | own)
        proposals.add(db, replace(proposal, arguments=clean(proposal.arguments)))
        intake.counts.conflicts += not mine
    intake.done([merge])
