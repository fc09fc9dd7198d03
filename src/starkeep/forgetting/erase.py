"""Erasing: gone from every file in the home."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class ErasedRecord:
    type: str
    """`memory`, `message`, `task`, `proposal`, `held input`, `link`, `session` or `workspace`."""
    id: str
    workspace_id: str
    excerpt: str = ""
    """Only in a preview."""


@dataclass(frozen=True, slots=True)
class Erased:
    records: list[ErasedRecord] = field(default_factory=list)
    """Those that went, and those that lost some of their text."""
    fenced: list[str] = field(default_factory=list)
    """Names of sessions."""
    files: list[str] = field(default_factory=list)
    """Copies in the home that were removed or rewritten."""
    outside: list[str] = field(default_factory=list)
    """Copies that the owner put elsewhere, which may still hold it."""
    pending: bool = False
    """It can no longer be read, but a file may hold its bytes until `finish_erasing` succeeds."""
