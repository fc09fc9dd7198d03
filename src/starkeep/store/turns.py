"""A turn runs from a person's message up to their next."""

from starkeep.store.database import Database
from starkeep.store.messages import key_of
from starkeep.store.sessions import SESSION_SHIFT

_BY_A_PERSON = "speaker NOT IN ('assistant', 'tool')"


def latest(db: Database, workspace_id: str, session: str, limit: int) -> list[int]:
    """The keys of the messages that began them, in one session or, with no name, in all."""
    return db.column(
        f"SELECT key FROM messages WHERE {_BY_A_PERSON} AND session IN (SELECT number FROM sessions"
        " WHERE workspace_id = ? AND ? IN ('', name) AND ended_at IS NOT NULL"
        " ORDER BY ended_at DESC LIMIT ?) ORDER BY time DESC, key DESC LIMIT ?",
        *(workspace_id, session, limit + 1, limit),
    )


def quoted_keys(db: Database, asked: int) -> list[int]:
    """Of the turn's messages, those that a memory quotes."""
    end = key_of((asked >> SESSION_SHIFT) + 1, 0)
    following = db.value(
        f"SELECT key FROM messages WHERE key > ? AND key < ? AND {_BY_A_PERSON}"
        " ORDER BY key LIMIT 1",
        *(asked, end),
    )
    sql = "SELECT DISTINCT message FROM quotes WHERE message >= ? AND message < ?"
    return db.column(sql, asked, following or end)
