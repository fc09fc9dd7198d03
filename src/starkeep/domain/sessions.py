"""What Starkeep remembers about serving one session."""

from datetime import datetime

from starkeep.domain.startup import value_type


@value_type
class Told:
    """How far a session has been brought up to date."""

    sequence: int
    """In the change log."""
    epoch: int = 0
    contract: str = ""
    """A hash of the contract as it was given, and next of the progress."""
    progress: str = ""
    task: str = ""
    revision: int = 0
    """Of that task, when its progress was last given."""
    offered: bool = False
    """It has been shown the earlier work, with none left out for its age."""
    fence: bool = False


@value_type(kw_only=True)
class SessionState:
    task: str = ""
    subscribed: bool = True
    fence: str = ""
    """Why it gets no more memory, if so."""
    goes_on: bool = False
    """The person chose to go on in spite of the fence."""
    parent: str = ""
    """The session that it was forked from."""
    forked_at: int = 0
    """The parent's last position at that time."""

    window_tokens: int = 0
    """Zero while unknown."""
    output_tokens: int = 0
    cap_bytes: int = 9000
    """The host's own limit on injected text. Claude Code and Codex cut near 10,000 bytes."""

    epoch: int = 0
    """How often it has been compacted."""
    compacted_at: int = 0
    """The position up to which it no longer sees its own messages."""

    turn: str = ""
    turn_number: int = 0
    calls: int = 0
    writes: int = 0
    spent_bytes: int = 0
    called_at: datetime | None = None

    told: Told | None = None
    """None before its first turn."""

    @property
    def is_stopped(self) -> bool:
        return bool(self.fence) and not self.goes_on


@value_type
class HeldInput:
    """What the person typed into a stopped session. It is never resent unasked."""

    session: str
    message_id: str
    text: str
    time: datetime


@value_type
class Proposal:
    """A tool call that waits for the owner."""

    id: str
    workspace_id: str
    session: str
    tool: str
    arguments: str
    """As JSON."""
    reason: str
    time: datetime
