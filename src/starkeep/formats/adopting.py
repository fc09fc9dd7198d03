"""Taking in records that come with ids of their own, from an export or a predecessor's store."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime

from starkeep.domain.clock import EPOCH
from starkeep.domain.memories import Link, Memory, Quote
from starkeep.domain.messages import StoredMessage
from starkeep.domain.workspaces import WorkspaceRecord, in_force
from starkeep.forgetting.forget import set_status
from starkeep.forgetting.revoke import SAW_REVOKED, revoke
from starkeep.formats.automatic_notes import RELEASED
from starkeep.formats.exported import ExportedMemory, ExportedWorkspace
from starkeep.formats.twins import Twins, is_stand_in
from starkeep.memory import exposure
from starkeep.memory.cleaning import clean, clean_memory
from starkeep.memory.places import CHECKOUT, REMOTE, locate_logged
from starkeep.memory.recording import ALREADY_STORED, ERASED_HERE, SAID_WHILE_OFF, Tally
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.store import (
    changes,
    exclusions,
    exporting,
    imports,
    links,
    memories,
    messages,
    states,
    workspaces,
)
from starkeep.store.database import Database

# An import can take a message or a memory further out of recall, and never brings it back.
_DEPTH = {"archived": 1, "forgotten": 2, "revoked": 3, "quarantined": 3, "erased": 3}
_FOR_GOOD = 3
_DECISIONS = ["active", "unbound", "imported", "approved", "rejected", "erased", RELEASED]
FORGOTTEN = "forgotten here"
NO_SUCH_END = "link to a memory that is not there"


@dataclass(slots=True)
class Adoption:
    """Maps a file's ids to this store's, where the store already knows the thing by another."""

    into: str = ""
    """The workspace that the owner chose for everything."""
    workspaces: dict[str, WorkspaceRecord] = field(default_factory=dict)
    exported_at: datetime = EPOCH
    overruled: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """What the file holds as current and this store has given up: its text, and if for good."""
    _taken_out: dict[str, str] = field(default_factory=dict)
    """The reverse: stored messages, and the status that the file gives them."""
    _created: list[str] = field(default_factory=list)
    _decided: dict[tuple[str, str], datetime] | None = None
    _messages: dict[str, str] = field(default_factory=dict)
    _memories: dict[str, str] = field(default_factory=dict)
    _claimed: set[str] = field(default_factory=set)
    """The stored memories that stand for one of the file's."""
    _twins: Twins = field(default_factory=Twins)
    _shifts: dict[str, int] = field(default_factory=dict)
    """How much further on the file's text of a message begins in the stored one."""

    def home(self, workspace_id: str) -> str:
        known = self.workspaces.get(workspace_id)
        return known.id if known else workspace_id

    def id_here(self, record_id: str) -> str:
        return self._messages.get(record_id) or self._memories.get(record_id, record_id)

    def last_done(self, db: Database, object_id: str, action: str) -> datetime | None:
        """When this store last did that, as far as the change log says."""
        if self._decided is None:
            self._decided = exporting.last_logged(db, _DECISIONS)
        return self._decided.get((object_id, action))

    def is_restored(self, db: Database, message_id: str) -> bool:
        """Whether the owner brought the message back here after the export was made."""
        return (self.last_done(db, message_id, "active") or EPOCH) > self.exported_at

    def workspace(self, writing: Writing, item: ExportedWorkspace) -> None:
        db = writing.db
        keys = list(locate_logged(item.path, "").keys if item.keys is None else item.keys)
        known = workspaces.by_keys(db, keys)
        home = workspaces.get(db, self.into or item.id) or _same_project(db, keys, known)
        is_new = home is None
        if home is None:
            home = WorkspaceRecord(
                item.id,
                Tombstones(db, item.id).scrub(clean(item.name), self.exported_at),
                item.path,
                item.sealed,
            )
            workspaces.put(db, home, "created")
            self._created.append(home.id)
            imports.note_workspace(db, writing.import_id or "", home.id)
        if not self.into and (is_new or item.keys):
            workspaces.attach(db, home.id, [key for key in keys if key not in known])
        self.workspaces[item.id] = home

    def missing(
        self, db: Database, home: str, said: list[StoredMessage], tally: Tally
    ) -> list[StoredMessage]:
        """Those that the store lacks. Asked first, as cleaning and analysing are the slow part."""
        by_id = exporting.marks_by_id(db, [message.id for message in said])
        by_session = defaultdict(list)
        for message in said:
            by_session[message.session].append(message)
        lacking = []
        for name, own in by_session.items():
            served = states.get(db, home, name)
            unmatched = [message.message_id for message in own if message.id not in by_id]
            twins = exporting.marks_in_session(db, served.number, unmatched)
            for message in own:
                mark = by_id.get(message.id) or twins.get(message.message_id)
                if mark and (mark[1] == message.hash or "erased" in (mark[2], message.status)):
                    self._meet(message, mark[0], mark[2], tally)
                    if is_stand_in(message):
                        self._twins.claim(mark[0])
                elif (
                    not mark
                    and served.number
                    and (twin := self._twins.find(db, served.number, message))
                ):
                    if shift := len(twin.text) - len(message.text):
                        self._shifts[message.id] = shift
                    self._meet(message, twin.id, twin.status, tally)
                else:
                    # What is said behind a fence stays there.
                    lacking.append(
                        replace(message, scope="session") if served.state.fence else message
                    )
        return lacking

    def _meet(self, message: StoredMessage, own_id: str, status: str, tally: Tally) -> None:
        if own_id != message.id:
            self._messages[message.id] = own_id
        here, there = _DEPTH.get(status, 0), _DEPTH.get(message.status, 0)
        if there > here:
            self._taken_out[own_id] = message.status
            return
        if here > there:
            self.overruled[own_id] = (message.text * (status != "erased"), here == _FOR_GOOD)
        tally.reasons[FORGOTTEN if here > there else ALREADY_STORED] += 1

    def finish(self, writing: Writing, tally: Tally) -> None:
        db = writing.db
        self._take_out(writing, tally)
        # Its keys had to be stored for the tombstones of an erased workspace to be found.
        for home in self._created:
            is_erased = Tombstones(db, home).bars_record(home, self.exported_at)
            if is_erased and exporting.is_empty(db, home):
                workspaces.delete(db, home)

    def _take_out(self, writing: Writing, tally: Tally) -> None:
        """Last of all, or the revisions that this makes would pass for newer than the file's."""
        db = writing.db
        for message in messages.by_ids(db, list(self._taken_out)).values():
            status = self._taken_out[message.id]
            at_home = replace(
                writing, reader=reader_in(workspaces.get(db, message.workspace_id)), import_id=None
            )
            if _DEPTH[status] == _FOR_GOOD:
                revoke(at_home, message.id)
            elif not self.is_restored(db, message.id):
                set_status(at_home, [message.id], status)
            else:
                tally.reasons["restored here since"] += 1
                continue
            tally.updated += 1

    def memory(self, writing: Writing, item: Memory, tally: Tally) -> None:
        db, whole = writing.db, isinstance(item, ExportedMemory)
        stored = memories.get(db, item.id)
        if stored and whole and stored.status == item.status and _is_older(item, stored):
            self._claimed.add(stored.id)
            tally.reasons[ALREADY_STORED] += 1
            return
        if not stored and item.source == "auto" and self.last_done(db, item.id, RELEASED):
            tally.reasons["automatic note that was made a plain message"] += 1
            return
        memory = clean_memory(self._placed(item))
        if (admitted := Tombstones(db, memory.workspace_id).admit(memory)) is None:
            self.overruled[memory.id] = ("", True)
            tally.reasons[ERASED_HERE] += 1
            return
        memory, home = admitted, self.workspaces.get(item.workspace_id)
        if home and home.sealed and memory.scope in ("global", "selected"):
            memory = replace(memory, scope="workspace", targets=())
        stored = stored or self._twin(db, memory)
        self._memories[item.id] = own_id = stored.id if stored else memory.id
        self._claimed.add(own_id)
        here, there = _DEPTH.get(stored.status if stored else "", 0), _DEPTH.get(memory.status, 0)
        buried = exclusions.buried_at(db, memory.workspace_id, memories.fingerprint(memory.text))
        is_buried = buried and memory.status == "active" and memory.updated_at <= buried
        is_new_text = not stored or stored.text != memory.text
        lost = [
            self.overruled[q.message][1]
            for q in memory.quotes
            if q.message in self.overruled and not q.withdrawn
        ]
        rests_on_lost = any(lost) or (lost and memory.source in ("auto", "tool"))
        if here > max(there, 1) or (is_new_text and there < 2 and (is_buried or rests_on_lost)):
            self.overruled[own_id] = (memory.text, here == _FOR_GOOD or any(lost))
            tally.reasons[FORGOTTEN] += 1
        elif stored and there == _FOR_GOOD > here:
            exposure.fence(db, exposure.witnesses_of(db, stored), SAW_REVOKED)
            replace(writing, import_id=None).revise(stored, "quarantined", status="quarantined")
            tally.updated += 1
        elif stored and stored.id != memory.id and stored.created_at != memory.created_at:
            # Each store was told the same thing, so neither is a revision of the other.
            tally.reasons[ALREADY_STORED] += 1
        elif stored:
            self._update(writing, stored, replace(memory, id=stored.id), tally, whole=whole)
        elif _was_made_while_off(db, memory):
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
        is_clear = Tombstones(writing.db, "").scrub(link.kind, self.exported_at) == link.kind
        link = replace(link, source=source, target=target, kind=link.kind if is_clear else "")
        ends = memories.by_ids(writing.db, [link.source, link.target])
        if len(ends) < 2 or any(end.status == "merged" for end in ends.values()):
            tally.reasons[NO_SUCH_END] += 1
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
        shift = self._shifts.get(quote.message, 0)
        start, stop = max(quote.start + shift, 0), max(quote.stop + shift, 0)
        return Quote(self._messages.get(quote.message, quote.message), start, stop, quote.withdrawn)

    def _update(
        self, writing: Writing, stored: Memory, memory: Memory, tally: Tally, *, whole: bool
    ) -> None:
        if not whole:
            # A predecessor knows nothing of scopes, corrections or revisions, so ours stand.
            kept = ("scope", "targets", "workspace_id", "status", "successor", "revision")
            memory = replace(memory, **{name: getattr(stored, name) for name in kept})
        # An export of one workspace does not name the others.
        if not memory.workspace_id:
            memory = replace(memory, workspace_id=stored.workspace_id)
        if memory.scope == stored.scope == "selected":
            named = {*memory.targets, *(home.id for home in self.workspaces.values())}
            unnamed = (target for target in stored.targets if target not in named)
            memory = replace(memory, targets=(*memory.targets, *unnamed))
        if (
            _is_older(memory, stored)
            or replace(memory, revision=stored.revision, quotes=stored.quotes) == stored
        ):
            tally.reasons[ALREADY_STORED] += 1
            return
        memory = replace(
            memory, quotes=tuple(dict.fromkeys(memory.quotes + _withdrawn(stored, memory)))
        )
        # With a lower number than the file's, the same file would win again over later edits.
        revision = max(stored.revision + 1, memory.revision)
        writing.put(replace(memory, revision=revision), "imported", stored)
        if memory.text != stored.text:
            # Sessions that saw the old text are corrected only after an edit.
            changes.log(writing.db, memory.workspace_id, "memory", memory.id, "edited", revision)
        tally.updated += 1


def _is_older(memory: Memory, stored: Memory) -> bool:
    return (memory.updated_at, memory.revision) <= (stored.updated_at, stored.revision)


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
    db: Database, keys: list[str], known: dict[str, WorkspaceRecord]
) -> WorkspaceRecord | None:
    """By remote; else by checkout or folder, unless the two have remotes that differ."""
    for key, home in known.items():
        if key.startswith(REMOTE):
            return home
    has_remote = any(key.startswith(REMOTE) for key in keys)
    for _, home in sorted(known.items(), key=lambda pair: not pair[0].startswith(CHECKOUT)):
        if not (has_remote and any(k.startswith(REMOTE) for k in workspaces.keys_of(db, home.id))):
            return home
    return None


def _was_made_while_off(db: Database, memory: Memory) -> bool:
    """What the owner saved by hand is meant, whenever that was."""
    if memory.source not in ("auto", "tool"):
        return False
    off = exclusions.off_periods(db, memory.workspace_id)
    names = {period.session for period in off}
    # A memory names no session, but one from a session that was off quotes what was refused.
    if names - {""} and not (memory.quotes and _lacks_quoted(db, memory)):
        names = {""}
    return any(in_force(off, name, memory.created_at) for name in names)


def _lacks_quoted(db: Database, memory: Memory) -> bool:
    return not messages.by_ids(db, [memory.quotes[0].message])
