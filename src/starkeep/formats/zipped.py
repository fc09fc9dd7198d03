"""The files in a ZIP archive, read in place. Nothing is ever unpacked to the disk."""

import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from starkeep.domain.errors import BadFileError
from starkeep.formats.source import Source
from starkeep.formats.text_file import Spelling, is_bomb

_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# The library unpacks the other methods without any bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def is_zip(source: Source) -> bool:
    return source.magic in _MAGIC


def members(source: Source, suffixes: tuple[str, ...]) -> dict[Path, Callable[[], Source]]:
    """Those whose names end so. The archive stays open for as long as any of them is held."""
    try:
        archive = zipfile.ZipFile(source.path)
    except (*_DAMAGE, OSError, ValueError):
        raise source.error("is a ZIP file that is damaged or cut off. Get it again.") from None
    if "[Content_Types].xml" in archive.namelist():
        raise source.error("is an Office document. Save it as CSV or Markdown, in UTF-8.")
    wanted = {
        source.path.joinpath(*parts): entry
        for entry in archive.infolist()
        if (parts := _parts(entry)) and parts[-1].lower().endswith(suffixes)
    }
    if is_bomb(source.size, sum(entry.file_size for entry in wanted.values())):
        raise source.bomb_error()
    return {
        path: partial(Member, path, archive, entry, source.spelling)
        for path, entry in sorted(wanted.items())
    }


def _parts(entry: zipfile.ZipInfo) -> list[str]:
    """Nothing for a folder, or for the shadow that macOS adds of each file."""
    name = entry.filename.replace("\\", "/")
    parts = [part for part in PurePosixPath(name).parts if part.strip("./")]
    return [] if name.endswith("/") or "__MACOSX" in parts else parts


class Member(Source):
    """Its path is the archive's, followed by its name there."""

    def __init__(
        self, path: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, spelling: Spelling
    ) -> None:
        self._archive, self._entry = archive, entry
        super().__init__(path, spelling)
        self.root = Path(archive.filename or path)

    def _measure(self) -> tuple[int, float]:
        return self._entry.file_size, time.mktime((*self._entry.date_time, 0, 0, -1))

    def check_packing(self) -> None:
        if self.is_compressed or is_zip(self):
            raise self.error("is packed a second time. Unpack the outer file, and import that.")

    @contextmanager
    def _file(self) -> Iterator[IO[bytes]]:
        if self._entry.flag_bits & _ENCRYPTED:
            raise self._unpack_first("needs a password")
        if self._entry.compress_type not in _METHODS:
            raise self._unpack_first("is packed by an unusual method")
        try:
            with self._archive.open(self._entry) as file:
                yield file
        except _DAMAGE as error:
            raise self.error(f"is damaged: {error or 'it is cut off'}.") from None

    def _unpack_first(self, problem: str) -> BadFileError:
        return self.error(f"{problem}. Unpack it yourself, and import the folder.")
