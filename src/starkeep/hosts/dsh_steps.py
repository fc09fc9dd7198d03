"""Serving one step of a DSH turn.

The store commits a context before the model has it, and it can then be lost: to a deadline, a
cancelled turn or a crash. So the plugin names the last receipt that it did deliver, and whatever
was committed after that one is taken back and given again.
"""

from dataclasses import dataclass, replace

from starkeep.api.session import Session
from starkeep.domain.hits import Context, Notice
from starkeep.domain.ids import new_id
from starkeep.domain.messages import Message
from starkeep.domain.receipts import Receipt
from starkeep.domain.tasks import Task
from starkeep.hosts.dsh_capture import record
from starkeep.hosts.dsh_wording import say
from starkeep.memory.sessions import change_state, served_in
from starkeep.store import receipts, states

# The first usually reaches the delivered receipt, across a step's tool calls.
_LOOK_BACK = (1, 16, 2000)
_GOAL_PHASES = {
    "completed": "complete",
    **dict.fromkeys(("waiting", "blocked", "cancelled"), "paused"),
}


@dataclass(frozen=True, slots=True)
class Goal:
    objective: str
    phase: str


@dataclass(frozen=True, slots=True)
class Step:
    text: str = ""
    receipt: str = ""
    notices: tuple[Notice, ...] = ()
    stopped: bool = False
    withdraw: bool = False
    """Everything that the session was given is to be taken out of the model's view."""
    goal: Goal | None = None


def branch_off(session: Session, parent: str, delivered: str, *, has_history: bool) -> None:
    """Start a fork or a subagent with its parent's task, receipts and fence. Only once."""
    state = session.status().state
    if state.parent or state.told or state.fence:
        return
    origin = session.workspace.session(parent)
    origin.fork(session.name)
    if session.is_on and not origin.is_on:
        session.switch(on=False)
    if has_history:
        # It may have been forked from an earlier turn than the parent's last.
        session.take_back(_undelivered(origin, delivered))
    else:
        session.compact()


def set_window(session: Session, window_tokens: int, output_tokens: int) -> None:
    """DSH has no cap of its own on injected text."""
    # A model whose answer may fill its whole window would leave no budget at all.
    output_tokens = output_tokens if output_tokens < window_tokens else 0
    state = session.status().state
    if (state.window_tokens, state.output_tokens, state.cap_bytes) != (
        (window_tokens, output_tokens, 0)
    ):
        session.configure(window_tokens=window_tokens, output_tokens=output_tokens, cap_bytes=0)


def step(
    session: Session,
    asked: list[Message],
    *,
    delivered: str,
    opens_turn: bool,
    compacted: bool,
    is_subagent: bool,
    language: str,
) -> Step:
    """`asked` is about to go to the model. A subagent's is searched for, and never recorded."""
    session.take_back(_undelivered(session, delivered))
    if compacted:
        session.compact()
    state = session.status().state
    withdraw = state.is_stopped or bool(state.fence and not (state.told and state.told.fence))
    if withdraw:
        _untell_contract(session)
    if not session.is_on:
        return Step(withdraw=withdraw)
    if state.is_stopped and not is_subagent:
        for message in asked:
            session.hold(message.id, message.text)
        notice = Notice("stopped", say(language, "stopped"))
        return Step(notices=(notice,), stopped=True, withdraw=True)
    if state.is_stopped:
        # Nobody is there to choose, and its parent is stopped in its own right.
        session.go_on()
    if not is_subagent:
        record(session, asked)
    for held in session.held() if state.fence else ():
        if any(message.id == held.message_id for message in asked):
            session.release(held.message_id)
    prompt = "\n".join(message.text for message in asked)
    context = session.context(prompt, turn=new_id("t") if opens_turn or asked else "")
    goal = None if is_subagent else _goal(session.task())
    return Step(context.text, context.receipt, _notices(context, language), False, withdraw, goal)


def _undelivered(session: Session, delivered: str) -> list[Receipt]:
    """The contexts committed after that one, latest first."""
    db = session.workspace.library.db
    number = _number(session)
    for limit in _LOOK_BACK:
        latest = receipts.latest(db, number, limit)
        ids = [receipt.id for receipt in latest]
        if delivered in ids:
            latest = latest[: ids.index(delivered)]
        if len(latest) < limit:
            break
    return [receipt for receipt in latest if not receipt.tool and receipt.size_bytes]


def _number(session: Session) -> int:
    workspace = session.workspace
    return states.get(workspace.library.db, workspace.id, session.name).number


def _untell_contract(session: Session) -> None:
    """The task's contract is withdrawn with the rest, and must be given again."""
    with session.workspace.writing(session=session.name, create=True, owner=False) as writing:
        served = served_in(writing)
        if told := served.state.told:
            change_state(writing, served, "", told=replace(told, contract="", fence=False))


def _notices(context: Context, language: str) -> tuple[Notice, ...]:
    return tuple(
        Notice(warning.code, say(language, warning.code, default=warning.message))
        for warning in context.warnings
    )


def _goal(task: Task | None) -> Goal | None:
    if task is None:
        return None
    objective = "\n".join(dict.fromkeys(filter(None, (task.title, task.goal))))
    return Goal(objective, _GOAL_PHASES.get(task.status, "active"))
