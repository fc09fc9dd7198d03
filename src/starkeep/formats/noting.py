"""Taking in notes. Their source decides their words; all else about them is decided here."""

from dataclasses import replace

from starkeep.domain.clock import EPOCH
from starkeep.domain.ids import derived_id, digest
from starkeep.domain.memories import Link, Memory
from starkeep.formats.adopting import FORGOTTEN, NO_SUCH_END, Adoption
from starkeep.formats.notes import Mention, Note, Notebook
from starkeep.memory.recording import ALREADY_STORED, ERASED_HERE, Tally
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import Writing
from starkeep.store import exclusions, imports, memories, workspaces

_LEFT_ITS_FILE = "left its file"
_WORDING = ("text", "title", "tags", "valid_to")


class Noting:
    """One notebook on its way into one workspace or, with no `home`, into all."""

    def __init__(self, notebook: Notebook, home: str, adoption: Adoption, tally: Tally) -> None:
        self._home, self._adoption, self._tally = home, adoption, tally
        self._file = notebook.file and digest(f"{home}\n{notebook.file}")
        self._present: set[str] = set()
        self.mentions: list[Mention] = []

    def _id(self, key: str) -> str:
        return derived_id("m", "note", self._home, key)

    def take(self, writing: Writing, item: Note | Link | Mention) -> None:
        if isinstance(item, Note):
            self._note(writing, item)
        elif isinstance(item, Link):
            placed = replace(item, source=self._id(item.source), target=self._id(item.target))
            self._adoption.link(writing, placed, self._tally)
        else:
            self.mentions.append(item)

    def _note(self, writing: Writing, note: Note) -> None:
        db, memory = writing.db, replace(Memory(**note.values()), id=self._id(note.id))
        if self._home:
            memory = replace(memory, scope="workspace", workspace_id=self._home)
        self._present.add(memory.id)
        # Saving a file again must not bring back what was erased or forgotten.
        written = memory.updated_at if note.dated else EPOCH
        admitted = Tombstones(db, self._home).admit(replace(memory, updated_at=written))
        buried = exclusions.buried_at(db, self._home, memories.fingerprint(memory.text))
        if admitted is None or (buried and written <= buried):
            self._tally.reasons[FORGOTTEN if admitted else ERASED_HERE] += 1
            return
        memory = replace(admitted, updated_at=memory.updated_at)
        if stored := memories.get(db, memory.id):
            self._update(writing, stored, memory)
        else:
            self._adoption.memory(writing, memory, self._tally)
            if self._file:
                imports.note_file(db, memory.id, self._file)

    def _update(self, writing: Writing, stored: Memory, memory: Memory) -> None:
        history = memories.revisions(writing.db, stored.id)
        brought = next((r.memory for r in reversed(history) if r.action == "imported"), stored)
        wording = {name: getattr(memory, name) for name in _WORDING}
        if history[-1].action == _LEFT_ITS_FILE:
            writing.revise(stored, "imported", status="active", **wording)
            self._tally.updated += 1
        elif replace(brought, **wording) == brought:
            self._tally.reasons[ALREADY_STORED] += 1
        else:
            reworded = replace(stored, updated_at=memory.updated_at, **wording)
            self._adoption.memory(writing, reworded, self._tally)

    def archive_missing(self, writing: Writing) -> None:
        """What the file no longer says leaves recall, unless someone has changed it here."""
        listed = imports.notes_of_file(writing.db, self._file) if self._file else []
        missing = [memory_id for memory_id in listed if memory_id not in self._present]
        self._present.clear()
        for memory in memories.by_ids(writing.db, missing).values():
            if memory.status == "active" and memories.last_import(writing.db, memory):
                writing.revise(memory, _LEFT_ITS_FILE, status="archived")
                self._tally.updated += 1

    def resolve_mentions(self, writing: Writing) -> None:
        reader = reader_in(workspaces.get(writing.db, self._home))
        for mention in self.mentions:
            source = self._id(mention.source)
            titled = (m for title in mention.titles for m in memories.with_title(writing.db, title))
            target = next((m for m in titled if m.id != source and reader.may_read(m)), None)
            if target:
                self._adoption.link(writing, Link(source, target.id, mention.kind), self._tally)
            else:
                self._tally.reasons[NO_SUCH_END] += 1
