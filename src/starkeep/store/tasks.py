"""Tasks and their revisions."""

from starkeep.domain.clock import to_micros
from starkeep.domain.plain import from_json, to_json
from starkeep.domain.tasks import Task, TaskRevision
from starkeep.store.database import Database

_ALL = 2**62


def _select(db: Database, where: str, *parameters: object) -> list[Task]:
    records = db.column(f"SELECT record FROM tasks WHERE {where}", *parameters)
    return [from_json(Task, record) for record in records]


def get(db: Database, task_id: str) -> Task | None:
    return next(iter(_select(db, "id = ?", task_id)), None)


def starting(db: Database, prefix: str) -> list[Task]:
    return _select(db, "id >= ? AND id < ? LIMIT 2", prefix, prefix + "~")


def of_workspace(db: Database, workspace_id: str, *, closed: bool, limit: int = _ALL) -> list[Task]:
    """Last worked on first."""
    where = "workspace_id = ? AND is_open >= ? ORDER BY updated_at DESC, id LIMIT ?"
    return _select(db, where, workspace_id, int(not closed), limit)


def count_open(db: Database, workspace_id: str) -> int:
    sql = "SELECT COUNT(*) FROM tasks WHERE workspace_id = ? AND is_open = 1"
    return int(db.value(sql, workspace_id))


def at(db: Database, task_id: str, revision: int) -> Task | None:
    sql = "SELECT record FROM task_revisions WHERE task_id = ? AND revision = ?"
    return next((from_json(TaskRevision, r).task for r in db.column(sql, task_id, revision)), None)


def put(db: Database, task: Task) -> None:
    db.run(
        "INSERT INTO tasks VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
        " SET workspace_id = excluded.workspace_id, is_open = excluded.is_open,"
        " updated_at = excluded.updated_at, record = excluded.record",
        *(task.id, task.workspace_id, int(task.is_open), to_micros(task.updated_at), to_json(task)),
    )


def delete(db: Database, task_id: str) -> None:
    db.run("DELETE FROM tasks WHERE id = ?", task_id)


def add_revision(db: Database, revision: TaskRevision) -> None:
    db.run(
        "INSERT INTO task_revisions VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        *(revision.task.id, revision.task.revision, to_json(revision)),
    )


def revisions(db: Database, task_id: str) -> list[TaskRevision]:
    sql = "SELECT record FROM task_revisions WHERE task_id = ? ORDER BY revision"
    return [from_json(TaskRevision, record) for record in db.column(sql, task_id)]
