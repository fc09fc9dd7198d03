"""A task as a model is told of it."""

from dataclasses import replace
from datetime import datetime

from starkeep.context.block import Block
from starkeep.context.quoting import dated, end_of, inline, quoted, start_of
from starkeep.domain.ids import digest
from starkeep.domain.messages import USER
from starkeep.domain.tasks import CONTRACT, PROGRESS, Task
from starkeep.domain.workspaces import Reader
from starkeep.recall.withheld import as_shown
from starkeep.store import messages, receipts, states
from starkeep.store.database import Database
from starkeep.store.states import Served
from starkeep.text.echoes import echo_spans
from starkeep.text.passages import excerpt, without_spans

HANDOFF_MESSAGES = 8
HANDOFF_BYTES = 4000
_LAST_ANSWER_BYTES = 400
_NEXT_STEP_BYTES = 200
TASK_LINES = "lines of the task"


def contract_print(task: Task) -> str:
    return _print(task, ("id", "title", *CONTRACT))


def progress_print(task: Task) -> str:
    return _print(task, ("id", "accepted", *PROGRESS))


def _print(task: Task, names: tuple[str, ...]) -> str:
    return digest(repr([getattr(task, name) for name in names]))[:16]


def without_echoes(db: Database, task: Task) -> Task:
    """Progress that a model wrote can repeat a fact that has since been withdrawn."""
    by_session = (
        receipts.withdrawals(db, states.numbers_of_task(db, task.id)) if task.unverified else {}
    )
    facts = {fact for some in by_session.values() for fact in some}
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


def add_contract(block: Block, task: Task, now: datetime) -> None:
    """Constraints go in whatever the budget. Nothing else is forced."""
    block.section("")
    title = quoted(start_of(task.title, 200))
    block.add(
        f"This session's task: {_caption(task, now)}\n{title}", always=True, glimpsed=_cited(task)
    )
    block.section("Hard constraints, set by the person:")
    for constraint in task.constraints:
        block.add(quoted(constraint), always=True)
    block.section("Goal:")
    if task.goal and not block.add(quoted(task.goal), TASK_LINES) and block.room > 200:
        block.add(quoted(start_of(task.goal, block.room // 2)))


def add_progress(block: Block, task: Task, now: datetime, *, alone: bool) -> None:
    """`alone` is for a change of progress under a contract already given."""
    if alone:
        block.section("")
        block.add(f"This session's task has moved on: {_caption(task, now)}", always=True)
    mark = " (unverified)" * task.unverified
    criteria = [f"[{' ' if c in task.unaccepted else 'x'}] {c}" for c in task.acceptance]
    for heading, items in (
        (f"Next step noted then{mark}:", [task.next_action] if task.next_action else []),
        (f"Blocked by{mark}:", task.blockers),
        ("Acceptance ([x] is accepted by the person):", criteria),
        (f"Tried and failed{mark}:", task.failed[::-1]),
        (f"Decided{mark}:", task.decisions[::-1]),
    ):
        block.section(heading)
        for item in items:
            block.add(quoted(item), TASK_LINES)


def add_summary(block: Block, task: Task, now: datetime, keep_free: int) -> None:
    """For a session that is not bound to it."""
    step = (
        f"\nNext step noted then{' (unverified)' * task.unverified}: " if task.next_action else ""
    )
    text = start_of(task.title, 200) + step + start_of(task.next_action, _NEXT_STEP_BYTES)
    block.add(f"{_caption(task, now)}\n{quoted(text)}", "open tasks", keep_free=keep_free)


def add_handoff(
    block: Block, db: Database, reader: Reader, served: Served, task: Task, keep_free: int
) -> None:
    """The last messages of the task's previous session or, after compaction, the last answer."""
    earlier = [s for s in states.of_task(db, task.id) if s.number != served.number and s.positions]
    if served.state.epoch or served.state.parent or not earlier:
        said = messages.by_ids(db, [task.last_answer])
        block.section("End of the last answer before the checkpoint (unverified):")
        for key, text in as_shown(db, reader, said).items():
            shown = quoted(end_of(excerpt(text), _LAST_ANSWER_BYTES))
            block.add(shown, glimpsed=[said[key].id], keep_free=keep_free)
        return
    previous = earlier[0]
    said = messages.before(
        db, messages.key_of(previous.number, previous.positions + 1), HANDOFF_MESSAGES
    )
    room, lines, ids = min(HANDOFF_BYTES, block.room - keep_free - 100), [], []
    for key, text in as_shown(db, reader, said).items():
        by_person = said[key].speaker == USER
        # Behind a fence, anything that the assistant said may rest on what was withdrawn.
        if (by_person or not previous.state.fence) and text.strip("\0 ") and room > 120:
            cut = (start_of if by_person else end_of)(
                excerpt(text), min(room, HANDOFF_BYTES // 3) - 60
            )
            lines.append(
                quoted(f"{inline(said[key].speaker)}{'' if by_person else ' (unverified)'}: {cut}")
            )
            room -= len(lines[-1].encode()) + 1
            ids.append(said[key].id)
    if lines:
        block.section("Last messages of the task's previous session:")
        block.add("\n".join(reversed(lines)), glimpsed=ids, keep_free=keep_free)
