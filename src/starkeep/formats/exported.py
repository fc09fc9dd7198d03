"""The records of an export, and what must hold of them before any is stored."""

import json
from datetime import datetime

from starkeep.context.continuity import MAX_WINDOW_TOKENS
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Link, Memory, Revision, check_choice
from starkeep.domain.messages import (
    MESSAGE_STATUSES,
    OWNER_SESSION,
    TOOL,
    SessionDetails,
    StoredMessage,
    check_name,
)
from starkeep.domain.policy import Policy
from starkeep.domain.receipts import Withdrawal
from starkeep.domain.sessions import HeldInput, Proposal, SessionState
from starkeep.domain.startup import value_type
from starkeep.domain.tasks import LIST_FIELDS, TASK_CONFLICT, TEXT_FIELDS, Cited, Task, TaskRevision
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import OffPeriod, Tombstone, WorkspaceRecord
from starkeep.memory.cleaning import clean, clean_memory
from starkeep.tasks.revising import cleaned

SIZES = ("window_tokens", "output_tokens", "cap_bytes")
# The tools whose calls can wait for the owner.
_PROPOSING = ("save", "merge", "pin", "forget", "link", "task", TASK_CONFLICT)
_MAX_REVISION = 2**30


@value_type
class Header:
    exported_at: datetime


@value_type(kw_only=True)
class ExportedWorkspace(WorkspaceRecord):
    keys: tuple[str, ...] | None = None
    """Without them, it is recognised by its path."""


@value_type
class ExportedSettings:
    workspace_id: str
    policies: tuple[Policy, ...] = ()
    weights: tuple[Weights, ...] = ()


@value_type(kw_only=True)
class ExportedSession(SessionDetails):
    workspace_id: str


@value_type(kw_only=True)
class ExportedMemory(Memory):
    history: tuple[Revision, ...] = ()


@value_type(kw_only=True)
class ExportedTask(Task):
    history: tuple[TaskRevision, ...] = ()


@value_type(kw_only=True)
class ExportedReceipt:
    """Without its text. A host that declared a receipt unknown to the store would be fenced."""

    id: str
    time: datetime
    turn: str = ""
    tool: str = ""
    size_bytes: int = 0
    given: tuple[str, ...] = ()
    glimpsed: tuple[str, ...] = ()


@value_type(kw_only=True)
class ExportedState:
    """A session's state, with the host's message ids in place of this store's positions."""

    workspace_id: str
    session: str
    task: str = ""
    subscribed: bool = True
    fence: str = ""
    goes_on: bool = False
    parent: str = ""
    forked_after: str = ""
    compacted_after: str = ""
    window_tokens: int = 0
    output_tokens: int = 0
    cap_bytes: int = SessionState().cap_bytes
    begun: bool = False
    saw_contract: bool = False
    given: tuple[str, ...] = ()
    """What it has whole in its window. The rest of what it ever saw is `glimpsed`."""
    glimpsed: tuple[str, ...] = ()
    withdrawals: tuple[Withdrawal, ...] = ()
    held: tuple[HeldInput, ...] = ()
    receipts: tuple[ExportedReceipt, ...] = ()


Exported = (
    Header
    | ExportedWorkspace
    | ExportedSettings
    | ExportedTask
    | ExportedState
    | Proposal
    | StoredMessage
    | ExportedSession
    | ExportedMemory
    | Link
    | Tombstone
    | OffPeriod
)


def clean_task(task: Task) -> Task:
    """A plain task, with all its text redacted."""
    values = {name: getattr(task, name) for name in Task.__dataclass_fields__}
    values |= cleaned({name: values[name] for name in (*TEXT_FIELDS, *LIST_FIELDS, "branch")})
    for name in ("accepted", "quoted"):
        values[name] = tuple(Cited(clean(line.text), line.message) for line in values[name])
    return Task(**values)


class Checker:
    """People edit exports by hand. Give it a file's records in order."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str]] = set()
        self._lengths: dict[str, int] = {}
        self._task_homes: dict[str, str] = {}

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
            case ExportedSettings():
                self._check_settings(item)
            case ExportedTask():
                self._check_task(item)
            case ExportedState():
                self._check_state(item)
            case Proposal():
                self._check_proposal(item)
            case Link():
                item.check()
            case OffPeriod() if item.stop and item.stop < item.start:
                raise InvalidInputError("The period stops before it starts.")
            case OffPeriod() if (item.session or item.lifts) and not item.workspace_id:
                raise InvalidInputError("A session's period, or an exception, needs a workspace.")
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
        # Merging workspaces moves these notes, and counts on their having no passages.
        if message.session == OWNER_SESSION and message.speaker != TOOL:
            raise InvalidInputError(f"In the session {OWNER_SESSION}, the speaker must be {TOOL}.")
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

    def _check_settings(self, item: ExportedSettings) -> None:
        self._check_home(item.workspace_id)
        for versions in (item.policies, item.weights):
            _check_rising([version.revision for version in versions])
            for version in versions:
                version.check()

    def _check_task(self, task: ExportedTask) -> None:
        self._declare("task", task.id)
        self._check_home(task.workspace_id)
        self._task_homes[task.id] = task.workspace_id
        past = [revision.task for revision in task.history]
        _check_rising([*(v.revision for v in past if v.revision != task.revision), task.revision])
        for version in map(clean_task, (task, *past)):
            version.check()
            if version.id != task.id:
                raise InvalidInputError(f"Its history holds another task, {version.id!r:.40}.")
            if version.status == "completed" and (not version.acceptance or version.unaccepted):
                raise InvalidInputError("A completed task needs every criterion accepted.")
        for revision in task.history:
            check_name("A revision's action", revision.action)
            check_name("A revision's actor", revision.actor)

    def _check_state(self, state: ExportedState) -> None:
        self._check_home(state.workspace_id)
        check_name("A session's id", state.session)
        if state.session == OWNER_SESSION and (state.task or state.fence or state.parent):
            raise InvalidInputError(f"{OWNER_SESSION} cannot be bound, fenced or forked.")
        if state.task and self._task_homes.get(state.task) != state.workspace_id:
            raise InvalidInputError(
                f"No earlier line has the task {state.task!r:.60} in this workspace."
            )
        if state.parent == state.session:
            raise InvalidInputError("A session cannot be a fork of itself.")
        for name in SIZES:
            if getattr(state, name) > MAX_WINDOW_TOKENS:
                raise InvalidInputError(f"{name} is at most {MAX_WINDOW_TOKENS:,}.")
        for name in filter(None, (state.fence, state.parent, *state.given, *state.glimpsed)):
            check_name("An id or a fence's reason", name)
        for held in state.held:
            check_name("A held message's id", held.message_id)
        for receipt in state.receipts:
            self._declare("receipt", receipt.id)
        for sentence in (s for withdrawal in state.withdrawals for s in withdrawal.sentences):
            if len(sentence.words) != len(sentence.rarities):
                raise InvalidInputError("A withdrawal needs one rarity for each word.")

    def _check_proposal(self, proposal: Proposal) -> None:
        self._declare("proposal", proposal.id)
        self._check_home(proposal.workspace_id)
        check_name("A session's id", proposal.session)
        check_choice("tool", proposal.tool, _PROPOSING)
        try:
            is_object = isinstance(json.loads(proposal.arguments), dict)
        except (ValueError, RecursionError):
            is_object = False
        if not is_object:
            raise InvalidInputError("A proposal's arguments must be a JSON object, as text.")


def _check_rising(revisions: list[int]) -> None:
    for before, revision in zip([0, *revisions], revisions, strict=False):
        if not before < revision <= _MAX_REVISION:
            raise InvalidInputError(f"Revisions rise from 1, so one cannot be {revision} here.")
