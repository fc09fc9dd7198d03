"""What every reader yields."""

from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message, SessionDetails
from starkeep.domain.startup import value_type
from starkeep.memory.places import Place


@value_type
class Skipped:
    """Something a person would expect to be imported and that was left out."""

    reason: str
    """A short phrase, the same for everything left out for that reason."""


class Remark(Message):
    """Said to nobody in particular, as in a commit. No memory is captured from it."""

    __slots__ = ()


Item = SessionDetails | Message | Memory | Link | Skipped

MALFORMED_RECORD = Skipped("malformed record")
MALFORMED_LINK = Skipped("malformed link")
SELF_LINK = Skipped("link from a memory to itself")


def place_of_host(host: str) -> Place:
    """For conversations that ran in no folder."""
    return Place(f"{host or 'imported'} sessions")
