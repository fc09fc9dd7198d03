"""What a change means for the sessions that saw the old state: echoes to hide, fences to raise."""

from collections.abc import Iterable
from dataclasses import replace

from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, OWNER_SESSION
from starkeep.domain.policy import Policy
from starkeep.domain.receipts import Receipt, Withdrawal
from starkeep.domain.workspaces import Reader
from starkeep.store import changes, memories, messages, receipts, settings, states, workspaces
from starkeep.store.database import Database
from starkeep.store.memories import fingerprint
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.store.states import Served
from starkeep.text.echoes import echo_spans, withdrawal

LOST_ACCESS = "it saw a memory that it may no longer read"
SAW_FORGOTTEN = "it saw something that has been forgotten"


def reader_of(db: Database, served: Served) -> Reader:
    """The session's model, as a reader."""
    workspace = workspaces.get(db, served.workspace_id)
    sealed = bool(workspace and workspace.sealed)
    return Reader(served.workspace_id, sealed, served.name, served.state.task, owner=False)


def fence(db: Database, numbers: Iterable[int], reason: str) -> list[Served]:
    """One that chose to go on is stopped again."""
    fenced = []
    for served in states.by_numbers(db, list(numbers)):
        if served.name != OWNER_SESSION:
            state = replace(served.state, fence=served.state.fence or reason, goes_on=False)
            states.put(db, served.number, state)
            changes.log(db, served.workspace_id, "session", str(served.number), "fenced")
            fenced.append(served)
    return fenced


def witnesses(db: Database, ids: list[str], message_keys: Iterable[int] = ()) -> set[int]:
    """The sessions that were shown any of the records, or said or inherited the messages."""
    found = set(receipts.sessions_exposed(db, ids))
    for key in message_keys:
        number = key >> SESSION_SHIFT
        found.add(number)
        [origin] = states.by_numbers(db, [number])
        position = key - messages.key_of(number, 0)
        front = [fork for fork in states.forks(db, origin) if fork.state.forked_at >= position]
        while front:
            found.update(fork.number for fork in front)
            front = [f for fork in front for f in states.forks(db, fork) if f.number not in found]
    return found


def witnesses_of(db: Database, memory: Memory) -> set[int]:
    quoted = messages.by_ids(db, [q.message for q in memory.quotes if not q.withdrawn])
    return witnesses(db, [memory.id, *(message.id for message in quoted.values())], quoted)


def withdraw(db: Database, fact: Withdrawal, sessions: set[int]) -> set[int]:
    """Hide the fact's echoes there, and wherever those echoes were shown. Returns all of them."""
    reached, front = set(sessions), sessions
    while front and fact.sentences:
        receipts.withdraw(db, list(front), fact)
        shown = messages.at(db, receipts.seen_messages_of(db, list(front))).values()
        echoes = [m.id for m in shown if m.speaker == ASSISTANT and echo_spans(m.text, [fact])]
        front = set(receipts.sessions_exposed(db, echoes)) - reached
        reached |= front
    return reached


def fence_if_policy_says(db: Database, sessions: set[int]) -> None:
    strict = [
        served.number
        for served in states.by_numbers(db, list(sessions))
        if settings.current(db, served.workspace_id, Policy).fence_on_forget
    ]
    fence(db, strict, SAW_FORGOTTEN)


def after_change(db: Database, before: Memory, after: Memory) -> None:
    rescoped = (before.scope, before.targets) != (after.scope, after.targets)
    returns = rescoped or before.status != "active" or before.text != after.text
    if before.status == "active":
        _withdraw_old(db, before, after)
    if after.status == "active" and returns:
        receipts.reinstate(db, after.id, fingerprint(after.text))
        _keep_within_scope(db, before, after)


def _withdraw_old(db: Database, before: Memory, after: Memory) -> None:
    # What a correction keeps of a narrow memory is still not for the whole workspace.
    is_public = before.scope not in ("session", "task")
    if after.status == "merged":
        # Its words live on in the other, and so must the record of who saw them.
        receipts.pass_on(db, after.id, after.successor)
    elif after.status != "active":
        successor = memories.get(db, after.successor) if after.status == "superseded" else None
        fact = _fact(before, successor.text if successor and is_public else "")
        reached = withdraw(db, fact, witnesses_of(db, before))
        if after.status in ("forgotten", "archived"):
            fence_if_policy_says(db, reached)
    elif after.text != before.text:
        withdraw(db, _fact(before, after.text if is_public else ""), witnesses_of(db, before))


def _keep_within_scope(db: Database, before: Memory, after: Memory) -> None:
    seen_by = states.by_numbers(db, list(witnesses_of(db, before)))
    readers = {served.number: reader_of(db, served) for served in seen_by}
    before = replace(before, status="active")
    lost = [n for n, r in readers.items() if r.may_read(before) and not r.may_read(after)]
    fence(db, lost, LOST_ACCESS)
    # An echo is readable by the whole workspace, which the memory may no longer be.
    public = {n: replace(reader, session="", task="") for n, reader in readers.items()}
    withdraw(db, _fact(after), {n for n, reader in public.items() if not reader.may_read(after)})


def note_receipt(db: Database, number: int, receipt: Receipt) -> None:
    receipts.add(db, number, receipt)
    for memory in memories.narrow_among(db, [*receipt.given, *receipt.glimpsed]):
        receipts.withdraw(db, [number], _fact(memory))


def _fact(memory: Memory, replacement: str = "") -> Withdrawal:
    return withdrawal(memory.id, fingerprint(memory.text), memory.text, replacement)
