"""What must not be stored: tombstones, and the periods when capture was off."""

from datetime import datetime

from starkeep.domain.clock import EPOCH, from_micros, to_micros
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
    """Those that bear on a workspace, or all."""
    rows = db.rows(
        "SELECT workspace_id, start, stop, session, lifts FROM off_periods"
        " ORDER BY start, workspace_id, session, lifts"
    )
    periods = (
        OffPeriod(
            *(where, from_micros(start), None if stop is None else from_micros(stop)),
            *(session, from_micros(lifts) if lifts else None),
        )
        for where, start, stop, session, lifts in rows
    )
    return [p for p in periods if workspace_id is None or p.bears_on(workspace_id)]


def put_off_period(db: Database, period: OffPeriod) -> None:
    _insert(db, period, "UPDATE SET stop = excluded.stop")


def add_off_period(db: Database, period: OffPeriod) -> None:
    """For one from elsewhere, which must not reopen or end a period that this store knows."""
    _insert(db, period, "NOTHING")


def _insert(db: Database, period: OffPeriod, if_known: str) -> None:
    db.run(
        "INSERT INTO off_periods VALUES (?, ?, ?, ?, ?)"
        f" ON CONFLICT (workspace_id, session, start, lifts) DO {if_known}",
        *(period.workspace_id, period.session, to_micros(period.start)),
        *(period.stop and to_micros(period.stop), to_micros(period.lifts or EPOCH)),
    )


def take_off_periods(db: Database, workspace_id: str) -> list[OffPeriod]:
    """Delete the workspace's own, and return them."""
    own = [period for period in off_periods(db) if period.workspace_id == workspace_id]
    db.run("DELETE FROM off_periods WHERE workspace_id = ?", workspace_id)
    return own
