"""What must not be stored: tombstones, and the periods when capture was off."""

from datetime import datetime

from starkeep.domain.clock import from_micros, to_micros
from starkeep.domain.workspaces import OffPeriod, Tombstone
from starkeep.store.database import Database


def bury(db: Database, tombstone: Tombstone) -> None:
    db.run(
        "INSERT INTO tombstones VALUES (?, ?, ?) ON CONFLICT (print, workspace_id)"
        " DO UPDATE SET time = excluded.time WHERE excluded.time > tombstones.time",
        *(tombstone.workspace_id, tombstone.print, to_micros(tombstone.time)),
    )


def unbury(db: Database, workspace_id: str, print: str) -> None:
    db.run("DELETE FROM tombstones WHERE workspace_id = ? AND print = ?", workspace_id, print)


def buried_at(db: Database, workspace_id: str, print: str) -> datetime | None:
    time = db.value(
        "SELECT MAX(time) FROM tombstones WHERE print = ? AND workspace_id IN (?, '')",
        *(print, workspace_id),
    )
    return None if time is None else from_micros(time)


def prints_starting(db: Database, prefix: str) -> list[str]:
    sql = "SELECT print FROM tombstones WHERE print >= ? AND print < ?"
    return db.column(sql, prefix, prefix + "~")


def tombstones(db: Database) -> list[Tombstone]:
    rows = db.rows("SELECT workspace_id, print, time FROM tombstones ORDER BY print, workspace_id")
    return [Tombstone(workspace_id, print, from_micros(time)) for workspace_id, print, time in rows]


def off_periods(db: Database, workspace_id: str | None = None) -> list[OffPeriod]:
    """Those that apply to a workspace, or all."""
    rows = db.rows("SELECT workspace_id, start, stop FROM off_periods ORDER BY start, workspace_id")
    return [
        OffPeriod(where, from_micros(start), None if stop is None else from_micros(stop))
        for where, start, stop in rows
        if workspace_id is None or where in ("", workspace_id)
    ]


def put_off_period(db: Database, period: OffPeriod) -> None:
    db.run(
        "INSERT INTO off_periods VALUES (?, ?, ?) ON CONFLICT (workspace_id, start)"
        " DO UPDATE SET stop = excluded.stop",
        *(period.workspace_id, to_micros(period.start), period.stop and to_micros(period.stop)),
    )


def add_off_period(db: Database, period: OffPeriod) -> None:
    """For one from elsewhere, which must not reopen or end a period that this store knows."""
    if (period.workspace_id, period.start) not in {
        (known.workspace_id, known.start) for known in off_periods(db)
    }:
        put_off_period(db, period)
