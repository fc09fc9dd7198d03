"""A search as a person or a program asks for it."""

import heapq
from dataclasses import replace
from datetime import datetime
from itertools import islice

from starkeep.domain.hits import Hit, check_limit
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import Reader
from starkeep.recall import layout
from starkeep.recall.explain import explain
from starkeep.recall.library import Library
from starkeep.recall.memories import passes_filters, unmatched
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.store import memories, sessions, settings
from starkeep.text.query import terms_of
from starkeep.text.terms import normalise

SHOWN_FOR_BLANK = 6


def ask(
    library: Library,
    readers: list[Reader],
    query: str,
    limit: int,
    now: datetime,
    filters: Filters,
    file: str = "",
    weights: Weights | None = None,
) -> list[Hit]:
    """Search as each reader, by its workspace's weights unless given others, and merge the hits."""
    check_limit(limit)
    if readers[1:] and readers[0].sealed:
        filters = replace(filters, sealed=True)
    found = [_ask(library, reader, query, limit, now, filters, file, weights) for reader in readers]
    unique: dict[str, Hit] = {}
    for hit in heapq.merge(*found, key=lambda hit: -hit.score):
        unique.setdefault(hit.id, hit)
    return list(unique.values())[:limit]


def _ask(
    library: Library,
    reader: Reader,
    query: str,
    limit: int,
    now: datetime,
    filters: Filters,
    file: str,
    weights: Weights | None,
) -> list[Hit]:
    if file:
        filters = replace(filters, about=_about_file(library, reader, file))
        query = query.strip() or file
    search = Search.begin(library, reader, query, now, filters)
    if query.strip():
        return search.hits(
            limit, weights or settings.current(library.db, reader.workspace_id, Weights)
        )
    latest = memories.latest(library.db, reader.workspace_id, {"status": "active"})
    shown = (memory for memory in latest if passes_filters(memory, search.survey))
    candidates = [unmatched(m, search.survey) for m in islice(shown, min(limit, SHOWN_FOR_BLANK))]
    for candidate in candidates:
        candidate.signals.append("lately updated")
    return explain(library.db, candidates, search.survey)


def _about_file(library: Library, reader: Reader, file: str) -> tuple[int, ...]:
    """The file's name as a term, and the labels of the sessions that changed it."""
    path = "/" + file.replace("\\", "/").casefold().removeprefix("./").strip("/")
    changed = {
        layout.label("session", number)
        for number, stored in sessions.changed_files(library.db, reader.workspace_id)
        # Either may be the longer: hosts log absolute and relative paths, and people type both.
        if (own := "/" + stored.casefold().strip("/")).endswith(path) or path.endswith(own)
    }
    name = [term.id for term in terms_of(normalise(path.rpartition("/")[2])) if term.leads][:1]
    return (*sorted(changed), *name) or (layout.label("nothing"),)
