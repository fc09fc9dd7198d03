"""Workspaces, and what can be read from inside one."""

from datetime import datetime

from starkeep.domain.clock import is_set_back
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.startup import value_type

EVERYONE = ""
NO_ONE = "-"
# The workspace id of a folder that has no workspace yet.
NOWHERE = "-"
# As long as a UUID. A shorter name, such as "monday", is another session in another workspace.
_UNIQUE_NAME_CHARS = 32


@value_type
class WorkspaceRecord:
    id: str
    name: str
    """A label for people. It never identifies the workspace."""
    path: str
    sealed: bool = False


@value_type
class OffPeriod:
    """A time in which nothing is captured. No workspace means all of them; no end, until now."""

    workspace_id: str
    start: datetime
    stop: datetime | None = None
    session: str = ""
    """Empty for all of the workspace's."""
    lifts: datetime | None = None
    """If set, it is the workspace's exception to the period, everywhere, that began then."""

    def bears_on(self, workspace_id: str) -> bool:
        """A host's session can move to another folder, or be imported into one."""
        return self.workspace_id in ("", workspace_id) or len(self.session) >= _UNIQUE_NAME_CHARS

    def covers(self, time: datetime) -> bool:
        has_begun = self.start <= time or (self.stop is None and is_set_back(time, self.start))
        return has_begun and not self.is_over(time)

    def is_over(self, time: datetime) -> bool:
        return self.stop is not None and self.stop <= time


def in_force(periods: list[OffPeriod], session: str, time: datetime) -> list[OffPeriod]:
    """Of the periods that bear on one workspace, those that keep a session there off."""
    current = [p for p in periods if p.covers(time) and p.session in ("", session)]
    lifted = {period.lifts for period in current}
    return [p for p in current if not p.lifts and (p.workspace_id or p.start not in lifted)]


@value_type
class Tombstone:
    """The fingerprint of a forgotten text. No workspace means all of them."""

    workspace_id: str
    print: str
    time: datetime


@value_type
class Reader:
    """Who is asking. Every scope rule is here."""

    workspace_id: str
    sealed: bool = False
    session: str = ""
    task: str = ""
    owner: bool = True
    """False for a session's model, which has no way to what it may not recall."""
    now: datetime | None = None
    """With a time, only what is valid then can be read."""

    @property
    def reaches(self) -> list[str]:
        """The values of `reach` that this reader may see."""
        return [EVERYONE, f"session:{self.session}", f"task:{self.task}"]

    def may_read(self, memory: Memory) -> bool:
        in_time = self.now is None or memory.is_valid(self.now)
        return in_time and self._is_near(memory) and reach(memory) in self.reaches

    def may_manage(self, memory: Memory) -> bool:
        """The owner, standing in this workspace, sees a memory in any status and any session."""
        return self._is_near(memory) if self.owner else self.may_read(memory)

    def may_hear(self, message: StoredMessage) -> bool:
        return message.workspace_id == self.workspace_id and message_reach(message) in self.reaches

    def may_look_up(self, message: StoredMessage) -> bool:
        """The owner, standing in this workspace, sees a message in any status and any session."""
        return message.workspace_id == self.workspace_id if self.owner else self.may_hear(message)

    def _is_near(self, memory: Memory) -> bool:
        at_home = memory.workspace_id == self.workspace_id
        if memory.scope == "global":
            return at_home or not self.sealed
        if memory.scope == "selected":
            return self.workspace_id in memory.targets and (at_home or not self.sealed)
        return at_home


def message_reach(message: StoredMessage) -> str:
    if message.status != "active":
        return NO_ONE
    return f"session:{message.session}" if message.scope == "session" else EVERYONE


def reach(memory: Memory) -> str:
    """Who may recall the memory, within the workspaces that hold it."""
    if memory.status != "active":
        return NO_ONE
    if memory.scope in ("session", "task"):
        return f"{memory.scope}:{memory.targets[0]}"
    return EVERYONE
