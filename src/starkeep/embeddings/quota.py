"""What a workspace may send to an endpoint in a UTC day. A call counts whether or not it works."""

from starkeep.domain.clock import DAY_MICROS
from starkeep.domain.policy import Policy
from starkeep.store import embeddings, settings
from starkeep.store.database import Database

# A backlog would otherwise use up each day's quota before the first search.
_BACKLOG_SHARE = 0.8


def allowance(db: Database, workspace_id: str, *, for_backlog: bool) -> int:
    daily = settings.current(db, workspace_id, Policy).embedding_daily_chars
    return int(daily * _BACKLOG_SHARE) if for_backlog else daily


def used(db: Database, workspace_id: str, time: int) -> int:
    return embeddings.used_chars(db, workspace_id, time // DAY_MICROS)


def left(db: Database, workspace_id: str, time: int, *, for_backlog: bool) -> int:
    return allowance(db, workspace_id, for_backlog=for_backlog) - used(db, workspace_id, time)


def take(db: Database, workspace_id: str, time: int, chars: int, *, for_backlog: bool) -> bool:
    """All of them, or none."""
    with db.writing():
        if fits := chars <= left(db, workspace_id, time, for_backlog=for_backlog):
            embeddings.use_chars(db, workspace_id, time // DAY_MICROS, chars)
    return fits
