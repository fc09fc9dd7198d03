"""Stored text as it is shown to a model: quoted, dated data that cannot close its wrapper."""

import re
from datetime import tzinfo

from starkeep.domain.hits import Hit

# Our wrappers, the hosts' around them, and chat-template markers.
_WRAPPER_TAG = re.compile(r"<(?=\s*/?\s*(?:starkeep|system|developer)|[|｜])", re.IGNORECASE)


def quoted(text: str) -> str:
    lines = _WRAPPER_TAG.sub("&lt;", text).splitlines()
    return "\n".join(f"> {line}" for line in lines if line.strip())


def inline(text: str) -> str:
    """For a name or title inside one of our own lines."""
    return _WRAPPER_TAG.sub("&lt;", " ".join(text.split())[:80])


def caption(hit: Hit, zone: tzinfo | None) -> str:
    """Where a hit comes from, and how far to trust it."""
    marks = [hit.time.astimezone(zone).date().isoformat()]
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
