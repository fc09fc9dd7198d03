"""Putting a turn's context together. Nothing is written here."""

from dataclasses import dataclass, replace
from datetime import datetime

from starkeep.context.prompts import Prompt
from starkeep.context.recall_block import period_block, recall_block
from starkeep.context.standing_block import PINS, Standing
from starkeep.context.task_lines import TASK_LINES
from starkeep.domain.errors import FencedError
from starkeep.domain.hits import Context, Notice
from starkeep.domain.policy import Policy
from starkeep.domain.sessions import Told
from starkeep.domain.workspaces import Reader
from starkeep.recall.library import Library
from starkeep.store import settings
from starkeep.store.states import Served
from starkeep.text.passages import byte_size

OVER_BUDGET = "context_budget_exceeded"


@dataclass(frozen=True, slots=True)
class Assembled:
    context: Context
    told: Told
    given: tuple[str, ...]
    glimpsed: tuple[str, ...]


def assemble(
    library: Library, reader: Reader, served: Served, text: str, now: datetime
) -> Assembled:
    db, state, prompt = library.db, served.state, Prompt(text, now)
    reader = replace(reader, now=now)
    policy = settings.current(db, reader.workspace_id, Policy)
    budget = policy.budget(state).automatic
    budget = min(budget, state.cap_bytes or budget)
    keep_free = 0 if prompt.is_idle else min(policy.recall_bytes, budget // 3)
    standing = Standing(db, reader, served, now, budget, keep_free)
    told = standing.fill(state.told, resuming=prompt.is_resuming)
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
    recalled, glimpsed = Context(), block.glimpsed
    if not state.fence and not prompt.is_idle and room > 0:
        if periods := prompt.only_periods:
            recalled, named = period_block(db, reader, periods, now, room)
            glimpsed = glimpsed + named
        else:
            recalled = recall_block(library, reader, served, prompt, room, set(block.given))
    context = Context(
        text="\n".join(filter(None, (opening, recalled.text))),
        hits=recalled.hits,
        warnings=tuple(warnings),
        stopped=state.is_stopped,
    )
    given = (*block.given, *(hit.id for hit in recalled.hits))
    return Assembled(context, told, given, tuple(glimpsed))
