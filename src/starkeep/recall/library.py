"""A home's shelves: opening them for a search, and keeping their indexes up with the store."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from starkeep.domain.errors import StoreUnavailableError
from starkeep.embeddings.switch import Switch
from starkeep.recall import checksums
from starkeep.recall.index import Index, IndexBusyError, Writer
from starkeep.recall.model import Model, load_model
from starkeep.recall.pool import Pool
from starkeep.recall.shelf import Shelf
from starkeep.store import passages
from starkeep.store.database import Database, Row
from starkeep.store.passages import ShelfRow
from starkeep.system.files import FOLDER_MODE, remove_folder

# Below this, reading the tail on each search costs less than committing to the index.
LONG_TAIL = 256
# While much is being written, fewer and larger commits are faster.
BULK_TAIL = 20_000
_BATCH = 5000
_SWEEP_PATIENCE_S = 0.1

Progress = Callable[[int], None]


class Library:
    def __init__(self, db: Database, home: Path, *, indexing: bool = True) -> None:
        self.db = db
        self.model: Model = load_model()
        self.home = home
        self.embeddings = Switch(db, home)
        self._root = home / "index"
        self.indexing = indexing
        self.is_behind = False
        """Without `indexing`: a search has had to pass over a tail too long to read."""
        self._open: dict[str, Shelf] = {}
        self._uncommitted: tuple[object, dict[str, Shelf]] = (None, {})
        self._least_indexed: dict[str, int] = {}
        self._checked: dict[str, checksums.Stamps] = {}
        """For each shelf, the files of the index that was last opened."""

    def shelves(self, names: list[str]) -> dict[str, Shelf]:
        """Those that exist, as of now. Nothing is read again while a shelf stays as it was."""
        found, known = {}, self._open
        # What a transaction sees may yet be rolled back, so it is kept apart.
        if transaction := self.db.transaction:
            if self._uncommitted[0] is not transaction:
                self._uncommitted = (transaction, dict(self._open))
            known = self._uncommitted[1]
        for row in passages.shelves(self.db, names):
            intact = checksums.unchanged(self._checked.get(row.name, {}))
            shelf = known.get(row.name) if intact else None
            if shelf is None or shelf.row != row:
                shelf = known[row.name] = self._refresh(row, shelf)
            found[row.name] = shelf
        return found

    def catch_up(
        self,
        names: list[str] | None = None,
        tail: int = LONG_TAIL,
        progress: Progress | None = None,
        deadline: float = float("inf"),
    ) -> None:
        """Index the shelves whose tail is at least this long, unless another process is at it.

        Once `time.monotonic()` passes the deadline, it commits what it has.
        """
        if not self.indexing or self.db.in_transaction:
            return
        for row in passages.shelves(self.db, names):
            if row.size - self._least_indexed.get(row.folder, 0) >= tail:
                index, row = self._index(row)
                if row.size - (index.size if index else 0) >= tail:
                    self._write(row, progress, deadline)

    def rebuild(self, progress: Progress | None = None) -> None:
        """Index everything afresh, in folders whose names were never used."""
        self.discard()
        self.catch_up(tail=1, progress=progress)

    def discard(self, names: list[str] | None = None) -> None:
        for row in passages.shelves(self.db, names):
            passages.rename_folder(self.db, row.name, row.folder)
        self.sweep()

    def sweep(self) -> bool:
        """Delete the folders that the store no longer names. Return whether all of them went."""
        self.close()
        # Listed first: a folder made after the store is read would look abandoned.
        folders = list(self._root.glob("i_*"))
        named = {row.folder for row in passages.shelves(self.db)}
        abandoned = [folder for folder in folders if folder.name not in named]
        # Windows keeps files that another process has open; the next sweep gets them.
        left = [folder for folder in abandoned if not remove_folder(folder, _SWEEP_PATIENCE_S)]
        return not left

    def close(self) -> None:
        self.embeddings.release()
        self._open.clear()
        self._uncommitted = (None, {})

    def _refresh(self, row: ShelfRow, old: Shelf | None) -> Shelf:
        # Whoever erased has swept only their own home.
        is_renewed = old and old.row.folder != row.folder
        if is_renewed and self.db.is_shared and not self.db.in_transaction:
            self.sweep()
        grew = old and old.row.folder == row.folder and old.row.size < row.size
        if old and grew and (row.size - old.indexed < LONG_TAIL or self.db.in_transaction):
            index, rows = old.index, old.tail.rows
        else:
            index, row = self._index(row)
            if row.size - (index.size if index else 0) >= LONG_TAIL:
                self.catch_up([row.name])
                index, row = self._index(row)
            rows = []
        known = (index.size if index else 0) + len(rows)
        if not self.indexing and row.size - known > BULK_TAIL:
            self.is_behind = True
            return Shelf(self.db, row, index, Pool(rows))
        tail = Pool(rows + passages.serial_range(self.db, row.number, known, row.size))
        return Shelf(self.db, row, index, tail)

    def _index(self, row: ShelfRow) -> tuple[Index | None, ShelfRow]:
        """The index, if there is a sound one, and the shelf as it stands once that is open."""
        index, sound = None, True
        try:
            index = self._open_index(row)
        except ValueError:
            sound = False
        except OSError:
            # Windows refuses a file that another process is replacing. The tail serves meanwhile.
            pass
        if not sound and self.indexing and not self.db.in_transaction:
            # A search needs no write, so a full or locked store only puts off the repair.
            with suppress(StoreUnavailableError):
                passages.rename_folder(self.db, row.name, row.folder)
                self.sweep()
        [now] = passages.shelves(self.db, [row.name]) or [row._replace(size=0)]
        index = index if now.folder == row.folder else None
        self._least_indexed[now.folder] = index.size if index else 0
        return index, now

    def _open_index(self, row: ShelfRow) -> Index | None:
        """Raises ValueError if it is damaged, or does not hold the start of this shelf."""
        folder = self._root / row.folder
        checked = self._checked.get(row.name, {})
        # Whatever comes of this, a shelf opened earlier may map files that were not checked.
        self._open.pop(row.name, None)
        self._checked[row.name] = {}
        # Looked for first: a new index gets its list of segments before any segment.
        has_segments = any(folder.glob("*.idx"))
        if not Index.exists(folder):
            if has_segments:
                raise ValueError(f"{folder} has lost its list of segments")
            return None
        stamps = checksums.verify(folder, checked)
        index = Index(folder)
        last = passages.serial_range(self.db, row.number, index.size - 1, index.size)
        if index.size and not (last and index.ends_with(last[0])):
            raise ValueError(f"{folder} is not this shelf's")
        self._checked[row.name] = stamps
        return index

    def _write(self, row: ShelfRow, progress: Progress | None, deadline: float) -> None:
        from starkeep.store import indexes

        def batches(after: int) -> Iterator[list[Row]]:
            for start in range(after, row.size, _BATCH):
                rows = passages.serial_range(self.db, row.number, start, start + _BATCH)
                yield rows
                if progress:
                    progress(len(rows))
                if time.monotonic() > deadline:
                    return

        # The store has it all, so a search is only slower for an index that cannot be written.
        with suppress(IndexBusyError, OSError, ValueError):
            self._root.mkdir(mode=FOLDER_MODE, exist_ok=True)
            writer = Writer(self._root / row.folder)
            writer.add(batches(writer.size))
            indexes.note_built(self.db, row.folder)
        self._open.pop(row.name, None)
