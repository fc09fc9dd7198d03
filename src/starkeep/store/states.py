"""Each session's state, and the input held for it."""

from typing import NamedTuple

from starkeep.domain.clock import from_micros, to_micros
from starkeep.domain.plain import from_json, to_json
from starkeep.domain.sessions import HeldInput, SessionState
from starkeep.store.database import Database
from starkeep.store.messages import key_of

_SELECT = (
    "SELECT number, workspace_id, name, positions, record FROM sessions"
    " LEFT JOIN session_states ON session = number"
)


class Served(NamedTuple):
    """A session with its state. Number zero is one that the store does not know yet."""

    number: int
    workspace_id: str
    name: str
    positions: int = 0
    state: SessionState = SessionState()

    @property
    def next_key(self) -> int:
        """The key that its next message will have."""
        return key_of(self.number, self.positions + 1)


def _select(db: Database, where: str, *parameters: object) -> list[Served]:
    return [
        Served(number, home, name, positions, from_json(SessionState, record or "{}"))
        for number, home, name, positions, record in db.rows(
            f"{_SELECT} WHERE {where}", *parameters
        )
    ]


def get(db: Database, workspace_id: str, name: str) -> Served:
    found = _select(db, "workspace_id = ? AND name = ?", workspace_id, name)
    return found[0] if found else Served(0, workspace_id, name)


def by_numbers(db: Database, numbers: list[int]) -> list[Served]:
    return _select(db, "number = ANY(?) ORDER BY number", numbers)


def of_task(db: Database, task_id: str) -> list[Served]:
    """The one that last spoke comes first."""
    where = "task = ? AND task <> '' ORDER BY COALESCE(ended_at, 0) DESC, number DESC"
    return _select(db, where, task_id)


def numbers_of_task(db: Database, task_id: str) -> list[int]:
    return db.column("SELECT session FROM session_states WHERE task = ? AND task <> ''", task_id)


def forks(db: Database, parent: Served) -> list[Served]:
    where = "parent = ? AND parent <> '' AND workspace_id = ?"
    return _select(db, where, parent.name, parent.workspace_id)


def with_state(db: Database, workspace_id: str) -> list[Served]:
    return _select(db, "workspace_id = ? AND record IS NOT NULL ORDER BY number", workspace_id)


def put(db: Database, number: int, state: SessionState) -> None:
    db.run(
        "INSERT INTO session_states VALUES (?, ?, ?, ?) ON CONFLICT (session) DO UPDATE"
        " SET task = excluded.task, parent = excluded.parent, record = excluded.record",
        *(number, state.task, state.parent, to_json(state)),
    )


def hold(db: Database, number: int, held: HeldInput) -> None:
    db.run(
        "INSERT INTO held_inputs VALUES (?, ?, ?, ?)"
        " ON CONFLICT (session, message_id) DO UPDATE SET text = excluded.text",
        *(number, held.message_id, to_micros(held.time), held.text),
    )


def release(db: Database, number: int, message_id: str) -> bool:
    sql = "DELETE FROM held_inputs WHERE session = ? AND message_id = ? RETURNING message_id"
    return bool(db.rows(sql, number, message_id))


def held(db: Database, workspace_id: str) -> list[HeldInput]:
    rows = db.rows(
        "SELECT name, message_id, text, time FROM held_inputs JOIN sessions ON number = session"
        " WHERE workspace_id = ? ORDER BY time, message_id",
        workspace_id,
    )
    return [HeldInput(name, held_id, text, from_micros(time)) for name, held_id, text, time in rows]
