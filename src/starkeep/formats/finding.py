"""From the paths that a person names to files that are known to be readable to their end."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from starkeep.domain.clock import EPOCH, moment
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.memories import Link, Memory
from starkeep.domain.messages import Message
from starkeep.formats import archive, claude_code, codex, dsh, nebula
from starkeep.formats.exported import Exported
from starkeep.formats.reading import Item
from starkeep.formats.source import Source
from starkeep.memory.cleaning import clean_memory

_SUFFIXES = (".jsonl", ".json", ".zst", ".zstd")


class Format(Protocol):
    NAME: str

    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterator[Item | Exported]: ...


FORMATS: list[Format] = [archive, dsh, codex, claude_code, nebula]


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    format: Format
    size: int
    started: datetime


def find_files(
    paths: Iterable[Path], progress: Callable[[int, int], None]
) -> tuple[list[Found], list[str]]:
    """Return the files, oldest first, and why some in a folder were passed over.

    A file named outright must be sound. Reading it here, before anything is written, is what lets
    a bad one change nothing.
    """
    named = {file: path for path in paths for file in _files(path)}
    found, passed_over = [], []
    for done, (file, given) in enumerate(named.items()):
        progress(done, len(named))
        try:
            if checked := _check(file, strict=file == given):
                found.append(checked)
        except BadFileError as error:
            if file == given:
                raise
            passed_over.append(str(error))
    if not found:
        raise BadFileError(passed_over[0] if passed_over else _nothing_in(paths))
    # In order of time, so that a correction finds what it corrects.
    return sorted(found, key=lambda file: file.started), passed_over


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.suffix in _SUFFIXES and file.is_file())
    return sorted(file for file in files if not dsh.is_outdated(file))


def _nothing_in(paths: Iterable[Path]) -> str:
    return f"Found nothing to import in {', '.join(map(str, paths))}. {_known()}"


def _known() -> str:
    return f"Starkeep reads: {', '.join(known.NAME for known in FORMATS)}."


def _check(path: Path, *, strict: bool) -> Found | None:
    source = Source(path)
    known = next((known for known in FORMATS if known.recognises(source)), None)
    if known is None:
        # Hosts keep settings and caches beside their logs, and nobody expects those imported.
        if not strict:
            return None
        source.check_text()
        raise source.error(f"is in no format that Starkeep knows. {_known()}")
    started = None
    for item in known.read(source):
        if isinstance(item, Message) and item.time and not started:
            started = moment(item.time)
        try:
            if isinstance(item, Memory):
                clean_memory(item).check()
            elif isinstance(item, Link):
                item.check()
        except InvalidInputError as error:
            what = f"memory {item.id!r:.60}" if isinstance(item, Memory) else "link"
            raise source.error(f"has a {what} that cannot be stored. {error}") from None
    return Found(path, known, source.size, started or EPOCH)
