"""Recording what the DSH plugin forwards from a running session. Repeats are harmless."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from starkeep.api.keep import Keep
from starkeep.api.session import Session
from starkeep.api.workspace import Workspace
from starkeep.domain.clock import moment
from starkeep.domain.errors import EventConflictError
from starkeep.domain.messages import Message, SessionDetails
from starkeep.formats import dsh
from starkeep.formats.source import Record
from starkeep.formats.twins import Twins
from starkeep.memory.places import after_step, locate_logged
from starkeep.memory.recording import prepare
from starkeep.store import messages, states

HOST = dsh.HOST


def workspace_of(keep: Keep, folders: list[str]) -> Workspace:
    """Where a session is that has been in these folders, in this order. As an import decides."""
    current = locate_logged(folders[0], "")
    for place in (locate_logged(folder, "") for folder in folders[1:]):
        current = after_step(current, place)
    return Workspace(keep.library, current)


def said_in(name: str, folder: str, events: list[Record]) -> list[Message]:
    return [item for item in dsh.read_live(name, folder, events) if isinstance(item, Message)]


def capture(keep: Keep, name: str, folders: list[str], events: list[Record]) -> None:
    """The events begin in the last of `folders`, and may move on from there."""
    folders, placed = list(folders), []
    for item in dsh.read_live(name, folders[-1], events):
        if isinstance(item, SessionDetails) and item.folder != folders[-1]:
            folders.append(item.folder)
        placed.append((len(folders), item))
    for moves, run in groupby(placed, lambda pair: pair[0]):
        items = [item for _, item in run]
        files = [f for item in items if isinstance(item, SessionDetails) for f in item.files]
        session = workspace_of(keep, folders[:moves]).session(name)
        record(session, [item for item in items if isinstance(item, Message)], files)


def record(session: Session, said: list[Message], files: Iterable[str] = ()) -> None:
    workspace, said = session.workspace, _unheard(session, said)
    try:
        added = workspace.record(said).messages
    except EventConflictError:
        # Another plugin can reword a prompt after it was recorded. The rest must not be lost.
        added = 0
        for message in said:
            with suppress(EventConflictError):
                added += workspace.record([message]).messages
    if added or files:
        session.describe(host=HOST, branch=workspace.branch, files=files, said=said)


def _unheard(session: Session, said: list[Message]) -> list[Message]:
    """Without the history that an import of Memory Framework has brought."""
    workspace, now = session.workspace, moment()
    since = min((moment(message.time) for message in said), default=now)
    cleaned = (prepare(message, now).message for message in said)
    heard = Twins().heard(workspace.library.db, workspace.id, session.name, since, cleaned)
    return [message for message in said if message.id not in heard]


def revoke_edited(session: Session, message_ids: list[str]) -> None:
    workspace, db = session.workspace, session.workspace.library.db
    for message_id in message_ids:
        number = states.get(db, workspace.id, session.name).number
        for message in messages.by_message_id(db, number, message_id).values():
            workspace.revoke(message.id)
