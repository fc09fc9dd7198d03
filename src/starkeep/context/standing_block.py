"""The standing block: whole at a session's start and after compaction; later, only what changed."""

from datetime import datetime

from starkeep.context import task_lines
from starkeep.context.block import Block
from starkeep.context.left_off import add_left_off
from starkeep.context.news import News
from starkeep.context.quoting import memory_item, start_of
from starkeep.domain.memories import Memory
from starkeep.domain.sessions import Told
from starkeep.domain.tasks import IDLE, Task
from starkeep.domain.workspaces import Reader
from starkeep.store import changes, memories, tasks
from starkeep.store.database import Database
from starkeep.store.states import Served
from starkeep.text.passages import byte_size

PINS = "pins and rules"
_NOTICE = "Earlier work, quoted and dated. The user's current request comes first."
_FENCED = "Memory is off in this session, because {}. Suggest a clean handoff to a new session."
_MOST_TODOS = 8
_MOST_TASKS = 5
_TODO_BYTES = 160


class Standing:
    """Sections go in by precedence, so what does not fit is what matters least."""

    def __init__(
        self,
        db: Database,
        reader: Reader,
        served: Served,
        now: datetime,
        budget_bytes: int,
        keep_free: int,
    ) -> None:
        self._db, self._reader, self._served, self._now = db, reader, served, now
        self._keep_free = keep_free
        self.block = Block("standing", _NOTICE, budget_bytes)

    def fill(self, told: Told | None, *, resuming: bool) -> Told:
        """`resuming` is for a prompt like "continue", which wants earlier work however old."""
        db, state, block = self._db, self._served.state, self.block
        sequence = changes.head(db)
        news = News(db, self._reader, self._served, told.sequence, self._now) if told else None
        had = told if told and told.epoch == state.epoch else None
        task = tasks.get(db, state.task) if state.task else None
        contract = task_lines.contract_print(task) if task and task.is_open else ""
        progress = task_lines.progress_print(task) if task and task.is_open else ""
        new_contract = contract != (had.contract if had else "")
        if new_contract:
            self._add_contract(task)
        if state.fence:
            if not (had and had.fence):
                block.section("")
                block.add(_FENCED.format(state.fence), always=True)
            return Told(sequence, state.epoch, contract, fence=True)
        if news:
            news.add_corrections(block)
        if task and progress != (had.progress if had else "") and task.is_open:
            shown = task_lines.without_echoes(db, task)
            task_lines.add_progress(block, shown, self._now, alone=not new_contract)
        home = self._reader.workspace_id
        fresh = news.fresh(block) if news and had else None
        self._add_pins(memories.standing(db, home) if fresh is None else fresh)
        self._add_todos(memories.todos(db, home) if fresh is None else fresh)
        if task and task.is_open and not (had and had.contract):
            task_lines.add_handoff(block, db, self._reader, self._served, task, self._keep_free)
        elif not contract and not had:
            self._add_open_tasks(resuming)
            add_left_off(
                block, db, self._reader, self._now, any_age=resuming, keep_free=self._keep_free
            )
        if news:
            news.add_broadcasts(block, self._keep_free)
        return Told(sequence, state.epoch, contract, progress)

    def _add_contract(self, task: Task | None) -> None:
        if task and task.is_open:
            task_lines.add_contract(self.block, task, self._now)
        else:
            ended = f"is {task.status}" if task else "is no longer bound to it"
            self.block.add(f"This session's task {ended}.", always=True)

    def _unsaid(self, found: list[Memory]) -> list[Memory]:
        given = set(self.block.given)
        return [m for m in found if m.id not in given and self._reader.may_read(m)]

    def _add_pins(self, found: list[Memory]) -> None:
        standing = sorted(
            (m for m in self._unsaid(found) if m.is_standing), key=lambda m: not m.pinned
        )
        items = [memory_item(memory, self._now.tzinfo) for memory in standing]
        # If some must go anyway, the prompt's own recall is worth more than the last few.
        all_fit = sum(byte_size(item) + 1 for item in items) + 40 <= self.block.room
        self.block.section("Pins and standing rules:")
        for memory, item in zip(standing, items, strict=True):
            self.block.add(
                item, PINS, given=[memory.id], keep_free=0 if all_fit else self._keep_free
            )

    def _add_todos(self, found: list[Memory]) -> None:
        todos = [memory for memory in self._unsaid(found) if memory.todo == "open"]
        live = [todo for todo in todos if self._now - todo.updated_at <= IDLE]
        live = sorted(live, key=lambda todo: (todo.weight, todo.updated_at), reverse=True)[
            :_MOST_TODOS
        ]
        self.block.left_out["open todos"] += len(todos) - len(live)
        self.block.section("Open todos:")
        for todo in live:
            text = start_of(todo.title or todo.text, _TODO_BYTES)
            whole = [todo.id] * (text == todo.text)
            item = memory_item(todo, self._now.tzinfo, text)
            self.block.add(
                item, "open todos", given=whole, glimpsed=[todo.id], keep_free=self._keep_free
            )

    def _add_open_tasks(self, any_age: bool) -> None:
        found = tasks.of_workspace(self._db, self._reader.workspace_id, closed=False)
        live = [task for task in found if any_age or self._now - task.updated_at <= IDLE][
            :_MOST_TASKS
        ]
        self.block.left_out["open tasks"] += len(found) - len(live)
        self.block.section(
            "Open tasks, none bound here. If asked to continue one, bind it with starkeep_task:"
        )
        for task in live:
            shown = task_lines.without_echoes(self._db, task)
            task_lines.add_summary(self.block, shown, self._now, self._keep_free)
