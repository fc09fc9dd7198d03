"""Taking what an erasing reaches out of every table, inside one transaction."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

from starkeep.domain.memories import Memory, Quote
from starkeep.domain.messages import ASSISTANT, TOOL, USER, StoredMessage
from starkeep.domain.plain import to_json
from starkeep.domain.receipts import FactPrint
from starkeep.domain.tasks import LIST_FIELDS, TEXT_FIELDS, Task
from starkeep.domain.workspaces import Reader, Tombstone
from starkeep.forgetting import erase_notices
from starkeep.forgetting.erase_files import RECORD_ID
from starkeep.forgetting.erase_reach import Reach, memories_that_may_hold, messages_that_may_hold
from starkeep.forgetting.revoke import release_tasks
from starkeep.memory import exposure, tombstones
from starkeep.memory.writing import Writing
from starkeep.recall import shelving
from starkeep.store import (
    changes,
    erasing,
    exclusions,
    links,
    memories,
    messages,
    passages,
    proposals,
    receipts,
    sessions,
    states,
    tasks,
    workspaces,
)
from starkeep.text.erasing import ERASED, cut_out, flat, is_nothing, moved, tidy
from starkeep.text.passages import Span
from starkeep.text.terms import term_set

SAW_ERASED = "it saw something that has been erased"
_EXCERPT_CHARS = 80


@dataclass(frozen=True, slots=True)
class ErasedRecord:
    type: str
    """`memory`, `message`, `task`, `proposal`, `held input`, `link`, `session` or `workspace`."""
    id: str
    workspace_id: str
    excerpt: str = ""
    """Only in a preview."""


class Eraser:
    def __init__(self, writing: Writing, reach: Reach) -> None:
        self._writing, self._db, self._reach = writing, writing.db, reach
        self.records: dict[tuple[str, str], ErasedRecord] = {}
        self.ids: set[str] = set()
        """Of all that went or changed."""
        self.witnesses = set(reach.witnesses)
        self.prints = set(map(tombstones.of_phrase, reach.phrases))
        """The tombstones by which its phrases and its memories are known."""
        self._cuts: dict[str, list[Span]] = {}
        self._emptied: set[str] = set()
        self._shelves: set[str] = set()
        # A task's revisions repeat most of its lines.
        self._scrub_line = lru_cache(maxsize=256)(partial(reach.scrub, echoes=True))

    def run(self) -> list[str]:
        """Returns the names of the sessions that it fenced."""
        self._erase_messages()
        self._erase_memories()
        for home in sorted(self._reach.homes):
            self._erase_tasks(home)
        self._erase_withdrawals()
        self._erase_contexts()
        self._erase_links()
        for home in sorted(self._reach.homes):
            self._erase_details(home)
        shelving.renew_indexes(self._db, self._shelves)
        if self.records or self.prints:
            tombstones.bury(self._db, self.prints, self._writing.now)
        return [served.name for served in exposure.fence(self._db, self.witnesses, SAW_ERASED)]

    @property
    def local_ids(self) -> list[str]:
        """Of the records that lost text, as sync knows them."""
        return [
            f"{record.workspace_id} {record.id}" if record.type == "session" else record.id
            for record in self.records.values()
        ]

    def announce(self) -> None:
        """Leave a notice for the other machines of each shared workspace that it reached."""
        reach = self._reach
        erase_notices.announce(self._db, reach.homes, self.local_ids, reach.named, self.prints)

    def shows_in(self, record: str) -> bool:
        return not self.ids.isdisjoint(RECORD_ID.findall(record)) or self._reach.shows_in(record)

    def note(self, type: str, record_id: str, home: str, text: str) -> None:
        if (type, record_id) not in self.records:
            excerpt = " ".join(text[:_EXCERPT_CHARS].split())
            self.records[type, record_id] = ErasedRecord(type, record_id, home, excerpt)
            if type in ("memory", "message", "task"):
                self.ids.add(record_id)
                changes.log(self._db, home, type, record_id, "erased")

    def _erase_messages(self) -> None:
        """An echo that another session was shown makes a witness of that one too."""
        db, reach = self._db, self._reach
        cuts = {key: list(spans) for key, spans in reach.cuts.items() if spans}
        for key, _, speaker, tool, text in messages_that_may_hold(db, reach.homes, reach.phrases):
            is_named = (tool or speaker not in (USER, ASSISTANT)) and (
                reach.spans(tool) or (speaker != TOOL and reach.spans(speaker))
            )
            if (spans := reach.spans(text)) or is_named:
                cuts.setdefault(key, []).extend(spans)
        read: set[int] = set()
        while True:
            said = messages.at(db, list(cuts))
            self.witnesses |= exposure.witnesses(db, [m.id for m in said.values()], said)
            if not (front := self.witnesses - read if reach.facts else set()):
                break
            read |= front
            for number in front:
                for key, message in messages.of_session(db, number):
                    if message.speaker in (ASSISTANT, TOOL) and (
                        spans := reach.spans(message.text, echoes=True)
                    ):
                        cuts.setdefault(key, []).extend(spans)
        rewritten = {key: self._rewrite(key, m, cuts[key]) for key, m in sorted(said.items())}
        self._shelves |= shelving.reshelve_rewritten(db, rewritten)

    def _rewrite(self, key: int, message: StoredMessage, spans: list[Span]) -> StoredMessage:
        if message.status == "erased" and is_nothing(message.text) and spans:
            return message
        cuts = tidy(message.text, spans)
        text = cut_out(message.text, cuts)
        new = replace(message, tool=self._reach.scrub(message.tool))
        if message.speaker not in (USER, ASSISTANT, TOOL):
            new = replace(new, speaker=self._reach.scrub(message.speaker))
        if cuts:
            self._cuts[message.id] = cuts
            tombstones.bury(
                self._db, [tombstones.of_said(message.text)], max(self._writing.now, message.time)
            )
            new = tombstones.with_text(new, text)
            if is_nothing(text):
                new = replace(tombstones.with_text(new, ERASED), status="erased")
                self._emptied.add(message.id)
        erasing.rewrite_message(self._db, key, new)
        start = max(0, cuts[0][0] - _EXCERPT_CHARS // 4) if cuts else 0
        self.note("message", message.id, message.workspace_id, message.text[start:])
        return new

    def _erase_memories(self) -> None:
        db, reach = self._db, self._reach
        for memory in reach.memories.values():
            self.delete_memory(memory)
        in_history = {own_id for own_id, record in erasing.snapshots(db) if reach.shows_in(record)}
        citing = {q.memory_id for q in memories.quoting(db, [*messages.by_ids(db, [*self._cuts])])}
        echoing = erasing.unverified_ids(db) if reach.facts else ()
        suspects = {*in_history, *citing, *echoing, *memories_that_may_hold(db, reach.phrases)}
        for memory in memories.in_order(db, sorted(suspects)):
            cited = memory.id in citing
            if cited or memory.workspace_id in reach.homes:
                self._scrub_memory(memory, in_history=cited or memory.id in in_history)
        changed = [record_id for type, record_id in self.records if type == "memory"]
        self.witnesses.update(receipts.sessions_exposed(db, changed))

    def delete_memory(self, memory: Memory, *, everywhere: bool = True) -> None:
        db, now = self._db, max(self._writing.now, memory.updated_at)
        is_shared = everywhere or memory.scope in ("global", "selected")
        home = "" if is_shared else memory.workspace_id
        for text in {memory.text, *(r.memory.text for r in memories.revisions(db, memory.id))}:
            exclusions.bury(db, Tombstone(home, memories.fingerprint(text), now))
            self.prints |= {tombstones.of_said(text)} if is_shared else set()
        self.prints.add(tombstones.of_id(memory.id))
        passages.retire_memory(db, memory.id)
        memories.delete(db, memory.id)
        erasing.take_withdrawals(db, [memory.id])
        self.note("memory", memory.id, memory.workspace_id, memory.text)

    def _scrub_memory(self, memory: Memory, *, in_history: bool) -> None:
        db = self._db
        scrub = partial(self._reach.scrub, echoes=memory.unverified)
        kept = tombstones.scrubbed_memory(memory, scrub)
        if kept.text != memory.text and is_nothing(kept.text):
            self.delete_memory(memory)
            return
        rested = any(q.withdrawn and q.message in self._emptied for q in memory.quotes)
        for revision in memories.revisions(db, memory.id) if in_history or kept != memory else ():
            old = revision.memory
            echoes = old.unverified or (rested and old.text != memory.text)
            new = tombstones.scrubbed_memory(old, partial(self._reach.scrub, echoes=echoes))
            if new != old:
                erasing.rewrite_revision(db, replace(revision, memory=new))
                self.note("memory", memory.id, memory.workspace_id, old.text)
        if kept != memory:
            self.note("memory", memory.id, memory.workspace_id, memory.text)
        quotes = tuple(self._moved(q) for q in kept.quotes if q.message not in self._emptied)
        if (kept := replace(kept, quotes=quotes)) != memory:
            # Not a revision: that would make a withdrawal of the erased words.
            memories.put(db, kept)
            shelving.shelve_memory(db, kept, memory)

    def _moved(self, quote: Quote) -> Quote:
        start, stop = moved((quote.start, quote.stop), self._cuts.get(quote.message, []))
        return replace(quote, start=start, stop=stop)

    def _erase_tasks(self, home: str) -> None:
        db = self._db
        self.release(home, self._emptied)
        for task in tasks.of_workspace(db, home, closed=True):
            if task.id in self._reach.tasks:
                self._delete_task(task)
                continue
            for revision in tasks.revisions(db, task.id):
                if (kept := self._scrubbed_task(revision.task)) != revision.task:
                    erasing.rewrite_task_revision(db, replace(revision, task=kept))
                    self._note_task(revision.task, _lost_line(revision.task, kept))
            if (kept := self._scrubbed_task(task)) != task:
                tasks.put(db, kept)
                self._note_task(task, _lost_line(task, kept))

    def release(self, home: str, message_ids: set[str]) -> None:
        writing = replace(self._writing, reader=Reader(home))
        for task_id in release_tasks(writing, message_ids) if message_ids else ():
            if task := tasks.get(self._db, task_id):
                self._note_task(task)

    def _note_task(self, task: Task, line: str = "") -> None:
        self.note("task", task.id, task.workspace_id, line or task.title)
        self.witnesses.update(states.numbers_of_task(self._db, task.id))

    def _delete_task(self, task: Task) -> None:
        self._note_task(task)
        self.prints.add(tombstones.of_id(task.id))
        for served in states.of_task(self._db, task.id):
            states.put(self._db, served.number, replace(served.state, task=""))
        tasks.delete(self._db, task.id)

    def _scrubbed_task(self, task: Task) -> Task:
        gone = [flat(line.text) for line in task.quoted if line.message in self._emptied]

        def scrub(text: str) -> str:
            # A title made of the goal's first words is those words too.
            is_gone = text and any(line.startswith(flat(text)) for line in gone)
            return ERASED if is_gone else self._scrub_line(text)

        return tombstones.scrubbed_task(task, scrub)

    def _erase_withdrawals(self) -> None:
        """Those of a record that stays must go on hiding the rest of it."""
        db = self._db
        ids = [*self.ids, *(memory.id for memory in memories.predecessors(db, list(self.ids)))]
        taken = erasing.take_withdrawals(db, ids)
        words = term_set(" ".join(self._reach.phrases))
        words.update(word for fact in self._reach.facts for s in fact.sentences for word in s.words)

        def left(terms: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(term for term in terms if term not in words)

        for session, fact in taken:
            sentences = tuple(
                FactPrint(
                    left(s.words),
                    tuple(r for w, r in zip(s.words, s.rarities, strict=True) if w not in words),
                    *(left(s.marks), left(s.coined)),
                )
                for s in fact.sentences
                if left(s.marks or s.words)
            )
            if sentences and fact.object_id not in self._emptied:
                kept = replace(fact, sentences=sentences, replacement=left(fact.replacement))
                receipts.withdraw(db, [session], kept)

    def _erase_contexts(self) -> None:
        near = set(erasing.sessions_in(self._db, list(self._reach.homes))) | self.witnesses
        for number, session, record in erasing.receipts(self._db):
            if session in near and self.shows_in(record.partition('"context":')[2]):
                erasing.drop_context(self._db, number, record)
                self.witnesses.add(session)

    def _erase_links(self) -> None:
        names = cache(self._reach.spans)
        for link in links.everything(self._db):
            source = names(link.kind) and memories.get(self._db, link.source)
            if source and source.workspace_id in self._reach.homes:
                links.delete(self._db, link)
                links.insert(self._db, replace(link, kind="related"), None)
                self.note("link", f"{link.source} {link.target}", source.workspace_id, link.kind)

    def _erase_details(self, home: str) -> None:
        db, reach = self._db, self._reach
        for proposal in proposals.of_workspace(db, home):
            stated = f"{proposal.arguments} {proposal.reason}"
            if self.shows_in(to_json(proposal)) or self.shows_in(stated):
                proposals.delete(db, proposal, "erased")
                self.prints.add(tombstones.of_id(proposal.id))
                self.note("proposal", proposal.id, home, proposal.arguments)
        for held in states.held(db, home):
            if (text := reach.scrub(held.text)) != held.text:
                states.hold(db, states.get(db, home, held.session).number, replace(held, text=text))
                self.note("held input", held.message_id, home, held.text)
        for number, details in sessions.details(db, home):
            files = [path for path in details.files if reach.spans(path)]
            if (branch := reach.scrub(details.branch)) != details.branch or files:
                erasing.rewrite_session(db, number, branch, files)
                self.note("session", details.name, home, " ".join(files) or details.branch)
        workspace = workspaces.get(db, home)
        if workspace and (name := reach.scrub(workspace.name)) != workspace.name:
            workspaces.put(db, replace(workspace, name=name), "renamed")
            self.note("workspace", home, home, workspace.name)


def _lost_line(task: Task, kept: Task) -> str:
    """The first line that the erasing changes, from a little before the change."""

    def lines(of: Task) -> list[str]:
        texts = [getattr(of, name) for name in TEXT_FIELDS]
        return texts + [line for name in LIST_FIELDS for line in getattr(of, name)]

    left = lines(kept)
    line = next((line for line in lines(task) if line not in left), "")
    unchanged = max(
        next((at for at, char in enumerate(line) if char != other[at : at + 1]), 0)
        for other in left
    )
    return line[max(0, unchanged - _EXCERPT_CHARS // 4) :]
