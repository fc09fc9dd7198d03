"""Memories fade with disuse and strengthen with use. Fading reorders; it never deletes."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from starkeep.domain.memories import Memory

WEIGHT_HALF_LIFE = timedelta(days=45)
ACTIVATION_HALF_LIFE = timedelta(hours=12)
HOT_ACTIVATION = 0.15


def _left(memory: Memory, now: datetime, half_life: timedelta) -> float:
    age = now - (memory.last_hit_at or memory.updated_at)
    return math.pow(0.5, max(age / half_life, 0))


def effective_weight(memory: Memory, now: datetime) -> float:
    if memory.pinned:
        return min(1.0, memory.weight + 0.15)
    return memory.weight * (0.35 + 0.65 * _left(memory, now, WEIGHT_HALF_LIFE))


def activation(memory: Memory, now: datetime) -> float:
    return memory.activation * _left(memory, now, ACTIVATION_HALF_LIFE)


def accessibility(memory: Memory, now: datetime) -> float:
    """How readily the memory comes to mind, from 0 to 1."""
    warmth = 0.6 + 0.4 * activation(memory, now)
    return min(
        1.0, effective_weight(memory, now) * warmth * (1 + 0.1 * math.log1p(memory.strength))
    )


def reinforced(memory: Memory, now: datetime) -> Memory:
    """The memory after a search has put it to use."""
    return replace(
        memory,
        activation=min(1.0, activation(memory, now) + 0.45),
        strength=min(6.0, memory.strength * 1.08 + 0.04),
        hits=memory.hits + 1,
        last_hit_at=now,
    )
