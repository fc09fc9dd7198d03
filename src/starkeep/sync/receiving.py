"""Reading the files that are new: erasures first, then each machine's records in its own order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby

from starkeep.domain.errors import InvalidInputError
from starkeep.recall import layout
from starkeep.recall.library import BULK_TAIL, Library
from starkeep.store import syncing
from starkeep.store.syncing import KnownFile, Notice, Share
from starkeep.sync import erasures, intake_memories, intake_messages, intake_tasks, ledger, lines
from starkeep.sync.folder import ShareFolder, SyncFile
from starkeep.sync.intake import Counts, Intake, NotYetError
from starkeep.sync.lines import Line

_MESSAGES_PER_COMMIT = 1000
_RECORDS_PER_COMMIT = 100
_TAKERS: dict[str, Callable[[Intake, Line], None]] = {
    "session": intake_messages.take_session,
    "task": intake_tasks.take_task,
    "memory": intake_memories.take_memory,
    "link": intake_memories.take_link,
    "proposal": intake_tasks.take_proposal,
}


class Receiver:
    def __init__(self, library: Library, share: Share, counts: Counts) -> None:
        self._library, self._db, self._share, self._counts = library, library.db, share, counts
        self._folder = ShareFolder(share.folder, share.id)
        self._files = self._folder.files()
        known = syncing.files(self._db, share.workspace_id)
        gone = known.keys() - {file.name for file in self._files}
        syncing.forget_files(self._db, share.workspace_id, list(gone))
        self.waiting = {
            file
            for file in self._files
            if not ((had := known.get(file.name)) and had.taken and had.size == file.size)
        }
        """The files that have not been taken in whole."""
        self.problems: dict[SyncFile, str] = {}
        self._left: dict[SyncFile, list[Line]] = {}
        """Of each file that has been read, the records that wait for others."""

    def obey_erasures(self) -> None:
        """Out of turn, so that none waits for a late file."""
        for file in (file for file in self._files if file in self.waiting):
            with self._noting_problem(file):
                content = self._folder.read(file)
                for notice in lines.notices_in(content) if content else ():
                    self._obey(file, notice)

    def _obey(self, file: SyncFile, notice: Notice) -> None:
        with ledger.opened(self._library) as book:
            is_known = syncing.by_keys(self._db, [notice.id])
            if self._share.workspace_id in book.shares and not is_known:
                carrier = file.machine * (file.machine != self._share.machine)
                self._counts.erased += erasures.obey(book, self._share, notice, carrier)

    @contextmanager
    def _noting_problem(self, file: SyncFile) -> Iterator[None]:
        """A file that cannot be taken holds up only the later files of its machine."""
        try:
            yield
        except InvalidInputError as error:
            self.problems[file] = str(error)

    def take_files(self, progress: Callable[[], None]) -> bool:
        """Returns whether it got anywhere, in which case what waited may now go in."""
        advanced = False
        for _, files in groupby(self._files, lambda file: file.machine):
            reached = 0
            for file in files:
                if file.first > reached + 1:
                    break
                if file in self.waiting and file not in self.problems:
                    with self._noting_problem(file):
                        advanced |= self._take(file)
                    progress()
                if file not in self.waiting or file in self._left:
                    reached = max(reached, file.last)
        return advanced

    def _take(self, file: SyncFile) -> bool:
        is_first = file not in self._left
        todo = self._read(file) if is_first else self._left[file]
        if todo is None:
            return False
        left = self._left[file] = []
        for is_said, run in groupby(todo, lambda line: line.type == "message"):
            some, size = list(run), _MESSAGES_PER_COMMIT if is_said else _RECORDS_PER_COMMIT
            for start in range(0, len(some), size):
                left += self._take_some(file, some[start : start + size])
        if not left:
            syncing.put_file(
                self._db, self._share.workspace_id, KnownFile(file.name, file.size, True)
            )
            self.waiting.discard(file)
        self._library.catch_up(layout.shelves_read_in(self._share.workspace_id), BULK_TAIL)
        return is_first or len(left) < len(todo)

    def _read(self, file: SyncFile) -> list[Line] | None:
        """None while it is incomplete, or written after an erasure that has not arrived."""
        if (content := self._folder.read(file)) is None:
            return None
        known = syncing.notices(self._db, self._share.workspace_id)
        needed = erasures.with_forerunners(known, lines.erasures_needed(content))
        return lines.records_in(content) if needed <= known.keys() else None

    def _take_some(self, file: SyncFile, some: list[Line]) -> list[Line]:
        ready, left = intake_messages.analysed(self._db, some), []
        with ledger.opened(self._library) as book:
            if self._share.workspace_id not in book.shares:
                return some
            intake = Intake(book, self._share, file.machine, self._counts)
            if some[0].type == "message":
                intake_messages.take_messages(intake, some, ready)
                return []
            for line in some:
                try:
                    _TAKERS[line.type](intake, line)
                except NotYetError:
                    left.append(line)
            intake.erase()
        return left
