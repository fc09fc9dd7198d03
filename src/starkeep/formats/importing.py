"""Importing files, in short transactions. Run again, it adds only what is still missing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path

from starkeep.domain.ids import new_id
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message, SessionDetails, StoredMessage
from starkeep.domain.sessions import Proposal
from starkeep.domain.workspaces import OffPeriod, Tombstone, WorkspaceRecord
from starkeep.forgetting.undo import ImportTally
from starkeep.formats import adopting, adopting_work, dsh
from starkeep.formats.exported import (
    Exported,
    ExportedSession,
    ExportedSettings,
    ExportedState,
    ExportedTask,
    ExportedWorkspace,
    Header,
)
from starkeep.formats.finding import find_files
from starkeep.formats.notes import Mention, Note, Notebook, Noted
from starkeep.formats.noting import Noting
from starkeep.formats.readers import commits, memory_framework
from starkeep.formats.reading import Item, Remark, Skipped, place_of_host
from starkeep.formats.text_file import Spelling
from starkeep.formats.twins import Twins, rebased
from starkeep.memory import recording
from starkeep.memory.places import Place, after_step, locate_logged
from starkeep.memory.recording import ALREADY_STORED, Batch, Prepared
from starkeep.memory.workspaces import ensure, reader_in, recognise
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.library import BULK_TAIL, Library
from starkeep.store import exclusions, imports, workspaces

_MEMORIES_PER_COMMIT = 200
_MEMORY_CHARS_PER_COMMIT = 200_000

_Item = Item | Noted | Exported
_SAID = (Message, StoredMessage, SessionDetails, Skipped)

Progress = Callable[[str, int, int], None]
"""Called with a stage, how much of it is done, and how much there is."""


@dataclass(slots=True)
class ImportReport(ImportTally):
    id: str = ""
    """For undoing it."""
    files: Counter[str] = field(default_factory=Counter)
    """How many of each format were read."""
    workspaces: list[str] = field(default_factory=list)
    """The paths of those that messages and notes went to."""
    problems: list[str] = field(default_factory=list)
    """Files in a folder that could not be read."""
    automatic_notes: int = 0
    """After Memory Framework: how many of its notes could become plain messages again."""


def import_files(
    library: Library,
    paths: list[Path],
    into: Place | WorkspaceRecord | None,
    now: datetime,
    progress: Progress,
    spelling: Spelling | None = None,
) -> ImportReport:
    report = ImportReport(id=new_id("import"))
    found, report.problems = find_files(
        paths, lambda done, total: progress("Checking", done, total), spelling, report.reasons
    )
    importer = _Importer(library, into, now, report)
    done, total = 0, sum(file.size for file in found)
    for file in found:
        source = file.open()
        for _ in importer.take(file.format.read(source), file.path):
            progress("Importing", done + source.bytes_read, total)
        done += file.size
        report.files[file.format.NAME] += 1
    importer.finish()
    progress("Importing", total, total)
    library.catch_up()
    if memory_framework.NAME in report.files:
        report.automatic_notes = len(imports.automatic_notes(library.db))
    return report


class _Importer:
    def __init__(
        self,
        library: Library,
        into: Place | WorkspaceRecord | None,
        now: datetime,
        report: ImportReport,
    ) -> None:
        self._library, self._into, self._now = library, into, now
        self.report = report
        self._batch = Batch()
        self._exported: list[StoredMessage] = []
        self._exported_chars = 0
        self._described: list[tuple[SessionDetails, list[datetime]]] = []
        # Changed files carry no time, so they take that of the messages that they follow.
        self._times: dict[str, list[datetime]] = {}
        self._destination: Place | WorkspaceRecord | None = None
        self._adoption = adopting.Adoption()
        self._locate = cache(locate_logged)
        self._twins, self._host = Twins(), ""
        self._file = Path()
        self._notebook: Notebook | None = None
        self._noting: Noting | None = None
        self._mentioning: list[Noting] = []

    def take(self, items: Iterable[_Item], file: Path) -> Iterator[None]:
        """Store one file's items, yielding after each commit."""
        self._destination, self._adoption, self._times = None, adopting.Adoption(), {}
        self._twins, self._host, self._file = Twins(), "", file
        for is_said, run in groupby(items, lambda item: isinstance(item, _SAID)):
            if is_said:
                for item in run:
                    assert isinstance(item, _SAID)
                    if self._take_said(item):
                        self._flush()
                        yield
                self._flush()
            else:
                for some in _batches_of(run):
                    self._take_noted(some)
                    yield
        if self._notebook:
            with self._writing(None) as writing:
                self._close_notebook(writing)
        if self._adoption.workspaces:
            with self._writing(None) as writing:
                self._adoption.finish(writing, self.report)

    def finish(self) -> None:
        """Only now is every note there that another may name."""
        for noting in self._mentioning:
            with self._writing(None) as writing:
                noting.resolve_mentions(writing)

    def _take_said(self, item: Message | StoredMessage | SessionDetails | Skipped) -> bool:
        """Return whether the batch is full."""
        if isinstance(item, Skipped):
            self.report.reasons[item.reason] += 1
        elif isinstance(item, Message):
            prepared = recording.prepare(item, self._now)
            self._batch.add(
                prepared._replace(statements=None) if isinstance(item, Remark) else prepared
            )
            self._times[item.session] = [prepared.message.time]
        elif isinstance(item, StoredMessage):
            self._send_to(self._adoption.workspaces[item.workspace_id])
            self._exported.append(item)
            self._times.setdefault(item.session, []).append(item.time)
            self._exported_chars += len(item.text)
            return (
                len(self._exported) >= recording.BATCH_MESSAGES
                or self._exported_chars >= recording.BATCH_CHARS
            )
        else:
            if isinstance(item, ExportedSession):
                self._send_to(self._adoption.workspaces[item.workspace_id])
                times = self._times.pop(item.name, [])
            else:
                self._send_to(self._into or self._place_of(item))
                times = self._times.get(item.name, []) if item.files else []
                self._host = item.host
            self._described.append((item, times))
        return self._batch.is_full

    def _place_of(self, details: SessionDetails) -> Place:
        if not details.folder:
            return place_of_host(details.host)
        place, current = self._locate(details.folder, details.remote), self._destination
        return after_step(current, place) if isinstance(current, Place) else place

    def _send_to(self, destination: Place | WorkspaceRecord) -> None:
        if destination != self._destination:
            self._flush()
            self._destination = destination

    @contextmanager
    def _writing(self, where: Place | WorkspaceRecord | None) -> Iterator[Writing]:
        db = self._library.db
        with db.writing():
            home = self._ensure(where) if where else None
            yield Writing(self._library, reader_in(home), self._now, self.report.id)
        if home:
            self._library.catch_up(layout.shelves_read_in(home.id), BULK_TAIL)

    def _ensure(self, where: Place | WorkspaceRecord) -> WorkspaceRecord:
        db = self._library.db
        is_new, home = recognise(db, where) is None, ensure(db, where)
        if is_new:
            imports.note_workspace(db, self.report.id, home.id)
        return home

    def _went_to(self, where: Place | WorkspaceRecord) -> None:
        if where.path not in self.report.workspaces:
            self.report.workspaces.append(where.path)

    def _unheard(self, writing: Writing, batch: list[Prepared]) -> list[Prepared]:
        """Without what is stored under another id. A DSH log is of one session."""
        said, home = [item.message for item in batch], writing.reader.workspace_id
        if self._host == commits.HOST:
            heard = rebased(writing.db, home, said)
        elif self._host == dsh.HOST and said:
            since = min(message.time for message in said)
            heard = self._twins.heard(writing.db, home, said[0].session, since, said)
        else:
            return batch
        self.report.reasons.update([ALREADY_STORED] * len(heard))
        return [item for item in batch if item.message.message_id not in heard]

    def _flush(self) -> None:
        if self._exported:
            said, self._exported, self._exported_chars = self._exported, [], 0
            home = self._adoption.home(said[0].workspace_id)
            for message in self._adoption.missing(self._library.db, home, said, self.report):
                self._batch.add(recording.prepare_stored(message))
        # A folder that a session only passed through gets no workspace.
        if self._destination and (
            self._batch.items
            or (self._described and recognise(self._library.db, self._destination))
        ):
            before = self.report.messages
            with self._writing(self._destination) as writing:
                recording.record(writing, self._unheard(writing, self._batch.take()), self.report)
                for details, times in self._described:
                    recording.describe(writing, details, times)
            if self.report.messages > before:
                self._went_to(self._destination)
        self._described = []

    def _take_noted(self, items: list[_Item]) -> None:
        adoption = self._adoption
        with self._writing(self._into) as writing:
            adoption.into = writing.reader.workspace_id if self._into else ""
            for item in items:
                if isinstance(item, Header):
                    adoption.exported_at = item.exported_at
                elif isinstance(item, Notebook):
                    self._close_notebook(writing)
                    self._notebook = replace(item, place=item.place or self._sealed_place())
                elif self._notebook and isinstance(item, Note | Link | Mention):
                    self._take_note(writing, self._notebook, item)
                elif isinstance(item, ExportedSettings | ExportedTask | ExportedState | Proposal):
                    adopting_work.adopt(adoption, writing, item, self.report)
                elif isinstance(item, ExportedWorkspace):
                    adoption.workspace(writing, item)
                elif isinstance(item, Memory):
                    adoption.memory(writing, item, self.report)
                elif isinstance(item, Link):
                    adoption.link(writing, item, self.report)
                elif isinstance(item, Tombstone):
                    exclusions.bury(
                        writing.db, replace(item, workspace_id=adoption.home(item.workspace_id))
                    )
                elif isinstance(item, OffPeriod):
                    exclusions.add_off_period(
                        writing.db, replace(item, workspace_id=adoption.home(item.workspace_id))
                    )

    def _sealed_place(self) -> Place | None:
        """Notes that lie in a sealed workspace's folder must not become global."""
        db = self._library.db
        if not any(home.sealed for home in workspaces.everything(db)):
            return None
        places = (self._locate(str(folder), "") for folder in self._file.absolute().parents)
        return next((p for p in places if (home := recognise(db, p)) and home.sealed), None)

    def _take_note(self, writing: Writing, notebook: Notebook, item: Note | Link | Mention) -> None:
        where = self._into or notebook.place
        if not self._noting:
            home = self._ensure(where).id if where else ""
            self._noting = Noting(notebook, home, self._adoption, self.report)
        before = self.report.memories
        self._noting.take(writing, item)
        if where and self.report.memories > before:
            self._went_to(where)

    def _close_notebook(self, writing: Writing) -> None:
        notebook, noting = self._notebook, self._noting
        self._notebook = self._noting = None
        # A file that has been emptied gave no note, and must create no workspace.
        if notebook and not noting:
            where = self._into or notebook.place
            home = where and recognise(writing.db, where)
            if home or not where:
                noting = Noting(notebook, home.id if home else "", self._adoption, self.report)
        if noting:
            noting.archive_missing(writing)
            self._mentioning += [noting] * bool(noting.mentions)


def _batches_of(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    """As many at a time as hold the write lock only briefly."""
    some: list[_Item] = []
    chars = 0
    for item in items:
        some.append(item)
        chars += len(item.text) if isinstance(item, Memory) else 0
        if len(some) >= _MEMORIES_PER_COMMIT or chars >= _MEMORY_CHARS_PER_COMMIT:
            yield some
            some, chars = [], 0
    if some:
        yield some
