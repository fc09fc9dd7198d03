"""How work on a task ended in the session that had it before."""

from starkeep.context.block import Block
from starkeep.context.excerpts import Excerpt, Excerpts, cut, last_error, readable
from starkeep.context.quoting import dated, inline, quoted
from starkeep.context.turn import Turn
from starkeep.domain.messages import USER
from starkeep.domain.tasks import Task
from starkeep.store import messages, states
from starkeep.store.states import Served
from starkeep.text.passages import byte_size

HANDOFF_MESSAGES = 8
HANDOFF_BYTES = 4000
_LAST_ANSWER_BYTES = 400
_LABEL_BYTES = 60
_SHORTEST_BYTES = 60
# The heading, and a last error.
_RESERVED_BYTES = 280


def add_handoff(block: Block, turn: Turn, task: Task, keep_free: int) -> bool:
    """The previous session's last messages or, after compaction, the last answer. False if none."""
    told = turn.state.told
    if told and told.task == task.id:
        return _add_last_answer(block, turn, task, keep_free)
    for previous in states.of_task(turn.db, task.id):
        is_other = previous.number != turn.served.number and previous.name != turn.state.parent
        if is_other and previous.positions:
            return _add_last_messages(block, turn, previous, keep_free)
    return _add_last_answer(block, turn, task, keep_free)


def _add_last_answer(block: Block, turn: Turn, task: Task, keep_free: int) -> bool:
    found = Excerpts(turn)
    said = messages.by_ids(turn.db, [task.last_answer])
    if any(key in turn.own_keys for key in said):
        return False
    for message, text in readable(turn, said):
        if not states.get(turn.db, message.workspace_id, message.session).state.fence:
            found.add("assistant", cut(message, text, _LAST_ANSWER_BYTES))
    return _add(block, "End of the last answer before the checkpoint:", found, keep_free)


def _add_last_messages(block: Block, turn: Turn, previous: Served, keep_free: int) -> bool:
    said = readable(turn, messages.before(turn.db, previous.next_key, HANDOFF_MESSAGES))
    # Behind a fence, anything but the person's words may rest on what was withdrawn.
    fenced = previous.state.fence
    room = min(HANDOFF_BYTES, block.room - keep_free) - _RESERVED_BYTES
    shown: list[Excerpt] = []
    for message, text in said:
        size = min(room, HANDOFF_BYTES // 3) - _LABEL_BYTES
        if size >= _SHORTEST_BYTES and (message.speaker == USER or not fenced):
            shown.insert(0, cut(message, text, size))
            room -= byte_size(quoted(shown[0].text)) + _LABEL_BYTES
    # Later words can make it longer than planned. The oldest messages then give way.
    while shown:
        found, beside = Excerpts(turn), tuple(one.message.id for one in shown)
        for one in shown:
            found.add(inline(one.message.speaker), one, beside=beside)
        for error in [] if fenced else last_error(turn, previous):
            found.add("Last error", error)
        when = dated(shown[-1].message.time, turn.now)
        if _add(block, f"Last messages of the task's previous session ({when}):", found, keep_free):
            return True
        shown.pop(0)
    return False


def _add(block: Block, heading: str, found: Excerpts, keep_free: int) -> bool:
    block.section(heading)
    text = quoted("\n".join(found.lines))
    return bool(text) and block.add(
        text, given=found.given, glimpsed=found.glimpsed, keep_free=keep_free
    )
