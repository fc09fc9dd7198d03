"""What taking in another machine's records needs, whatever their type."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from starkeep.forgetting import erase
from starkeep.forgetting.erase_reach import Reach
from starkeep.forgetting.erase_rows import Eraser
from starkeep.memory import tombstones
from starkeep.store import receipts, states, syncing
from starkeep.store.syncing import Entry, Share
from starkeep.sync import parts
from starkeep.sync.erasures import Vetting
from starkeep.sync.ledger import MERGED, Ledger
from starkeep.sync.lines import Line
from starkeep.sync.merging import Merge
from starkeep.sync.parts import HISTORY, Parts, Plain


@dataclass(slots=True)
class Counts:
    sent: int = 0
    received: int = 0
    conflicts: int = 0
    """New ones, which wait in `review`."""
    erased: int = 0
    """Records that went, or lost some text, by another machine's erasing."""
    skipped: Counter[str] = field(default_factory=Counter)


class NotYetError(Exception):
    """The record names another that has not arrived. Nothing has been written for it."""


class Intake:
    """One transaction's worth of one file."""

    def __init__(self, book: Ledger, share: Share, machine: str, counts: Counts) -> None:
        self.book, self.db, self.share, self.counts = book, book.db, share, counts
        self.home = share.workspace_id
        self.writing = book.writing(self.home)
        self.vetting = Vetting(book, share)
        self.knew = book.latest_erasures(self.home)
        self.reach = Reach()
        """What the other machine has erased and this one still has."""
        self.carrier = "" if machine == share.machine else machine
        self._cut: list[Entry] = []

    def entry(self, line: Line, local_id: str) -> Entry:
        key = line.version.key
        return syncing.by_keys(self.db, [key]).get(key) or Entry(
            key, self.home, line.type, local_id
        )

    def require(self, keys: list[str]) -> None:
        if set(keys) - syncing.by_keys(self.db, keys).keys():
            raise NotYetError

    def merge(self, entry: Entry, mine: Parts, line: Line) -> Merge | None:
        """None for a copy from before an erasure. Its machine will send it again afterwards."""
        if set(line.version.cuts) < set(entry.cuts):
            return None
        if line.record and line.type in ("memory", "task"):
            line = line._replace(record=self.book.naming.with_own_keys(line.type, line.record))
        theirs = self.vetting.parts(line)
        merge = Merge(entry, mine, line, theirs)
        sent = parts.split(line.type, line.record)
        if scrubbed := [part for part in theirs if theirs[part] != sent[part]]:
            entry.cut()
            merge.is_news, merge.is_theirs = True, False
        for part in merge.won.intersection(scrubbed):
            # It may yet hold what a third machine erased.
            merge.restamp(part, parts.knew(line.version.stamps[part]))
        return merge

    def done(self, merges: list[Merge]) -> None:
        """Once their results are in the store."""
        self.book.settle([merge.entry for merge in merges])
        for merge in merges:
            entry = merge.entry
            merge.stamp_widened(self.knew)
            if merge.is_news:
                entry.unsent = not merge.is_theirs
                entry.carrier = self.carrier * merge.is_theirs
                # A file of this machine's that it does not know of is from a store since replaced.
                entry.unsent |= not self.carrier
                self.counts.received += merge.values != merge.mine
        syncing.put_entries(self.db, [merge.entry for merge in merges])

    def note_cut(self, merge: Merge) -> None:
        """Its text is being replaced in place, and must leave the files of the home too."""
        if not merge.is_cut:
            # This machine's own files hold it, under the same tags.
            merge.entry.cut()
            merge.is_theirs = False
        self._cut.append(merge.entry)

    def bury(self, entry: Entry, line: Line) -> None:
        """The memory or task is erased, here or there."""
        is_new = not self.book.is_erased(entry)
        if is_new:
            tombstones.bury(self.db, [tombstones.of_id(entry.local_id)], self.writing.now)
        entry.cuts += [tag for tag in line.version.cuts if tag not in entry.cuts]
        entry.stamps, entry.prints, entry.revisions = {}, {}, {}
        if line.record is not None and set(entry.cuts) <= set(line.version.cuts):
            entry.cut()
        elif is_new:
            entry.renew_salt()
            entry.carrier, entry.unsent = self.carrier, not self.carrier
        entry.salts = entry.salts or [line.version.salt]
        syncing.put_entries(self.db, [entry])

    def erase(self) -> None:
        """Exactly what the other machine took: its notice has seen to the rest."""
        reach, cut = self.reach, self._cut
        if not (reach.cuts or reach.memories or reach.tasks or cut):
            return
        self.reach, self._cut = Reach(), []
        ids = [*reach.memories, *reach.tasks, *(entry.local_id for entry in cut)]
        reach.homes.add(self.home)
        reach.witnesses.update(receipts.sessions_exposed(self.db, ids))
        eraser = Eraser(self.writing, reach)
        for entry in cut:
            eraser.note(entry.type, entry.local_id, entry.workspace_id, "")
            reach.witnesses.update(states.numbers_of_task(self.db, entry.local_id))
        eraser.witnesses |= reach.witnesses
        erase.carry_out(self.book.library, eraser)
        self.counts.erased += len(eraser.records)

    def localised(self, merge: Merge, mine: Plain | None) -> tuple[Plain, list[Plain], list[Plain]]:
        """The merged memory or task, its new revisions and its rewritten ones, all numbered."""
        entry, type, naming = merge.entry, merge.entry.type, self.book.naming
        shared = parts.joined(mine or merge.line.record or {}, merge.values)
        home = naming.home_of(shared["workspace_id"])
        if home is None or home not in self.book.shares:
            home = entry.workspace_id
        record = naming.local(type, shared, home)
        entry.revisions = entry.revisions if mine else {}
        numbers = {name: int(number) for number, name in entry.revisions.items()}
        last, new, rewritten = mine["revision"] if mine else 0, [], []
        for revision in record.pop("history"):
            name = revision["name"]
            if name not in numbers:
                last = revision[type]["revision"] = last + 1
                entry.revisions[str(last)] = name
                new.append(revision)
            elif merge.mine.get(HISTORY + name) != merge.values[HISTORY + name]:
                revision[type]["revision"] = numbers[name]
                rewritten.append(revision)
        before = new[-1][type] if new else naming.local(type, mine, home) if mine else None
        if before is None or _content(type, before) != _content(type, record):
            last += 1
            made = {"action": MERGED, "actor": "owner", "time": self.writing.now.isoformat()}
            new.append(made | {type: record | {"revision": last}})
        return record | {"revision": last}, new, rewritten


def _content(type: str, record: Plain) -> dict[str, Any]:
    """Without what changes between revisions."""
    split = parts.split(type, record | {"history": []})
    return {part: value for part, value in split.items() if part not in ("quotes", "updated_at")}
