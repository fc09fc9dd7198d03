"""Old tool output, the text of old receipts and the routine of the change log age out."""

from contextlib import suppress
from datetime import datetime

from starkeep.domain.clock import DAY_MICROS, to_micros
from starkeep.domain.errors import StoreUnavailableError
from starkeep.domain.policy import Policy
from starkeep.store import settings, syncing, tasks, tidying, workspaces
from starkeep.store.database import Database
from starkeep.store.tidying import Tidying

LOG_DAYS = 30
_BATCH = 500
# A clock that jumps ahead by years must not age everything at once.
_LONGEST_STEP_MICROS = 7 * DAY_MICROS


def tidy_if_due(db: Database, now: datetime) -> None:
    """Once a day, and in steps short enough to follow a chat's turn."""
    # What called it has been saved, and must not seem to have failed.
    with suppress(StoreUnavailableError):
        last, time = tidying.last(db), to_micros(now)
        if not (last and 0 <= time - last.time < DAY_MICROS):
            _tidy_a_little(db, time)


def _tidy_a_little(db: Database, time: int) -> None:
    with db.writing():
        if (last := tidying.last(db)) is None:
            tidying.note(db, Tidying(time, time))
        elif time < last.time:
            tidying.note(db, last._replace(time=time, judged_at=min(time, last.judged_at)))
        elif time - last.time >= DAY_MICROS:
            _step(db, last, time, min(time, last.judged_at + _LONGEST_STEP_MICROS))


def tidy(db: Database, now: datetime) -> int:
    """All that is due, by the clock as it stands. Returns how many tool outputs went."""
    total, time, is_done = 0, to_micros(now), False
    while not is_done:
        with db.writing():
            aged, is_done = _step(db, tidying.last(db) or Tidying(time, time), time, time)
        total += aged
    return total


def _step(db: Database, last: Tidying, time: int, judged_at: int) -> tuple[int, bool]:
    aged = 0
    for home in workspaces.everything(db):
        days = settings.current(db, home.id, Policy).tool_output_days
        if days and aged < _BATCH:
            before = judged_at - days * DAY_MICROS
            aged += tidying.age_tool_output(db, home.id, before, _cited(db, home.id), _BATCH - aged)
    # One that is dated in the future would otherwise hold up all that follow it.
    kept = range(judged_at - LOG_DAYS * DAY_MICROS, time + DAY_MICROS)
    receipt, receipts = tidying.drop_contexts(db, last.receipt, kept, _BATCH)
    sequence, changes = tidying.drop_changes(db, last.sequence, kept, _BATCH)
    for share in syncing.shares(db):
        if syncing.NEVER_SCANNED < share.scanned < sequence:
            share.scanned = syncing.NEVER_SCANNED
            syncing.put_share(db, share)
    if is_done := max(aged, receipts, changes) < _BATCH:
        last = Tidying(time, judged_at)
    tidying.note(db, last._replace(receipt=receipt, sequence=sequence))
    return aged, is_done


def _cited(db: Database, workspace_id: str) -> list[str]:
    return [
        message_id
        for task in tasks.of_workspace(db, workspace_id, closed=True)
        for message_id in task.rests_on
    ]
