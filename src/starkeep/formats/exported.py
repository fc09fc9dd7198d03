"""The records of an export, and what must hold of them before any is stored."""

from dataclasses import dataclass

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Link, Memory, Revision, check_choice
from starkeep.domain.messages import MESSAGE_STATUSES, SessionDetails, StoredMessage, check_name
from starkeep.domain.workspaces import OffPeriod, Tombstone, WorkspaceRecord
from starkeep.memory.cleaning import clean_memory

_MAX_REVISION = 2**30


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedWorkspace(WorkspaceRecord):
    keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedSession(SessionDetails):
    workspace_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedMemory(Memory):
    history: tuple[Revision, ...] = ()


Exported = (
    ExportedWorkspace
    | StoredMessage
    | ExportedSession
    | ExportedMemory
    | Link
    | Tombstone
    | OffPeriod
)


class Checker:
    """People edit exports by hand. Give it a file's records in order."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str]] = set()
        self._lengths: dict[str, int] = {}

    def check(self, item: Exported) -> None:
        match item:
            case ExportedWorkspace():
                self._declare("workspace", item.id)
                check_name("A workspace's name", item.name)
            case StoredMessage():
                self._check_message(item)
            case ExportedSession():
                self._check_home(item.workspace_id)
            case ExportedMemory():
                self._check_memory(item)
            case Link():
                item.check()
            case OffPeriod() if item.stop and item.stop < item.start:
                raise InvalidInputError("The period stops before it starts.")
            case OffPeriod() | Tombstone() if item.workspace_id:
                self._check_home(item.workspace_id)

    def _declare(self, what: str, record_id: str) -> None:
        if (what, check_name(f"A {what}'s id", record_id)) in self._seen:
            raise InvalidInputError(f"An earlier {what} has the id {record_id!r}.")
        self._seen.add((what, record_id))

    def _check_home(self, workspace_id: str) -> None:
        if ("workspace", workspace_id) not in self._seen:
            raise InvalidInputError(f"No earlier line has the workspace {workspace_id!r:.60}.")

    def _check_message(self, message: StoredMessage) -> None:
        self._declare("message", message.id)
        self._check_home(message.workspace_id)
        for name in ("session", "message_id", "speaker"):
            check_name(f"A message's {name}", getattr(message, name))
        check_choice("status", message.status, MESSAGE_STATUSES)
        check_choice("scope", message.scope, ("workspace", "session"))
        self._lengths[message.id] = len(message.text)

    def _check_memory(self, memory: ExportedMemory) -> None:
        self._declare("memory", memory.id)
        # What is shared can come from a workspace that was not exported.
        if memory.scope not in ("global", "selected"):
            self._check_home(memory.workspace_id)
        for version in (memory, *(revision.memory for revision in memory.history)):
            clean_memory(version).check()
            if not 1 <= version.revision <= min(memory.revision, _MAX_REVISION):
                raise InvalidInputError(f"A revision cannot be {version.revision}.")
            if min(version.activation, version.strength) < 0:
                raise InvalidInputError("Activation and strength cannot be negative.")
        for revision in memory.history:
            check_name("A revision's action", revision.action)
        for quote in memory.quotes:
            if not quote.start <= quote.stop <= self._lengths.get(quote.message, quote.stop):
                raise InvalidInputError(
                    f"The quote {quote.start}:{quote.stop} is not a span of the message "
                    f"{quote.message!r:.40}. Correct the quote or remove it."
                )
