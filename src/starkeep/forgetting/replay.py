"""Doing here an erasure of which only the tombstones are known."""

from collections.abc import Iterator
from functools import partial

from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import to_json
from starkeep.domain.workspaces import Tombstone
from starkeep.forgetting import erase, erase_reach
from starkeep.forgetting.erase import Erased
from starkeep.forgetting.erase_rows import Eraser
from starkeep.memory import tombstones
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing, every_memory
from starkeep.recall.library import Library
from starkeep.store import (
    erasing,
    exclusions,
    links,
    messages,
    proposals,
    sessions,
    states,
    tasks,
    workspaces,
)
from starkeep.store.database import Database
from starkeep.text.erasing import flat_json


def phrases_held(db: Database, homes: set[str], prints: set[str]) -> set[str]:
    """The phrases that these tombstones, which must be buried, stand for and that are here."""
    erased = Tombstones(db, "")
    found = {phrase for text in _texts(db, homes) for phrase in erased.phrases_in(text)}
    return {phrase for phrase in found if tombstones.of_phrase(phrase) in prints}


def _texts(db: Database, homes: set[str]) -> Iterator[str]:
    for _, _, speaker, tool, text in erasing.message_texts(db, list(homes)):
        yield f"{speaker}\0{tool}\0{text}"
    yield from (flat_json(record) for _, record in erasing.snapshots(db))
    yield from {link.kind for link in links.everything(db)}
    for home in homes:
        own = tasks.of_workspace(db, home, closed=True)
        for record in (
            *(revision for task in own for revision in tasks.revisions(db, task.id)),
            *(*sessions.details(db, home), *states.held(db, home)),
            *(*proposals.of_workspace(db, home), workspaces.get(db, home)),
        ):
            yield flat_json(to_json(record))


def erase_buried(library: Library, buried: list[Tombstone]) -> Erased:
    """For an older copy of a store, to erase what has been erased since it was made."""
    db = library.db
    with db.writing():
        new = {t.print for t in buried if _is_news(db, t)}
        for tombstone in buried:
            if tombstones.is_from_erasing(tombstone.print):
                exclusions.bury(db, tombstone)
    done = []
    for home in workspaces.everything(db):
        if tombstones.of_id(home.id) in new:
            done.append(erase.erase(library, reader_in(home), erase.of_workspace, preview=False))
    if new:
        done.append(erase.erase(library, reader_in(None), partial(_covered, new), preview=False))
    records = [record for erased in done for record in erased.records]
    return Erased(records, pending=bool(done) and done[-1].pending)


def _is_news(db: Database, tombstone: Tombstone) -> bool:
    """Forgetting leaves a bare hash, and erasing one with a prefix."""
    known = exclusions.buried_at(db, tombstone.workspace_id, tombstone.print)
    return ":" in tombstone.print and (known is None or known < tombstone.time)


def _covered(prints: set[str], writing: Writing) -> Eraser:
    db = writing.db
    homes = {"", *(home.id for home in workspaces.everything(db))}
    gone: list[Memory] = [m for m in every_memory(db) if tombstones.of_id(m.id) in prints]
    gone_tasks = [
        task
        for home in homes
        for task in tasks.of_workspace(db, home, closed=True)
        if tombstones.of_id(task.id) in prints
    ]
    reach = erase_reach.of_records(db, gone, {}, gone_tasks)
    reach.homes |= homes
    reach.phrases |= phrases_held(db, homes, prints)
    rows = erasing.message_texts(db, list(homes))
    keys = [key for key, _, _, _, text in rows if tombstones.of_said(text) in prints]
    said: dict[int, StoredMessage] = messages.at(db, keys)
    # Which part of such a message went is known only where a phrase or a memory accounts for it.
    for key, message in said.items():
        if not reach.cuts.get(key) and not reach.spans(message.text, echoes=True):
            reach.cuts[key].append((0, len(message.text)))
    return Eraser(writing, reach)
