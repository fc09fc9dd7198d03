"""Receipts: what a session was given."""

from datetime import datetime

from starkeep.domain.hits import Context
from starkeep.domain.sessions import Told
from starkeep.domain.startup import value_type

# The epoch of something that was only named or cut short, and so can still be given whole.
GLIMPSED = -1


@value_type(kw_only=True)
class Receipt:
    id: str
    time: datetime
    turn: str
    epoch: int
    size_bytes: int
    given: tuple[str, ...] = ()
    """Ids of the memories and messages shown."""
    glimpsed: tuple[str, ...] = ()
    tool: str = ""
    """Empty for a turn's context, which has the rest of these fields."""
    task: str = ""
    """The task whose contract or progress it gave."""
    context: Context | None = None
    prompt: str = ""
    """A hash, by which a retry is known."""
    position: int = 0
    """Of the session's last message at the time."""
    sequence: int = 0
    """The head of the change log at the time."""
    told_before: Told | None = None


@value_type
class FactPrint:
    """One sentence of a fact, as term ids."""

    words: tuple[int, ...]
    rarities: tuple[float, ...]
    marks: tuple[int, ...] = ()
    """For a corrected fact, the words given up; an echo has one."""
    coined: tuple[int, ...] = ()
    """Words that are in no dictionary; any of them makes an echo."""


@value_type
class Withdrawal:
    object_id: str
    print: str
    sentences: tuple[FactPrint, ...]
    replacement: tuple[int, ...] = ()
    """The correction's new words. A sentence that has them is no echo of the old."""
