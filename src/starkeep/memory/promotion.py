"""Making a memory of a message: by the owner's hand, or by the workspace's policy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import MAX_TEXT_CHARS, Memory, Quote, Saved
from starkeep.domain.messages import ASSISTANT, TOOL, USER, StoredMessage
from starkeep.domain.policy import Policy
from starkeep.domain.startup import LateModule
from starkeep.memory.writing import Writing
from starkeep.text.prose import is_small_talk

if TYPE_CHECKING:
    from starkeep.memory import lookup, saving
else:
    lookup = LateModule("memory.lookup")
    saving = LateModule("memory.saving")


def promote(
    writing: Writing,
    message_id: str,
    span: tuple[int, int] | None = None,
    given: dict[str, Any] | None = None,
) -> Saved:
    found = lookup.find(writing.db, writing.reader, message_id)
    if isinstance(found, Memory):
        raise InvalidInputError(f"{found.id} is a memory already.")
    if found[1].status != "active":
        raise InvalidInputError(f"{found[1].id} is {found[1].status}.")
    if span and not 0 <= span[0] < span[1] <= len(found[1].text):
        raise InvalidInputError(f"{found[1].id} has no text from {span[0]} to {span[1]}.")
    return saving.save(writing, _draft(found[1], "manual", span, given))


def is_wanted(policy: Policy, message: StoredMessage) -> bool:
    if message.speaker == TOOL:
        return policy.promotes(message.tool, message.failed, message.length)
    wanted = message.speaker == USER and policy.user_memory_mode == "all"
    return wanted and not is_small_talk(message.text)


def promote_by_policy(writing: Writing, message: StoredMessage) -> bool:
    """Returns whether a memory is new."""
    return saving.save_heard(writing, _draft(message, "auto"))


def _draft(
    message: StoredMessage,
    source: str,
    span: tuple[int, int] | None = None,
    given: dict[str, Any] | None = None,
) -> saving.Draft:
    start, stop = span or (0, MAX_TEXT_CHARS)
    text = message.text[start:stop]
    unverified = message.speaker in (ASSISTANT, TOOL)
    guessed = {"source": source, "scope": "workspace", "unverified": unverified}
    # Tool output that is picked by hand was not vetted by the policy's size and error rules.
    guessed["embed"] = message.speaker != TOOL or source != "manual"
    quotes = (Quote(message.id, start, start + len(text)),)
    return saving.Draft(text, given or {}, guessed, quotes, overrules=False)
