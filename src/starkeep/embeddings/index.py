"""One model's vectors on one shelf: a FAISS index of the first n, and the rest from the store.

The index only gathers, and the caller scores what it finds from the store. Its file lies in the
shelf's index folder, so rebuilding and erasing remove it with the word index.
"""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from starkeep.domain.ids import new_id
from starkeep.embeddings import extra
from starkeep.embeddings.calibration import Model
from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.vectors import Array, from_bytes
from starkeep.store import passages, vectors
from starkeep.store.database import Database
from starkeep.store.passages import ShelfRow
from starkeep.system.files import FOLDER_MODE, stamp_of

# Below this, a hook reads the tail sooner than it could load FAISS.
LONG_TAIL = 16_384
# Of a tail that no one has indexed, only the newest part is read.
LONGEST_TAIL = 50_000
_HEADROOM = 1.5
_BATCH = 20_000
_CHUNK_BYTES = 1 << 20
_NOTHING_FOUND = -1


class _File(NamedTuple):
    last: int
    checksum: int
    path: Path


class _View(NamedTuple):
    size: int
    file: _File | None
    stamp: tuple[int, int] | None
    index: Any
    keys: Array
    tail: Array


class VectorShelf:
    def __init__(self, db: Database, home: Path, row: ShelfRow, model: Model) -> None:
        self._db, self._row, self.model, self.folder_name = db, row, model, row.folder
        self._folder = _folder_of(home, row)
        self._nothing = _View(0, None, None, None, np.empty(0, np.int64), self._decoded([]))
        self._view = self._nothing

    def nearest(self, queries: Array, count: int) -> Array:
        """Keys, among which are the `count` nearest to each query, whoever may read them."""
        view = self._current()
        scores = queries @ view.tail.T
        found = [view.keys]
        if len(view.keys) > count:
            found = [view.keys[np.argpartition(-row, count)[:count]] for row in scores]
        if view.index is not None:
            # Twice as many, as the index holds the vectors rounded once more.
            keys = view.index.search(queries, 2 * count)[1]
            found.append(keys[keys != _NOTHING_FOUND])
        return np.concatenate(found)

    def sample(self, numbers: range) -> Array:
        fingerprint = self.model.fingerprint
        return self._decoded(vectors.sample(self._db, self._row.number, fingerprint, [*numbers]))

    def is_behind(self) -> bool:
        return self.size() - max((file.last for file in self._files()), default=0) >= LONG_TAIL

    def catch_up(self) -> None:
        """Write a new file with the tail in it. A failure only leaves searches slower."""
        faiss, size, (old, index) = extra.load("faiss"), self.size(), self._open(view=False)
        if index is None:
            # A plain scan: at 100,000 vectors a graph (HNSW) missed a third of the ten nearest.
            kind, metric = faiss.ScalarQuantizer.QT_8bit_uniform, faiss.METRIC_INNER_PRODUCT
            index = faiss.IndexIDMap(
                faiss.IndexScalarQuantizer(self.model.dimensions, kind, metric)
            )
            # It learns only the range of the numbers.
            index.train(self.model.notes * _HEADROOM)
        for after in range(old.last if old else 0, size, _BATCH):
            if rows := self._rows(after, min(after + _BATCH, size)):
                added = self._decoded([vector for _, vector in rows])
                index.add_with_ids(added, np.array([key for key, _ in rows], np.int64))
        draft = self._folder / f"{new_id('d')}.draft"
        with suppress(OSError):
            self._folder.parent.parent.mkdir(mode=FOLDER_MODE, exist_ok=True)
            self._folder.mkdir(parents=True, exist_ok=True)
            # FAISS opens files by narrow names, which on Windows cannot spell every home.
            draft.write_bytes(faiss.serialize_index(index))
            draft.replace(
                self._folder / f"{self.model.fingerprint}-{size}-{_checksum(draft)}.index"
            )
        self._tidy()

    def _tidy(self) -> None:
        # An erasure may have swept this folder while the file was being made.
        is_named = any(row.folder == self.folder_name for row in passages.shelves(self._db))
        kept = self._files()[-1:] if is_named else []
        for path in {*self._folder.glob("*.draft"), *(f.path for f in self._files())}:
            if path not in [file.path for file in kept]:
                _delete(path)

    def _current(self) -> _View:
        view, size = self._view, self.size()
        is_intact = view.file is None or stamp_of(view.file.path) == view.stamp
        indexed = view.file.last if view.file else 0
        if view.size == size and is_intact and size - indexed < LONG_TAIL:
            return view
        if not is_intact or size < view.size:
            view = self._nothing
        if size >= LONG_TAIL and self._files()[-1:] != ([view.file] if view.file else []):
            file, index = self._open(view=True)
            if file:
                view = self._nothing._replace(
                    size=file.last, file=file, stamp=stamp_of(file.path), index=index
                )
        if rows := self._rows(max(view.size, size - LONGEST_TAIL), size):
            keys = np.concatenate([view.keys, [key for key, _ in rows]])
            tail = np.concatenate([view.tail, self._decoded([vector for _, vector in rows])])
            view = view._replace(keys=keys, tail=tail)
        self._view = view = view._replace(size=max(size, view.size))
        return view

    def _open(self, *, view: bool) -> tuple[_File | None, Any]:
        """The newest sound file. FAISS trusts what it maps, so damage would end the process."""
        for file in reversed(self._files()):
            with suppress(OSError, RuntimeError, ValueError, EmbeddingError):
                if file.last > self.size() or _checksum(file.path) != file.checksum:
                    _delete(file.path)
                    continue
                faiss, mapped = extra.load("faiss"), np.memmap(file.path, np.uint8, "r")
                if not view:
                    return file, faiss.deserialize_index(mapped)
                index = faiss.read_index(
                    faiss.ZeroCopyIOReader(faiss.swig_ptr(mapped), len(mapped))
                )
                index.referenced_objects = [mapped]
                return file, index
        return None, None

    def _files(self) -> list[_File]:
        """Oldest first."""
        found = []
        for path in self._folder.glob(f"{self.model.fingerprint}-*-*.index"):
            with suppress(ValueError):
                _, last, checksum = path.stem.split("-")
                found.append(_File(int(last), int(checksum), path))
        return sorted(found)

    def size(self) -> int:
        return vectors.progress(self._db, self._row.number, self.model.fingerprint).size

    def _rows(self, after: int, last: int) -> list[tuple[int, bytes]]:
        return vectors.numbered(self._db, self._row.number, self.model.fingerprint, after, last)

    def _decoded(self, stored: list[bytes]) -> Array:
        return from_bytes(stored, self.model.dimensions)


def prune(home: Path, row: ShelfRow, kept: str) -> None:
    """Delete the files of every model but this one."""
    for path in _folder_of(home, row).glob("*"):
        if not path.name.startswith(f"{kept}-"):
            _delete(path)


def _folder_of(home: Path, row: ShelfRow) -> Path:
    return home / "index" / row.folder / "vectors"


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            total = zlib.crc32(chunk, total)
    return total


def _delete(path: Path) -> None:
    # Windows keeps a file that another process has mapped. The next catch-up gets it.
    with suppress(OSError):
        path.unlink()
