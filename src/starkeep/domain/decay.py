"""Memories fade with disuse and strengthen with use. Fading reorders; it never deletes."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from starkeep.domain.memories import Memory

WEIGHT_HALF_LIFE = timedelta(days=45)
ACTIVATION_HALF_LIFE = timedelta(hours=12)
HOT_ACTIVATION = 0.15


def _left(idle_s: float, half_life: timedelta) -> float:
    return math.pow(0.5, max(idle_s / half_life.total_seconds(), 0))


def _idle_s(memory: Memory, now: datetime) -> float:
    return (now - (memory.last_hit_at or memory.updated_at)).total_seconds()


def weight_after(idle_s: float, weight: float, pinned: bool) -> float:
    if pinned:
        return min(1.0, weight + 0.15)
    return weight * (0.35 + 0.65 * _left(idle_s, WEIGHT_HALF_LIFE))


def activation_after(idle_s: float, at_last_hit: float) -> float:
    return at_last_hit * _left(idle_s, ACTIVATION_HALF_LIFE)


def effective_weight(memory: Memory, now: datetime) -> float:
    return weight_after(_idle_s(memory, now), memory.weight, memory.pinned)


def activation(memory: Memory, now: datetime) -> float:
    return activation_after(_idle_s(memory, now), memory.activation)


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
