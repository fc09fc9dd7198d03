"""What recall returns."""

from dataclasses import field
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.startup import value_type

MAX_LIMIT = 1000


@value_type
class Match:
    word: str
    field: str
    """`title`, `tag`, `body` or `speaker`."""
    through: str = ""
    """The query's word, where this one is only its synonym or companion."""


@value_type
class Why:
    summary: str
    """All of the below in a line."""
    matched: tuple[Match, ...] = ()
    via: str | None = None
    """The id of the memory or message that led here."""
    signals: tuple[str, ...] = ()
    """What else spoke for it, such as a date that the query names."""
    shares: dict[str, float] = field(default_factory=dict)
    """What each weight added. They sum to the score."""


@value_type(kw_only=True)
class Hit:
    id: str
    type: str
    """`memory` or `message`."""
    text: str
    """The whole text or, for a long one, its best passage."""
    score: float
    why: Why
    message_ids: list[str]
    """The caller's id of the message that it is, or the ids of those that it quotes."""
    time: datetime
    workspace_id: str
    earlier: bool = False
    """The person has since said otherwise, in the hit that `later` names."""
    later: str | None = None
    unverified: bool = False
    """A model said or wrote it."""
    speaker: str = ""
    session: str = ""
    title: str = ""
    kind: str = ""
    layer: str = ""
    belongs_to: str = ""
    scope: str = "workspace"
    tags: tuple[str, ...] = ()
    pinned: bool = False
    todo: str = ""
    links: tuple[str, ...] = ()
    """Up to three neighbours, as `kind: heading`."""
    conflicts: tuple[str, ...] = ()
    """Ids of current memories that seem to say otherwise."""
    degraded: bool = False
    """Embeddings are on but could not be used, so the search went by words alone."""


@value_type
class Notice:
    code: str
    message: str


@value_type
class Context:
    text: str = ""
    """Empty when there is nothing to add."""
    hits: list[Hit] = field(default_factory=list)
    """Those of its recall block."""
    receipt: str = ""
    warnings: tuple[Notice, ...] = ()
    """For the person, not the model."""
    stopped: bool = False
    """The session is fenced, and the person has not chosen to go on."""


def check_limit(limit: int) -> int:
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InvalidInputError(f"A limit is a whole number from 1 to {MAX_LIMIT}, not {limit!r}.")
    return limit
