"""What each session has seen, and which of that has since been withdrawn."""

from collections import defaultdict
from functools import lru_cache

from starkeep.domain.plain import from_json, to_json
from starkeep.domain.receipts import GLIMPSED, Receipt, Withdrawal
from starkeep.store import changes
from starkeep.store.database import Database
from starkeep.store.messages import key_of
from starkeep.store.states import Served


def _select(db: Database, where: str, *parameters: object) -> list[Receipt]:
    records = db.column(f"SELECT record FROM receipts WHERE {where}", *parameters)
    return [from_json(Receipt, record) for record in records]


def add(db: Database, session: int, receipt: Receipt) -> None:
    db.run(
        "INSERT INTO receipts (id, session, turn, tool, record) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET record = excluded.record",
        *(receipt.id, session, receipt.turn, receipt.tool, to_json(receipt)),
    )
    expose(db, session, receipt, receipt.epoch)
    [(home, name)] = db.rows("SELECT workspace_id, name FROM sessions WHERE number = ?", session)
    changes.log(db, home, "receipt", receipt.id, "served", session=name)


def expose(db: Database, session: int, receipt: Receipt, epoch: int) -> None:
    seen = dict.fromkeys(receipt.glimpsed, GLIMPSED) | dict.fromkeys(receipt.given, epoch)
    db.run_many(
        "INSERT INTO exposures VALUES (?, ?, ?, ?) ON CONFLICT (session, object_id) DO UPDATE"
        " SET epoch = excluded.epoch, receipt = excluded.receipt"
        " WHERE excluded.epoch > exposures.epoch",
        [(session, object_id, when, receipt.id) for object_id, when in seen.items()],
    )


def take_back(db: Database, session: int, receipt_id: str) -> None:
    """What a retried turn was given may never have reached the model, so it can be given again."""
    sql = "UPDATE exposures SET epoch = ? WHERE session = ? AND receipt = ?"
    db.run(sql, GLIMPSED, session, receipt_id)


def get(db: Database, receipt_id: str) -> tuple[int, Receipt] | None:
    """With the number of its session."""
    rows = db.rows("SELECT session, record FROM receipts WHERE id = ?", receipt_id)
    return (rows[0][0], from_json(Receipt, rows[0][1])) if rows else None


def of_turn(db: Database, session: int, turn: str) -> list[Receipt]:
    """The contexts of that turn, latest first."""
    where = "session = ? AND turn = ? AND tool = '' ORDER BY number DESC"
    return _select(db, where, session, turn)


def latest(db: Database, session: int, limit: int) -> list[Receipt]:
    return _select(db, "session = ? ORDER BY number DESC LIMIT ?", session, limit)


def of_latest_turns(
    db: Database, workspace_id: str, session: str, turns: int, each: int
) -> list[tuple[int, list[Receipt]]]:
    """For each turn, its session's number and its last receipts, oldest first."""
    found = db.rows(
        "SELECT session, turn FROM receipts r JOIN sessions s ON s.number = session"
        " WHERE workspace_id = ? AND ? IN ('', name)"
        " GROUP BY session, turn ORDER BY MAX(r.number) DESC LIMIT ?",
        *(workspace_id, session, turns),
    )
    where = "session = ? AND turn = ? ORDER BY number DESC LIMIT ?"
    return [(number, _select(db, where, number, turn, each)[::-1]) for number, turn in found]


def exposures(db: Database, session: int, ids: list[str]) -> dict[str, int]:
    """For those that the session has seen, the epoch in which each was last given whole."""
    sql = "SELECT object_id, epoch FROM exposures WHERE session = ? AND object_id = ANY(?)"
    return dict(db.rows(sql, session, ids)) if session and ids else {}


def quoting_within(db: Database, ids: list[str], keys: range, *, withdrawn: bool) -> set[str]:
    """Those of the memories that quote one of the messages or, with `withdrawn`, ever did."""
    sql = (
        "SELECT memory_id FROM quotes WHERE memory_id = ANY(?)"
        " AND message + 0 BETWEEN ? AND ? AND withdrawn <= ?"
    )
    return set(db.column(sql, ids, keys.start, keys.stop - 1, int(withdrawn)) if ids else ())


def sessions_exposed(db: Database, ids: list[str]) -> list[int]:
    return db.column("SELECT DISTINCT session FROM exposures WHERE object_id = ANY(?)", ids)


def seen_messages_of(db: Database, sessions: list[int]) -> list[int]:
    """The keys of those sessions' messages that any session has been shown."""
    return db.column(
        "SELECT key FROM messages WHERE session = ANY(?)"
        " AND EXISTS (SELECT 1 FROM exposures WHERE object_id = id)",
        sessions,
    )


def inherit(db: Database, parent: int, child: int) -> None:
    for table, columns in (
        ("exposures", "object_id, epoch, receipt"),
        ("withdrawals", "object_id, print, record"),
    ):
        db.run(
            f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE session = ?"
            " ON CONFLICT DO NOTHING",
            *(child, parent),
        )


def inherit_messages(db: Database, parent: Served, child: int) -> None:
    """A fork has its parent's conversation in view, and so the memories that quote it."""
    keys = (key_of(parent.number, parent.state.compacted_at), parent.next_key)
    for source in (
        "id, ?, '' FROM messages WHERE key > ? AND key < ?",
        "memory_id, ?, '' FROM quotes WHERE message > ? AND message < ? AND withdrawn = 0",
    ):
        sql = f"INSERT INTO exposures SELECT ?, {source} ON CONFLICT DO NOTHING"
        db.run(sql, child, parent.state.epoch, *keys)


def withdraw(db: Database, sessions: list[int], withdrawal: Withdrawal) -> None:
    record = to_json(withdrawal)
    db.run_many(
        "INSERT INTO withdrawals VALUES (?, ?, ?, ?)"
        " ON CONFLICT (session, object_id, print) DO UPDATE SET record = excluded.record",
        [(session, withdrawal.object_id, withdrawal.print, record) for session in sessions],
    )


def reinstate(db: Database, object_id: str, print: str) -> None:
    db.run("DELETE FROM withdrawals WHERE object_id = ? AND print = ?", object_id, print)


def withdrawals(db: Database, sessions: list[int]) -> dict[int, list[Withdrawal]]:
    found = defaultdict(list)
    sql = "SELECT session, record FROM withdrawals WHERE session = ANY(?)"
    for session, record in db.rows(sql, sessions):
        found[session].append(_withdrawal(record))
    return found


@lru_cache(maxsize=4096)
def _withdrawal(record: str) -> Withdrawal:
    return from_json(Withdrawal, record)


def pass_on(db: Database, old_id: str, new_id: str) -> None:
    db.run(
        "INSERT INTO exposures SELECT session, ?, ?, receipt FROM exposures WHERE object_id = ?"
        " ON CONFLICT DO NOTHING",
        *(new_id, GLIMPSED, old_id),
    )


def sessions_withdrawn_from(db: Database, ids: list[str]) -> list[int]:
    return db.column("SELECT DISTINCT session FROM withdrawals WHERE object_id = ANY(?)", ids)
