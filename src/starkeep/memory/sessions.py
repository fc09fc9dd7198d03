"""Changing a session's state."""

from dataclasses import replace
from typing import Any

from starkeep.memory.writing import Writing
from starkeep.store import changes, sessions, states
from starkeep.store.states import Served


def served_in(writing: Writing, name: str = "") -> Served:
    """The session, by default the writer's own, created if it is new."""
    home, name = writing.reader.workspace_id, name or writing.reader.session
    served = states.get(writing.db, home, name)
    return (
        served
        if served.number
        else served._replace(number=sessions.ensure(writing.db, home, name).number)
    )


def change_state(writing: Writing, served: Served, action: str, **changed: Any) -> Served:
    """An empty action is the bookkeeping of a turn, which nobody else needs to hear of."""
    state = replace(served.state, **changed)
    if state != served.state:
        states.put(writing.db, served.number, state)
        if action:
            changes.log(writing.db, served.workspace_id, "session", str(served.number), action)
    return served._replace(state=state)
