"""The standing block: whole at a session's start and after compaction; later, only what changed."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from starkeep.context import task_lines
from starkeep.context.block import Block
from starkeep.context.news import News
from starkeep.context.prompts import Prompt
from starkeep.context.quoting import memory_item, start_of
from starkeep.context.turn import Turn
from starkeep.domain.memories import CONFLICTS, Memory
from starkeep.domain.sessions import Told
from starkeep.domain.startup import LateModule
from starkeep.domain.tasks import IDLE, Task
from starkeep.store import changes, links, memories, tasks
from starkeep.text.passages import byte_size

if TYPE_CHECKING:
    from starkeep.context import handoff, left_off
else:
    handoff = LateModule("context.handoff")
    left_off = LateModule("context.left_off")

PINS = "pins and rules"
_NOTICE = "Earlier work, quoted and dated. The user's current request comes first."
_FENCED = "Memory is off in this session, because {}. Suggest a clean handoff to a new session."
_OPEN_TASKS = "Open tasks, none bound here. If asked to continue one, bind it with starkeep_task:"
_MOST_TODOS = 8
_MOST_TASKS = 5
_TODO_BYTES = 160
_HEADING_BYTES = 40
# Less than a pin's date and id, so that more are tried than can fit.
_SHORTEST_PIN_BYTES = 20
# Until then a session has nothing of its own that "continue" could mean.
_OPENING_TURNS = 2


class Standing:
    """Sections go in by precedence, so what does not fit is what matters least."""

    def __init__(self, turn: Turn, budget_bytes: int, keep_free: int) -> None:
        self._turn, self._keep_free = turn, keep_free
        told = turn.state.told
        self._is_whole = not told or told.epoch != turn.state.epoch
        self._had = told if told and not self._is_whole else Told(0)
        self.block = Block("standing", _NOTICE, budget_bytes)

    def fill(self, prompt: Prompt, *, has_period: bool) -> Told:
        """With `has_period`, the recall block tells of the earlier sessions."""
        turn, had, block = self._turn, self._had, self.block
        db, state = turn.db, turn.state
        told = replace(had, sequence=changes.head(db), epoch=state.epoch)
        bound = tasks.get(db, state.task) if state.task else None
        task = bound if bound and bound.is_open else None
        told = task_lines.told_of(told, task)
        if told.contract != had.contract:
            self._add_contract(bound)
        if state.fence:
            if not had.fence:
                block.section("")
                block.add(_FENCED.format(state.fence), always=True)
            return replace(told, progress="", fence=True)
        news = News(turn, state.told.sequence) if state.told else None
        if news:
            news.add_corrections(block)
        if task and (told.contract, told.progress) != (had.contract, had.progress):
            known = tasks.at(db, task.id, had.revision) if told.contract == had.contract else None
            task_lines.add_progress(block, turn, task, known)
        changed = news.readable if news and not self._is_whole else None
        if changed is None or any(memory.is_standing for memory in changed):
            self._add_pins(self._unsaid(memories.standing_ids(db, turn.reader), changed))
        if changed is None or any(memory.todo == "open" for memory in changed):
            todos = memories.todo_ids(db, turn.reader, turn.now - IDLE)
            self._add_todos(self._unsaid(todos, changed))
        offered = self._add_earlier_work(task, prompt, has_period)
        if news:
            news.add_broadcasts(block, self._keep_free)
        return replace(told, offered=offered)

    def _add_contract(self, task: Task | None) -> None:
        if task and task.is_open:
            replaces = bool(self._had.contract)
            task_lines.add_contract(self.block, task, self._turn.now, replaces=replaces)
        else:
            ended = f"is {task.status}" if task else "is no longer bound to it"
            self.block.add(f"This session's task {ended}.", always=True)

    def _unsaid(self, ids: list[str], changed: list[Memory] | None) -> list[str]:
        if changed is not None:
            news = {memory.id for memory in changed}
            ids = [memory_id for memory_id in ids if memory_id in news]
        said = {*self.block.given, *self._turn.in_view(ids)}
        return [memory_id for memory_id in ids if memory_id not in said]

    def _loaded(self, ids: list[str]) -> list[Memory]:
        found = memories.by_ids(self._turn.db, ids)
        return [found[memory_id] for memory_id in ids if memory_id in found]

    def _add_pins(self, ids: list[str]) -> None:
        block = self.block
        shown = self._loaded(ids[: max(0, block.room) // _SHORTEST_PIN_BYTES])
        block.left_out[PINS] += len(ids) - len(shown)
        overtaken, zone = self._overtaken(shown), self._turn.now.tzinfo
        items = [memory_item(memory, zone, earlier=memory.id in overtaken) for memory in shown]
        # If some must go anyway, recall and the work in hand are worth more than the last few.
        all_fit = sum(byte_size(item) + 1 for item in items) + _HEADING_BYTES <= block.room
        keep_free = 0 if all_fit else self._keep_free + block.room // 5
        block.section("Pins and standing rules:")
        for memory, item in zip(shown, items, strict=True):
            block.add(item, PINS, given=[memory.id], keep_free=keep_free)

    def _overtaken(self, rules: list[Memory]) -> set[str]:
        """Those that conflict with a later word of the person's."""
        turn, overtaken = self._turn, set()
        touching = links.touching(turn.db, [rule.id for rule in rules])
        for rule in rules:
            ids = [link.other(rule.id) for link in touching[rule.id] if link.kind == CONFLICTS]
            for rival in memories.by_ids(turn.db, ids).values():
                is_later = rival.updated_at > rule.updated_at
                if is_later and not rival.unverified and turn.reader.may_read(rival):
                    overtaken.add(rule.id)
        return overtaken

    def _add_todos(self, ids: list[str]) -> None:
        now, block = self._turn.now, self.block
        live = [todo for todo in self._loaded(ids[:_MOST_TODOS]) if now - todo.updated_at <= IDLE]
        block.left_out["open todos"] += len(ids) - len(live)
        block.section("Open todos:")
        for todo in live:
            text = start_of(todo.title or todo.text, _TODO_BYTES)
            block.add(
                memory_item(todo, now.tzinfo, text),
                "open todos",
                given=[todo.id] * (text == todo.text),
                glimpsed=[todo.id],
                keep_free=self._keep_free,
            )

    def _add_earlier_work(self, task: Task | None, prompt: Prompt, has_period: bool) -> bool:
        """Returns whether earlier work has now been offered, however old it is."""
        turn, block, had = self._turn, self.block, self._had
        is_opening = turn.state.turn_number <= _OPENING_TURNS
        asked = not had.offered and (
            bool(prompt.only_periods) or (prompt.is_resuming and (is_opening or self._is_whole))
        )
        if task:
            is_new = self._is_whole or had.task != task.id
            if is_new and handoff.add_handoff(block, turn, task, self._keep_free):
                return True
            if not asked:
                return had.offered
        elif asked or self._is_whole:
            self._add_open_tasks(any_age=asked)
        else:
            return had.offered
        idle = not has_period and left_off.add_left_off(
            block, turn, any_age=asked, keep_free=self._keep_free
        )
        # A session's start often comes before its first prompt, and shows only what is recent.
        return asked or not (idle or block.left_out["open tasks"])

    def _add_open_tasks(self, *, any_age: bool) -> None:
        turn, home = self._turn, self._turn.reader.workspace_id
        latest = tasks.of_workspace(turn.db, home, closed=False, limit=_MOST_TASKS)
        live = [task for task in latest if any_age or turn.now - task.updated_at <= IDLE]
        self.block.left_out["open tasks"] += tasks.count_open(turn.db, home) - len(live)
        self.block.section(_OPEN_TASKS)
        for task in live:
            shown = task_lines.without_echoes(turn.db, turn.reader, task)
            task_lines.add_summary(self.block, shown, turn.now, self._keep_free)
