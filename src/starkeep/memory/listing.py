"""The owner's list of memories: filtered, searched and paged."""

import json
from dataclasses import field, replace
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.hits import Why, check_limit
from starkeep.domain.memories import Memory, check_choice, chosen
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.recall import asking
from starkeep.recall.library import Library
from starkeep.recall.survey import Filters
from starkeep.store import listing, memories
from starkeep.store.database import Database
from starkeep.store.listing import Condition
from starkeep.text.passages import excerpt
from starkeep.text.terms import locate, term_set

PAGE_SIZE = 24
MAX_QUERY_CHARS = 200
_SHOWN_CHARS = 400
_LEAD_CHARS = 60


@value_type(kw_only=True)
class Wanted:
    query: str = ""
    status: str = "active"
    kind: str = ""
    layer: str = ""
    scope: str = ""
    todo: str = ""
    tag: str = ""
    pinned: bool | None = None
    broadcast: bool | None = None
    unverified: bool | None = None
    embed: bool | None = None
    order: str = "updated"
    page: int = 1
    size: int = PAGE_SIZE


@value_type
class Listed:
    memory: Memory
    """Without its quotes, and with an excerpt for a long text."""
    why: Why | None
    """Set if the ranker found it."""
    marked: list[str]
    """The words to highlight."""


@value_type
class MemoryPage:
    total: int
    page: int
    """The last one, if a later one was asked for."""
    pages: int
    memories: list[Listed] = field(default_factory=list)


def page_count(total: int, size: int) -> int:
    return max(1, -(-total // size))


def page(library: Library, readers: list[Reader], wanted: Wanted, now: datetime) -> MemoryPage:
    """A query gives the ranker's best, then every other memory that holds all of its words.

    The ranker stops at the best few, and knows only what a new session could recall today.
    """
    db, words = library.db, _checked_words(wanted)
    where = _filtered(wanted) & _managed_by(db, readers, now)
    ranked = _ranked(library, readers, wanted, where, now) if words else {}
    holding = listing.ids(db, listing.containing(words) & where, wanted.order) if words else []
    found = list(dict.fromkeys([*ranked, *holding]))
    total = len(found) if words else listing.count(db, where)
    pages = page_count(total, wanted.size)
    number = min(wanted.page, pages)
    places = range((number - 1) * wanted.size, min(total, number * wanted.size))
    if words:
        ids = found[places.start : places.stop]
    else:
        ids = listing.ids_at(db, where, wanted.order, places, total)
    loaded = memories.by_ids(db, ids)
    shown = [_listed(loaded[i], ranked.get(i), words) for i in ids if i in loaded]
    return MemoryPage(total, number, pages, shown)


def count_current(db: Database, reader: Reader | None, now: datetime) -> int:
    """No reader means the whole store."""
    current = _filtered(Wanted())
    return listing.count(db, current & _managed_by(db, [reader], now) if reader else current)


def _checked_words(wanted: Wanted) -> list[str]:
    check_choice("order", wanted.order, listing.ORDERS)
    check_limit(wanted.size)
    if wanted.page < 1:
        raise InvalidInputError("Pages count from 1.")
    if max(len(wanted.query), len(wanted.tag)) > MAX_QUERY_CHARS:
        raise InvalidInputError(f"Search the list with at most {MAX_QUERY_CHARS} characters.")
    return list(dict.fromkeys(wanted.query.split()))


def _filtered(wanted: Wanted) -> Condition:
    choices = {name: getattr(wanted, name) for name in ("status", "kind", "layer", "scope", "todo")}
    flags = {name: getattr(wanted, name) for name in ("pinned", "broadcast", "unverified", "embed")}
    given = {name: int(value) for name, value in flags.items() if value is not None}
    return listing.having({**chosen(**choices), **given}, wanted.tag)


def placed(home: str, scope: str, targets: str, now: datetime) -> Memory:
    """A blank memory with these columns, so that a reader can be asked about all such at once."""
    blank = Memory(id="", text="", created_at=now, updated_at=now, workspace_id=home)
    return replace(blank, scope=scope, targets=tuple(json.loads(targets)))


def _managed_by(db: Database, readers: list[Reader], now: datetime) -> Condition:
    shared = [
        (home, scope, targets)
        for home, scope, targets in listing.shared_places(db)
        if any(reader.may_manage(placed(home, scope, targets, now)) for reader in readers)
    ]
    return listing.within([reader.workspace_id for reader in readers], shared)


def _ranked(
    library: Library, readers: list[Reader], wanted: Wanted, where: Condition, now: datetime
) -> dict[str, Why]:
    if wanted.status not in ("", "active"):
        return {}
    filters = Filters(kind=wanted.kind, layer=wanted.layer, only_memories=True)
    hits = asking.ask(library, readers, wanted.query, PAGE_SIZE, now, filters)
    passing = listing.ids(library.db, listing.among([hit.id for hit in hits]) & where, wanted.order)
    return {hit.id: hit.why for hit in hits if hit.id in passing}


def _listed(memory: Memory, why: Why | None, words: list[str]) -> Listed:
    text, marked = memory.text, words
    if why:
        # The ranker names the query's "refunded", where the memory has "Refunding".
        matched = [match.word for match in why.matched]
        whole, terms = f"{memory.title}\n{text[:_SHOWN_CHARS]}", term_set(" ".join(matched))
        forms = (whole[start:stop] for term, start, stop in locate(whole) if term in terms)
        # A lone character of a Chinese word matches too much.
        marked = list(dict.fromkeys([*words, *matched, *(form for form in forms if len(form) > 1)]))
    if len(text) > _SHOWN_CHARS:
        lowered = text.lower()
        first = next((at for word in marked if (at := lowered.find(word.lower())) >= 0), 0)
        start = max(0, first - _LEAD_CHARS)
        text = excerpt(text, (start, start + _SHOWN_CHARS))
    return Listed(replace(memory, text=text, quotes=()), why, marked)
