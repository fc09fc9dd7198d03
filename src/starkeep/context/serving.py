"""Serving a turn: assembling its context, and committing the receipt."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime

from starkeep.context.assembly import Assembled, assemble
from starkeep.context.prompts import Prompt
from starkeep.context.turn import Turn
from starkeep.domain.hits import Context
from starkeep.domain.ids import new_id
from starkeep.domain.receipts import Receipt
from starkeep.domain.sessions import SessionState, Told
from starkeep.domain.workspaces import Reader
from starkeep.memory.exposure import note_receipt
from starkeep.memory.sessions import served_in
from starkeep.memory.workspaces import is_off
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import changes, receipts, states
from starkeep.store.database import Database
from starkeep.store.states import Served
from starkeep.text.passages import byte_size


def preview(library: Library, reader: Reader, text: str, now: datetime) -> Context:
    prompt = Prompt(text, now)
    if is_off(library.db, reader.workspace_id, now):
        return Context()
    return assemble(Turn(library, reader, Served(0, reader.workspace_id, ""), now), prompt).context


def serve(
    library: Library,
    reader: Reader,
    begin_writing: Callable[[], AbstractContextManager[Writing]],
    prompt: Prompt,
    turn_id: str,
    *,
    is_last_try: bool = False,
) -> Context:
    """Only a retried turn, or one whose draft is upset twice, searches under the write lock."""
    db, now = library.db, prompt.now
    if is_off(db, reader.workspace_id, now, reader.session):
        return Context()
    served = states.get(db, reader.workspace_id, reader.session)
    reader = replace(reader, task=served.state.task)
    retried = _retried(db, served, prompt, turn_id)
    if retried and retried.context and not changes.any_edit_since(db, retried.sequence):
        return retried.context
    draft = None if retried else assemble(Turn(library, reader, served, now), prompt)
    if retried and library.embeddings.may_be_on:
        from starkeep.recall.meaning_neighbours import embed_ahead

        embed_ahead(library, reader, prompt.text)
    with begin_writing() as writing:
        current = served_in(writing)
        if retried:
            current = _rewound(db, current, retried)
        if draft and (
            (current.state, writing.reader) != (served.state, reader)
            or changes.any_upset_since(db, draft.told.sequence, reader.task)
        ):
            draft = None
        if draft or retried or is_last_try:
            draft = draft or assemble(Turn(library, writing.reader, current, now), prompt)
            current = current._replace(state=_counted(db, current, prompt, turn_id, retried))
            return _commit(db, current, draft, prompt, retried)
    return serve(library, writing.reader, begin_writing, prompt, turn_id, is_last_try=True)


def _retried(db: Database, served: Served, prompt: Prompt, turn_id: str) -> Receipt | None:
    """With no id for the turn, the same prompt again with nothing said between is a retry."""
    for receipt in receipts.of_turn(db, served.number, turn_id or served.state.turn):
        same = (receipt.epoch, receipt.prompt) == (served.state.epoch, prompt.print)
        if same and (turn_id or (prompt.text and receipt.position == served.positions)):
            return receipt
    return None


def _rewound(db: Database, served: Served, retried: Receipt) -> Served:
    """The session as it was before this turn's first try, which may never have been delivered."""
    state = served.state
    if retried.turn != state.turn:
        return served
    receipts.take_back(db, served.number, retried.id)
    spent = max(0, state.spent_bytes - retried.size_bytes)
    return served._replace(state=replace(state, told=retried.told_before, spent_bytes=spent))


def _counted(
    db: Database, served: Served, prompt: Prompt, turn_id: str, retried: Receipt | None
) -> SessionState:
    """Only a newer turn resets the counters. No prompt and no id is a top-up within a turn."""
    state = served.state
    if retried or (receipts.of_turn(db, served.number, turn_id) if turn_id else not prompt.text):
        return state
    number = state.turn_number + 1
    return replace(
        state, turn=turn_id or f"#{number}", turn_number=number, calls=0, writes=0, spent_bytes=0
    )


def _tells_of_task(had: Told | None, told: Told) -> bool:
    now = (told.epoch, told.contract, told.progress)
    return had is None or (had.epoch, had.contract, had.progress) != now


def _commit(
    db: Database, served: Served, draft: Assembled, prompt: Prompt, retried: Receipt | None
) -> Context:
    state, text = served.state, draft.context.text
    unchanged = retried and retried.context and retried.context.text == text
    context = replace(draft.context, receipt=retried.id if retried and unchanged else new_id("r"))
    receipt = Receipt(
        id=context.receipt,
        time=prompt.now,
        turn=retried.turn if retried else state.turn,
        epoch=state.epoch,
        size_bytes=byte_size(text),
        given=draft.given,
        glimpsed=draft.glimpsed,
        task=draft.told.task if _tells_of_task(state.told, draft.told) else "",
        context=context,
        prompt=prompt.print,
        position=served.positions,
        sequence=changes.head(db),
        told_before=state.told,
    )
    note_receipt(db, served.number, receipt)
    spent = state.spent_bytes + receipt.size_bytes
    states.put(db, served.number, replace(state, told=draft.told, spent_bytes=spent))
    return context
