"""Memory Framework's tasks, settings, and what each session saw or is holding."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import TypeVar

from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_plain
from starkeep.domain.policy import Policy
from starkeep.domain.receipts import Withdrawal
from starkeep.domain.sessions import HeldInput
from starkeep.domain.tasks import (
    MAX_CONSTRAINT_BYTES,
    OWNER,
    Cited,
    Task,
    TaskRevision,
    constraint_bytes,
)
from starkeep.domain.weights import SLIDERS, Weights
from starkeep.domain.workspaces import Reader
from starkeep.forgetting.revoke import SAW_REVOKED
from starkeep.formats.contents import joined_text
from starkeep.formats.exported import (
    Checker,
    Exported,
    ExportedMemory,
    ExportedReceipt,
    ExportedSettings,
    ExportedState,
    ExportedTask,
    ExportedWorkspace,
)
from starkeep.formats.fields import as_number, as_record, as_records, as_text
from starkeep.formats.readers.memory_framework_memories import with_history
from starkeep.formats.readers.memory_framework_store import (
    Chat,
    Store,
    own_id,
    parsed,
    revision_of,
    session_name,
)
from starkeep.formats.reading import MALFORMED_RECORD, Skipped
from starkeep.formats.source import Record, Source
from starkeep.memory.cleaning import clean
from starkeep.memory.exposure import LOST_ACCESS
from starkeep.store.memories import fingerprint
from starkeep.text.echoes import withdrawal

_Task = TypeVar("_Task", bound=Task)

_MORE = "Also keep the {} more constraints that are saved as this task's pinned rules."
_ACTIONS = {"verified": "accepted", "evidence_invalidated": "evidence revoked"}
_TASK_MOVED = "its task has moved to another workspace"
# Each of our sliders follows these of the plugin's, whose default is the number.
_SLIDERS = {
    "words": {"relevance": 0.25},
    "meaning": {"relevance": 0.25},
    "task": {"task": 0.3, "dependency": 0.1},
    "importance": {"importance": 0.1},
    "recency": {"recency": 0.05},
}


def settings(store: Store) -> Iterator[Exported | Skipped]:
    """Where the plugin's defaults were left alone, ours apply."""
    db = store.db
    for theirs, home in store.homes.items():
        rows = [*db.rows("profile_history", "revision", workspace_id=theirs)]
        rows += db.rows("profiles", workspace_id=theirs)
        try:
            weights = {revision_of(row): _weights(row) for row in rows}
            policies = [_policy(row) for row in db.rows("workspace_policies", workspace_id=theirs)]
        except InvalidInputError:
            yield MALFORMED_RECORD
            continue
        is_tuned = any(replace(each, revision=0) != Weights() for each in weights.values())
        changed = tuple(each for each in policies if replace(each, revision=0) != Policy())
        if changed or is_tuned:
            yield ExportedSettings(home, changed, tuple(weights.values()) if is_tuned else ())


def _policy(row: Record) -> Policy:
    values = as_record(parsed(row.get("settings"))) | {"revision": revision_of(row)}
    if values.get("context_mode") == "follow_dsh":
        values["context_mode"] = "follow_host"
    return from_plain(Policy, values)


def _weights(row: Record) -> Weights:
    """The two rank differently, so what carries over is how far each slider was moved."""
    theirs = as_record(parsed(row.get("weights")))
    scaled = {name: getattr(Weights(), name) for name in SLIDERS}
    for name, defaults in _SLIDERS.items():
        moved = (as_number(theirs.get(key, default)) or 0 for key, default in defaults.items())
        scaled[name] *= sum(max(value, 0) for value in moved) / sum(defaults.values())
    values = {name: round(100 * share / sum(scaled.values()), 4) for name, share in scaled.items()}
    values |= {name: theirs[name] for name in ("half_life_days", "redundancy") if name in theirs}
    return from_plain(Weights, values | {"revision": revision_of(row)})


def tasks(store: Store) -> Iterator[Exported | Skipped]:
    for row in store.db.rows("tasks"):
        whole, checker = _with_events(store, row), Checker()
        past = tuple(replace(each, task=_fitted(each.task)) for each in whole.history)
        task = replace(_fitted(whole), history=past)
        try:
            # Checked here, as no session or memory may name a task that is left out.
            if task.workspace_id:
                checker.check(ExportedWorkspace(task.workspace_id, task.workspace_id, ""))
            checker.check(task)
        except InvalidInputError as error:
            yield Skipped(f"task {task.title!r:.40}, which cannot be stored ({error})")
            continue
        store.task_homes[task.id] = task.workspace_id
        yield task
        if rest := [line for line in whole.constraints if line not in task.constraints]:
            yield Skipped(
                f"constraints of {task.title!r:.40} that do not fit, now its pinned rules"
            )
            yield from (_rule(task, line) for line in rest)


def _fitted(task: _Task) -> _Task:
    """With the constraints that fit, and one that tells of the others, so that none is missed."""
    lines, count = task.constraints, len(task.constraints)
    while count and constraint_bytes(lines) > MAX_CONSTRAINT_BYTES:
        count -= 1
        lines = (*task.constraints[:count], _MORE.format(len(task.constraints) - count))
    return replace(task, constraints=lines)


def _rule(task: Task, line: str) -> ExportedMemory:
    return ExportedMemory(
        id=own_id("m", task.id, clean(line)),
        text=clean(line).strip(),
        created_at=task.created_at,
        updated_at=task.created_at,
        kind="rule",
        pinned=True,
        scope="task",
        targets=(task.id,),
        workspace_id=task.workspace_id,
        task=task.id,
    )


def _with_events(store: Store, row: Record) -> ExportedTask:
    history: list[TaskRevision] = []
    by_model = False
    for event in store.db.rows("task_events", "revision", task_id=row.get("id")):
        action, session = as_text(event.get("kind")).rpartition(".")[2], event.get("actor")
        actor = f"session:{session_name(session)}" if session in store.chats else OWNER
        by_model |= actor != OWNER and action == "updated"
        version = row | {"updated_at": event.get("created_at")}
        version |= {name: event.get(name) for name in ("state", "revision")}
        then = replace(_task(store, version), unverified=by_model)
        history.append(TaskRevision(_ACTIONS.get(action, action), actor, then.updated_at, then))
    task = replace(_task(store, row), unverified=by_model)
    if history and history[-1].task.revision == task.revision:
        history[-1] = replace(history[-1], task=task)
    values = {name: getattr(task, name) for name in Task.__dataclass_fields__}
    return ExportedTask(**values, history=tuple(history))


def _task(store: Store, row: Record) -> Task:
    state = as_record(parsed(row.get("state")))

    def lines(name: str) -> tuple[str, ...]:
        listed = state.get(name)
        return tuple(filter(None, map(as_text, listed))) if isinstance(listed, list) else ()

    return Task(
        id=own_id("t", row.get("id")),
        workspace_id=store.homes.get(
            as_text(state.get("workspace_id")) or row.get("workspace_id"), ""
        ),
        title=as_text(state.get("title")),
        created_at=store.time(row),
        updated_at=store.time(row, "updated_at"),
        goal=as_text(state.get("goal")),
        constraints=lines("constraints"),
        acceptance=lines("acceptance"),
        accepted=tuple(
            Cited(as_text(criterion), own_id("e", as_record(note).get("source_id")))
            for criterion, note in as_record(state.get("verification")).items()
        ),
        status=as_text(state.get("status")) or "planned",
        next_action=as_text(state.get("next_action")),
        blockers=lines("blockers"),
        decisions=lines("decisions"),
        evidence=tuple(own_id("e", source_id) for source_id in lines("evidence_ids")),
        revision=revision_of(row),
    )


def states(store: Store) -> Iterator[Exported | Skipped]:
    sight, held, waiting = _Sight(store), _held(store), dict(store.chats)
    rows = store.db.rows("injections", "session_id, id")
    for session, injections in groupby(rows, lambda row: row.get("session_id")):
        if chat := waiting.pop(session, None):
            yield sight.state(chat, list(injections), held[session])
    for session, chat in waiting.items():
        yield sight.state(chat, [], held[session])


class _Sight:
    """Fences follow our rules: having seen what is merely archived or edited stops no chat."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._memory = cache(partial(_memory_seen, store))

    def state(self, chat: Chat, injections: list[Record], held: list[HeldInput]) -> ExportedState:
        store, task = self._store, own_id("t", chat.row.get("task_id"))
        task = task if store.task_homes.get(task) == chat.home else ""
        noted: dict[str, Memory] = {}
        sources: dict[str, str] = {}
        receipts = []
        for row in injections:
            shown = (
                self._memory(str(m.get("id"))) for m in as_records(parsed(row.get("memories")))
            )
            own = {memory.id: memory for memory in shown if memory}
            cited = (as_text(each.get("id")) for each in as_records(parsed(row.get("sources"))))
            glimpsed = {own_id("e", source_id): source_id for source_id in cited}
            receipt_id = own_id("r", row.get("session_id"), row.get("id"))
            receipts.append(
                ExportedReceipt(id=receipt_id, time=store.time(row), glimpsed=(*own, *glimpsed))
            )
            noted |= own
            sources |= glimpsed
        revoked = self._revoked(chat, list(sources.values()))
        given_tasks = {own_id("t", row["task_id"]) for row in injections if row.get("task_id")}
        return ExportedState(
            workspace_id=chat.home,
            session=chat.name,
            task=task,
            subscribed=bool(chat.row.get("subscribed", 1)),
            fence=self._fence(chat, task, list(noted.values()), revoked, given_tasks),
            begun=bool(injections),
            saw_contract=bool(given_tasks),
            glimpsed=(*noted, *sources),
            withdrawals=tuple(_withdrawals(chat, list(noted.values()), revoked)),
            held=tuple(held),
            receipts=tuple(receipts),
        )

    def _revoked(self, chat: Chat, shown: list[str]) -> list[StoredMessage]:
        """Of what the session said or was shown."""
        db = self._store.db
        rows = [*db.rows("sources", session_id=chat.row["id"], status="revoked")]
        rows += (row for each in shown for row in db.rows("sources", id=each, status="revoked"))
        return list(dict.fromkeys(filter(None, map(self._store.message, rows))))

    def _fence(
        self,
        chat: Chat,
        task: str,
        seen: list[Memory],
        revoked: list[StoredMessage],
        given: set[str],
    ) -> str:
        if self._store.db.row("session_fences", session_id=chat.row["id"]):
            return "it holds a receipt that Memory Framework did not know"
        was_shown = any(message.session != chat.name for message in revoked)
        if was_shown or any(memory.status == "quarantined" for memory in seen):
            return SAW_REVOKED
        reader = Reader(chat.home, session=chat.name, task=task)
        if not all(reader.may_read(replace(memory, status="active")) for memory in seen):
            return LOST_ACCESS
        homes = {self._store.task_homes.get(each, chat.home) for each in given}
        return _TASK_MOVED if homes - {chat.home} else ""


def _memory_seen(store: Store, memory_id: str) -> Memory | None:
    return with_history(store, store.db.row("memories", id=memory_id))


def _withdrawals(
    chat: Chat, seen: list[Memory], revoked: list[StoredMessage]
) -> Iterator[Withdrawal]:
    """What the assistant's echoes in this session must not bring to the whole workspace."""
    for message in revoked:
        yield withdrawal(message.id, fingerprint(message.text), message.text)
    for memory in seen:
        is_public = Reader(chat.home).may_read(memory)
        earlier = (revision.memory.text for revision in getattr(memory, "history", ()))
        for text in dict.fromkeys((*earlier, memory.text)):
            if text != memory.text or not is_public:
                yield withdrawal(memory.id, fingerprint(text), text, memory.text * is_public)


def _held(store: Store) -> dict[object, list[HeldInput]]:
    rows = {(row.get("session_id"), row.get("message_id")): row for row in _journal(store)}
    for row in store.db.rows("pending_inputs"):
        key = (row.get("session_id"), row.get("message_id"))
        # Either may have heard of a delivery that the other missed.
        if rows.get(key, {}).get("status") != "admitted":
            rows[key] = row | {"message": parsed(row.get("message"))}
    found = defaultdict(list)
    for (session, message_id), row in rows.items():
        with suppress(InvalidInputError):
            text = joined_text(as_record(row.get("message")).get("content"))
            if row.get("status") == "pending" and session in store.chats and text.strip():
                name = store.chats[session].name
                found[session].append(HeldInput(name, as_text(message_id), text, store.time(row)))
    return found


def _journal(store: Store) -> Iterator[Record]:
    """Input that the plugin wrote down while its database could not be reached."""
    sessions = {
        (as_text(key).partition(":")[0], chat.name): key for key, chat in store.chats.items()
    }
    for file in sorted(store.source.path.parent.glob("dsh-*-pending.jsonl")):
        profile = file.name.removeprefix("dsh-").removesuffix("-pending.jsonl")
        # It is empty when nothing is waiting.
        with suppress(BadFileError):
            journal = Source(file)
            for record in journal.records():
                yield {
                    "session_id": sessions.get((profile, as_text(record.get("sessionId")))),
                    "message_id": as_text(record.get("messageId")),
                    "message": record.get("message"),
                    "status": "admitted" if record.get("admitted") else "pending",
                    "created_at": journal.modified.timestamp(),
                }
