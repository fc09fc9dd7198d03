"""A file to import: JSON or JSON Lines in UTF-8, plain or compressed with zstd."""

import codecs
import io
import json
import stat
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from starkeep.domain.errors import BadFileError

Record = dict[str, Any]

_MIB = 1024 * 1024
# For one line or one document. A line with pasted screenshots reaches tens of MiB.
MAX_VALUE_BYTES = 256 * _MIB
_HEAD_LINE_BYTES = 16 * _MIB
_HEAD_LINES = 20
_OPENING_BYTES = 64 * 1024
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ENCODING = "utf-8-sig"
_NOT_UTF8 = "is not UTF-8 text. If it is JSON in another encoding, save it as UTF-8."


class Source:
    """Holds no handle: each way of reading opens the file anew. Failures are `BadFileError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0
        """Where the line of the record that `records` gave last ends, in the plain content."""
        self.bytes_read = 0
        """How far the latest reading has come, out of `size`."""
        self.line_number = 0
        """The line of the record that `records` gave last."""
        with self._naming_os_errors():
            status = path.stat()
            if stat.S_ISDIR(status.st_mode):
                raise self.error("is a folder, not a file.")
            if not stat.S_ISREG(status.st_mode):
                raise self.error("is a pipe or a device. Save its content to a file first.")
            with path.open("rb") as file:
                self._compressed = file.read(len(_ZSTD_MAGIC)) == _ZSTD_MAGIC
        if not status.st_size:
            raise self.error("is empty.")
        self.size = status.st_size
        """Bytes on disk."""
        self.modified = datetime.fromtimestamp(max(status.st_mtime, 0), UTC)

    def error(self, problem: str) -> BadFileError:
        """Return an error that reads as the file's name followed by `problem`."""
        return BadFileError(f"{self.path} {problem}")

    @cached_property
    def opening(self) -> str:
        """The first 64 KiB as text, for recognition. Never raises."""
        with suppress(BadFileError), self._open() as stream:
            return stream.read(_OPENING_BYTES).decode(_ENCODING, "replace")
        return ""

    @cached_property
    def head(self) -> list[Record]:
        """The records among the first few lines, for recognition. Never raises."""
        return list(self._head())

    @cached_property
    def first(self) -> Record:
        """The first record of the head, without reading the others."""
        with closing(self._head()) as records:
            return next(records, {})

    def _head(self) -> Generator[Record, None, None]:
        with suppress(BadFileError):
            for number, line, _ in islice(self._lines(_HEAD_LINE_BYTES), _HEAD_LINES):
                with suppress(BadFileError):
                    yield self._record(line, number)

    def check_text(self) -> None:
        """Raise if the file opens with anything but UTF-8 text: why no reader recognised it."""
        with self._open() as stream:
            opening = stream.read(_OPENING_BYTES)
        try:
            # Incremental, because the opening can end inside a character.
            text = codecs.getincrementaldecoder(_ENCODING)().decode(opening)
        except UnicodeDecodeError:
            raise self.error(_NOT_UTF8) from None
        if "\0" in text:
            raise self.error(_NOT_UTF8)
        if not text.strip():
            raise self.error("is empty.")

    def records(self, *, strict: bool = False, start: int = 0) -> Iterator[Record]:
        """Yield the object on each line that is not blank, from the offset `start` on.

        A broken line gives an empty record, or nothing if it is the last and has no line end:
        its host may still be writing it. With `strict`, both are errors.
        """
        for number, line, end in self._lines(MAX_VALUE_BYTES, start):
            self.line_number = number
            try:
                record = self._record(line, number)
            except _BrokenJsonError:
                if number == 1:
                    self.check_text()
                if strict:
                    raise
                if not line.endswith(b"\n"):
                    return
                record = {}
            self.offset = end
            yield record

    def document(self) -> Any:
        """Return the whole file as one JSON value."""
        self.check_text()
        with self._open() as stream:
            content = stream.read(MAX_VALUE_BYTES + 1)
        if len(content) > MAX_VALUE_BYTES:
            raise self.error(f"holds over {MAX_VALUE_BYTES // _MIB} MiB of JSON. Split it.")
        return self._parse(content, 1)

    def _record(self, line: bytes, number: int) -> Record:
        value = self._parse(line.rstrip(), number)
        if not isinstance(value, dict):
            raise _BrokenJsonError(f"{self.path} has no JSON object on line {number}.")
        return value

    def _parse(self, content: bytes, first_line: int) -> Any:
        try:
            return json.loads(content.decode(_ENCODING))
        except UnicodeDecodeError as error:
            line = first_line + error.object.count(b"\n", 0, error.start)
            # A write that stops inside a character says nothing about the file's encoding.
            torn = error.end == len(error.object) or error.object.startswith(b'{"', error.end)
            failure = _BrokenJsonError if torn else BadFileError
            problem = "is cut off inside a character." if torn else _NOT_UTF8
            raise failure(f"{self.path}, line {line}, {problem}") from None
        except json.JSONDecodeError as error:
            place = f"line {first_line + error.lineno - 1}, column {error.colno}"
            cut_off = error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg
            cause = "it is cut off" if cut_off else error.msg.removesuffix(" at").lower()
            raise _BrokenJsonError(f"{self.path} is not valid JSON at {place}: {cause}.") from None
        except ValueError:
            raise _BrokenJsonError(f"{self.path} holds a number with too many digits.") from None
        except RecursionError:
            raise self.error(f"is nested too deeply, from line {first_line} on.") from None

    def _lines(self, max_bytes: int, start: int = 0) -> Iterator[tuple[int, bytes, int]]:
        """Each with its number and the offset of its end."""
        end = start
        with self._open(start) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(max_bytes + 1), b""), 1):
                if len(line) > max_bytes:
                    raise self.error(f"has over {max_bytes // _MIB} MiB on line {number}.")
                end += len(line)
                if line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, line, end

    @contextmanager
    def _open(self, start: int = 0) -> Iterator[io.BufferedIOBase]:
        with self._naming_os_errors(), self.path.open("rb") as file:
            self.bytes_read = 0
            yield io.BufferedReader(_Content(self, file, start, compressed=self._compressed))

    @contextmanager
    def _naming_os_errors(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise self.error("does not exist.") from None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}.") from None


class _BrokenJsonError(BadFileError):
    """Damage that a log can have on one line while the others are sound."""


class _Content(io.RawIOBase):
    """A file's bytes, decompressed if need be, with its source's progress kept up to date."""

    def __init__(
        self, source: Source, file: io.BufferedReader, start: int, *, compressed: bool
    ) -> None:
        self._source = source
        self._file = file
        self._stream: Any = file
        self._damage: tuple[type[Exception], ...] = ()
        if compressed:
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
