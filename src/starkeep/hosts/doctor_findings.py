"""What a health check says."""

from dataclasses import dataclass

OK, NOTE, FAULT = "ok", "note", "fault"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    status: str
    """A note is worth knowing, but may be what the owner chose."""
    code: str
    message: str
    next_step: str = ""
