"""The one way that a memory or a link reaches the store."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from starkeep.domain.errors import NotFoundError
from starkeep.domain.memories import Link, Memory, Quote, Revision
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory import exposure, trust
from starkeep.memory.cleaning import clean, clean_memory
from starkeep.memory.tombstones import Tombstones
from starkeep.recall.library import Library
from starkeep.recall.shelving import shelve_memory
from starkeep.store import changes, links, memories
from starkeep.store.database import Database


@value_type
class Writing:
    """Who is writing, and when. It lives inside one transaction."""

    library: Library
    reader: Reader
    now: datetime
    import_id: str | None = None
    requested: bool = False
    """For a model's call, whether the person asked for it."""

    @property
    def db(self) -> Database:
        return self.library.db

    def put(
        self,
        memory: Memory,
        action: str,
        before: Memory | None = None,
        history: tuple[Revision, ...] = (),
    ) -> Memory:
        """Clean, check and store the memory, with its revision, passages and log entry.

        `history` is for a memory that brings its revisions with it.
        """
        memory = replace(
            clean_memory(memory),
            created_at=memory.created_at.astimezone(UTC),
            updated_at=memory.updated_at.astimezone(UTC),
        )
        memory.check()
        if action == "imported":
            erased = Tombstones(self.db, memory.workspace_id)
            if (admitted := erased.admit(memory)) is None:
                return memory
            memory = admitted
            history = tuple(replace(r, memory=m) for r in history if (m := erased.admit(r.memory)))
        if not self.reader.owner:
            trust.check_model_write(before, memory, self.requested)
        memories.put(self.db, memory)
        for revision in (*history, Revision(action, self.now, memory)):
            memories.add_revision(self.db, revision, self.import_id)
        shelve_memory(self.db, memory, before)
        if before:
            exposure.after_change(self.db, before, memory)
        self._log(memory, action)
        return memory

    def _log(self, memory: Memory, action: str) -> None:
        # The log names the session within the workspace that it names.
        session = self.reader.session
        home = self.reader.workspace_id if session else memory.workspace_id
        changes.log(self.db, home, "memory", memory.id, action, memory.revision, session)

    def repeat(self, memory: Memory, quotes: tuple[Quote, ...], time: datetime) -> None:
        """Tie new spans to a memory, which may be bare, that says nothing new."""
        if memories.last_import(self.db, memory) == self.import_id:
            memories.put_repeat(self.db, memory.id, quotes, time)
            self._log(memory, "repeated")
        else:
            # Undoing an import goes by revisions, so its start and its end each need one.
            whole = memories.by_ids(self.db, [memory.id])[memory.id]
            self.revise(whole, "repeated", quotes=whole.quotes + quotes, updated_at=time)

    def revise(self, memory: Memory, action: str, **changed: Any) -> Memory:
        """Store the next revision, unless it would be the same."""
        revised = replace(memory, **changed)
        if revised == memory:
            return memory
        return self.put(replace(revised, revision=memory.revision + 1), action, memory)

    def link(self, link: Link) -> Link:
        """A repeat keeps the higher weight, and a guess never replaces a deliberate link."""
        link = replace(link, kind=clean(link.kind).strip() or "related")
        link.check()
        if had := links.between(self.db, link.source, link.target):
            link = replace(link, weight=max(link.weight, had.weight))
            if link == had or (link.automatic and not had.automatic):
                return had
            links.delete(self.db, had)
        links.insert(self.db, link, None if had else self.import_id)
        changes.log(self.db, self.reader.workspace_id, "memory", link.source, "linked")
        return link

    def unlink(self, one: str, other: str) -> Link:
        link = links.between(self.db, one, other)
        if link is None:
            raise NotFoundError(f"No link joins {one} and {other}.")
        links.delete(self.db, link)
        changes.log(self.db, self.reader.workspace_id, "memory", link.source, "unlinked")
        return link


def every_memory(db: Database) -> Iterator[Memory]:
    last = ""
    while page := memories.page_after(db, last):
        yield from page
        last = page[-1].id
