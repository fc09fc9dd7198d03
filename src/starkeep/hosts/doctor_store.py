"""Checking the store and its indexes. Opening a Keep would mend what this is to report."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from starkeep.api.workspace import Workspace
from starkeep.domain.errors import (
    StoreDamagedError,
    StoreError,
    StoreTooNewError,
    StoreUnavailableError,
)
from starkeep.forgetting import following
from starkeep.hosts.doctor_embeddings import check_embeddings
from starkeep.hosts.doctor_findings import FAULT, NOTE, OK, Finding
from starkeep.hosts.doctor_place import check_place
from starkeep.hosts.doctor_sharing import check_sharing
from starkeep.memory import places
from starkeep.recall.library import Library
from starkeep.store import erasing, indexes, location, passages
from starkeep.store.database import Database
from starkeep.store.passages import ShelfRow
from starkeep.store.schema import STORE_FILE, open_store

REPAIR = "Run: starkeep doctor --repair"
_LOCK_TIMEOUT_S = 5
_STEPS = {
    StoreDamagedError.code: (
        f"Run starkeep restore. With no backup, close your agents, move {STORE_FILE}* aside, and "
        "run starkeep import on your latest export and your hosts' logs."
    ),
    StoreTooNewError.code: "Upgrade Starkeep.",
}
_OTHERWISE = "Check the free space and the permissions, and that no other program has it locked."
_ON_A_SERVER = "Check the network, the server and the URL. Hosts carry on meanwhile."


def check_store(home: Path, folder: str) -> Iterator[Finding]:
    url = ""
    try:
        url = location.url_for(home)
        if not (url or (home / STORE_FILE).exists()):
            yield _check_absent(home)
            return
        with closing(open_store(home, _LOCK_TIMEOUT_S)) as db:
            if problems := db.problems():
                raise StoreDamagedError(f"{db.place} is damaged: {problems[0]}")
            if not db.can_write():
                raise StoreUnavailableError(f"{db.place} is read-only.")
            yield Finding("store", OK, "sound", f"{db.place} is sound.")
            yield from check_place(home)
            if url:
                yield from check_sharing(db, home, url)
            yield from _check_indexes(db, home)
            if erasing.pending(db) or (url and not following.is_clear(db, home)):
                message = "An erase has not finished, so its text may still be on disk."
                step = f"Close your agents. {REPAIR}"
                yield Finding("erase", FAULT, "erase_pending", message, step)
            with closing(Library(db, home, indexing=False)) as library:
                yield from check_embeddings(library)
                yield _check_switch(Workspace(library, places.locate(folder)))
    except StoreError as error:
        step = _STEPS.get(error.code, _ON_A_SERVER if url else _OTHERWISE)
        yield Finding("store", FAULT, error.code, str(error), step)
    except OSError as error:
        yield Finding("store", FAULT, StoreUnavailableError.code, f"{error}.", _OTHERWISE)


def _check_absent(home: Path) -> Finding:
    nearest = next(place for place in (home, *home.parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        step = "Set STARKEEP_HOME to a folder that you can write to."
        message = f"No store can be made in {home}."
        return Finding("store", FAULT, StoreUnavailableError.code, message, step)
    return Finding("store", NOTE, "no_store", f"Nothing is stored in {home} yet.")


def _check_indexes(db: Database, home: Path) -> list[Finding]:
    states = Counter(_index_state(db, home, row) for row in passages.shelves(db))
    return [
        Finding(
            "index",
            FAULT,
            f"index_{state}",
            f"Indexes that are {state}: {count} of {states.total()}.",
            REPAIR,
        )
        for state, count in sorted(states.items())
        if state
    ] or [Finding("index", OK, "sound", "It matches the store.")]


def _index_state(db: Database, home: Path, row: ShelfRow) -> str:
    with closing(Library(db, home, indexing=False)) as library:
        shelf = library.shelves([row.name]).get(row.name)
    if shelf is None:
        return ""
    if shelf.indexed:
        return "behind" if library.is_behind else ""
    folder = home / "index" / shelf.row.folder
    if shelf.index is None and any(any(folder.glob(name)) for name in ("meta.json", "*.idx")):
        return "damaged"
    if indexes.was_built(db, shelf.row.folder):
        return "emptied"
    # A shelf that is short, or whose first indexing was interrupted, is read from the store.
    return "behind" if library.is_behind else ""


def _check_switch(workspace: Workspace) -> Finding:
    if workspace.is_on:
        return Finding("switch", OK, "on", f"Starkeep is on in {workspace.path}.")
    message = f"Starkeep is off in {workspace.path}: nothing is captured or recalled."
    return Finding("switch", NOTE, "off", message, "To resume, run: starkeep on")
