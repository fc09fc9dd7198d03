"""What a model may write. A web page that it repeats must not become a standing order."""

from starkeep.domain.errors import ForbiddenError, NeedsRequestError
from starkeep.domain.memories import Memory

_GUARDED = (
    *("text", "title", "kind", "layer", "tags", "weight", "pinned", "status"),
    *("claims", "valid_from", "valid_to", "broadcast"),
)


def is_protected(memory: Memory) -> bool:
    """Pinned, shared with other workspaces, or in the owner's own words."""
    return goes_far(memory) or not memory.unverified


def goes_far(memory: Memory) -> bool:
    return memory.is_standing or memory.scope in ("global", "selected")


def check_model_write(before: Memory | None, after: Memory, requested: bool) -> None:
    """Every memory that a model's call would store passes here, by whatever tool."""
    changed = {
        name for name in _GUARDED if not before or getattr(before, name) != getattr(after, name)
    }
    if before and (before.scope, before.targets) != (after.scope, after.targets):
        raise ForbiddenError("Only the owner changes a memory's scope.")
    if before and changed and is_protected(before) and not requested:
        raise NeedsRequestError(f"{before.id} is pinned, shared or in the person's own words.")
    spreads = changed & {"text", "title"} or ("pinned" in changed and after.pinned)
    if spreads and after.status == "active" and after.unverified and goes_far(after):
        raise NeedsRequestError("What is pinned or shared must be in the person's own words.")
