"""Where we left off: earlier sessions in a few lines each, with no model."""

from datetime import datetime

from starkeep.context.block import Block
from starkeep.context.quoting import dated, end_of, inline, quoted, start_of
from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.messages import ASSISTANT, TOOL, SessionSummary
from starkeep.domain.tasks import IDLE
from starkeep.domain.workspaces import Reader
from starkeep.memory.browsing import first_request
from starkeep.recall.withheld import as_shown
from starkeep.store import messages, sessions, states
from starkeep.store.database import Database
from starkeep.text.dates import Period
from starkeep.text.passages import excerpt

SESSIONS = 3
# With the lines around them, three sessions come to about 1,200 bytes.
_TEXT_BYTES = (200, 110, 110)
_PERIOD_SESSIONS = 6
_FILES = 4
_ERROR_BYTES = 160
_LAST_MESSAGES = 3


def add_left_off(
    block: Block, db: Database, reader: Reader, now: datetime, *, any_age: bool, keep_free: int
) -> None:
    recent = sessions.recent(db, reader.workspace_id, SESSIONS + 1)
    others = [(number, s) for number, s in recent if s.name != reader.session][:SESSIONS]
    block.section("Where we left off, latest first:")
    for (number, summary), text_bytes in zip(others, _TEXT_BYTES, strict=False):
        if now - summary.ended > IDLE and not any_age:
            # Not worth a block of its own.
            block.left_out["idle sessions"] += bool(block.text)
        elif found := _digest(db, reader, number, summary, ALL_TIME, text_bytes, now):
            block.add(found[0], "sessions", glimpsed=found[1], keep_free=keep_free)


def add_period(
    block: Block, db: Database, reader: Reader, periods: list[Period], now: datetime
) -> None:
    """For a prompt that only names a time."""
    times = (min(to_micros(p.start) for p in periods), max(to_micros(p.stop) for p in periods))
    within = sessions.recent(db, reader.workspace_id, 10 * _PERIOD_SESSIONS, times)
    shown = within[:_PERIOD_SESSIONS]
    block.left_out["sessions"] += len(within) - len(shown)
    block.section("Sessions of the time named, latest first:")
    text_bytes = max(80, min(500, (block.room // (len(shown) or 1) - 200) // 2))
    for number, summary in shown:
        if found := _digest(db, reader, number, summary, times, text_bytes, now):
            block.add(found[0], "sessions", glimpsed=found[1])


def _digest(
    db: Database,
    reader: Reader,
    number: int,
    summary: SessionSummary,
    times: tuple[int, int],
    text_bytes: int,
    now: datetime,
) -> tuple[str, list[str]] | None:
    request_id, request = first_request(db, reader, number, times)
    lines = [f"Asked: {start_of(request, text_bytes)}"] if request else []
    ids = [request_id] if request else []
    [served] = states.by_numbers(db, [number])
    said = (
        {}
        if served.state.fence
        else messages.by_speaker(db, number, ASSISTANT, 1, last=True, times=times)
    )
    if not served.state.fence:
        ending = messages.before(
            db, messages.key_of(number, served.positions + 1), _LAST_MESSAGES, tools=True
        )
        outputs = [(key, m) for key, m in ending.items() if m.speaker == TOOL][:1]
        said |= {key: m for key, m in outputs if m.failed and to_micros(m.time) < times[1]}
    for key, text in as_shown(db, reader, said).items():
        if text.strip("\0 "):
            answered = said[key].speaker == ASSISTANT
            label, size = (
                ("Last answer (unverified)", text_bytes)
                if answered
                else ("Last error", _ERROR_BYTES)
            )
            lines.append(f"{label}: {end_of(excerpt(text), size)}")
            ids.append(said[key].id)
    if not lines:
        return None
    if summary.files:
        more = len(summary.files) - _FILES
        names = start_of(", ".join(summary.files[:_FILES]), text_bytes)
        lines.append(f"Files changed: {names}" + f" and {more} more" * (more > 0))
    last = (
        min([summary.ended, *(m.time for m in said.values())])
        if times != ALL_TIME
        else summary.ended
    )
    marks = [
        dated(last, now),
        inline(summary.host),
        summary.branch and f"branch {inline(summary.branch)}",
    ]
    return f"[{', '.join(filter(None, marks))}]\n" + quoted("\n".join(lines)), ids
