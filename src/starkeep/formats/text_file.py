"""A file to import, as text: plain or compressed with zstd, in the encoding that was named."""

import codecs
import io
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.memories import check_choice
from starkeep.system.paths import openable

MIB = 1024 * 1024
# Chats shrink 5 to 20 times, and repetitive logs some tens of times.
MAX_PACKING = 200
TORN = "is cut off inside a character."
_ALWAYS_UNPACKED_BYTES = 32 * MIB
_OPENING_BYTES = 64 * 1024
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BOM = "\ufeff"


class Spelling:
    """What the owner says about files that cannot say it themselves."""

    def __init__(self, encoding: str = "UTF-8", dates: str = "") -> None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError, TypeError):
            raise InvalidInputError(
                f"{encoding!r:.40} is not an encoding. Name one such as gbk or utf-16."
            ) from None
        if dates:
            check_choice("order of dates", dates, ("day-first", "month-first"))
        self.encoding = encoding
        self.day_first = dates == "day-first" if dates else None


def is_bomb(packed_bytes: int, unpacked_bytes: int) -> bool:
    return unpacked_bytes > max(_ALWAYS_UNPACKED_BYTES, MAX_PACKING * packed_bytes)


class TextFile:
    """Holds no handle: each way of reading opens the file anew. Failures are `BadFileError`."""

    def __init__(self, path: Path, spelling: Spelling | None = None) -> None:
        self.path = path
        self.spelling = spelling or Spelling()
        self.root = path.parent
        """The folder that the owner named, or else the file's own."""
        self.bytes_read = 0
        """How far the latest reading has come, out of `size`."""
        with self._naming_os_errors():
            size, modified = self._measure()
            with self._file() as file:
                self.magic = file.read(len(_ZSTD_MAGIC))
        self.is_compressed = self.magic == _ZSTD_MAGIC
        if not size:
            raise self.error("is empty.")
        self.size = size
        """Bytes on disk."""
        self.modified = datetime.fromtimestamp(max(modified, 0), UTC)

    def _measure(self) -> tuple[int, float]:
        status = openable(self.path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise self.error("is a folder, not a file.")
        if not stat.S_ISREG(status.st_mode):
            raise self.error("is a pipe or a device. Save its content to a file first.")
        return status.st_size, status.st_mtime

    def _file(self) -> AbstractContextManager[IO[bytes]]:
        return openable(self.path).open("rb")

    def error(self, problem: str) -> BadFileError:
        """Return an error that reads as the file's name followed by `problem`."""
        return BadFileError(f"{self.path} {problem}")

    @cached_property
    def opening(self) -> str:
        """The first 64 KiB as text, for recognition. Never raises."""
        with suppress(BadFileError), self._open() as stream:
            opening = stream.read(_OPENING_BYTES)
            return opening.decode(self.spelling.encoding, "replace").removeprefix(_BOM)
        return ""

    def check_text(self) -> None:
        """Raise if the file opens with anything but text: why no reader recognised it."""
        with self._open() as stream:
            opening = stream.read(_OPENING_BYTES)
        try:
            # Incremental, because the opening can end inside a character.
            text = codecs.getincrementaldecoder(self.spelling.encoding)().decode(opening)
        except UnicodeError:
            raise self.error(self.not_text) from None
        if "\0" in text:
            raise self.error(f"has NUL bytes, so it {self.not_text}")
        if not text.removeprefix(_BOM).strip() and len(opening) < _OPENING_BYTES:
            raise self.error("is empty.")

    def check_packing(self) -> None:
        """Refuse, without parsing any of it, what would unpack to far more than its size."""
        if not self.is_compressed:
            return
        with self._open() as stream:
            unpacked = 0
            while chunk := stream.read(MIB):
                if is_bomb(self.size, unpacked := unpacked + len(chunk)):
                    raise self.bomb_error()

    def bomb_error(self) -> BadFileError:
        return self.error(
            f"unpacks to over {MAX_PACKING} times its size. If you trust it, unpack it yourself."
        )

    @property
    def not_text(self) -> str:
        return (
            f"is not {self.spelling.encoding} text. Save it as UTF-8, or name its encoding, "
            "as in --encoding utf-16 or --encoding gbk."
        )

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The content, with every kind of line end as a line feed."""
        self.check_text()
        # This codec drops a byte-order mark.
        encoding = "utf-8-sig" if self._is_utf8 else self.spelling.encoding
        try:
            with self._open() as stream, io.TextIOWrapper(stream, encoding) as text:
                yield text
        except UnicodeDecodeError as error:
            is_torn = error.reason == "unexpected end of data"
            raise self.error(TORN if is_torn else self.not_text) from None

    def whole_text(self, max_bytes: int) -> str:
        pieces, length = [], 0
        with self.text() as text:
            # A read sets aside all that it asks for, and Windows charges that at once.
            while max(self.size, length) <= max_bytes and (piece := text.read(MIB)):
                pieces.append(piece)
                length += len(piece)
        if max(self.size, length) > max_bytes:
            raise self.error(f"holds over {max_bytes // MIB} MiB. Split it.")
        return "".join(pieces)

    @cached_property
    def _is_utf8(self) -> bool:
        return codecs.lookup(self.spelling.encoding).name in ("utf-8", "utf-8-sig")

    def lines(self, max_bytes: int, start: int = 0) -> Iterator[tuple[int, bytes, int]]:
        """Each that is not blank, in UTF-8, with its number and the offset of its end."""
        end = start
        with self._undecoded(start) if self._is_utf8 else self.text() as text:
            for number, read in enumerate(iter(lambda: text.readline(max_bytes + 1), ""), 1):
                if len(read) > max_bytes:
                    raise self.error(f"has over {max_bytes // MIB} MiB on line {number}.")
                line = read.encode("latin-1" if self._is_utf8 else "utf-8")
                end += len(line)
                if line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, line, end

    @contextmanager
    def _undecoded(self, start: int) -> Iterator[IO[str]]:
        """A character for each byte: offsets hold, and a torn line spoils no other."""
        with self._open(start) as stream, io.TextIOWrapper(stream, "latin-1", newline="") as text:
            yield text

    @contextmanager
    def _open(self, start: int = 0) -> Iterator[IO[bytes]]:
        with self._naming_os_errors(), self._file() as file:
            self.bytes_read = 0
            yield io.BufferedReader(_Content(self, file, start))

    @contextmanager
    def _naming_os_errors(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise self.error("does not exist.") from None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}.") from None


class _Content(io.RawIOBase):
    """A file's bytes, decompressed if need be, with its source's progress kept up to date."""

    def __init__(self, source: TextFile, file: IO[bytes], start: int) -> None:
        self._source = source
        self._file = file
        self._stream: Any = file
        self._damage: tuple[type[Exception], ...] = ()
        if source.is_compressed:
            import zstandard

            self._stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            self._damage = (zstandard.ZstdError,)
        self._stream.seek(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            # Stops at the end of a frame, so that damage costs none of the frames before it.
            count: int = self._stream.readinto1(buffer)
        except self._damage as error:
            raise self._source.error(f"is damaged: {error}.") from None
        self._source.bytes_read = min(self._file.tell(), self._source.size)
        return count
