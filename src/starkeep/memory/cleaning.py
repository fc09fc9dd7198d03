"""What every piece of text goes through before it is stored."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Claim, Memory
from starkeep.domain.messages import TOOL, UNSTORABLE
from starkeep.domain.startup import late_pattern
from starkeep.text.host_text import strip_host_text
from starkeep.text.redaction import drop_binary, redact

MAX_MESSAGE_CHARS = 200_000
MAX_TOOL_OUTPUT_CHARS = 20_000

_TAG_SEPARATOR = late_pattern("[,，、]")


def clean(text: str) -> str:
    if not isinstance(text, str):
        raise InvalidInputError(f"Expected text, not {text!r:.60}.")
    if "\0" in text or not text.isascii():
        text = UNSTORABLE.sub("\ufffd", text)
    return redact(text)


@lru_cache(maxsize=256)
def clean_label(label: str) -> str:
    """For the few names, of speakers and tools, that every message repeats."""
    return clean(label)


def clean_message(speaker: str, text: str) -> str:
    """The whole text; `cut` then bounds it, so that no cut can split a credential."""
    return clean(strip_host_text(drop_binary(text) if speaker == TOOL else text))


def cut(speaker: str, text: str) -> str:
    if speaker != TOOL:
        return text[:MAX_MESSAGE_CHARS]
    if len(text) <= MAX_TOOL_OUTPUT_CHARS:
        return text
    # A log says at its start what ran, and at its end how that went.
    half = MAX_TOOL_OUTPUT_CHARS // 2 - 2
    return f"{text[:half]}\n…\n{text[-half:]}"


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    given = [tags] if isinstance(tags, str) else tags
    split = (tag.strip() for several in given for tag in _TAG_SEPARATOR.split(clean(several)))
    unique: dict[str, str] = {}
    for tag in filter(None, split):
        unique.setdefault(tag.casefold(), tag)
    return tuple(unique.values())


def clean_memory(memory: Memory) -> Memory:
    return replace(
        memory,
        text=clean(memory.text),
        title=clean(memory.title),
        tags=clean_tags(memory.tags),
        claims=tuple(map(_clean_claim, memory.claims)),
    )


def _clean_claim(claim: Claim) -> Claim:
    # The predicate says whether the value is a secret: "password", "hunter2".
    named = f"{claim.predicate}: {claim.value}"
    value = claim.value if clean(named) == named else "[redacted]"
    return replace(
        claim, subject=clean(claim.subject), predicate=clean(claim.predicate), value=clean(value)
    )
