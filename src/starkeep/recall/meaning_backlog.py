"""Giving passages their vectors, a batch at a time. No lock is held while a model works."""

from collections.abc import Callable
from contextlib import suppress

from starkeep.domain.errors import SettingError, StoreError
from starkeep.domain.policy import Policy
from starkeep.domain.workspaces import Reader
from starkeep.embeddings import quota
from starkeep.embeddings.calibration import Model
from starkeep.embeddings.embedder import SECOND, Embedder
from starkeep.embeddings.errors import EmbeddingError, RefusedTextError
from starkeep.embeddings.index import VectorShelf
from starkeep.embeddings.vectors import to_bytes
from starkeep.recall import meaning_texts
from starkeep.store import embeddings, passages, settings, vectors, workspaces
from starkeep.store.database import Database
from starkeep.store.passages import ShelfRow

FIRST_RETRY_S, LONGEST_RETRY_S = 60, 3600
# How long others leave the backlog to a process that may have died.
_TURN_S = 60
_QUEUED_AT_ONCE = 10_000


def owner_of(shelf: ShelfRow) -> str:
    """For the shared shelf, the id of no workspace."""
    return shelf.name.partition("/")[2]


def refusal(db: Database, embedder: Embedder, workspace_id: str, sealed: bool) -> str:
    """Why the workspace embeds nothing new: `disabled`, `sealed` or `paused`. Else empty."""
    policy = settings.current(db, workspace_id, Policy)
    if not policy.embedding_enabled:
        return "disabled"
    # Even an endpoint on this machine may be a relay.
    if sealed and embedder.source.url:
        return "sealed"
    return "paused" * policy.indexing_paused


def _retry_at(now: int, failures: int) -> int:
    return now + min(FIRST_RETRY_S << min(failures, 10), LONGEST_RETRY_S) * SECOND


class Backlog:
    """One run through it. An `eager` one waits neither for a retry's time nor for another run."""

    def __init__(self, db: Database, embedder: Embedder, *, eager: bool = False) -> None:
        self._db, self._embedder, self._eager = db, embedder, eager
        self._out_of_quota: set[str] = set()
        self._turn_ends, self._swapped = 0, False

    def barred(self) -> list[str]:
        """The workspaces whose text must wait, as of this moment."""
        db, embedder = self._db, self._embedder
        refusing = (
            w.id for w in workspaces.everything(db) if refusal(db, embedder, w.id, w.sealed)
        )
        return [*refusing, *self._out_of_quota]

    def is_due(self) -> bool:
        return self._may_start() and bool(
            self._unfinished() or self._unindexed() or vectors.opted_out(self._db)
        )

    def _may_start(self) -> bool:
        state = embeddings.state(self._db, self._embedder.print)
        return self._eager or self._embedder.clock() >= max(state.retry_at, state.busy_until)

    def work(
        self,
        progress: Callable[[int], object] = lambda count: None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> int:
        """Return how many passages were embedded. A failure is noted for the status, and raised."""
        if not self._may_start():
            return 0
        if opted_out := vectors.opted_out(self._db):
            with self._db.writing():
                vectors.take_back(self._db, opted_out)
        done = 0
        try:
            shelves = self._unfinished()
            # Each shelf gets a batch in turn, so that one long import starves no other.
            while shelves and not should_stop():
                self._take_turn()
                name = shelves.pop(0)
                if (count := self._batch(name)) is not None:
                    shelves.append(name)
                    done += count
                    progress(count)
            for unindexed in self._unindexed():
                if not should_stop():
                    self._take_turn()
                    unindexed.catch_up()
        except (EmbeddingError, SettingError) as error:
            self._note_failure(error)
            raise
        finally:
            if self._turn_ends:
                with suppress(StoreError):
                    self._set(busy_until=0)
        return done

    def top_up(self, names: list[str]) -> None:
        """Embed the shelves that have gained no more than a batch, whoever else is at work."""
        if (model := self._model()) is None:
            return
        for shelf in passages.shelves(self._db, names):
            queued = vectors.progress(self._db, shelf.number, model.fingerprint).serial
            if 0 < shelf.size - queued < self._embedder.source.batch:
                self._batch(shelf.name)

    def _unfinished(self) -> list[str]:
        barred, model = self.barred(), self._model()
        return [
            shelf.name
            for shelf in sorted(passages.shelves(self._db), key=lambda shelf: shelf.size)
            if owner_of(shelf) not in barred
            if model is None
            or vectors.progress(self._db, shelf.number, model.fingerprint).serial < shelf.size
            or self._due(shelf, model, barred)
        ]

    def _model(self) -> Model | None:
        fingerprint = embeddings.state(self._db, self._embedder.print).fingerprint
        return self._embedder.model(fingerprint) if fingerprint else None

    def _due(self, shelf: ShelfRow, model: Model, barred: list[str]) -> list[vectors.Waiting]:
        time = self._embedder.clock() + self._eager * LONGEST_RETRY_S * SECOND
        # One place is the canary's.
        most = self._embedder.source.batch - 1
        due = vectors.due(self._db, shelf.number, model.fingerprint, barred, time, most)
        # Halved at each failure, so that one bad text, or a low limit, holds the rest up no longer.
        failures = due[0].failures if due else 0
        return [each for each in due if each.failures == failures][: max(1, most >> failures)]

    def _batch(self, name: str) -> int | None:
        """None once the shelf has nothing more that can be done now."""
        db, barred = self._db, self.barred()
        shelf = next(iter(passages.shelves(db, [name])), None)
        if shelf is None or owner_of(shelf) in barred:
            return None
        model = self._model() or self._embedder.introduce()
        if self._enqueue(shelf, model):
            return 0
        if not (due := self._due(shelf, model, barred)):
            return None
        record = workspaces.get(db, owner_of(shelf))
        owner = Reader(owner_of(shelf), bool(record and record.sealed))
        found = meaning_texts.of_passages(db, due, owner)
        texts = self._afforded({each.key: text for each, text in zip(due, found, strict=True)})
        made: dict[int, bytes | None] = dict.fromkeys(texts)
        if sent := {key: text for key, text in texts.items() if text}:
            try:
                answer = self._embedder.embed(list(sent.values()))
            except EmbeddingError:
                retry_at = _retry_at(self._embedder.clock(), due[0].failures)
                with db.writing():
                    vectors.put_off(db, model.fingerprint, dict.fromkeys(sent, retry_at))
                raise
            if answer.model is not model:
                return self._follow_swap()
            made |= zip(sent, map(bytes, to_bytes(answer.vectors)), strict=True)
        with db.writing():
            # Erasing gives the shelf a new folder, and these texts may be what it erased.
            if self._is_current(shelf):
                vectors.add(db, shelf.number, model.fingerprint, made)
            if sent:
                self._set(failures=0, retry_at=0, problem="")
        return len(sent)

    def _is_current(self, shelf: ShelfRow) -> bool:
        return any(row.folder == shelf.folder for row in passages.shelves(self._db, [shelf.name]))

    def _enqueue(self, shelf: ShelfRow, model: Model) -> bool:
        """Return whether more are still to be queued."""
        queued = vectors.progress(self._db, shelf.number, model.fingerprint).serial
        last = min(shelf.size, queued + _QUEUED_AT_ONCE)
        if queued < last:
            with self._db.writing():
                if self._is_current(shelf):
                    vectors.enqueue(self._db, shelf.number, model.fingerprint, last)
        return last < shelf.size

    def _afforded(self, found: dict[int, meaning_texts.Text]) -> dict[int, str]:
        """The texts that fit into their workspaces' quotas, which are charged for them."""
        if not self._embedder.source.url:
            return {key: text for key, (_, text) in found.items()}
        db, now, texts = self._db, self._embedder.clock(), {}
        with db.writing():
            for key, (payer, whole) in found.items():
                # Or the smallest quota could never pay for a long passage.
                text = whole[: quota.allowance(db, payer, for_backlog=True)]
                if quota.take(db, payer, now, len(text), for_backlog=True):
                    texts[key] = text
                else:
                    self._out_of_quota.add(payer)
        return texts

    def _follow_swap(self) -> int:
        """Another model answered under the same name."""
        if self._swapped:
            raise EmbeddingError(
                "The endpoint gives different vectors for the same text. Use one fixed model."
            )
        self._swapped = True
        self._embedder.introduce()
        return 0

    def _unindexed(self) -> list[VectorShelf]:
        if (model := self._model()) is None:
            return []
        shelves = (self._embedder.shelf(row, model) for row in passages.shelves(self._db))
        return [shelf for shelf in shelves if shelf.is_behind()]

    def _take_turn(self) -> None:
        if self._turn_ends - (now := self._embedder.clock()) < _TURN_S * SECOND // 2:
            self._turn_ends = now + _TURN_S * SECOND
            self._set(busy_until=self._turn_ends)

    def _note_failure(self, error: Exception) -> None:
        state = embeddings.state(self._db, self._embedder.print)
        if isinstance(error, RefusedTextError) and state.fingerprint:
            self._set(problem=str(error))
        else:
            retry_at = _retry_at(self._embedder.clock(), state.failures)
            self._set(problem=str(error), failures=state.failures + 1, retry_at=retry_at)

    def _set(self, **values: object) -> None:
        with self._db.writing():
            embeddings.set_state(self._db, self._embedder.print, **values)
