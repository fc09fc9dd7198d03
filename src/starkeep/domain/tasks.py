"""A task: the owner's contract, and the progress made on it."""

from datetime import datetime, timedelta

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.escaping import escaped
from starkeep.domain.memories import check_choice
from starkeep.domain.startup import value_type

STATUSES = ("planned", "active", "waiting", "blocked", "verifying", "completed", "cancelled")
CLOSED = ("completed", "cancelled")
OWNER = "owner"

# Constraints are never cut, so they must fit the smallest cap that a host puts on our text.
MAX_CONSTRAINT_BYTES = 8000
IDLE = timedelta(days=14)

# The tool of a proposal that holds the losing side of a task edited on two machines at once.
TASK_CONFLICT = "task_conflict"
CONTRACT = ("goal", "constraints", "acceptance")
PROGRESS = ("status", "next_action", "blockers", "decisions", "failed", "evidence")

_MAX_CHARS = {"title": 200, "goal": 8000, "next_action": 4000}
_MAX_ITEMS = {
    "constraints": 50,
    "acceptance": 50,
    "blockers": 50,
    "decisions": 100,
    "failed": 100,
    "evidence": 100,
}
_MAX_ITEM_CHARS = 4000
TEXT_FIELDS, LIST_FIELDS = tuple(_MAX_CHARS), tuple(_MAX_ITEMS)


def constraint_bytes(constraints: tuple[str, ...]) -> int:
    return sum(len(escaped(constraint).encode()) for constraint in constraints)


@value_type
class Cited:
    """A line of the contract, and the message that it rests on."""

    text: str
    message: str


@value_type(kw_only=True)
class Task:
    id: str
    workspace_id: str
    title: str
    created_at: datetime
    updated_at: datetime
    """When work was last done on it."""
    goal: str = ""
    constraints: tuple[str, ...] = ()
    acceptance: tuple[str, ...] = ()
    accepted: tuple[Cited, ...] = ()
    """The criteria that the owner accepted, each with their note."""
    quoted: tuple[Cited, ...] = ()
    """The goal and constraints that came from the chat."""
    status: str = "planned"
    next_action: str = ""
    blockers: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    """What was tried and did not work."""
    evidence: tuple[str, ...] = ()
    """Ids of messages."""
    unverified: bool = False
    """A model wrote some of the progress."""
    named_by_model: bool = False
    """The title is not in the person's words."""
    last_answer: str = ""
    """The id of the assistant's last message at the latest checkpoint."""
    branch: str = ""
    revision: int = 1

    @property
    def is_open(self) -> bool:
        return self.status not in CLOSED

    @property
    def unaccepted(self) -> list[str]:
        accepted = {cited.text for cited in self.accepted}
        return [criterion for criterion in self.acceptance if criterion not in accepted]

    @property
    def rests_on(self) -> set[str]:
        """The ids of the messages that it cites, in any field."""
        return {*self.evidence, *(line.message for line in self.accepted + self.quoted)}

    def check(self) -> None:
        check_choice("status", self.status, STATUSES)
        if not self.title.strip():
            raise InvalidInputError("A task needs a title.")
        for name, limit in _MAX_CHARS.items():
            if len(getattr(self, name)) > limit:
                raise InvalidInputError(f"A task's {name} holds at most {limit:,} characters.")
        size = constraint_bytes(self.constraints)
        if size > MAX_CONSTRAINT_BYTES:
            raise InvalidInputError(
                f"The constraints take {size:,} bytes, and at most {MAX_CONSTRAINT_BYTES:,} can be "
                "given whole on every turn. Shorten them."
            )
        for name, limit in _MAX_ITEMS.items():
            items = getattr(self, name)
            if len(items) > limit:
                raise InvalidInputError(f"A task holds at most {limit} items of {name}.")
            if name != "constraints" and max(map(len, items), default=0) > _MAX_ITEM_CHARS:
                raise InvalidInputError(
                    f"An item of {name} holds at most {_MAX_ITEM_CHARS:,} characters."
                )


@value_type
class TaskRevision:
    action: str
    actor: str
    """`owner`, or `session:` and the name of the session whose model or host made the change."""
    time: datetime
    task: Task
