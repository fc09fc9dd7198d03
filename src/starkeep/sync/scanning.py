"""Finding what was done here since the last sync. The change log says where to look."""

from collections import defaultdict
from collections.abc import Callable

from starkeep.domain.ids import derived_id, new_id
from starkeep.domain.tasks import TASK_CONFLICT
from starkeep.recall.library import Library
from starkeep.store import (
    changes,
    links,
    memories,
    messages,
    proposals,
    sessions,
    states,
    syncing,
    tasks,
)
from starkeep.store.syncing import NEVER_SCANNED, Entry, Share
from starkeep.sync import ledger
from starkeep.sync.ledger import Ledger

_MESSAGES_PER_COMMIT = 2000
_RECORDS_PER_COMMIT = 100
# These move or delete records without logging each.
_SWEEPING = {("workspace", "merged"), ("import", "undone")}

Found = dict[str, list[str]]


def session_entry(share: Share, name: str) -> Entry:
    home = share.workspace_id
    return Entry(derived_id("s", share.id, name), home, "session", f"{home} {name}")


def link_key(one: str, other: str) -> str:
    return derived_id("l", *sorted((one, other)))


def scan(library: Library, share: Share) -> None:
    db, home = library.db, share.workspace_id
    head = changes.head(db)
    is_first = share.scanned == NEVER_SCANNED or share.scanned > head
    if head == share.scanned and not is_first:
        return
    logged = [] if is_first else syncing.changed_since(db, share.scanned)
    if is_first or any((type, action) in _SWEEPING for type, _, action in logged):
        found = _everything(library, home)
    else:
        found = defaultdict(list)
        for type, object_id in sorted({change[:2] for change in logged}):
            found[type].append(object_id)
    _scan_sessions(library, share, [int(n) for n in found["session"] if n.isdecimal()])
    steps: list[tuple[str, Callable[[Ledger, str, list[str]], list[Entry]]]] = [
        ("message", _known),
        ("task", _tasks),
        ("memory", _memories),
        ("memory", _links),
        ("proposal", _proposals),
    ]
    for type, entries_for in steps:
        for start in range(0, len(found[type]), _RECORDS_PER_COMMIT):
            with ledger.opened(library) as book:
                ids = found[type][start : start + _RECORDS_PER_COMMIT]
                book.current(entries_for(book, home, ids))
    with ledger.opened(library) as book:
        if stored := book.shares.get(home):
            share.scanned = stored.scanned = head
            syncing.put_share(db, stored)


def _everything(library: Library, home: str) -> Found:
    db = library.db
    waiting = [proposal.id for proposal in proposals.of_workspace(db, home)]
    return {
        "session": [str(number) for number, _ in sessions.details(db, home)],
        "message": syncing.messages_to_check(db, home),
        "task": [task.id for task in tasks.of_workspace(db, home, closed=True)],
        "memory": syncing.memory_ids(db, home),
        "proposal": waiting + [entry.key for entry in syncing.of_types(db, home, ["proposal"])],
    }


def _scan_sessions(library: Library, share: Share, numbers: list[int]) -> None:
    db, home = library.db, share.workspace_id
    todo = [s for s in states.by_numbers(db, numbers) if s.workspace_id == home and s.positions]
    todo.reverse()
    after = 0
    while todo:
        with ledger.opened(library) as book:
            entries: list[Entry] = []
            while todo and (room := _MESSAGES_PER_COMMIT - len(entries)) > 0:
                keys = syncing.new_messages(db, todo[-1].number, after, room)
                said = messages.at(db, keys)
                entries += [Entry(new_id("e"), home, "message", said[k].id, k) for k in keys]
                after = max(keys, default=after)
                if len(keys) < room:
                    entry = session_entry(share, todo.pop().name)
                    entries.append(syncing.by_keys(db, [entry.key]).get(entry.key, entry))
            book.current(entries)


def _known(book: Ledger, home: str, ids: list[str]) -> list[Entry]:
    return [e for e in syncing.by_local_ids(book.db, ids).values() if e.workspace_id == home]


def _own(book: Ledger, home: str, type: str, ids: list[str]) -> list[Entry]:
    known = syncing.by_keys(book.db, ids)
    return [known.get(own_id) or Entry(own_id, home, type, own_id) for own_id in ids]


def _tasks(book: Ledger, home: str, ids: list[str]) -> list[Entry]:
    found = filter(None, (tasks.get(book.db, task_id) for task_id in ids))
    return _own(book, home, "task", [task.id for task in found if task.workspace_id == home])


def _memories(book: Ledger, home: str, ids: list[str]) -> list[Entry]:
    found = memories.by_ids(book.db, ids).values()
    return _own(book, home, "memory", [m.id for m in found if m.workspace_id == home])


def _proposals(book: Ledger, home: str, ids: list[str]) -> list[Entry]:
    own = [p.id for p in proposals.of_workspace(book.db, home) if p.tool == TASK_CONFLICT]
    return _own(book, home, "proposal", list({*own, *(e.key for e in _known(book, home, ids))}))


def _links(book: Ledger, home: str, ids: list[str]) -> list[Entry]:
    """A link goes with its source, if its target is in the same folder."""
    db = book.db
    entries = {entry.key: entry for own_id in ids for entry in syncing.links_from(db, own_id)}
    joined = {link for some in links.touching(db, ids).values() for link in some}
    ends = memories.by_ids(db, list({end for link in joined for end in (link.source, link.target)}))
    known = syncing.by_keys(db, [link_key(link.source, link.target) for link in joined])
    for link in joined:
        shares = [book.shares.get(ends[end].workspace_id) for end in (link.source, link.target)]
        if shares[0] and shares[1] and shares[0].folder == shares[1].folder:
            key, local_id = link_key(link.source, link.target), f"{link.source} {link.target}"
            entries[key] = known.get(key) or Entry(key, shares[0].workspace_id, "link", local_id)
            entries[key].local_id = local_id
    return list(entries.values())
