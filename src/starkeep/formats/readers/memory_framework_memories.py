"""Memory Framework's memories, with their evidence, claims and history."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from starkeep.domain.memories import (
    MAX_TEXT_CHARS,
    MAX_TITLE_CHARS,
    QUALIFIERS,
    SCOPES,
    Claim,
    Memory,
    Quote,
    Revision,
)
from starkeep.domain.messages import OWNER_SESSION, USER, StoredMessage
from starkeep.formats.exported import Exported, ExportedMemory
from starkeep.formats.fields import as_number, as_record, as_records, as_text, as_time
from starkeep.formats.notes import label
from starkeep.formats.readers.memory_framework_store import Store, own_id, parsed, revision_of
from starkeep.formats.reading import MALFORMED_RECORD, Skipped
from starkeep.formats.source import Record
from starkeep.memory.cleaning import clean

_KINDS = {"fact": "fact", "decision": "decision", "constraint": "rule", "preference": "preference"}
_STATUSES = {"active": "active", "archived": "archived", "deleted": "forgotten"}
# An automatic note was saved along with its message. One that the owner asked for came later.
_SAME_STEP = timedelta(seconds=2)


def memories(store: Store) -> Iterator[Exported | Skipped]:
    for row in store.db.rows("memories"):
        yield with_history(store, row) or MALFORMED_RECORD


def with_history(store: Store, row: Record) -> ExportedMemory | None:
    if not (memory := _version(store, row)):
        return None
    memory = _with_evidence(store, row, memory)
    history: list[Revision] = []
    quotes = memory.quotes
    for entry in store.db.rows("memory_history", "revision", memory_id=row.get("id")):
        earlier = as_record(parsed(entry.get("snapshot")))
        if (old := _version(store, row | earlier)) and old.revision < memory.revision:
            old = replace(old, id=memory.id, source=memory.source, unverified=memory.unverified)
            action = "updated" if history else "created"
            history.append(Revision(action, old.updated_at, old))
            if old.text != memory.text:
                quotes += _outdated(store, earlier)
    memory = replace(memory, quotes=tuple(dict.fromkeys(quotes)))
    return ExportedMemory(**memory.values(), history=tuple(history))


def _version(store: Store, row: Record) -> Memory | None:
    """What the row says by itself."""
    chat = store.chats.get(as_text(row.get("session_id")))
    home = store.homes.get(as_text(row.get("workspace_id")))
    if not chat or not home:
        return None
    task = own_id("t", row.get("task_id"))
    listed = parsed(row.get("targets"))
    homes = map(store.homes.get, map(as_text, listed if isinstance(listed, list) else []))
    targets = {
        "session": (chat.name,),
        "task": (task,) if task in store.task_homes else (),
        "selected": tuple(filter(None, homes)),
    }
    # What cannot be placed gets the narrowest scope, never a wider one.
    if (scope := as_text(row.get("scope"))) not in SCOPES or targets.get(scope) == ():
        scope = "session"
    weight = as_number(row.get("importance"))
    memory = Memory(
        id=own_id("m", row.get("session_id"), row.get("id"), row.get("created_at")),
        text=clean(as_text(row.get("content"))).strip(),
        created_at=store.time(row),
        updated_at=store.time(row, "updated_at"),
        kind=_KINDS.get(as_text(row.get("kind")), "other"),
        weight=0.5 if weight is None else float(min(max(weight, 0), 1)),
        pinned=bool(row.get("pinned")),
        scope=scope,
        targets=targets.get(scope, ()),
        workspace_id=home,
        status=_STATUSES.get(as_text(row.get("status")), "quarantined"),
        revision=revision_of(row),
        task=task if task in store.task_homes else "",
        broadcast=bool(row.get("broadcast")),
        embed=bool(row.get("vector_enabled", 1)),
    )
    claims = as_records(parsed(row.get("claims")))
    return _with_claims(memory, claims) if claims else memory


def _with_claims(memory: Memory, listed: list[Record]) -> Memory:
    """Its text there is the quotes inside a form full of ids. Here it is the quotes."""
    quoted = dict.fromkeys(words for _, words in _quoted(listed))
    assertions = dict.fromkeys(as_text(claim.get("assertion")) for claim in listed)
    claims = [
        Claim(
            label(as_text(claim.get("subject_id")), MAX_TITLE_CHARS),
            label(as_text(claim.get("predicate")), MAX_TITLE_CHARS),
            label(as_text(claim.get("value")), MAX_TITLE_CHARS),
            claim["qualifier"] if claim.get("qualifier") in QUALIFIERS else "uncertain",
            as_time(claim.get("valid_from")),
            as_time(claim.get("valid_to")),
        )
        for claim in listed
    ]
    whole = tuple(claim for claim in claims if claim.subject and claim.predicate and claim.value)
    memory = replace(
        memory,
        text="\n".join(quoted) or memory.text,
        title=label("; ".join(filter(None, assertions)), MAX_TITLE_CHARS),
        claims=whole,
    )
    if whole:
        return memory
    starts, stops = [c.valid_from for c in claims], [c.valid_to for c in claims]
    return replace(
        memory,
        valid_from=min(filter(None, starts)) if all(starts) else None,
        valid_to=max(filter(None, stops)) if all(stops) else None,
    )


def _quoted(claims: list[Record]) -> list[tuple[object, str]]:
    cited = (each for claim in claims for each in as_records(claim.get("evidence")))
    pairs = ((each.get("source_uid"), clean(as_text(each.get("quote")))) for each in cited)
    return [(source_id, words) for source_id, words in pairs if words.strip()]


def _with_evidence(store: Store, row: Record, memory: Memory) -> Memory:
    quoted = _quoted(as_records(parsed(row.get("claims"))))
    quotes, said, is_sound, is_copy = [], [], True, False
    for link in store.db.rows("memory_sources", "source_id", memory_id=row.get("id")):
        cited, message = store.cited(link.get("source_id"))
        unchanged = all(cited.get(name) == link.get(name) for name in ("revision", "content_hash"))
        is_sound &= bool(message and message.status == "active" and unchanged)
        if message:
            said.append(message)
            is_copy = as_text(cited.get("content")).startswith(as_text(row.get("content")))
            own = [words for source_id, words in quoted if source_id == cited.get("id")]
            quotes += [_span(message, words) for words in own or [memory.text]]
    status = memory.status if is_sound and said else "quarantined"
    memory = replace(memory, quotes=tuple(quotes), status=status)
    if len(said) == 1 and said[0].session == OWNER_SESSION:
        return replace(memory, source="ui")
    if len(said) == 1 and is_copy and not quoted:
        [message] = said
        # The message has been through more cleaning than a memory gets.
        words = memory.text if memory.text in message.text else message.text[:MAX_TEXT_CHARS]
        is_automatic = abs(memory.created_at - message.time) <= _SAME_STEP
        source = "auto" if is_automatic else "manual"
        return replace(memory, text=words, source=source, unverified=message.speaker != USER)
    return replace(memory, source="tool", unverified=True)


def _span(message: StoredMessage, words: str) -> Quote:
    """Where the words are in the message; all of it for a summary."""
    start = message.text.find(words)
    span = (start, start + len(words)) if start >= 0 else (0, len(message.text))
    return Quote(message.id, *span)


def _outdated(store: Store, earlier: Record) -> tuple[Quote, ...]:
    """The plugin unlinked an edited note from its message, whose words must not come back."""
    wanted = {name: as_text(earlier.get(name)) for name in ("session_id", "content")}
    said = filter(None, map(store.message, store.db.rows("sources", **wanted)))
    return tuple(Quote(m.id, 0, len(m.text), True) for m in said if m.session != OWNER_SESSION)
