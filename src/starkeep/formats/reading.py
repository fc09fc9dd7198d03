"""What every reader yields."""

from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message, SessionDetails
from starkeep.domain.startup import value_type


@value_type
class Skipped:
    """Something a person would expect to be imported and that was left out."""

    reason: str
    """A short phrase, the same for everything left out for that reason."""


Item = SessionDetails | Message | Memory | Link | Skipped
