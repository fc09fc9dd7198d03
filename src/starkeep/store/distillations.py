"""The calls made to distil turns. A row names messages and memories, and holds no text."""

import json
from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import from_micros, to_micros
from starkeep.store.database import Database


class Distillation(NamedTuple):
    id: str
    session: int
    asked: int
    """The key of the person's message, and next of the last answer to it."""
    answered: int
    print: str
    """A hash of what was sent."""
    time: datetime
    outcome: str
    saved: tuple[str, ...] = ()


def _select(db: Database, where: str, *parameters: object) -> list[Distillation]:
    columns = ", ".join(Distillation._fields)
    rows = db.rows(f"SELECT {columns} FROM distillations WHERE {where}", *parameters)
    return [
        Distillation._make((*row, from_micros(time), outcome, tuple(json.loads(saved))))
        for *row, time, outcome, saved in rows
    ]


def put(db: Database, call: Distillation) -> None:
    db.run(
        "INSERT INTO distillations VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET outcome = excluded.outcome, saved = excluded.saved",
        *(*call[:5], to_micros(call.time), call.outcome, json.dumps(call.saved)),
    )


def get(db: Database, call_id: str) -> Distillation | None:
    return next(iter(_select(db, "id = ?", call_id)), None)


def of_turn(db: Database, asked: int) -> Distillation | None:
    return next(iter(_select(db, "asked = ?", asked)), None)


def outcomes_since(db: Database, workspace_id: str, time: datetime) -> list[str]:
    return db.column(
        "SELECT outcome FROM distillations JOIN sessions ON number = session"
        " WHERE time >= ? AND workspace_id = ?",
        *(to_micros(time), workspace_id),
    )
