"""What a model may write. A web page that it repeats must not become a standing order."""

from dataclasses import replace

from starkeep.domain.errors import ForbiddenError, NeedsRequestError
from starkeep.domain.memories import Memory

_GUARDED = (
    *("text", "title", "kind", "layer", "tags", "weight", "pinned", "status"),
    *("claims", "valid_from", "valid_to", "broadcast"),
)


def is_protected(memory: Memory) -> bool:
    """Pinned, shared, in the owner's words, or citing them: a quoted span goes with its memory."""
    cites = any(not quote.withdrawn for quote in memory.quotes)
    return goes_far(memory) or not memory.unverified or cites


def goes_far(memory: Memory) -> bool:
    return memory.is_standing or memory.scope in ("global", "selected")


def check_model_write(before: Memory | None, after: Memory, requested: bool) -> None:
    """Every memory that a model's call would store passes here, by whatever tool."""
    changed = {
        name for name in _GUARDED if not before or getattr(before, name) != getattr(after, name)
    }
    if before and (before.scope, before.targets) != (after.scope, after.targets):
        raise ForbiddenError("Only the user changes a memory's scope. Ask them to.")
    if before and before.todo != after.todo and (goes_far(before) or not before.todo):
        changed.add("todo")
    if before and changed and is_protected(before) and not requested:
        raise NeedsRequestError(f"{before.id} is pinned, shared or rests on the user's own words.")
    if "title" in changed and after.title and not after.unverified:
        raise NeedsRequestError("A title would add your words to the user's own.")
    spreads = changed & {"text", "title", "kind", "layer"} or ("pinned" in changed and after.pinned)
    binds = goes_far(replace(after, unverified=False))
    if spreads and binds and after.unverified and after.status == "active":
        raise NeedsRequestError("A pin, core rule or shared memory must be in the user's words.")
