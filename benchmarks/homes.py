"""Large stores on disk, for Starkeep and the baseline. Built once, they can be kept and reused."""

import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from shutil import rmtree
from time import perf_counter
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.baseline import Fts5
from benchmarks.datasets import Store
from benchmarks.resident import peak_mb
from starkeep import Keep, Message
from starkeep.domain.clock import moment
from starkeep.domain.ids import derived_id
from starkeep.domain.memories import Memory

SLICE_MESSAGES = 100_000


class Recording(NamedTuple):
    per_s: float
    resident_mb: float
    disk_mb: float


class Home(NamedTuple):
    folder: Path
    store: Store
    """Without its messages."""
    ours: Recording
    theirs: Recording

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def project(self) -> Path:
        """The workspace that holds the store."""
        return self.folder / "project"

    @property
    def baseline(self) -> Path:
        return self.folder / "baseline" / "fts5.sqlite3"


def apart(function: Callable, *arguments: object):
    """In a fresh process, so that it inherits no cache and no memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def memory_id(message_id: str) -> str:
    return derived_id("m", message_id)


def built(parent: Path, stores: list[Store], set_name: str, size: int, kind="messages") -> Home:
    """A set grown to `size` messages or memories. One that `parent` already holds is reused."""
    folder = parent.resolve() / f"{set_name}-{size}-{kind}"
    finished = folder / "finished.pickle"
    if not finished.exists():
        rmtree(folder, ignore_errors=True)
        for name in ("project", "baseline", "slices"):
            (folder / name).mkdir(parents=True)
        store = corpus.grown(stores, set_name, size)
        for start in range(0, size, SLICE_MESSAGES):
            messages = store.messages[start : start + SLICE_MESSAGES]
            (folder / "slices" / f"{start:012}").write_bytes(pickle.dumps(messages))
        store = replace(store, messages=[])
        ours, theirs = apart(_fill_starkeep, folder, kind), apart(_fill_baseline, folder)
        rmtree(folder / "slices")
        finished.write_bytes(pickle.dumps((store, ours, theirs)))
    return Home(folder, *pickle.loads(finished.read_bytes()))


def _fill(folder: Path, record: Callable[[list[Message]], object], written: Path) -> Recording:
    count = spent = 0
    for piece in sorted((folder / "slices").iterdir()):
        with piece.open("rb") as file:
            messages = pickle.load(file)
        start = perf_counter()
        record(messages)
        spent += perf_counter() - start
        count += len(messages)
        # Or two slices, of 100 MB each, would be held while the next is read.
        del messages
    disk_mb = sum(file.stat().st_size for file in written.rglob("*")) / 1e6
    return Recording(count / spent, peak_mb(), disk_mb)


def _fill_baseline(folder: Path) -> Recording:
    with closing(Fts5(folder / "baseline" / "fts5.sqlite3")) as baseline:
        return _fill(folder, baseline.record, folder / "baseline")


def _fill_starkeep(folder: Path, kind: str) -> Recording:
    with Keep.open(folder / "home", database="") as keep:
        workspace = keep.workspace(folder / "project")
        write = workspace.record if kind == "messages" else partial(_put_memories, workspace)

        def record(messages: list[Message]) -> None:
            write(messages)
            # Recording is over only when the last message can be found.
            last = max(messages[-30:], key=lambda message: len(message.text))
            hits = workspace.search(last.text, now=last.time)
            assert any(last.id in h.message_ids or h.id == memory_id(last.id) for h in hits)

        return _fill(folder, record, folder / "home")


def _put_memories(workspace, messages: Iterable[Message]) -> None:
    """In one transaction and unlinked, as saving each would take most of an hour."""
    with workspace.writing(None) as writing:
        for message in messages:
            memory = Memory(
                id=memory_id(message.id),
                text=f"{message.speaker}: {message.text}",
                created_at=moment(message.time),
                updated_at=moment(message.time),
                workspace_id=writing.reader.workspace_id,
            )
            writing.put(memory, "created")
