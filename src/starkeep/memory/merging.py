"""Merging several memories into the oldest."""

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import MAX_TAGS, TODO_STATES, Memory
from starkeep.memory.cleaning import clean_tags
from starkeep.memory.lookup import current_memory
from starkeep.memory.writing import Writing
from starkeep.store import links
from starkeep.store.memories import fingerprint


def merge(writing: Writing, ids: list[str]) -> Memory:
    found = {m.id: m for m in (current_memory(writing.db, writing.reader, i) for i in ids)}
    if len(found) < 2:
        raise InvalidInputError("Merging needs at least two different memories. Name more.")
    group = sorted(found.values(), key=lambda memory: (memory.created_at, memory.id))
    kept, *absorbed = group
    if any((m.scope, m.targets) != (kept.scope, kept.targets) for m in absorbed):
        raise InvalidInputError(
            "These memories have different scopes, so merging would change who can read one. "
            "Give them the same scope first."
        )
    if any((m.valid_from, m.valid_to) != (kept.valid_from, kept.valid_to) for m in absorbed):
        raise InvalidInputError("These memories hold for different periods. Keep them apart.")
    # A standing rule stays one, whichever is the oldest.
    lead = next((m for m in group if (m.kind, m.layer) == ("rule", "core")), kept)
    texts: dict[str, str] = {}
    for memory in group:
        texts.setdefault(fingerprint(memory.text), memory.text)
    states = [memory.todo for memory in group if memory.todo]
    kept = writing.revise(
        kept,
        "merged",
        text="\n\n".join(texts.values()),
        tags=clean_tags(tag for memory in group for tag in memory.tags)[:MAX_TAGS],
        kind=lead.kind,
        layer=lead.layer,
        claims=tuple(dict.fromkeys(claim for memory in group for claim in memory.claims)),
        weight=max(memory.weight for memory in group),
        pinned=any(memory.pinned for memory in group),
        unverified=any(memory.unverified for memory in group),
        embed=all(memory.embed for memory in group),
        hits=sum(memory.hits for memory in group),
        todo=max(states, key=TODO_STATES.index, default=""),
        quotes=tuple(dict.fromkeys(quote for memory in group for quote in memory.quotes)),
        updated_at=writing.now,
    )
    for memory in absorbed:
        writing.revise(memory, "absorbed", status="merged", successor=kept.id, quotes=())
        for link in links.touching(writing.db, [memory.id])[memory.id]:
            writing.unlink(link.source, link.target)
            if link.other(memory.id) not in found:
                writing.link(link.moved(memory.id, kept.id))
    return kept
