"""A workspace's sessions and changes as the owner watches them, and whom a memory reaches."""

from dataclasses import replace
from datetime import datetime

from starkeep.context.conversations import Conversation, described
from starkeep.domain.memories import Memory
from starkeep.domain.messages import OWNER_SESSION
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory.listing import page_count
from starkeep.memory.workspaces import reader_in
from starkeep.store import changes, listing, memories, states, tasks, workspaces
from starkeep.store.database import Database

PAGE_SIZE = 12
_NAMED = 5


@value_type
class SessionPage:
    sessions: list[Conversation]
    task_titles: dict[str, str]
    total: int
    page: int
    pages: int
    head: int
    """The change log's last place, to set a session's `told.sequence` against."""


@value_type
class LoggedChange:
    sequence: int
    time: datetime
    type: str
    object_id: str
    action: str
    session: str
    heading: str
    """Of the memory or task as it is now. Empty if it cannot be read from here."""


@value_type
class ChangePage:
    changes: list[LoggedChange]
    pages: int


@value_type
class Audience:
    id: str
    sessions: int
    """Those that have been served, are not fenced, and may read it now."""
    subscribed: int
    names: list[str]
    """Of the newest few in the reader's own workspace."""


def sessions(
    db: Database,
    reader: Reader,
    now: datetime,
    page: int,
    *,
    fenced: bool | None = None,
    task: str | None = None,
) -> SessionPage:
    """Those that have been served, the latest first."""
    served = {
        each.number: each
        for each in states.with_state(db, reader.workspace_id)
        if each.name != OWNER_SESSION
        if fenced in (None, bool(each.state.fence)) and task in (None, each.state.task)
    }
    latest = [served[n] for n in listing.session_numbers(db, reader.workspace_id) if n in served]
    pages = page_count(len(latest), PAGE_SIZE)
    page = min(page, pages)
    shown = latest[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    titles = {found.id: found.title for each in shown if (found := tasks.get(db, each.state.task))}
    return SessionPage(
        described(db, shown, now), titles, len(latest), page, pages, changes.head(db)
    )


def latest_changes(db: Database, reader: Reader, page: int) -> ChangePage:
    found = listing.latest_changes(db, reader.workspace_id, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    named = memories.by_ids(db, [change.object_id for change in found])
    headings = {memory.id: memory.heading for memory in named.values() if reader.may_manage(memory)}
    for task in (tasks.get(db, change.object_id) for change in found if change.type == "task"):
        if task and task.workspace_id == reader.workspace_id:
            headings[task.id] = task.title
    shown = [
        LoggedChange(
            *(c.sequence, c.time, c.type, c.object_id, c.action, c.session),
            headings.get(c.object_id, ""),
        )
        for c in found
    ]
    return ChangePage(shown, page_count(listing.count_changes(db, reader.workspace_id), PAGE_SIZE))


def audiences(db: Database, reader: Reader, ids: list[str], now: datetime) -> list[Audience]:
    listeners = [
        (replace(reader_in(home, served.name), task=served.state.task, now=now), served.state)
        for home in workspaces.everything(db)
        for served in reversed(states.with_state(db, home.id))
        if served.name != OWNER_SESSION and not served.state.fence
    ]

    def audience(memory: Memory) -> Audience:
        reached = [(who, state) for who, state in listeners if who.may_read(memory)]
        names = [who.session for who, _ in reached if who.workspace_id == reader.workspace_id]
        subscribed = sum(state.subscribed for _, state in reached)
        return Audience(memory.id, len(reached), subscribed, names[:_NAMED])

    return [audience(m) for m in memories.by_ids(db, ids).values() if reader.may_manage(m)]
