"""Erasing: gone from every file in the home."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import OWNER_SESSION, StoredMessage
from starkeep.domain.workspaces import Reader
from starkeep.forgetting import erase_files, erase_notices, erase_reach
from starkeep.forgetting.erase_rows import ErasedRecord, Eraser
from starkeep.memory import exposure, lookup, tombstones
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.library import Library
from starkeep.store import backups, erasing, memories, passages, states, syncing, tasks, workspaces
from starkeep.store.database import Database
from starkeep.tasks import revising

__all__ = ["Erased", "ErasedRecord", "erase", "finish", "of_records", "of_text", "of_workspace"]


@dataclass(frozen=True, slots=True)
class Erased:
    records: list[ErasedRecord] = field(default_factory=list)
    """Those that went, and those that lost some of their text."""
    fenced: list[str] = field(default_factory=list)
    """Names of sessions."""
    files: list[str] = field(default_factory=list)
    """Copies in the home that were removed."""
    outside: list[str] = field(default_factory=list)
    """Copies that the owner put elsewhere, which may still hold it."""
    pending: bool = False
    """It can no longer be read, but a file may hold its bytes until `finish_erasing` succeeds."""
    sync_folders: list[str] = field(default_factory=list)
    """They and the other machines hold it until each machine has synced."""
    backup: str = ""
    """The clean one that replaces the backups among `files`. In a preview, its folder."""


Plan = Callable[[Writing], Eraser]


def erase(library: Library, reader: Reader, plan: Plan, *, preview: bool) -> Erased:
    """A preview is the same transaction, rolled back."""
    db, home = library.db, library.home
    with db.long_job(), db.writing(commit=not preview):
        eraser = plan(Writing(library, reader, moment()))
        fenced, files = carry_out(library, eraser)
        eraser.announce()
    records = [r if preview else replace(r, excerpt="") for r in eraser.records.values()]
    paths = [str(home / name) for name in files]
    outside, folders = erase_files.copies_outside(db, home), _sync_folders(db, records)
    is_pending = not preview and not erase_files.finish(library)
    backup = _new_backup(library, files, preview=preview)
    return Erased(records, fenced, paths, outside, is_pending, folders, backup)


def _new_backup(library: Library, files: list[str], *, preview: bool = False) -> str:
    if not backups.among(files):
        return ""
    if preview:
        return str(library.home / backups.FOLDER)
    return str(backups.stand_in(library.db, library.home, files) or "")


def _sync_folders(db: Database, records: list[ErasedRecord]) -> list[str]:
    homes = {record.workspace_id for record in records}
    shares = (share for share in syncing.shares(db) if not share.stopped)
    return sorted({share.folder for share in shares if share.workspace_id in homes})


def carry_out(library: Library, eraser: Eraser) -> tuple[list[str], list[str]]:
    """The part that is one transaction. Returns the sessions fenced and the files to go."""
    fenced = eraser.run()
    files = erase_files.copies_holding(library.db, library.home, eraser.shows_in)
    # Even with no record left, free pages may hold the text of one that was deleted.
    erasing.begin(library.db, files)
    return fenced, files


def finish(library: Library) -> Erased:
    db, home = library.db, library.home
    if not (erasures := erasing.pending(db)):
        return Erased()
    files = [name for erasure in erasures for name in erasure.files]
    is_done = erase_files.finish(library)
    return Erased(
        files=[str(home / name) for name in files],
        outside=erase_files.copies_outside(db, home),
        pending=not is_done,
        backup=_new_backup(library, files),
    )


def of_text(text: str, writing: Writing) -> Eraser:
    return Eraser(writing, erase_reach.of_text(writing.db, text))


def of_records(ids: tuple[str, ...], writing: Writing) -> Eraser:
    if not ids:
        raise InvalidInputError("Name at least one id.")
    db, chosen, chosen_tasks = writing.db, [], []
    said: dict[int, StoredMessage] = {}
    for given in ids:
        try:
            chosen_tasks.append(revising.find(db, writing.reader, given))
        except NotFoundError:
            found = lookup.find(db, writing.reader, given)
            if isinstance(found, Memory):
                chosen.append(found)
            else:
                said[found[0]] = found[1]
    return Eraser(writing, erase_reach.of_records(db, chosen, said, chosen_tasks))


def of_workspace(writing: Writing) -> Eraser:
    db, home = writing.db, writing.reader.workspace_id
    if (workspace := workspaces.get(db, home)) is None:
        raise NotFoundError("Nothing is stored for this workspace.")
    numbers = set(erasing.sessions_in(db, [home]))
    own = [memory for memory in memories.near(db, home) if memory.workspace_id == home]
    seen_elsewhere = [memory for memory in own if exposure.witnesses(db, [memory.id]) - numbers]
    reach = erase_reach.of_records(db, seen_elsewhere, {}, [])
    reach.homes.discard(home)
    reach.memories.clear()
    # A file that names the workspace holds some of it.
    reach.glimpses.add(home)
    eraser = Eraser(writing, reach)
    eraser.note("workspace", home, home, workspace.name)
    for memory in own:
        eraser.delete_memory(memory, everywhere=False)
    for task in tasks.of_workspace(db, home, closed=True):
        eraser.note("task", task.id, home, task.title)
    names = [s.name for s in states.by_numbers(db, list(numbers)) if s.name != OWNER_SESSION]
    for name in names:
        eraser.note("session", name, home, name)
    _release_others(writing, eraser, set(erasing.message_ids_in(db, list(numbers))))
    places = map(tombstones.of_place, workspaces.keys_of(db, home))
    prints = [tombstones.of_id(home), *places, *map(tombstones.of_session, names)]
    tombstones.bury(db, prints, writing.now)
    passages.drop(db, [layout.message_shelf(home), layout.memory_shelf(home)])
    erasing.delete_workspace(db, home)
    erase_notices.announce_workspace(db, workspace)
    return eraser


def _release_others(writing: Writing, eraser: Eraser, message_ids: set[str]) -> None:
    """What other workspaces keep must stop pointing at this one."""
    db, home = writing.db, writing.reader.workspace_id
    for other in workspaces.everything(db):
        if other.id != home:
            eraser.release(other.id, message_ids)
    for memory in memories.near(db, home):
        if memory.scope == "selected" and home in memory.targets:
            targets = tuple(target for target in memory.targets if target != home)
            scope = "selected" if targets else "workspace"
            writing.revise(memory, "rescoped", scope=scope, targets=targets)
