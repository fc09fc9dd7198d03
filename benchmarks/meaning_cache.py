"""Models and their vectors, kept between runs, so that only the first run pays for embedding."""

import os
import sqlite3
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from starkeep import Keep
from starkeep.embeddings import sources
from starkeep.embeddings.fetching import prepare
from starkeep.embeddings.local import LocalModel

CACHE = Path(os.environ.get("STARKEEP_BENCH_CACHE") or "~/.cache/starkeep-benchmarks").expanduser()


@cache
def prepared(name: str) -> Path:
    """The model's folder, which is named for its content."""
    CACHE.mkdir(parents=True, exist_ok=True)
    note = CACHE / f"{sha256(name.encode()).hexdigest()[:16]}.model"
    if not note.exists():
        note.write_text(prepare(name, CACHE / "models").name)
    return CACHE / "models" / note.read_text()


class CachedModel:
    def __init__(self, folder: Path) -> None:
        self._model = LocalModel(folder)
        self._db = sqlite3.connect(CACHE / f"{folder.name}.sqlite3", timeout=60)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")

    def embed(self, texts: list[str]) -> np.ndarray:
        keys = [sha256(text.encode()).digest()[:16] for text in texts]
        listed = ", ".join("?" * len(keys))
        found = dict(self._db.execute(f"SELECT * FROM vectors WHERE text IN ({listed})", keys))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            made = self._model.embed(list(new.values())).astype(np.float16)
            found |= {key: vector.tobytes() for key, vector in zip(new, made, strict=True)}
            with self._db:
                rows = [(key, found[key]) for key in new]
                self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return np.array([np.frombuffer(found[key], np.float16) for key in keys], np.float32)


@cache
def _cached(name: str) -> CachedModel:
    return CachedModel(prepared(name))


def embed(keep: Keep, model: str) -> None:
    """Turn embeddings on in a filled store, and wait until all of it is embedded."""
    sources.save(keep.home, sources.Source(model, str(prepared(model))), on=True)
    keep.library.embeddings.embedder().local = _cached(model)
    keep.embeddings.catch_up()
