"""Keeping this machine's files true to the store. Every step can be repeated after a crash.

The store says which records each file number holds. So a file that is missing, damaged or holds
erased text is simply written again.
"""

from collections.abc import Callable

from starkeep.domain.errors import InvalidInputError
from starkeep.formats.exported import ExportedWorkspace
from starkeep.memory.places import FOLDER, REMOTE
from starkeep.memory.tombstones import Tombstones
from starkeep.recall.library import Library
from starkeep.store import syncing, workspaces
from starkeep.store.syncing import Entry, KnownFile, Share
from starkeep.sync import ledger, lines
from starkeep.sync.folder import ShareFolder, SyncFile
from starkeep.sync.ledger import Ledger
from starkeep.text.erasing import flat_json

FILE_CHARS = 2_000_000
# So many small files in a row become one, so that frequent syncs leave few.
SMALL_FILES = 32
_SMALL_BYTES = 250_000
_PAGE = 200


class Sender:
    def __init__(self, library: Library, share: Share) -> None:
        self._library, self._db, self._share = library, library.db, share
        self._home, self._folder = share.workspace_id, ShareFolder(share.folder, share.id)

    def send(self, progress: Callable[[], None]) -> int:
        """Returns how many records were new."""
        present = self._folder.machines()
        for carrier in set(syncing.carriers(self._db, self._home)) - set(present):
            syncing.take_over(self._db, self._home, carrier)
        self._find_stale()
        for first, last in self._to_mend():
            self._rewrite(first, last)
        sent, keys = 0, syncing.unsent(self._db, self._home)[::-1]
        # The first file tells other machines of the workspace, even if it is empty.
        while keys or not present:
            sent += self._write_next(keys)
            present = [self._share.machine]
            progress()
        self._compact()
        return sent

    def holders(self) -> list[str]:
        """The other machines whose files still hold what has been erased."""
        known = syncing.files(self._db, self._home).values()
        machines = {file.name.partition("/")[0] for file in known if file.stale}
        return sorted(machines - {self._share.machine})

    def _find_stale(self) -> None:
        if not (count := syncing.count_cuts(self._db)):
            return
        known, cuts = syncing.files(self._db, self._home), None
        for file in self._folder.files():
            had = known.get(file.name, KnownFile(file.name, file.size))
            if had.searched != count and (content := self._folder.read(file)):
                if cuts is None:
                    cuts = syncing.cuts(self._db)
                    self._folder.remove_strays(self._share.machine)
                is_stale = self._holds_erased(file, content, cuts)
                syncing.put_file(self._db, self._home, had._replace(searched=count, stale=is_stale))

    def _holds_erased(
        self, file: SyncFile, content: list[bytes], cuts: dict[str, set[str]]
    ) -> bool:
        try:
            versions = lines.versions_in(content)
        except InvalidInputError:
            return False
        if any(not cuts.get(version.key, set()) <= set(version.cuts) for version in versions):
            return True
        # The file may have what the store has since let go, such as old tool output.
        erased, own = Tombstones(self._db, ""), content * (file.machine == self._share.machine)
        return any(erased.phrases_in(flat_json(line.decode(errors="replace"))) for line in own)

    def _to_mend(self) -> list[tuple[int, int]]:
        known, own = syncing.files(self._db, self._home), self._folder.files_of(self._share.machine)
        spans, reached = [], 0
        for file in own:
            had = known.get(file.name)
            is_sound = bool(had and had.taken and had.size == file.size) or self._folder.read(file)
            if not is_sound or (had and had.stale):
                spans.append((file.first, file.last))
            spans += [(number, number) for number in range(reached + 1, file.first)]
            reached = max(reached, file.last)
        numbered = next(s.files for s in syncing.shares(self._db) if s.workspace_id == self._home)
        return sorted({*spans, *((n, n) for n in range(reached + 1, numbered + 1))})

    def _write_next(self, keys: list[str]) -> int:
        with ledger.opened(self._library) as book:
            if not (share := book.shares.get(self._home)):
                keys.clear()
                return 0
            own = self._folder.files_of(share.machine)
            number = share.files = max([share.files, *(file.last for file in own)]) + 1
            body: list[str] = []
            while keys and sum(map(len, body)) < FILE_CHARS:
                page = [keys.pop() for _ in range(min(_PAGE, len(keys)))]
                found = syncing.by_keys(self._db, page)
                entries = [found[key] for key in page if key in found]
                body += self._lines(book, entries)
                for entry in (e for e in entries if e.workspace_id == self._home):
                    entry.first_file, entry.last_file = entry.first_file or number, number
                    entry.unsent, entry.carrier = False, ""
                syncing.put_entries(self._db, entries)
            syncing.put_share(self._db, share)
            content, count = self._framed(book, body), syncing.count_cuts(self._db)
        self._write(number, number, content, count)
        return len(body)

    def _rewrite(self, first: int, last: int) -> None:
        with ledger.opened(self._library) as book:
            if self._home not in book.shares:
                return
            entries = syncing.in_files(self._db, self._home, first, last)
            content = self._framed(book, self._lines(book, entries))
            count = syncing.count_cuts(self._db)
            own = self._folder.files_of(self._share.machine)
        new = self._write(first, last, content, count)
        replaced = [f for f in own if first <= f.first and f.last <= last and f.name != new.name]
        for file in replaced:
            self._folder.remove(file)
        syncing.forget_files(self._db, self._home, [file.name for file in replaced])

    def _compact(self) -> None:
        known, small = syncing.files(self._db, self._home), []
        for file in reversed(self._folder.files_of(self._share.machine)):
            if file.size > _SMALL_BYTES or not (file.name in known and known[file.name].taken):
                break
            small.append(file)
        if len(small) >= SMALL_FILES:
            self._rewrite(small[-1].first, max(file.last for file in small))

    def _lines(self, book: Ledger, entries: list[Entry]) -> list[str]:
        notices = syncing.notices(self._db, self._home)
        current = book.current([entry for entry in entries if entry.type != "erasure"])
        return [
            lines.record_line(entry, current[entry.key])
            if entry.key in current
            else lines.notice_line(notices[entry.key])
            for entry in entries
            if entry.workspace_id == self._home and (entry.key in current or entry.key in notices)
        ]

    def _framed(self, book: Ledger, body: list[str]) -> list[str]:
        described = None
        if workspace := workspaces.get(self._db, self._home):
            keys = workspaces.keys_of(self._db, self._home)
            portable = tuple(key for key in keys if key.startswith((REMOTE, FOLDER)))
            described = ExportedWorkspace(
                self._share.id, workspace.name, workspace.path, keys=portable
            )
        return lines.framed(described, book.latest_erasures(self._home), body)

    def _write(self, first: int, last: int, content: list[str], count: int) -> SyncFile:
        file = self._folder.write(self._share.machine, first, last, content)
        syncing.put_file(self._db, self._home, KnownFile(file.name, file.size, True, count))
        return file
