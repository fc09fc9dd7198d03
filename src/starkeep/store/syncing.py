"""What sync knows: the shared workspaces, each record's version, the files read, the erasures."""

import json
import os
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from starkeep.domain.plain import from_json, to_json
from starkeep.store.database import Database, Row
from starkeep.store.messages import key_of

# A file's records stand in this order, so that each names only what came before it.
TYPES = ("erasure", "message", "session", "task", "memory", "link", "proposal")
ALIAS = "alias"
NEVER_SCANNED = 0

_COLUMNS = "key, workspace_id, type, local_id, place, unsent, first_file, last_file, carrier"
_UPSERT = (
    f"INSERT INTO sync_entries ({_COLUMNS}, cut_count, record) VALUES ({', '.join('?' * 11)})"
    " ON CONFLICT (key) DO UPDATE SET "
    + ", ".join(f"{c} = excluded.{c}" for c in (*_COLUMNS.split(", ")[1:], "cut_count", "record"))
)


def new_tag() -> str:
    return os.urandom(5).hex()


@dataclass(slots=True)
class Share:
    """One workspace's place in one shared folder."""

    workspace_id: str
    id: str
    """What every machine calls the workspace."""
    folder: str
    joined_at: datetime
    machine: str = ""
    """The name of this machine's subfolder."""
    home_print: str = ""
    """Of the home that chose that name. A copy of the home needs a name of its own."""
    scanned: int = NEVER_SCANNED
    """How far the change log has been read."""
    files: int = 0
    """The last number that this machine gave to a file."""
    stopped: bool = False
    erased: bool = False


@dataclass(slots=True)
class Entry:
    """The version of one record."""

    key: str
    workspace_id: str
    type: str
    local_id: str
    place: int = 0
    unsent: bool = False
    first_file: int = 0
    last_file: int = 0
    carrier: str = ""
    stamps: dict[str, str] = field(default_factory=dict)
    """For each part of the record."""
    prints: dict[str, str] = field(default_factory=dict)
    """Of each part's value when it was stamped, by which a later edit is noticed."""
    cuts: list[str] = field(default_factory=list)
    """A random tag for each time that erasing changed it."""
    salts: list[str] = field(default_factory=list)
    """Secrets that were published beside its text. The last is today's."""
    aliases: list[str] = field(default_factory=list)
    """A message's keys on other machines that read the same log."""
    revisions: dict[str, str] = field(default_factory=dict)
    """For each revision's number here, its name on every machine."""

    def renew_salt(self) -> None:
        self.salts.append(os.urandom(12).hex())

    def cut(self, tag: str = "") -> None:
        """Every copy that lacks the new tag holds erased text, and the old salt goes with it."""
        if tag not in self.cuts:
            self.cuts.append(tag or new_tag())
        self.renew_salt()
        self.unsent = True


@dataclass(frozen=True, slots=True)
class Seal:
    key: str
    """Of a record whose old salt opens it."""
    sealed: str


@dataclass(frozen=True, slots=True)
class Notice:
    """That an erasure happened, in a form that holds nothing to test a guess against."""

    id: str
    tag: str
    """Given to the records that it cuts, on every machine."""
    after: tuple[str, ...] = ()
    """The latest notices that its machine knew."""
    named: tuple[str, ...] = ()
    """The keys of the records that the owner asked to erase."""
    seals: tuple[Seal, ...] = ()
    prints: tuple[str, ...] = ()
    """The tombstones that it left here. They never leave this store unsealed."""
    unopened_at: datetime | None = None
    """When this store heard of it, if it could not learn its phrases. That stays here too."""


class KnownFile(NamedTuple):
    name: str
    size: int
    taken: bool = False
    searched: int = 0
    stale: bool = False


def shares(db: Database) -> list[Share]:
    records = db.column("SELECT record FROM sync_shares ORDER BY workspace_id")
    return [from_json(Share, record) for record in records]


def put_share(db: Database, share: Share) -> None:
    db.run(
        "INSERT INTO sync_shares VALUES (?, ?)"
        " ON CONFLICT (workspace_id) DO UPDATE SET record = excluded.record",
        *(share.workspace_id, to_json(share)),
    )


def forget_records(db: Database, workspace_id: str) -> None:
    for table in ("sync_entries", "sync_files", "sync_erasures"):
        db.run(f"DELETE FROM {table} WHERE workspace_id = ?", workspace_id)


def delete_share(db: Database, workspace_id: str) -> None:
    forget_records(db, workspace_id)
    db.run("DELETE FROM sync_shares WHERE workspace_id = ?", workspace_id)


def _entries(db: Database, where: str, *parameters: object) -> list[Entry]:
    rows = db.rows(f"SELECT {_COLUMNS}, record FROM sync_entries WHERE {where}", *parameters)
    return [_entry(row) for row in rows]


def _entry(row: Row) -> Entry:
    return Entry(*row[:-1], *json.loads(row[-1]))


def by_keys(db: Database, keys: list[str]) -> dict[str, Entry]:
    return {entry.key: entry for entry in _entries(db, "key = ANY(?)", keys)} if keys else {}


def by_local_ids(db: Database, ids: list[str]) -> dict[str, Entry]:
    found = _entries(db, "local_id = ANY(?) AND type <> ?", ids, ALIAS) if ids else []
    return {entry.local_id: entry for entry in found}


def links_from(db: Database, memory_id: str) -> list[Entry]:
    """A link's local id is its source, a space and its target."""
    return _entries(db, "local_id > ? AND local_id < ?", f"{memory_id} ", f"{memory_id} ~")


def of_types(db: Database, workspace_id: str, types: list[str]) -> list[Entry]:
    return _entries(db, "workspace_id = ? AND type = ANY(?)", workspace_id, types)


def unsent(db: Database, workspace_id: str) -> list[str]:
    rows = db.rows(
        "SELECT type, place, key FROM sync_entries WHERE workspace_id = ? AND unsent = 1",
        workspace_id,
    )
    return [row[2] for row in sorted(rows, key=lambda row: (TYPES.index(row[0]), *row[1:]))]


def in_files(db: Database, workspace_id: str, first: int, last: int) -> list[Entry]:
    found = {
        entry.key: entry
        for column in ("first_file", "last_file")
        for entry in _entries(
            db,
            f"{column} > 0 AND {column} BETWEEN ? AND ? AND workspace_id || '' = ?",
            *(first, last, workspace_id),
        )
    }
    return sorted(found.values(), key=lambda e: (TYPES.index(e.type), e.place, e.key))


def put_entries(db: Database, entries: list[Entry]) -> None:
    db.run_many(
        _UPSERT,
        (
            (
                *(e.key, e.workspace_id, e.type, e.local_id, e.place, int(e.unsent)),
                *(e.first_file, e.last_file, e.carrier, len(e.cuts)),
                json.dumps([e.stamps, e.prints, e.cuts, e.salts, e.aliases, e.revisions]),
            )
            for e in entries
        ),
    )


def cuts(db: Database) -> dict[str, set[str]]:
    """For every key of a record that erasing has changed."""
    cut = _entries(db, "cut_count > 0")
    return {key: set(entry.cuts) for entry in cut for key in (entry.key, *entry.aliases)}


def count_cuts(db: Database) -> int:
    """It changes whenever a file may have come to hold erased text."""
    tags = db.value("SELECT COALESCE(SUM(cut_count), 0) FROM sync_entries WHERE cut_count > 0")
    return int(tags + db.value("SELECT COUNT(*) FROM sync_erasures"))


def carriers(db: Database, workspace_id: str) -> list[str]:
    """Stepped through, as DISTINCT would read an entry for every record."""
    sql = (
        "SELECT MIN(carrier) FROM sync_entries"
        " WHERE workspace_id = ? AND carrier <> '' AND carrier > ?"
    )
    found = [""]
    while carrier := db.value(sql, workspace_id, found[-1]):
        found.append(carrier)
    return found[1:]


def take_over(db: Database, workspace_id: str, carrier: str) -> None:
    db.run(
        "UPDATE sync_entries SET unsent = 1, carrier = ''"
        " WHERE workspace_id = ? AND carrier = ? AND carrier <> ''",
        *(workspace_id, carrier),
    )


def hand_over(db: Database, workspace_id: str, carrier: str) -> None:
    """This home's files now belong to another machine."""
    db.run(
        "UPDATE sync_entries SET first_file = 0, last_file = 0, carrier = ?"
        " WHERE workspace_id = ? AND last_file > 0",
        *(carrier, workspace_id),
    )


def new_messages(db: Database, session: int, after: int, limit: int) -> list[int]:
    """The keys of those that have no entry."""
    return db.column(
        "SELECT m.key FROM messages m WHERE m.key > ? AND m.key < ?"
        " AND NOT EXISTS (SELECT 1 FROM sync_entries WHERE local_id = m.id) ORDER BY m.key LIMIT ?",
        *(max(after, key_of(session, 0)), key_of(session + 1, 0), limit),
    )


def changed_since(db: Database, sequence: int) -> list[tuple[str, str, str]]:
    """The type, object and action of each change, once."""
    rows = db.rows(
        "SELECT DISTINCT type, object_id, action FROM changes"
        " WHERE sequence > ? AND type <> 'receipt' AND action <> 'used'",
        sequence,
    )
    return [(type, object_id, action) for type, object_id, action in rows]


def memory_ids(db: Database, workspace_id: str) -> list[str]:
    return db.column("SELECT id FROM memories WHERE workspace_id = ?", workspace_id)


def session_details(db: Database, workspace_id: str, name: str) -> tuple[int, str, str] | None:
    """Its number, host and branch."""
    sql = "SELECT number, host, branch FROM sessions WHERE workspace_id = ? AND name = ?"
    return next(((n, host, branch) for n, host, branch in db.rows(sql, workspace_id, name)), None)


def files(db: Database, workspace_id: str) -> dict[str, KnownFile]:
    sql = "SELECT name, size, taken, searched, stale FROM sync_files WHERE workspace_id = ?"
    return {row[0]: KnownFile(*row) for row in db.rows(sql, workspace_id)}


def put_file(db: Database, workspace_id: str, file: KnownFile) -> None:
    db.run(
        "INSERT INTO sync_files VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (workspace_id, name)"
        " DO UPDATE SET size = excluded.size, taken = excluded.taken,"
        " searched = excluded.searched, stale = excluded.stale",
        *(workspace_id, file.name, file.size, int(file.taken), file.searched, int(file.stale)),
    )


def forget_files(db: Database, workspace_id: str, names: list[str]) -> None:
    if names:
        db.run(
            "DELETE FROM sync_files WHERE workspace_id = ? AND name = ANY(?)", workspace_id, names
        )


def notices(db: Database, workspace_id: str) -> dict[str, Notice]:
    records = db.column("SELECT record FROM sync_erasures WHERE workspace_id = ?", workspace_id)
    return {notice.id: notice for notice in (from_json(Notice, record) for record in records)}


def latest(known: dict[str, Notice], missed: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Those that no other follows. To know them is to know all, but what follows a missed one."""
    while missed:
        known = {own: notice for own, notice in known.items() if own not in missed}
        missed = frozenset(own for own, notice in known.items() if missed & set(notice.after))
    return tuple(sorted(known.keys() - {i for notice in known.values() for i in notice.after}))


def add_notice(db: Database, workspace_id: str, notice: Notice, carrier: str = "") -> None:
    sql = "INSERT INTO sync_erasures VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    db.run(sql, notice.id, workspace_id, to_json(notice))
    entry = Entry(notice.id, workspace_id, "erasure", notice.id, 0, not carrier, carrier=carrier)
    put_entries(db, [entry])


def messages_to_check(db: Database, workspace_id: str) -> list[str]:
    """The shared messages whose status can differ from the one that was stamped."""
    return db.column(
        "SELECT id FROM messages JOIN sync_entries ON local_id = id WHERE workspace_id = ?"
        " AND (status <> 'active' OR id IN (SELECT object_id FROM changes WHERE type = 'message'))",
        workspace_id,
    )
