"""Ids as this store has them, and as every machine does.

A message's own id is a hash that can include its text, and a captured memory's is made from that
and its workspace's. So the folder sees neither: messages travel under random keys, and workspaces
under ids from which their own cannot be told.
"""

from collections.abc import Callable

from starkeep.domain.ids import derived_id
from starkeep.store import syncing, workspaces
from starkeep.store.database import Database
from starkeep.store.syncing import Share
from starkeep.sync.parts import Plain

HOMELESS = "everywhere"
"""The shared id for the memories that belong to no workspace."""


def masked_id(workspace_id: str) -> str:
    return derived_id("w", workspace_id) if workspace_id else HOMELESS


def cited(type: str, record: Plain) -> list[str]:
    """The messages that a memory or a task names."""
    lines = record["quotes"] if type == "memory" else record["accepted"] + record["quoted"]
    named = [] if type == "memory" else [*record["evidence"], record["last_answer"]]
    return list(filter(None, [*named, *(line["message"] for line in lines)]))


class Naming:
    def __init__(self, db: Database, shares: list[Share]) -> None:
        self._db = db
        self._outward = {w.id: masked_id(w.id) for w in workspaces.everything(db)}
        self._outward |= {share.workspace_id: share.id for share in shares if not share.erased}
        self._inward = {shared: own for own, shared in self._outward.items()}

    def home_of(self, shared_id: str) -> str | None:
        return self._inward.get(shared_id or HOMELESS)

    def is_elsewhere(self, workspace_id: str, home: str) -> bool:
        """Whether it is another workspace that still exists, and not one merged into this."""
        return workspace_id not in (home, "") and workspace_id in self._outward

    def shared(self, type: str, record: Plain, home: str) -> Plain:
        """Without the messages of other workspaces."""
        ids = [i for version in _versions(type, record) for i in cited(type, version)]
        entries = syncing.by_local_ids(self._db, ids)
        keys = {i: entry.key for i, entry in entries.items() if entry.workspace_id == home}
        own = self._outward[home] if home else ""
        return _renamed(type, record, own, lambda i: keys.get(i, ""), self._outward)

    def with_own_keys(self, type: str, record: Plain) -> Plain:
        """Another machine that read the same log has keys of its own for those messages."""
        keys = [i for version in _versions(type, record) for i in cited(type, version)]
        aliases = [e for e in syncing.by_keys(self._db, keys).values() if e.type == syncing.ALIAS]
        if not aliases:
            return record
        named = syncing.by_local_ids(self._db, [alias.local_id for alias in aliases])
        own = {a.key: named[a.local_id].key for a in aliases if a.local_id in named}
        return _renamed(type, record, record["workspace_id"], lambda key: own.get(key, key), {})

    def local(self, type: str, record: Plain, home: str) -> Plain:
        keys = [i for version in _versions(type, record) for i in cited(type, version)]
        ids = {key: entry.local_id for key, entry in syncing.by_keys(self._db, keys).items()}
        return _renamed(type, record, home, lambda key: ids.get(key, key), self._inward)


def _versions(type: str, record: Plain) -> list[Plain]:
    return [record, *(entry[type] for entry in record.get("history", ()))]


def _renamed(
    type: str, record: Plain, home: str, message: Callable[[str], str], homes: dict[str, str]
) -> Plain:
    def lines(name: str) -> list[Plain]:
        return [line | {"message": message(line["message"])} for line in record[name]]

    new: Plain = {"workspace_id": home}
    if type == "memory":
        new["quotes"] = [quote for quote in lines("quotes") if quote["message"]]
        if record["scope"] == "selected":
            new["targets"] = [homes.get(target, target) for target in record["targets"]]
    else:
        new |= {"accepted": lines("accepted"), "quoted": lines("quoted")}
        new["evidence"] = list(filter(None, map(message, record["evidence"])))
        new["last_answer"] = record["last_answer"] and message(record["last_answer"])
    if "history" in record:
        new["history"] = [
            entry | {type: _renamed(type, entry[type], home, message, homes)}
            for entry in record["history"]
        ]
    return record | new
