"""Serving a turn: assembling its context, and committing the receipt."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime

from starkeep.context.assembly import Assembled, assemble
from starkeep.domain.hits import Context
from starkeep.domain.ids import digest, new_id
from starkeep.domain.receipts import Receipt
from starkeep.domain.workspaces import Reader
from starkeep.memory.exposure import note_receipt
from starkeep.memory.sessions import change_state, served_in
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import changes, exclusions, receipts, states
from starkeep.store.database import Database
from starkeep.store.states import Served
from starkeep.text.passages import byte_size


def is_off(db: Database, workspace_id: str, now: datetime) -> bool:
    return any(period.covers(now) for period in exclusions.off_periods(db, workspace_id))


def preview(library: Library, reader: Reader, prompt: str, now: datetime) -> Context:
    if is_off(library.db, reader.workspace_id, now):
        return Context()
    return assemble(library, reader, Served(0, reader.workspace_id, ""), prompt, now).context


def serve(
    library: Library,
    reader: Reader,
    begin_writing: Callable[[], AbstractContextManager[Writing]],
    prompt: str,
    turn: str,
    now: datetime,
) -> Context:
    """With no id for the turn, the same prompt again with nothing said between is a retry."""
    db = library.db
    if is_off(db, reader.workspace_id, now):
        return Context()
    served = states.get(db, reader.workspace_id, reader.session)
    earlier = _same_turn(db, served, prompt, turn)
    if earlier and earlier.context and not changes.any_edit_since(db, earlier.sequence):
        return earlier.context
    # The search runs outside the write lock, so that no other session waits for it.
    assembled = None if earlier else assemble(library, reader, served, prompt, now)
    with begin_writing() as writing:
        current = served_in(writing)
        if earlier and earlier.turn == current.state.turn:
            receipts.take_back(db, current.number, earlier.id)
            current = change_state(writing, current, "", told=earlier.told_before)
        stale = current.state != served.state or (
            assembled and changes.any_edit_since(db, assembled.told.sequence)
        )
        if assembled is None or stale:
            assembled = assemble(library, writing.reader, current, prompt, now)
        return _commit(writing, current, assembled, prompt, turn, earlier)


def _same_turn(db: Database, served: Served, prompt: str, turn: str) -> Receipt | None:
    receipt = receipts.of_turn(db, served.number, turn or served.state.turn)
    if not receipt or receipt.epoch != served.state.epoch or receipt.prompt != _print(prompt):
        return None
    return receipt if turn or (prompt and receipt.position == served.positions) else None


def _print(prompt: str) -> str:
    return digest(str(prompt))[:16]


def _commit(
    writing: Writing,
    served: Served,
    assembled: Assembled,
    prompt: str,
    turn: str,
    earlier: Receipt | None,
) -> Context:
    db, state = writing.db, served.state
    size = byte_size(assembled.context.text)
    # Only a newer turn resets the counters. No prompt and no id is a top-up after compaction.
    is_new = not earlier and (
        not receipts.of_turn(db, served.number, turn) if turn else bool(prompt)
    )
    if is_new:
        turn = turn or f"#{state.turn_number + 1}"
        state = replace(
            state, turn=turn, turn_number=state.turn_number + 1, calls=0, writes=0, spent_bytes=0
        )
    unchanged = earlier and earlier.context and earlier.context.text == assembled.context.text
    receipt_id = earlier.id if earlier and unchanged else new_id("r")
    context = replace(assembled.context, receipt=receipt_id)
    receipt = Receipt(
        id=receipt_id,
        time=writing.now,
        turn=earlier.turn if earlier else turn or state.turn,
        epoch=state.epoch,
        size_bytes=size,
        given=assembled.given,
        glimpsed=assembled.glimpsed,
        context=context,
        prompt=_print(prompt),
        position=served.positions,
        sequence=changes.head(db),
        told_before=state.told,
    )
    note_receipt(db, served.number, receipt)
    charged = size - (earlier.size_bytes if earlier and earlier.turn == state.turn else 0)
    spent = max(0, state.spent_bytes + charged)
    states.put(db, served.number, replace(state, told=assembled.told, spent_bytes=spent))
    return context
