"""A workspace's policy and weights, and what the policy lets it use."""

from dataclasses import dataclass

from starkeep.api.keep import Keep
from starkeep.api.settings import Comparison
from starkeep.domain.policy import RANGES, Policy
from starkeep.domain.weights import Weights
from starkeep.memory.distilling import DistilUsage
from starkeep.server.bodies import (
    Body,
    Count,
    InWorkspace,
    Latest,
)
from starkeep.server.channels import ADMIN, operation


@dataclass(frozen=True, slots=True)
class PolicyLimits:
    defaults: Policy
    ranges: dict[str, tuple[int, int]]


class PolicyChange(InWorkspace):
    context_mode: str | None = None
    context_share: int | None = None
    evidence_bytes: int | None = None
    automatic_bytes: int | None = None
    recall_bytes: int | None = None
    max_tool_calls: int | None = None
    max_writes: int | None = None
    source_chars: int | None = None
    tool_memory_mode: str | None = None
    tool_allowlist: list[str] | None = None
    tool_include_errors: bool | None = None
    tool_max_chars: int | None = None
    tool_output_days: int | None = None
    user_memory_mode: str | None = None
    fence_on_forget: bool | None = None
    distil: bool | None = None
    distil_daily_calls: int | None = None
    embedding_enabled: bool | None = None
    embedding_daily_chars: int | None = None
    indexing_paused: bool | None = None
    expected_revision: Count | None = None


class WeightFields(InWorkspace):
    words: float | None = None
    meaning: float | None = None
    task: float | None = None
    importance: float | None = None
    recency: float | None = None
    pinned: float | None = None
    half_life_days: float | None = None
    redundancy: float | None = None


class WeightChange(WeightFields):
    expected_revision: Count | None = None


class WeightTrial(WeightFields, Latest):
    query: str
    session: str | None = None


class OlderWeights(InWorkspace):
    revision: Count


@operation("/policy/get", ADMIN)
def policy(keep: Keep, body: InWorkspace) -> Policy:
    return body.place(keep).settings.policy()


@operation("/policy/set", ADMIN)
def set_policy(keep: Keep, body: PolicyChange) -> Policy:
    return body.place(keep).settings.set_policy(**body.options())


@operation("/policy/limits", ADMIN)
def policy_limits(keep: Keep, body: Body) -> PolicyLimits:
    return PolicyLimits(Policy(), RANGES)


@operation("/distilling/usage", ADMIN)
def distil_usage(keep: Keep, body: InWorkspace) -> DistilUsage:
    return body.place(keep).distil_usage()


@operation("/disk/use", ADMIN)
def disk_use(keep: Keep, body: Body) -> dict[str, int]:
    return keep.disk_use()


@operation("/disk/tidy", ADMIN)
def tidy(keep: Keep, body: Body) -> int:
    """Age out old tool output and give the space back. Answers with how many outputs went."""
    return keep.tidy()


@operation("/weights/get", ADMIN)
def weights(keep: Keep, body: InWorkspace) -> Weights:
    return body.place(keep).settings.weights()


@operation("/weights/set", ADMIN)
def set_weights(keep: Keep, body: WeightChange) -> Weights:
    return body.place(keep).settings.set_weights(**body.options())


@operation("/weights/try", ADMIN)
def try_weights(keep: Keep, body: WeightTrial) -> Comparison:
    return body.place(keep).settings.try_weights(**body.options())


@operation("/weights/history", ADMIN)
def weight_history(keep: Keep, body: InWorkspace) -> list[Weights]:
    return body.place(keep).settings.weight_history()


@operation("/weights/restore", ADMIN)
def restore_weights(keep: Keep, body: OlderWeights) -> Weights:
    return body.place(keep).settings.restore_weights(body.revision)
