"""What the dashboard shows before anything is asked of it."""

from dataclasses import dataclass

from starkeep.api.keep import Keep
from starkeep.domain.clock import moment
from starkeep.forgetting.review import Waiting
from starkeep.hosts.history import History, find_history
from starkeep.memory import listing
from starkeep.server.bodies import Anywhere, Body
from starkeep.server.channels import ADMIN, operation
from starkeep.store import sessions, tasks


@dataclass(frozen=True, slots=True)
class Counts:
    memories: int
    sessions: int
    messages: int
    open_tasks: int


@dataclass(frozen=True, slots=True)
class WaitingIn:
    workspace_id: str
    waiting: Waiting


@operation("/overview/counts", ADMIN)
def counts(keep: Keep, body: Anywhere) -> Counts:
    """Far quicker than `/stats`, which reads every memory."""
    db, ids, chosen = keep.library.db, body.ids(keep), body.chosen(keep)
    return Counts(
        listing.count_current(db, chosen.reader() if chosen else None, moment()),
        *sessions.count(db, ids),
        sum(tasks.count_open(db, workspace_id) for workspace_id in ids),
    )


@operation("/overview/waiting", ADMIN)
def waiting(keep: Keep, body: Anywhere) -> list[WaitingIn]:
    """A shared memory can wait in several workspaces."""
    return [WaitingIn(id, keep.workspace_by_id(id).review.waiting()) for id in body.ids(keep)]


@operation("/history/find", ADMIN)
def history(keep: Keep, body: Body) -> list[History]:
    return find_history()


@operation("/history/notes-to-messages", ADMIN)
def notes_to_messages(keep: Keep, body: Body) -> int:
    return keep.notes_to_messages()
