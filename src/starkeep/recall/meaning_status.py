"""How embeddings stand, for one workspace or for the whole store."""

from dataclasses import dataclass, replace
from datetime import datetime

from starkeep.domain.clock import from_micros
from starkeep.domain.errors import SettingError
from starkeep.domain.workspaces import Reader
from starkeep.embeddings import quota
from starkeep.embeddings.embedder import Embedder
from starkeep.recall import layout
from starkeep.recall.library import Library
from starkeep.recall.meaning_backlog import Backlog, owner_of, refusal
from starkeep.store import embeddings, passages, vectors
from starkeep.store.database import Database
from starkeep.store.passages import ShelfRow
from starkeep.text.passages import PASSAGE_BYTES

_SUMMARIES = {
    "off": "Embeddings are off. To find things by meaning too, run: starkeep embeddings on",
    "disabled": "Embeddings are on, but this workspace's policy does not use them.",
    "sealed": "This workspace is sealed, so it uses no endpoint. It can use a local model.",
    "failing": "Embedding is failing. {problem}",
    "paused": "Embedding is paused here. Searches use the vectors that there are.",
    "quota_spent": "Today's quota is spent. Embedding goes on at midnight UTC.",
    "working": "Some passages have no vector yet. They are found by their words meanwhile.",
    "ready": "Everything is embedded.",
}
_SHORT_QUERY_CHARS = 50
_MISMATCH = " The vectors of another model are ignored, as the two cannot be compared."


@dataclass(frozen=True, slots=True, kw_only=True)
class EmbeddingStatus:
    on: bool = False
    """Whether the home has a model."""
    state: str = "off"
    """`off`, `disabled`, `sealed`, `failing`, `paused`, `quota_spent`, `working` or `ready`."""
    summary: str = ""
    provider: str = ""
    """`local` or `endpoint`."""
    model: str = ""
    host: str = ""
    dimensions: int = 0
    fingerprint: str = ""
    embedded: int = 0
    pending: int = 0
    stale: int = 0
    """Vectors of other models, which are ignored."""
    used_chars: int = 0
    daily_chars: int = 0
    """Only an endpoint is held to it."""
    problem: str = ""
    retry_at: datetime | None = None


def status(library: Library, reader: Reader | None) -> EmbeddingStatus:
    db = library.db
    shelves = passages.shelves(db, layout.shelves_read_in(reader.workspace_id) if reader else None)
    counts = vectors.counts(db, [shelf.number for shelf in shelves])
    found = EmbeddingStatus(stale=sum(counts.values()))
    try:
        if embedder := library.embeddings.embedder():
            # A workspace is told what waits in it, even while it may not be embedded.
            barred = [
                w for w in Backlog(db, embedder).barred() if not reader or w != reader.workspace_id
            ]
            found = _of_model(db, embedder, shelves, counts, barred)
            found = _within(db, embedder, reader, found) if reader else found
    except SettingError as error:
        found = EmbeddingStatus(on=True, state="failing", problem=str(error))
    summary = _SUMMARIES[found.state].format(problem=found.problem)
    return replace(found, summary=summary + _MISMATCH * bool(found.on and found.stale))


def _of_model(
    db: Database,
    embedder: Embedder,
    shelves: list[ShelfRow],
    counts: dict[str, int],
    barred: list[str],
) -> EmbeddingStatus:
    source, state = embedder.source, embeddings.state(db, embedder.print)
    model = embedder.model(state.fingerprint)
    pending = sum(
        shelf.size
        - vectors.progress(db, shelf.number, state.fingerprint).serial
        + vectors.waiting(db, shelf.number, state.fingerprint, barred)
        for shelf in shelves
        if owner_of(shelf) not in barred
    )
    problem = state.problem or embedder.missing_files()
    embedded = counts.get(state.fingerprint, 0)
    return EmbeddingStatus(
        on=True,
        state="failing" if problem else "working" if pending else "ready",
        provider="endpoint" if source.url else "local",
        model=source.model,
        host=embedder.remote.endpoint.host if source.url else "",
        dimensions=model.dimensions if model else source.dimensions,
        fingerprint=state.fingerprint,
        embedded=embedded,
        pending=pending,
        stale=sum(counts.values()) - embedded,
        problem=problem,
        retry_at=from_micros(state.retry_at) if state.retry_at else None,
    )


def _within(
    db: Database, embedder: Embedder, reader: Reader, found: EmbeddingStatus
) -> EmbeddingStatus:
    own, now, state = reader.workspace_id, embedder.clock(), found.state
    used, left = quota.used(db, own, now), quota.left(db, own, now, for_backlog=state == "working")
    # What is left is seldom nothing, only too little for the next text.
    least = PASSAGE_BYTES if state == "working" else _SHORT_QUERY_CHARS
    if embedder.source.url and state != "failing" and used and left < least:
        state = "quota_spent"
    state = refusal(db, embedder, own, reader.sealed) or state
    daily = quota.allowance(db, own, for_backlog=False)
    return replace(found, state=state, used_chars=used, daily_chars=daily)
