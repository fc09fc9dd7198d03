"""From the paths that a person names to files that are known to be readable to their end."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Protocol

from starkeep.domain.clock import EPOCH, moment
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message
from starkeep.formats import archive, claude_code, codex, dsh, zipped
from starkeep.formats.exported import Exported
from starkeep.formats.notes import Noted
from starkeep.formats.readers import (
    chatgpt,
    claude_ai,
    claude_ai_memories,
    claude_ai_projects,
    commits,
    markdown,
    mem0,
    memory_framework,
    nebula,
    plain_csv,
    plain_json,
    server_memory,
)
from starkeep.formats.reading import Item
from starkeep.formats.source import JSON_SUFFIXES, Source
from starkeep.formats.text_file import Spelling
from starkeep.memory.cleaning import clean_memory
from starkeep.system.paths import is_inside, openable

_UNKNOWN_FILE = "file in no known format"
_LOOSE_FILE = "other file in a repository, or beside logs or an export (name it to import it)"
_LINK_OUT = "link to a file outside the folder"

_SUFFIXES = (
    *(*JSON_SUFFIXES, ".zst", ".zstd", ".zip"),
    *(*markdown.SUFFIXES, *plain_csv.SUFFIXES, *memory_framework.SUFFIXES),
)
_NOT_SEARCHED = {"node_modules", "site-packages", ".venv", ".obsidian", ".trash", "__MACOSX"}
# As far as Claude Code follows one instruction file to another.
_MAX_HOPS = 4
_LAST = datetime.max.replace(tzinfo=UTC)


class Format(Protocol):
    NAME: str

    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterator[Item | Noted | Exported]: ...


# The stricter a format is, the earlier it is asked.
FORMATS: list[Format] = [
    *(commits, memory_framework, archive, dsh, codex, claude_code, nebula, server_memory),
    *(markdown, chatgpt, claude_ai, claude_ai_memories, claude_ai_projects, mem0),
    *(plain_json, plain_csv),
]


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    format: Format
    size: int
    open: Callable[[], Source]
    started: datetime = EPOCH


def find_files(
    paths: Iterable[Path],
    progress: Callable[[int, int], None],
    spelling: Spelling | None = None,
    skipped: Counter[str] | None = None,
) -> tuple[list[Found], list[str]]:
    """Return the files, oldest first, and why some in a folder could not be read.

    A file named outright must be sound. Reading it here, before anything is written, is what lets
    a bad one change nothing. `skipped` counts the files that were passed over on purpose.
    """
    listed, search = list(paths), _Search(spelling, Counter() if skipped is None else skipped)
    for path in listed:
        search.add(path)
    found = search.checked(progress)
    if not found:
        nothing = f"Found nothing to import in {', '.join(map(str, listed))}. {_known()}"
        raise BadFileError(search.problems[0] if search.problems else nothing)
    # In order of time, so that a correction finds what it corrects.
    return sorted(found, key=lambda file: file.started), search.problems


class _Search:
    def __init__(self, spelling: Spelling | None, skipped: Counter[str]) -> None:
        self._spelling, self._skipped = spelling, skipped
        self.problems: list[str] = []
        self._found: dict[Path, Found] = {}
        self._named: set[Path] = set()

    def add(self, path: Path) -> None:
        if path.is_dir():
            listed = _files_in(path)
            # A cloned repository can hold a link to any of the owner's files.
            own = [f for f in listed if not openable(f).is_symlink() or is_inside(f, path)]
            self._skipped.update([_LINK_OUT] * (len(listed) - len(own)))
            files = {file: partial(self._source, file, path) for file in own}
            self._take_all(self._among(files), is_named=False)
            return
        opener = partial(self._source, path, path.parent)
        if zipped.is_zip(source := opener()):
            inside = self._among(zipped.members(source, _SUFFIXES))
            if not inside:
                raise source.error(
                    f"holds nothing to import. {' '.join(self.problems) or _known()}"
                )
            self._take_all(inside, is_named=True)
        else:
            self._take_all([_recognised(opener) or _refuse(source)], is_named=True)

    def _source(self, path: Path, root: Path) -> Source:
        source = Source(path, self._spelling)
        source.root = root
        return source

    def _among(self, files: Mapping[Path, Callable[[], Source]]) -> list[Found]:
        found = []
        for path, opener in files.items():
            try:
                if path.suffix.lower() == ".zip":
                    raise opener().error(
                        "is a ZIP file inside something else. Import it by itself."
                    )
                if known := _recognised(opener):
                    found.append(known)
                else:
                    self._skipped[_UNKNOWN_FILE] += 1
            except BadFileError as error:
                self.problems.append(str(error))
        wanted = _meant(found)
        self._skipped.update([_LOOSE_FILE] * (len(found) - len(wanted)))
        return wanted

    def _take_all(self, files: list[Found], *, is_named: bool) -> None:
        self._found |= {file.path.absolute(): file for file in files}
        self._named |= {file.path.absolute() for file in files if is_named}

    def checked(self, progress: Callable[[int, int], None]) -> list[Found]:
        sound, done, total = [], 0, sum(file.size for file in self._found.values())
        waiting = [(file, 0) for file in self._found.values()]
        for file, hops in waiting:
            try:
                source, started = file.open(), None
                for time in _checked_times(file, source):
                    started = started or time
                    progress(min(done + source.bytes_read, total), total)
                sound.append(replace(file, started=started or EPOCH))
                if file.format is markdown and hops < _MAX_HOPS:
                    waiting += [(other, hops + 1) for other in self._pulled_in(source)]
            except BadFileError as error:
                if file.path.absolute() in self._named:
                    raise
                self.problems.append(str(error))
            done += file.size
        return sound

    def _pulled_in(self, source: Source) -> Iterator[Found]:
        for path in markdown.pulled_in(source):
            if path.absolute() not in self._found and (size := path.stat().st_size):
                found = Found(path, markdown, size, partial(self._source, path, source.root))
                self._found[path.absolute()] = found
                yield found


def _files_in(folder: Path) -> list[Path]:
    if folder.name == ".git":
        return [commits.marker(folder)]
    found, top = [], openable(folder, to_any_depth=True)
    for walked, folders, names in os.walk(top):
        parent = folder / Path(walked).relative_to(top)
        found += [commits.marker(Path(parent, ".git"))] * (".git" in (*folders, *names))
        folders[:] = [name for name in folders if name != ".git" and name not in _NOT_SEARCHED]
        files = (Path(parent, name) for name in names if name.lower().endswith(_SUFFIXES))
        found += [f for f in files if openable(f).is_file() and not dsh.is_outdated(openable(f))]
    return sorted(f for f in found if openable(f).exists() and openable(f).stat().st_size)


def _meant(found: list[Found]) -> list[Found]:
    """A project's READMEs and test data, and a host's caches, are nobody's memory."""
    repositories = {commits.checkout(file.path) for file in found if file.format is commits}
    are_all_loose = all(file.format in (markdown, plain_json, plain_csv) for file in found)

    def is_meant(file: Found) -> bool:
        if file.format is markdown:
            return markdown.is_for_agents(file.path)
        is_own = repositories.isdisjoint(file.path.absolute().parents)
        return file.format is commits or (is_own and file.format not in (plain_json, plain_csv))

    return found if are_all_loose else list(filter(is_meant, found))


def _known() -> str:
    return f"Starkeep reads: {', '.join(sorted((f.NAME for f in FORMATS), key=str.lower))}."


def _recognised(opener: Callable[[], Source]) -> Found | None:
    source = opener()
    source.check_packing()
    # A tool's result or a model's table reaches people in a chat, from where they copy it.
    if source.opening.lstrip().startswith("```") and not markdown.recognises(source):
        raise source.error("is wrapped in a Markdown fence. Remove the two lines with ```.")
    known = next((known for known in FORMATS if known.recognises(source)), None)
    return Found(source.path, known, source.size, opener) if known else None


def _refuse(source: Source) -> Found:
    """Raise with the likeliest reason why no reader knew the file."""
    if source.opening.startswith(memory_framework.MAGIC):
        raise source.error(f"is a database, and not Memory Framework's. {_known()}")
    source.check_text()
    if source.is_json:
        first = next(source.records(strict=True), None)
        if first is None:
            raise source.error("is an empty list.")
        raise source.error(f'is in no format that Starkeep knows, and has no "text". {_known()}')
    raise source.error(f"is in no format that Starkeep knows. {_known()}")


def _checked_times(file: Found, source: Source) -> Iterator[datetime | None]:
    """Read it all, yielding now and then. The first time yielded is when the file began."""
    if file.format is memory_framework:
        # After DSH's logs, which have the same messages with their true ids and times.
        yield _LAST
    started = False
    for count, item in enumerate(file.format.read(source)):
        if isinstance(item, Message) and item.time and not started:
            started = True
            yield moment(item.time)
        elif not count % 1000:
            yield None
        try:
            if isinstance(item, Memory):
                clean_memory(item).check()
            elif isinstance(item, Link):
                item.check()
        except InvalidInputError as error:
            what = f"memory {item.id!r:.60}" if isinstance(item, Memory) else "link"
            raise source.error(f"has a {what} that cannot be stored. {error}") from None
