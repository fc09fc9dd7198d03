"""What every reader yields."""

from dataclasses import dataclass

from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message, SessionDetails


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something a person would expect to be imported and that was left out."""

    reason: str
    """A short phrase, the same for everything left out for that reason."""


Item = SessionDetails | Message | Memory | Link | Skipped
