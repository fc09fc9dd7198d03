"""Putting a turn's context together. Nothing is written here."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from starkeep.context.prompts import Prompt
from starkeep.context.recall_block import period_block, recall_block
from starkeep.context.standing_block import PINS, Standing
from starkeep.context.task_lines import TASK_LINES
from starkeep.context.turn import Turn
from starkeep.domain.errors import FencedError
from starkeep.domain.hits import Context, Notice
from starkeep.domain.policy import Policy
from starkeep.domain.sessions import Told
from starkeep.domain.startup import LateModule, value_type
from starkeep.store import settings
from starkeep.text.passages import byte_size

if TYPE_CHECKING:
    from starkeep.context import left_off
else:
    left_off = LateModule("context.left_off")

OVER_BUDGET = "context_budget_exceeded"


@value_type
class Assembled:
    context: Context
    told: Told
    given: tuple[str, ...]
    glimpsed: tuple[str, ...]


def assemble(turn: Turn, prompt: Prompt) -> Assembled:
    turn, state = replace(turn, reader=replace(turn.reader, now=turn.now)), turn.state
    policy = settings.current(turn.db, turn.reader.workspace_id, Policy)
    budget = policy.budget(state).automatic
    budget = min(budget, state.cap_bytes or budget)
    keep_free = (
        0 if prompt.is_idle and not prompt.only_periods else min(policy.recall_bytes, budget // 3)
    )
    period = left_off.within(turn, prompt.only_periods) if prompt.only_periods else None
    standing = Standing(turn, budget, keep_free)
    told = standing.fill(prompt, has_period=bool(period and period[0] and policy.recall_bytes))
    block, opening = standing.block, standing.block.text

    warnings = []
    if byte_size(opening) > budget or block.left_out[TASK_LINES] or block.left_out[PINS]:
        message = (
            f"The task and the pins need more than this turn's {budget:,} bytes. Every hard "
            "constraint was given, and the rest gave way. Unpin something or raise context_share."
        )
        warnings.append(Notice(OVER_BUDGET, message))
    if state.fence and not (state.goes_on and state.told and state.told.fence):
        message = f"This session gets no more memory, because {state.fence}. Hand off to a new one."
        warnings.append(Notice(FencedError.code, message))

    room = min(policy.recall_bytes, budget - byte_size(opening) - 1)
    recalled, given, glimpsed = Context(), block.given, block.glimpsed
    if not state.fence and room > 0:
        if period:
            sessions = period_block(turn, *period, room, set(given))
            recalled = Context(sessions.text)
            glimpsed = glimpsed + sessions.glimpsed
        elif not prompt.is_idle:
            # A terse prompt is searched by the last turn, which would find just those lines again.
            shown = {*given, *glimpsed} if prompt.is_terse else set(given)
            recalled = recall_block(turn, prompt, room, shown, opening)
            given = given + [hit.id for hit in recalled.hits]
    context = Context(
        text="\n".join(filter(None, (opening, recalled.text))),
        hits=recalled.hits,
        warnings=tuple(warnings),
        stopped=state.is_stopped,
    )
    return Assembled(context, told, tuple(given), tuple(glimpsed))
