"""How a session stands."""

from starkeep.domain.policy import Budget, Policy
from starkeep.domain.sessions import SessionState
from starkeep.domain.startup import value_type
from starkeep.store import settings, states
from starkeep.store.database import Database
from starkeep.store.states import Served


@value_type
class SessionStatus:
    name: str
    messages: int
    state: SessionState
    budget: Budget


def status(db: Database, served: Served) -> SessionStatus:
    budget = settings.current(db, served.workspace_id, Policy).budget(served.state)
    return SessionStatus(served.name, served.positions, served.state, budget)


def statuses(db: Database, workspace_id: str) -> list[SessionStatus]:
    return [status(db, served) for served in states.with_state(db, workspace_id)]
