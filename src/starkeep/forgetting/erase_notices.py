"""What an erasing leaves for sync to pass on.

A tombstone is a hash, and anyone can test guesses against a hash. So it travels sealed under the
salts of the records that held the text. Those leave the shared folder together with the text, and
then only a machine that once had the text can open the seal.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import shake_256

from starkeep.domain.ids import new_id
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.memory.tombstones import PHRASE
from starkeep.store import syncing
from starkeep.store.database import Database
from starkeep.store.syncing import Entry, Notice, Seal

# One is enough for a machine that has any of them.
_SEALING_RECORDS = 16


def mark_cut(db: Database, local_ids: list[str], tag: str) -> list[Entry]:
    touched = list(syncing.by_local_ids(db, local_ids).values())
    for entry in touched:
        entry.cut(tag)
    syncing.put_entries(db, touched)
    return touched


def announce(
    db: Database,
    homes: set[str],
    local_ids: list[str],
    named: set[str],
    prints: set[str],
) -> None:
    """For the records that lost text. Of the tombstones, only those of phrases travel."""
    tag = syncing.new_tag()
    touched = mark_cut(db, local_ids, tag)
    phrases = sorted(print for print in prints if print.startswith(PHRASE))
    for share in syncing.shares(db):
        home = share.workspace_id
        own = sorted((e for e in touched if e.workspace_id == home), key=lambda e: e.place)
        if not share.erased and (own or (home in homes and prints)):
            notice_id, payload = new_id("x"), json.dumps(phrases).encode()
            seals = tuple(
                Seal(entry.key, _masked(payload, notice_id, salt).hex())
                for entry in own[: _SEALING_RECORDS * bool(phrases)]
                for salt in entry.salts[:-1]
            )
            keys = tuple(entry.key for entry in own if entry.local_id in named)
            after = syncing.latest(syncing.notices(db, home))
            notice = Notice(notice_id, tag, after, keys, seals, tuple(sorted(prints)))
            syncing.add_notice(db, home, notice)


def announce_workspace(db: Database, workspace: WorkspaceRecord) -> None:
    """One that is sealed or no longer synced is erased on this machine alone."""
    for share in (share for share in syncing.shares(db) if share.workspace_id == workspace.id):
        share.erased = not (share.stopped or workspace.sealed)
        share.stopped = not share.erased
        syncing.put_share(db, share)
        syncing.forget_records(db, workspace.id)


def opened(db: Database, notice: Notice) -> list[str]:
    """The tombstones of its phrases, if this store has a salt that opens them."""
    entries = syncing.by_keys(db, [seal.key for seal in notice.seals])
    for seal in notice.seals:
        for salt in _salts(db, entries.get(seal.key)):
            # A wrong salt gives noise, which is no list of tombstones.
            with suppress(ValueError):
                payload = _masked(bytes.fromhex(seal.sealed), notice.id, salt)
                if payload.startswith(f'["{PHRASE}'.encode()):
                    return [str(print) for print in json.loads(payload)]
    return []


def _salts(db: Database, entry: Entry | None) -> Iterable[str]:
    if entry and entry.type == syncing.ALIAS:
        entry = syncing.by_local_ids(db, [entry.local_id]).get(entry.local_id)
    return entry.salts if entry else ()


def _masked(payload: bytes, notice_id: str, salt: str) -> bytes:
    """Its own inverse. No notice's id is used twice, so no pad is."""
    pad = shake_256(f"{notice_id} {salt}".encode()).digest(len(payload))
    return bytes(a ^ b for a, b in zip(payload, pad, strict=True))
