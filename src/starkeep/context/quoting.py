"""Stored text as it is shown to a model: quoted, dated data that cannot close its wrapper."""

from datetime import datetime, tzinfo

from starkeep.domain.clock import local
from starkeep.domain.escaping import escaped
from starkeep.domain.hits import Hit
from starkeep.domain.memories import Memory
from starkeep.text.passages import byte_size, clip

_NAME_BYTES = 80


def quoted(text: str) -> str:
    lines = escaped(text).splitlines()
    return "\n".join(f"> {line}" for line in lines if line.strip())


def inline(text: str) -> str:
    """For a name or title inside one of our own lines."""
    return start_of(escaped(text), _NAME_BYTES)


def caption(hit: Hit, zone: tzinfo | None) -> str:
    """Where a hit comes from, and how far to trust it."""
    marks = [day(hit.time, zone)]
    if hit.type == "message":
        marks.append(inline(hit.speaker))
    else:
        marks.append("note" if hit.kind == "other" else hit.kind)
        marks += [hit.todo] if hit.todo else []
    marks += ["unverified"] * hit.unverified + ["since changed"] * hit.earlier
    marks += ["disputed"] * bool(hit.conflicts and not hit.earlier)
    title = f" {inline(hit.title)}" if hit.title and hit.title not in hit.text else ""
    return f"[{', '.join(marks)}] {hit.id}{title}"


def wrapped(tag: str, notice: str, parts: list[str]) -> str:
    return "\n".join([f"<starkeep-{tag}>", notice, *parts, f"</starkeep-{tag}>"])


def memory_item(
    memory: Memory, zone: tzinfo | None, text: str | None = None, *, earlier: bool = False
) -> str:
    """A memory whole, or by some other text such as its heading."""
    marks = [day(memory.updated_at, zone), "note" if memory.kind == "other" else memory.kind]
    marks += ["unverified"] * memory.unverified + ["since changed"] * earlier
    shown = memory.text if text is None else text
    title = f" {inline(memory.title)}" if memory.title and memory.title not in shown else ""
    return f"[{', '.join(marks)}] {memory.id}{title}\n{quoted(shown)}"


def day(time: datetime, zone: tzinfo | None) -> str:
    return (time.astimezone(zone) if zone else local(time)).date().isoformat()


def dated(time: datetime, now: datetime) -> str:
    days = (now.date() - time.astimezone(now.tzinfo).date()).days
    age = "today" if days <= 0 else "yesterday" if days == 1 else f"{days} days ago"
    return f"{day(time, now.tzinfo)}, {age}"


def start_of(text: str, max_bytes: int) -> str:
    """On one line, cut if need be."""
    text = " ".join(text.split(maxsplit=max_bytes))
    return text if byte_size(text) <= max_bytes else clip(text, max_bytes - 3) + "…"


def end_of(text: str, max_bytes: int) -> str:
    return start_of(text[::-1], max_bytes)[::-1]
