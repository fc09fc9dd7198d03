"""A workspace's tasks, as their owner works with them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from starkeep.domain.clock import When
from starkeep.domain.messages import check_session
from starkeep.domain.tasks import Task, TaskRevision
from starkeep.memory import workspaces
from starkeep.store import tasks
from starkeep.tasks import acceptance, binding, checkpoints, revising

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace


class Tasks:
    """With `expected_revision`, a change fails if another came first."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._db = workspace.library.db

    def new(
        self,
        title: str,
        *,
        goal: str = "",
        constraints: Sequence[str] = (),
        acceptance: Sequence[str] = (),
        next_action: str = "",
        now: When | None = None,
    ) -> Task:
        values = {
            "title": title, "goal": goal, "constraints": constraints, "acceptance": acceptance,
            "next_action": next_action, "branch": self._workspace.branch,
        }  # fmt: skip
        with self._workspace.writing(now, create=True) as writing:
            return revising.create(writing, values)

    def get(self, task_id: str) -> Task:
        return revising.find(self._db, self._workspace.reader(), task_id)

    def history(self, task_id: str) -> Sequence[TaskRevision]:
        return tasks.revisions(self._db, self.get(task_id).id)

    def list(self, *, closed: bool = False) -> Sequence[Task]:
        """Last worked on first. With `closed`, the completed and cancelled too."""
        return tasks.of_workspace(self._db, self._workspace.reader().workspace_id, closed=closed)

    def update(
        self,
        task_id: str,
        *,
        expected_revision: int | None = None,
        now: When | None = None,
        **fields: Any,
    ) -> Task:
        """Set fields of the contract or of the progress. A list replaces the old one."""
        with self._workspace.writing(now) as writing:
            return revising.update(writing, self.get(task_id), fields, expected_revision)

    def checkpoint(
        self, task_id: str, *, expected_revision: int | None = None, now: When | None = None
    ) -> Task:
        with self._workspace.writing(now) as writing:
            return checkpoints.checkpoint(
                writing, self.get(task_id), self._workspace.branch, expected_revision
            )

    def criterion(self, task_id: str, named: str | int) -> str:
        """The whole text of the criterion that `accept` would take this number or words for."""
        return acceptance.find_criterion(self.get(task_id), named)

    def accept(
        self,
        task_id: str,
        criterion: str | int | None = None,
        *,
        note: str = "",
        expected_revision: int | None = None,
        now: When | None = None,
    ) -> Task:
        """Accept one criterion, by its number or words, or else all that remain."""
        with self._workspace.writing(now) as writing:
            return acceptance.accept(writing, self.get(task_id), criterion, note, expected_revision)

    def bind(self, task_id: str, session: str) -> Task:
        with self._workspace.writing() as writing:
            task = self.get(task_id)
            binding.bind(writing, check_session(session), task)
        return task

    def unbind(self, session: str) -> None:
        with self._workspace.writing(create=True) as writing:
            binding.bind(writing, check_session(session), None)

    def move(self, task_id: str, to: "Workspace", *, now: When | None = None) -> Task:
        with self._workspace.writing(now) as writing:
            return binding.move(writing, self.get(task_id), workspaces.ensure(self._db, to.where))
