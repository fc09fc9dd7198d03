"""Letting go of what would grow without end."""

import json
from typing import NamedTuple

from starkeep.domain.clock import moment, to_micros
from starkeep.domain.messages import AGED_OUT, ATTACHMENT, OWNER_SESSION, SUMMARY
from starkeep.store import changes, erasing
from starkeep.store.database import Database

# Spelt as in the index that serves it.
_UNAGED = f"speaker = 'tool' AND text <> '{AGED_OUT}'"


class Tidying(NamedTuple):
    time: int
    judged_at: int
    receipt: int = 0
    sequence: int = 0


def last(db: Database) -> Tidying | None:
    rows = db.rows("SELECT time, judged_at, receipt, sequence FROM tidyings")
    return Tidying(*rows[0]) if rows else None


def note(db: Database, tidying: Tidying) -> None:
    db.run("DELETE FROM tidyings")
    db.run("INSERT INTO tidyings VALUES (1, ?, ?, ?, ?)", *tidying)


def age_tool_output(
    db: Database, workspace_id: str, before: int, cited: list[str], limit: int
) -> int:
    """Not what a memory quotes or a task cites, the owner's notes and files, or a summary."""
    keys = db.column(
        f"SELECT key FROM messages m WHERE {_UNAGED} AND time < ? AND NOT (tool = ANY(?))"
        " AND status <> 'erased' AND NOT (id = ANY(?))"
        " AND NOT EXISTS (SELECT 1 FROM quotes WHERE message = m.key)"
        " AND EXISTS (SELECT 1 FROM sessions WHERE number = m.session"
        " AND workspace_id || '' = ? AND name <> ?) ORDER BY time LIMIT ?",
        *(before, [SUMMARY, ATTACHMENT], cited, workspace_id, OWNER_SESSION, limit),
    )
    db.run("UPDATE messages SET text = ? WHERE key = ANY(?)", AGED_OUT, keys)
    return len(keys)


def tool_output_chars(db: Database) -> int:
    return int(db.value(f"SELECT COALESCE(SUM(LENGTH(text)), 0) FROM messages WHERE {_UNAGED}"))


def drop_contexts(db: Database, after: int, kept: range, limit: int) -> tuple[int, int]:
    """Up to the first receipt dated in `kept`. Returns the last one passed, and how many were."""
    sql = "SELECT number, record FROM receipts WHERE number > ? ORDER BY number LIMIT ?"
    count = 0
    for number, record in db.rows(sql, after, limit):
        receipt = json.loads(record)
        if to_micros(moment(receipt["time"])) in kept:
            break
        if receipt["context"]:
            erasing.drop_context(db, number, record)
        after, count = number, count + 1
    return after, count


def drop_changes(db: Database, after: int, kept: range, limit: int) -> tuple[int, int]:
    """Likewise. The last entry stays, so that no sequence number is given out twice."""
    rows = db.rows(
        "SELECT sequence, time FROM changes WHERE sequence > ?"
        " AND sequence < (SELECT MAX(sequence) FROM changes) ORDER BY sequence LIMIT ?",
        *(after, limit),
    )
    count = next((at for at, (_, time) in enumerate(rows) if time in kept), len(rows))
    last = rows[count - 1][0] if count else after
    # The other entries are the owner's decisions, which imports consult.
    sql = "DELETE FROM changes WHERE sequence > ? AND sequence <= ? AND action = ANY(?)"
    db.run(sql, after, last, changes.ROUTINE)
    return last, count
