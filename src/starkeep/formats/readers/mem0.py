"""What mem0's `get_all` returns, saved as JSON: in `results`, or as a bare list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from starkeep.domain.memories import MAX_TAG_CHARS
from starkeep.formats.fields import as_record, as_text, as_time
from starkeep.formats.notes import Notebook, Noted, label, notes
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Record, Source
from starkeep.memory.places import Place

NAME = "mem0 memories"

_WRAPPED = re.compile(r'\s*\{[^\[{]*"results"\s*:\s*\[\s*\{.*?"memory"\s*:', re.DOTALL)
_OWN_FIELDS = {"hash", "user_id", "agent_id", "run_id"}
_NEXT_PAGE = Skipped("further page of mem0 results, which the file only points to")


def recognises(source: Source) -> bool:
    if _WRAPPED.match(source.opening):
        return True
    return "memory" in source.first and not _OWN_FIELDS.isdisjoint(source.first)


def read(source: Source) -> Iterator[Item | Noted]:
    by_user, pages_left = defaultdict(list), False
    for record in source.records(strict=True):
        listed = record.get("results")
        for memory in map(as_record, listed) if isinstance(listed, list) else [record]:
            user = memory.get("user_id")
            by_user[label(str(user), MAX_TAG_CHARS) if user else ""].append(memory)
        pages_left = bool(record.get("next"))
    # One store serves many people, and what one of them prefers says nothing of another.
    for user, own in by_user.items():
        yield Notebook(Place(f"mem0 memories of {user}") if user else None)
        for memory in own:
            yield from _memory(memory, user, source)
    yield from [_NEXT_PAGE] * pages_left


def _memory(record: Record, user: str, source: Source) -> Iterator[Item | Noted]:
    text, categories = as_text(record.get("memory")), record.get("categories")
    created, updated = as_time(record.get("created_at")), as_time(record.get("updated_at"))
    tags = [user, record.get("agent_id"), *(categories if isinstance(categories, list) else [])]
    expiry = as_time(day := record.get("expiration_date"))
    return notes(
        f"{NAME}\n{user}\n{as_text(record.get('id')) or text}",
        text,
        updated or created or source.modified,
        created_at=created or updated or source.modified,
        dated=bool(created or updated),
        tags=map(as_text, [*tags, *as_record(record.get("metadata")).values()]),
        # It holds to the end of the day named.
        valid_to=expiry and expiry + timedelta(days=len(as_text(day).strip()) == 10),
        kind="fact",
        source="auto",
        unverified=True,
    )
