"""Reading records in their shared form, and stamping the parts that were edited here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import datetime
from functools import cache, partial
from typing import Any

from starkeep.domain.clock import moment, to_micros
from starkeep.domain.ids import digest
from starkeep.domain.memories import Memory
from starkeep.domain.messages import SessionDetails, StoredMessage
from starkeep.domain.plain import to_plain
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import (
    exporting,
    links,
    memories,
    messages,
    proposals,
    sessions,
    syncing,
    tasks,
    workspaces,
)
from starkeep.store.syncing import Entry, Share
from starkeep.sync import parts
from starkeep.sync.naming import Naming
from starkeep.sync.parts import Plain
from starkeep.text.erasing import ERASED

# The revision that shows what a merge came to. Each machine makes its own.
MERGED = "synced"
# Marks the host's id of a message whose session already had another under that id.
CLASH = "~"
_MESSAGE_FIELDS = [field.name for field in fields(StoredMessage)]


class Ledger:
    """It lives inside one transaction."""

    def __init__(self, library: Library) -> None:
        self.library, self.db = library, library.db
        every = syncing.shares(self.db)
        self.shares = {share.workspace_id: share for share in every if self._is_open(share)}
        """Those that may be read and written now."""
        self.naming = Naming(self.db, every)
        self._notices = cache(partial(syncing.notices, self.db))
        self._latest: dict[tuple[str, frozenset[str]], tuple[str, ...]] = {}

    def _is_open(self, share: Share) -> bool:
        workspace = workspaces.get(self.db, share.workspace_id)
        is_shareable = not workspace.sealed if workspace else not share.workspace_id
        return is_shareable and not share.stopped and not share.erased

    def writing(self, home: str) -> Writing:
        return Writing(self.library, reader_in(workspaces.get(self.db, home)), moment())

    def latest_erasures(self, home: str, missed: frozenset[str] = frozenset()) -> tuple[str, ...]:
        if (home, missed) not in self._latest:
            self._latest[home, missed] = syncing.latest(self._notices(home), missed)
        return self._latest[home, missed]

    def _missed_by(self, entry: Entry, record: Plain | None) -> frozenset[str]:
        """The erasures that came after it was written, and whose phrases this store cannot cut.

        An old log can be read at any time, so a machine that knows the phrases must vet it.
        """
        notices = self._notices(entry.workspace_id).values()
        unopened = {notice.id: notice.unopened_at for notice in notices if notice.unopened_at}
        written = self._written_at(entry, record) if unopened and record else None
        return frozenset(own for own, heard in unopened.items() if written and written <= heard)

    def _written_at(self, entry: Entry, record: Plain) -> datetime | None:
        if entry.type != "session":
            given = record.get("updated_at") or record.get("time")
            return datetime.fromisoformat(given) if given else None
        cursor = sessions.find(self.db, entry.workspace_id, record["name"])
        end = messages.key_of(cursor.number, cursor.positions + 1) if cursor else 0
        last = messages.before(self.db, end, 1, tools=True)
        return max((message.time for message in last.values()), default=None)

    def is_erased(self, entry: Entry) -> bool:
        return entry.type in ("memory", "task") and Tombstones(self.db, "").has_id(entry.local_id)

    def current(self, entries: list[Entry]) -> dict[str, Plain | None]:
        """Stamp and return each, by key: None if it was removed, and nothing if it may not go."""
        said = self._messages(entries)
        found: dict[str, Plain | None] = {}
        stamped = []
        for entry in entries:
            record = self._read(entry, said.get(entry.local_id))
            if record is not None or (entry.type in ("link", "proposal") and entry.stamps):
                if entry.workspace_id in self.shares:
                    stamped += [entry] * self._stamp(entry, record)
                    found[entry.key] = record
            elif self.is_erased(entry):
                entry.stamps, entry.prints, entry.revisions = {}, {}, {}
                found[entry.key] = None
        # At once: a stamp that has won a comparison must never be drawn again.
        syncing.put_entries(self.db, stamped)
        return found

    def _stamp(self, entry: Entry, record: Plain | None) -> bool:
        """Returns whether any part had been edited."""
        values = parts.split(entry.type, record)
        prints = {part: parts.print_of(value) for part, value in values.items()}
        edited = [part for part in values if prints[part] != entry.prints.get(part)]
        if not edited:
            return False
        depths = parts.least_depths(entry.type, record)
        knew = self.latest_erasures(entry.workspace_id, self._missed_by(entry, record))
        for part in edited:
            last, least = entry.stamps.get(part, ""), depths.get(part, 1)
            entry.stamps[part] = parts.next_stamp(entry.type, last, values[part], knew, least)
        if not entry.salts:
            entry.renew_salt()
            # It was cut before it was shared, and another machine may have it whole.
            if record and ERASED in record.get("text", ""):
                entry.cut()
        entry.prints, entry.unsent = prints, True
        return True

    def settle(self, entries: list[Entry]) -> None:
        """Take what is stored as the value of each stamp, after a merge has been written."""
        said = self._messages(entries)
        for entry in entries:
            values = parts.split(entry.type, self._read(entry, said.get(entry.local_id)))
            entry.prints = {p: parts.print_of(v) for p, v in values.items() if p in entry.stamps}

    def _messages(self, entries: list[Entry]) -> dict[str, StoredMessage]:
        ids = [entry.local_id for entry in entries if entry.type == "message"]
        return {m.id: m for m in messages.by_ids(self.db, ids).values()} if ids else {}

    def _read(self, entry: Entry, message: StoredMessage | None) -> Plain | None:
        db, share = self.db, self.shares.get(entry.workspace_id)
        if entry.type in ("memory", "task"):
            return self._with_history(entry)
        if share is None:
            return None
        if entry.type == "link":
            return self._link(entry)
        if entry.type == "message":
            is_here = message and message.workspace_id == entry.workspace_id
            return _message(entry, message, share) if message and is_here else None
        if entry.type == "session":
            return self._session(entry, share)
        waiting = map(to_plain, proposals.of_workspace(db, entry.workspace_id))
        return next((p | {"workspace_id": share.id} for p in waiting if p["id"] == entry.key), None)

    def _session(self, entry: Entry, share: Share) -> Plain | None:
        """With what it saw, so that every machine can hide its echoes of what is forgotten."""
        db, name = self.db, entry.local_id.partition(" ")[2]
        if not (details := syncing.session_details(db, entry.workspace_id, name)):
            return None
        number, host, branch = details
        seen = list(exporting.exposures(db, number))
        # A memory has one id everywhere, and may not have arrived yet.
        keys = {own_id for own_id in seen if own_id.startswith("m_")}
        keys.update(each.key for each in syncing.by_local_ids(db, seen).values())
        plain: Plain = to_plain(
            SessionDetails(name, host, branch=branch, files=sessions.files(db, number))
        )
        return plain | {"workspace_id": share.id, "saw": sorted(keys)}

    def _link(self, entry: Entry) -> Plain | None:
        # An imported memory's id may have spaces of its own.
        both = entry.local_id
        pairs = ((both[:at], both[at + 1 :]) for at, char in enumerate(both) if char == " ")
        if not (link := next(filter(None, (links.between(self.db, *p) for p in pairs)), None)):
            return None
        ends = [link.source, link.target]
        entry.local_id = f"{link.source} {link.target}"
        homes = {memory.workspace_id for memory in memories.by_ids(self.db, ends).values()}
        shared = sorted(self.shares[home].id for home in homes if home in self.shares)
        plain: Plain = to_plain(link)
        return plain | {"workspaces": shared}

    def _with_history(self, entry: Entry) -> Plain | None:
        db, type = self.db, entry.type
        record = (memories.get if type == "memory" else tasks.get)(db, entry.local_id)
        if record is None or record.workspace_id not in self.shares:
            return None
        home = record.workspace_id
        if home != entry.workspace_id:
            entry.workspace_id, entry.first_file, entry.last_file = home, 0, 0
        # A memory comes after the one that took its place.
        entry.place = int(isinstance(record, Memory) and bool(record.successor))
        history = []
        past: list[Any] = (memories.revisions if type == "memory" else tasks.revisions)(
            db, record.id
        )
        for revision in past:
            version = getattr(revision, type)
            was_at = version.workspace_id
            is_private = self.naming.is_elsewhere(was_at, home) and was_at not in self.shares
            if revision.action != MERGED and not is_private:
                made = (
                    f"{record.id} {version.revision} {to_micros(revision.time)} {revision.action}"
                )
                name = entry.revisions.setdefault(str(version.revision), digest(made)[:12])
                unnumbered = replace(revision, **{type: replace(version, revision=1)})
                history.append(to_plain(unnumbered) | {"name": name})
        return self.naming.shared(type, to_plain(record) | {"history": history}, home)


def _message(entry: Entry, message: StoredMessage, share: Share) -> Plain:
    # A host's id for a message can be a hash of its text.
    host_id = entry.key if entry.cuts else message.message_id.removesuffix(CLASH + entry.key)
    # `to_plain` would take a tenth of a first sync.
    plain = {name: getattr(message, name) for name in _MESSAGE_FIELDS}
    return plain | {
        "time": message.time.isoformat(),
        "id": entry.key,
        "workspace_id": share.id,
        "message_id": host_id,
    }


@contextmanager
def opened(library: Library) -> Iterator[Ledger]:
    with library.db.writing():
        yield Ledger(library)
