"""A session's life: compaction, forks, its end, a clean handoff, and input held meanwhile."""

from dataclasses import fields, replace

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.messages import USER, check_name, check_session
from starkeep.domain.receipts import GLIMPSED, Receipt
from starkeep.domain.sessions import HeldInput
from starkeep.memory import exposure
from starkeep.memory.cleaning import clean_message, cut
from starkeep.memory.recording import as_secret_answer
from starkeep.memory.sessions import change_state, served_in
from starkeep.memory.workspaces import is_off
from starkeep.memory.writing import Writing
from starkeep.store import changes, exclusions, receipts, states
from starkeep.store.states import Served
from starkeep.tasks.checkpoints import checkpoint_if_moved_on

UNKNOWN_RECEIPT = "it holds memory that this store has no receipt for"
MAX_WINDOW_TOKENS = 100_000_000


def configure(writing: Writing, subscribed: bool | None, **sizes: int | None) -> None:
    changed: dict[str, int] = {name: size for name, size in sizes.items() if size is not None}
    for name, size in changed.items():
        if type(size) is not int or not 0 <= size <= MAX_WINDOW_TOKENS:
            raise InvalidInputError(f"{name} is a whole number from 0, not {size!r}.")
    changed |= {} if subscribed is None else {"subscribed": bool(subscribed)}
    change_state(writing, served_in(writing), "configured", **changed)


def compact(writing: Writing, branch: str) -> None:
    """What it was given is gone from its window, so all of it may be given again."""
    checkpoint_if_moved_on(writing, branch)
    served = served_in(writing)
    epoch = served.state.epoch + 1
    change_state(writing, served, "compacted", epoch=epoch, compacted_at=served.positions)


def _new_session(writing: Writing, name: str) -> Served:
    served = served_in(writing, check_session(name))
    if name == writing.reader.session or served.state.told or served.state.fence:
        raise InvalidInputError(f"The session {name!r} has begun already. Name a new one.")
    return served


def fork(writing: Writing, name: str) -> None:
    """The fork has all that its parent saw, the fence included, and was off when it was."""
    parent = served_in(writing)
    if states.get(writing.db, parent.workspace_id, name).state.parent == parent.name:
        return
    child = _new_session(writing, name)
    for period in exclusions.off_periods(writing.db, parent.workspace_id):
        if period.session == parent.name:
            exclusions.add_off_period(writing.db, replace(period, session=child.name))
    receipts.inherit(writing.db, parent.number, child.number)
    receipts.inherit_messages(writing.db, parent, child.number)
    state = replace(
        parent.state, parent=parent.name, forked_at=parent.positions, compacted_at=0, turn=""
    )
    change_state(
        writing, child, "forked", **{f.name: getattr(state, f.name) for f in fields(state)}
    )


def hold_receipts(writing: Writing, ids: list[str]) -> None:
    """Note the receipts that a host finds in a session's history, such as a copied one's."""
    db, served = writing.db, served_in(writing)
    for receipt_id in ids:
        found = receipts.get(db, check_name("A receipt", receipt_id))
        if found is None:
            if not served.state.fence:
                exposure.fence(db, [served.number], UNKNOWN_RECEIPT)
            continue
        origin, receipt = found
        if origin != served.number:
            receipts.expose(db, served.number, receipt, GLIMPSED)
            [source] = states.by_numbers(db, [origin])
            if source.state.fence and not served.state.fence:
                exposure.fence(db, [served.number], source.state.fence)


def hand_off(writing: Writing, name: str, branch: str) -> None:
    """A new, empty session on the same task. No history goes with it."""
    checkpoint_if_moved_on(writing, branch)
    old, new = served_in(writing).state, _new_session(writing, name)
    kept = ("task", "subscribed", "window_tokens", "output_tokens", "cap_bytes")
    change_state(writing, new, "handed over", **{name: getattr(old, name) for name in kept})


def go_on(writing: Writing) -> None:
    served = served_in(writing)
    change_state(writing, served, "going on", goes_on=bool(served.state.fence))


def hold(writing: Writing, message_id: str, text: str) -> None:
    served = served_in(writing)
    kept = cut(USER, clean_message(USER, text))
    if not is_off(writing.db, served.workspace_id, writing.now, served.name):
        kept = as_secret_answer(writing.db, served.next_key, kept) or kept
        held = HeldInput(served.name, check_name("A message's id", message_id), kept, writing.now)
        states.hold(writing.db, served.number, held)
        changes.log(writing.db, served.workspace_id, "session", str(served.number), "held")


def release(writing: Writing, message_id: str) -> None:
    served = served_in(writing)
    if not states.release(writing.db, served.number, message_id):
        raise NotFoundError(f"No input with the id {message_id!r} is held for this session.")
    changes.log(writing.db, served.workspace_id, "session", str(served.number), "released")


def take_back(writing: Writing, lost: list[Receipt]) -> None:
    """These, latest first, never reached the model, so what they held is due again."""
    served = served_in(writing)
    for receipt in lost:
        receipts.take_back(writing.db, served.number, receipt.id)
    change_state(writing, served, "", told=lost[-1].told_before)
