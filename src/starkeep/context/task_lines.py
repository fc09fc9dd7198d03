"""A task as a model is told of it."""

from dataclasses import replace
from datetime import datetime

from starkeep.context.block import Block
from starkeep.context.quoting import dated, inline, quoted, start_of
from starkeep.context.turn import Turn
from starkeep.domain.escaping import escaped
from starkeep.domain.ids import digest
from starkeep.domain.sessions import Told
from starkeep.domain.tasks import CONTRACT, PROGRESS, Task
from starkeep.domain.workspaces import Reader
from starkeep.store import memories, receipts, states
from starkeep.store.database import Database
from starkeep.text.echoes import echo_spans, withdrawal
from starkeep.text.passages import byte_size, excerpt, without_spans

_TITLE_BYTES = (60, 200)
_CAPTION_BYTES = 300
_SHORTEST_CUT_BYTES = 100
_NEXT_STEP_BYTES = 200
TASK_LINES = "lines of the task"
_HEADINGS = {
    "next_action": "Next step noted then",
    "blockers": "Blocked by",
    "acceptance": "Acceptance, [x] if the person accepted it",
    "failed": "Tried and failed",
    "decisions": "Decided",
}


def told_of(told: Told, task: Task | None) -> Told:
    """Once the session has been told of the task as it stands, or that it has none."""
    if task is None:
        return replace(told, task="", revision=0, contract="", progress="")
    return replace(
        told,
        task=task.id,
        revision=task.revision,
        contract=contract_print(task),
        progress=progress_print(task),
    )


def contract_print(task: Task) -> str:
    return _print(task, ("id", "title", *CONTRACT))


def progress_print(task: Task) -> str:
    return _print(task, ("id", "accepted", *PROGRESS))


def _print(task: Task, names: tuple[str, ...]) -> str:
    return digest(repr([getattr(task, name) for name in names]))[:16]


def without_echoes(db: Database, reader: Reader, task: Task) -> Task:
    """Progress that a model wrote can repeat a fact that has since been withdrawn or expired."""
    if not task.unverified:
        return task
    sessions = states.numbers_of_task(db, task.id)
    facts = {fact for some in receipts.withdrawals(db, sessions).values() for fact in some}
    for _, memory in memories.lapsing_known_to(db, sessions, reader.sealed):
        if not reader.may_read(memory):
            facts.add(withdrawal(memory.id, "", memory.text))
    if not facts:
        return task

    def shown(text: str) -> str:
        blanked = without_spans(text, echo_spans(text, facts))
        return excerpt(blanked) if blanked.strip("\0 ") else ""

    def each(items: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(shown, items)))

    return replace(
        task,
        next_action=shown(task.next_action),
        blockers=each(task.blockers),
        decisions=each(task.decisions),
        failed=each(task.failed),
    )


def _caption(task: Task, now: datetime) -> str:
    branch = f", branch {inline(task.branch)}" if task.branch else ""
    return f"{task.id} ({task.status}{branch}, last worked on {dated(task.updated_at, now)})"


def _cited(task: Task) -> list[str]:
    return [cited.message for cited in task.quoted]


def _title(task: Task, max_bytes: int) -> str:
    return start_of(escaped(task.title), max_bytes) + " (title unverified)" * task.named_by_model


def add_contract(block: Block, task: Task, now: datetime, *, replaces: bool) -> None:
    """Constraints go in whatever the budget, under a title that gives way to them."""
    constraints = [quoted(constraint) for constraint in task.constraints]
    spare = block.room - _CAPTION_BYTES - sum(byte_size(line) + 1 for line in constraints)
    title = quoted(_title(task, min(max(spare, _TITLE_BYTES[0]), _TITLE_BYTES[1])))
    lead = "This session's task" + ", in place of what was given before" * replaces
    block.section("")
    block.add(f"{lead}: {_caption(task, now)}\n{title}", always=True, glimpsed=_cited(task))
    block.section("Hard constraints, set by the person:")
    for line in constraints:
        block.add(line, always=True)
    block.section("Goal:")
    _add_long(block, task.goal)


def _add_long(block: Block, text: str) -> None:
    """One long field must leave room for the rest of the task, and for the person's pins."""
    keep_free = block.room // 3
    if not text or block.add(quoted(text), TASK_LINES, keep_free=keep_free):
        return
    if block.room // 2 > _SHORTEST_CUT_BYTES:
        block.add(quoted(start_of(escaped(text), block.room // 2)))


def _sections(task: Task) -> dict[str, list[str]]:
    return {
        "next_action": [task.next_action] if task.next_action else [],
        "blockers": list(task.blockers),
        "acceptance": [f"[{' ' if c in task.unaccepted else 'x'}] {c}" for c in task.acceptance],
        "failed": list(task.failed[::-1]),
        "decisions": list(task.decisions[::-1]),
    }


def add_progress(block: Block, turn: Turn, task: Task, known: Task | None) -> None:
    """`known` is the revision that the session has. Only what differs from it is told."""
    shown = _sections(without_echoes(turn.db, turn.reader, task))
    before = _sections(without_echoes(turn.db, turn.reader, known)) if known else {}
    if known:
        block.section("")
        block.add(f"This session's task has moved on: {_caption(task, turn.now)}", always=True)
    for name, heading in _HEADINGS.items():
        items, old = shown[name], before.get(name, [])
        is_history = name in ("failed", "decisions")
        if items == old:
            continue
        only_added = is_history and bool(old) and set(old) <= set(items)
        marks = ["unverified"] * (task.unverified and name != "acceptance")
        marks += ["added" if only_added else "replacing the earlier"] * bool(old)
        block.section(f"{heading} ({', '.join(marks)}):" if marks else f"{heading}:")
        # A long history would otherwise crowd out the person's pins.
        keep_free = block.room * 2 // 3
        if not items:
            block.add("Nothing now.", TASK_LINES)
        for item in (item for item in items if not (only_added and item in old)):
            if is_history:
                block.add(quoted(item), "older progress", keep_free=keep_free)
            elif name == "next_action":
                _add_long(block, item)
            else:
                block.add(quoted(item), TASK_LINES)


def add_summary(block: Block, task: Task, now: datetime, keep_free: int) -> None:
    """For a session that is not bound to it."""
    step = (
        f"\nNext step noted then{' (unverified)' * task.unverified}: " if task.next_action else ""
    )
    text = _title(task, _TITLE_BYTES[1]) + step + start_of(task.next_action, _NEXT_STEP_BYTES)
    block.add(f"{_caption(task, now)}\n{quoted(text)}", "open tasks", keep_free=keep_free)
