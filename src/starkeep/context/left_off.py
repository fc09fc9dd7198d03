"""Where we left off: earlier sessions in a few lines each, with no model."""

from typing import NamedTuple

from starkeep.context.block import Block
from starkeep.context.excerpts import Excerpts, cut, last_error, readable
from starkeep.context.prompts import Prompt
from starkeep.context.quoting import dated, inline, quoted, start_of
from starkeep.context.turn import Turn
from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.messages import ASSISTANT, SessionSummary
from starkeep.domain.tasks import IDLE
from starkeep.memory.browsing import first_request
from starkeep.store import messages, sessions, states
from starkeep.text.dates import Period
from starkeep.text.prose import is_question

# With the lines around them, three sessions come to about 1,200 bytes.
_TEXT_BYTES = (200, 110, 110)
# Some have nothing to show, such as one that only said hello.
_LOOKED_AT = 12
_PERIOD_SESSIONS = 6
_FILES = 4

Listed = list[tuple[int, SessionSummary]]
Times = tuple[int, int]


class Digest(NamedTuple):
    text: str
    ids: list[str]
    """Only glimpsed: the lines carry no ids, so recall may still give these messages."""


def add_left_off(block: Block, turn: Turn, *, any_age: bool, keep_free: int) -> int:
    """Returns how many sessions were left out for their age."""
    sizes, idle = list(_TEXT_BYTES), 0
    block.section("Where we left off, latest first:")
    for number, summary in sessions.recent(turn.db, turn.reader.workspace_id, _LOOKED_AT):
        if not sizes or number == turn.served.number:
            continue
        if turn.now - summary.ended > IDLE and not any_age:
            idle += 1
            sizes.pop()
        elif digest := _digest(Excerpts(turn), turn, (number, summary), ALL_TIME, sizes[0]):
            block.add(digest.text, "sessions", glimpsed=digest.ids, keep_free=keep_free)
            sizes.pop(0)
    # They are not worth a block of their own.
    block.left_out["idle sessions"] += idle if block.text else 0
    return idle


def within(turn: Turn, periods: list[Period]) -> tuple[Listed, Times]:
    """The sessions of the time named. This one counts only once it has lost sight of its start."""
    times = (min(to_micros(p.start) for p in periods), max(to_micros(p.stop) for p in periods))
    found = sessions.recent(turn.db, turn.reader.workspace_id, 10 * _PERIOD_SESSIONS, times)
    others = [(n, s) for n, s in found if n != turn.served.number or turn.state.compacted_at]
    # A session that only spans the time said nothing in it.
    return [(n, s) for n, s in others if sessions.spoke(turn.db, n, times)], times


def add_period(block: Block, turn: Turn, listed: Listed, times: Times, above: set[str]) -> None:
    """`above` names the messages that this turn's standing block holds whole."""
    shown = listed[:_PERIOD_SESSIONS]
    block.left_out["sessions"] += len(listed) - len(shown)
    block.section("Sessions of the time named, latest first:")
    text_bytes = max(80, min(500, (block.room // len(shown) - 200) // 2))
    for session in shown:
        if digest := _digest(Excerpts(turn, above), turn, session, times, text_bytes):
            block.add(digest.text, "sessions", glimpsed=digest.ids)


def _digest(
    found: Excerpts, turn: Turn, session: tuple[int, SessionSummary], times: Times, text_bytes: int
) -> Digest | None:
    db, (number, summary) = turn.db, session
    request_id, request = first_request(db, turn.reader, number, times)
    asked = Prompt(request, turn.now)
    # Asking what was done is not work, and the answer only repeats the sessions before it.
    if summary.messages <= 2 and is_question(request) and (asked.is_resuming or asked.only_periods):
        return None
    dates = []
    for message in messages.by_ids(db, [request_id]).values():
        found.add("Asked", cut(message, request, text_bytes))
        dates.append(message.time)
    [other] = states.by_numbers(db, [number])
    # Behind a fence, anything but the person's words may rest on what was withdrawn.
    if not other.state.fence:
        answer = messages.by_speaker(db, number, ASSISTANT, 1, last=True, times=times)
        for message, text in readable(turn, answer):
            found.add("Last answer", cut(message, text, text_bytes))
            dates.append(message.time)
        for error in last_error(turn, other, times):
            found.add("Last error", error)
    if not found.lines:
        return None
    last = summary.ended if times == ALL_TIME else max(dates, default=summary.ended)
    branch = summary.branch and f"branch {inline(summary.branch)}"
    marks = ", ".join(filter(None, (dated(last, turn.now), inline(summary.host), branch)))
    body = quoted("\n".join([*found.lines, _files(summary, text_bytes)]))
    return Digest(f"[{marks}]\n{body}", [*found.given, *found.glimpsed])


def _files(summary: SessionSummary, text_bytes: int) -> str:
    names = start_of(", ".join(summary.files[:_FILES]), text_bytes)
    more = len(summary.files) - _FILES
    return names and f"Files changed: {names}" + f" and {more} more" * (more > 0)
