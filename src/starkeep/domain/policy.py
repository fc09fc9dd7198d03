"""A workspace's budgets and capture policy."""

from starkeep.domain.errors import SettingError
from starkeep.domain.sessions import SessionState
from starkeep.domain.startup import value_type

RANGES = {
    "context_share": (1, 20),
    "evidence_bytes": (4000, 256_000),
    "automatic_bytes": (1000, 128_000),
    "recall_bytes": (0, 64_000),
    "max_tool_calls": (1, 50),
    "max_writes": (0, 20),
    "source_chars": (100, 12_000),
    "tool_max_chars": (100, 12_000),
    "tool_output_days": (0, 36_500),
    "distil_daily_calls": (0, 10_000),
    "embedding_daily_chars": (1000, 10_000_000),
}
_CHOICES = {
    "context_mode": ("follow_host", "manual"),
    "tool_memory_mode": ("evidence_only", "allowlist", "all"),
    "user_memory_mode": ("evidence_only", "all"),
}
_LEAST_TOOL_RESERVE = 2000
_MOST_ALLOWED_TOOLS = 100


def check_ranges(settings: object, ranges: dict[str, tuple[int, int]]) -> None:
    for name, (low, high) in ranges.items():
        if not low <= (value := getattr(settings, name)) <= high:
            raise SettingError(f"{name} must be from {low:,} to {high:,}, not {value:,}.")


@value_type
class Budget:
    """For one turn, in UTF-8 bytes."""

    automatic: int
    total: int
    """Injection and tool results together."""


@value_type(kw_only=True)
class Policy:
    context_mode: str = "follow_host"
    context_share: int = 10
    evidence_bytes: int = 32_000
    automatic_bytes: int = 12_000
    recall_bytes: int = 2000
    max_tool_calls: int = 12
    max_writes: int = 3
    source_chars: int = 2000
    tool_memory_mode: str = "evidence_only"
    tool_allowlist: tuple[str, ...] = ()
    tool_include_errors: bool = False
    tool_max_chars: int = 4000
    tool_output_days: int = 90
    user_memory_mode: str = "evidence_only"
    fence_on_forget: bool = False
    distil: bool = False
    distil_daily_calls: int = 50
    embedding_enabled: bool = True
    embedding_daily_chars: int = 200_000
    indexing_paused: bool = False
    revision: int = 0

    def check(self) -> None:
        check_ranges(self, RANGES)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise SettingError(f"{name} must be one of: {', '.join(choices)}.")
        if self.automatic_bytes > self.evidence_bytes - _LEAST_TOOL_RESERVE:
            raise SettingError(
                f"automatic_bytes must leave {_LEAST_TOOL_RESERVE:,} of evidence_bytes for tools."
            )
        if len(self.tool_allowlist) > _MOST_ALLOWED_TOOLS:
            raise SettingError(f"tool_allowlist holds at most {_MOST_ALLOWED_TOOLS} names.")

    def budget(self, session: SessionState) -> Budget:
        window = session.window_tokens
        if self.context_mode == "manual" or not window:
            return Budget(self.automatic_bytes, self.evidence_bytes)
        output = min(window, session.output_tokens or min(8192, window // 4))
        automatic = min(RANGES["automatic_bytes"][1], (window - output) * self.context_share // 100)
        return Budget(automatic, automatic + self.evidence_bytes - self.automatic_bytes)

    def promotes(self, tool: str, failed: bool, chars: int) -> bool:
        """Whether new tool output also becomes a memory."""
        listed = self.tool_memory_mode == "allowlist" and tool in self.tool_allowlist
        wanted = listed or self.tool_memory_mode == "all"
        return wanted and chars <= self.tool_max_chars and (self.tool_include_errors or not failed)
