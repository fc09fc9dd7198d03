"""Taking in records that come with ids of their own, from an export or a predecessor's store."""

from dataclasses import dataclass, field, replace

from starkeep.domain.memories import Link, Memory, Quote
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.formats.exported import ExportedMemory, ExportedWorkspace
from starkeep.memory import recording
from starkeep.memory.cleaning import clean, clean_memory
from starkeep.memory.places import CHECKOUT, REMOTE
from starkeep.memory.recording import ALREADY_STORED, SAID_WHILE_OFF, Prepared, Tally
from starkeep.memory.writing import Writing
from starkeep.store import exclusions, imports, links, memories, messages, sessions, workspaces
from starkeep.store.database import Database

FORGOTTEN = "forgotten here"


@dataclass(slots=True)
class Adoption:
    """Maps a file's ids to this store's, where the store already knows the thing by another."""

    into: str = ""
    """The workspace that the owner chose for everything."""
    workspaces: dict[str, WorkspaceRecord] = field(default_factory=dict)
    _messages: dict[str, str] = field(default_factory=dict)
    _memories: dict[str, str] = field(default_factory=dict)
    _claimed: set[str] = field(default_factory=set)
    """The stored memories that stand for one of the file's."""

    def home(self, workspace_id: str) -> str:
        known = self.workspaces.get(workspace_id)
        return known.id if known else workspace_id

    def workspace(self, writing: Writing, item: ExportedWorkspace) -> None:
        db = writing.db
        known = workspaces.by_keys(db, list(item.keys))
        home = workspaces.get(db, self.into or item.id) or _same_project(db, item, known)
        if home is None:
            home = WorkspaceRecord(item.id, clean(item.name), item.path, item.sealed)
            workspaces.put(db, home, "created")
            imports.note_workspace(db, writing.import_id or "", home.id)
        if not self.into:
            workspaces.attach(db, home.id, [key for key in item.keys if key not in known])
        self.workspaces[item.id] = home

    def record(self, writing: Writing, batch: list[Prepared], tally: Tally) -> None:
        """Record messages, noting those that this store already has under another id."""
        db, own = writing.db, [item.message for item in batch if item.message.id]
        recording.record(writing, batch, tally)
        stored = messages.hashes_by_id(db, [message.id for message in own])
        for message in own:
            if message.id not in stored and (
                cursor := sessions.find(db, writing.reader.workspace_id, message.session)
            ):
                for twin in messages.by_message_id(db, cursor.number, message.message_id).values():
                    if twin.hash == message.hash:
                        self._messages[message.id] = twin.id

    def memory(self, writing: Writing, item: Memory, tally: Tally) -> None:
        db = writing.db
        memory = clean_memory(self._placed(item))
        home = self.workspaces.get(item.workspace_id)
        if home and home.sealed and memory.scope in ("global", "selected"):
            memory = replace(memory, scope="workspace", targets=())
        stored = memories.get(db, memory.id) or self._twin(db, memory)
        self._memories[item.id] = stored.id if stored else memory.id
        self._claimed.add(self._memories[item.id])
        buried = exclusions.buried_at(db, memory.workspace_id, memories.fingerprint(memory.text))
        if stored and stored.status == "forgotten" != memory.status:
            tally.reasons[FORGOTTEN] += 1
        elif stored and stored.id != memory.id and stored.created_at != memory.created_at:
            # Each store was told the same thing, so neither is a revision of the other.
            tally.reasons[ALREADY_STORED] += 1
        elif stored:
            memory = replace(memory, id=stored.id)
            self._update(writing, stored, memory, tally, whole=isinstance(item, ExportedMemory))
        elif buried and memory.status == "active" and memory.updated_at <= buried:
            tally.reasons[FORGOTTEN] += 1
        elif memory.source == "auto" and any(
            period.covers(memory.created_at)
            for period in exclusions.off_periods(db, memory.workspace_id)
        ):
            tally.reasons[SAID_WHILE_OFF] += 1
        else:
            history = item.history if isinstance(item, ExportedMemory) else ()
            past = tuple(
                replace(r, memory=clean_memory(replace(self._placed(r.memory), id=memory.id)))
                for r in history
            )
            writing.put(memory, "imported", history=past)
            tally.memories += 1

    def link(self, writing: Writing, link: Link, tally: Tally) -> None:
        source, target = (self._memories.get(end, end) for end in (link.source, link.target))
        link = replace(link, source=source, target=target)
        ends = memories.by_ids(writing.db, [link.source, link.target])
        if len(ends) < 2 or any(end.status == "merged" for end in ends.values()):
            tally.reasons["link to a memory that is not there"] += 1
        elif not links.between(writing.db, link.source, link.target):
            writing.link(link)
            tally.links += 1

    def _twin(self, db: Database, memory: Memory) -> Memory | None:
        """The same memory under another id, as when two stores have read the same logs."""
        alike = [
            other
            for other in memories.with_text(db, memory.text)
            if other.id not in self._claimed and _is_alike(other, memory)
        ]
        same_saying = (other for other in alike if other.created_at == memory.created_at)
        both_current = (other for other in alike if other.status == memory.status == "active")
        return next(same_saying, None) or next(both_current, None)

    def _placed(self, item: Memory) -> Memory:
        memory = replace(
            Memory(**item.values()),
            workspace_id=self.home(item.workspace_id),
            successor=self._memories.get(item.successor, item.successor),
            quotes=tuple(self._quote(quote) for quote in item.quotes),
        )
        if memory.scope == "selected":
            return replace(memory, targets=tuple(dict.fromkeys(map(self.home, memory.targets))))
        if self.into and not isinstance(item, ExportedMemory) and not memory.workspace_id:
            return replace(memory, workspace_id=self.into, scope="workspace")
        return memory

    def _quote(self, quote: Quote) -> Quote:
        return replace(quote, message=self._messages.get(quote.message, quote.message))

    @staticmethod
    def _update(
        writing: Writing, stored: Memory, memory: Memory, tally: Tally, *, whole: bool
    ) -> None:
        if not whole:
            # A predecessor knows nothing of scopes, corrections or revisions, so ours stand.
            kept = ("scope", "targets", "workspace_id", "status", "successor", "revision")
            memory = replace(memory, **{name: getattr(stored, name) for name in kept})
        is_older = (memory.updated_at, memory.revision) <= (stored.updated_at, stored.revision)
        if is_older or replace(memory, revision=stored.revision, quotes=stored.quotes) == stored:
            tally.reasons[ALREADY_STORED] += 1
            return
        memory = replace(
            memory, quotes=tuple(dict.fromkeys(memory.quotes + _withdrawn(stored, memory)))
        )
        # With a lower number than the file's, the same file would win again over later edits.
        revision = max(stored.revision + 1, memory.revision)
        writing.put(replace(memory, revision=revision), "imported", stored)
        tally.updated += 1


def _is_alike(one: Memory, other: Memory) -> bool:
    """Whether two memories of one text have the same title and the same readers."""
    same_home = one.scope == "global" or one.workspace_id == other.workspace_id
    return same_home and all(
        getattr(one, name) == getattr(other, name) for name in ("title", "scope", "targets")
    )


def _withdrawn(stored: Memory, memory: Memory) -> tuple[Quote, ...]:
    """The stored memory's quotes that the incoming one lacks. Their spans stay tied to it."""
    spans = {(quote.message, quote.start, quote.stop) for quote in memory.quotes}
    return tuple(
        replace(quote, withdrawn=quote.withdrawn or memory.text != stored.text)
        for quote in stored.quotes
        if (quote.message, quote.start, quote.stop) not in spans
    )


def _same_project(
    db: Database, item: ExportedWorkspace, known: dict[str, WorkspaceRecord]
) -> WorkspaceRecord | None:
    """By remote; else by checkout or folder, unless the two have remotes that differ."""
    for key, home in known.items():
        if key.startswith(REMOTE):
            return home
    has_remote = any(key.startswith(REMOTE) for key in item.keys)
    for _, home in sorted(known.items(), key=lambda pair: not pair[0].startswith(CHECKOUT)):
        if not (has_remote and any(k.startswith(REMOTE) for k in workspaces.keys_of(db, home.id))):
            return home
    return None
