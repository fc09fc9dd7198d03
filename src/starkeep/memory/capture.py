"""Memories that write themselves, from a person's explicit statements."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from starkeep.domain.ids import derived_id
from starkeep.domain.memories import Quote
from starkeep.domain.messages import ASSISTANT, TOOL, USER, StoredMessage
from starkeep.domain.startup import LateModule
from starkeep.memory.writing import Writing
from starkeep.recall.withheld import Withheld
from starkeep.store import exclusions, memories, messages
from starkeep.text.passages import split_passages
from starkeep.text.prose import is_small_talk
from starkeep.text.statements import Statement, find_statements
from starkeep.text.subjects import read_decisions, telling_words

if TYPE_CHECKING:
    from starkeep.memory import kinship, saving
else:
    kinship = LateModule("memory.kinship")
    saving = LateModule("memory.saving")

MAX_STATEMENTS = 20
MAX_CAPTURED_BYTES = 4000
_LOOK_BACK = 4


def statements_in(message: StoredMessage) -> list[Statement]:
    """Only the owner sets rules or speaks for every project; others can only ask for a note."""
    if message.speaker in (ASSISTANT, TOOL):
        return []
    found = find_statements(message.text)[:MAX_STATEMENTS]
    if message.speaker == USER:
        return found
    return [replace(s, everywhere=False) for s in found if s.cue in ("remember", "pointer")]


def capture(
    writing: Writing, key: int, message: StoredMessage, statements: list[Statement], decides: bool
) -> int:
    """Save what the message asks to keep or corrects, and return how many memories are new."""
    # What was said then must not override what has been saved since.
    writing = replace(writing, now=message.time)
    drafts = [_draft(writing, key, message, statement) for statement in statements]
    if decides and message.speaker == USER:
        drafts += _corrections(writing, message, statements)
    created = 0
    for draft in drafts:
        if draft and not _was_forgotten(writing, draft):
            created += saving.save_heard(writing, replace(draft, overrules=message.speaker == USER))
    return created


def _automatic(text: str, quotes: tuple[Quote, ...], **guessed: object) -> saving.Draft:
    memory_id = derived_id("m", quotes[-1].message, str(quotes[-1].start), text)
    return saving.Draft(text, {}, {"id": memory_id, "source": "auto", **guessed}, quotes)


def _draft(
    writing: Writing, key: int, message: StoredMessage, statement: Statement
) -> saving.Draft | None:
    quote = Quote(message.id, statement.start, statement.stop)
    if statement.cue == "pointer":
        return _pointed_at(writing, key, quote)
    if len(statement.text) > MAX_CAPTURED_BYTES or not statement.text.strip():
        return None
    is_own_rule = statement.kind == "rule" and message.speaker == USER
    return _automatic(
        statement.text,
        (quote,),
        kind=statement.kind,
        layer="core" if is_own_rule or statement.cue == "self" else "memory",
        scope="global" if statement.everywhere else "workspace",
    )


def _pointed_at(writing: Writing, key: int, pointer: Quote) -> saving.Draft | None:
    """The last thing of substance that was said before "remember this"."""
    preceding = messages.before(writing.db, key, _LOOK_BACK)
    withheld = Withheld(writing.db, writing.reader, list(preceding))
    for earlier_key, earlier in preceding.items():
        if withheld.hidden.get(earlier_key):
            return None
        if is_small_talk(earlier.text) or len(telling_words(earlier.text[:400])) < 2:
            continue
        _, stop = split_passages(earlier.text, MAX_CAPTURED_BYTES)[0]
        quotes = (Quote(earlier.id, 0, stop), pointer)
        # Only the person's own words can hold in every project.
        scope = {} if earlier.speaker == USER else {"scope": "workspace"}
        unverified = earlier.speaker == ASSISTANT
        return _automatic(earlier.text[:stop], quotes, kind="fact", unverified=unverified, **scope)
    return None


def _corrections(
    writing: Writing, message: StoredMessage, taken: list[Statement]
) -> list[saving.Draft]:
    """A change of mind in plain chat becomes a memory only if it can replace one."""
    drafts = []
    for decision in read_decisions(message.text)[:MAX_STATEMENTS]:
        start, stop = decision.span
        if not decision.cued or any(s.start < stop and start < s.stop for s in taken):
            continue
        if (decision.subject or decision.old) and stop - start <= MAX_CAPTURED_BYTES:
            draft = _automatic(
                message.text[start:stop], (Quote(message.id, start, stop),), kind="decision"
            )
            memory = saving.compose(writing, draft)
            corrected = saving.corrected_by(memory, kinship.neighbours(writing, memory))
            if any(kinship.may_replace(memory, old) for old in corrected):
                drafts.append(draft)
    return drafts


def _was_forgotten(writing: Writing, draft: saving.Draft) -> bool:
    """Said before it was forgotten, it stays forgotten. Said again since, it is meant."""
    print = memories.fingerprint(draft.text)
    buried = exclusions.buried_at(writing.db, writing.reader.workspace_id, print)
    if buried is None or buried < writing.now:
        return False
    for memory in memories.with_text(writing.db, draft.text, bare=True):
        if memory.status == "forgotten" and writing.reader.may_manage(memory):
            # Quoting the span keeps it out of recall too.
            writing.repeat(memory, draft.quotes, memory.updated_at)
    return True
