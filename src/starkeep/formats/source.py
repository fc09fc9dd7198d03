"""A file to import: text, mostly JSON, that is plain or compressed with zstd."""

import codecs
import io
import json
import stat
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any

from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.memories import check_choice
from starkeep.system.paths import openable, real_path

Record = dict[str, Any]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
MIB = 1024 * 1024
# For one line, one item of a list or one document. Pasted screenshots reach tens of MiB.
MAX_VALUE_BYTES = 256 * MIB
# Chats shrink 5 to 20 times, and repetitive logs some tens of times.
MAX_PACKING = 200
_ALWAYS_UNPACKED_BYTES = 32 * MIB
_HEAD_LINE_BYTES = 16 * MIB
_HEAD_LINES = 20
_OPENING_BYTES = 64 * 1024
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_TORN = "is cut off inside a character."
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


def is_inside(file: Path, folder: Path) -> bool:
    """Wherever links may lead."""
    return real_path(openable(file).absolute()).is_relative_to(real_path(folder.absolute()))


def is_bomb(packed_bytes: int, unpacked_bytes: int) -> bool:
    return unpacked_bytes > max(_ALWAYS_UNPACKED_BYTES, MAX_PACKING * packed_bytes)


class Source:
    """Holds no handle: each way of reading opens the file anew. Failures are `BadFileError`."""

    def __init__(self, path: Path, spelling: Spelling | None = None) -> None:
        self.path = path
        self.spelling = spelling or Spelling()
        self.root = path.parent
        """The folder that the owner named, or else the file's own."""
        self.offset = 0
        """Where the line of the record that `records` gave last ends, in the plain content."""
        self.bytes_read = 0
        """How far the latest reading has come, out of `size`."""
        self.line_number = 0
        """The line of the record that `records` gave last."""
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

    @property
    def is_json(self) -> bool:
        """Whether it is meant to be, by its start or its name."""
        opens_so = self.opening.lstrip().startswith(("{", "["))
        return opens_so or self.path.suffix.lower() in JSON_SUFFIXES

    @cached_property
    def is_spread(self) -> bool:
        """Whether records are not one to a line: they are in a list, or indented."""
        start = self.opening.lstrip()
        return start.startswith("[") or start[:80].replace(" ", "").startswith(("{\n", "{\r"))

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
            if self.is_spread:
                yield from islice(self._spread_records(_HEAD_LINE_BYTES), _HEAD_LINES)
                return
            for number, line, _ in islice(self._lines(_HEAD_LINE_BYTES), _HEAD_LINES):
                with suppress(BadFileError):
                    yield self._record(line, number)

    def check_text(self) -> None:
        """Raise if the file opens with anything but text: why no reader recognised it."""
        with self._open() as stream:
            opening = stream.read(_OPENING_BYTES)
        try:
            # Incremental, because the opening can end inside a character.
            text = codecs.getincrementaldecoder(self.spelling.encoding)().decode(opening)
        except UnicodeError:
            raise self.error(self._not_text) from None
        if "\0" in text:
            raise self.error(f"has NUL bytes, so it {self._not_text}")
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
    def _not_text(self) -> str:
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
            raise self.error(_TORN if is_torn else self._not_text) from None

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

    def records(self, *, strict: bool = False, start: int = 0) -> Iterator[Record]:
        """Yield the object on each line that is not blank, from the offset `start` on.

        A broken line gives an empty record, or nothing if it is the last and has no line end:
        its host may still be writing it. With `strict`, both are errors.
        """
        if not start and self.is_spread:
            yield from self._spread_records(MAX_VALUE_BYTES)
            return
        for number, line, end in self._lines(MAX_VALUE_BYTES, start):
            self.line_number = number
            try:
                record = self._record(line, number)
            except _BrokenJsonError:
                if number == 1:
                    self.check_text()
                if strict:
                    raise
                if not line.endswith((b"\n", b"\r")):
                    return
                record = {}
            self.offset = end
            yield record

    def _spread_records(self, max_chars: int) -> Iterator[Record]:
        # No host writes such a file, so a hook never needs this.
        from starkeep.formats.spread import Values

        with self.text() as text:
            values = Values(text, max_chars)
            try:
                for value in values:
                    self.line_number = values.line
                    yield value if isinstance(value, dict) else {}
            except OverflowError:
                problem = (
                    f"has a record of over {max_chars // MIB} MiB, from line {values.line} on."
                )
                raise self.error(problem) from None
            except UnicodeDecodeError:
                raise
            except (ValueError, RecursionError) as error:
                raise self._json_error(error, values.line) from None

    def document(self) -> Any:
        """Return the whole file as one JSON value."""
        content = self.whole_text(MAX_VALUE_BYTES)
        try:
            return json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self._json_error(error, 1) from None

    def _record(self, line: bytes, number: int) -> Record:
        value = self._parse(line.rstrip(), number)
        if not isinstance(value, dict):
            raise _BrokenJsonError(f"{self.path} has no JSON object on line {number}.")
        return value

    def _parse(self, content: bytes, line: int) -> Any:
        try:
            return json.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            # A write that stops inside a character says nothing about the file's encoding.
            torn = error.end == len(error.object) or error.object.startswith(b'{"', error.end)
            failure = _BrokenJsonError if torn else BadFileError
            problem = _TORN if torn else self._not_text
            raise failure(f"{self.path}, line {line}, {problem}") from None
        except (ValueError, RecursionError) as error:
            raise self._json_error(error, line) from None

    def _json_error(self, error: ValueError | RecursionError, first_line: int) -> BadFileError:
        if isinstance(error, RecursionError):
            return self.error(f"is nested too deeply, from line {first_line} on.")
        if not isinstance(error, json.JSONDecodeError):
            return _BrokenJsonError(f"{self.path} holds a number with too many digits.")
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        cut_off = error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg
        cause = "it is cut off" if cut_off else error.msg.removesuffix(" at").lower()
        return _BrokenJsonError(f"{self.path} is not valid JSON at {place}: {cause}.")

    def _lines(self, max_bytes: int, start: int = 0) -> Iterator[tuple[int, bytes, int]]:
        """Each in UTF-8, with its number and the offset of its end."""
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


class _BrokenJsonError(BadFileError):
    """Damage that a log can have on one line while the others are sound."""


class _Content(io.RawIOBase):
    """A file's bytes, decompressed if need be, with its source's progress kept up to date."""

    def __init__(self, source: Source, file: IO[bytes], start: int) -> None:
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
