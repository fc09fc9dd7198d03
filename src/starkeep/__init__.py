"""Long-term memory for AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from starkeep.api.keep import Keep
    from starkeep.api.session import Session
    from starkeep.api.workspace import Workspace
    from starkeep.domain.errors import StarkeepError
    from starkeep.domain.hits import Context, Hit
    from starkeep.domain.memories import Claim, Memory
    from starkeep.domain.messages import Message
    from starkeep.domain.tasks import Task

__all__ = [
    "Claim",
    "Context",
    "Hit",
    "Keep",
    "Memory",
    "Message",
    "Session",
    "StarkeepError",
    "Task",
    "Workspace",
]

# Loaded on first use, so that an entry point can set up the process before NumPy starts.
_HOMES = {
    "Claim": "domain.memories",
    "Context": "domain.hits",
    "Hit": "domain.hits",
    "Keep": "api.keep",
    "Memory": "domain.memories",
    "Message": "domain.messages",
    "Session": "api.session",
    "StarkeepError": "domain.errors",
    "Task": "domain.tasks",
    "Workspace": "api.workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'starkeep' has no attribute {name!r}")
    return getattr(import_module(f"starkeep.{_HOMES[name]}"), name)
